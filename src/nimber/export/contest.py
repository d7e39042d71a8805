"""The `main` of a program that reads a judge's input format, and prints the judge's words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from nimber.formats.schema import Schema


class Contest(NamedTuple):
    """`loses` gets the fields in `order`, with a list spread out. `heaps` names a list of parts that are xored."""

    schema: Schema
    order: Sequence[str]
    heaps: str | None

    def variable(self, name: str) -> str:
        """Programs call the fields by number, since users name them as they like."""
        return f"field{[field.name for field in self.schema.fields].index(name) + 1}"

    def length(self, count: int | str) -> str:
        return self.variable(count) if isinstance(count, str) else str(count)

    def is_list(self, name: str) -> bool:
        return any(field.name == name and field.count is not None for field in self.schema.fields)


def cpp_text(text: str) -> str:
    """A string literal of UTF-8 bytes.

    >>> print(cpp_text('say "?"'))
    "say \\042\\077\\042"
    """
    return '"' + "".join(chr(c) if 32 <= c < 127 and c not in b'"\\?' else f"\\{c:03o}" for c in text.encode()) + '"'


_PYTHON_READ = """def take(words, count):
    taken = list(itertools.islice(words, count))
    if len(taken) < count:
        raise ValueError("the input ends too early")
    if not all(map(bytes.isdigit, taken)):
        raise ValueError("expected whole numbers from 0")
    return list(map(int, taken))"""

_PYTHON_MAIN = """def main():
    if hasattr(sys, "set_int_max_str_digits"):
        sys.set_int_max_str_digits(0)
    answers, words = [], iter(sys.stdin.buffer.read().split())
    try:
{cases}
    except (ValueError, ArithmeticError) as error:
        print("case %d: %s" % (len(answers) + 1, error), file=sys.stderr)
        sys.exit(2)
    finally:
        sys.stdout.buffer.write(b"".join(answers))


if __name__ == "__main__":
    main()"""


def python_main(contest: Contest, words: tuple[str, str]) -> list[str]:
    schema, source = contest.schema, "words"
    if schema.repeat in ("count", "once"):
        lines = [f"for _ in range({'1' if schema.repeat == 'once' else 'take(words, 1)[0]'}):"]
    else:
        lines, source = ["for first in words:"], "case"
        more = f" + list(itertools.islice(words, {len(schema.end) - 1}))" if len(schema.end) > 1 else ""
        lines.append(f"    ahead = [first]{more}")
        if schema.end:
            lines += [f"    if list(map(int, ahead)) == {list(schema.end)}:", "        break"]
        lines.append("    case = itertools.chain(ahead, words)")
    for field in schema.fields:
        taken = f"take({source}, 1)[0]" if field.count is None else f"take({source}, {contest.length(field.count)})"
        lines.append(f"    {contest.variable(field.name)} = {taken}")
    numbers = ", ".join(("*" if contest.is_list(name) else "") + contest.variable(name) for name in contest.order)
    empty = "" if contest.heaps is None else f"not {contest.variable(contest.heaps)} or "
    win, lose = (repr(f"{word}\n".encode()) for word in words)
    lines.append(f"    answers.append({lose} if {empty}loses([{numbers}]) else {win})")
    return [_PYTHON_READ, _PYTHON_MAIN.format(cases="\n".join(" " * 8 + line for line in lines))]


_CPP_READ = """int next_byte() {
    static char buffer[1 << 16];
    static std::size_t at = 0, size = 0;
    if (at == size) at = 0, size = std::fread(buffer, 1, sizeof buffer, stdin);
    return at < size ? (unsigned char)buffer[at++] : -1;
}

// The next number, or -1 at the end of the input.
Int next_number() {
    int c = next_byte();
    while (c >= 0 && c <= ' ') c = next_byte();
    if (c < 0) return -1;
    const Int tenth = LARGEST / 10;
    Int number = 0;
    for (; c > ' '; c = next_byte()) {
        if (c < '0' || c > '9') refuse("expected whole numbers from 0");
        if (number > tenth || (number = number * 10 + (c - '0')) > LARGEST) refuse(TOO_LARGE);
    }
    return number;
}

// The numbers that were read ahead come first.
Int take(std::vector<Int>& ahead) {
    const Int number = ahead.empty() ? next_number() : ahead.front();
    if (!ahead.empty()) ahead.erase(ahead.begin());
    if (number < 0) refuse("the input ends too early");
    return number;
}"""

_CPP_MAIN = """int main() {{
    std::vector<Int> ahead, numbers;
    long done = 0;
    try {{
{cases}
        }}
    }} catch (const std::runtime_error& error) {{
        std::fprintf(stderr, "case %ld: %s\\n", done + 1, error.what());
        return 2;
    }}
    return 0;
}}"""


def cpp_main(contest: Contest, words: tuple[str, str], end: Sequence[str]) -> list[str]:
    """`end` holds the numbers of the end marker as literals."""
    schema = contest.schema
    if schema.repeat in ("count", "once"):
        cases = "1" if schema.repeat == "once" else "take(ahead)"
        lines = [f"for (const Int cases = {cases}; done < cases; ++done) {{"]
    else:
        lines = ["for (;; ++done) {", *["    ahead.push_back(next_number());"] * max(len(end), 1)]
        marker = " && ".join(f"ahead[{index}] == {number}" for index, number in enumerate(end))
        lines.append(f"    if (ahead[0] < 0 || ({marker})) break;" if end else "    if (ahead[0] < 0) break;")
    used = {*contest.order, *(field.count for field in schema.fields)}
    for field in schema.fields:
        name, wanted = contest.variable(field.name), field.name in used
        if field.count is None:
            lines.append(f"    const Int {name} = take(ahead);" if wanted else "    take(ahead);")
        else:
            if wanted:
                lines.append(f"    std::vector<Int> {name};")
            step = f"{name}.push_back(take(ahead))" if wanted else "take(ahead)"
            lines.append(f"    for (Int i = 0; i < {contest.length(field.count)}; ++i) {step};")
    lines.append("    numbers.clear();")
    for field_name in contest.order:
        name = contest.variable(field_name)
        call = f"insert(numbers.end(), {name}.begin(), {name}.end())"
        lines.append(f"    numbers.{call if contest.is_list(field_name) else f'push_back({name})'};")
    empty = "" if contest.heaps is None else f"{contest.variable(contest.heaps)}.empty() || "
    lines.append(f"    std::puts({empty}loses(numbers) ? {cpp_text(words[1])} : {cpp_text(words[0])});")
    return [_CPP_READ, _CPP_MAIN.format(cases="\n".join(" " * 8 + line for line in lines))]
