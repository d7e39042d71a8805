"""A plan into the source of its kernel, with each target inlined as the statement that marks it.

Every kernel is `kernel(t, seen, stack, state, effort, *box, *shape)`. It works on at most `effort` cells of
the flat table `t`, keeps its place in `state`, and returns one of the statuses below.
"""

from __future__ import annotations

from contextlib import ExitStack

from nimber.engines.kernel_expressions import KernelWriter
from nimber.engines.plan import Plan
from nimber.model.game import NO_POSITION, UNDECIDED
from nimber.rules.flat import FlatClause, Loop
from nimber.rules.linear import Facts
from nimber.rules.tree import Name, Num

PAUSED, FINISHED, LEFT_THE_BOX, STACK_FULL, CYCLE = range(5)
NEXT, TOP, SERIAL, NEEDED = range(4)
"""Places in `state`. From `NEEDED` on it holds the coordinates of a target outside the storage."""

OPEN = -3
"""Marks a cell that waits for its targets. A move to one closes a cycle."""

_MASK_BITS = 31


class Kernel:
    """The plain kernel, which visits every move. A subclass may replace `moves` and `mex`."""

    def __init__(self, plan: Plan, *, grundy: bool, misere: bool, jit: bool) -> None:
        self.plan, self.rule, self.grundy, self.misere = plan, plan.rule, grundy, misere
        self.axes = range(len(plan.shape))
        self.out = KernelWriter({name: f"x{i}" for i, name in enumerate(self.rule.names)}, jit=jit)
        self.mask = plan.moves <= _MASK_BITS
        self.stops_early = not grundy and not plan.may_fail  # Stopping must not skip an error.
        self.more_arguments: list[str] = []

    def write(self) -> str:
        sizes = ", ".join([*(f"{letter}{i}" for letter in "bd" for i in self.axes), *self.more_arguments])
        with self.out.block(f"def kernel(t, seen, stack, state, effort, {sizes})"):
            self.sweep() if self.plan.sweep else self._on_demand()
        return self.out.source()

    def index(self, coordinates: list[str]) -> str:
        text = coordinates[0]
        for axis in self.axes[1:]:
            text = f"({text}) * d{axis} + {coordinates[axis]}"
        return text

    def _decode(self, index: str, sizes: str) -> None:
        self.out.line(f"rest = {index}")
        for axis in reversed(self.axes[1:]):
            self.out.line(f"x{axis} = rest % {sizes}{axis}", f"rest //= {sizes}{axis}")
        self.out.line("x0 = rest")

    def sweep(self) -> None:
        """One pass in storage order, a row at a time."""
        out, last = self.out, self.axes[-1]
        out.line(f"total = {' * '.join(f'd{i}' for i in self.axes)}", f"i = state[{NEXT}]")
        out.line("stop = min(total, i + effort)")
        with out.block("while i < stop"):
            self._decode("i", "d")
            out.line(f"row = {self.index([*(f'x{i}' for i in self.axes[:-1]), '0'])}")
            out.line(f"end = min(d{last}, stop - row)")
            with out.block(f"while x{last} < end"):  # numba makes a tighter loop of this than of a `range`.
                out.line(f"i = row + x{last}", "serial = i + 1")
                self.cell()
                out.line(f"{out.at('t', 'i')} = value", f"x{last} += 1")
            out.line("i = row + end")
        out.line(f"state[{NEXT}] = i", f"return {FINISHED} if i == total else {PAUSED}")

    def _on_demand(self) -> None:
        """Depth first from each cell of the box. A cell pushes its unknown targets, and is tried again."""
        out = self.out
        out.line(f"total = {' * '.join(f'b{i}' for i in self.axes)}")
        out.line(f"top = state[{TOP}]", f"serial = state[{SERIAL}]", f"status = {PAUSED}")
        with out.block(f"while effort > 0 and status == {PAUSED}"):
            out.line("effort -= 1")
            with out.block("if top == 0"):
                out.line(f"if state[{NEXT}] == total:", f"    return {FINISHED}")
                self._decode(f"state[{NEXT}]", "b")
                out.line(f"stack[0] = {self.index([f'x{i}' for i in self.axes])}")
                out.line(f"state[{NEXT}] += 1", "top = 1")
            out.line(f"i = {out.at('stack', 'top - 1')}")
            with out.block(f"if {out.at('t', 'i')} >= {NO_POSITION}"):
                out.line("top -= 1", "continue")
            self._decode("i", "d")
            out.line(f"{out.at('t', 'i')} = {OPEN}", "base = top", "serial += 1")
            self.cell()
            settled = "top == base" + ("" if self.grundy else " or won")
            with out.block(f"if status == {PAUSED} and ({settled})"):
                out.line(f"{out.at('t', 'i')} = value", "top = base - 1")
            out.line(f"elif status != {PAUSED}:", "    top = base")
        out.line(f"state[{TOP}] = top", f"state[{SERIAL}] = serial", "return status")

    def cell(self) -> None:
        """Set `value` for the position (x0, x1, ...)."""
        out = self.out
        out.line("mask = 0" if self.grundy else "won = False")
        ends = [(f"not {out.test(self.rule.where)}", NO_POSITION)] if self.rule.where is not None else []
        ends += [(out.test(goal.test), 0 if goal.wins else 1) for goal in self.rule.goals]
        for place, (test, value) in enumerate(ends):
            out.line(f"{'elif' if place else 'if'} {test}:", f"    value = {value}")
        with ExitStack() as blocks:
            if ends:
                blocks.enter_context(out.block("else"))
            self.in_misere("stuck = True")
            self.moves()
            if not self.grundy:
                out.line("value = 1 if won or stuck else 0" if self.misere else "value = 1 if won else 0")
            else:
                self.mex()

    def moves(self) -> None:
        for clause in self.rule.clauses:
            self.clause(clause)

    def mex(self) -> None:
        taken = "mask >> value & 1" if self.mask else f"{self.out.at('seen', 'value')} == serial"
        self.out.line("value = 0", f"while {taken}:", "    value += 1")

    def clause(self, clause: FlatClause) -> None:
        out = self.out
        with ExitStack() as blocks:
            if self.stops_early:
                blocks.enter_context(out.block("if not won"))
            for step in clause.blocks():
                if isinstance(step, Loop):
                    ends = f"{out.value(step.low)}, {out.value(step.high)} + 1"
                    blocks.enter_context(out.block(f"for k{step.name[1:]} in range({ends})"))
                    if self.stops_early:
                        out.line("if won:", "    break")
                else:
                    self.guard(blocks, [out.test(step.test)])
            self._mark(self.target(clause, blocks))

    def in_misere(self, line: str) -> None:
        """Only misère play needs to know whether a position has a move at all."""
        if self.misere:
            self.out.line(line)

    def guard(self, blocks: ExitStack, tests: list[str]) -> None:
        if tests:
            blocks.enter_context(self.out.block(f"if {' and '.join(tests)}"))

    def target(self, clause: FlatClause, blocks: ExitStack) -> str:
        """The value of the clause's target. What is written inside `blocks` runs only if that is a position."""
        out, facts = self.out, Facts(clause)
        signs, targets = [], []
        for p, part in enumerate(clause.parts):
            moved = {}  # The other coordinates need no test, and leaving them out keeps a wide kernel short.
            for axis, coordinate in enumerate(part):
                if coordinate != Name(self.rule.names[axis]):
                    moved[axis], text = f"y{p}_{axis}", out.value(coordinate)
                    out.line(f"y{p}_{axis} = " + (f"min({text}, d{axis} - 1)" if axis in self.plan.clamped else text))
                    if not facts.at_least(coordinate, Num(0)):
                        signs.append(f"y{p}_{axis} >= 0")
            targets.append(moved)
        self.guard(blocks, signs)
        values = [self._look_up(f"v{p}", moved) for p, moved in enumerate(targets)]
        if self.rule.where is not None or not self.plan.sweep:
            self.guard(blocks, [f"{value} >= 0" for value in values])
        nothing_left = "1" if self.misere else "0"  # The empty position is N in misère play.
        return " ^ ".join(values) or nothing_left

    def _look_up(self, value: str, moved: dict[int, str]) -> str:
        """Set `j` to the cell that has `moved` in place of some coordinates, and the variable `value` to its entry."""
        out, target = self.out, [moved.get(axis, f"x{axis}") for axis in self.axes]
        found = f"j = {self.index(target)}", f"{value} = {out.at('t', 'j')}"
        if self.plan.sweep:
            out.line(*found)
            return value
        with out.block(f"if {' or '.join(f'{y} >= d{axis}' for axis, y in moved.items()) or 'False'}"):
            out.line(f"{value} = {UNDECIDED}", f"status = {LEFT_THE_BOX}")
            out.line(*(f"state[{NEEDED + axis}] = max(state[{NEEDED + axis}], {y})" for axis, y in moved.items()))
        with out.block("else"):
            out.line(*found)
            with out.block(f"if {value} < {NO_POSITION}"):
                out.line(f"if {value} == {OPEN}:", f"    status = {CYCLE}")
                out.line("elif top == len(stack):", f"    status = {STACK_FULL}")
                out.line("else:", f"    {out.at('stack', 'top')} = j", "    top += 1")
        return value

    def _mark(self, value: str) -> None:
        out = self.out
        if not self.grundy:
            out.line(f"won |= {value} == 0")
            self.in_misere("stuck = False")
        elif self.mask:
            out.line(f"mask |= 1 << ({value})")
        else:
            out.line(f"{out.at('seen', value)} = serial")
