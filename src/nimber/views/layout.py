"""Places in the plane for the vertices of a small graph or tree. An edge is about 1 long."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

Points = NDArray[np.float64]

_ROUNDS = 200
_NUDGE = 0.15
_GOLDEN_ANGLE = 2.4


def _distances(count: int, edges: Iterable[tuple[int, int]]) -> Points:
    """Vertices that no path joins are a little farther apart than any others."""
    distances = np.full((count, count), np.inf)
    for one, other in edges:
        distances[one, other] = distances[other, one] = 1
    np.fill_diagonal(distances, 0)
    for middle in range(count):
        distances = np.minimum(distances, distances[:, [middle]] + distances[middle])
    joined = np.isfinite(distances)
    return np.where(joined, distances, distances[joined].max() + 1)


def spread(count: int, edges: Iterable[tuple[int, int]]) -> Points:
    """Distances in the plane come near those in the graph, by stress majorisation from classical scaling.

    The drawing is wider than it is high, with vertex 0 towards the top left. It takes O(count^3) steps.
    """
    if count < 2:
        return np.zeros((count, 2))
    wanted = _distances(count, edges)
    centring = np.eye(count) - 1 / count
    values, vectors = np.linalg.eigh(-centring @ wanted**2 @ centring / 2)
    points = vectors[:, [-1, -2]] * np.sqrt(np.maximum(values[[-1, -2]], 0))
    turns = _GOLDEN_ANGLE * np.arange(count)
    points += _NUDGE * np.stack([np.cos(turns), np.sin(turns)], axis=1)  # Vertices with the same neighbours coincide.
    weights = 1 / (wanted + np.eye(count)) ** 2 - np.eye(count)
    inverse = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights)
    for _ in range(_ROUNDS):
        pull = weights * wanted / np.maximum(np.linalg.norm(points[:, None] - points, axis=2), 1e-9)
        points = inverse @ (np.diag(pull.sum(axis=1)) - pull) @ points
    points = points @ np.linalg.eigh(points.T @ points)[1][:, ::-1]
    points *= np.where(points[0] > 0, -1, 1)
    return np.asarray(points - points.min(axis=0))


def kept_apart(points: Points, closest: float) -> Points:
    """`points`, enlarged until no two are nearer than `closest`, but at most fivefold."""
    distances = np.linalg.norm(points[:, None] - points, axis=2) + closest * np.eye(len(points))
    return points * closest / max(float(distances.min()), closest / 5)


def hung(order: Sequence[int], children: Callable[[int], Sequence[int]], depth: Callable[[int], int]) -> Points:
    """A tree below its root, with each parent over the middle of its children. In `order` each precedes its subtree.

    >>> hung([0, 1, 2], lambda cell: [] if cell else [1, 2], bool).tolist()
    [[0.5, 0.0], [0.0, 1.0], [1.0, 1.0]]
    """
    leaves = [cell for cell in order if not children(cell)]
    across = {cell: float(place) for place, cell in enumerate(leaves)}
    for cell in reversed(order):
        if below := children(cell):
            across[cell] = (across[below[0]] + across[below[-1]]) / 2
    return np.array([(across[cell], depth(cell)) for cell in range(len(order))], float)
