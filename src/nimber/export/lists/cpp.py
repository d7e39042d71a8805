"""A law of lists or words as C++11, which is exact or else refuses its input."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial

from nimber.export import cpp_parts
from nimber.export.cpp import NARROW_BITS, includes
from nimber.export.cpp_expressions import LARGEST_INPUT, WIDEST
from nimber.export.dialogue.plan import Dialogue
from nimber.export.lists import cpp_input, cpp_list
from nimber.export.lists.cpp_compiler import Compiler
from nimber.export.lists.cpp_parts import LIST_HELPERS, NUMBER_HELPERS
from nimber.export.lists.cpp_writer import Arithmetic, Needs
from nimber.export.lists.plan import Function, ListPlan, Signature, Unsupported
from nimber.export.names import Names
from nimber.export.text import comment, wrapped
from nimber.model.errors import InputError, LimitError
from nimber.model.phrases import phrase
from nimber.rules.code_printer import used_helpers
from nimber.rules.tree import Expr, quoted_words

_WIDE = LARGEST_INPUT, WIDEST


def _functions(signature: Signature, functions: list[Function], largest: int, most: int) -> list[str]:
    needs, code = Needs(), []
    for function in functions:
        compiler = Compiler(Names((*NUMBER_HELPERS, *LIST_HELPERS)), Arithmetic(largest, most), needs)
        code.append(compiler.function(function, signature))
    return after_needs(needs, code)


def after_needs(needs: Needs, code: list[str]) -> list[str]:
    declared = [f"const {type} {name} = {braces};" for (type, braces), name in needs.constants.items()]
    if declared:
        code = ["\n".join(row for line in declared for row in wrapped(line)), *code]
    return [cpp_list.ORDER, *code] if needs.order else code


def can_write(signature: Signature, test: Expr) -> bool:
    try:
        _functions(signature, [Function("test", test, is_test=True)], *_WIDE)
    except (Unsupported, LimitError):
        return False
    return True


def compiled(write: Callable[[int, int], list[str]]) -> tuple[list[str], int | None]:
    """What `write` gives for the largest argument and integer, and for how many bits of an argument 64 would do too."""
    code = write(*_WIDE)
    for bits in NARROW_BITS:
        with suppress(LimitError):
            if write(2**bits - 1, 2**63 - 1) == code:
                return code, bits
    return code, None


def word_types(met: str, read: str | None) -> list[str]:
    """For a program that meets the letters `met`, and reads a word of the letters `read`."""
    types = f"typedef {'char' if met.isascii() else 'char32_t'} Letter;\ntypedef List<Letter> Word;"
    return [types] if read is None else [types, cpp_input.word_reader(read)]


def source(header: list[str], words: list[str], code: list[str], helpers: Mapping[str, str], bits: int | None) -> str:
    """`code`, after the types and the `helpers` that it uses."""
    code = [*words, *used_helpers(helpers, code), *code]
    if any("List<" in text for text in code):
        code.insert(0, cpp_list.list_class(code))
    text = "\n\n".join([cpp_parts.integers(bits), *used_helpers(NUMBER_HELPERS, code), *code])
    needs = "Needs: C++11" + (", and the type __int128." if bits is None else ".")
    return "\n".join([comment("//", [*header, needs]), *includes(text), "", text, ""])


def program(plan: ListPlan, header: list[str], dialogue: Dialogue | None) -> str:
    """With no `dialogue`, it has no input and output."""
    try:
        code, bits = compiled(partial(_functions, plan.signature, plan.functions))
    except Unsupported as reason:
        raise InputError(phrase("this law cannot be exported as C++: {reason}", reason=reason)) from None
    if dialogue is not None:
        code += cpp_input.main(plan, plan.calls, dialogue)
    letters, texts = plan.signature.letters, quoted_words(function.body for function in plan.functions)
    words = word_types("".join([letters or "", *texts]), letters) if letters is not None or texts else []
    return source(header, words, code, LIST_HELPERS, bits)
