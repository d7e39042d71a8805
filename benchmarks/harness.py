"""What the benchmarks share: fair timing, child processes, C++ baselines, and a table of ratios against targets."""

from __future__ import annotations

import os
import platform
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

CPP_FLAGS = ("-std=c++17", "-O3", "-march=native")

# Linux counts the parent's memory in a child's peak, so the parent must be a bare interpreter.
_PEAK = """
import os, sys
child = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ)
_, status, usage = os.wait4(child, 0)
print(usage.ru_maxrss, file=sys.stderr)
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Timing(NamedTuple):
    best: float
    median: float


def interleaved(*contenders: Callable[[], object], repeats: int, clock: Callable[[], float]) -> list[Timing]:
    """The seconds that each contender takes. They take turns, so a busy spell of the machine slows them alike."""
    samples: list[list[float]] = [[] for _ in contenders]
    for _ in range(repeats):
        for contender, seconds in zip(contenders, samples, strict=True):
            started = clock()
            contender()
            seconds.append(clock() - started)
    return [Timing(min(seconds), median(seconds)) for seconds in samples]


def require(condition: object, failure: str) -> None:
    """Stop the benchmark: the time of a wrong answer means nothing."""
    if not condition:
        sys.exit(f"benchmark failed: {failure}")


class Workshop:
    """Builds baselines and runs processes, with every file in one scratch directory.

    Children run as they do for a user, whatever this shell sets: bytecode is cached and output is buffered.
    """

    def __init__(self, directory: Path) -> None:
        self.directory = directory
        unusual = ("PYTHONDONTWRITEBYTECODE", "PYTHONUNBUFFERED")
        self.environment = {name: value for name, value in os.environ.items() if name not in unusual}
        self.environment["PYTHONPYCACHEPREFIX"] = str(directory / "bytecode")

    def run(self, command: Sequence[str | Path], output: Path | None = None) -> str:
        """Run `command` with its standard output in the file `output`, and return its standard error."""
        with open(output or os.devnull, "wb") as file:
            done = subprocess.run(command, stdout=file, stderr=subprocess.PIPE, text=True, env=self.environment)
        require(done.returncode == 0, f"{command[0]} ended with code {done.returncode}\n{done.stderr}")
        return done.stderr

    def peak_megabytes(self, command: Sequence[str | Path]) -> float:
        """The peak resident memory of `command`, whose first word is a path."""
        peak = int(self.run([sys.executable, "-S", "-c", _PEAK, *command]).split()[-1])
        return peak / (2**20 if sys.platform == "darwin" else 2**10)

    def compile_cpp(self, source: Path, *flags: str) -> Path:
        """Build `source` for this processor with `$CXX` or `c++`, and return the path of the result."""
        compiler = os.environ.get("CXX", "c++")
        require(shutil.which(compiler), f"no C++ compiler is called {compiler}: set CXX")
        built = self.directory / source.stem
        self.run([compiler, *CPP_FLAGS, *flags, source, "-o", built])
        return built


class Result(NamedTuple):
    """`ours` may be at most `target` times `baseline`. With `speedup`, it must be over `target` times smaller."""

    work: str
    ours: float
    baseline: float
    unit: str
    target: float
    speedup: bool = False

    @property
    def ratio(self) -> float:
        return self.baseline / self.ours if self.speedup else self.ours / self.baseline

    @property
    def met(self) -> bool:
        return self.ratio > self.target if self.speedup else self.ratio <= self.target

    def cells(self) -> tuple[str, ...]:
        return (
            self.work,
            f"{self.ours:,.1f} {self.unit}",
            f"{self.baseline:,.1f} {self.unit}",
            f"{self.ratio:,.0f}x faster" if self.speedup else f"{self.ratio:.2f}x",
            f"{'over' if self.speedup else 'at most'} {self.target:g}x",
            "met" if self.met else "MISSED",
        )


def machine() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    names = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    processor = next(names, platform.machine())
    return f"{processor}, {os.cpu_count()} cores, {platform.system()}, Python {platform.python_version()}"


def report(results: Sequence[Result]) -> int:
    """Print a Markdown table. The exit code is 1 if a target is missed."""
    rows = [("work", "nimber", "baseline", "ratio", "target", "verdict"), *(result.cells() for result in results)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, tuple("-" * width for width in widths))
    print(machine(), end="\n\n")
    for row in rows:
        print("| " + " | ".join(map(str.ljust, row, widths)) + " |")
    return 0 if all(result.met for result in results) else 1
