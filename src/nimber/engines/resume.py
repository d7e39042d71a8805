"""How an engine starts from stored values, and lets its own be stored."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import NDArray


class Resume:
    """This class stores nothing; a checkpoint overrides `offer`.

    `known` holds values from an earlier run, coded like a table and of any size, with `UNDECIDED` for a gap.
    """

    known: NDArray[Any] | None = None

    def offer(self, snapshot: Callable[[], NDArray[Any]]) -> None:
        """Called between slices. `snapshot` gives an array like `known` that holds only final values.

        It may be called at once, or later, even after Ctrl-C has cut a slice short.
        """
