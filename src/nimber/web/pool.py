"""Worker processes that are kept warm, watched, and replaced when they have to be killed."""

from __future__ import annotations

import asyncio
import json
import subprocess
from collections.abc import Callable, Mapping
from contextlib import suppress
from time import monotonic

import psutil

from nimber.api.children import child_command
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
_REPLY_BYTES = 1 << 26


def _failure(kind: str, text: str) -> bytes:
    return json.dumps({"error": {"kind": kind, "text": text}}).encode()


_BUSY = _failure("busy", "the server has more questions than its time budget allows")
_STOPPED = _failure("stopped", "the server was stopped")


class _Worker:
    def __init__(self, process: asyncio.subprocess.Process) -> None:
        assert process.stdin is not None and process.stdout is not None
        self.process, self._input, self.output = process, process.stdin, process.stdout

    def send(self, message: object) -> None:
        if not self._input.is_closing():
            self._input.write(json.dumps(message).encode() + b"\n")

    def memory(self) -> int:
        try:
            return psutil.Process(self.process.pid).memory_info().rss
        except psutil.Error:
            return 0

    async def end(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
        self._input.close()
        await self.process.wait()


class Pool:
    """`memory` is the budget of each question, in bytes. By default the workers share half of what is free."""

    def __init__(self, memory: int | None) -> None:
        self._memory = memory or max(Budget().memory // _MOST, 1)
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []  # The last one used is used next, since it has the most loaded.
        self._starting: set[asyncio.Task[None]] = set()
        self._running: dict[_Worker, float] = {}
        self._waiting: list[asyncio.Future[_Worker]] = []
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
        """A fresh interpreter, in a group of its own so that Ctrl-C reaches only the server."""
        try:
            process = await asyncio.create_subprocess_exec(
                *child_command("nimber.web.worker", "work"),
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                limit=_REPLY_BYTES,
                start_new_session=True,
                creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
            )
        except OSError:
            return  # The next question tries again.
        self._workers.add(worker := _Worker(process))
        if not self._closed and await worker.output.readline():
            self._release(worker)
        else:
            await self._end(worker)

    def _release(self, worker: _Worker) -> None:
        if self._waiting:
            self._running[worker] = monotonic()
            self._waiting.pop(0).set_result(worker)
        else:
            self._idle.append(worker)

    async def _end(self, worker: _Worker) -> None:
        await worker.end()
        self._workers.discard(worker)

    async def _acquire(self, unwanted: Callable[[], bool]) -> _Worker | None:
        mine: asyncio.Future[_Worker] = asyncio.get_running_loop().create_future()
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
        worker.send({"question": question, "fields": fields, "seconds": seconds, "memory": self._memory})
        line = asyncio.ensure_future(worker.output.readline())
        failure = await self._watch(worker, line, seconds, unwanted)
        del self._running[worker]
        if line.done() and not line.exception() and line.result().endswith(b"\n"):
            self._release(worker)
            return failure or line.result()
        line.cancel()
        self.replenish()
        await self._end(worker)
        return _STOPPED if self._closed else failure or _failure("fault", "the worker process died")

    async def _watch(
        self, worker: _Worker, line: asyncio.Future[bytes], seconds: float, unwanted: Callable[[], bool]
    ) -> bytes | None:
        """Wait for `line`. If the wait is given up, say why."""
        while not (await asyncio.wait([line], timeout=_POLL))[0]:
            spent = monotonic() - self._running[worker]
            if spent > seconds + _GRACE:
                return _failure("time", f"the time budget of {seconds:g} s ran out")
            if worker.memory() > self._memory + _LIBRARIES:
                return _failure("memory", "the memory budget ran out")
            crowded = len(self._waiting) > len(self._starting) and next(iter(self._running)) is worker
            if unwanted() or (crowded and spent > _TURN):
                worker.send("stop")
                await asyncio.wait([line], timeout=_POLL * 4 if self._waiting else _TO_STOP)
                return _BUSY
        return None

    async def close(self) -> None:
        self._closed = True
        await asyncio.gather(*map(self._end, list(self._workers)), *self._starting)
