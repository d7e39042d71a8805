"""Running the kernels: by Python at first, so that a small quotient does not wait for a compiler."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import cache
from typing import Any

import numpy as np

from nimber.discovery.quotients import kernels
from nimber.engines.native.kernel import Kernel, source_of
from nimber.model.budget import current

_BY_PYTHON = 1_000_000
"""The effort after which the kernels are compiled. Python needs about a quarter of a second for it."""
_PYTHON_SLICE, _COMPILED_SLICE = 1 << 14, 1 << 22
_PYTHON_EFFORT_A_STEP, _COMPILED_EFFORT_A_STEP = 4, 400
_CELLS_A_STEP = 400


def charge(calls: int, cells: int) -> None:
    """Count the work of so many calls of NumPy, on so many cells in all."""
    current().tick(2 * calls + cells // _CELLS_A_STEP)


@cache
def _compiled(name: str) -> Kernel:
    return Kernel(source_of(kernels), name)


def _interpreted(function: Callable[[Any], int], job: Any) -> int:
    """Through a memoryview, items are Python's own integers."""
    view = copy(job)
    vars(view).update({name: value.data for name, value in vars(job).items() if isinstance(value, np.ndarray)})
    status = function(view)
    vars(job).update({name: value for name, value in vars(view).items() if isinstance(value, int)})
    return status


class Pace:
    """The work that is counted depends on this search alone, and not on what the process has compiled before."""

    def __init__(self) -> None:
        self._effort = 0

    def run(self, function: Callable[[Any], int], job: kernels.Labelling | kernels.Descent) -> int:
        """Until the kernel says something other than `PAUSED`."""
        kernel, status = _compiled(function.__name__), kernels.PAUSED
        while status == kernels.PAUSED:
            is_early = self._effort < _BY_PYTHON
            job.effort = given = _PYTHON_SLICE if is_early else _COMPILED_SLICE
            status = _interpreted(function, job) if is_early and not kernel.loaded else kernel(job)
            used = given - job.effort
            self._effort += used
            current().tick(Kernel.CALL_STEPS + used // (_PYTHON_EFFORT_A_STEP if is_early else _COMPILED_EFFORT_A_STEP))
        return status
