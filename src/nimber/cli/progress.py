"""A progress bar on the terminal, for work that lasts."""

from __future__ import annotations

import sys
from time import monotonic
from typing import TYPE_CHECKING

from nimber.model.phrases import phrase, translated

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET = 0.7
_showing: list[ProgressBar] = []


def clear() -> None:
    """Take the bar off the screen before an answer is printed."""
    for bar in _showing:
        bar.hide()


class ProgressBar:
    def __init__(self, language: str = "en") -> None:
        self._language = language
        self._since = monotonic()
        self._progress: Progress | None = None
        self._doing = ""

    def __enter__(self) -> ProgressBar:
        _showing.append(self)
        return self

    def __exit__(self, *_: object) -> None:
        _showing.remove(self)
        self.hide()

    def hide(self) -> None:
        if self._progress is not None:
            self._progress.stop()
        self._progress, self._since, self._doing = None, monotonic(), ""

    def update(self, doing: str, done: int, total: int | None) -> None:
        if self._progress is None:
            if not sys.stderr.isatty() or (doing != "compiling" and monotonic() - self._since < _QUIET):
                return
            self._progress = _start()
        progress = self._progress
        total = None if total is None or total >> 53 else total  # rich works in floating point.
        if doing != self._doing:
            self._doing = doing
            for old in progress.task_ids:
                progress.remove_task(old)
            progress.add_task(translated(doing, self._language), total=total, completed=done, pace="")
        task = progress.tasks[0]
        pace = f"{done:,}" if done else ""
        if task.speed:
            pace += translated(phrase(" at {speed:,.0f}/s", speed=task.speed), self._language)
        progress.update(task.id, completed=done, total=total, pace=pace)


def _start() -> Progress:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeRemainingColumn

    progress = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TextColumn("{task.fields[pace]}", markup=False),
        TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    progress.start()
    return progress
