"""Laws that are sums over pieces: the items, the runs, the blocks between walls, and the other rows of `CUTS`."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from nimber.discovery.lists.composing import coordinates_at, is_a_sum, opening_target, over_the_family
from nimber.discovery.lists.goals import Goals, goals_of
from nimber.discovery.lists.guess import Guess
from nimber.discovery.lists.piece_formulas import PieceFormulas
from nimber.discovery.lists.piece_values import ByMoves, NoSum, PieceValues, ways_to_cut
from nimber.discovery.synthesis.phrasing import cases
from nimber.laws.list_wording import pieces_reading, say
from nimber.laws.trials.pool import Pool
from nimber.model import limits
from nimber.model.algebra import XOR
from nimber.model.budget import within
from nimber.model.notes import paired
from nimber.model.phrases import phrase
from nimber.proof.list_statement import Point
from nimber.rules.binding import bind, integer_params
from nimber.rules.constants import constants
from nimber.rules.printer import expr_text
from nimber.rules.tree import FALSE, TRUE, Expr, Name, op, substitute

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
            if self._goals is None or is_a_sum(opening_target(self._statement)):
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
        parts = self._pool.draws.parts(point) or ()
        if self._goals is not None and self._goals.is_shunned(statement.game, parts):
            return int(statement.game.goal(parts) == "P")
        found = list(map(values.needed, values.pieces(point)))
        if statement.grundy:
            return XOR.total(found)
        return int(XOR.total(found) == int(statement.game.misere and max(found, default=0) <= 1))

    def _guesses_for(self, values: PieceValues) -> Iterator[Guess]:
        statement, game = self._statement, self._statement.game
        words = [text.format_map(values.letters) for text in (values.cut.english, values.cut.chinese)]
        formulas = PieceFormulas(values, self._largest(values))
        for value in formulas:
            own, is_of_parts = _listed(values, value), isinstance(values, ByMoves)
            listed = over_the_family(own, statement) if is_of_parts else own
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
                part_value = op("xor", op("star", own)) if is_of_parts and not game.misere else None
                yield Guess(formula, "pieces", reading, part_value)
        if formulas.first_values and not self.note:
            shown = ", ".join(map(str, formulas.first_values))
            self.note = phrase(
                "it seems to be a sum over {pieces}, but no pattern was found in the values {values}, ...",
                pieces=paired(*words),
                values=shown,
            )

    def _with_goals(self, formula: Expr, goals: Goals) -> Expr:
        target = opening_target(self._statement)
        scope = {} if target is None else coordinates_at(target, self._statement)
        endings = [(goals.won, TRUE), (goals.lost, FALSE), (goals.threat, FALSE)]
        return cases([(substitute(test, scope), answer) for test, answer in endings if test != FALSE], formula)

    def _largest(self, values: PieceValues) -> int | None:
        """A constant of a `where` that a piece alone can reach and cannot pass, as in `max(h) <= 1000`."""
        statement = self._statement
        if values.given or values.cut.also or statement.numbers or statement.is_word != (values.cut.of == "word"):
            return None
        opening = statement.family.opening
        rules = [] if opening is None else [bind(opening, integer_params(statement.game))]
        rules += [] if statement.tree is None else [statement.tree.rule]
        bounds = {bound for rule in rules for bound in constants(rule._replace(clauses=(), goals=()))}

        def is_member(size: int) -> bool:
            point = values.alone((size,))
            twice = statement.with_items((), 2 * statement.items(point))
            return any(self._pool.draws.parts(each) is not None for each in (point, twice))

        for bound in sorted(bound for bound in bounds if 3 < bound <= limits.EXPORTED_VALUES):
            within_it, past_it = range(bound - 3, bound + 1), range(bound + 1, bound + 9)
            if any(map(is_member, within_it)) and not any(map(is_member, past_it)):
                return bound
        return None


def _listed(values: PieceValues, value: Expr) -> Expr:
    """The list of the values of the pieces, over the names of what is cut."""
    header = values.header
    whole = Name(header.rest) if header.rest is not None else op("()", Name(header.names[0]))
    if value == Name("n") and values.cut.steps == "for n in h":
        return whole
    given = {placeholder: Name(name) for placeholder, name in values.given_names.items()}
    return substitute(values.each(value), {"h": whole, **given})
