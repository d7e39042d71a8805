"""The errors that Python raises as a rule runs, made translatable and given advice. The English stays Python's own."""

import re

from nimber.model.phrases import foreign, joined, phrase, told

_ADVICE = {
    "index out of range": phrase("test the length before it"),
    **dict.fromkeys(
        ("an empty sequence", "argument is empty"), phrase("give it default=0, or test the length before it")
    ),
    **dict.fromkeys(
        ('tuple (not "list")', 'list (not "tuple")'), phrase("write (x,) for [x], or tuple(...) around the list")
    ),
}


def reason_of(error: Exception) -> str:
    if isinstance(error, ZeroDivisionError):
        return phrase("division by zero")
    text = told(error)
    reason = _about_unpacking(text) or _about_operands(text) or _about_one_type(text) or foreign(text)
    for sign, advice in _ADVICE.items():
        if sign in text:
            return joined("; ", (reason, advice))
    return reason


def _about_unpacking(text: str) -> str | None:
    if found := re.fullmatch(r"not enough values to unpack \(expected (\d+), got (\d+)\)", text):
        return phrase("not enough values to unpack (expected {wanted}, got {count})", wanted=found[1], count=found[2])
    if found := re.fullmatch(r"too many values to unpack \(expected (\d+)\)", text):
        return phrase("too many values to unpack (expected {wanted})", wanted=found[1])
    if found := re.fullmatch(r"too many values to unpack \(expected (\d+), got (\d+)\)", text):
        return phrase("too many values to unpack (expected {wanted}, got {count})", wanted=found[1], count=found[2])
    if found := re.fullmatch(r"cannot unpack non-iterable (\w+) object", text):
        return phrase("cannot unpack non-iterable {kind} object", kind=found[1])
    return None


def _about_operands(text: str) -> str | None:
    if found := re.fullmatch(r"unsupported operand type\(s\) for (.+): ('\w+') and ('\w+')", text):
        sign, left, right = found.groups()
        return phrase("unsupported operand type(s) for {sign}: {left} and {right}", sign=sign, left=left, right=right)
    if found := re.fullmatch(r"('\W+') not supported between instances of ('\w+') and ('\w+')", text):
        sign, left, right = found.groups()
        return phrase("{sign} not supported between instances of {left} and {right}", sign=sign, left=left, right=right)
    if found := re.fullmatch(r"bad operand type for unary (\W): ('\w+')", text):
        return phrase("bad operand type for unary {sign}: {kind}", sign=found[1], kind=found[2])
    if found := re.fullmatch(r'can only concatenate (\w+) \(not ("\w+")\) to \1', text):
        return phrase("can only concatenate {kind} (not {other}) to {kind}", kind=found[1], other=found[2])
    if found := re.fullmatch(r"can't multiply sequence by non-int of type ('\w+')", text):
        return phrase("can't multiply sequence by non-int of type {kind}", kind=found[1])
    if found := re.fullmatch(r"(\w+) indices must be integers or slices, not (\w+)", text):
        return phrase("{kind} indices must be integers or slices, not {other}", kind=found[1], other=found[2])
    return None


def _about_one_type(text: str) -> str | None:
    if found := re.fullmatch(r"('\w+') object is not subscriptable", text):
        return phrase("{kind} object is not subscriptable", kind=found[1])
    if found := re.fullmatch(r"('\w+') object is not iterable", text):
        return phrase("{kind} object is not iterable", kind=found[1])
    if found := re.fullmatch(r"('\w+') object cannot be interpreted as an integer", text):
        return phrase("{kind} object cannot be interpreted as an integer", kind=found[1])
    if found := re.fullmatch(r"object of type ('\w+') has no len\(\)", text):
        return phrase("object of type {kind} has no len()", kind=found[1])
    if found := re.fullmatch(r"'in <string>' requires string as left operand, not (\w+)", text):
        return phrase("'in <string>' requires string as left operand, not {kind}", kind=found[1])
    return None
