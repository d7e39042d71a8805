"""The functions that look at digits, each by a small automaton in the script."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from math import isqrt, prod

from nimber.export.theorems.script import Formula, Predicate, Script, all_of, any_of
from nimber.formats.text import clipped
from nimber.proof import relations
from nimber.proof.automaton import Automaton, explore
from nimber.proof.numeration import BINARY, ZECKENDORF, Numeration
from nimber.rules.functions import NATURAL_ARGUMENTS
from nimber.rules.linear import ONE, Linear
from nimber.rules.printer import expr_text
from nimber.rules.scalars import is_boolean, operands, scalar
from nimber.rules.tree import Expr, Name, Num, Op

_BITWISE = {"&": "and", "|": "or", "^": "xor"}
_LARGEST_COUNT = 64


class Unsayable(Exception):
    """No formula of the script says this term, which is the message."""

    def __init__(self, term: Expr) -> None:
        super().__init__(clipped(expr_text(term), 80))


def is_natural(expr: Expr) -> bool:
    """Whether its form shows that `expr` is never negative, if no name is."""
    match expr:
        case Num(value):
            return value >= 0
        case Op("+" | "*" | "//" | "min" | "|" | "^" | "<<" | ">>" | "and" | "or", args):
            return all(map(is_natural, args))
        case Op("max" | "&", args):
            return any(map(is_natural, args))
        case Op("if" | "%", (_, *values)):
            return all(map(is_natural, values))
        case Op(name):
            return name == "abs" or name in NATURAL_ARGUMENTS or is_boolean(expr)
    return isinstance(expr, Name)


class DigitFunctions:
    """`test` and `holds` are those of `Expressions`."""

    def __init__(
        self, script: Script, test: Callable[[Expr], Formula], holds: Callable[[Predicate, Sequence[Expr]], Formula]
    ) -> None:
        self._script, self._numeration, self._test, self._holds = script, script.numeration, test, holds
        self._defined: dict[str, Predicate] = {}

    def _relation(self, name: str, automaton: Automaton, meaning: str) -> Predicate:
        """`meaning` has a place for each track."""
        if name not in self._defined:
            variables = [self._script.variable("u") for _ in automaton.tracks]
            self._defined[name] = self._script.automaton(name, variables, automaton, meaning.format(*variables))
        return self._defined[name]

    def equals(self, term: Op, value: Expr) -> Formula:
        if term.op in _BITWISE and self._numeration == BINARY:
            return self._bitwise(term, value)
        if term.op == "lowest_fib" and self._numeration == ZECKENDORF:
            return self._holds(self._lowest(), [term.args[0], value])
        if term.op == "floor_phi" and self._numeration == ZECKENDORF:
            return self._holds(self._beatty(), [value, scalar("+", value, term.args[0])])
        if term.op == "isqrt":
            return self._root(term, value)
        raise Unsayable(term)

    def _bitwise(self, term: Op, value: Expr) -> Formula:
        """A negative number x is read as ~x, with its bits flipped."""
        ways = []
        for signs in product(*((False,) if is_natural(arg) else (False, True) for arg in term.args)):
            flips = (*signs, relations.is_negative(term.op, list(signs)))
            name = f"bit_{_BITWISE[term.op]}" + ("".join(str(int(flip)) for flip in flips) if any(flips) else "")
            x, y, z = ("~{}" if flip else "{}" for flip in flips)
            relation = self._relation(name, relations.bitwise(term.op, flips), f"({x} {term.op} {y}) == {z}")
            pairs = zip((*term.args, value), flips, strict=True)
            ways.append(self._holds(relation, [scalar("-", -1, arg) if flip else arg for arg, flip in pairs]))
        return any_of(*ways)

    def _lowest(self) -> Predicate:
        meaning = "the lowest digit of {0} that is not 0 has the weight {1}; or both are 0"
        return self._relation("lowest", relations.lowest_weight(self._numeration), meaning)

    def _beatty(self) -> Predicate:
        t = self._numeration.factors[0]
        ratio = "the golden ratio" if t == 1 else f"({2 - t} + sqrt({t * t + 4})) / 2"
        self._script.trust(
            f"that `beatty` accepts just the pairs (floor(n*r), floor(n*r) + {t}*n), where r is {ratio} (Fraenkel, "
            "How to beat your Wythoff games' opponent on three fronts, 1982)"
        )
        meaning = "{0} ends in an even number of zeros, and {1} is {0} with one more; or both are 0"
        return self._relation("beatty", relations.shifted_pairs(self._numeration), meaning)

    def _root(self, term: Op, value: Expr) -> Formula:
        """`isqrt(d*k*k)`, where sqrt(d) is c/2 times sqrt(t*t + 4). Then 2*k*sqrt(d) is 2*c*k*r + c*k*(t - 2)."""
        factors = [base for factor in operands(term.args[0], "*") for base in _repeated(factor)]
        varying = [factor for factor in factors if not isinstance(factor, Num)]
        d, t = prod(factor.value for factor in factors if isinstance(factor, Num)), self._numeration.factors[0]
        c = isqrt(max(4 * d // (t * t + 4), 0))
        is_square = len(varying) == 2 and varying[0] == varying[1]
        if not (is_square and t and self._numeration == Numeration(t, 1) and c * c * (t * t + 4) == 4 * d):
            raise Unsayable(term)
        k = varying[0] if is_natural(varying[0]) else scalar("abs", varying[0])
        scale = 1 + c * t % 2
        ways = []
        for rest in range(scale):
            floor = scalar("-", scalar("+", scalar("*", scale, value), rest), scalar("*", scale * c * (t - 2) // 2, k))
            ways.append(self._holds(self._beatty(), [floor, scalar("+", floor, scalar("*", t * scale * c, k))]))
        return any_of(*ways)

    def _reads_digits(self, count: Op) -> bool:
        base = Num(2) if count.op == "popcount" else count.args[1]
        return self._numeration.is_base and base == Num(self._numeration.radix)

    def count_modulo(self, count: Op, modulus: int, value: Expr) -> Formula:
        """`count % modulus == value`, where `count` is a popcount or a valuation."""
        if not self._reads_digits(count) or modulus > _LARGEST_COUNT:
            raise Unsayable(count)

        def step(state: int | None, digits: tuple[int]) -> int | None:
            if state is None and not digits[0]:
                return None
            if count.op == "popcount":
                return ((state or 0) + digits[0]) % modulus
            return 0 if digits[0] else ((state or 0) + 1) % modulus

        def has(rest: int) -> Formula:
            start: int | None = None
            automaton = explore(self._numeration, ("0",), start, step, lambda state: (state or 0) == rest)
            meaning = f"{expr_text(Op(count.op, (Name('{}'), *count.args[1:])))} % {modulus} == {rest}"
            return self._holds(self._relation(f"{count.op}_{rest}_mod_{modulus}", automaton, meaning), count.args[:1])

        rests = [rest for rest in range(modulus) if not isinstance(value, Num) or value.value == rest]
        return any_of(*(all_of(self._test(scalar("==", value, rest)), has(rest)) for rest in rests))

    def compared_valuations(self, form: Linear, *, equal: bool) -> Formula | None:
        """`form` against 0, if it only sets a valuation against another or a constant: so compare the powers."""
        counts = {form[term]: term for term in form if isinstance(term, Op) and term.op == "valuation"}
        constant = form.get(ONE, 0)
        if len(counts) != len(form.keys() - {ONE}) or not counts.keys() <= {1, -1} or abs(constant) > _LARGEST_COUNT:
            return None
        if not all(map(self._reads_digits, counts.values())):
            return None
        script, sides, facts, powers = self._script, [], [], []
        for sign in (1, -1):
            scale: Expr = Num(self._numeration.radix ** max(sign * constant, 0))
            if sign in counts:
                powers.append(script.variable())
                facts.append(self._holds(self._lowest(), [counts[sign].args[0], Name(powers[-1])]))
                scale = scalar("*", scale, scalar("max", Name(powers[-1]), 1))
            sides.append(scale)
        return script.exists(powers, *facts, self._test(scalar("==" if equal else "<=", *sides)))


def _repeated(factor: Expr) -> list[Expr]:
    match factor:
        case Op("**", (base, Num(2))):
            return [base, base]
    return [factor]
