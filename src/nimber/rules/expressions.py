"""The parser for expressions: Python's grammar and precedence, plus `lo..hi`."""

import re
from typing import NoReturn

from nimber.arith.decimal import from_decimal
from nimber.model import limits
from nimber.model.errors import RuleError
from nimber.model.phrases import joined, phrase
from nimber.rules.functions import FUNCTIONS, SHAPE_FUNCTIONS
from nimber.rules.tokens import Token, tokenize
from nimber.rules.tree import (
    ARITHMETIC,
    BINARY_LEVELS,
    COMPARISONS,
    Comprehension,
    Expr,
    For,
    If,
    Name,
    Num,
    Op,
    Step,
    Text,
)

AMBIGUOUS_XOR = phrase("^ is ambiguous here: write ** for a power, or xor(a, b) for exclusive or")
_LEVEL = {sign: level for level, signs in enumerate(BINARY_LEVELS) for sign in signs}
_HINTS = {
    "=": phrase("write == to compare"),
    "..": phrase("lo..hi goes only after 'in'"),
    "else": phrase("put (x if test else y) in brackets"),
}
"""For a token that was not expected."""
_CLOSER = {"(": ")", "[": "]"}
_INSTEAD = {
    "int": phrase('a test already counts as 0 or 1, and find("0123456789", c) is the value of a digit'),
    "ord": phrase("find(LETTERS, c) is the place of a letter among others"),
    "str": phrase('"0123456789"[d] is the letter of a digit, and digits(n) lists those of a number'),
    "list": phrase("write tuple(...)"),
}


def _is(expr: Expr, op: str) -> bool:
    return isinstance(expr, Op) and expr.op == op


class ExpressionParser:
    """A recursive-descent parser over the tokens of one text."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._tokens = tokenize(text)
        self._tokens += self._tokens[-1:] * 2  # Room to look past the end.
        self._index = 0
        self._depth = 0
        self._bracketed: list[Expr] = []

    # Tokens

    def peek(self, ahead: int = 0) -> Token:
        return self._tokens[self._index + ahead]

    def take(self) -> Token:
        token = self.peek()
        self._index += 1
        return token

    def accept(self, *kinds: str) -> Token | None:
        return self.take() if self._tokens[self._index].kind in kinds else None

    def at_word(self, word: str) -> bool:
        """Whether the next token is `word`, which has a meaning here, and is free as a name everywhere else."""
        return self.peek().kind == "name" and self.peek().text.lower() == word

    def expect(self, kind: str, wanted: str) -> Token:
        return self.accept(kind) or self.unexpected(wanted)

    def fail(self, reason: str, at: int) -> NoReturn:
        raise RuleError(reason, self.text, at)

    def unexpected(self, wanted: str) -> NoReturn:
        token = self.peek()
        ends = {"end": phrase("the end"), "\n": phrase("the end of the line")}
        found = ends.get(token.kind, repr(token.text[:30]))
        reason = phrase("expected {wanted}, found {found}", wanted=wanted, found=found)
        hint = _HINTS.get(token.kind)
        if token.kind in ("number", "name") and re.search(r"[\w)\]]  $", self.text[: token.at]):
            hint = phrase("if a % stood here, a .bat file has dropped it, and needs %% for it")
        self.fail(reason if hint is None else joined(": ", (reason, hint)), token.at)

    def _nest(self, change: int) -> None:
        self._depth += change
        if self._depth > limits.NESTING:
            self.fail(phrase("nested deeper than the limit of {limit}", limit=limits.NESTING), self.peek().at)

    # From the loosest binding to the tightest

    def conditional(self) -> Expr:
        value = self.test()
        if not (token := self.accept("if")):
            return value
        test = self.test()
        self.expect("else", "'else'")
        self._nest(1)
        otherwise = self.conditional()
        self._nest(-1)
        return Op("if", (test, value, otherwise), token.at)

    def test(self, word: str = "or") -> Expr:
        at = self.peek().at
        terms: list[Expr] = []
        while not terms or self.accept(word):
            terms.append(self.test("and") if word == "or" else self._negation())
        return terms[0] if len(terms) == 1 else Op(word, tuple(terms), at)

    def _negation(self) -> Expr:
        if not (token := self.accept("not")):
            return self._comparison()
        self._nest(1)
        operand = self._negation()
        self._nest(-1)
        return Op("not", (operand,), token.at)

    def _comparison(self) -> Expr:
        operands, signs = [self._binary()], []
        at = self.peek().at
        while self.peek().kind in COMPARISONS or (self.peek().kind, self.peek(1).kind) == ("not", "in"):
            sign = self.take().kind
            if sign == "not":
                sign += " " + self.take().kind
            signs.append(sign)
            operands.append(self._values() if sign.endswith("in") else self._binary())
        return Op(",".join(signs), tuple(operands), at) if signs else operands[0]

    def _values(self) -> Expr:
        low = self._binary()
        return Op("..", (low, self._binary()), token.at) if (token := self.accept("..")) else low

    def _binary(self, loosest: int = 0) -> Expr:
        left = self._unary()
        while _LEVEL.get(self.peek().kind, -1) >= loosest:
            token = self.take()
            left = Op(token.kind, (left, self._binary(_LEVEL[token.kind] + 1)), token.at)
            if token.kind == "^" and any(map(self._reads_as_power, left.args)):
                self.fail(AMBIGUOUS_XOR, token.at)
        return left

    def _reads_as_power(self, operand: Expr) -> bool:
        if isinstance(operand, Op) and operand.op in ARITHMETIC:
            return not any(operand is bracketed for bracketed in reversed(self._bracketed))
        return isinstance(operand, Num)

    def _unary(self) -> Expr:
        self._nest(1)
        if token := self.accept("-", "+", "~"):
            operand = self._unary()
            if token.kind == "+":
                value: Expr = Op("-", (operand, Num(0)), token.at)
            else:
                value = Op("neg" if token.kind == "-" else "~", (operand,), token.at)
        else:
            value = self._atom()
            while token := self.accept("["):
                value = self._subscript(value, token)
            if token := self.accept("**"):
                value = Op("**", (value, self._unary()), token.at)
        self._nest(-1)
        return value

    def _atom(self) -> Expr:
        if token := self.accept("number"):
            return Num(self._number(token))
        if token := self.accept("text"):
            return Text(token.text[1:-1], token.at)
        if token := self.accept("True", "False"):
            return Num(int(token.kind == "True"))
        if token := self.accept("name"):
            return self._call(token) if self.peek().kind == "(" else Name(token.text, token.at)
        opener = self.accept("(", "[") or self.unexpected(phrase("a number, a name or a bracket"))
        items, form = self._items(opener)
        if form == "comprehension":
            return items[0]
        if form == "single" and opener.kind == "(":
            self._bracketed.append(items[0])
            return items[0]
        return Op("()" if opener.kind == "(" else "[]", tuple(items), opener.at)

    def _number(self, token: Token) -> int:
        word = token.text
        if re.fullmatch("0[0-9]{2}", word) and re.fullmatch("[0-9],", self.text[max(token.at - 2, 0) : token.at]):
            reason = phrase("this could be one number or several: write 1000 for one, or 1, 0 for several")
            self.fail(reason, token.at - 1)
        if re.fullmatch(r"[0-9]+(_[0-9]+)*", word):
            return from_decimal(word.replace("_", ""))
        if re.fullmatch(r"0(x[0-9a-f]+|b[01]+|o[0-7]+)", word, re.IGNORECASE):
            return int(word, 0)
        if match := re.fullmatch(r"([0-9]+)[eE]([0-9]+)", word):
            self.fail(phrase("the language has no floats: write {power}", power=f"{match[1]}*10**{match[2]}"), token.at)
        if "." in word:
            self.fail(phrase("the language has no floats: use integers, and // to divide"), token.at)
        if match := re.fullmatch(r"([0-9]+)([^\W\d_]\w*)", word):
            product = f"{match[1]}*{match[2]}"
            self.fail(phrase("an operator is missing: write {product} to multiply", product=product), token.at)
        self.fail(phrase("{word!r} is not a number", word=word[:30]), token.at)

    def _items(self, opener: Token, keyword: str | None = None) -> tuple[list[Expr], str]:
        """What stands between a pair of brackets, and its form: `single`, `several` or `comprehension`."""
        closer = _CLOSER[opener.kind]
        items: list[Expr] = []
        form = "several"
        while not self.accept(closer):
            if self.peek().kind == "end":
                self.fail(phrase("this {bracket} is never closed", bracket=opener.kind), opener.at)
            if items and _is(items[-1], f"{keyword}="):
                self.unexpected(phrase("'{bracket}' after the keyword argument", bracket=closer))
            if token := self.accept("*"):
                items.append(Op("star", (self._binary(),), token.at))
            elif self.peek().text.lower() == keyword and self.peek(1).kind == "=":
                self._index += 2
                items.append(Op(f"{keyword}=", (self.conditional(),)))
            else:
                items.append(self.conditional())
                form = "single" if len(items) == 1 else "several"
                if form == "single" and (self.peek().kind == "for" or self.at_word("let")):
                    form = "comprehension"
                    items[0] = Comprehension(items[0], self.steps(), is_list=closer == "]")
                    if self.peek().kind == "," and keyword is None:
                        self.unexpected(phrase("'{bracket}' after the comprehension", bracket=closer))
            if self.accept(","):
                form = "several"
            elif self.peek().kind not in (closer, "end"):
                self.unexpected(joined(" or ", ("','", repr(closer))))
        return items, form

    def _call(self, name: Token) -> Expr:
        function = FUNCTIONS.get(name.text.lower()) or SHAPE_FUNCTIONS.get(name.text.lower())
        if function is None:
            from difflib import get_close_matches

            near = get_close_matches(name.text.lower(), [*FUNCTIONS, *SHAPE_FUNCTIONS], n=1)
            if name.text in _INSTEAD:
                hint = _INSTEAD[name.text]
            elif near:
                hint = phrase("did you mean {name}?", name=near[0])
            else:
                hint = phrase("the functions are {names}", names=joined(", ", FUNCTIONS))
            self.fail(phrase("unknown function {name}: {hint}", name=name.text, hint=hint), name.at)
        items, _ = self._items(self.take(), function.keyword)
        count = sum(not _is(item, f"{function.keyword}=") for item in items)
        if not any(_is(item, "star") for item in items) and not function.least <= count <= function.most:
            wanted = function.count_text
            reason = phrase("{function} takes {wanted}, got {count}", function=name.text, wanted=wanted, count=count)
            self.fail(reason, name.at)
        return Op(name.text.lower(), tuple(items), name.at)

    def _subscript(self, sequence: Expr, opener: Token) -> Expr:
        bounds: list[Expr] = []
        while not bounds or (len(bounds) < 3 and self.accept(":")):
            bounds.append(Op("none") if self.peek().kind in (":", "]") else self.conditional())
        if bounds == [Op("none")]:
            self.unexpected(phrase("an index"))
        self.expect("]", "']'")
        if len(bounds) == 1:
            return Op("index", (sequence, bounds[0]), opener.at)
        return Op("slice", (sequence, *bounds, *[Op("none")] * (3 - len(bounds))), opener.at)

    # Loops and guards

    def steps(self) -> tuple[Step, ...]:
        """Any `for NAMES in VALUES`, `if TEST` and `let NAMES = VALUE`."""
        steps: list[Step] = []
        while self.peek().kind in ("for", "if") or self.at_word("let"):
            token = self.take()
            if token.kind == "if":
                steps.append(If(self.test()))
            else:
                steps.append(self._loop() if token.kind == "for" else self._let())
            if len(steps) > 2 * limits.LOOPS or sum(isinstance(s, For) for s in steps) > limits.LOOPS:
                reason = phrase("too many loops and guards: the limit is {limit} of each", limit=limits.LOOPS)
                self.fail(reason, token.at)
        return tuple(steps)

    def _loop(self) -> For:
        names, unpack = self._variables(phrase("the name of the loop's variable"))
        self.expect("in", "'in'")
        return For(names, self._values(), unpack)

    def _let(self) -> For:
        names, unpack = self._variables(phrase("a name after 'let'"))
        self.expect("=", phrase("'=', as in: let x = h[0]"))
        value = self.test()
        is_generator = isinstance(value, Comprehension) and not value.is_list
        if is_generator or _is(value, "product") or _is(value, "combinations"):
            value = Op("tuple", (value,))  # Its first use would use it up.
        return For(names, Op("()", (value,)), unpack, is_let=True)

    def _variables(self, wanted: str) -> tuple[tuple[str, ...], bool]:
        """The names that a step binds, and whether a value is spread over them."""
        bracket = self.accept("(")
        names = [self.expect("name", wanted).text]
        unpack = False
        while self.accept(","):
            unpack = True
            if token := self.accept("name"):
                if token.text in names and token.text != "_":
                    self.fail(phrase("{name} is named twice", name=token.text), token.at)
                names.append(token.text)
            else:
                break
        if bracket:
            self.expect(")", "')'")
        return tuple(names), unpack
