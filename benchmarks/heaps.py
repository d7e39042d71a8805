"""The heap engine against its peers and the plain loop, in CPU seconds on one core, with warm kernels.

    python benchmarks/heaps.py --ogs PATH --analyze PATH [--only WORK ...] [--no-processes]

`--ogs` is `ogsolve` of github.com/beling/impartial-games, and `--analyze` is `old/bin/analyze` of
github.com/tczajka/octal-games. Each work is held against the fastest peer that was given and that can do it.
"""

from __future__ import annotations

import argparse
import os
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time
from typing import Any

import numpy as np
import psutil
from harness import Result, Workshop, interleaved, report, require

from nimber.engines.heaps import HeapValues
from nimber.rules.codes import read_code

# Name: the code, the power of two, and the target.
WORKS = {
    ".16": ("0.16", 19, 4),
    ".56": ("0.56", 20, 4),
    ".127": ("0.127", 17, 4),
    ".007": ("0.007", 17, 2.5),
    "grundy": ("4!.0", 20, 20),
    ".376": ("0.376", 20, 50),
    ".6": ("0.6", 22, 8),
}
OGS_METHODS = ("rc", "rcs", "rc2", "rc2s")


def values_of(code: str, count: int, mode: str = "auto") -> Any:
    heaps = HeapValues(read_code(code), mode=mode)
    heaps.extend(count)
    return heaps.values


def our_seconds(code: str, count: int, repeats: int = 3) -> float:
    return interleaved(lambda: values_of(code, count), repeats=repeats, clock=process_time)[0].best


def children_seconds() -> float:
    return os.times().children_user + os.times().children_system


def ogs_seconds(shop: Workshop, path: Path, code: str, values: Any) -> float:
    """With the method that is fastest on a short trial. It prints a Fletcher checksum of all values."""
    output = shop.directory / "ogs.txt"

    def run(method: str, count: int) -> float:
        started = children_seconds()
        shop.run([path, code, "-m", method, "-n", str(count - 1)], output)
        return children_seconds() - started

    seconds = run(min(OGS_METHODS, key=lambda method: run(method, min(len(values) // 4, 1 << 16))), len(values))
    sums = values.cumsum(dtype=np.uint16)
    checksum = int(sums.sum(dtype=np.uint16)) << 16 | int(sums[-1])
    require(f"checksum: {checksum:X}\n" in output.read_text(), f"ogs has other values for {code}")
    return seconds


def analyze_seconds(path: Path, code: str, values: Any, patience: float) -> float:
    """It prints the largest value so far at each power of two. It is stopped once it is slower than `patience`."""
    with psutil.Popen([path, "grundy" if "!" in code else code], stdout=subprocess.PIPE, text=True) as peer:
        try:
            for line in peer.stdout:
                seconds = sum(peer.cpu_times()[:2])
                if found := re.match(r"n=2\^(\d+) largest G\[(\d+)\]=(\d+)", line):
                    power, heap, value = map(int, found.groups())
                    largest = int(values[: 1 << power].argmax())
                    require((heap, value) == (largest, values[largest]), f"analyze has other values for {code}")
                    if 1 << power == len(values):
                        return seconds
                    if 2 * seconds > patience:  # Twice the heaps take at least twice the time.
                        break
        finally:
            peer.kill()
    return float("inf")


def loop_seconds(shop: Workshop, code: str, values: Any) -> float:
    program, output = shop.compile_cpp(Path(__file__).with_name("mex_loop.cpp")), shop.directory / "values"
    seconds = float(shop.run([program, code.replace(".", ""), str(len(values)), output]))
    require(np.array_equal(np.fromfile(output, np.uint16), values), f"the plain loop has other values for {code}")
    return seconds


def compare(shop: Workshop, options: argparse.Namespace, name: str) -> Result | None:
    code, power, target = WORKS[name]
    values, rivals = values_of(code, 1 << power), {}
    if name == ".007":
        rivals["the plain loop"] = loop_seconds(shop, code, values)
    else:
        if options.ogs and name != "grundy":
            rivals["ogs"] = ogs_seconds(shop, options.ogs, code, values)
        if options.analyze:
            patience = min(rivals.values(), default=float("inf"))
            rivals["analyze"] = analyze_seconds(options.analyze, code, values, patience)
    if not rivals:
        return None
    best, ours = min(rivals, key=rivals.__getitem__), our_seconds(code, 1 << power)
    print(f"{name}: nimber {ours:.3f} s, {best} {rivals[best]:.3f} s, {rivals[best] / ours:.1f}x", flush=True)
    return Result(f"{name} at 2^{power}, {best}", 1000 * ours, 1000 * rivals[best], "ms", target, speedup=True)


def scaling(shop: Workshop) -> list[Result]:
    """The memory is the peak of a whole process, with its interpreter and numba."""
    script = (
        "import time; from nimber.engines.heaps import HeapValues; from nimber.rules.codes import read_code\n"
        "HeapValues(read_code('0.6')).extend(1 << 19); started = time.process_time()\n"
        "HeapValues(read_code('0.6')).extend(1 << 26)\n"
        f"open({str(shop.directory / 'seconds')!r}, 'w').write(str(time.process_time() - started))"
    )
    megabytes = shop.peak_megabytes([sys.executable, "-c", script])
    seconds = float((shop.directory / "seconds").read_text())
    print(f".6 at 2^26: {seconds:.1f} s, {megabytes:.0f} MB", flush=True)
    return [
        Result(".6 at 2^26, against 2^22", seconds, our_seconds("0.6", 1 << 22), "s", 20),
        Result(".6 at 2^26, against a byte a heap", megabytes, 64, "MB", 8),
    ]


def whole_process(directory: Path, name: str) -> None:
    code, power, _ = WORKS[name]
    shop, output = Workshop(directory), directory / "table.npy"
    command = [sys.executable, "-m", "nimber", "table", code, "--max", str((1 << power) - 1), "--grundy"]
    command += ["--timeout", "0", "--format", "npy", "-o", str(output)]
    expected = values_of(code, 1 << power)
    shop.run([sys.executable, "-c", "import numba, nimber.api, nimber.cli.main"])  # Installing compiles bytecode.
    clocks: tuple[Callable[[], float], ...] = (perf_counter, children_seconds)
    for run in ("first run", "cached"):
        output.unlink(missing_ok=True)
        started = [clock() for clock in clocks]
        shop.run(command)
        wall, cpu = (clock() - start for clock, start in zip(clocks, started, strict=True))
        require(np.array_equal(np.load(output), expected), f"the table of {code} differs")
        print(f"{name}, whole process, {run}: {wall:.1f} s ({cpu:.1f} s of CPU)", flush=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--ogs", type=Path)
    parser.add_argument("--analyze", type=Path)
    parser.add_argument("--only", nargs="+", choices=[*WORKS, "scaling"], default=[*WORKS, "scaling"])
    parser.add_argument("--no-processes", action="store_true", help="leave out the whole-process times")
    options = parser.parse_args()
    os.environ["NIMBER_THREADS"] = "1"
    names = [name for name in WORKS if name in options.only]
    values_of("0.6", 1 << 19, "blocks")
    with TemporaryDirectory() as directory:
        shop = Workshop(Path(directory))
        results = [result for name in names if (result := compare(shop, options, name))]
        results += scaling(shop) if "scaling" in options.only else []
        for name in [] if options.no_processes else names:
            os.environ["NIMBER_CACHE_DIR"] = str(Path(directory, f"cache{name}"))
            whole_process(Path(directory), name)
    return report(results)


if __name__ == "__main__":
    sys.exit(main())
