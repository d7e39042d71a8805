"""Running a survey's games one after another in a worker process, which is replaced if it hangs or dies."""

from __future__ import annotations

import json
from collections.abc import Callable
from concurrent.futures import wait

from nimber.formats.survey import PROCESS_DIED, Row
from nimber.formats.worker import Worker
from nimber.model.budget import Budget
from nimber.model.errors import InputError
from nimber.model.phrases import foreign, phrase

POLL = 0.05
_GRACE = 15.0


class Runner:
    """For one thread at a time. `module` answers in the worker."""

    def __init__(self, module: str) -> None:
        self._module = module
        self._worker: Worker | None = None

    def _started(self) -> Worker:
        if self._worker is None:
            try:
                self._worker = Worker(self._module, quiet=True)
            except OSError as error:
                reason = foreign(str(error.strerror))
                raise InputError(
                    phrase("cannot start a process: {reason}; --jobs asks for fewer", reason=reason)
                ) from None
            self._memory = Budget().memory
        return self._worker

    def run(self, request: Row, sharers: int, unwanted: Callable[[], bool]) -> Row:
        """The result of one game, or its `error`. A game whose process dies gets a second try.

        `sharers` games may run on this machine at once, and by default each has an equal part of its memory budget.
        """
        timeout = request["timeout"]
        for _ in range(2):
            worker = self._started()
            reply = worker.ask(request | {"memory": request["memory"] or max(self._memory // sharers, 1)})
            waited = 0.0  # Counted, not read from the clock, so that time spent suspended is not charged.
            while not wait([reply], POLL).done:
                waited += POLL
                if unwanted() or (timeout is not None and waited >= timeout * 1.25 + _GRACE):
                    self.close()
                    return {"error": "the game ran far past its time budget and was stopped; --timeout gives more"}
            if (line := reply.result()) is not None:
                return dict(json.loads(line))
            code = self.close()
        return {"error": f"{PROCESS_DIED} (exit code {code}); if memory ran out, lower --jobs"}

    def close(self) -> int | None:
        """End the process, and give its exit code."""
        worker, self._worker = self._worker, None
        return None if worker is None else worker.close()
