"""A survey's games on a Dask cluster: connecting, sending each game to the fit workers, and sending it again."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from queue import Empty, SimpleQueue
from threading import Thread
from time import sleep
from typing import Any, NamedTuple
from uuid import uuid4

from nimber.formats.survey import WORKERS_DIED, Row
from nimber.model.errors import InputError, NimberError, UndecidedError, missing_extra
from nimber.model.phrases import foreign, phrase
from nimber.surveys.remote import run_game, sendable
from nimber.surveys.roster import Roster, described
from nimber.surveys.runner import POLL

_CONNECT = 10.0
_TRIES = 4
"""How often a game is sent, if it loses every worker that may run it, or meets one that has broken."""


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
                raise InputError(phrase("that is a {kind}", kind=kind))
            outcome.put(Client(address, timeout=_CONNECT, set_as_default=False))
        except Exception as error:  # Dask's errors for a bad address or another kind of server share no base.
            outcome.put(error)

    outcome: SimpleQueue[Any] = SimpleQueue()
    Thread(target=connect, daemon=True).start()  # A notebook's own thread already runs an event loop.
    while outcome.empty():
        waiting(phrase("connecting"))
        sleep(POLL)
    if isinstance(client := outcome.get(), Exception):
        reason = foreign(str(client)) or phrase("none answered in {seconds:g} s", seconds=_CONNECT)
        raise InputError(phrase("cannot reach a Dask scheduler at {address}: {reason}", address=address, reason=reason))
    return client


def _lost(address: str) -> UndecidedError:
    return UndecidedError(
        phrase("the scheduler at {address} was lost; with -o, the same command resumes the survey", address=address)
    )


class _Flight(NamedTuple):
    """A game that has been sent, and the workers that may run it."""

    number: int
    request: Row
    workers: frozenset[str]
    future: Any


class _Dispatcher:
    """Dask moves a game among the workers that were fit when it was sent. To reach any other, it is sent again."""

    def __init__(
        self, client: Any, module: str, requests: Iterable[tuple[int, Row]], address: str, jobs: int | None
    ) -> None:
        self._client, self._module, self._address, self._jobs = client, module, address, jobs
        self._roster = Roster(client, module, address)
        self._unsent = deque(requests)
        self._flying: dict[str, _Flight] = {}
        self._ended: SimpleQueue[Any] = SimpleQueue()
        self._tries: Counter[int] = Counter()

    def results(self, waiting: Callable[[str], None]) -> Generator[tuple[int, Row], None, None]:
        while self._unsent or self._flying:
            if self._client.status != "running":
                raise _lost(self._address)
            self._roster.update()
            self._roster.require_hope()
            yield from self._recall_stranded()
            self._send()
            waiting(phrase("surveying") if self._roster.fit else phrase("waiting for Dask workers"))
            try:
                flight = self._flying.get(self._ended.get(timeout=POLL).key)
            except Empty:
                continue
            if flight is not None and (result := self._result(flight)) is not None:
                yield flight.number, result

    def _send(self) -> None:
        """One game for each thread. More would wait where a worker that joins later cannot take them."""
        workers = frozenset(self._roster.fit)
        threads = sum(self._roster.threads[worker] for worker in workers)
        while self._unsent and len(self._flying) < min(threads, self._jobs or threads):
            number, request = self._unsent.popleft()
            task = sendable(run_game, self._module, request, self._roster.sharers(self._jobs))
            future = self._client.submit(task, key=f"survey-{uuid4().hex}", priority=-number, workers=list(workers))
            self._tries[number] += 1
            self._flying[future.key] = _Flight(number, request, workers, future)
            future.add_done_callback(self._ended.put)

    def _land(self, flight: _Flight) -> None:
        del self._flying[flight.future.key]
        flight.future.release()

    def _sent_again(self, flight: _Flight) -> bool:
        """Put the game first in line, unless it has had all its tries."""
        self._land(flight)
        if self._tries[flight.number] >= _TRIES:
            return False
        self._unsent.appendleft((flight.number, flight.request))
        return True

    def _recall_stranded(self) -> Generator[tuple[int, Row], None, None]:
        """Dask would hold a game for ever once all the workers that may run it are gone."""
        for flight in list(self._flying.values()):
            if self._roster.threads.keys().isdisjoint(flight.workers) and not self._sent_again(flight):
                yield flight.number, {"error": f"{WORKERS_DIED} ({_TRIES} or more in all)"}

    def _result(self, flight: _Flight) -> Row | None:
        """None if the game has yet to be run again."""
        from distributed import KilledWorker

        future = flight.future
        try:
            result = dict(future.result(timeout=1))
        except KilledWorker as error:
            result = {"error": f"{WORKERS_DIED} ({error.allowed_failures + 1} in all)"}
        except TimeoutError:  # The worker that held the result is gone, or slow to give it.
            future.add_done_callback(self._ended.put)
            return None
        except Exception as error:
            if future.cancelled() or self._client.status != "running":
                raise _lost(self._address) from None
            result = {"unfit": described(error)}
        if "unfit" not in result:
            self._land(flight)
            return result
        self._roster.doubt(flight.workers)
        if not self._sent_again(flight):
            reason = result["unfit"]
            raise InputError(
                phrase(
                    "the cluster at {address} cannot run a survey ({reason}): its scheduler and workers need the "
                    "same versions of Dask and Python as this machine",
                    address=self._address,
                    reason=reason,
                )
            )
        return None


def on_cluster(
    module: str, requests: Iterable[tuple[int, Row]], address: str, jobs: int | None, waiting: Callable[[str], None]
) -> Generator[tuple[int, Row], None, None]:
    """Each request's number and result, as they end. Closing the client cancels what is left."""
    client = _connect(address, waiting)
    try:
        yield from _Dispatcher(client, module, requests, address, jobs).results(waiting)
    except Exception as error:
        if isinstance(error, NimberError) or (client.status == "running" and not isinstance(error, OSError)):
            raise
        raise _lost(address) from None
    finally:
        with suppress(Exception):
            client.close(timeout=2)
