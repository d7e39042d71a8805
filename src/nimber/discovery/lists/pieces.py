"""Laws that are sums over pieces: the items, the runs, the blocks between walls, and the other rows of `CUTS`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from nimber.discovery.lists.goals import Goals, goals_of
from nimber.discovery.lists.guess import Guess
from nimber.discovery.lists.phrasing import cases, plainly
from nimber.discovery.lists.piece_formulas import PieceFormulas
from nimber.discovery.lists.piece_values import NoSum, PieceValues, ways_to_cut
from nimber.laws.list_wording import pieces_reading, say
from nimber.laws.trials.pool import Pool
from nimber.model import limits
from nimber.model.algebra import XOR
from nimber.model.budget import within
from nimber.proof.list_statement import ListStatement, Point
from nimber.rules.binding import bind, integer_params
from nimber.rules.constants import constants
from nimber.rules.printer import expr_text
from nimber.rules.tree import FALSE, TRUE, Comprehension, Expr, For, Name, Num, Op, fresh_name, op, substitute

_SCREENED, _SCREENING_SECONDS = 400, 1.0
_FEWEST_SCREENED = 40


class Pieces:
    """In misère play it tries the law of misère Nim on the values of normal play, which holds for tame games."""

    def __init__(self, pool: Pool) -> None:
        self._pool, self._statement = pool, pool.statement
        self._goals: Goals | None = None
        self.note = ""
        """What was seen of a sum whose values show no pattern."""

    def guesses(self) -> Iterator[Guess]:
        pool = self._pool
        if self._statement.game.has_goals:
            self._goals = goals_of(pool)
            if self._goals is None or _is_a_sum(_target(self._statement)):
                return
        points = sorted(pool.values, key=lambda point: sum(pool.extent(point)))
        smallest, later = points[: _SCREENED // 2], points[_SCREENED // 2 :]
        points = smallest + later[:: len(later) * 2 // _SCREENED + 1]
        for values in ways_to_cut(pool, self._goals):
            with suppress(NoSum):
                if self._fits(values, points):
                    yield from self._guesses_for(values)

    def _fits(self, values: PieceValues, points: list[Point]) -> bool:
        """On as many of `points` as can be afforded."""
        agreed: list[bool] = []

        def screen() -> None:
            for point in points:
                agreed.append(self._claim(values, point) == self._pool.values[point])
                if not agreed[-1]:
                    return

        within(_SCREENING_SECONDS, screen)
        return all(agreed) and len(agreed) >= min(_FEWEST_SCREENED, len(points))

    def _claim(self, values: PieceValues, point: Point) -> int:
        statement = self._statement
        parameters = point[: len(statement.parameters)]
        parts = self._pool.draws.parts(point) or ()
        if self._goals is not None and self._goals.is_shunned(statement.game, parts):
            return int(statement.game.goal(parts) == "P")
        found = [values.needed(piece) for part in parts for piece in values.pieces(parameters, part)]
        if statement.grundy:
            return XOR.total(found)
        return int(XOR.total(found) == int(statement.game.misere and max(found, default=0) <= 1))

    def _guesses_for(self, values: PieceValues) -> Iterator[Guess]:
        statement, game = self._statement, self._statement.game
        words = [text.format_map(values.letters) for text in (values.cut.english, values.cut.chinese)]
        formulas = PieceFormulas(values, game.letters or "", self._largest(values))
        for value in formulas:
            of_part = _over_the_game(values, value, statement)
            listed = _over_the_family(of_part, statement)
            total = op("xor", op("star", listed))
            formula: Expr = total if statement.grundy else op("==", total, 0)
            if game.misere:
                formula = op("==", total, op("<=", op("max", listed, op("default=", 0)), 1))
            shown = expr_text(substitute(value, {name: Name(given) for name, given in values.given_names.items()}))
            reading = pieces_reading(words, shown, misere=game.misere, grundy=statement.grundy)
            if formulas.listed_to is not None:
                reading += (say("listed", largest=formulas.listed_to),)
            if self._goals is not None:
                yield Guess(self._with_goals(formula, self._goals), "pieces", (*reading, say("pieces_goals")))
            else:
                yield Guess(formula, "pieces", reading, None if game.misere else op("xor", op("star", of_part)))
        if formulas.first_values and not self.note:
            shown = ", ".join(map(str, formulas.first_values))
            self.note = f"it seems to be a sum over {words[0]}, but no pattern was found in the values {shown}, ..."

    def _with_goals(self, formula: Expr, goals: Goals) -> Expr:
        target = _target(self._statement)
        scope = {} if target is None else _coordinates(target, self._statement)
        endings = [(goals.won, TRUE), (goals.lost, FALSE), (goals.threat, FALSE)]
        return cases([(substitute(test, scope), answer) for test, answer in endings if test != FALSE], formula)

    def _largest(self, values: PieceValues) -> int | None:
        """A constant of a `where` that a piece alone can reach and cannot pass, as in `max(h) <= 1000`."""
        statement = self._statement
        if values.given or values.cut.also:
            return None
        opening = statement.family.opening
        rules = [] if opening is None else [bind(opening, integer_params(statement.game))]
        rules += [] if statement.tree is None else [statement.tree.rule]
        bounds = {bound for rule in rules for bound in constants(rule._replace(clauses=(), goals=()))}

        def is_member(size: int) -> bool:
            part = values.alone((size,))
            twice = self._pool.statement.with_items((), 2 * self._pool.statement.items(part))
            return any(self._pool.point_for((), each) is not None for each in (part, twice))

        for bound in sorted(bound for bound in bounds if 3 < bound <= limits.EXPORTED_VALUES):
            if any(map(is_member, range(bound - 3, bound + 1))) and not any(
                map(is_member, range(bound + 1, bound + 9))
            ):
                return bound
        return None


def _over_the_game(values: PieceValues, value: Expr, statement: ListStatement) -> Expr:
    """The list of the values of the pieces of one part."""
    game = statement.game
    whole = Name(game.rest) if game.rest is not None else op("()", Name(game.names[0]))
    if value == Name("n") and values.cut.steps == "for n in h":
        return whole
    given = {placeholder: Name(name) for placeholder, name in values.given_names.items()}
    return substitute(values.each(value), {"h": whole, **given})


def _target(statement: ListStatement) -> Expr | None:
    opening = statement.family.opening
    return None if opening is None else bind(opening, integer_params(statement.game)).clauses[0].target


def _is_a_sum(target: Expr | None) -> bool:
    return isinstance(target, Comprehension) or (isinstance(target, Op) and target.op in ("[]", "sorted"))


def _over_the_family(of_part: Expr, statement: ListStatement) -> Expr:
    """The same list for all the parts that a member opens at."""
    if (target := _target(statement)) is None:
        return of_part
    if not _is_a_sum(target):
        return substitute(of_part, _coordinates(target, statement))
    part, value = (fresh_name(name, (*statement.numbers, statement.family.rest)) for name in ("part", "value"))
    inner = substitute(of_part, _coordinates(Name(part), statement))
    match inner:
        case Comprehension(item, (For(names, Op("()", (Name(name),))),)) if name == part:
            return plainly(Comprehension(item, (For(names, target),), is_list=True))
    return Comprehension(Name(value), (For((part,), target), For((value,), inner)), is_list=True)


def _coordinates(target: Expr, statement: ListStatement) -> dict[str, Expr]:
    """What stands for each of the game's names at `target`."""
    game, count = statement.game, len(statement.game.names)
    if game.rest is None or not count:
        return {game.rest or game.names[0]: target}
    if isinstance(target, Op) and target.op == "()" and not any(map(_is_star, target.args[:count])):
        later = target.args[count:]
        rest: Expr = Op("()", later)
        if len(later) == 1 and (game.letters is not None or _is_star(later[0])):
            rest = later[0].args[0] if isinstance(later[0], Op) and _is_star(later[0]) else later[0]
        return {**dict(zip(game.names, target.args, strict=False)), game.rest: rest}
    none = Op("none")
    rest = op("index", target, count) if game.letters is not None else op("slice", target, Num(count), none, none)
    return {**{name: op("index", target, place) for place, name in enumerate(game.names)}, game.rest: rest}


def _is_star(expr: Expr) -> bool:
    return isinstance(expr, Op) and expr.op == "star"
