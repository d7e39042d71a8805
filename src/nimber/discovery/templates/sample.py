"""A table to guess from, and the few cells of it that a guess is fitted to."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nimber.engines.vector import Array, Vectors, axes, on_box
from nimber.model.budget import current
from nimber.rules.flat import flat_expr
from nimber.rules.tree import Expr, Name


class Sample(NamedTuple):
    """`values` is indexed by `names`: 0 for P and 1 for N, or Grundy values; negative where there is no position.

    `parameters` are the last of `names`. The whole domain of a `bounded` axis lies inside the table.
    """

    names: tuple[str, ...]
    parameters: tuple[str, ...]
    values: Array
    grundy: bool
    bounded: frozenset[int] = frozenset()

    @property
    def coordinates(self) -> list[Expr]:
        return [Name(name) for name in self.names if name not in self.parameters]

    @property
    def open_axes(self) -> list[int]:
        return [axis for axis in range(len(self.names)) if axis not in self.bounded]


class Cells:
    """Some cells of a sample. `points` has a row for each axis."""

    def __init__(self, sample: Sample, indices: Array) -> None:
        self.indices = indices
        self.points = np.array(np.unravel_index(indices, sample.values.shape), np.int64)
        self.values = sample.values[tuple(self.points)]
        self._scope = dict(zip(sample.names, self.points, strict=True))

    def of(self, expr: Expr) -> Array | None:
        """The value of a flat expression at each cell, or None if it raises an error at one."""
        current().tick(64)
        vectors = Vectors(self._scope)
        values: Array = vectors.value(expr)
        if vectors.failed.any():
            return None
        return values if values.ndim else np.full(len(self.indices), values)


def corner(sample: Sample, sides: Sequence[int]) -> Array:
    """The flat indices of the positions in a box at the origin."""
    inside = sample.values[tuple(map(slice, sides))] >= 0
    return np.asarray(np.ravel_multi_index(np.nonzero(inside), sample.values.shape))


def spread(indices: Array, count: int) -> Array:
    """At most `count` of `indices`, in no step with any period, and the same ones each time."""
    if len(indices) <= count:
        return indices
    return indices[(np.arange(count) ** 2 * 0.6180339887 % 1 * len(indices)).astype(np.int64)]


def telling_cells(sample: Sample, count: int) -> Array:
    """The corner, some cells from all over, some zeros, and the neighbours of those: about `count` of each."""
    values = sample.values.reshape(-1)
    side = max(2, round(count ** (1 / len(sample.names))))
    zeros = spread(np.flatnonzero(values == 0), count // 2)
    near = [np.maximum(zeros - 1, 0), np.minimum(zeros + 1, len(values) - 1)]
    anywhere = spread(np.flatnonzero(values >= 0), count)
    cells = np.concatenate([corner(sample, [side] * len(sample.names)), zeros, *near, anywhere])
    chosen = np.array(sorted(set(cells.tolist())), np.int64)  # `np.unique` takes longer to load than a small proof.
    return np.asarray(chosen[values[chosen] >= 0])


def agreement(sample: Sample, formula: Expr) -> Array:
    """Where `formula` is right and raises no error."""
    shape = sample.values.shape
    current().tick(sample.values.size // 16)
    if (flat := flat_expr(formula)) is None:
        values, failed = on_box(formula, sample.names, shape)
    else:
        vectors = Vectors(axes(sample.names, shape))
        values = vectors.value(flat) if sample.grundy else vectors.test(flat)
        failed = vectors.failed
    right = values == sample.values if sample.grundy else (values != 0) == (sample.values == 0)
    return np.asarray(right & ~failed)


def mistakes(sample: Sample, formula: Expr) -> Array:
    """The flat indices of the positions where `formula` is wrong or raises an error."""
    return np.flatnonzero(~agreement(sample, formula) & (sample.values >= 0))
