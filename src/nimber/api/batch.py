"""Solving a position a line, in constant memory where a theorem or a law answers."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from nimber.api.game import Game
from nimber.api.reading import Resolver, read_position
from nimber.api.solve import answer_with
from nimber.formats.text import without_comment
from nimber.model.budget import Budget
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import Outcome, Parts
from nimber.model.oracle import Declined
from nimber.rules.evaluator import TreeGame
from nimber.solver.solver import Solver


def undecided_json(error: UndecidedError) -> dict[str, Any]:
    return {"outcome": None, "grundy": None, "move": None, "basis": None, "error": str(error)}


class Batch:
    """Each line has its own time budget. An undecided one is answered with `?`, and noted in `undecided`."""

    def __init__(
        self, game: Game, resolve: Resolver, *, as_json: bool, timeout: float | None, memory: int | None, **asked: Any
    ) -> None:
        self._game, self._resolve, self._json, self._asked = game, resolve, as_json, asked
        self._solver = Solver(game._rules)
        self._budget, self._timeout = Budget(None, memory), Budget(timeout).timeout
        self._number = 0
        self.undecided: tuple[int, str] | None = None
        """How many lines were undecided, and the message for the first."""

    def answers(self, blocks: Iterable[str]) -> Iterator[str]:
        """The output for each block of whole lines. What precedes a bad line is given before the error."""
        quick = self._quick()
        for block in blocks:
            lines = block[:-1].split("\n")
            # `int` reads signs and the digits of every script, which the full reader treats differently.
            plain = block.isascii() and "+" not in block and "-" not in block
            found = quick(lines) if quick and plain else None
            if found is not None:
                self._number += len(lines)
                yield "\n".join(found) + "\n"
                continue
            for line in lines:
                self._number += 1
                if text := without_comment(line):
                    yield self._answer(text) + "\n"

    def _quick(self) -> Callable[[list[str]], list[Outcome] | None] | None:
        """Answers for a block that holds nothing but plain positions, straight from the theorem."""
        game, rules = self._game, self._game._rules
        if self._json or any(self._asked.values()) or game._start or not rules.oracles or rules.rest:
            return None
        outcome, width = rules.oracles[0].outcome, len(rules.names)
        restricted = not isinstance(rules, TreeGame) or rules.rule.where is not None

        def quick(lines: list[str]) -> list[Outcome] | None:
            try:
                rows = [tuple(map(int, line.split())) for line in lines]
                positions: Iterable[Parts]
                if set(map(len, rows)) == {width} and not (restricted and any(map(rules.fault, rows))):
                    positions = zip(rows)
                elif all(rows):
                    positions = map(game._parts, rows)
                else:
                    return None
                return list(map(outcome, positions))
            except (ValueError, Declined):
                return None

        return quick

    def _answer(self, text: str) -> str:
        try:
            position = read_position(self._game, [text], self._resolve)
            rules, parts = position._as_one_game()
            solver = self._solver if rules is self._solver.game else Solver(rules)
            with self._budget.share(self._timeout) as budget:
                budget.timeout = self._timeout
                if not self._json and not any(self._asked.values()):
                    return solver.outcome(parts)
                data = answer_with(solver, position, parts, **self._asked).to_json()
        except InputError as error:
            raise InputError(f"line {self._number}: {error}") from None
        except UndecidedError as error:
            count, first = self.undecided or (0, f"line {self._number}: {error}")
            self.undecided = count + 1, first
            return json.dumps(undecided_json(error)) if self._json else "?"
        if self._json:
            return json.dumps(data)
        extras = [data[key] for key in ("grundy", "remoteness") if self._asked.get(key)]
        return " ".join([data["outcome"], *("-" if extra is None else str(extra) for extra in extras)])
