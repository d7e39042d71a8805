"""Which games of a list are still to be run, and running them on this machine or on a cluster."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, suppress
from itertools import islice
from math import inf
from threading import Event

from nimber.arith.decimal import to_decimal
from nimber.formats.files import PathName, text_blocks
from nimber.formats.survey import TASKS, Row, is_mishap, listed_games, make_row, open_results
from nimber.model.budget import Budget
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.surveys.cluster import on_cluster
from nimber.surveys.runner import POLL, Runner


def run_survey(
    module: str,
    games: PathName | Iterable[str],
    task: str,
    grundy: bool,
    max: int | None,
    timeout: float | None,
    memory: int | None,
    jobs: int | None,
    output: PathName | None,
    scheduler: str | None,
    on_row: Callable[[Row], object] | None,
) -> list[Row]:
    """As `nimber.survey`. Each worker process imports `module` by its name, and that answers the games."""
    budget = Budget(timeout, memory)
    options = _question(task, grundy, max) | {"timeout": None if budget.timeout == inf else timeout, "memory": memory}
    if jobs is not None and not (isinstance(jobs, int) and jobs > 0):
        raise InputError(phrase("--jobs is a whole number, 1 or more"))
    if scheduler is not None and not (isinstance(scheduler, str) and scheduler.strip()):
        raise InputError(phrase("--scheduler is the address of a Dask scheduler, such as tcp://127.0.0.1:8786"))
    lines = _lines(games, output)
    with ExitStack() as stack:
        results = None if output is None else stack.enter_context(open_results(output))
        rows = _finished(lines, results.rows if results else [], task, options)
        left = [number for number in lines if number not in rows]
        requests = ((number, {"game": lines[number], "task": task, **options}) for number in left)

        def waiting(doing: str) -> None:
            budget.report(doing, len(rows), len(lines))

        if scheduler is None or not left:
            ending = _on_this_machine(module, requests, min(jobs or _cores(), len(left) or 1), waiting)
        else:
            ending = on_cluster(module, requests, scheduler, jobs, waiting)
        for number, result in stack.enter_context(closing(ending)):
            rows[number] = make_row(number, lines[number], task, options, result)
            if results is not None:
                results.add(rows[number])
            if on_row is not None:
                on_row(rows[number])
    return [rows[number] for number in lines]


def _question(task: str, grundy: bool, maximum: int | None) -> Row:
    """The options that change what is asked. A period is always that of the Grundy values."""
    if task == "discover":
        if maximum is not None:
            raise InputError(phrase("--max is for the tasks period and quotient: discover chooses its own tables"))
        return {"grundy": bool(grundy)}
    if task not in TASKS:
        raise InputError(phrase("the task is period, discover or quotient, not {task!r}", task=task))
    if maximum is not None and not (isinstance(maximum, int) and maximum >= 0):
        raise InputError(phrase("--max is one whole number, 0 or more"))
    return {"max": None if maximum is None else to_decimal(maximum)}


def _lines(games: PathName | Iterable[str], output: PathName | None) -> dict[int, str]:
    """The games by line number."""
    if isinstance(games, str | os.PathLike):
        with suppress(OSError):
            if output is not None and os.path.samefile(games, output):
                raise InputError(
                    phrase("{output} is the list of games: give the results another file", output=os.fspath(output))
                )
        texts = [line for block in text_blocks(games) for line in block.split("\n")[:-1]]
    else:
        texts = list(games) if isinstance(games, Iterable) else [games]
        if not all(isinstance(text, str) for text in texts):
            raise InputError(phrase("a survey takes a file, or games as text such as ['0.77', 'bash -p m=3']"))
    return listed_games(texts)


def _finished(lines: dict[int, str], stored: list[Row], task: str, options: Row) -> dict[int, Row]:
    """The stored rows that answer `lines`, wherever their games have moved. A proof holds under any budget."""
    budget = {"timeout": options["timeout"], "memory": options["memory"]}
    known: defaultdict[str, list[Row]] = defaultdict(list)
    for row in sorted(stored, key=lambda row: row.get("verdict") == "proved"):
        asked = row["options"] | budget if row.get("verdict") == "proved" else row["options"]
        if (row["task"], asked) == (task, options) and not is_mishap(row):
            known[row["game"]].append(row)
    return {number: known[game].pop() | {"line": number} for number, game in lines.items() if known[game]}


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def _on_this_machine(
    module: str, requests: Iterable[tuple[int, Row]], jobs: int, waiting: Callable[[str], None]
) -> Generator[tuple[int, Row], None, None]:
    """Each request's number and result, as they end. A thread waits on each process."""
    requests, stop = iter(requests), Event()
    workers = [Runner(module) for _ in range(jobs)]
    free = workers.copy()
    flying: dict[Future[Row], tuple[int, Runner]] = {}
    with ExitStack() as stack:
        for worker in workers:
            stack.callback(worker.close)
        threads = stack.enter_context(ThreadPoolExecutor(jobs))
        stack.callback(stop.set)
        while True:
            for number, request in islice(requests, len(free)):
                worker = free.pop()
                flying[threads.submit(worker.run, request, jobs, stop.is_set)] = number, worker
            if not flying:
                return
            waiting(phrase("surveying"))
            for future in wait(flying, POLL, FIRST_COMPLETED).done:
                number, worker = flying.pop(future)
                free.append(worker)
                yield number, future.result()
