"""Worker processes that are kept warm, watched, and replaced when they have to be killed."""

from __future__ import annotations

import asyncio
import json
from collections.abc import Callable, Mapping
from time import monotonic

from nimber.formats.worker import Worker
from nimber.model.budget import Budget

_FEWEST, _MOST = 2, 4
_POLL = 0.05
_GRACE = 3.0
"""Seconds past its budget before a worker is killed."""
_TO_STOP = 1.5
"""Seconds that a worker gets to drop a question that nobody waits for."""
_TURN = 2.0
"""Seconds after which the oldest question gives way, if every worker is busy and more are waiting."""
_LONGEST_WAIT = 60.0
_LIBRARIES = 1 << 29
"""Memory that a worker may hold beside its budget: Python, NumPy, numba and z3."""

_Line = asyncio.Future[bytes | None]


def _failure(kind: str, text: str) -> bytes:
    return json.dumps({"error": {"kind": kind, "text": text}}).encode()


_BUSY = _failure("busy", "the server has more questions than its time budget allows")
_STOPPED = _failure("stopped", "the server was stopped")


class Pool:
    """`memory` is the budget of each question, in bytes. By default the workers share half of what is free."""

    def __init__(self, memory: int | None) -> None:
        self._memory = memory or max(Budget().memory // _MOST, 1)
        self._workers: set[Worker] = set()
        self._idle: list[Worker] = []  # The last one used is used next, since it has the most loaded.
        self._starting: set[asyncio.Task[None]] = set()
        self._running: dict[Worker, float] = {}
        self._waiting: list[asyncio.Future[Worker]] = []
        self._closed = False

    def replenish(self) -> None:
        """Start workers until there is one for each question and one to spare."""
        wanted = max(_FEWEST, min(len(self._running) + len(self._waiting) + 1, _MOST))
        while not self._closed and self._count < wanted:
            task = asyncio.create_task(self._start())
            self._starting.add(task)
            task.add_done_callback(self._starting.discard)

    @property
    def _count(self) -> int:
        return len(self._idle) + len(self._running) + len(self._starting)

    async def _start(self) -> None:
        try:
            self._workers.add(worker := Worker("nimber.web.worker"))
        except OSError:
            return  # The next question tries again.
        if not self._closed and await self._put(worker, "shape", {}, _LONGEST_WAIT):  # Any reply shows it is ready.
            self._release(worker)
        else:
            self._end(worker)

    def _put(self, worker: Worker, question: str, fields: Mapping[str, str], seconds: float) -> _Line:
        request = {"question": question, "fields": fields, "seconds": seconds, "memory": self._memory}
        return asyncio.wrap_future(worker.ask(request))

    def _release(self, worker: Worker) -> None:
        if self._waiting:
            self._running[worker] = monotonic()
            self._waiting.pop(0).set_result(worker)
        else:
            self._idle.append(worker)

    def _end(self, worker: Worker) -> None:
        worker.close()
        self._workers.discard(worker)

    async def _acquire(self, unwanted: Callable[[], bool]) -> Worker | None:
        mine: asyncio.Future[Worker] = asyncio.get_running_loop().create_future()
        self._waiting.append(mine)
        self._idle = [worker for worker in self._idle if worker.process.returncode is None]
        if self._idle:
            self._release(self._idle.pop())
        self.replenish()
        deadline = monotonic() + _LONGEST_WAIT
        while not mine.done():
            if self._closed or unwanted() or monotonic() > deadline:
                self._waiting.remove(mine)
                return None
            await asyncio.wait([mine], timeout=_POLL)
        return mine.result()

    async def ask(
        self, question: str, fields: Mapping[str, str], seconds: float, unwanted: Callable[[], bool]
    ) -> bytes:
        """The reply as JSON: an answer, or an `error` with its `kind` and `text`."""
        if (worker := await self._acquire(unwanted)) is None:
            return _STOPPED if self._closed else _BUSY
        line = self._put(worker, question, fields, seconds)
        failure = await self._watch(worker, line, seconds, unwanted)
        del self._running[worker]
        if line.done() and (reply := line.result()):
            self._release(worker)
            return failure or reply
        line.cancel()
        self.replenish()
        self._end(worker)
        return _STOPPED if self._closed else failure or _failure("died", "the worker process died")

    async def _watch(self, worker: Worker, line: _Line, seconds: float, unwanted: Callable[[], bool]) -> bytes | None:
        """Wait for `line`. If the wait is given up, say why."""
        while not (await asyncio.wait([line], timeout=_POLL))[0]:
            spent = monotonic() - self._running[worker]
            if spent > seconds + _GRACE:
                return _failure("time", f"the time budget of {seconds:g} s ran out")
            if worker.memory() > self._memory + _LIBRARIES:
                return _failure("memory", "the memory budget ran out")
            crowded = len(self._waiting) > len(self._starting) and next(iter(self._running)) is worker
            if unwanted() or (crowded and spent > _TURN):
                worker.stop()
                await asyncio.wait([line], timeout=_POLL * 4 if self._waiting else _TO_STOP)
                return _BUSY
        return None

    async def close(self) -> None:
        self._closed = True
        for worker in list(self._workers):
            self._end(worker)
        await asyncio.gather(*self._starting)
