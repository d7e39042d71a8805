"""An automaton laid out for drawing: where each state, arrow and label goes. Lengths are in the height of the text."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from nimber.views.layout import Points, kept_apart, spread

RADIUS = 1.3
_APART, _APART_A_LETTER, _LETTER, _LINE = 7.0, 0.25, 0.62, 1.15
_CLOSEST = 0.8
"""How near two states may come, as a share of an arrow's usual length."""
_BENDS = (0.0, 0.2, -0.2, 0.4, -0.4, 0.65, -0.65, 0.9, -0.9)
_LABEL_PLACES = (0.5, 0.38, 0.62)
_LOOP_DIRECTIONS, _LOOP_REACH, _LOOP_OPENING = 12, 4.6, 0.5
_ALONG = np.linspace(0, 1, 17)[:, None]


class Diagram(NamedTuple):
    """It starts in state 0. A state accepts or not, or has a value. An edge is (from, to, what it reads)."""

    states: Mapping[int, str | bool]
    edges: Sequence[tuple[int, int, str]]


class _Arrow(NamedTuple):
    """A cubic Bézier curve, and the middle of its label."""

    controls: Points
    label: Points
    awkwardness: float


def _on_curve(controls: Points, along: Any) -> Points:
    rest = 1 - along
    shares = (rest**3, 3 * rest**2 * along, 3 * rest * along**2, along**3)
    return np.asarray(sum(share * point for share, point in zip(shares, controls, strict=True)))


def _unit(vector: Points) -> Points:
    return np.asarray(vector / np.linalg.norm(vector))


def _towards(angle: float) -> Points:
    return np.array([np.cos(angle), np.sin(angle)])


def _links(start: Points, end: Points) -> list[_Arrow]:
    arrows, sideways = [], (end - start)[::-1] * (1, -1)
    for bend, place in product(_BENDS, _LABEL_PLACES):
        middle = (start + end) / 2 + bend * sideways
        first, last = start + RADIUS * _unit(middle - start), end + RADIUS * _unit(middle - end)
        controls = np.array([first, (first + 2 * middle) / 3, (last + 2 * middle) / 3, last])
        arrows.append(_Arrow(controls, _on_curve(controls, place), abs(bend) + abs(place - 0.5)))
    return arrows


def _loops(centre: Points, reach: Points) -> list[_Arrow]:
    """`reach` is half the size of the label, which stands beyond the loop."""
    arrows = []
    for turn in range(_LOOP_DIRECTIONS):
        angle = 2 * np.pi * (turn / _LOOP_DIRECTIONS - 0.25)
        out, back = _towards(angle - _LOOP_OPENING), _towards(angle + _LOOP_OPENING)
        controls = centre + np.array([RADIUS * out, _LOOP_REACH * out, _LOOP_REACH * back, RADIUS * back])
        label = _on_curve(controls, 0.5) + _towards(angle) * (reach + 0.2)
        arrows.append(_Arrow(controls, label, turn / 100))
    return arrows


class _Sheet:
    """What is drawn so far: boxes, each as its middle and half its size, and points along the arrows."""

    def __init__(self, centres: Points, entry: Points) -> None:
        self._centres = centres
        self.middles, self.reaches = centres, np.full_like(centres, RADIUS)
        self.traces = entry

    def _clutter(self, arrow: _Arrow, reach: Points) -> float:
        trace = _on_curve(arrow.controls, _ALONG[2:-2])[:, None]
        through_states = (np.linalg.norm(trace - self._centres, axis=2) < 1.25 * RADIUS).sum()
        through_boxes = (abs(trace - self.middles) < self.reaches).all(axis=2).sum()
        beside_arrows = (np.linalg.norm(trace - self.traces, axis=2) < 0.5).any(axis=1).sum()
        on_boxes = (abs(arrow.label - self.middles) < self.reaches + reach).all(axis=1).sum()
        on_arrows = (abs(arrow.label - self.traces) < reach + 0.2).all(axis=1).sum()
        clutter = 6 * through_states + through_boxes + 0.4 * beside_arrows + 10 * on_boxes + on_arrows
        return float(clutter) + arrow.awkwardness

    def add_clearest(self, arrows: list[_Arrow], reach: Points) -> _Arrow:
        arrow = min(arrows, key=lambda each: self._clutter(each, reach))
        self.middles, self.reaches = np.vstack([self.middles, arrow.label]), np.vstack([self.reaches, reach])
        self.traces = np.vstack([self.traces, _on_curve(arrow.controls, _ALONG)])
        return arrow


def _entry(centres: Points) -> Points:
    """The arrow into the first state, from the side that is farthest from the others."""
    sides = [_towards(np.pi * (1 + eighth / 4)) for eighth in range(8)]
    side = max(sides, key=lambda each: np.linalg.norm(centres[1:] - centres[0] - 3 * each, axis=1).min(initial=99))
    return np.linspace(centres[0] + (RADIUS + 2) * side, centres[0] + RADIUS * side, 4)


def _rounded(points: Points) -> Any:
    return points.round(2).tolist()


def laid_out(diagram: Diagram, *, upright: bool = False) -> dict[str, Any]:
    """Plain data. `box` is the left, top, width and height of it all, and `entry` the arrow into the first state.

    It is wider than it is high, unless it is `upright`.
    """
    place = {state: at for at, state in enumerate(diagram.states)}
    points = spread(len(place), [(place[one], place[other]) for one, other, _ in diagram.edges])
    points = points[:, ::-1] if upright else points
    widest = max((len(line) for *_, label in diagram.edges for line in label.split("\n")), default=0)
    centres = kept_apart(points, _CLOSEST) * (_APART + _APART_A_LETTER * widest)
    entry = _entry(centres)
    sheet, arrows = _Sheet(centres, entry), []
    for one, other, label in sorted(diagram.edges, key=lambda edge: edge[0] == edge[1]):
        lines = label.split("\n")
        reach = np.array([_LETTER * max(map(len, lines)), _LINE * len(lines)]) / 2
        start, end = centres[place[one]], centres[place[other]]
        arrow = sheet.add_clearest(_loops(start, reach) if one == other else _links(start, end), reach)
        arrows.append({"curve": _rounded(arrow.controls), "at": _rounded(arrow.label), "lines": lines})
    every = np.vstack([sheet.middles - sheet.reaches, sheet.middles + sheet.reaches, sheet.traces])
    corner = every.min(axis=0) - 0.5
    return {
        "box": _rounded(np.concatenate([corner, every.max(axis=0) + 0.5 - corner])),
        "radius": RADIUS,
        "entry": _rounded(entry),
        "states": [
            {
                "at": _rounded(centres[place[state]]),
                "text": f"{state}/{mark}" if isinstance(mark, str) else str(state),
                "accepts": mark is True,
            }
            for state, mark in diagram.states.items()
        ],
        "arrows": arrows,
    }
