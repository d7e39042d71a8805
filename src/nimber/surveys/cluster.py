"""A survey's games on a Dask cluster.

A task hands its game to a `Runner`, whose process is beside the Dask worker. Dask cannot stop a running thread, and it
blames the death of a worker on every task that the worker held, so no game runs in the Dask worker itself.
"""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from itertools import islice
from math import inf
from queue import Empty, SimpleQueue
from threading import Thread, Timer
from time import monotonic, sleep
from typing import Any
from uuid import uuid4

from nimber.formats.survey import Row
from nimber.model.errors import InputError, NimberError, UndecidedError, missing_extra
from nimber.surveys.runner import POLL, Runner

_CONNECT = 10.0
_IDLE = 3.0
_idle: dict[object, Runner] = {}


def _retire(ticket: object) -> None:
    if (worker := _idle.pop(ticket, None)) is not None:
        worker.close()


def survey_game(module: str, request: Row) -> Row:
    """The task. Its process stays warm for the next game, and ends if none comes."""
    from distributed import get_worker

    state, key = get_worker().state, get_worker().get_current_task()

    def cancelled() -> bool:
        return getattr(state.tasks.get(key), "state", "cancelled") == "cancelled"

    try:
        worker = _idle.popitem()[1]
    except KeyError:
        worker = Runner(module, state.nthreads)
    result = worker.run(request, cancelled)
    ticket = object()
    _idle[ticket] = worker
    timer = Timer(_IDLE, _retire, (ticket,))
    timer.daemon = True
    timer.start()
    return result


def _connect(address: str, waiting: Callable[[str], None]) -> Any:
    """A client that fails or is interrupted as it starts hangs as it closes, so a plain call goes first."""
    try:
        from distributed import Client, Security, rpc
    except ImportError:
        raise missing_extra("--scheduler", "Dask", "cluster") from None
    import asyncio

    async def identify() -> Any:
        async with rpc(address, timeout=_CONNECT, connection_args=Security().get_connection_args("client")) as server:
            return (await server.identity())["type"]

    def connect() -> None:
        try:
            if (kind := asyncio.run(asyncio.wait_for(identify(), _CONNECT))) != "Scheduler":
                raise InputError(f"that is a {kind}")
            outcome.put(Client(address, timeout=_CONNECT, set_as_default=False))
        except Exception as error:  # Dask's errors for a bad address or another kind of server share no base.
            outcome.put(error)

    outcome: SimpleQueue[Any] = SimpleQueue()
    Thread(target=connect, daemon=True).start()  # A notebook's own thread already runs an event loop.
    while outcome.empty():
        waiting("connecting")
        sleep(POLL)
    if isinstance(client := outcome.get(), Exception):
        reason = str(client) or f"none answered in {_CONNECT:g} s"
        raise InputError(f"cannot reach a Dask scheduler at {address}: {reason}")
    return client


def _lost(address: str) -> UndecidedError:
    return UndecidedError(f"the scheduler at {address} was lost; with -o, the same command resumes the survey")


def _result(future: Any, address: str) -> Row | None:
    """None if the worker that held the result is gone, and Dask is computing it again."""
    from distributed import KilledWorker

    try:
        return dict(future.result(timeout=1))
    except KilledWorker as error:
        return {"error": f"each Dask worker that held this game died ({error.allowed_failures + 1} in all)"}
    except TimeoutError:
        return None
    except NimberError:
        raise
    except Exception as error:
        if future.cancelled() or future.client.status != "running":
            raise _lost(address) from None
        raise InputError(
            f"the cluster at {address} cannot run a survey ({type(error).__name__}: {error}): "
            "its scheduler and workers need the same versions of nimber, Dask and Python as this machine"
        ) from None


def on_cluster(
    module: str, requests: Iterable[tuple[int, Row]], address: str, jobs: int | None, waiting: Callable[[str], None]
) -> Generator[tuple[int, Row], None, None]:
    """Each request's number and result, as they end. Closing the client cancels what is left."""
    client = _connect(address, waiting)
    requests, run = iter(requests), uuid4().hex
    ended: SimpleQueue[Any] = SimpleQueue()
    flying: dict[str, tuple[int, Any]] = {}
    threads, counted = 0, -inf
    try:
        while True:
            if client.status != "running":
                raise _lost(address)
            if monotonic() - counted > 1:
                threads, counted = sum(client.nthreads().values()), monotonic()
            # A short queue: each task that waits on a worker shares the blame for its death.
            room = (jobs or 2 * threads or 1) - len(flying)
            for number, request in islice(requests, max(room, 0)):
                key = f"survey-{run}-{number}"
                future = client.submit(survey_game, module, request, key=key, priority=-number)
                flying[key] = number, future
                future.add_done_callback(ended.put)
            if room > 0 and not flying:
                return
            waiting("surveying" if threads else "waiting for Dask workers")
            with suppress(Empty):
                future = ended.get(timeout=POLL)
                if (result := _result(future, address)) is None:
                    future.add_done_callback(ended.put)
                else:
                    future.release()
                    yield flying.pop(future.key)[0], result
    except Exception as error:
        if isinstance(error, NimberError) or (client.status == "running" and not isinstance(error, OSError)):
            raise
        raise _lost(address) from None
    finally:
        with suppress(Exception):
            client.close(timeout=2)
