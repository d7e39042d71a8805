"""An automaton proof restated for MONA, a checker that shares no code with nimber's.

A number is the set of the places where its digits are 1, so this covers base 2 and Zeckendorf. Base 2
addition is defined here by its carries. Zeckendorf addition is nimber's automaton, which MONA first proves
right by induction, from the order of digit strings alone.
"""

import subprocess
from itertools import count

from nimber.proof import relations
from nimber.proof.automaton import symbol_digits
from nimber.proof.numeration import BINARY
from nimber.rules.tree import If, Name, Num

ORDER = """
pred less(var2 X, var2 Y) = ex1 p: p in Y & p notin X & (all1 q: q > p => (q in X <=> q in Y));
"""
BINARY_SUM = """
pred valid(var2 X) = true;
pred add(var2 X, var2 Y, var2 Z) = ex2 C: 0 notin C & (all1 p:
  (p+1 in C <=> ((p in X & p in Y) | (p in X & p in C) | (p in Y & p in C)))
  & (p in Z <=> ((p in X <=> p in Y) <=> p in C)));
"""
ZECKENDORF_VALID = "pred valid(var2 X) = all1 p: p in X => p+1 notin X;\n"
INDUCTION = """
pred next(var2 X, var2 Y) = valid(X) & valid(Y) & less(X, Y) & ~(ex2 Z: valid(Z) & less(X, Z) & less(Z, Y));
(all2 X, Z: valid(X) => (add(X, empty, Z) <=> X = Z))
& (all2 X, Y, V, W: valid(X) & next(Y, V) => (add(X, V, W) <=> (ex2 Z: add(X, Y, Z) & next(Z, W))));
"""


def predicate(name, automaton):
    """The sets Q spell in binary the state after the digits from the top down to place p."""
    tracks = [f"T{i}" for i in range(len(automaton.tracks))]
    sets = [f"Q{i}" for i in range(len(automaton).bit_length())]

    def spell(place, names, bits):
        return " & ".join(f"{place} {'in' if bit else 'notin'} {n}" for n, bit in zip(names, bits, strict=True))

    def state(place, number):
        return spell(place, sets, [number >> i & 1 for i in range(len(sets))])

    steps = [
        f"({state('p+1', source)} & {spell('p', tracks, digits)} & {state('p', row[symbol])})"
        for source, row in enumerate(automaton.table.tolist())
        for symbol, digits in enumerate(symbol_digits(2, len(tracks)).tolist())
        if row[symbol] != automaton.dead()
    ]
    ends = " | ".join(f"({state(0, number)})" for number in automaton.accepting.nonzero()[0].tolist()) or "false"
    arguments = ", ".join(f"var2 {track}" for track in tracks)
    return f"pred {name}({arguments}) = ex2 {', '.join(sets)}: ({ends}) & (all1 p: {' | '.join(steps)});\n"


class Restatement:
    def __init__(self, numeration):
        self.numeration, self.serial = numeration, count()

    def term(self, expr, scope, facts, hidden):
        """A set variable for `expr`. A negative value has none, which makes the facts false."""
        if isinstance(expr, Name):
            return scope[expr.id]
        hidden.append(result := f"V{next(self.serial)}")
        if isinstance(expr, Num):
            places = [str(i) for i, digit in enumerate(reversed(self.numeration.digits(expr.value))) if digit]
            facts.append(f"{result} = {{{', '.join(places)}}}" if places else f"{result} = empty")
            return result
        if expr.op == "*" and expr.args[0] == Num(2):
            a = b = self.term(expr.args[1], scope, facts, hidden)
        else:
            a, b = (self.term(arg, scope, facts, hidden) for arg in expr.args)
        facts.append(
            {
                "+": f"add({a}, {b}, {result})",
                "*": f"add({a}, {b}, {result})" if a == b else None,
                "-": f"add({result}, {b}, {a})",
                "min": f"((less({a}, {b}) & {result} = {a}) | (~less({a}, {b}) & {result} = {b}))",
            }[expr.op]
        )
        return result

    def test(self, expr, scope, facts, hidden):
        if expr.op == "and":
            return " & ".join(self.test(arg, scope, facts, hidden) for arg in expr.args)
        a, b = (self.term(arg, scope, facts, hidden) for arg in expr.args)
        return {"<=": f"~less({b}, {a})", ">=": f"~less({a}, {b})", ">": f"less({b}, {a})"}[expr.op]

    def move(self, clause, scope, claim):
        """Some move of `clause` has a target of which `claim` holds."""
        scope, facts, hidden = dict(scope), [], []
        for step in clause.steps:
            if isinstance(step, If):
                facts.append(self.test(step.test, scope, facts, hidden))
            else:
                hidden.append(scope.setdefault(step.name, f"V{next(self.serial)}"))
                low, high = (self.term(end, scope, facts, hidden) for end in (step.low, step.high))
                facts.append(
                    f"valid({scope[step.name]}) & ~less({scope[step.name]}, {low}) & ~less({high}, {scope[step.name]})"
                )
        facts.append(claim([self.term(x, scope, facts, hidden) for x in clause.parts[0]]))
        return f"(ex2 {', '.join(hidden)}: {' & '.join(facts)})"


def _valid(folder, program):
    (folder / "claim.mona").write_text("ws1s;\n" + program)
    done = subprocess.run(["mona", "-q", "claim.mona"], cwd=folder, capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr
    return "Formula is valid" in done.stdout


def reproves(rule, law, folder):
    """Whether MONA finds that play ends, and that `law` is the P-set of the flat `rule` in normal play."""
    head = ORDER + (BINARY_SUM if law.numeration == BINARY else ZECKENDORF_VALID)
    head += predicate("law", law)
    if law.numeration != BINARY:
        adder = relations.linear(law.numeration, {"x": 1, "y": 1, "z": -1}, 0, equal=True)
        head += predicate("add", adder.arranged("xyz"))
        if not _valid(folder, head + INDUCTION):
            return False
    writer, xs = Restatement(law.numeration), [f"X{i}" for i in range(len(rule.names))]
    scope = dict(zip(rule.names, xs, strict=True))
    facts, hidden = [f"valid({x})" for x in xs], []
    if rule.where is not None:
        facts.append(writer.test(rule.where, scope, facts, hidden))
    domain = f"({'ex2 ' + ', '.join(hidden) + ': ' if hidden else ''}{' & '.join(facts)})"

    def before(ys):
        earlier = (
            " & ".join([*(f"{y} = {x}" for x, y in zip(xs[:i], ys, strict=False)), f"less({ys[i]}, {xs[i]})"])
            for i in range(len(xs))
        )
        return "(" + " | ".join(f"({case})" for case in earlier) + ")"

    wins = " | ".join(writer.move(c, scope, lambda ys: f"law({', '.join(ys)})") for c in rule.clauses)
    rises = " | ".join(writer.move(c, scope, lambda ys: "~" + before(ys)) for c in rule.clauses)
    names = ", ".join(xs)
    return _valid(
        folder, head + f"all2 {names}: (law({names}) <=> ({domain} & ~({wins}))) & ~({domain} & ({rises}));\n"
    )
