"""A plan as Python, which is exact at any size."""

from __future__ import annotations

from textwrap import fill

from nimber.export import python_parts as parts
from nimber.export.contest import Contest, python_main
from nimber.export.monoid import Monoid
from nimber.export.monoid_parts import python_monoid, python_sum
from nimber.export.plan import Function, Plan, Reader, Table
from nimber.export.text import Names, comment
from nimber.proof.periods import Periodic
from nimber.rules.code_printer import PYTHON_SOURCES, CodePrinter, used_helpers
from nimber.rules.flat import Loop
from nimber.rules.printer import COMPARE, SUM, Written
from nimber.rules.scalars import is_boolean, scalar
from nimber.rules.tree import COMPARISONS, Expr, Name, Num, Op


class _Writer(CodePrinter):
    def write(self, expr: Expr) -> Written:
        match expr:
            case Op("or", (Op("==", (left, _)), *_) as args) if members := _members(left, args):
                return f"{self.text(left, SUM)} in ({self.items(members)})", COMPARE
        return super().write(expr)

    def truth(self, expr: Expr) -> Written:
        """Any value serves as a truth value."""
        return super().truth(expr) if isinstance(expr, Op) and expr.op in (*COMPARISONS, "not") else self.write(expr)

    def function(self, function: Function) -> str:
        body = self.text(function.body)
        if function.is_test != (isinstance(function.body, Op) and is_boolean(function.body)):
            body = f"{'bool' if function.is_test else 'int'}({body})"
        return f"def {function.name}({self.items(map(Name, function.names))}):\n    return {body}"

    def moves(self, table: Table) -> str:
        rule = table.rule
        lines = [f"def moves({self.items(map(Name, rule.names))}):", '    """The parts that each move leaves."""']
        for clause in rule.clauses:
            heads = [
                f"for {self.names[step.name]} in range({self.items((step.low, scalar('+', step.high, 1)))}):"
                if isinstance(step, Loop)
                else f"if {self.text(step.test)}:"
                for step in clause.blocks()
            ]
            if (legal := table.legal(clause)) != Num(1):
                heads.append(f"if {self.text(legal)}:")
            heads.append("yield " + self.text(Op("[]", tuple(Op("()", part) for part in clause.parts))))
            lines += ["    " * depth + head for depth, head in enumerate(heads, 1)]
        return "\n".join(lines if rule.clauses else [*lines, "    yield from ()"])


def _members(left: Expr, tests: tuple[Expr, ...]) -> list[Expr]:
    """The numbers that `left` is compared with, if the `tests` do nothing else."""
    found = [test.args[1] for test in tests if isinstance(test, Op) and test.op == "==" and test.args[0] == left]
    return found if len(found) == len(tests) > 1 and all(isinstance(item, Num) for item in found) else []


def _wrapped(name: str, value: object) -> str:
    return fill(f"{name} = {value}", 110, subsequent_indent="    ")


def _reader(reader: Reader) -> list[str]:
    automaton, numeration = reader.automaton, reader.automaton.numeration
    constants = [f"RADIX, FACTORS, WEIGHTS = {numeration.radix}, {numeration.factors}, {numeration.start}"]
    if reader.grundy:
        constants.append(f"PADDING, DEAD = {reader.padding}, {automaton.dead()}")
    constants.append(_wrapped("ACCEPTS", automaton.accepting.astype(int).tolist()))
    constants.append(_wrapped("NEXT", automaton.table.tolist()))
    return ["\n".join(constants), parts.SYMBOLS, parts.READ_VALUE if reader.grundy else parts.READ_OUTCOME]


def _period(found: Periodic) -> list[str]:
    values = _wrapped("VALUES", found.values[: found.size].tolist())
    return [f"START, PERIOD = {found.preperiod}, {found.period}\n{values}", parts.PERIOD_VALUE]


def program(
    plan: Plan,
    header: list[str],
    *,
    function_only: bool,
    contest: Contest | None = None,
    words: tuple[str, str] = ("N", "P"),
) -> str:
    writer, core = _Writer(Names()), plan.core
    answer = writer.function(plan.answer)
    code = []
    if isinstance(core, Periodic):
        code = _period(core)
    elif isinstance(core, Reader):
        code = _reader(core)
    elif isinstance(core, Table):
        code = [*map(writer.function, core.functions), writer.moves(core), *parts.search(core)]
    elif isinstance(core, Monoid):
        code = python_monoid(core)
    if plan.limits:
        beyond = writer.text(plan.beyond(plan.limits))
        guard = f'\n    if {beyond}:\n        raise ValueError("{plan.too_large}")\n'
        answer = answer.replace("\n", guard)
    code.append(answer)
    if isinstance(core, Monoid) and plan.takes_sums:
        code.append(python_sum(plan.width, plan.expected))
    if not function_only:
        code += [writer.function(plan.valid)] if plan.valid else []
        code += [parts.loses(plan), *(python_main(contest, words) if contest else [parts.main(plan, words)])]
    code = [*used_helpers(PYTHON_SOURCES, code), *code]
    imports = [f"import {module}" for module in ("itertools", "math", "sys") if f"{module}." in "".join(code)]
    return "\n\n\n".join(["\n".join([comment("#", header), *imports]), *code]) + "\n"
