"""A process that answers a survey's games one at a time, and can be ended whatever it is doing."""

from __future__ import annotations

import json
import os
import subprocess
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO, Any, NoReturn

import nimber
from nimber.api.children import child_command, private_pipes
from nimber.formats.numbers import read_number
from nimber.formats.survey import Row, read_line
from nimber.model.budget import Budget
from nimber.model.errors import InputError, NimberError

POLL = 0.05
_GRACE = 15.0


def _answer(game: str, task: str, timeout: float | None, memory: int, **asked: Any) -> Row:
    spec, options = read_line(game)
    heaps = options.pop("heaps", None)
    with Budget(timeout, memory):
        made = nimber.game(spec, **options)
    if task == "discover":
        return nimber.discover(made, grundy=asked["grundy"], heaps=heaps, timeout=timeout, memory=memory).to_json()
    if heaps is not None:
        raise InputError("--heaps is for the task discover: a period is that of one heap")
    maximum = asked["max"] and read_number(asked["max"])
    return nimber.period(made, maximum, timeout=timeout, memory=memory).to_json()


def serve() -> NoReturn:
    """The process's own side. It ends when its input does, so it does not outlive a parent that is killed."""
    source, replies = private_pipes()
    os.environ.setdefault("NIMBER_THREADS", "1")  # The other games have the other cores.
    requests: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        for request in source:
            requests.put(request)
        os._exit(0)

    Thread(target=listen, daemon=True).start()
    while True:
        try:
            reply = json.dumps(_answer(**json.loads(requests.get())))
        except NimberError as error:
            reply = json.dumps({"error": str(error)})
        except Exception as error:
            reply = json.dumps({"error": f"a fault in nimber: {type(error).__name__}: {error}"})
        replies.write(reply + "\n")
        replies.flush()


def _relay(stream: IO[bytes], replies: SimpleQueue[bytes]) -> None:
    with stream:
        for reply in stream:
            replies.put(reply)
    replies.put(b"")


class Worker:
    """The parent's side, for one thread at a time. The process starts on first use, and again after it ends."""

    def __init__(self, sharers: int) -> None:
        self._sharers = sharers
        self._process: subprocess.Popen[bytes] | None = None

    def _send(self, request: Row) -> None:
        if self._process is None:
            try:
                # In a group of its own, so that Ctrl-C reaches only the parent.
                self._process = subprocess.Popen(
                    child_command(__name__, "serve"),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    stderr=subprocess.DEVNULL,
                    start_new_session=True,
                    creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
                )
            except OSError as error:
                raise InputError(f"cannot start a process: {error.strerror}; --jobs asks for fewer") from None
            self._replies: SimpleQueue[bytes] = SimpleQueue()
            self._share = max(Budget().memory // self._sharers, 1)
            Thread(target=_relay, args=(self._process.stdout, self._replies), daemon=True).start()
        assert self._process.stdin is not None
        with suppress(OSError):  # A dead process shows as the end of its replies.
            self._process.stdin.write(json.dumps(request | {"memory": request["memory"] or self._share}).encode())
            self._process.stdin.write(b"\n")
            self._process.stdin.flush()

    def _receive(self, timeout: float | None, unwanted: Callable[[], bool]) -> bytes | None:
        """A reply, which is cut short if the process died; or None if it is overdue or no longer wanted."""
        waited = 0.0  # Counted, not read from the clock, so that time spent suspended is not charged.
        while not unwanted() and (timeout is None or waited < timeout * 1.25 + _GRACE):
            with suppress(Empty):
                return self._replies.get(timeout=POLL)
            waited += POLL
        return None

    def run(self, request: Row, unwanted: Callable[[], bool]) -> Row:
        """The result of one game, or its `error`. A game whose process dies gets a second try."""
        for _ in range(2):
            self._send(request)
            reply = self._receive(request["timeout"], unwanted)
            if reply is not None and reply.endswith(b"\n"):
                return dict(json.loads(reply))
            code = self.close()
            if reply is None:
                return {"error": "the game ran far past its time budget and was stopped; --timeout gives more"}
        return {"error": f"the process died twice on this game (exit code {code}); if memory ran out, lower --jobs"}

    def close(self) -> int | None:
        """End the process, and give its exit code."""
        process, self._process = self._process, None
        if process is None:
            return None
        process.kill()
        assert process.stdin is not None
        with suppress(OSError):
            process.stdin.close()
        return process.wait()
