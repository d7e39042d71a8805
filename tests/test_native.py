"""The compiler of kernels: its language against Python's, and its cache."""

import random
from dataclasses import dataclass

import numpy as np
import pytest

from nimber.engines.native import kernel, machine, words
from nimber.engines.native.kernel import Kernel, Record

EXPRESSIONS = [
    "a + b * 3 - (a ^ b)",
    "a // (b or 1), a % (b or 1)",
    "a >> (b & 7), a << (b & 7), upper(a, b & 7)",
    "a < b <= 5, not a, -a, ~b, a != b",
    "a and b, a or b, a and b or 7, (a if b > 0 else b)",
    "min(a, b, 2), max(a, b), abs(a)",
    "lowest(a), popcount(a), bit_length(a)",
]
LOOPS = """
def halves(n):
    return 0 if n == 0 else 1 + halves(n >> 1)

def kernel(a, b):
    total = turns = 0
    for i in range(a, b, (a & 3) - 2 or 5):
        if i % 3 == 0:
            continue
        for place in bits(abs(i)):
            if place > 3:
                break
            total += place * i
    while turns < abs(b):
        total, turns = total ^ turns, turns + halves(abs(a)) + 1
    return total, turns
"""


@pytest.mark.parametrize("source", [*(f"def kernel(a, b):\n return {text}" for text in EXPRESSIONS), LOOPS])
def test_a_kernel_means_what_python_means(source):
    names, compiled, rng = dict(vars(words)), Kernel(source), random.Random(1)
    exec(source, names)
    for _ in range(300):
        a, b = rng.randint(-40, 40), rng.randint(-40, 40)
        assert compiled(a, b) == names["kernel"](a, b), (a, b)


@pytest.mark.parametrize("name", ["add", "subtract", "multiply"])
def test_exact_arithmetic_raises_just_where_a_word_overflows(name):
    compiled = Kernel(f"def inside(a, b):\n return {name}(a, b)\ndef kernel(a, b):\n return inside(a, b)")
    edges = [0, 1, -1, 2, 2**31, 2**32, -(2**32), words.MOST, -words.MOST, ~words.MOST]
    for a in edges:
        for b in edges:
            try:
                expected = getattr(words, name)(a, b)
            except words.Overflow:
                with pytest.raises(words.Overflow):
                    compiled(a, b)
            else:
                assert compiled(a, b) == expected


def test_records_narrow_items_and_wide_words():
    @dataclass
    class Counter(Record):
        small: words.Array
        count: int
        wide: words.Array

    source = """
def kernel(counter):
    both = counter.wide[0] | counter.wide[1] << 1
    counter.wide[1:][0] = both - 1
    counter.small[1] += counter.small[0]
    counter.count += popcount(both) + lowest(both) + len(counter.wide)
"""
    counter = Counter(np.array([200, 100], np.uint8), 1000, np.array([[0, 4, 0], [0, 1, 0]], np.int64))
    Kernel(source)(counter)
    assert (counter.small.tolist(), counter.count, counter.wide.tolist()) == ([200, 44], 1069, [[0, 4, 0], [-1, 5, 0]])


@pytest.mark.parametrize("line", ["return a / 2", "return [a]", "with a: pass", "return missing", "return 'a'"])
def test_what_a_kernel_cannot_say_is_refused(line):
    with pytest.raises(SyntaxError, match="a kernel cannot say"):
        Kernel(f"def kernel(a):\n {line}")(1)


def compiles(monkeypatch):
    """Whether a new process would have to."""
    calls, compile_ = [], machine._compile
    kernel._loaded.cache_clear()
    with monkeypatch.context() as patch:
        patch.setattr(machine, "_compile", lambda *args: calls.append(args) or compile_(*args))
        assert Kernel("def kernel(a):\n return a + 0x12345678")(3) == 0x12345678 + 3
    return bool(calls)


@pytest.mark.parametrize("damage", ["truncated", "emptied", "changed", "deleted"])
def test_a_damaged_cache_is_mended(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("NIMBER_CACHE_DIR", str(tmp_path))
    assert [compiles(monkeypatch), compiles(monkeypatch)] == [True, False]
    (path,) = tmp_path.rglob("*.code")
    data = path.read_bytes()
    path.unlink()
    if damage != "deleted":
        changed = data[:-300] + data[-300:].swapcase()
        path.write_bytes({"truncated": data[: len(data) // 2], "emptied": b""}.get(damage, changed))
    assert [compiles(monkeypatch), compiles(monkeypatch)] == [True, False]


def test_a_cache_that_cannot_be_written_is_done_without(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NIMBER_CACHE_DIR", str(tmp_path / "file" / "cache"))
    assert [compiles(monkeypatch), compiles(monkeypatch)] == [True, True]
