"""The expressions of a kernel, in LLVM's terms."""

from __future__ import annotations

import ast
from collections.abc import Callable, Mapping, Sequence
from functools import reduce
from typing import Any

from llvmlite import ir

from nimber.engines.instructions import INSTRUCTIONS, VECTOR

WORD = ir.IntType(64)
BYTES = ir.IntType(8).as_pointer()

_PLAIN = {ast.Add: "add", ast.Sub: "sub", ast.Mult: "mul", ast.BitAnd: "and_", ast.BitOr: "or_", ast.BitXor: "xor"}
_SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_EXACT = {"add": "sadd_with_overflow", "subtract": "ssub_with_overflow", "multiply": "smul_with_overflow"}


class ArrayType(ir.LiteralStructType):  # type: ignore[misc]
    """The address of the first item, and the count of items."""

    def __init__(self, item_bits: int) -> None:
        super().__init__([ir.IntType(item_bits).as_pointer(), WORD])


class RecordType(ir.LiteralStructType):  # type: ignore[misc]
    """Words and arrays with names. A record is passed by its address, and nothing else may point into it."""

    def __init__(self, fields: Mapping[str, Any]) -> None:
        super().__init__(list(fields.values()))
        self.names = list(fields)


def refusal(node: ast.AST) -> SyntaxError:
    return SyntaxError(f"a kernel cannot say {ast.unparse(node)!r}")


class Values:
    """Each method that takes a node writes the code for it where `builder` stands, and returns its value."""

    def __init__(self, function: Any, constants: Mapping[str, int]) -> None:
        self._constants = constants
        self._entry = ir.IRBuilder(function.append_basic_block())
        self.builder = ir.IRBuilder(function.append_basic_block())
        self._entry.position_before(self._entry.branch(self.builder.block))
        self.variables: dict[str, Any] = {}

    def call_function(self, name: str, arguments: Sequence[Any]) -> Any:
        """Call another function of the kernel."""
        raise NotImplementedError

    def stop(self, name: str) -> None:
        """Raise the exception of this name."""
        raise NotImplementedError

    def room(self, kind: Any) -> Any:
        return self._entry.alloca(kind)

    def fitted(self, value: Any, kind: Any, *, signed: bool = True) -> Any:
        """A word at another width. Anything else stays as it is."""
        if value.type == kind or not isinstance(kind, ir.IntType):
            return value
        if value.type.width > kind.width:
            return self.builder.trunc(value, kind)
        return self.builder.sext(value, kind) if signed else self.builder.zext(value, kind)

    def _widened(self, value: Any) -> Any:
        return self.builder.zext(value, WORD) if value.type.width < 64 else value

    def _alike(self, *values: Any) -> list[Any]:
        if any(value.type == VECTOR for value in values):
            return [x if x.type == VECTOR else INSTRUCTIONS["spread"].build(self.builder, x) for x in values]
        kind = max((value.type for value in values), key=lambda each: each.width)
        return [self.fitted(value, kind) for value in values]

    def joined(self, items: Sequence[Any], kind: Any = None) -> Any:
        whole = (kind or ir.LiteralStructType([item.type for item in items]))(ir.Undefined)
        for place, item in enumerate(items):
            whole = self.builder.insert_value(whole, item, place)
        return whole

    def test(self, node: ast.expr) -> Any:
        value = self.value(node)
        return self.builder.icmp_unsigned("!=", value, value.type(0))

    def address(self, node: ast.expr) -> Any:
        match node:
            case ast.Name(name) if name in self.variables:
                return self.variables[name]
            case ast.Attribute(owner, name):
                record = self.value(owner)
                place = record.type.pointee.names.index(name)
                return self.builder.gep(record, [WORD(0), ir.IntType(32)(place)], inbounds=True)
            case ast.Subscript(array, index):
                return self._item_address(self.value(array), self.value(index))
        raise refusal(node)

    def _item_address(self, array: Any, index: Any) -> Any:
        """Counted in bytes, for LLVM would pad an item of three words to four."""
        builder = self.builder
        first = builder.extract_value(array, 0)
        offset = builder.mul(index, WORD(first.type.pointee.width // 8), flags=["nsw"])
        return builder.bitcast(builder.gep(builder.bitcast(first, BYTES), [offset]), first.type)

    def load(self, address: Any) -> Any:
        kind = address.type.pointee
        if not isinstance(kind, ir.IntType):
            return self.builder.load(address)
        return self._widened(self.builder.load(address, align=min(kind.width // 8, 8)))

    def value(self, node: ast.expr) -> Any:
        builder = self.builder
        match node:
            case ast.Constant(int(number)):
                return WORD(int(number))
            case ast.Name(name) if name not in self.variables and name in self._constants:
                return WORD(int(self._constants[name]))
            case ast.Attribute(array, "itemsize"):
                return WORD(self.value(array).type.elements[0].pointee.width // 8)
            case ast.Subscript(array, ast.Slice(ast.expr() as start, None, None)):
                whole, skipped = self.value(array), self.value(start)
                first = self._item_address(whole, skipped)
                return self.joined([first, builder.sub(builder.extract_value(whole, 1), skipped)], whole.type)
            case ast.Name() | ast.Attribute() | ast.Subscript():
                return self.load(self.address(node))
            case ast.Tuple(items):
                return self.joined([self.value(item) for item in items])
            case ast.BinOp(left, sign, right):
                return self.binary(sign, self.value(left), self.value(right))
            case ast.UnaryOp(ast.Not(), operand):
                return self._widened(builder.not_(self.test(operand)))
            case ast.UnaryOp(ast.USub(), operand):
                return builder.neg(self.value(operand))
            case ast.UnaryOp(ast.Invert(), operand):
                return builder.not_(self.value(operand))
            case ast.Compare(left, signs, others):
                return self._chain(self.value(left), signs, others)
            case ast.BoolOp(sign, operands):
                return self._short_circuit(isinstance(sign, ast.And), operands)
            case ast.IfExp(test, then, otherwise):
                return self._choice(self.test(test), lambda: self.value(then), lambda: self.value(otherwise))
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(name, [self.value(argument) for argument in arguments])
        raise refusal(node)

    def binary(self, sign: ast.operator, left: Any, right: Any) -> Any:
        builder = self.builder
        left, right = self._alike(left, right)
        if type(sign) in _PLAIN:
            return getattr(builder, _PLAIN[type(sign)])(left, right)
        if isinstance(sign, ast.LShift | ast.RShift):
            places = builder.and_(right, WORD(63)) if left.type == WORD else right
            return builder.shl(left, places) if isinstance(sign, ast.LShift) else builder.ashr(left, places)
        if not isinstance(sign, ast.FloorDiv | ast.Mod):
            raise refusal(sign)
        rest = builder.srem(left, right)
        signs_differ = builder.icmp_signed("<", builder.xor(rest, right), WORD(0))
        rounded_up = builder.and_(builder.icmp_signed("!=", rest, WORD(0)), signs_differ)
        if isinstance(sign, ast.Mod):
            return builder.select(rounded_up, builder.add(rest, right), rest)
        return builder.sub(builder.sdiv(left, right), self._widened(rounded_up))

    def _choice(self, test: Any, then: Callable[[], Any], otherwise: Callable[[], Any]) -> Any:
        builder, arrivals = self.builder, []
        with builder.if_else(test) as branches:
            for branch, write in zip(branches, (then, otherwise), strict=True):
                with branch:
                    arrivals.append((write(), builder.block))
        chosen = builder.phi(arrivals[0][0].type)
        for value, block in arrivals:
            chosen.add_incoming(value, block)
        return chosen

    def _chain(self, left: Any, signs: Sequence[ast.cmpop], others: Sequence[ast.expr]) -> Any:
        right = self.value(others[0])
        holds = self.builder.icmp_signed(_SIGNS[type(signs[0])], *self._alike(left, right))
        if len(signs) == 1:
            return self._widened(holds)
        return self._choice(holds, lambda: self._chain(right, signs[1:], others[1:]), lambda: WORD(0))

    def _short_circuit(self, is_and: bool, operands: Sequence[ast.expr]) -> Any:
        """As in Python, but a wide operand gives only its truth."""
        first = self.value(operands[0])
        if first.type != WORD:
            first = self._widened(self.builder.icmp_unsigned("!=", first, first.type(0)))
        if len(operands) == 1:
            return first
        goes_on = self.builder.icmp_unsigned("!=" if is_and else "==", first, WORD(0))
        return self._choice(goes_on, lambda: self._short_circuit(is_and, operands[1:]), lambda: first)

    def _extreme(self, sign: str, values: Sequence[Any]) -> Any:
        builder = self.builder
        return reduce(lambda best, other: builder.select(builder.icmp_signed(sign, other, best), other, best), values)

    def _call(self, name: str, arguments: Sequence[Any]) -> Any:
        builder, may_be_zero = self.builder, ir.IntType(1)(0)
        match name, arguments:
            case "len", [array]:
                return builder.extract_value(array, 1)
            case "min" | "max", _:
                return self._extreme("<" if name == "min" else ">", arguments)
            case "abs", [word]:
                return self._extreme(">", [word, builder.neg(word)])
            case "lowest", [word]:
                return self.fitted(builder.cttz(word, may_be_zero), WORD)
            case "bit_length", [word]:
                return builder.sub(WORD(word.type.width), self.fitted(builder.ctlz(word, may_be_zero), WORD))
            case "popcount", [word]:
                return self.fitted(builder.ctpop(word), WORD)
            case "upper", [word, places]:
                return builder.lshr(*self._alike(word, places))
            case "bool", [word]:
                return self._widened(builder.icmp_unsigned("!=", word, word.type(0)))
            case "narrow" | "int", [word]:
                return self.fitted(word, WORD)
            case "add" | "subtract" | "multiply", [left, right]:
                result = getattr(builder, _EXACT[name])(left, right)
                with builder.if_then(builder.extract_value(result, 1), likely=False):
                    self.stop("Overflow")
                return builder.extract_value(result, 0)
        if name not in INSTRUCTIONS:
            return self.call_function(name, arguments)
        operands = [builder.extract_value(x, 0) if isinstance(x.type, ArrayType) else x for x in arguments]
        return INSTRUCTIONS[name].build(builder, *operands)
