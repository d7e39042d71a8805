"""Finding, by trying, how long and how large the positions are that a test can afford."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from nimber.laws.trials.draws import Draws
from nimber.model.budget import current, within
from nimber.model.errors import LimitError, UndecidedError
from nimber.proof.list_statement import Point

Rung = tuple[int, int]
"""A length, and the largest number."""

_ATTEMPTS_A_CLIMB = 25
_STEPS_A_TURN = 60


def attempted(seconds: float, work: Callable[[], bool]) -> bool:
    """False too if `work` needs more than `seconds`, or builds something past a limit."""
    try:
        return bool(within(seconds, work))
    except (LimitError, RecursionError):
        return False
    except UndecidedError as error:
        if type(error) is not UndecidedError:  # The whole budget has ended.
            raise
        return False


class Ladders:
    """Each ladder is a row of ever dearer rungs. It is climbed while attempts succeed, and all get equal work."""

    def __init__(self, draws: Draws, ladders: Sequence[Sequence[Rung]], *, wide: bool = False) -> None:
        self._draws, self._ladders, self._wide = draws, ladders, wide
        self._heights = [0] * len(ladders)

    def climb(self, seconds: float, work: Callable[[Point], bool]) -> Iterator[None]:
        """Do `work` at random members for `seconds` in all, and yield after each."""
        budget, draws = current(), self._draws
        end = budget.work_done + seconds
        spent = [0.0] * len(self._ladders)
        while (before := budget.work_done) < end:
            budget.tick(_STEPS_A_TURN)
            index = spent.index(min(spent))
            ladder, height = self._ladders[index], self._heights[index]
            rung = max(height - draws.random.choice((0, 0, 1, 1, 2, draws.random.randint(0, height))), 0)
            (length, top), (next_length, _) = ladder[rung], ladder[min(rung + 1, len(ladder) - 1)]
            point = draws.member(draws.random.randint(length, max(length, next_length - 1)), top, wide=self._wide)
            if point is not None and not attempted(seconds / _ATTEMPTS_A_CLIMB, partial(work, point)):
                self._heights[index] = max(rung - 1, 0)
            elif rung == height:
                self._heights[index] = min(height + 1, len(ladder) - 1)
            spent[index] += budget.work_done - before
            yield
