"""Retrograde analysis and Grundy values on an explicit graph, whose vertices are numbered from 0."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimber.engines import graph_kernels as kernels
from nimber.engines import jit
from nimber.model.budget import current, drive
from nimber.model.game import D_CELL, N_CELL, P_CELL
from nimber.model.phrases import phrase

Array = NDArray[Any]

NONE = -1
"""In place of a move, a remoteness or a Grundy value that does not exist."""

_WORTH_COMPILING = 200_000


class Grouped(NamedTuple):
    """The neighbours of v are `ends[starts[v] : starts[v + 1]]`, in the order of the edges."""

    starts: Array
    ends: Array

    def of(self, vertex: int) -> Array:
        return self.ends[self.starts[vertex] : self.starts[vertex + 1]]


class Marks(NamedTuple):
    outcomes: Array
    remoteness: Array
    moves: Array


class _Pass:
    """One kernel, run until it has reached the end of its work. A kernel that keeps a queue moves that end."""

    def __init__(self, doing: str, kernel: Callable[..., Any], arrays: tuple[Any, ...], end: int, total: int) -> None:
        self.doing, self.done, self.end, self.total = doing, 0, end, total
        self._kernel, self._arrays = kernel, arrays

    def advance(self, effort: int) -> bool:
        self.done, self.end = self._kernel(self.done, self.end, effort, *self._arrays)
        return bool(self.done == self.end)


class Digraph:
    """`sources` and `targets` are contiguous arrays of uint32, every value below `count`."""

    def __init__(self, count: int, sources: Array, targets: Array) -> None:
        self.count, self.sources, self.targets = count, sources, targets
        self._compiled = count + len(sources) >= _WORTH_COMPILING

    def _run(self, doing: str, source: str, end: int, *arrays: Array, total: int | None = None) -> int:
        views: tuple[Any, ...] = arrays
        if self._compiled:
            kernel = jit.compiled(kernels.COMPILED + source, (0, 0, 0, *arrays))
        else:
            kernel, views = jit.interpreted(kernels.INTERPRETED + source), tuple(array.data for array in arrays)
        drive(job := _Pass(doing, kernel, views, end, total or end))
        return job.end

    def _degrees(self, keys: Array) -> Array:
        degrees = np.zeros(self.count, np.uint32)
        self._run(phrase("counting moves"), kernels.COUNT, len(keys), keys, degrees)
        return degrees

    def _grouped(self, keys: Array, values: Array, degrees: Array) -> Grouped:
        starts = np.zeros(self.count + 2, np.uint32)
        np.cumsum(degrees, out=starts[2:])
        ends = np.empty(len(keys), np.uint32)
        self._run(phrase("sorting moves"), kernels.GROUP, len(keys), keys, values, starts[1:], ends)
        return Grouped(starts[:-1], ends)

    def _reserve(self, a_vertex: int, an_edge: int = 0) -> None:
        current().reserve(a_vertex * self.count + an_edge * len(self.sources), phrase("the graph"))

    @cached_property
    def _options(self) -> Array:
        self._reserve(4)
        return self._degrees(self.sources)

    @cached_property
    def backward(self) -> Grouped:
        self._reserve(8, 4)
        return self._grouped(self.targets, self.sources, self._degrees(self.targets))

    @cached_property
    def forward(self) -> Grouped:
        self._reserve(4, 4)
        return self._grouped(self.sources, self.targets, self._options)

    def _from_the_ends(self) -> tuple[Array, Array, int]:
        """How many options each vertex waits for, a queue that holds those with none, and its length."""
        stuck = np.flatnonzero(self._options == 0)
        queue = np.empty(self.count + 1, np.uint32)
        queue[: len(stuck)] = stuck
        return self._options.copy(), queue, len(stuck)

    def marks(self, *, misere: bool) -> Marks:
        """The outcome, the remoteness and a best move of every vertex."""
        backward = self.backward
        self._reserve(30)
        waiting, queue, stuck = self._from_the_ends()
        marks = Marks(np.full(self.count, D_CELL, np.int8), *np.full((2, self.count), NONE, np.int32))
        marks.outcomes[queue[:stuck]] = N_CELL if misere else P_CELL
        marks.remoteness[queue[:stuck]] = 0
        decided = self._run(phrase("marking"), kernels.MARK, stuck, queue, *backward, waiting, *marks, total=self.count)
        if decided < self.count:
            edges = self.sources, self.targets
            self._run(
                phrase("finding draws"), kernels.KEEP_DRAWS, len(self.sources), *edges, marks.outcomes, marks.moves
            )
        return marks

    def grundy(self) -> Array:
        """The Grundy value of every vertex from which play cannot reach a cycle."""
        backward = self.backward
        self._reserve(30)
        waiting, order, stuck = self._from_the_ends()
        ending = self._run(phrase("ordering"), kernels.ORDER, stuck, order, *backward, waiting, total=self.count)
        values = np.full(self.count, NONE, np.int32)
        values[order[:stuck]] = 0
        if ending > stuck:
            seen = np.full(self.count + 1, NONE, np.int32)
            self._run(phrase("Grundy values"), kernels.MEX, ending - stuck, order[stuck:], *self.forward, seen, values)
        return values
