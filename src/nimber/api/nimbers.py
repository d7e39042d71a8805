"""Nimbers as a number type."""

from __future__ import annotations

from operator import index
from typing import SupportsIndex

from nimber.arith import nim_field
from nimber.arith.decimal import brief, to_decimal
from nimber.model.errors import InputError
from nimber.model.phrases import phrase


class _DivisionByZero(InputError, ZeroDivisionError):
    """Callers may catch it as either."""


def _natural(value: SupportsIndex) -> int:
    if not hasattr(value, "__index__"):
        raise InputError(phrase("a nimber is a whole number from 0, not a {kind}", kind=type(value).__name__))
    if (number := int(index(value))) < 0:
        raise InputError(phrase("a nimber is a whole number from 0, not {number}", number=brief(number)))
    return number


class Nimber:
    """A Grundy value as an element of Conway's field, exact at any size.

    `+` and `-` are xor, and `*` is the nim product. An integer beside a nimber is read as a nimber, except as
    an exponent. A nimber equals its integer, and has the same hash.

    >>> from nimber import Nimber
    >>> Nimber(5) + 3, Nimber(8) * 8, 1 / Nimber(4), Nimber(2) ** 3, Nimber(13).sqrt()
    (Nimber(6), Nimber(13), Nimber(15), Nimber(1), Nimber(8))
    >>> print(Nimber(6), int(Nimber(6)))
    *6 6
    """

    __slots__ = ("_value",)
    __array_ufunc__ = None  # A NumPy integer on the left then defers to the operators here.

    def __init__(self, value: SupportsIndex = 0) -> None:
        self._value = _natural(value)

    def inverse(self) -> Nimber:
        """The nimber whose product with this one is 1."""
        if not self._value:
            raise _DivisionByZero(phrase("division by the nimber 0"))
        return Nimber(nim_field.inverse(self._value))

    def sqrt(self) -> Nimber:
        """The one nimber whose square is this one."""
        return Nimber(nim_field.square_root(self._value))

    def __add__(self, other: SupportsIndex) -> Nimber:
        if not hasattr(other, "__index__"):
            return NotImplemented
        return Nimber(self._value ^ _natural(other))

    def __mul__(self, other: SupportsIndex) -> Nimber:
        if not hasattr(other, "__index__"):
            return NotImplemented
        return Nimber(nim_field.multiply(self._value, _natural(other)))

    __radd__ = __sub__ = __rsub__ = __add__
    __rmul__ = __mul__

    def __truediv__(self, other: SupportsIndex) -> Nimber:
        return self * Nimber(other).inverse() if hasattr(other, "__index__") else NotImplemented

    def __rtruediv__(self, other: SupportsIndex) -> Nimber:
        return Nimber(other) * self.inverse() if hasattr(other, "__index__") else NotImplemented

    def __pow__(self, exponent: SupportsIndex) -> Nimber:
        if isinstance(exponent, Nimber) or not hasattr(exponent, "__index__"):
            return NotImplemented
        times = int(index(exponent))
        if self._value:
            return Nimber(nim_field.power(self._value, times))
        return self.inverse() if times < 0 else Nimber(times == 0)

    def __neg__(self) -> Nimber:
        return self

    __pos__ = __neg__

    def __index__(self) -> int:
        return self._value

    __int__ = __index__

    def __bool__(self) -> bool:
        return self._value != 0

    def __eq__(self, other: object) -> bool:
        if isinstance(other, Nimber):
            return self._value == other._value
        return self._value == other if isinstance(other, int) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._value)

    def __str__(self) -> str:
        return "*" + to_decimal(self._value)

    def __repr__(self) -> str:
        return f"Nimber({to_decimal(self._value)})"
