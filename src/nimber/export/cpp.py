"""A plan as C++, which is exact or else refuses its input. Automata and tables need C++17, and the rest C++98."""

from __future__ import annotations

import re
from contextlib import suppress
from itertools import islice
from textwrap import fill

from nimber.export import cpp_parts as parts
from nimber.export.contest import Contest, cpp_main
from nimber.export.cpp_expressions import LARGEST_INPUT, Expressions, literal
from nimber.export.monoid import Monoid
from nimber.export.monoid_parts import cpp_monoid, cpp_sum
from nimber.export.plan import Function, Plan, Reader, Table
from nimber.export.text import comment
from nimber.model.errors import LimitError
from nimber.proof.periods import Periodic
from nimber.rules.code_printer import used_helpers
from nimber.rules.flat import Loop
from nimber.rules.tree import Num, Op

NARROW_BITS = (62, 61, 60, 56, 48, 40, 32, 31, 30, 20)
_HEADERS = {
    "algorithm": "min<|max<|sort|max_element|find|all_of",
    "array": "array",
    "cstdio": "fread",
    "deque": "deque",
    "initializer_list": "initializer_list",
    "iostream": "cin",
    "map": "map",
    "memory": "shared_ptr",
    "stdexcept": "runtime_error",
    "string": "string",
    "tuple": "tuple",
    "utility": "pair|move",
    "vector": "vector",
}


def _parameters(writer: Expressions, names: tuple[str, ...], body: str) -> str:
    used = set(re.findall(r"\w+", body))
    variables = [writer.names[name] for name in names]
    return ", ".join(f"Int {name}" if name in used else f"Int /* {name} */" for name in variables)


def _function(writer: Expressions, function: Function, guard: str = "") -> str:
    body = f"{guard}    return {(writer.test if function.is_test else writer.text)(function.body)};"
    kind = "bool" if function.is_test else "Int"
    return f"{kind} {function.name}({_parameters(writer, function.names, body)}) {{\n{body}\n}}"


def _array(declaration: str, values: list[object]) -> str:
    braces = str(values).replace("[", "{").replace("]", "}")
    return fill(f"const {declaration} = {braces};", 110, subsequent_indent="    ")


def _places(reader: Reader, writer: Expressions) -> int:
    numeration = reader.automaton.numeration
    places = numeration.length(writer.largest) + reader.padding
    if next(islice(numeration.weights(), places + 1, None)) > writer.most // 2:
        raise LimitError("the values of this law may pass 127 bits, so it needs --target python")
    return places


def _period(found: Periodic) -> list[str]:
    values = _array("int VALUES[]", found.values[: found.size].tolist())
    return [f"const int START = {found.preperiod}, PERIOD = {found.period};\n{values}", parts.PERIOD_VALUE]


def _reader(reader: Reader, narrow: Expressions | None) -> list[str]:
    automaton, numeration = reader.automaton, reader.automaton.numeration
    places = str(_places(reader, Expressions()))
    if narrow is not None:
        places = f"sizeof(Int) > 8 ? {places} : {_places(reader, narrow)}"
    constants = [
        f"const int RADIX = {numeration.radix}, ORDER = {len(numeration.factors)};",
        _array("int FACTORS[]", list(numeration.factors)),
        _array("long long WEIGHTS[]", list(numeration.start)),
        f"const int PLACES = {places}, PADDING = {reader.padding}, DEAD = {automaton.dead()};",
        _array("bool ACCEPTS[]", automaton.accepting.astype(int).tolist()),
        _array(f"int NEXT[][{automaton.table.shape[1]}]", automaton.table.tolist()),
    ]
    return ["\n".join(constants), parts.SYMBOLS, parts.READ_VALUE if reader.grundy else parts.READ_OUTCOME]


def _moves(writer: Expressions, table: Table) -> str:
    lines = []
    for clause in table.rule.clauses:
        heads = []
        for step in clause.blocks():
            if isinstance(step, Loop):
                name, low, high = writer.names[step.name], writer.text(step.low), writer.text(step.high)
                heads.append(f"for (Int {name} = {low}, last_{name} = {high}; {name} <= last_{name}; ++{name})")
                writer.scope[step.name] = writer.turns(step, writer.scope)
            else:
                heads.append(f"if ({writer.test(step.test)})")
        if (legal := table.legal(clause)) != Num(1):
            heads.append(f"if ({writer.test(legal)})")
        heads.append(f"if (visit({{{writer.items(Op('()', part) for part in clause.parts)}}})) return;")
        lines += ["    " * depth + head for depth, head in enumerate(heads, 1)]
    used = set(re.findall(r"\w+", "\n".join(lines)))
    variables = enumerate(writer.names[name] for name in table.rule.names)
    lines[:0] = [f"    const Int {name} = part[{index}];" for index, name in variables if name in used]
    return "\n".join([parts.MOVES_HEAD, *lines, "}"])


def _functions(plan: Plan, writer: Expressions, *, function_only: bool) -> list[str]:
    core, guard = plan.core, ""
    if plan.limits:
        beyond = plan.beyond(min(top, LARGEST_INPUT) for top in plan.limits)
        guard = f'    if ({writer.test(beyond)}) refuse("{plan.too_large}");\n'
    code = [_function(writer, plan.answer, guard)]
    if isinstance(core, Table):
        tests = [_function(writer, function, _fits(writer, function)) for function in core.functions]
        code[:0] = [parts.types(core), *tests, _moves(writer, core), *parts.search(core)]
    elif isinstance(core, Monoid) and plan.takes_sums:
        code += cpp_sum(plan.width, plan.expected, function_only=function_only)
    return [*code, _function(writer, plan.valid)] if plan.valid and not function_only else code


def _narrow(plan: Plan, code: list[str], *, function_only: bool) -> Expressions | None:
    """The largest arguments for which the same `code` is exact in 64-bit integers."""
    for bits in NARROW_BITS:
        writer = Expressions(2**bits - 1, 2**63 - 1)
        with suppress(LimitError):
            if isinstance(plan.core, Reader):
                _places(plan.core, writer)
            if _functions(plan, writer, function_only=function_only) == code:
                return writer
    return None


def program(
    plan: Plan,
    header: list[str],
    *,
    function_only: bool,
    contest: Contest | None = None,
    words: tuple[str, str] = ("N", "P"),
) -> str:
    code = _functions(plan, Expressions(), function_only=function_only)
    narrow = _narrow(plan, code, function_only=function_only)
    if isinstance(plan.core, Reader):
        code[:0] = _reader(plan.core, narrow)
    elif isinstance(plan.core, Periodic):
        code[:0] = _period(plan.core)
    elif isinstance(plan.core, Monoid):
        code[:0] = cpp_monoid(plan.core)
    if not function_only:
        code.append(parts.loses(plan))
        code += cpp_main(contest, words, list(map(literal, contest.schema.end))) if contest else parts.main(plan, words)
    integers = parts.integers(None if narrow is None else narrow.largest.bit_length())
    code = [integers, *used_helpers(parts.HELPERS, code), *code]
    text = "\n\n".join(code)
    return "\n".join([comment("//", header), *includes(text), "", text, ""])


def includes(code: str) -> list[str]:
    return [f"#include <{name}>" for name, words in _HEADERS.items() if re.search(f"std::({words})", code)]


def _fits(writer: Expressions, function: Function) -> str:
    """A move may lead past the largest argument, where the bounds on expressions no longer hold."""
    tests = " || ".join(f"{writer.names[name]} > LARGEST" for name in function.names)
    return f"    if ({tests}) refuse(TOO_LARGE);\n"
