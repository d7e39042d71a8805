"""Rule text into tokens. Whatever Python has and the language lacks is refused here, by name."""

import re
from keyword import iskeyword
from typing import NamedTuple

from nimber.model import limits
from nimber.model.errors import LimitError, RuleError
from nimber.model.phrases import joined, phrase

KEYWORDS = frozenset(("and", "or", "not", "in", "if", "else", "for", "where", "True", "False"))
_IN_ANY_CASE = {keyword.lower(): keyword for keyword in KEYWORDS}

_TOKEN = re.compile(
    r"""(?P<skip>[ \t\r]+|\#[^\n]*|\\\r?\n)
      | (?P<number>[0-9]\w*(?:\.[0-9]+)?)
      | (?P<text>"[^"\n]*+"|'[^'\n]*+')
      | (?P<name>[^\W\d]\w*)
      | (?P<refused>&&|\|\||=>|=<|\.\.[.=<])
      | (?P<sign>->|\.\.|\*\*|//|%%|<<|>>|<=|>=|==|!=|[-+*%&|^~<>=()\[\],;:\n])
      | (?P<other>.)""",
    re.VERBOSE | re.DOTALL,
)
_METHOD = re.compile(r"\.[^\W\d]\w*+\(")
_NO_METHODS = phrase(
    "the language has no attributes or methods: write count(h, x) for h.count(x), and slices to change a word"
)
_RANGE = phrase("a range is written lo..hi, and includes both ends")
_BRACES = phrase("the language has no sets: write a tuple, such as (1, 3, 4)")
_WORDS = {"&&": "and", "||": "or", "!": "not", "∧": "and", "∨": "or", "¬": "not"}
_REFUSED = {
    "/": phrase("/ is not in the language, which has only integers: write // to divide and round down"),
    **{sign: phrase("write {word!r} for {sign}", word=word, sign=sign) for sign, word in _WORDS.items()},
    "⊕": phrase("write xor(a, b) for ⊕"),
    "\xa0": phrase("a no-break space stands between digits: write one number without it, or a comma between two"),
    "=>": phrase("write -> for the arrow, or >= to compare"),
    "=<": phrase("write <= to compare"),
    ".": joined("; ", (phrase("the language has no attributes and no floats"), _RANGE)),
    **dict.fromkeys(("...", "..=", "..<"), _RANGE),
    **dict.fromkeys("'\"", phrase("this quote is never closed")),
    **dict.fromkeys("{}", _BRACES),
}


class Token(NamedTuple):
    """`kind` is `number`, `text`, `name`, `end`, or the text itself for a keyword or a sign."""

    kind: str
    text: str
    at: int


def is_keyword(word: str) -> bool:
    return word.lower() in _IN_ANY_CASE


def refuse_long_text(text: str) -> None:
    if len(text) > limits.RULE_LENGTH:
        reason = phrase(
            "the text has {count:,} characters, and the limit is {limit:,}", count=len(text), limit=limits.RULE_LENGTH
        )
        raise LimitError(reason)


def tokenize(text: str) -> list[Token]:
    """Split `text`. A new line outside brackets is a token; inside them it is a space."""
    refuse_long_text(text)
    tokens: list[Token] = []
    depth = 0
    for match in _TOKEN.finditer(text):
        kind, word, at = match.lastgroup or "", match.group(), match.start()
        if word == "." and _METHOD.match(text, at):
            raise RuleError(_NO_METHODS, text, at)
        if kind in ("refused", "other"):
            raise RuleError(_REFUSED.get(word, phrase("unexpected character {word!r}", word=word)), text, at)
        if kind == "skip" or (word == "\n" and depth > 0):
            continue
        if word == "%%":  # As a .bat file must spell it, and as it arrives if that line is run anywhere else.
            word = "%"
        if kind == "sign" or is_keyword(word):
            kind = _IN_ANY_CASE.get(word.lower(), word)
            depth += (word in ("(", "[")) - (word in (")", "]"))
        elif kind == "text" and "\\" in word:
            raise RuleError(phrase("a backslash cannot be a letter, and the language has no escapes"), text, at)
        elif kind == "name" and (iskeyword(word) or not word.isidentifier()):
            raise RuleError(phrase("{word!r} is not in the language", word=word), text, at)
        tokens.append(Token(kind, word, at))
    tokens.append(Token("end", "", len(text.rstrip())))
    return tokens
