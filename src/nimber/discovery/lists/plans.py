"""Guessing the plan of a proof for every length from small positions: where play stays, its measure, its strategies."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import combinations, islice, permutations, product
from typing import Any, NamedTuple

from nimber.laws.trials.draws import Draws
from nimber.laws.trials.trial import LARGE_CONSTANT
from nimber.model.budget import current, within
from nimber.model.errors import InputError
from nimber.model.game import Part, Parts, Ruleset
from nimber.proof.folds.sequences import terms_in
from nimber.proof.folds.terms import Outside, names, nodes
from nimber.proof.list_statement import ListStatement, Point
from nimber.proof.obligations import Obligations
from nimber.proof.sweeps.plans import ORDERS, Strategy, steered
from nimber.proof.sweeps.quantifiers import spread
from nimber.rules.binding import bind, integer_params
from nimber.rules.constants import constants, expression_constants
from nimber.rules.evaluator import TreeGame, evaluate
from nimber.rules.parser import parse_formula
from nimber.rules.scalars import conjuncts
from nimber.rules.tree import Clause, Comprehension, Expr, For, Name, Num, Text, op, substitute

_SIZES = [(length, top) for top in (2, 3, 5, 9, 14) for length in range(6)]
_DRAWS, _WALK, _MOST_MOVES, _SAMPLING = 3, 12, 60, 0.25
_MOST_STRATEGIES, _MOST_NUMBERS = 4, 4

_MEASURES = (
    "sum(h)",
    "len(h)",
    "sum(max(2 * x - 1, 0) for x in h)",
    "sum(x + 1 for x in h if x > 0)",
    "sum(max(m - x, 0) for x in h)",
)
_LETTER_MEASURES = ("len(h)", "count(h, m)", "sum(1 for x in h if x != m)")
_LEAST = "min(h, default=0)"
_LARGEST = "max(h, default=0)"
_WHOLES = (_LEAST, _LARGEST, "sum(h)", "xor(*h)", "len(h)", f"{_LARGEST} - {_LEAST}", "sum(h[:1])", "sum(h[-1:])")
_SHAPES = ("a", "a % m", "a - 1", "a + 1", "a - a % m", "a // 2", "(a - 1) % m", "(a + 1) % m", "m")
_OF_ITEMS = (*_SHAPES, "min(a, 1)", f"a - {_LEAST}", f"min(a, {_LEAST})")
_ITEM_TESTS = ("a % 2 == 1", "a > 1", f"a == {_LARGEST}", f"a > {_LEAST}", f"a == {_LEAST}", "a % 2 == 0", "a == 1")


class Sample(NamedTuple):
    """A position where play goes on, with the parameters `given`. `is_whole` if `options` has all its moves."""

    game: Ruleset
    given: Part
    part: Part
    options: list[Parts]
    is_whole: bool


def _sample(game: Ruleset, given: Part, part: Part) -> Sample:
    options = list(islice(game.moves(part), _MOST_MOVES + 1))
    return Sample(game, given, part, options, len(options) <= _MOST_MOVES)


class Planner:
    """It plays from small openings. Whatever it proposes holds on those positions, and may fail on others."""

    def __init__(self, statement: ListStatement, least: int) -> None:
        self._statement, self._rule = statement, statement.reading.rule
        self._draws = Draws(statement, least)
        self._samples: dict[tuple[Part, Part], Sample] = {}
        self._is_of_outcomes = not statement.grundy and all(len(move.parts) < 2 for move in statement.reading.moves)
        self._constants = [number for number in constants(self._rule) if number >= 0][-_MOST_NUMBERS:]
        within(_SAMPLING, self._play)

    def _play(self) -> None:
        draws, count = self._draws, len(self._statement.parameters)
        past_numbers = [(length, 3 * top) for top in self._constants for length in (1, 1, 2, 3)]
        for length, top in (past_numbers + _SIZES) * _DRAWS:
            if (point := draws.member(length, top)) is None:
                continue
            game, parts = draws.family(point).game, draws.parts(point)
            for _ in range(_WALK):
                if not parts or game.goal(parts) is not None:
                    break
                part = draws.random.choice(parts)
                if (key := (point[:count], part)) not in self._samples:
                    try:
                        self._samples[key] = _sample(game, *key)
                    except InputError:
                        break
                options = self._samples[key].options
                parts = draws.random.choice(options) if options else None

    def learn(self, point: Point) -> None:
        """A position that the last plan did not cover comes first among the samples."""
        count = len(self._statement.parameters)
        game, given, part = self._draws.family(point).game, point[:count], point[count:]
        with suppress(InputError):
            if game.fault(part) is None and game.goal((part,)) is None:
                self._samples = {(given, part): _sample(game, given, part)} | self._samples

    def _function(self, expr: Expr) -> Callable[[Part], Any]:
        rule = self._rule
        return evaluate(expr, (*self._statement.parameters, *rule.names), rule.rest, word=rule.letters is not None)

    def _written(self, text: str, **values: Expr) -> Expr:
        return substitute(parse_formula(text, ("h", "m", "a")), {"h": Name(self._rule.rest or ""), **values})

    def in_own_names(self, expr: Expr) -> Expr:
        """From the names of the openings to those of the game."""
        family, rule = self._statement.family, self._rule
        renamed = dict(zip(reversed(family.names), map(Name, reversed(rule.names)), strict=False))
        return substitute(expr, renamed | {family.rest: Name(rule.rest or "")})

    # Where play stays

    def within(self) -> Expr | None:
        """What holds of the openings, and stays so. A large number there just limits the input, and would be dear."""
        if (opening := self._statement.family.opening) is None:
            return None
        where = bind(opening, integer_params(self._statement.game)).where
        tests = [self._written(f"len(h) >= {count}") for count in (1, 2)]
        tests += [] if where is None else map(self.in_own_names, conjuncts(where))
        tests = [test for test in tests if max(expression_constants(test), default=0) <= LARGE_CONSTANT]
        kept = [test for test in dict.fromkeys(tests) if self._always(test)]
        return None if not kept else kept[0] if len(kept) == 1 else op("and", *kept)

    def _always(self, test: Expr) -> bool:
        with suppress(InputError, Outside):
            self._statement.reading.header.test(test)
            holds = self._function(test)
            return all(holds((*sample.given, *part)) for sample, part in self._positions())
        return False

    def _positions(self) -> Iterator[tuple[Sample, Part]]:
        for sample in self._samples.values():
            yield sample, sample.part
            yield from self._left(sample)

    def _left(self, sample: Sample) -> Iterator[tuple[Sample, Part]]:
        """The parts that its moves leave, where play goes on."""
        return ((sample, part) for parts in sample.options if sample.game.goal(parts) is None for part in parts)

    # The law one move on

    def _is_p(self, law: Callable[[Part], Any], sample: Sample, parts: Parts) -> bool:
        if (goal := sample.game.goal(parts)) is not None:
            return goal == "P"
        return bool(law((*sample.given, *parts[0]))) if parts else not sample.game.misere

    def breach(self, general: Expr) -> Part | None:
        """A position at which a law of outcomes fails, or breaks the defining equation."""
        if not self._is_of_outcomes:
            return None
        law = self._function(general)
        for sample in sorted(self._samples.values(), key=lambda sample: len(sample.options)):
            try:
                wins = any(self._is_p(law, sample, parts) for parts in sample.options)
                is_n = wins or (sample.game.misere and not sample.options)
                if (wins or sample.is_whole) and self._is_p(law, sample, (sample.part,)) == is_n:
                    return sample.part
            except InputError:
                return sample.part
        return None

    # The measure

    def measures(self) -> Iterator[tuple[tuple[Expr, ...], str]]:
        """Measures and an order by which every move that was seen goes down, the plainest first."""
        rule = self._rule
        moves = [(sample, part) for own in self._samples.values() for sample, part in self._left(own)]
        moves = moves[:: len(moves) // 400 + 1]
        pairs = [((*sample.given, *sample.part), (*sample.given, *part)) for sample, part in moves]
        signs = {measure: _signs(self._function(measure), pairs) for measure in self._candidates()}
        start = len(self._statement.parameters) + len(rule.names)

        def in_order(order: str) -> Callable[[Part], Any]:
            def rank(point: Part) -> Any:
                items = point[-1] if rule.letters is not None else point[start:]
                return (len(items), items[:: 1 if order == "left" else -1]) if order else 0

            return rank

        orders = {order: _signs(in_order(order), pairs) for order in ORDERS}
        for count in range(3):
            for measures, order in product(permutations(signs, count), ORDERS):
                current().tick(len(pairs) // 8)
                columns = zip(*(signs[measure] for measure in measures), orders[order], strict=True)
                if all(next(filter(None, column), 0) < 0 for column in columns):
                    yield measures, order

    def _numbers(self) -> list[Expr]:
        return [*map(Num, self._constants), *map(Name, (*self._statement.parameters, *self._rule.names))]

    def _candidates(self) -> list[Expr]:
        rule, numbers = self._rule, self._numbers()
        holes = numbers or [Num(1)] if rule.letters is None else list(map(Text, rule.letters[:_MOST_NUMBERS]))
        texts = _MEASURES if rule.letters is None else _LETTER_MEASURES
        found = [self._written(text, m=hole) for text in texts for hole in holes]
        found += [Name(name) for name in rule.names]
        found += [op("max", op("-", top, Name(name)), 0) for name in rule.names for top in numbers if top != Name(name)]
        return list(dict.fromkeys(found))

    # Strategies

    def strategies(self, obligations: Obligations, general: Expr) -> tuple[Strategy, ...]:
        """For the clauses whose choices reach many items: values of their loops that win wherever nothing else does."""
        loops = self._far_loops(obligations)
        if not loops or not self._is_of_outcomes:
            return ()
        law, others = self._function(general), [each for at, each in enumerate(self._rule.clauses) if at not in loops]

        def won(samples: list[Sample], clauses: list[Clause]) -> list[Sample]:
            game = TreeGame(self._rule._replace(clauses=tuple(clauses)), "", {})
            games = {
                given: game.with_params(dict(zip(self._statement.parameters, given, strict=True)))
                for given in {each.given for each in samples}
            }
            return [
                each
                for each in samples
                if any(self._is_p(law, each, parts) for parts in games[each.given].moves(each.part))
            ]

        wanting = [each for each in self._samples.values() if each.options and not self._is_p(law, each, (each.part,))]
        settled = won(wanting, others)
        wanting, covers = [each for each in wanting if each not in settled][:80], {}
        for clause, (name, is_array) in loops.items():
            for choice in self._for_each_item() if is_array else self._for_all():
                strategy = Strategy(clause, ((name, choice),))
                with suppress(InputError):
                    current().tick(1000)
                    covers[strategy] = {
                        (each.given, each.part) for each in won(wanting, [steered(self._rule, strategy)])
                    }
                    if len(covers[strategy]) == len(wanting):
                        return (strategy,)
        chosen, left = list[Strategy](), {(each.given, each.part) for each in wanting}
        while left and covers and len(chosen) < _MOST_STRATEGIES:
            chosen.append(max(covers, key=lambda strategy: len(covers[strategy] & left)))
            left -= covers.pop(chosen[-1])
        return tuple(chosen)

    def _far_loops(self, obligations: Obligations) -> dict[int, tuple[str, bool]]:
        """For each such clause, by its index: the name of the loop, and whether it has a choice for each item."""
        found: dict[int, tuple[str, bool]] = {}
        for index, clause in enumerate(self._rule.clauses):
            for move in self._statement.reading.header.moves(clause, self._rule)[0]:
                far = set() if move.arrays else spread(move, obligations.wins(move))
                steps = [step for step in move.clause.steps if isinstance(step, For) and not step.is_let]
                for step, value in zip(steps, move.loops, strict=True):
                    terms = list(terms_in(value))
                    is_array = any(node.args[1] != Num(0) for term in terms for node in nodes(term, "item"))
                    if is_array or far & names(*terms):
                        found.setdefault(index, (step.names[0], is_array))
        return found

    def _shaped(self, shapes: tuple[str, ...], of: Expr) -> list[Expr]:
        numbers = [number.value for number in self._numbers() if isinstance(number, Num)]
        moduli = sorted({2, 3, *(x + more for x in numbers for more in (0, 1) if x + more > 1)})
        return list(dict.fromkeys(self._written(shape, a=of, m=Num(m)) for shape in shapes for m in moduli))

    def _for_all(self) -> list[Expr]:
        shaped = [self._shaped(_SHAPES, self._written(whole)) for whole in _WHOLES if self._rule.letters is None]
        return list(dict.fromkeys([Num(1), *(each for row in zip(*shaped, strict=True) for each in row), Num(0)]))

    def _for_each_item(self) -> Iterator[Expr]:
        own = Name("x_" if "x" in (*self._rule.bound, *self._statement.parameters) else "x")
        values = self._shaped(_OF_ITEMS, own) if self._rule.letters is None else []
        tests = [self._written(test, a=own) for test in _ITEM_TESTS if values]
        plain: list[Expr] = [Num(1), Num(0), own, op("-", own, 1)]
        choices = (op("if", test, *pair[::way]) for pair in combinations(plain, 2) for test in tests for way in (1, -1))
        for each in (*values, *choices, Num(1), Num(0)):
            yield op("tuple", Comprehension(each, (For((own.id,), Name(self._rule.rest or "")),), is_list=False))


def _signs(rank: Callable[[Part], Any], pairs: list[tuple[Part, Part]]) -> list[int]:
    ranks = [(rank(before), rank(now)) for before, now in pairs]
    return [(now > before) - (now < before) for before, now in ranks]
