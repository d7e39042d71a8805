"""The statements and functions of a kernel, in LLVM's terms.

A function returns 0, or the number of the exception that it raises, and leaves its value where the caller says.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir

from nimber.engines.native.values import BYTES, WORD, RecordType, Values, refusal

_ALWAYS = ir.IntType(1)(1)


class Program:
    """The functions and the constants of a source. A later definition replaces an earlier one of the same name.

    A constant has its name in capitals. Everything else, such as an import or a class, is only for Python's tools.
    """

    def __init__(self, source: str) -> None:
        self.module = ir.Module()
        self.exceptions: list[str] = []
        """The exception numbered n has the name at n - 1."""
        self.constants: dict[str, Any] = {}
        self._definitions: dict[str, ast.FunctionDef] = {}
        self._functions: dict[tuple[str, ...], Function] = {}
        for node in ast.parse(source).body:
            if isinstance(node, ast.FunctionDef):
                self._definitions[node.name] = node
            elif isinstance(node, ast.Assign) and ast.unparse(node.targets[0]).isupper():
                exec(compile(ast.Module([node], []), "<kernel>", "exec"), self.constants)

    def function(self, name: str, kinds: Sequence[Any]) -> Function:
        key = (name, *map(str, kinds))
        if key not in self._functions:
            self._functions[key] = Function(self, self._definitions[name], kinds)
            self._functions[key].write()
        return self._functions[key]

    def add_entry(self, name: str, kinds: Sequence[Any]) -> int:
        """Export `name(result, arguments)`, which finds the arguments side by side. Returns the words in its result.

        That count is 0 for a plain word or for nothing, and otherwise the length of a tuple.
        """
        inner, arguments = self.function(name, kinds), ir.LiteralStructType(kinds)
        outer = ir.Function(self.module, ir.FunctionType(WORD, [BYTES, arguments.as_pointer()]), name)
        builder = ir.IRBuilder(outer.append_basic_block())
        given = builder.load(outer.args[1])
        values = [builder.extract_value(given, place) for place in range(len(kinds))]
        builder.ret(builder.call(inner.code, [outer.args[0], *values]))
        return len(getattr(inner.result, "elements", ()))


class Function(Values):
    """`result` is the kind of value that its first `return` gives. A function that calls itself returns a word."""

    def __init__(self, program: Program, definition: ast.FunctionDef, kinds: Sequence[Any]) -> None:
        name = program.module.get_unique_name(f"{definition.name}.code")
        self.code = ir.Function(program.module, ir.FunctionType(WORD, [BYTES, *kinds]), name)
        super().__init__(self.code, program.constants)
        self.result: Any = WORD
        self._program, self._definition, self._has_returned = program, definition, False
        self._loops: list[tuple[Any, Any]] = []
        """Where `continue` and `break` go."""

    def write(self) -> None:
        code, definition = self.code, self._definition
        code.linkage = "internal"
        code.attributes.add("nounwind")
        if any(ast.unparse(mark) == "inner" for mark in definition.decorator_list):
            code.attributes.add("alwaysinline")
        code.args[0].add_attribute("noalias")
        for argument, parameter in zip(code.args[1:], definition.args.args, strict=True):
            if isinstance(getattr(argument.type, "pointee", None), RecordType):
                argument.add_attribute("noalias")
            self._assign(ast.Name(parameter.arg), argument)
        self._block(definition.body)
        if not self.builder.block.is_terminated:
            self.builder.ret(WORD(0))

    def call_function(self, name: str, arguments: Sequence[Any]) -> Any:
        builder, callee = self.builder, self._program.function(name, [argument.type for argument in arguments])
        result = self.room(callee.result)
        status = builder.call(callee.code, [builder.bitcast(result, BYTES), *arguments])
        with builder.if_then(builder.icmp_unsigned("!=", status, WORD(0)), likely=False):
            builder.ret(status)
        return builder.load(result)

    def stop(self, name: str) -> None:
        exceptions = self._program.exceptions
        if name not in exceptions:
            exceptions.append(name)
        self.builder.ret(WORD(exceptions.index(name) + 1))

    def _store(self, value: Any, address: Any) -> None:
        kind = address.type.pointee
        alignment = min(kind.width // 8, 8) if isinstance(kind, ir.IntType) else None
        self.builder.store(self.fitted(value, kind), address, align=alignment)

    def _assign(self, target: ast.expr, value: Any) -> None:
        """A variable keeps the kind of its first value."""
        if isinstance(target, ast.Tuple):
            for place, item in enumerate(target.elts):
                self._assign(item, self.builder.extract_value(value, place))
            return
        if isinstance(target, ast.Name):
            if target.id not in self.variables:
                self.variables[target.id] = self.room(value.type)
            if getattr(value.type, "width", 0) > getattr(self.variables[target.id].type.pointee, "width", 0):
                raise SyntaxError(f"the variable {target.id} of a kernel is too narrow for its value")
        self._store(value, self.address(target))

    def _block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            if not self.builder.block.is_terminated:
                self._statement(statement)

    def _statement(self, node: ast.stmt) -> None:
        builder = self.builder
        match node:
            case ast.Pass() | ast.Expr(ast.Constant()):
                pass
            case ast.Expr(call):
                self.value(call)
            case ast.Assign(targets, source):
                value = self.value(source)
                for target in targets:
                    self._assign(target, value)
            case ast.AnnAssign(target, _, ast.expr() as source):
                self._assign(target, self.value(source))
            case ast.AugAssign(target, sign, source):
                address = self.address(target)
                self._store(self.binary(sign, self.load(address), self.value(source)), address)
            case ast.If(test, body, otherwise):
                is_rare = isinstance(body[-1], ast.Raise)
                with builder.if_else(self.test(test), likely=False if is_rare else None) as branches:
                    for branch, block in zip(branches, (body, otherwise), strict=True):
                        with branch:
                            self._block(block)
            case ast.While(test, body, []):
                self._loop(lambda: self.test(test), lambda: self._block(body), lambda: None)
            case ast.For(target, ast.Call(ast.Name("range"), ends), body, []):
                self._count(target, [self.value(end) for end in ends], body)
            case ast.For(target, ast.Call(ast.Name("bits"), [word]), body, []):
                self._each_bit(target, self.value(word), body)
            case ast.Continue():
                builder.branch(self._loops[-1][0])
            case ast.Break():
                builder.branch(self._loops[-1][1])
            case ast.Return(source):
                if source is not None:
                    self._leave(self.value(source))
                builder.ret(WORD(0))
            case ast.Raise(ast.Name(name)):
                self.stop(name)
            case _:
                raise refusal(node)

    def _leave(self, value: Any) -> None:
        if not self._has_returned:
            self.result, self._has_returned = value.type, True
        self._store(value, self.builder.bitcast(self.code.args[0], self.result.as_pointer()))

    def _loop(self, test: Callable[[], Any], body: Callable[[], None], step: Callable[[], object]) -> None:
        builder = self.builder
        top, inside, bottom, after = (builder.append_basic_block() for _ in range(4))
        builder.branch(top)
        builder.position_at_end(top)
        builder.cbranch(test(), inside, after)
        builder.position_at_end(inside)
        self._loops.append((bottom, after))
        body()
        self._loops.pop()
        if not builder.block.is_terminated:
            builder.branch(bottom)
        builder.position_at_end(bottom)
        step()
        builder.branch(top)
        builder.position_at_end(after)

    def _count(self, target: ast.expr, ends: Sequence[Any], body: Sequence[ast.stmt]) -> None:
        """A step past the end must still fit a word."""
        builder, counter = self.builder, self.room(WORD)
        start, stop, step = [*([WORD(0)] if len(ends) == 1 else []), *ends, WORD(1)][:3]
        rises = builder.icmp_signed(">", step, WORD(0))
        builder.store(start, counter)

        def test() -> Any:
            now = builder.load(counter)
            return builder.select(rises, builder.icmp_signed("<", now, stop), builder.icmp_signed(">", now, stop))

        def turn() -> None:
            self._assign(target, builder.load(counter))
            self._block(body)

        self._loop(test, turn, lambda: builder.store(builder.add(builder.load(counter), step, flags=["nsw"]), counter))

    def _each_bit(self, target: ast.expr, word: Any, body: Sequence[ast.stmt]) -> None:
        builder, left = self.builder, self.room(word.type)
        builder.store(word, left)

        def turn() -> None:
            now = builder.load(left)
            self._assign(target, self.fitted(builder.cttz(now, _ALWAYS), WORD))
            builder.store(builder.and_(now, builder.sub(now, word.type(1))), left)
            self._block(body)

        self._loop(lambda: builder.icmp_unsigned("!=", builder.load(left), word.type(0)), turn, lambda: None)
