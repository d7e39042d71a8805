"""A plan as C++17, which is exact for 64-bit input or else refuses it."""

from __future__ import annotations

import re
from itertools import islice
from textwrap import fill

from nimber.discovery.export import cpp_parts as parts
from nimber.discovery.export.cpp_expressions import LARGEST_INPUT, Expressions, literal
from nimber.discovery.export.plan import Function, Plan, Reader, Table
from nimber.discovery.export.text import comment, used_helpers
from nimber.model.errors import LimitError
from nimber.rules.flat import Loop
from nimber.rules.scalars import scalar
from nimber.rules.tree import Name, Num, Op

_HEADERS = {
    "algorithm": "min<|max<|sort|max_element|find",
    "array": "array",
    "initializer_list": "initializer_list",
    "iostream": "cin",
    "map": "map",
    "stdexcept": "runtime_error",
    "string": "string",
    "utility": "pair",
    "vector": "vector",
}


def _parameters(writer: Expressions, names: tuple[str, ...], body: str) -> str:
    used = set(re.findall(r"\w+", body))
    variables = [writer.names[name] for name in names]
    return ", ".join(f"Int {name}" if name in used else f"Int /* {name} */" for name in variables)


def _function(writer: Expressions, function: Function, guard: str = "") -> str:
    body = f"{guard}    return {(writer.test if function.is_test else writer.number)(function.body)};"
    kind = "bool" if function.is_test else "Int"
    return f"{kind} {function.name}({_parameters(writer, function.names, body)}) {{\n{body}\n}}"


def _array(declaration: str, values: list[object]) -> str:
    braces = str(values).replace("[", "{").replace("]", "}")
    return fill(f"const {declaration} = {braces};", 110, subsequent_indent="    ")


def _reader(reader: Reader) -> list[str]:
    automaton, numeration = reader.automaton, reader.automaton.numeration
    places = numeration.length(LARGEST_INPUT) + reader.padding
    if next(islice(numeration.weights(), places + 1, None)).bit_length() > 126:
        raise LimitError("the values of this law may pass 127 bits, so it needs --target python")
    constants = [
        f"const int RADIX = {numeration.radix}, FACTORS[] = {{{numeration.a}, {numeration.b}}};",
        f"const int PLACES = {places}, PADDING = {reader.padding}, DEAD = {automaton.dead()};",
        _array("bool ACCEPTS[]", automaton.accepting.astype(int).tolist()),
        _array(f"int NEXT[][{automaton.table.shape[1]}]", automaton.table.tolist()),
    ]
    return ["\n".join(constants), parts.SYMBOLS, parts.READ_VALUE if reader.grundy else parts.READ_OUTCOME]


def _moves(writer: Expressions, table: Table) -> str:
    lines = []
    for clause in table.rule.clauses:
        heads = []
        for step in clause.steps:
            if isinstance(step, Loop):
                name, low, high = writer.names[step.name], writer.number(step.low), writer.number(step.high)
                heads.append(f"for (Int {name} = {low}, last_{name} = {high}; {name} <= last_{name}; ++{name})")
                ends = writer.bounds(step.low)[0], writer.bounds(step.high)[1]
                writer.loops[step.name] = min(ends), max(ends)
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


def program(plan: Plan, header: list[str], *, function_only: bool) -> str:
    writer, core, guard = Expressions(), plan.core, ""
    if plan.limits:
        tops = zip(plan.answer.names, plan.limits, strict=True)
        beyond = scalar("or", *(Op(">", (Name(name), Num(min(top, LARGEST_INPUT)))) for name, top in tops))
        guard = f'    if ({writer.test(beyond)}) refuse("beyond the --max of this table");\n'
    code = [_function(writer, plan.answer, guard)]
    if isinstance(core, Reader):
        code[:0] = _reader(core)
    elif core is not None:
        tests = [_function(writer, function, _fits(writer, function)) for function in core.functions]
        code[:0] = [parts.types(core), *tests, _moves(writer, core), *parts.search(core)]
    if not function_only:
        code += [_function(writer, plan.valid)] if plan.valid else []
        code += parts.input_and_output(plan)
    code = [parts.INT, *used_helpers(parts.HELPERS, code), *code]
    text = "\n\n".join(code)
    includes = [f"#include <{name}>" for name, words in _HEADERS.items() if re.search(f"std::({words})", text)]
    return "\n".join([comment("//", header), *includes, "", text, ""])


def _fits(writer: Expressions, function: Function) -> str:
    """A move may lead past 64 bits, where the bounds on expressions no longer hold."""
    tests = " || ".join(f"{writer.names[name]} > {literal(LARGEST_INPUT)}" for name in function.names)
    return f'    if ({tests}) refuse("play passes 64 bits");\n'
