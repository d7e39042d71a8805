"""The fixed text of exported Python programs."""

from __future__ import annotations

from nimber.export.monoid import Monoid
from nimber.export.plan import Plan, Table

SYMBOLS = '''def symbols(numbers, padding=0):
    """The weight of each place from the highest, and the symbol that the numbers' digits spell there."""
    numbers, weights = list(numbers), list(WEIGHTS)
    while len(weights) <= padding or weights[-1 - padding] <= max(numbers):
        weights.append(sum(factor * weight for factor, weight in zip(FACTORS, reversed(weights))))
    for weight in reversed(weights):
        symbol = 0
        for track, number in enumerate(numbers):
            digit, numbers[track] = divmod(number, weight)
            symbol = symbol * RADIX + digit
        yield weight, symbol'''

READ_OUTCOME = """def read_digits(*numbers):
    state = 0
    for _, symbol in symbols(numbers):
        state = NEXT[state][symbol]
    return ACCEPTS[state]"""

READ_VALUE = '''def read_digits(*numbers):
    """The one value that the automaton accepts on its last track."""
    values = {0: 0}
    for weight, symbol in symbols(numbers, PADDING):
        values = {
            NEXT[state][symbol * RADIX + digit]: value + digit * weight
            for state, value in values.items()
            for digit in range(RADIX)
        }
        values.pop(DEAD, None)
    for state, value in values.items():
        if ACCEPTS[state]:
            return value
    raise ValueError("not a position")'''

PERIOD_VALUE = """def period_value(n):
    return VALUES[n if n < START else START + (n - START) % PERIOD]"""

_SUM_MOVES = '''def sum_moves(parts):
    """These parts do not add by xor, so a whole sum is one entry of the table."""
    for index, part in enumerate(parts):
        for result in moves(*part):
            kept = [piece for piece in result if {ended}next(moves(*piece), None) is not None]
            yield [tuple(sorted([*parts[:index], *kept, *parts[index + 1 :]]))]'''

_MEX = '''def evaluate(node, missing):
    """The Grundy value of node, unless that needs entries that it adds to missing."""
    seen = set()
    for result in moves(*node):
        total = 0
        for part in result:
            if part in TABLE:
                total ^= TABLE[part]
            else:
                missing.append(part)
        seen.add(total)
    return min(set(range(len(seen) + 1)) - seen)'''

_OUTCOME = '''def evaluate(node, missing):
    """0 for P and 1 for N, unless that needs entries that it adds to missing."""{goals}
    value = {stuck}
    for result in {moves}:
        after = TABLE.get(result[0]) if result else {stuck}
        if after == 0:
            missing.clear()
            return 1
        if after is None:
            missing.append(result[0])
        value = 0
    return value'''

_FILL = '''def fill(start):
    """Enter start in the table, after whatever it needs that is not there yet."""
    stack, waiting = [start], set()
    while stack:
        node, missing = stack[-1], []
        if node not in TABLE:
            value = evaluate(node, missing)
            if missing:
                waiting.add(node)
                if not waiting.isdisjoint(missing) or len(waiting) > 5_000_000:
                    raise ValueError("play from here may never end")
                stack += missing
                continue
            TABLE[node] = value
            waiting.discard(node)
        stack.pop()
    return TABLE[start]'''


def search(table: Table) -> list[str]:
    goals, ended, ending = table.at_goals, "", ""
    if goals:
        ended = f"goal_at(*piece) < {len(goals)} or "
        first = f"min((goal_at(*part) for part in node), default={len(goals)})" if table.whole else "goal_at(*node)"
        ending = f"\n    goal = {first}\n    if goal < {len(goals)}:\n        return {goals}[goal]"
    code = [_SUM_MOVES.format(ended=ended)] if table.whole else []
    moves = "sum_moves(node)" if table.whole else "moves(*node)"
    evaluate = _MEX if table.grundy else _OUTCOME.format(goals=ending, stuck=int(table.misere), moves=moves)
    lines = ["def table_value(node):"]
    if table.box:
        sides = ", ".join(f"range({size})" for size in table.box)
        lines += ["    if not TABLE:", f"        for part in itertools.product({sides}):"]
        guard = "" if table.rule.where is None else "if is_part(*part):\n                "
        lines.append(f"            {guard}fill(part)")
    lines.append(f"    return fill({'tuple(sorted(node))' if table.whole else 'node'})")
    return [*code, "TABLE = {}", evaluate, _FILL, "\n".join(lines)]


_MAIN = """def main():
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    for number, line in enumerate(sys.stdin, 1):
        words = line.partition("#")[0]{plus}.split()
        try:
            if any(word.strip("0123456789") for word in words):
                raise ValueError("expected whole numbers from 0")
            if words:
                print({lose} if loses(list(map(int, words))) else {win})
        except (ValueError, ArithmeticError) as error:
            print(f"line {{number}}: {{error}}", file=sys.stderr)
            sys.exit(2)


if __name__ == "__main__":
    main()"""


def main(plan: Plan, words: tuple[str, str]) -> str:
    """It reads a position a line."""
    plus = '.replace(" + ", " ")' if plan.takes_sums else ""
    return _MAIN.format(plus=plus, win=ascii(words[0]), lose=ascii(words[1]))


def loses(plan: Plan) -> str:
    """It answers for the numbers of one position."""
    width, refusal = plan.width, f'        raise ValueError("{plan.expected}")'
    lines = ["# Input and output.", "def loses(numbers):"]
    if plan.takes_sums and isinstance(plan.core, Monoid):
        if plan.valid:
            lines.append(f"    for at in range({width}, len(numbers) + 1, {width}):")
            lines.append(f"        if not is_position(*numbers[at - {width} : at]):")
            lines.append('            raise ValueError("not a position")')
        lines.append("    return is_p(*numbers)")
    elif plan.takes_sums:
        less, then = (f" - {plan.parameters}", " + numbers[end:]") if plan.parameters else ("", "")
        uneven = f" or end % {width}" if width > 1 else ""
        lines += [f"    end, total = len(numbers){less}, 0", f"    if end < 1{uneven}:", refusal]
        lines += [f"    for at in range(0, end, {width}):", f"        part = numbers[at : at + {width}]{then}"]
        if plan.valid:
            lines += ["        if not is_position(*part):", '            raise ValueError("not a position")']
        lines += ["        total ^= grundy(*part)", "    return total == 0"]
    else:
        lines += [f"    if len(numbers) != {len(plan.answer.names)}:", refusal]
        if plan.valid:
            lines += ["    if not is_position(*numbers):", '        raise ValueError("not a position")']
        lines.append("    return is_p(*numbers)")
    return "\n".join(lines)
