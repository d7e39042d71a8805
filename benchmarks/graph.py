"""Retrograde analysis and reading a graph file, against the analysis in C++. See docs/graphs.md."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter, process_time

import numpy as np
from harness import Result, Workshop, interleaved, report, require

import nimber
from nimber.formats.graph_reader import read_graph

VERTICES, EDGES = 10**6, 10**7


def random_edges(vertices: int, edges: int, *, cycles: bool) -> np.ndarray:
    """Edges in random order. With cycles, a tenth of the vertices have no move, so that most are decided."""
    rng = np.random.default_rng(1)
    ends = rng.integers(0, vertices, (2, edges))
    if cycles:
        ends[0] %= vertices - vertices // 10
    else:
        ends[1] = (ends[0] + rng.integers(1, vertices, edges)) % vertices
        ends.sort(axis=0)
    return rng.permutation(vertices)[ends].astype(np.uint32)


def write_contest_form(path: Path, vertices: int, ends: np.ndarray) -> None:
    with open(path, "w", encoding="ascii") as file:
        file.write(f"{vertices} {ends.shape[1]}\n")
        for start in range(0, ends.shape[1], 1 << 16):
            block = ends[:, start : start + (1 << 16)]
            file.write("%d %d\n" * block.shape[1] % tuple(block.T.ravel().tolist()))


def against_cpp(workshop: Workshop, program: Path, repeats: int, *, cycles: bool) -> list[Result]:
    kind = "with cycles" if cycles else "acyclic"
    ends = random_edges(VERTICES, EDGES, cycles=cycles)
    binary, text, answers = (workshop.directory / name for name in ("edges.bin", "edges.txt", "answers.bin"))
    ends.tofile(binary)
    theirs: list[float] = []

    def cpp() -> None:
        theirs.append(float(workshop.run([program, binary, str(VERTICES), str(EDGES)], answers)))

    def analyse() -> nimber.Graph:
        return nimber.graph((ends[0], ends[1]), vertices=range(VERTICES))

    cpp()
    solved = analyse()
    ours = b"".join(array.tobytes() for array in (solved.outcomes, solved.remoteness, solved.moves))
    require(ours == answers.read_bytes(), f"{kind}: nimber and C++ differ")
    print(solved, flush=True)
    work = {f"analysis, {kind}": (analyse, 1)}
    if cycles:
        write_contest_form(text, VERTICES, ends)
        data = read_graph(text, base=0)
        require(np.array_equal((data.sources, data.targets), ends), "the file is misread")
        work["reading contest form"] = lambda: read_graph(text, base=0), 3
        work["reading an edge list"] = lambda: read_graph(text, header=False), 3
    *timings, _ = interleaved(*(run for run, _ in work.values()), cpp, repeats=repeats, clock=process_time)
    return [
        Result(name, timing.best * 1e3, min(theirs) * 1e3, "ms", target)
        for (name, (_, target)), timing in zip(work.items(), timings, strict=True)
    ]


def memory(workshop: Workshop) -> Result:
    """The peak of the whole command. The first graph is the smallest that is compiled: it shows the fixed cost."""
    peaks = []
    for edges in (EDGES // 50, EDGES // 10, EDGES):
        path = workshop.directory / "edges.txt"
        write_contest_form(path, edges // 10, random_edges(edges // 10, edges, cycles=False))
        command = [sys.executable, "-m", "nimber", "graph", path, "--base", "0", "--format", "csv"]
        if not peaks:
            workshop.run(command)  # Compiling takes memory too.
        started = perf_counter()
        peaks.append(workshop.peak_megabytes(command))
        print(f"the whole command, {edges:,} edges: {perf_counter() - started:.1f} s, {peaks[-1]:.0f} MB", flush=True)
    return Result("peak memory, 10^7 edges against 10^6", peaks[2], peaks[1], "MB", 10)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["time", "memory"])
    parser.add_argument("--repeats", type=int, default=5)
    asked = parser.parse_args()
    results: list[Result] = []
    with TemporaryDirectory() as directory:
        workshop = Workshop(Path(directory))
        if asked.only != "memory":
            program = workshop.compile_cpp(Path(__file__).with_name("graph_retrograde.cpp"))
            for cycles in (True, False):
                results += against_cpp(workshop, program, asked.repeats, cycles=cycles)
        if asked.only != "time":
            results.append(memory(workshop))
    return report(results)


if __name__ == "__main__":
    sys.exit(main())
