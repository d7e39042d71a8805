"""Every mode of the heap engine against the definition of a Grundy value."""

from __future__ import annotations

import random
import subprocess
import sys
from functools import cache
from itertools import product

import numpy as np
import pytest

from nimber.engines.heaps import MODES, HeapValues, blocks
from nimber.engines.resume import Resume
from nimber.model.budget import Budget, OutOfBudget
from nimber.model.game import UNDECIDED
from nimber.rules.codes import read_code

COMPILED = [mode for mode in MODES if mode != "plain"]
SPARSE = ["0.16", "0.56", "0.127", "0.376", "0.6", "4!.0", "0.104", "0.054", "0.454", "0.354", "0.644", "4!.02"]


def by_definition(text, count):
    code, values = read_code(text), []
    for heap in range(count):
        options = set()
        for taken in range(heap + 1):
            digit, rest = code.digit(taken), heap - taken
            if digit & (2 if rest else 1):
                options.add(values[rest] if rest else 0)
            if digit & 4:
                barred = code.unequal and not taken
                options |= {values[i] ^ values[rest - i] for i in range(1, rest) if not (barred and 2 * i == rest)}
            if digit & 8:
                parts = ((i, j) for i in range(1, rest // 3 + 1) for j in range(i, (rest - i) // 2 + 1))
                options |= {values[i] ^ values[j] ^ values[rest - i - j] for i, j in parts}
        values.append(min(set(range(len(options) + 1)) - options))
    return values


def computed(text, count, mode, resume=None):
    heaps = HeapValues(read_code(text), resume, mode=mode)
    heaps.extend(count)
    assert len(heaps.values) == count
    return heaps.values


@cache
def plain(text, count):
    return computed(text, count, "plain")


def check(text, count, modes=COMPILED):
    for mode in modes:
        assert np.array_equal(computed(text, count, mode), plain(text, count)), (text, mode)


def seeded_codes(seed, count, digits, *, repeating=False):
    rng = random.Random(seed)
    for _ in range(count):
        head = rng.choice(["0", "0", "0", "4", "4!", *["8", "C", "C!"] * ("F" in digits)])
        cycle = f"[{''.join(rng.choices(digits, k=rng.randint(1, 3)))}]" * repeating
        yield f"{head}.{''.join(rng.choices(digits, k=rng.randint(0, 2) if repeating else rng.randint(3, 7)))}{cycle}"


def test_every_mode_follows_the_definition():
    named = ["0.0", "4.0", "4!.0", "8.0", "C!.0", "0.[3]", "4.[3]", "0.[7]", "0.3[F]", "0.[1]", "0.[02]", "4!.[04]"]
    hexadecimal = "0123456789ABCDEF"
    for text in [*named, *seeded_codes(1, 40, hexadecimal), *seeded_codes(2, 40, hexadecimal, repeating=True)]:
        expected = by_definition(text, 36)
        for mode in MODES:
            assert computed(text, 36, mode).tolist() == expected, (text, mode)


@pytest.mark.parametrize(
    ("head", "count"), [("0", 1700), *(pytest.param(head, 1300, marks=pytest.mark.sweep) for head in ("4", "4!"))]
)
def test_two_digit_octal_codes(head, count):
    for first, second in product(range(8), repeat=2):
        check(f"{head}.{first}{second}", count)


def test_two_digit_hexadecimal_codes():
    for first, second in product(range(16), repeat=2):
        if max(first, second) > 7:
            check(f"0.{first:X}{second:X}", 100, ["general"])


def test_seeded_longer_codes():
    for text in seeded_codes(3, 20, "001234567"):
        check(text, 1800)
    for text in seeded_codes(4, 20, "0001234567", repeating=True):
        check(text, 600, ["general"])
    for text in [*seeded_codes(5, 8, "0012378F"), *seeded_codes(6, 8, "0012378F", repeating=True)]:
        check(text, 300, ["general"])


def test_a_code_with_more_digits_than_a_block_has_heaps():
    check("0.16" + "0" * 700 + "4", 5000)


@pytest.mark.parametrize("text", SPARSE)
def test_sparse_games(text):
    check(text, 6000)
    exact = computed(text, 50_000, "sparse")
    assert np.array_equal(computed(text, 50_000, "auto"), exact)


@pytest.mark.parametrize(
    ("text", "preperiod", "period"),  # Gangolli and Plambeck, "A note on periodicity in some octal games", 1989
    [("0.16", 105351, 149459), ("0.56", 326640, 144), ("0.127", 46578, 4), ("0.376", 2268248, 4)],
)
def test_published_periods(text, preperiod, period):
    values = computed(text, preperiod + 2 * period + 50_000, "auto")
    assert np.flatnonzero(values[period:] != values[:-period])[-1] == preperiod - 1


@pytest.mark.parametrize(("count", "width"), [(256, 1), (257, 2), (65536, 2), (65537, 4)])
def test_values_widen(count, width):
    values = computed("0.[3]", count, "general")
    assert values.itemsize == width
    assert np.array_equal(values, np.arange(count))


@pytest.mark.parametrize("mode", ["dense", "blocks"])
def test_a_finite_code_widens(mode):
    check("0." + "7" * 300, 2000, [mode])
    assert plain("0." + "7" * 300, 2000).max() > 255


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("text", "count"), [*((text, 6000) for text in SPARSE[:6]), ("4.1[06]", 900), ("0.1B", 300)])
def test_extending_and_resuming(text, count, mode):
    expected, rng = plain(text, count), random.Random(7)
    heaps = HeapValues(read_code(text), mode=mode)
    for size in [0, 1, *sorted(rng.sample(range(count), 30)), count, 5]:
        heaps.extend(size)
    assert np.array_equal(heaps.values, expected)
    resume = Resume()
    resume.known = expected.astype(np.int32)
    resume.known[count * 2 // 3] = UNDECIDED
    resume.known[-1] += 1
    assert np.array_equal(computed(text, count, mode, resume), expected)


@pytest.mark.parametrize("mode", ["plain", "blocks"])
def test_an_interrupted_run_keeps_final_values_and_continues(mode):
    offered = []

    class Recorder(Resume):
        def offer(self, snapshot):
            offered.append(snapshot)

    def interrupt(doing, done, total):
        if total == 6000 and done > 100:
            raise KeyboardInterrupt

    heaps = HeapValues(read_code("0.6"), Recorder(), mode=mode)
    with pytest.raises(KeyboardInterrupt), Budget(progress=interrupt):
        heaps.extend(6000)
    assert 100 < len(heaps.values) < 6000
    assert np.array_equal(offered[-1](), plain("0.6", 6000)[: len(heaps.values)])
    heaps.extend(6000)
    assert np.array_equal(heaps.values, plain("0.6", 6000))


def test_an_endless_request_runs_out_of_budget():
    computed("0.3", 10, "dense")
    heaps = HeapValues(read_code("0.3"))
    with pytest.raises(OutOfBudget, match="memory"), Budget(memory=1 << 22):
        heaps.extend(10**30)
    assert heaps.values[:4].tolist() == [0, 1, 0, 1]
    assert heaps.estimate(10**400) > heaps.estimate(10**9) > heaps.estimate(1) == 0


def test_small_work_does_not_load_numba():
    script = (
        "import sys; from nimber.engines.heaps import HeapValues; from nimber.rules.codes import read_code\n"
        "for text in ('0.77', '4!.0', '0.3F', '4.[3]'): HeapValues(read_code(text)).extend(200)\n"
        "sys.exit('numba' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=240).returncode == 0


@pytest.mark.parametrize(("text", "count"), [("0.376", 600_000), ("4!.0", 300_000), ("0.16", 300_000)])
def test_a_second_thread_changes_no_value(text, count, monkeypatch):
    """0.376 still meets rare heaps past the widest window, and there guesses must be dropped."""
    relay, dropped = blocks._relay, []

    def watched(kernel, done, stop):
        reached = relay(kernel, done, stop)
        dropped.append(reached < stop)
        return reached

    for name, value in {"_BUSY": 0, "_LONG": 0, "_two_threads": lambda: True, "_relay": watched}.items():
        monkeypatch.setattr(blocks, name, value)
    shared, alone = HeapValues(read_code(text), mode="blocks"), HeapValues(read_code(text), mode="sparse")
    shared.extend(count)
    alone.extend(count)
    assert np.array_equal(shared.values, alone.values)
    assert dropped
    assert any(dropped) or text != "0.376"


def test_an_estimate_does_not_depend_on_whether_python_or_a_kernel_did_the_first_heaps(monkeypatch):
    estimates = set()
    for interprets in (True, False):
        monkeypatch.setattr(HeapValues, "_interprets", lambda *_, interprets=interprets: interprets)
        heaps = HeapValues(read_code("0.77"))
        heaps.extend(3000)
        estimates.add(heaps.estimate(10**6))
    assert len(estimates) == 1
