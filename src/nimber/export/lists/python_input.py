"""How a Python program for lists or words reads positions: a line each, or in a judge's format."""

from __future__ import annotations

from string import Template

from nimber.export.contest import Contest
from nimber.export.lists.plan import Dialogue, ListPlan
from nimber.formats.schema import Field, Schema

_INPUT = Template("""# Input and output.
class Input:
    def __init__(self, text):
        self.tokens, self.at = (text[3:] if text.startswith(b"\\xef\\xbb\\xbf") else text).split(), 0

    def left(self):
        return len(self.tokens) - self.at

    def skip(self, mark):
        found = self.tokens[self.at : self.at + 1] == [mark]
        self.at += found
        return found

    def take(self, count):
        if count > self.left():
            raise ValueError($too_few)
        self.at += count
        return self.tokens[self.at - count : self.at]

    def numbers(self, count):
        taken = self.take(count)
        if not all(map(bytes.isdigit, taken)):
            raise ValueError("expected whole numbers from 0")
        return tuple(map(int, taken))$more""")

_WORD = Template("""

    def word(self, length=None):
        if length == 0:
            self.skip(b'""')
            return ""
        word = self.take(1)[0].decode()
        if len(word) > 1 and word[0] == word[-1] == '"':
            word = word[1:-1]
        if word.strip($letters):
            raise ValueError($refusal)
        if length not in (None, len(word)):
            raise ValueError("the word does not have the length that is given")
        return word""")

_PART = """

    def until(self, mark):
        \"\"\"How many tokens stand before the next mark, or before the end.\"\"\"
        end = self.at
        while end < len(self.tokens) and self.tokens[end] != mark:
            end += 1
        return end - self.at"""

_MAIN = Template("""def main():
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    write, number = sys.stdout.buffer.write, 1
    try:
$loop
    except (ValueError, ArithmeticError, LookupError, TypeError) as error:
        print("$unit %d: %s" % (number, error), file=sys.stderr)
        sys.exit(2)


if __name__ == "__main__":
    main()""")


def _judged(plan: ListPlan, variables: list[str], *, is_summed: bool) -> list[str]:
    """The last statements for one part."""
    args, check = ", ".join(variables), []
    for name in variables[len(plan.signature.numbers) + 1 :] if plan.least else []:
        check += [f"if {name} < {plan.least}:", f"    raise ValueError({plan.domain!a})"]
    if plan.valid is not None:
        check += [f"if not is_position({args}):", '    raise ValueError("not a position")']
    if is_summed:
        answer = f"total ^= grundy({args})"
    else:
        answer = f"return grundy({args}) == 0" if plan.grundy else f"return is_p({args})"
    if plan.overrun is None:
        return [*check, answer]
    return [*check, "try:", f"    {answer}", "except IndexError:", f"    raise ValueError({plan.overrun!a})"]


def _line(plan: ListPlan) -> list[str]:
    """The statements that answer for a line."""
    signature, (numbers, parameters) = plan.signature, plan.signature.variables
    ended, lines = ["if source.left():", f"    raise ValueError({plan.expected!a})"], []
    if parameters:
        lines.append(f"source.at = max(source.left() - {len(parameters)}, 0)")
        lines += [f"{name} = source.numbers(1)[0]" for name in parameters]
        lines.append(f"source.tokens, source.at = source.tokens[:-{len(parameters)}], 0")
    part = [f"{name} = source.numbers(1)[0]" for name in numbers]
    if signature.letters is not None:
        part.append("rest = source.word()")
    elif signature.has_list:
        length = 'source.until(b"+")' if plan.grundy else "source.left()"
        part.append(f'rest = () if source.skip(b"()") else source.numbers({length})')
    rest = [] if signature.rest is None else ["rest"]
    judged = _judged(plan, [*numbers, *rest, *parameters], is_summed=plan.grundy)
    if not plan.grundy:
        return [*lines, *part, *ended, *judged]
    more = ['source.skip(b"+")'] if signature.keeps("+") else []
    more += [] if signature.has_list else ["source.left() > 0"]
    part += [*judged, f"goes_on = {' or '.join(more)}"]
    lines += ["total, goes_on = 0, True", "while goes_on:", *("    " + line for line in part)]
    return [*lines, *ended, "return total == 0"]


def _field(field: Field, contest: Contest) -> str:
    count = "" if field.count is None else contest.length(field.count)
    call = f"word({count})" if field.letters else f"numbers({count})" if count else "numbers(1)[0]"
    return f"{contest.variable(field.name)} = source.{call}"


def _case(plan: ListPlan, contest: Contest) -> list[str]:
    lines = [_field(field, contest) for field in contest.schema.fields]
    return [*lines, *_judged(plan, list(map(contest.variable, contest.order)), is_summed=False)]


def _cases(schema: Schema, answer: str) -> list[str]:
    if schema.repeat in ("count", "once"):
        head = f"for _ in range({'1' if schema.repeat == 'once' else 'source.numbers(1)[0]'}):"
    else:
        marker = [str(number).encode() for number in schema.end]
        unmarked = f" and source.tokens[source.at : source.at + {len(marker)}] != {marker}" if marker else ""
        head = f"while source.left(){unmarked}:"
    return ["source = Input(sys.stdin.buffer.read())", head, f"    {answer}", "    number += 1"]


def main(plan: ListPlan, dialogue: Dialogue) -> list[str]:
    signature, contest = plan.signature, dialogue.contest
    win, lose = (repr(f"{word}\n".encode()) for word in dialogue.words)
    answer = f"write({lose} if loses(source) else {win})"
    if (letters := signature.letters) is not None:
        more = _WORD.substitute(letters=ascii(letters), refusal=ascii(f"expected a word of the letters {letters}"))
    else:
        more = _PART if plan.grundy and contest is None and signature.has_list else ""
    if contest is None:
        text = 'line.partition(b"#")[0]' if signature.keeps("#") else "line"
        loop = ["for number, line in enumerate(sys.stdin.buffer, 1):", '    if b"\\r" in line.rstrip():']
        loop += ['        raise ValueError("lines must end with LF or CRLF")', f"    source = Input({text})"]
        loop += ["    if source.left():", f"        {answer}", "    if is_typed:", "        sys.stdout.flush()"]
        loop.insert(0, "is_typed = sys.stdin.isatty()")
        body, unit, too_few = _line(plan), "line", plan.expected
    else:
        loop = _cases(contest.schema, answer)
        body, unit, too_few = _case(plan, contest), "case", "the input ends too early"
    return [
        _INPUT.substitute(too_few=ascii(too_few), more=more),
        "\n".join(["def loses(source):", *("    " + line for line in body)]),
        _MAIN.substitute(loop="\n".join(" " * 8 + line for line in loop), unit=unit),
    ]
