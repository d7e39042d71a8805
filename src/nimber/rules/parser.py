"""Rule text and formulas into trees. Nothing runs until the whole text has passed."""

import re
from collections.abc import Collection

from nimber.model import limits
from nimber.model.errors import RuleError
from nimber.model.phrases import joined, phrase
from nimber.model.shape import KINDS
from nimber.rules.expressions import AMBIGUOUS_XOR, ExpressionParser
from nimber.rules.functions import FUNCTIONS, LIST_FUNCTIONS
from nimber.rules.mismatches import refuse_mismatches
from nimber.rules.ranks import rank, ranks_after, rule_ranks
from nimber.rules.shape_words import refuse_missing_shape
from nimber.rules.tree import (
    Clause,
    Comprehension,
    Expr,
    For,
    Goal,
    Name,
    Op,
    Rule,
    Text,
    children,
    expressions,
    free_uses,
    parameter_uses,
    walk,
)

_LETTER_RANGE = re.compile("a-[c-z]|A-[C-Z]|[01]-9")
BARE_LIST = phrase(
    "a list of bare integers is ambiguous when a part may have any length: "
    "write tuple(...) for one part, or [(x,), (y,)] for a sum"
)
_MAX_HEIGHT = 3 * limits.NESTING


def parse_rule(text: str, *, opening: bool = False) -> Rule:
    """Read `NAMES [where TEST] -> CLAUSE; CLAUSE; ...`.

    The target of an `opening` is a position of another rule, so its length is not checked, and it may use
    the words of that rule's shape.

    >>> parse_rule("a, b -> (b, a-1); wins if a == 0").names
    ('a', 'b')
    """
    parser = ExpressionParser(text)
    _skip(parser, "\n")
    names, rest, letters, on = _header(parser)
    _skip(parser, "\n")
    where = parser.test() if parser.accept("where") else None
    _skip(parser, "\n")
    parser.expect("->", "'->'" if where else phrase("',', 'where' or '->'"))
    clauses: list[Clause] = []
    starts: list[int] = []
    goals: list[Goal] = []
    _skip(parser, "\n")
    while parser.peek().kind != "end" or not (clauses or goals):
        if parser.peek().text.lower() in ("wins", "loses") and parser.peek(1).kind == "if":
            wins = parser.take().text.lower() == "wins"
            parser.take()
            goals.append(Goal(wins, parser.test()))
        else:
            starts.append(parser.peek().at)
            clauses.append(Clause(parser.test(), parser.steps()))
        if parser.peek().kind == ",":
            parser.fail(phrase("unexpected ',': put a tuple in brackets, and ';' between clauses"), parser.peek().at)
        if parser.peek().kind != "end" and not _skip(parser, ";", "\n"):
            parser.unexpected(phrase("'for', 'if', ';' or the end of the rule"))
    rule = Rule(names, rest, where, tuple(clauses), tuple(goals), letters, on)
    for expr in expressions(rule):
        _check_height(expr, text)
        refuse_mismatches(expr, rule.bound, rule.rest if letters else None, text)
    _check_parameters(rule, text)
    if not opening:
        refuse_missing_shape(expressions(rule), on, text)
    if not opening and letters is None:
        _refuse_words(rule, text)
        for clause, at in zip(clauses, starts, strict=True):
            _check_target(rule, clause, text, at)
    return rule


def parse_formula(
    text: str, names: Collection[str], parameters: Collection[str] = (), *, word: str | None = None
) -> Expr:
    """Read an expression over the coordinates `names` and the `parameters`. `word` is the name that holds one."""
    parser = ExpressionParser(text)
    _skip(parser, "\n")
    formula = parser.conditional()
    _skip(parser, "\n")
    parser.expect("end", phrase("an operator or the end of the formula"))
    _check_height(formula, text)
    for use in free_uses(formula):
        if use.id not in names and use.id not in parameters:
            known = joined(", ", (*names, *parameters))
            reason = phrase("unknown name {name}: the names here are {known}", name=use.id, known=known)
            raise RuleError(reason, text, use.at)
    refuse_missing_shape([formula], None, text)
    refuse_mismatches(formula, names, word, text)
    _check_xor(formula, {use.at for use in free_uses(formula) if use.id not in names}, text)
    return formula


def _skip(parser: ExpressionParser, *kinds: str) -> bool:
    found = False
    while parser.accept(*kinds):
        found = True
    return found


def _header(parser: ExpressionParser) -> tuple[tuple[str, ...], str | None, str | None, str | None]:
    """The names of the numbers; that of a final list or word; the letters of a word; and the kind of shape."""
    bracket = parser.accept("(")
    names: list[str] = []
    star = None
    while not names or (not star and parser.accept(",")):
        star = parser.accept("*")
        token = parser.expect("name", phrase("the name of a coordinate"))
        if token.text in names:
            parser.fail(phrase("{name} is named twice", name=token.text), token.at)
        names.append(token.text)
    if star and parser.at_word("of"):
        parser.fail(phrase('a word has no star: write {name} of "ab"', name=names[-1]), star.at)
    letters, on = _letters(parser), _kind(parser, names[-1], is_list=bool(star))
    if bracket:
        parser.expect(")", "')'")
        letters = letters or (None if star else _letters(parser))
        on = on or _kind(parser, names[-1], is_list=bool(star))
    if star and parser.peek().kind == ",":
        parser.fail(phrase("the list comes last, after any numbers"), parser.peek().at)
    if letters and parser.peek().kind == ",":
        parser.fail(phrase("the word comes last, after any numbers"), parser.peek().at)
    return (tuple(names[:-1]), names[-1], letters, on) if star or letters else (tuple(names), None, None, None)


def _kind(parser: ExpressionParser, name: str, *, is_list: bool) -> str | None:
    if not parser.at_word("on"):
        return None
    if not is_list:
        reason = phrase("a shape holds a list, with a number for each cell: write *{name} on ...", name=name)
        parser.fail(reason, parser.peek().at)
    parser.take()
    if not any(map(parser.at_word, KINDS)):
        parser.unexpected(phrase("'grid', 'graph' or 'tree'"))
    return parser.take().text.lower()


def _letters(parser: ExpressionParser) -> str | None:
    if not parser.at_word("of"):
        return None
    parser.take()
    token = parser.expect("text", phrase('the letters in quotes, as in: s of "01"'))
    letters = token.text[1:-1]
    if not letters:
        parser.fail(phrase("a word needs at least one letter to choose from"), token.at)
    if letter_range := _LETTER_RANGE.search(letters):
        reason = phrase(
            "letters have no ranges: list each one, or put the - last if {text} is three letters", text=letter_range[0]
        )
        parser.fail(reason, token.at + 1 + letter_range.start())
    for place, letter in enumerate(letters):
        if letter.isspace() or not letter.isprintable() or letter in "\"'":
            parser.fail(phrase("a space, a quote or an unprintable character cannot be a letter"), token.at + 1 + place)
        if letter in letters[:place]:
            parser.fail(phrase("the letter {letter} is listed twice", letter=letter), token.at + 1 + place)
    return letters


def _refuse_words(rule: Rule, text: str) -> None:
    for node in (node for expr in expressions(rule) for node in walk(expr)):
        if isinstance(node, Text) or (isinstance(node, Op) and node.op == "join"):
            reason = phrase('this rule has only numbers, and no strings: a game on words starts like s of "ab" ->')
            raise RuleError(reason, text, node.at)


def _check_height(expr: Expr, text: str) -> None:
    """Refuse a chain such as `a+a+a+...`, which nests in the tree though it has no brackets."""
    level = [expr]
    for _ in range(_MAX_HEIGHT):
        if not (level := [child for node in level for child in children(node)]):
            return
    at = max((node.at for node in level if isinstance(node, Op | Name)), default=0)
    raise RuleError(phrase("more than {limit} operators in a row: use sum() or xor()", limit=_MAX_HEIGHT), text, at)


def _check_parameters(rule: Rule, text: str) -> None:
    looped = {
        name
        for expr in expressions(rule)
        for node in walk(expr)
        if isinstance(node, Comprehension)
        for step in node.steps
        if isinstance(step, For)
        for name in step.names
    }
    uses = parameter_uses(rule)
    for use in uses:
        if use.id in looped:
            reason = phrase(
                "{name} is a loop variable elsewhere, but no loop gives it a value here: is one missing?", name=use.id
            )
            raise RuleError(reason, text, use.at)
        is_indexed = text[use.at + len(use.id) :].lstrip()[:1] == "["
        if is_indexed and use.id in FUNCTIONS and use.id not in LIST_FUNCTIONS:
            raise RuleError(phrase("{name} is a function: write {name}(...)", name=use.id), text, use.at)
        if use.id.lower() in ("wins", "loses"):
            raise RuleError(phrase("a goal is written '{name} if TEST'", name=use.id), text, use.at)
    for expr in expressions(rule):
        _check_xor(expr, {use.at for use in uses}, text)


def _check_xor(expr: Expr, parameter_places: set[int], text: str) -> None:
    for node in walk(expr):
        if isinstance(node, Op) and node.op == "^":
            for operand in node.args:
                if isinstance(operand, Name) and operand.at in parameter_places:
                    raise RuleError(AMBIGUOUS_XOR, text, node.at)


def _check_target(rule: Rule, clause: Clause, text: str, at: int) -> None:
    """Refuse a target that is plainly of the wrong length. The evaluator checks the others."""
    ranks = ranks_after(clause.steps, rule_ranks(rule))
    target = clause.target
    parts: tuple[Expr, ...] = (target,)
    if isinstance(target, Op) and target.op == "[]":
        parts = tuple(part for part in target.args if not (isinstance(part, Op) and part.op == "star"))
    elif isinstance(target, Comprehension):
        if not target.is_list:
            raise RuleError(phrase("write tuple(...) for one part, or [...] for a sum of parts"), text, at)
        parts, ranks = (target.item,), ranks_after(target.steps, ranks)
    for part in parts:
        if rank(part, ranks) == 0:
            if rule.rest is not None and part is not target:
                raise RuleError(BARE_LIST, text, at)
            length = 1
        elif isinstance(part, Op) and part.op == "()" and all(rank(arg, ranks) == 0 for arg in part.args):
            length = len(part.args)
        else:
            continue
        if length < len(rule.names) or (length > len(rule.names) and rule.rest is None):
            count, wanted = coordinates_text(length), len(rule.names)
            reason = phrase("this target has {count}, but a position has {wanted}", count=count, wanted=wanted)
            if wanted == 1 < length:
                reason = joined(": ", (reason, phrase("a sum of parts goes in square brackets")))
            raise RuleError(reason, text, at)


def coordinates_text(count: int) -> str:
    return phrase("1 coordinate") if count == 1 else phrase("{count} coordinates", count=count)
