"""How a C++ program for lists or words reads positions: a line each, or in a judge's format."""

from __future__ import annotations

from string import Template

from nimber.export.contest import Contest, cpp_text
from nimber.export.lists.cpp_writer import letter_text
from nimber.export.lists.plan import Dialogue, ListPlan
from nimber.formats.schema import Field, Schema

_ASCII_WORD = Template("""Word to_word(const std::string& text) {
    if (text.find_first_not_of($letters) != text.npos) refuse($refusal);
    return Word(std::vector<Letter>(text.begin(), text.end()));
}""")

_ANY_WORD = Template("""// The text is in UTF-8.
Word to_word(const std::string& text) {
    static const Letter letters[] = {$letters};
    static const std::string spellings[] = {$spellings};
    Word word;
    for (std::size_t at = 0; at < text.size();) {
        int i = 0;
        while (text.compare(at, spellings[i].size(), spellings[i]) != 0)
            if (++i == $count) refuse($refusal);
        word.push(letters[i]);
        at += spellings[i].size();
    }
    return word;
}""")


def word_reader(letters: str) -> str:
    refusal = cpp_text(f"expected a word of the letters {letters}")
    if letters.isascii():
        return _ASCII_WORD.substitute(letters=cpp_text(letters), refusal=refusal)
    codes, spellings = ", ".join(map(letter_text, letters)), ", ".join(map(cpp_text, letters))
    return _ANY_WORD.substitute(letters=codes, spellings=spellings, count=len(letters), refusal=refusal)


_INPUT = Template(r"""// Input and output.
struct Input {
    std::vector<std::string> tokens;
    std::size_t at = 0;

    void add_line(const std::string& line) {
        const auto is_gap = [&](std::size_t i) { return line[i] == ' ' || ('\t' <= line[i] && line[i] <= '\r'); };
        const std::size_t end = $end;
        for (std::size_t i = line.compare(0, 3, "\357\273\277") == 0 ? 3 : 0; i < end; ++i) {
            const std::size_t start = i;
            while (i < end && !is_gap(i)) ++i;
            if (i > start) tokens.emplace_back(line, start, i - start);
        }
    }
    Int left() const { return Int(tokens.size() - at); }
    bool skip(const char* mark) { return left() > 0 && tokens[at] == mark && ++at; }
    const std::string& token() {
        if (left() == 0) refuse($too_few);
        return tokens[at++];
    }
    Int number() {
        Int value = 0;
        for (char c : token()) {
            if (c < '0' || c > '9') refuse("expected whole numbers from 0");
            if (value > LARGEST / 10 || (value = value * 10 + (c - '0')) > LARGEST) refuse(TOO_LARGE);
        }
        return value;
    }$more
};""")

_NUMBERS = """
    List<Int> numbers(Int count) {
        List<Int> list;
        while (list.size() < count) list.push(number());
        return list;
    }"""

_WORD = """
    Word word() {
        const std::string& text = token();
        const bool is_quoted = text.size() > 1 && text.front() == '"' && text.back() == '"';
        return to_word(is_quoted ? text.substr(1, text.size() - 2) : text);
    }"""

_WORD_OF = """
    Word word(Int length) {
        if (length == 0) return skip("\\"\\""), Word();
        const Word letters = word();
        if (letters.size() != length) refuse("the word does not have the length that is given");
        return letters;
    }"""

_LINES = Template(r"""int main() {
    std::ios::sync_with_stdio(false);
    std::cin.tie(0);
    std::string line;
    for (long long number = 1; std::getline(std::cin, line); ++number) {
        try {
            if (line.find('\r') < line.find_last_not_of(" \t\r") + 1) refuse("lines must end with LF or CRLF");
            Input input;
            input.add_line(line);
            if (input.left() > 0) std::cout << (loses(input) ? $lose : $win) << '\n';
        } catch (const std::exception& error) {
            std::cerr << "line " << number << ": " << error.what() << '\n';
            return 2;
        }
    }
    return 0;
}""")

_CASES = Template(r"""int main() {
    std::ios::sync_with_stdio(false);
    long long done = 0;
    try {
        Input input;
        for (std::string line; std::getline(std::cin, line);) input.add_line(line);
        for ($loop; ++done)
            std::cout << (loses(input) ? $lose : $win) << '\n';
    } catch (const std::exception& error) {
        std::cerr << "case " << done + 1 << ": " << error.what() << '\n';
        return 2;
    }
    return 0;
}""")


def _judged(plan: ListPlan, variables: list[str], *, is_summed: bool) -> list[str]:
    """The last statements for one part."""
    args = ", ".join(variables)
    parameters = variables[len(plan.signature.numbers) + 1 :] if plan.least else []
    check = [f"if ({name} < {plan.least}) refuse({cpp_text(plan.domain)});" for name in parameters]
    if plan.valid is not None:
        check.append(f'if (!is_position({args})) refuse("not a position");')
    if is_summed:
        answer = f"total ^= grundy({args});"
    else:
        answer = f"return grundy({args}) == 0;" if plan.grundy else f"return is_p({args});"
    if plan.overrun is None:
        return [*check, answer]
    refusal = f"throw std::runtime_error({cpp_text(plan.overrun)});"
    return [*check, "try {", f"    {answer}", "} catch (const std::runtime_error&) {", f"    {refusal}", "}"]


def _line(plan: ListPlan) -> list[str]:
    """The statements that answer for a line."""
    signature, refusal = plan.signature, f"refuse({cpp_text(plan.expected)});"
    (numbers, parameters), lines = signature.variables, []
    if parameters:
        lines += [f"if (input.left() < {len(parameters)}) {refusal}", f"input.at += input.left() - {len(parameters)};"]
        lines += [f"const Int {name} = input.number();" for name in parameters]
        lines.append(f"input.tokens.resize(input.at - {len(parameters)}), input.at = 0;")
    part = [f"const Int {name} = input.number();" for name in numbers]
    if signature.letters is not None:
        part.append("const Word rest = input.word();")
    elif signature.has_list:
        goes_on = "input.left() > 0" + (' && input.tokens[input.at] != "+"' if plan.grundy else "")
        part += ["List<Int> rest;", 'if (!input.skip("()"))', f"    while ({goes_on}) rest.push(input.number());"]
    rest = [] if signature.rest is None else ["rest"]
    judged = _judged(plan, [*numbers, *rest, *parameters], is_summed=plan.grundy)
    if not plan.grundy:
        return [*lines, *part, f"if (input.left() > 0) {refusal}", *judged]
    more = ['input.skip("+")'] if signature.keeps("+") else []
    more += [] if signature.has_list else ["input.left() > 0"]
    lines += ["Int total = 0;", "do {", *("    " + line for line in (*part, *judged))]
    return [*lines, f"}} while ({' || '.join(more)});", f"if (input.left() > 0) {refusal}", "return total == 0;"]


def _field(field: Field, contest: Contest) -> str:
    count = "" if field.count is None else contest.length(field.count)
    if field.letters is not None:
        type, call = "Word", f"word({count})"
    else:
        type, call = ("List<Int>", f"numbers({count})") if count else ("Int", "number()")
    is_used = field.name in contest.order or any(other.count == field.name for other in contest.schema.fields)
    return f"const {type} {contest.variable(field.name)} = input.{call};" if is_used else f"input.{call};"


def _case(plan: ListPlan, contest: Contest) -> list[str]:
    lines = [_field(field, contest) for field in contest.schema.fields]
    return [*lines, *_judged(plan, list(map(contest.variable, contest.order)), is_summed=False)]


def _loop(schema: Schema) -> str:
    if schema.repeat in ("count", "once"):
        return f"const Int cases = {'1' if schema.repeat == 'once' else 'input.number()'}; done < cases"
    tests = [f'input.tokens[input.at + {place}] == "{number}"' for place, number in enumerate(schema.end)]
    marker = f" && !(input.left() >= {len(tests)} && {' && '.join(tests)})" if tests else ""
    return f"; input.left() > 0{marker}"


def main(plan: ListPlan, dialogue: Dialogue) -> list[str]:
    signature, contest = plan.signature, dialogue.contest
    body = _line(plan) if contest is None else _case(plan, contest)
    loses = "\n".join(["bool loses(Input& input) {", *("    " + line for line in body), "}"])
    fields = () if contest is None else contest.schema.fields
    more = "" if signature.letters is None else _WORD
    more += _WORD_OF if any(field.count is not None and field.letters for field in fields) else ""
    more += _NUMBERS if any(field.count is not None and not field.letters for field in fields) else ""
    has_comments = contest is None and signature.keeps("#")
    reader = _INPUT.substitute(
        end="std::min<std::size_t>(line.find('#'), line.size())" if has_comments else "line.size()",
        too_few=cpp_text(plan.expected if contest is None else "the input ends too early"),
        more=more,
    )
    win, lose = map(cpp_text, dialogue.words)
    if contest is None:
        return [reader, loses, _LINES.substitute(win=win, lose=lose)]
    return [reader, loses, _CASES.substitute(loop=_loop(contest.schema), win=win, lose=lose)]
