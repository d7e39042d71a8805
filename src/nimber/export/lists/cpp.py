"""A law of lists or words as C++11, which is exact or else refuses its input."""

from __future__ import annotations

from contextlib import suppress

from nimber.export import cpp_parts
from nimber.export.cpp import NARROW_BITS, includes
from nimber.export.cpp_expressions import LARGEST_INPUT, WIDEST
from nimber.export.lists import cpp_input, cpp_list
from nimber.export.lists.cpp_compiler import Compiler
from nimber.export.lists.cpp_parts import LIST_HELPERS, NUMBER_HELPERS
from nimber.export.lists.cpp_writer import Arithmetic, Needs
from nimber.export.lists.plan import Dialogue, Function, ListPlan, Signature, Unsupported
from nimber.export.text import Names, comment, wrapped
from nimber.model.errors import InputError, LimitError
from nimber.rules.code_printer import used_helpers
from nimber.rules.tree import Expr, quoted_words

_WIDE = LARGEST_INPUT, WIDEST


def _functions(signature: Signature, functions: list[Function], largest: int, most: int) -> list[str]:
    """What they need comes first."""
    needs, code = Needs(), []
    for function in functions:
        compiler = Compiler(Names((*NUMBER_HELPERS, *LIST_HELPERS)), Arithmetic(largest, most), needs)
        code.append(compiler.function(function, signature))
    declared = [f"const {type} {name} = {braces};" for (type, braces), name in needs.constants.items()]
    if declared:
        code.insert(0, "\n".join(row for line in declared for row in wrapped(line)))
    return [cpp_list.ORDER, *code] if needs.order else code


def can_write(signature: Signature, test: Expr) -> bool:
    try:
        _functions(signature, [Function("test", test, is_test=True)], *_WIDE)
    except (Unsupported, LimitError):
        return False
    return True


def _narrow_bits(plan: ListPlan, code: list[str]) -> int | None:
    """How long the arguments may be for which the same `code` is exact in 64-bit integers."""
    for bits in NARROW_BITS:
        with suppress(LimitError):
            if _functions(plan.signature, plan.functions, 2**bits - 1, 2**63 - 1) == code:
                return bits
    return None


def _words(plan: ListPlan) -> list[str]:
    letters = plan.signature.letters
    texts = quoted_words(function.body for function in plan.functions)
    if letters is None and not texts:
        return []
    is_ascii = "".join([letters or "", *texts]).isascii()
    types = f"typedef {'char' if is_ascii else 'char32_t'} Letter;\ntypedef List<Letter> Word;"
    return [types] if letters is None else [types, cpp_input.word_reader(letters)]


def program(plan: ListPlan, header: list[str], dialogue: Dialogue | None) -> str:
    """With no `dialogue`, it has no input and output."""
    try:
        code = _functions(plan.signature, plan.functions, *_WIDE)
    except Unsupported as reason:
        raise InputError(f"this law cannot be exported as C++: {reason}") from None
    bits = _narrow_bits(plan, code)
    if dialogue is not None:
        code += cpp_input.main(plan, dialogue)
    code = [*_words(plan), *used_helpers(LIST_HELPERS, code), *code]
    code.insert(0, cpp_list.list_class(code))
    text = "\n\n".join([cpp_parts.integers(bits), *used_helpers(NUMBER_HELPERS, code), *code])
    needs = "Needs: C++11" + (", and the type __int128." if bits is None else ".")
    return "\n".join([comment("//", [*header, needs]), *includes(text), "", text, ""])
