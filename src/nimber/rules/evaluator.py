"""The evaluator: the reference meaning of a rule tree, exact at any size."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from typing import Any, NoReturn

from nimber.model.errors import InputError, LimitError, NimberError
from nimber.model.game import Candidate, Outcome, Parameters, Part, Parts, Ruleset, foreign_letter, part_text
from nimber.model.phrases import phrase
from nimber.model.shape import Shape
from nimber.rules.binding import bind, parameter_value
from nimber.rules.clip import clipped
from nimber.rules.codegen import Scope, Source
from nimber.rules.python_errors import reason_of
from nimber.rules.ranks import Ranks, rank, ranks_after, rule_ranks
from nimber.rules.shape_words import shape_numbers
from nimber.rules.targets import read_target
from nimber.rules.tree import (
    ARITHMETIC,
    Clause,
    Comprehension,
    Expr,
    For,
    Name,
    Num,
    Op,
    Rule,
    Step,
    expressions,
    parameters,
    quoted_words,
    walk,
)

_LISTS = ("[]", "sorted")
NEGATIVE = phrase("a coordinate is negative")


def _fail(error: Exception, part: Part) -> NoReturn:
    if isinstance(error, MemoryError) or (isinstance(error, NimberError) and type(error) is not LimitError):
        raise error
    kind = LimitError if isinstance(error, LimitError | OverflowError) else InputError
    reason = phrase("at the position {position}: {reason}", position=part_text(part), reason=reason_of(error))
    raise kind(reason) from None


def _function(rule: Rule, body: Callable[[Source, Scope], list[str]], **names: Any) -> Any:
    """A Python function of one part, whose errors name that part."""
    has_text = bool(quoted_words(expressions(rule)))
    source = Source(words=has_text or rule.letters is not None)
    scope = Scope({name: source.fresh() for name in rule.bound}, rule_ranks(rule))
    lines = [f"{scope.variables[name]} = part[{i}]" for i, name in enumerate(rule.names)]
    if rule.rest is not None:
        lines.append(f"{scope.variables[rule.rest]} = part[{len(rule.names)}{':' if rule.letters is None else ''}]")
    source.lines = ["def function(part):", " try:", *("  " + line for line in lines + body(source, scope))]
    source.lines += [" except Exception as error:", "  fail(error, part)"]
    return source.run(Exception=Exception, fail=_fail, **names)["function"]


def evaluate(
    expr: Expr, names: Sequence[str], rest: str | None = None, *, word: bool = False, shape: Shape | None = None
) -> Callable[[Part], Any]:
    """`expr` as a function of a tuple: the values for `names`, then the items of `rest`, or with `word` that word.

    >>> from nimber.rules.parser import parse_formula
    >>> evaluate(parse_formula("gcd(a, b) + 1", "ab"), "ab")((12, 18))
    7
    """
    head = Rule(tuple(names), rest, expr, (), letters="" if word else None)
    function: Callable[[Part], Any] = _function(
        head, lambda out, scope: [f"return {out.expr(expr, scope)}"], shape=shape
    )
    return function


def _may_split(clause: Clause) -> bool:
    """False if the target is plainly one part, or if the clause has no list that it could be."""
    match clause.target:
        case Op("()" | "tuple" | "sort" | "put") | Op("[]", ()):
            return False
    nodes = walk(Comprehension(clause.target, clause.steps, is_list=False))
    return any(n.is_list if isinstance(n, Comprehension) else isinstance(n, Op) and n.op in _LISTS for n in nodes)


class TreeGame(Ruleset):
    """A game whose rule is a tree. `written` keeps the parameters' names; `rule` has their values.

    `rule` also has the `rows` and `cols` of a grid. The calls of a shape's functions stay calls.
    """

    def __init__(
        self,
        written: Rule,
        name: str,
        params: Parameters,
        *,
        misere: bool = False,
        signed: bool = False,
        shape: Shape | None = None,
    ) -> None:
        self.written, self.name, self.parameters = written, name, parameters(written)
        self.params = {key: parameter_value(key, params[key]) for key in self.parameters if key in params}
        self.misere, self.signed = misere, signed
        assert shape is None or shape.kind == written.on
        self.on, self.shape = written.on, shape
        values = self.params | shape_numbers(shape)
        self.rule = bind(written, values) if values else written
        self.names, self.rest, self.letters = written.names, written.rest, written.letters
        self.has_goals = bool(written.goals)
        self.unset = parameters(self.rule)
        self.may_split = any(map(_may_split, self.rule.clauses))

    def __getstate__(self) -> dict[str, Any]:
        """A copy compiles its functions again."""
        compiled = ("_where", "_goals", "_moves", "_traced")
        return {name: value for name, value in super().__getstate__().items() if name not in compiled}

    def with_params(self, params: Parameters) -> TreeGame:
        params = {**self.params, **params}
        return TreeGame(self.written, self.name, params, misere=self.misere, signed=self.signed, shape=self.shape)

    def _test(self, test: Expr) -> Callable[[Part], Any]:
        self.require_parameters()
        return evaluate(test, self.names, self.rest, word=self.letters is not None, shape=self.shape)

    @cached_property
    def _where(self) -> Callable[[Part], Any] | None:
        return None if self.rule.where is None else self._test(self.rule.where)

    @cached_property
    def _goals(self) -> list[tuple[Outcome, Callable[[Part], Any]]]:
        return [("P" if goal.wins else "N", self._test(goal.test)) for goal in self.rule.goals]

    def _is_negative(self, part: Part) -> bool:
        numbers = part if self.letters is None else part[:-1]
        return not self.signed and bool(numbers) and min(numbers) < 0

    def fault(self, part: Part) -> str | None:
        if self.letters is not None and (fault := foreign_letter(part[-1], self.letters)):
            return fault
        if self._is_negative(part):
            return NEGATIVE
        if self._where is not None and not self._where(part):
            return self._fails_where
        return None

    @cached_property
    def _fails_where(self) -> str:
        from nimber.rules.printer import expr_text

        assert self.written.where is not None
        return phrase("it fails 'where {test}'", test=expr_text(self.written.where))

    def goal(self, parts: Parts) -> Outcome | None:
        for outcome, reached in self._goals:
            if any(map(reached, parts)):
                return outcome
        return None

    def _legal(self, parts: Parts) -> bool:
        if any(map(self._is_negative, parts)):
            return False
        return self._where is None or all(map(self._where, parts))

    def _compile(self, innermost: Callable[[int, Source, Scope], list[str]], *, clip: bool = False) -> Any:
        self.require_parameters()

        def body(source: Source, scope: Scope) -> list[str]:
            lines = ["yield from ()"]
            for index, clause in enumerate(self.rule.clauses):
                heads, inner = source.steps(self.clipped_steps(clause) if clip else clause.steps, scope)
                lines += [" " * depth + head + ":" for depth, head in enumerate(heads)]
                lines += [" " * len(heads) + line for line in innermost(index, source, inner)]
            return lines

        read = partial(read_target, self, integers=True)
        return _function(self.rule, body, read=read, legal=self._legal, where=self._where, shape=self.shape)

    def _plain_parts(self, target: Expr, ranks: Ranks) -> list[tuple[Expr, ...]] | None:
        """The coordinates of each part of `target`, where its form shows them, and shows that they fit the game."""
        parts = []
        for part in target.args if isinstance(target, Op) and target.op == "[]" else (target,):
            coordinates = part.args if isinstance(part, Op) and part.op == "()" else (part,)
            if any(rank(c, ranks) or (isinstance(c, Op) and c.op == "star") for c in coordinates):
                return None
            parts.append(coordinates)
        return parts if self.rest is None and all(self.takes(len(part)) for part in parts) else None

    def clipped_steps(self, clause: Clause) -> tuple[Step, ...]:
        ranks, target = rule_ranks(self.rule), clause.target
        if isinstance(target, Op) and target.op == "sort" and len(target.args) > 1:
            target = Op("()", target.args)
        if (parts := self._plain_parts(target, ranks_after(clause.steps, ranks))) is None:
            return clause.steps
        return clipped(clause.steps, [x for part in parts for x in part], ranks, signed=self.signed)

    def moves(self, part: Part) -> Iterator[Parts]:
        return self._moves(part)

    @cached_property
    def _moves(self) -> Callable[[Part], Iterator[Parts]]:
        function: Callable[[Part], Iterator[Parts]] = self._compile(self._yield_move, clip=True)
        return function

    def _yield_move(self, index: int, source: Source, scope: Scope) -> list[str]:
        target = self.rule.clauses[index].target
        if (parts := self._plain_parts(target, scope.ranks)) is None:
            return [f"parts = read({source.expr(target, scope)})", "if legal(parts): yield parts"]
        lines, signs, tuples = [], [], []
        for part in parts:
            variables = [source.fresh() for _ in part]
            for variable, value in zip(variables, part, strict=True):
                exact = isinstance(value, Num) or (isinstance(value, Op) and value.op in ARITHMETIC)
                text = source.expr(value, scope)
                lines.append(f"{variable} = {text if exact else text + ' + 0'}")  # + 0 turns True into 1
                is_coordinate = isinstance(value, Name) and value.id not in self._loop_names(index)
                if not self.signed and not is_coordinate:
                    signs.append(f"{variable} >= 0")
            tuples.append(f"({', '.join(variables)},)")
        tests = signs + [f"where({part})" for part in tuples if self.rule.where is not None]
        return [*lines, f"if {' and '.join(tests) or 1}: yield ({''.join(t + ', ' for t in tuples)})"]

    def _loop_names(self, index: int) -> list[str]:
        return [name for step in self.rule.clauses[index].steps if isinstance(step, For) for name in step.names]

    @cached_property
    def _traced(self) -> Callable[[Part], Iterator[tuple[int, tuple[Any, ...], Parts]]]:
        def innermost(index: int, source: Source, scope: Scope) -> list[str]:
            loops = "".join(scope.variables[name] + ", " for name in self._loop_names(index))
            return [f"yield {index}, ({loops}), read({source.expr(self.rule.clauses[index].target, scope)})"]

        function: Callable[[Part], Iterator[tuple[int, tuple[Any, ...], Parts]]] = self._compile(innermost)
        return function

    def candidates(self, part: Part) -> Iterator[Candidate]:
        from nimber.rules.printer import clause_text

        texts = [clause_text(clause) for clause in self.written.clauses]
        for index, values, parts in self._traced(part):
            negative = list(filter(self._is_negative, parts))
            dropped = next(filter(None, map(self.fault, negative or parts)), None)
            loops = dict(zip(self._loop_names(index), values, strict=True))
            yield Candidate(parts, texts[index], loops, dropped)


def tree_of(game: Ruleset) -> TreeGame | None:
    """`game` as a rule tree, or None if it is opaque."""
    return game if isinstance(game, TreeGame) else getattr(game, "tree", None)
