"""Time and memory for one piece of work, and the driver that spends them.

The clock only ever ends the whole work. Where one method must give way to the next, it has a `share` of counted
steps, so a quick machine and a slow one make the same choices and give the same answer.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from math import inf
from time import monotonic, process_time
from typing import Protocol, TypeVar

from nimber.model.errors import InputError, NimberError, UndecidedError
from nimber.model.interrupts import uninterrupted
from nimber.model.phrases import joined, phrase, told

DEFAULT_TIMEOUT = 60.0
"""Where the default gives way to another, it is told by identity, so a caller who writes 60 means it."""
STALL = 10.0
"""The seconds of processor time that work with no timeout may spend without any progress."""
STEPS_A_SECOND = 1_000_000
"""Work is stated in seconds of a reference machine. A step is about one move that the evaluator makes."""

_MEMORY_SHARE = 0.5
_MEMORY_POLL = 0.05
_SURELY_FREE, _SMALL_SHARE = 1 << 24, 1000
_TO_LOAD = 1 << 27
_SLICE = 0.05
_AGES = 1e30
_NO_MEMORY = ("failed to map segment", "cannot map zero-fill", "Cannot allocate memory", "can't start new thread")

T = TypeVar("T")

Progress = Callable[[str, int, int | None], None]
"""Called with what is being done, how much of it is done, and the total if that is known."""


class OutOfBudget(UndecidedError):
    """Time or memory ran out."""


class OutOfTime(OutOfBudget):
    """The deadline passed. That ends the whole work: no other method is tried."""


class OutOfWork(OutOfBudget):
    """An attempt has used up its share of the work. The next method may still answer."""


def is_out_of_memory(error: BaseException | None) -> bool:
    """Under a cap on memory, a library that cannot load and a thread that cannot start raise other errors."""
    while error is not None:
        if isinstance(error, MemoryError):
            return True
        if isinstance(error, ImportError | OSError | RuntimeError) and any(sign in told(error) for sign in _NO_MEMORY):
            return True
        error = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    return False


class _Watch:
    """Notices that work has stopped getting anywhere."""

    def __init__(self, progress: Callable[[], object]) -> None:
        self._progress = progress
        self.reported: object = None
        self._seen: object = None
        self._since = process_time()

    def look(self) -> None:
        if (state := (self._progress(), self.reported)) != self._seen:
            self._seen, self._since = state, process_time()
        elif process_time() - self._since > STALL:
            reason = phrase(
                "{seconds:g} s passed without one position being decided, so a loop in the rule may be far too long",
                seconds=STALL,
            )
            raise OutOfBudget(joined("; ", (reason, phrase("--timeout gives more, and --timeout 0 sets no limit"))))


class _Meter:
    """The steps that a budget and all its shares have counted."""

    steps = 0


class _Memory:
    """How far the process has grown since the first look. Quick work never pays for a look."""

    def __init__(self, limit: int | None) -> None:
        self._limit, self._chosen = limit, limit is not None
        self._base: int | None = None
        self.next_poll = monotonic() + (_MEMORY_POLL if limit is None else 0)

    @property
    def limit(self) -> int:
        if self._limit is None:
            self._limit = int(_available_memory() * _MEMORY_SHARE)
        return self._limit

    def left(self) -> int:
        import psutil

        used = psutil.Process().memory_info().rss
        if self._base is None:
            self._base = used
        return self.limit - (used - self._base)

    def forgive(self, size: int) -> None:
        self._base = (self._base or 0) + max(size, 0)

    def surely_fits(self, size: int) -> bool:
        """A look costs more than a small case, and the next poll sees what this lets pass."""
        return not self._chosen and size <= (_SURELY_FREE if self._limit is None else self._limit // _SMALL_SHARE)


def _available_memory() -> int:
    """Free memory, within a container's or a `ulimit`'s cap where there is one."""
    import psutil

    caps = [psutil.virtual_memory().available]
    for path in ("/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"):
        try:
            with open(path, encoding="ascii") as file:
                caps.append(int(file.read()))
        except (OSError, ValueError):
            continue
    if hasattr(psutil, "RLIMIT_AS"):
        process = psutil.Process()
        cap = process.rlimit(psutil.RLIMIT_AS)[0]
        if cap > 0:
            caps.append(max(cap - process.memory_info().vms, 0))
    return min(caps)


def size_text(size: int) -> str:
    """A count of bytes for a message.

    >>> size_text(3 << 29)
    '1.5 GB'
    """
    for unit, shift in (("TB", 40), ("GB", 30), ("MB", 20), ("KB", 10)):
        if size >> shift:
            return f"{min(size, 1 << 60) / (1 << shift):.4g} {unit}"
    return phrase("{size} bytes", size=max(size, 0))


def _with_more_time(reason: str) -> str:
    return joined("; ", (reason, phrase("--timeout gives more")))


def _with_more_memory(reason: str) -> str:
    return joined("; ", (reason, phrase("--memory gives more")))


class Budget:
    """A deadline and a memory allowance. Inside `with budget:` it is the one that `current()` returns.

    A `timeout` of None or 0 sets no deadline. `memory` is in bytes, on top of what the process already
    holds; None takes half of what is free.
    """

    def __init__(
        self, timeout: float | None = None, memory: int | None = None, progress: Progress | None = None
    ) -> None:
        if timeout is not None and not (isinstance(timeout, int | float) and timeout >= 0):
            raise InputError(phrase("the timeout is a number of seconds, 0 or more, not {timeout!r}", timeout=timeout))
        if memory is not None and not (isinstance(memory, int) and memory > 0):
            raise InputError(phrase("the memory budget is a positive number of bytes, not {memory!r}", memory=memory))
        self.timeout = timeout or inf
        self._checked = monotonic()
        self._deadline = self._checked + self.timeout
        self._memory = _Memory(memory)
        self._progress = progress or _listener.get()
        self._meter = _Meter()
        self.work: object = object()
        """The same for a budget and all its shares. It is None outside any budget."""
        self._last_step: float = inf
        self._stride = 64
        self._next_check: float = 64
        self._chosen = timeout is not None
        self._watch: _Watch | None = None

    def __enter__(self) -> Budget:
        self._token = _active.set(self)
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        _active.reset(self._token)
        self._last_step = inf  # An iterator that an attempt has started may go on after it.
        if error is not None and not isinstance(error, NimberError | KeyboardInterrupt) and is_out_of_memory(error):
            raise OutOfBudget(phrase("the machine ran out of memory")) from None

    @property
    def seconds_left(self) -> float:
        """By the clock. It may end work, but must never choose a method: `work_left` is for that."""
        return self._deadline - monotonic()

    @property
    def steps_left(self) -> float:
        """Until this attempt is over. Outside any attempt there is no end to them."""
        return max(self._last_step - self._meter.steps, 0)

    @property
    def work_left(self) -> float:
        """What there is to share out: the rest of an attempt's work, or else as many seconds as the timeout."""
        return self.timeout if self._last_step == inf else self.steps_left / STEPS_A_SECOND

    @property
    def work_done(self) -> float:
        """The seconds of work that have been counted so far."""
        return self._meter.steps / STEPS_A_SECOND

    @property
    def memory(self) -> int:
        return self._memory.limit

    def share(self, seconds: float) -> Budget:
        """A budget for one attempt: the same deadline and memory, and `OutOfWork` after `seconds` of work."""
        part = Budget.__new__(Budget)
        vars(part).update(vars(self))
        part._last_step = min(self._last_step, self._meter.steps + seconds * STEPS_A_SECOND)
        part._next_check = min(self._meter.steps + self._stride, part._last_step)
        return part

    def overtime(self, seconds: float) -> Budget:
        """The same memory with a new deadline: for the next case of many, or to make use of finished work."""
        part = self.share(inf)
        part._deadline, part._last_step = monotonic() + seconds, inf
        return part

    def uncounted(self) -> Budget:
        """This budget, for work that has been paid for."""
        part = self.share(inf)
        part._meter, part._last_step, part._next_check = _Meter(), inf, self._stride
        return part

    def watching(self, progress: Callable[[], object]) -> Budget:
        """This budget, but if it was given no timeout, it runs out once `progress` stays the same for `STALL`."""
        part = self.share(inf)
        if not self._chosen and part._deadline == inf:
            part._watch = _Watch(progress)
        return part

    def towards(self, goal: int | None) -> Budget:
        """This budget, for work in growing stages: progress is reported against `goal`, not a stage's end."""
        part = self.share(inf)
        part._progress = lambda doing, done, total: self.report(doing, done, total and goal)
        return part

    def tick(self, steps: int = 1) -> None:
        """Count steps of work, and `check` now and then."""
        meter = self._meter
        meter.steps += steps
        if meter.steps > self._next_check:
            self.check()

    def spend(self, seconds: float) -> None:
        """Count work before it starts, as for a kernel, which counts none. If it does not fit, none is counted."""
        steps = int(min(seconds, _AGES) * STEPS_A_SECOND)
        if self._meter.steps + steps > self._last_step:
            raise self._out_of_work()
        self.tick(steps)

    def _out_of_work(self) -> OutOfWork:
        reason = phrase("it needs more than its share of the time budget of {seconds:g} s", seconds=self.timeout)
        return OutOfWork(_with_more_time(reason))

    def check(self) -> None:
        """Raise `OutOfBudget` if the time, the share of work or the memory is used up."""
        now = monotonic()
        quick = now - self._checked < 0.005
        self._stride = min(self._stride * 2, 1 << 14) if quick else max(self._stride // 4, 1)
        self._checked, self._next_check = now, min(self._meter.steps + self._stride, self._last_step)
        if self._watch is not None:
            self._watch.look()
        if now >= self._deadline:
            raise OutOfTime(_with_more_time(phrase("the time budget of {seconds:g} s ran out", seconds=self.timeout)))
        if self._meter.steps > self._last_step:
            raise self._out_of_work()
        if now >= self._memory.next_poll:
            self._memory.next_poll = now + _MEMORY_POLL
            if self._memory.left() < 0:
                limit = size_text(self._memory.limit)
                raise OutOfBudget(_with_more_memory(phrase("the memory budget of {limit} ran out", limit=limit)))

    def fits(self, size: int) -> bool:
        """Whether `size` more bytes are within the budget."""
        return self._memory.surely_fits(size) or size <= self._memory.left()

    def reserve(self, size: int, what: str) -> None:
        """Raise `OutOfBudget` before `what` allocates `size` bytes that it may not have."""
        if not self.fits(size):
            needed, limit = size_text(size), size_text(self._memory.limit)
            reason = phrase(
                "{what} needs {size}, and the memory budget is {limit}", what=what, size=needed, limit=limit
            )
            raise OutOfBudget(_with_more_memory(reason))

    @contextmanager
    def loading(self) -> Iterator[Callable[[], None]]:
        """Memory that is taken inside this block, by a library as it loads, is not charged to the work.

        The block is `uninterrupted`, since a library that is half loaded cannot be loaded again.
        """
        if _available_memory() < _TO_LOAD:  # LLVM and z3 abort the process when they find none.
            raise OutOfBudget(phrase("the machine ran out of memory"))
        before = self._memory.left()
        with uninterrupted() as may_stop:
            yield may_stop
        self._memory.forgive(before - self._memory.left())

    def report(self, doing: str, done: int = 0, total: int | None = None) -> None:
        if self._watch is not None:
            self._watch.reported = doing, done
        if self._progress is not None:
            self._progress(doing, done, total)


class _Unlimited(Budget):
    def __init__(self) -> None:
        super().__init__()
        self.work = None

    def check(self) -> None:
        self._next_check = inf


_listener: ContextVar[Progress | None] = ContextVar("listener", default=None)
_active: ContextVar[Budget] = ContextVar("budget", default=_Unlimited())  # noqa: B039

current: Callable[[], Budget] = _active.get
"""The budget of the work in hand; an unlimited one outside any `with budget:`."""


def bounded() -> AbstractContextManager[object]:
    """The default budget, for a call that takes no `timeout` yet runs the user's rule. One in force stays so."""
    return Budget(DEFAULT_TIMEOUT) if isinstance(current(), _Unlimited) else nullcontext()


def finite_timeout() -> float:
    """The timeout, or the default if there is none: for attempts that must end even then."""
    return DEFAULT_TIMEOUT if current().timeout == inf else current().timeout


def work_to_share() -> float:
    """What attempts that might never end have shares of. Even with no timeout, the next method must have its turn."""
    left = current().work_left
    return DEFAULT_TIMEOUT if left == inf else left


def within(seconds: float, work: Callable[[], T]) -> T | None:
    """The result of `work`, or None if it needs more than `seconds` of counted work. The whole budget still binds."""
    try:
        with current().share(seconds):
            return work()
    except OutOfWork:
        current().check()
        return None


@contextmanager
def reporting_to(progress: Progress) -> Iterator[None]:
    """Send the progress of every budget made inside this block to `progress`."""
    token = _listener.set(progress)
    try:
        yield
    finally:
        _listener.reset(token)


class Job(Protocol):
    """Long work that advances in slices, because compiled code notices neither Ctrl-C nor the clock."""

    @property
    def doing(self) -> str: ...

    @property
    def done(self) -> int: ...

    @property
    def total(self) -> int | None: ...

    def advance(self, effort: int) -> bool:
        """Do about `effort` small steps of the work, and say whether it is finished."""


def drive(job: Job, after_slice: Callable[[], None] | None = None) -> None:
    """Run `job` to its end under the current budget, in slices of about 50 ms.

    Ctrl-C lands between two slices. `after_slice` runs there too, while the job's state is whole. The slices
    go by the clock, so they count no work: a job must `spend` its estimate before it is driven.
    """
    effort = 1 << 10
    with current().uncounted() as budget:
        while True:
            started = monotonic()
            if job.advance(effort):
                return
            spent = monotonic() - started
            effort = max(1, min(int(effort * _SLICE / max(spent, 1e-6)), effort * 8, 1 << 40))
            if after_slice is not None:
                after_slice()
            budget.report(job.doing, job.done, job.total)
            budget.check()
