"""Which workers of a Dask cluster can run a survey's games. Each is checked when it is first seen."""

from __future__ import annotations

import pkgutil
import warnings
from collections import Counter
from collections.abc import Iterable
from concurrent.futures import Future
from functools import partial
from math import inf
from time import monotonic
from typing import Any

from nimber.formats.worker import in_background
from nimber.model.errors import InputError, UndecidedError
from nimber.model.phrases import phrase
from nimber.model.version import VERSION
from nimber.surveys.remote import check_worker, sendable

_BETWEEN_COUNTS = 1.0
_TO_ANSWER = 120.0
"""A scheduler that is silent for so many seconds is lost."""
_FOR_A_BETTER_WORKER = 10.0
"""The wait when every worker is unfit: a sound one may be starting at the same time."""
_FOR_ANY_WORKER = 3600.0
"""The wait when there is none: they may be in the queue of a batch system."""


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"


class Roster:
    """`threads` has every worker that is running, by its address. A game may go only to those that are `fit`."""

    def __init__(self, client: Any, module: str, address: str) -> None:
        self._client, self._module, self._address = client, module, address
        self.threads: dict[str, int] = {}
        self.fit: set[str] = set()
        self._unfit: dict[str, str] = {}
        self._checks: dict[str, Future[str | None]] = {}
        self._counted, self._last_fit, self._last_hopeful = -inf, monotonic(), monotonic()

    def update(self) -> None:
        """Notice who has come and gone, and take in the checks that have ended."""
        ended = {worker: check.result() for worker, check in self._checks.items() if check.done()}
        # The check of a worker that has just left fails too, and that is worth no warning.
        if any(ended.values()) or monotonic() - self._counted > _BETWEEN_COUNTS:
            self._count()
        for worker, reason in ended.items():
            if self._checks.pop(worker, None) is None:
                continue
            if reason is None:
                self.fit.add(worker)
            else:
                self._unfit[worker] = reason
                warning = phrase("the Dask worker at {worker} gets no games: {reason}", worker=worker, reason=reason)
                warnings.warn(warning, RuntimeWarning, stacklevel=1)
        for worker in self.threads.keys() - self.fit - self._unfit.keys() - self._checks.keys():
            self._checks[worker] = in_background(partial(self._fault_of, worker))

    def doubt(self, workers: Iterable[str]) -> None:
        """Have these checked again before they get more games."""
        self.fit.difference_update(workers)

    def sharers(self, jobs: int | None) -> dict[str, int]:
        """For each host, the games that may run there at once, and so share its memory."""
        from distributed.comm import get_address_host

        hosts: Counter[str] = Counter()
        for worker in self.threads.keys() - self._unfit.keys():
            hosts[get_address_host(worker)] += self.threads[worker]
        return {host: min(threads, jobs or threads) for host, threads in hosts.items()}

    def require_hope(self) -> None:
        """Raise an error once the wait for a fit worker has been long enough."""
        now = monotonic()
        if self.fit:
            self._last_fit = now
        if self.fit or self._checks or not self._unfit:
            self._last_hopeful = now
        elif now - self._last_hopeful >= _FOR_A_BETTER_WORKER:
            worker, reason = min(self._unfit.items())
            raise InputError(
                phrase(
                    "no worker of the cluster at {address} can run a survey ({worker}: {reason}); each needs nimber "
                    "{version} with its libraries, and the scheduler's version of Dask",
                    address=self._address,
                    worker=worker,
                    reason=reason,
                    version=VERSION,
                )
            )
        if now - self._last_fit > _FOR_ANY_WORKER:
            minutes = _FOR_ANY_WORKER / 60
            raise UndecidedError(
                phrase(
                    "the cluster at {address} had no worker ready for {minutes:g} minutes; with -o, the same command "
                    "resumes the survey",
                    address=self._address,
                    minutes=minutes,
                )
            )

    def _count(self) -> None:
        """A worker that has paused or is retiring takes no tasks, so it counts as gone."""
        self.threads = self._client.sync(self._client.scheduler.ncores_running, callback_timeout=_TO_ANSWER)
        self._counted = monotonic()
        self.fit &= self.threads.keys()
        self._unfit = {worker: reason for worker, reason in self._unfit.items() if worker in self.threads}
        self._checks = {worker: check for worker, check in self._checks.items() if worker in self.threads}

    def _fault_of(self, worker: str) -> str | None:
        """The check is no task, so it needs no free thread of Dask's. In a thread, it does not stall the worker."""
        from asyncio import to_thread

        try:
            dask = self._client.run_on_scheduler(pkgutil.resolve_name, "distributed:__version__")
            state = self._client.run(to_thread, sendable(check_worker, self._module, dask), workers=[worker])[worker]
        except Exception as error:  # Whatever an import raises there, or Dask on the way.
            return described(error)
        reason: str | None = state.get("unfit")
        return reason
