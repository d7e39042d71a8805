"""The kernel that keeps, for each open line, a summary of the targets in a range of turns.

The summary is a count of P-positions for outcomes, and a set of values for Grundy values: 64-bit words when
compiled, and one Python integer when interpreted. A line that holds nothing builds its summary from the table,
so the side arrays may be replaced by fresh ones between any two slices.

Compiled sets are interleaved: the first eight words of every open line, then the next eight of each, and so on.
A sweep then reads a few streams in order, which the processor fetches ahead, and never touches the unused words.
So the sets need no prefetch of their own.
"""

from __future__ import annotations

from contextlib import ExitStack
from functools import reduce
from typing import Any

import numpy as np

from nimber.engines.kernel_source import NEXT, Kernel
from nimber.engines.plan import LANES, Plan, aligned_zeros
from nimber.engines.shapes.lines import Line, Lines, side_bytes, words_for
from nimber.model.budget import current
from nimber.model.phrases import phrase
from nimber.rules.scalars import operands
from nimber.rules.tree import Expr, free_names

_LOW, _END, _FIRST, _OPTIONS = range(4)
"""Each line's places in `held`. It holds the turns from `_LOW` to before `_END`, counted as at its first cell.

`_FIRST` is a word before which the set is full. For outcomes it is the number of targets that are P.
"""

_TURNS_AHEAD = 8


def side_arguments(plan: Plan, shapes: Lines, start: int, *, grundy: bool, jit: bool) -> list[Any]:
    """What the kernel takes after the arguments of a plain one, with every line empty before the cell `start`."""
    current().reserve(sum(side_bytes(line, plan, grundy=grundy) for line in shapes.lines), phrase("the table"))
    words = words_for(plan)
    arguments: list[Any] = [words, start]
    for line in shapes.lines:
        slots = line.slots(plan.shape)
        sets = slots + 1 if grundy else 0  # The last stays empty, and stands in where the clause has no move.
        counts = np.zeros(sets * words * 64 if line.slides else 0, np.int32)
        if jit:
            arguments += [np.zeros(4 * slots, np.int64), aligned_zeros(sets * words), counts]
        else:
            arguments += [[0] * (4 * slots), [0] * sets, counts.data]
    return arguments


class LineKernel(Kernel):
    def __init__(self, plan: Plan, shapes: Lines, *, grundy: bool, misere: bool, jit: bool) -> None:
        super().__init__(plan, grundy=grundy, misere=misere, jit=jit)
        self.lines, self.plain = shapes.lines, shapes.plain
        self.numbers = range(len(self.lines))
        self.mask = not jit
        self.more_arguments = ["words", "start"]
        self.more_arguments += [f"{name}{n}" for n in self.numbers for name in ("held", "sets", "counts")]

    def _is_row(self, n: int) -> bool:
        """Whether the line's cells are next to each other in storage, so that it needs only one slot."""
        return self.lines[n].step == (*[0] * self.axes[-1], 1)

    def _slot(self, n: int) -> str:
        return "0" if self._is_row(n) else f"slot{n}"

    def _held(self, n: int, place: int) -> str:
        return self.out.at(f"held{n}", str(place) if self._is_row(n) else f"4 * slot{n} + {place}")

    def _base(self, n: int, slot: str) -> str:
        return f"base{n} = {slot} * {'words' if self._is_row(n) else LANES}"

    def _group(self, n: int, group: str) -> str:
        """Where a group of `LANES` words of the line's set starts."""
        return f"base{n} + {group} * {LANES if self._is_row(n) else f'stride{n}'}"

    def _word(self, n: int, word: str) -> str:
        index = f"base{n} + {word}" if self._is_row(n) else f"{self._group(n, f'({word} >> 3)')} + ({word} & 7)"
        return self.out.at(f"sets{n}", index)

    def sweep(self) -> None:
        for n, line in enumerate(self.lines):
            self.out.line(f"slots{n} = {self.index([str(x) for x in line.step])}")
            self.out.line(f"slot{n} = (state[{NEXT}] - 1) % slots{n}", f"warm{n} = start + slots{n}")
            if self.out.jit:
                self.out.line(f"stride{n} = (slots{n} + 1) * {LANES}", f"last{n} = 0")
        super().sweep()

    def cell(self) -> None:
        out = self.out
        for n, line in enumerate(self.lines):
            if not self._is_row(n):
                out.line(f"slot{n} = slot{n} + 1 if slot{n} + 1 < slots{n} else 0")
            begins = " or ".join(f"x{axis} < {x}" for axis, x in enumerate(line.step) if x)
            if line.newest is None:
                out.line(f"if {begins}:", f"    {self._held(n, _END)} = {self._held(n, _LOW)}")
            else:
                self._grow(n, line.newest, begins)
        super().cell()

    def _grow(self, n: int, newest: Expr, begins: str) -> None:
        """Bring up to date a line that gains one turn at every cell, even at a cell that is no position."""
        out, loop = self.out, self.lines[n].clause.loops[0]
        low, high, turn = out.value(loop.low), out.value(loop.high), f"k{loop.name[1:]}"
        self._load(n)
        with out.block(f"if {begins} or i < warm{n}"):
            self._clear(n)
            with out.block(f"for {turn} in range({low}, {high} + 1)"):
                self._turn(n, 1)
        with out.block("elif " + " and ".join(f"{low} <= {out.value(end)}" for end in operands(loop.high, "min"))):
            out.line(f"{turn} = {out.value(newest)}")
            self._turn(n, 1)
        self._store(n)

    def moves(self) -> None:
        if self.grundy and self.out.jit:
            self.out.line("word = 0")
        for n, line in enumerate(self.lines):
            if line.newest is None:
                self._line(n, line)
            else:
                self._use(n)
        for clause in self.plain:
            self.clause(clause)

    def _line(self, n: int, line: Line) -> None:
        out, loop = self.out, line.clause.loops[0]
        less = more = ""  # A turn is held as at the line's first cell, so it is less by the shifts since then.
        if line.shift:
            axis, stride = next((axis, x) for axis, x in enumerate(line.step) if x)
            steps = f"x{axis}" if stride == 1 else f"x{axis} // {stride}"
            shifts = steps if line.shift == 1 else f"{steps} * ({line.shift})"
            less, more = f" - {shifts}", f" + {shifts}"
        removes = line.slides or not self.grundy
        if self.grundy and out.jit:
            out.line(self._base(n, f"slots{n}"))
        with ExitStack() as blocks:
            self.guard(blocks, [out.test(test) for test in line.clause.guards if loop.name not in free_names(test)])
            out.line(f"low = {out.value(loop.low)}{less}", f"high = {out.value(loop.high)} + 1{less}")
            blocks.enter_context(out.block("if low < high"))
            out.line(f"p = {self._held(n, _LOW)}", f"q = {self._held(n, _END)}")
            self._load(n)
            with out.block("if p != low or q != high"):
                ends = [("q < high", "q", "q += 1", 1), ("p > low", "p - 1", "p -= 1", 1)]
                if removes:
                    ends += [("p < low", "p", "p += 1", -1), ("q > high", "q - 1", "q -= 1", -1)]
                with out.block("if p == q or " + ("low >= q or high <= p" if removes else "low > p or high < q")):
                    out.line("p = q = low")
                    self._clear(n)
                # One loop for both ends: LLVM would unroll separate ones, which mostly make a single turn.
                with out.block("while p != low or q != high"):
                    for place, (test, turn, move, sign) in enumerate(ends):
                        with out.block(f"{'elif' if place else 'if'} {test}"):
                            out.line(f"k{loop.name[1:]} = {turn}{more}", move)
                            self._turn(n, sign)
                out.line(f"{self._held(n, _LOW)} = p", f"{self._held(n, _END)} = q")
                self._store(n)
            self._use(n)

    def _load(self, n: int) -> None:
        out = self.out
        if not self.grundy:
            out.line(f"zeros{n} = {self._held(n, _FIRST)}")
            self.in_misere(f"options{n} = {self._held(n, _OPTIONS)}")
        elif out.jit:
            out.line(self._base(n, self._slot(n)), f"first{n} = {self._held(n, _FIRST)}")
        else:
            out.line(f"values{n} = sets{n}[{self._slot(n)}]")

    def _count(self, n: int, value: str) -> str:
        return self.out.at(f"counts{n}", f"{self._slot(n)} * words * 64 + {value}")

    def _clear(self, n: int) -> None:
        out = self.out
        if not self.grundy:
            out.line(f"zeros{n} = options{n} = 0")
            return
        if out.jit:
            out.line(f"first{n} = 0", "for w in range(words):", f"    {self._word(n, 'w')} = 0")
        else:
            out.line(f"values{n} = 0")
        if self.lines[n].slides:
            out.line("for w in range(words * 64):", f"    {self._count(n, 'w')} = 0")

    def _turn(self, n: int, sign: int) -> None:
        """Add the target of one turn to the summary, or take it out."""
        out, line = self.out, self.lines[n]
        with ExitStack() as blocks:
            turn = line.clause.loops[0].name
            tests = [test for test in line.clause.guards if line.newest is not None or turn in free_names(test)]
            self.guard(blocks, [out.test(test) for test in tests])
            value, by = self.target(line.clause, blocks), "+=" if sign > 0 else "-="
            if out.jit and sign > 0 and self._crosses_rows(n):
                out.line(f"prefetch(t, j + {_TURNS_AHEAD} * (j - last{n}))", f"last{n} = j")
            if not self.grundy:
                out.line(f"zeros{n} {by} {value} == 0")
                self.in_misere(f"options{n} {by} 1")
                return
            if line.slides:
                out.line(f"{self._count(n, value)} {by} 1")
            if sign < 0:
                blocks.enter_context(out.block(f"if {self._count(n, value)} == 0"))
            change = "|=" if sign > 0 else "^="
            if out.jit:
                out.line(f"{self._word(n, f'({value} >> 6)')} {change} 1 << ({value} & 63)")
                if sign < 0:
                    out.line(f"first{n} = min(first{n}, {value} >> 6)")
            else:
                out.line(f"values{n} {change} 1 << {value}")

    def _crosses_rows(self, n: int) -> bool:
        """Whether the cells of a row add targets from many rows, too far apart for the processor to foresee."""
        clause = self.lines[n].clause
        return self._is_row(n) and any(clause.loops[0].name in free_names(x) for x in clause.parts[0][:-1])

    def _store(self, n: int) -> None:
        out = self.out
        if not self.grundy:
            out.line(f"{self._held(n, _FIRST)} = zeros{n}")
            self.in_misere(f"{self._held(n, _OPTIONS)} = options{n}")
        elif out.jit:
            out.line(f"while {self._word(n, f'first{n}')} == -1:", f"    first{n} += 1")
            out.line(f"{self._held(n, _FIRST)} = first{n}")
        else:
            out.line(f"sets{n}[{self._slot(n)}] = values{n}")

    def _use(self, n: int) -> None:
        if not self.grundy:
            self.out.line(f"won |= zeros{n} > 0")
            self.in_misere(f"stuck &= options{n} == 0")
        else:
            self.out.line(f"word = max(word, first{n})" if self.out.jit else f"mask |= values{n}")

    def mex(self) -> None:
        out = self.out
        if not out.jit:
            out.line("value = (mask ^ (mask + 1)).bit_length() - 1")
            return
        free = f"free = ~({' | '.join(self._word(n, 'word') for n in self.numbers)})"
        if len(self.lines) > 1:  # Together the sets fill many words that none of them fills alone.
            groups = (f"load(sets{n}, {self._group(n, 'group')})" for n in self.numbers)
            lanes = f"lanes = busy_words(without(spread(-1), {reduce('either({}, {})'.format, groups)}))"
            out.line("group = word >> 3", lanes, "while lanes == 0:", "    group += 1", f"    {lanes}")
            out.line(f"word = {LANES} * group + lowest(lanes)")
        out.line(free)
        with ExitStack() as blocks:
            if self.plain:
                blocks.enter_context(out.block("while True"))
            out.line("while free == 0:", "    word += 1", f"    {free}", "value = 64 * word + lowest(free)")
            if self.plain:
                out.line(f"if {out.at('seen', 'value')} != serial:", "    break", "free &= free - 1")
