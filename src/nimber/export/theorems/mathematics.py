"""Expressions as mathematics in LaTeX, and users' text kept as text. All that is written is ASCII."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from nimber.rules.printer import AND, ATOM, BINARY, COMPARE, NOT, OR, POWER, SUM, UNARY, Printer, Written
from nimber.rules.scalars import is_boolean
from nimber.rules.tree import Comprehension, Expr, If, Name, Num, Op, Step, Text, is_comparison

_RELATIONS = {"==": "=", "!=": r"\ne", "<=": r"\le", ">=": r"\ge", "in": r"\in", "not in": r"\notin"}
_BITWISE = {"^": r"\oplus", "&": r"\mathbin{\&}", "|": r"\mathbin{|}", "<<": r"\ll", ">>": r"\gg"}
_TESTS = frozenset(("and", "or", "not", "any", "all", "is_prime"))
_COMMA = r",\allowbreak "
_MEANINGS = {
    "^": r"$\oplus$ is bitwise exclusive or",
    "xor": r"$\oplus$ and $\operatorname{xor}$ are bitwise exclusive or",
    "&": r"$\&$ is bitwise and",
    "|": "$|$ between two numbers is bitwise or",
    "<<": r"$x \ll k$ is $2^k x$",
    ">>": r"$x \gg k$ is $\lfloor x/2^k \rfloor$",
    "~": r"${\sim}x$ is $-1-x$",
    "index": "$x[i]$ is the item at place $i$, counted from $0$",
    "slice": r"$x[i:j:k]$ is every $k$th item from place $i$ to before $j$, as in Python",
    "sort": r"$\operatorname{sort}$ puts its arguments in rising order",
    "put": r"$\operatorname{put}(x, i, v)$ is $x$ with $v$ at place $i$",
    "floor_phi": r"$\varphi = (1 + \sqrt5)/2$",
    "lowest_fib": r"$\operatorname{lowest\_fib}(x)$ is the least term in the Zeckendorf representation of $x$, or $0$",
    "popcount": r"$\operatorname{popcount}(x)$ is the number of ones in the binary digits of $x$",
    "valuation": r"$\nu_k(x)$ is the exponent of the highest power of $k$ that divides $x$, with $\nu_k(0) = 0$",
    "automaton": r"$\operatorname{automaton}(T, x)$ is the last state $q$, if $q$ starts at $0$ and each item $i$ "
    "of $x$ turns it into $T[q][i]$",
}


def _code_points(text: str) -> str:
    return re.sub(r"[^ -~]", lambda found: f"<U+{ord(found[0]):04X}>", text)


def typewritten(text: str) -> str:
    r"""`text` in a typewriter font, which has every ASCII sign.

    >>> print(typewritten("50% \\x"))
    \texttt{50\symbol{37} \symbol{92}x}
    """
    spelled = re.sub(r"""[\\{}$&#^_%~"'`<>|!?-]""", lambda found: rf"\symbol{{{ord(found[0])}}}", _code_points(text))
    return rf"\texttt{{{spelled}}}"


def prose(text: str) -> str:
    """A sentence of nimber's own, which may quote the user."""
    words = (
        word if re.fullmatch(r"[A-Za-z0-9.,;:()']+(-[a-z]+)?", word) else typewritten(word) for word in text.split()
    )
    return " ".join(words)


def glossary(operators: Iterable[str]) -> list[str]:
    used = set(operators)
    return [meaning for name, meaning in _MEANINGS.items() if name in used and not (name == "^" and "xor" in used)]


class Mathematics(Printer):
    """It uses no tall brackets, so that a long formula can break across lines."""

    def items(self, items: Iterable[Expr]) -> str:
        return _COMMA.join(map(self.text, items))

    def call(self, function: str, args: Iterable[Expr]) -> Written:
        if function in ("min", "max", "gcd"):
            return rf"\{function}({self.items(args)})", ATOM
        name = function.replace("_", r"\_")
        return rf"\operatorname{{{name}}}({self.items(args)})", ATOM

    def test(self, expr: Expr, needs: int = OR) -> str:
        """`expr` where its truth is meant."""
        match expr:
            case Num(value):
                return r"\text{true}" if value else r"\text{false}"
            case Op("and" | "or" as name, args):
                level = OR if name == "or" else AND
                text = rf"\text{{ {name} }}\allowbreak ".join(self.test(arg, AND + 1) for arg in args)
                return text if level >= needs else f"({text})"
            case Op("if", (choice, then, otherwise)):
                return _chosen(self.test(choice), self.test(then), self.test(otherwise))
            case Op("not", (inner,)):
                return rf"\text{{not }}{self.test(inner, NOT)}"
            case Op(name, args) if is_comparison(name):
                links = zip(name.split(","), args[1:], strict=True)
                return " ".join([self.text(args[0], BINARY), *(self._link(sign, arg) for sign, arg in links)])
            case Op(name) if name in _TESTS or is_boolean(expr):
                return self.text(expr, needs)
        return rf"{self.text(expr, BINARY)} \ne 0"

    def _link(self, sign: str, right: Expr) -> str:
        return f"{_RELATIONS.get(sign, sign)} {self._values(right) if 'in' in sign else self.text(right, BINARY)}"

    def _values(self, expr: Expr) -> str:
        match expr:
            case Op("()" | "[]", items):
                return rf"\{{{self.items(items)}\}}"
            case Op("..", (low, high)):
                return rf"\{{{self.text(low)}, \dots, {self.text(high)}\}}"
            case Op("range", (stop,)):
                return self._values(Op("..", (Num(0), Op("-", (stop, Num(1))))))
        return self.text(expr, BINARY)

    def steps(self, steps: Iterable[Step]) -> str:
        conditions = self.conditions(steps)
        return rf" : {_COMMA.join(conditions)}" if conditions else ""

    def conditions(self, steps: Iterable[Step]) -> list[str]:
        found = []
        for step in steps:
            if isinstance(step, If):
                found.append(self.test(step.test, AND))
                continue
            names = self.text(Op("()", tuple(map(Name, step.names))) if step.unpack else Name(step.names[0]))
            match step.values:
                case Op(_, (value,)) if step.is_let:
                    found.append(f"{names} = {self.text(value)}")
                case Op("..", (low, high)):
                    found.append(rf"{self.text(low)} \le {names} \le {self.text(high)}")
                case Op("range", (stop,)):
                    found.append(rf"0 \le {names} < {self.text(stop)}")
                case values:
                    found.append(rf"{names} \in {self._values(values)}")
        return found

    def position(self, names: Sequence[str]) -> str:
        return self.text(Name(names[0]) if len(names) == 1 else Op("()", tuple(map(Name, names))))

    def write(self, expr: Expr) -> Written:
        match expr:
            case Name(name):
                return _name(name), ATOM
            case Text(value):
                return rf"\text{{``{typewritten(value)}''}}", ATOM
            case Comprehension(item, steps, is_list):
                inside = self.text(item) + self.steps(steps)
                return f"[{inside}]" if is_list else f"({inside})", ATOM
            case Op(name, args):
                return self._operation(expr, name, args) or super().write(expr)
        return super().write(expr)

    def _operation(self, expr: Op, name: str, args: tuple[Expr, ...]) -> Written | None:
        if is_comparison(name) or name == "not" or (name in ("and", "or") and is_boolean(expr)):
            return rf"[\![{self.test(expr)}]\!]", ATOM
        match name, args:
            case "and" | "or", _:
                return rf"\text{{ {name} }}".join(self.text(arg, COMPARE) for arg in args), OR
            case "*", (Num(factor), Name() as right) if factor >= 0:
                return f"{self.text(args[0])}{self.text(right)}", SUM + 1
            case "*", (left, right):
                return rf"{self.text(left, SUM + 1)} \cdot {self.text(right, UNARY)}", SUM + 1
            case "//", (left, right):
                return rf"\lfloor {self.text(left, SUM + 1)} / {self.text(right, UNARY)} \rfloor", ATOM
            case "%", (left, right):
                return rf"{self.text(left, POWER)} \bmod {self.text(right, POWER)}", BINARY
            case "**", (left, right):
                return f"{{{self.text(left, ATOM)}}}^{{{self.text(right)}}}", POWER
            case sign, (left, right) if sign in _BITWISE:
                is_chain = isinstance(left, Op) and left.op == sign
                return (
                    f"{self.text(left, BINARY if is_chain else UNARY)} {_BITWISE[sign]} {self.text(right, UNARY)}",
                    BINARY,
                )
            case "xor", (_, _, *_) if not any(isinstance(arg, Op) and arg.op == "star" for arg in args):
                return r" \oplus ".join(self.text(arg, UNARY) for arg in args), BINARY
            case "~", (value,):
                return rf"{{\sim}}{self.text(value, UNARY)}", UNARY
            case "if", (test, then, otherwise):
                return _chosen(self.test(test), self.text(then), self.text(otherwise)), ATOM
            case "abs", (value,):
                return rf"\lvert {self.text(value)} \rvert", ATOM
            case "isqrt", (value,):
                return rf"\lfloor \sqrt{{{self.text(value)}}} \rfloor", ATOM
            case "floor_phi", (value,):
                return rf"\lfloor {self.text(value, UNARY)} \varphi \rfloor", ATOM
            case "valuation", (value, base):
                return rf"\nu_{{{self.text(base)}}}({self.text(value)})", ATOM
            case "any" | "all", (Comprehension(item, steps),):
                return rf"\operatorname{{{name}}}({self.test(item)}{self.steps(steps)})", ATOM
            case _, (Comprehension(item, steps, False),) if name.isidentifier() and name != "star":
                return rf"{self.call(name, [])[0][:-1]}{self.text(item)}{self.steps(steps)})", ATOM
            case "star", (value,):
                return f"{{*}}{self.text(value, ATOM)}", ATOM
            case _, (value,) if name.endswith("="):
                return rf"\text{{{name[:-1]}}} = {self.text(value)}", ATOM
        return None


def _chosen(test: str, then: str, otherwise: str) -> str:
    return rf"({then}\text{{ if }}\allowbreak {test}\text{{, else }}\allowbreak {otherwise})"


def _name(name: str) -> str:
    if found := re.fullmatch(r"([A-Za-z]+)(?:([0-9]+)|\[([0-9]+)\])?", name):
        stem = found[1] if len(found[1]) == 1 else rf"\mathit{{{found[1]}}}"
        return f"{stem}_{{{found[2]}}}" if found[2] else f"{stem}[{found[3]}]" if found[3] else stem
    return rf"\text{{{typewritten(name)}}}"
