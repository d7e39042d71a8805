"""The statements of one C++ function as they are written: blocks, variables, constants, and changes of type."""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeAlias

from nimber.export.cpp_expressions import Expressions
from nimber.export.lists.cpp_types import LETTER, WORD, Items, Number, Row, Type, Value, as_items, row_of, spelled
from nimber.export.lists.plan import Unsupported
from nimber.export.names import Names
from nimber.export.text import wrapped
from nimber.model.phrases import phrase
from nimber.rules.printer import COMPARE, NOT, SUM, Written, bracketed
from nimber.rules.scalars import scalar
from nimber.rules.tree import Expr, Name, Num, Op


@dataclass
class Line:
    """A statement, or with `body` the head of one. It may declare `variable`, and with `is_spare` do nothing else."""

    text: str
    body: Block | None = None
    variable: str | None = None
    is_spare: bool = False
    writes: int = 1
    """How often the variable is named without being read."""


@dataclass
class Block:
    """`known` holds the values that its statements have put in variables."""

    lines: list[Line] = field(default_factory=list)
    known: dict[Hashable, Value] = field(default_factory=dict)

    def walk(self) -> Iterator[Line]:
        for line in self.lines:
            yield line
            yield from line.body.walk() if line.body else ()


@dataclass(eq=False)
class Deferred:
    """A value that is computed where it is first used."""

    expr: Expr
    scope: Scope
    variable: str
    declaration: Line


Scope: TypeAlias = Mapping[str, Value | Deferred]


class Arithmetic(Expressions):
    """The operators on integers, as programs for a fixed few numbers write them, applied to pieces of code."""

    def __init__(self, largest: int, most: int) -> None:
        super().__init__(largest, most)
        self._operands: dict[str, Value] = {}

    def write(self, expr: Expr) -> Written:
        if isinstance(expr, Name):
            return self._operands[expr.id].text, self._operands[expr.id].level
        return super().write(expr)

    def number(self, value: int) -> Value:
        text, level = self.write(Num(value))
        return Value(text, Number((value, value)), level, constant=value)

    def apply(self, name: str, *operands: Value) -> Value:
        self._operands = {str(place): operand for place, operand in enumerate(operands)}
        self.scope = {key: operand.bounds for key, operand in self._operands.items()}
        args = [Num(x.constant) if isinstance(x.constant, int) else Name(key) for key, x in self._operands.items()]
        if all(isinstance(arg, Num) for arg in args):
            folded = scalar(name, *args)
            if isinstance(folded, Num) and abs(folded.value) <= self.most:
                return self.number(folded.value)
        expr = Op(name, tuple(args))
        text, level = self.write(expr)
        return Value(text, Number(self.of(expr, self.scope)), level)


def letter_text(letter: str) -> str:
    is_plain = "!" <= letter <= "~" and letter not in "'\\"
    return f"'{letter}'" if is_plain else f"Letter({ord(letter):#x})"


def negated(test: Written) -> Written:
    return "!" + bracketed(test, COMPARE + 1), NOT


@dataclass
class Needs:
    """What the functions of a program need before them: tables and words, and whether sequences are compared."""

    constants: dict[tuple[str, str], str] = field(default_factory=dict)
    """The name of each, by its type and its items."""
    order: bool = False

    def compare(self, type: Type) -> None:
        self.order |= isinstance(type, Items | Row)


class Writer(ABC):
    def __init__(self, names: Names, arithmetic: Arithmetic, needs: Needs) -> None:
        self.names, self.arithmetic, self.needs = names, arithmetic, needs
        self.blocks = [Block()]

    @abstractmethod
    def value(self, expr: Expr, scope: Scope) -> Value:
        """Write the statements that `expr` needs, and give the rest of it."""

    @abstractmethod
    def test(self, expr: Expr, scope: Scope) -> Written:
        """The same for its truth."""

    def emit(self, text: str, body: Block | None = None, variable: str | None = None) -> Line:
        self.blocks[-1].lines.append(line := Line(text, body, variable))
        return line

    @contextmanager
    def inside(self, block: Block) -> Iterator[Block]:
        self.blocks.append(block)
        yield block
        self.blocks.pop()

    @contextmanager
    def under(self, head: str, variable: str | None = None) -> Iterator[None]:
        self.emit(head, body := Block(), variable)
        with self.inside(body):
            yield

    def named(self, value: Value, stem: str, *, is_spare: bool = False) -> Value:
        """`value` as something that can be used many times."""
        if value.constant is not None or value.text.isidentifier():
            return value
        if value.fields:
            return row_of([self.named(part, stem, is_spare=is_spare) for part in value.fields])
        variable = self.names.fresh(stem)
        self.emit(f"const {spelled(value.type)} {variable} = {value.text};", variable=variable).is_spare = is_spare
        return Value(variable, value.type)

    def constant(self, type: Items, braces: str) -> Value:
        stem, constants = "WORD" if type == WORD else "TABLE", self.needs.constants
        return Value(constants.setdefault((spelled(type), braces), f"{stem}{len(constants) + 1}"), type)

    def word(self, text: str) -> Value:
        return self.constant(WORD, f"{{{', '.join(map(letter_text, text))}}}")

    def truth(self, value: Value) -> Written:
        if value.test is not None:
            return value.test
        if isinstance(value.type, Number):
            return f"{value.at(SUM)} != 0", COMPARE
        return f"{self.whole(value).text}.size() != 0", COMPARE

    def fields(self, row: Value) -> list[Value]:
        assert isinstance(row.type, Row)
        if row.fields:
            return list(row.fields)
        text = self.named(row, "row").text
        return [Value(f"std::get<{place}>({text})", type) for place, type in enumerate(row.type.fields)]

    def sequence(self, value: Value) -> Value:
        return self.converted(value, as_items(value.type))

    def whole(self, value: Value) -> Value:
        """A sequence that has a length and indexes."""
        if as_items(value.type).kind == "generator":
            raise Unsupported(phrase("it uses a generator as a tuple"))
        return self.sequence(value)

    def listed(self, items: list[Value], type: Items) -> Value:
        texts = [self.converted(item, type.each).text for item in items]
        return Value(f"{spelled(type)}{{{', '.join(texts)}}}", type)

    def converted(self, value: Value, type: Type) -> Value:
        """`value` in a type that holds it."""
        if spelled(value.type) == spelled(type):
            return value._replace(type=type)
        if isinstance(type, Row):
            return row_of(list(map(self.converted, self.fields(value), type.fields)))
        assert isinstance(type, Items)
        if value.type == LETTER:
            return self.word(value.constant) if isinstance(value.constant, str) else self.listed([value], type)
        if isinstance(value.type, Row):
            return self.listed(self.fields(value), type)
        assert isinstance(value.type, Items)
        if value.type.item is None:
            return self.listed([], type)
        items, item = self.names.fresh("items"), self.names.fresh("item")
        self.emit(f"{spelled(type)} {items};")
        with self.under(f"for (const {spelled(value.type.item)}& {item} : {value.text})", item):
            self.emit(f"{items}.push({self.converted(Value(item, value.type.item), type.each).text});")
        return Value(items, type)


def uses(block: Block) -> Counter[str]:
    code = (re.sub(r'refuse\("[^"]*"\)', "", line.text) for line in block.walk())  # A message names no variable.
    return Counter(word for text in code for word in re.findall(r"(?<![\w.'])\w+", text))


def rendered(block: Block, used: Counter[str], indent: str = "    ") -> list[str]:
    """A variable that is never read is dropped or cast to void, since compilers warn of it."""
    rows: list[str] = []
    for line in block.lines:
        unread = [f"(void){line.variable};"] if line.variable is not None and used[line.variable] == line.writes else []
        if line.body is None:
            if line.text and not (unread and line.is_spare):
                rows += [row for text in (line.text, *unread) for row in wrapped(text, indent)]
            continue
        body = [indent + "    " + text for text in unread] + rendered(line.body, used, indent + "    ")
        is_simple = len(body) == 1 and not any(inner.body for inner in line.body.lines)
        if is_simple and len(line.text) + len(body[0]) < 116:
            rows.append(f"{indent}{line.text} {body[0].lstrip()}")
        else:
            rows += [*wrapped(line.text + " {", indent), *body, indent + "}"]
    return rows
