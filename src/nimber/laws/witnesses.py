"""From a sweep that reaches an end, back to a list that leads there. It is a likely counterexample, and no more."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from nimber.proof.automaton import Automaton
from nimber.proof.folds.moves import leading_number, parameter
from nimber.proof.list_statement import ListStatement, Point
from nimber.proof.members import first
from nimber.proof.sweeps.constraints import State
from nimber.proof.sweeps.sweep import NEXT, Sweep
from nimber.rules.tree import Name, op


class Reached(NamedTuple):
    """Some `frames` of a `state`, and the state whose step came to them. A start has none."""

    state: State
    frames: Automaton
    source: State | None


def witness(statement: ListStatement, sweep: Sweep, history: Sequence[Reached], state: State) -> Point | None:
    """`history` is all that was reached, in order, and some frame of `state` ends a list."""
    sets, frames = sweep.sets, list[dict[str, int]]()
    (_, wanted), limit = next(sweep.ending.solutions(state)), len(history)
    constants = {name.id for name in sweep.equations.constants}
    while True:
        entries = (at for at in range(limit) if history[at].state == state)
        limit = next(at for at in entries if not sets.meet([history[at].frames, *wanted]).empty)
        allowed = sets.meet([history[limit].frames, *wanted])
        tracks = dict(zip(allowed.tracks, first(allowed, room=0) or (), strict=True))
        tracks = {track: value for track, value in tracks.items() if not track.endswith(NEXT)}
        frames.append(tracks | {name.id: value for name, value in zip(sweep.explicit, state, strict=True)})
        if (source := history[limit].source) is None:
            return _point(statement, sweep, frames[::-1])
        pins = [
            sets.of(op("==", Name(track if track in constants else track + NEXT), x)) for track, x in tracks.items()
        ]
        moved = frozenset(track + NEXT for track in sweep.tracks)
        demands = next(demands for following, demands in sweep.steps(source) if following == state)
        wanted, state = [sets.meet([*pins, *demands], moved)], source


def _point(statement: ListStatement, sweep: Sweep, frames: Sequence[dict[str, int]]) -> Point | None:
    """Over the game's own names, if the openings have as many."""
    rule, length = statement.reading.rule, len(frames) - 1
    if len(rule.names) != len(statement.family.names):
        return None
    items, constants = [0] * length, {name: value for frame in frames for name, value in frame.items()}
    for name in sweep.equations.cells:
        array, offset, _ = sweep.equations.frames.cells[name]
        for place, frame in enumerate(frames):
            if array == 0 and 0 <= place + offset < length and name.id in frame:
                items[place + offset] = max(items[place + offset], frame[name.id])
    names = [*map(parameter, range(len(statement.parameters))), *map(leading_number, range(len(rule.names)))]
    numbers, letters = tuple(constants.get(name.id, 0) for name in names), statement.reading.header.letters
    return statement.with_items(numbers, "".join(letters[x] for x in items) if letters else items)
