"""The text with which a program multiplies in a quotient, in Python and in C++."""

from __future__ import annotations

from string import Template

from nimber.export.monoid import DIGITS, Monoid

_STEPS = "STEPS has a row for each generator, with its product with each element. The identity is 0."
_HOLE = "not a position"

_PYTHON_UNPACK = Template('''def unpack_values(text):
    """Each value has `width` digits in base 64."""
    width, digits = $width, "$digits"
    values = [0] * (len(text) // width)
    for at, digit in enumerate(text):
        values[at // width] = values[at // width] * 64 + digits.index(digit)
    return values''')

_PYTHON_PRODUCT = '''def factor_elements():
    """Each element as a product of generators, which are given by where their rows start."""
    factors, queue = {0: []}, [0]
    for element in queue:
        for row in range(0, len(STEPS), ORDER):
            product = STEPS[row + element]
            if product not in factors:
                factors[product] = factors[element] + [row]
                queue.append(product)
    return factors


FACTORS = factor_elements()


def product_of(left, right):
    for row in FACTORS[right]:
        left = STEPS[row + left]
    return left


def is_losing(element):
    return element in P_PORTION'''

_PYTHON_SUM = Template('''def is_p(*numbers):
    """Any number of parts, one after another."""
    width, product = $width, 0
    if len(numbers) % width:
        raise ValueError("$expected")
    for at in range(0, len(numbers), width):
        product = product_of(product, element_of(*numbers[at : at + width]))
    return is_losing(product)''')


def python_monoid(monoid: Monoid) -> list[str]:
    tables = [f"{name} = unpack_values({monoid.packed(values)})" for name, values in monoid.tables.items()]
    constants, lines = [f"# {_STEPS}", f"ORDER = {monoid.order}"], ["def element_at(n):"]
    if monoid.has_holes:
        lines += ["    if ELEMENTS[n] == ORDER:", f'        raise ValueError("{_HOLE}")']
    if monoid.start is None:
        lines.append("    return ELEMENTS[n]")
    else:
        constants.append(f"START, PERIOD = {monoid.start}, {len(monoid.elements) - monoid.start}")
        lines.append("    return ELEMENTS[n if n < START else START + (n - START) % PERIOD]")
    unpack = _PYTHON_UNPACK.substitute(width=monoid.width, digits=DIGITS)
    return [unpack, "\n".join([*constants, *tables]), _PYTHON_PRODUCT, "\n".join(lines)]


def python_sum(width: int, expected: str) -> str:
    return _PYTHON_SUM.substitute(width=width, expected=expected)


_CPP_UNPACK = Template("""// Each value has `width` digits in base 64.
std::vector<int> unpack_values(const std::string& text) {
    const std::string digits = "$digits";
    const unsigned width = $width;
    std::vector<int> values(text.size() / width);
    for (unsigned at = 0; at < text.size(); ++at)
        values[at / width] = values[at / width] * 64 + int(digits.find(text[at]));
    return values;
}""")

_CPP_PRODUCT = """// Each element as a product of generators, which are given by where their rows start.
std::vector<std::vector<int> > factor_elements() {
    std::vector<std::vector<int> > factors(ORDER);
    std::vector<int> queue(1, 0);
    for (unsigned at = 0; at < queue.size(); ++at)
        for (unsigned row = 0; row < STEPS.size(); row += ORDER) {
            const int element = queue[at], product = STEPS[row + element];
            if (product == 0 || !factors[product].empty()) continue;
            factors[product] = factors[element];
            factors[product].push_back(row);
            queue.push_back(product);
        }
    return factors;
}

const std::vector<std::vector<int> > FACTORS = factor_elements();

Int product_of(Int left, Int right) {
    const std::vector<int>& rows = FACTORS[right];
    for (unsigned at = 0; at < rows.size(); ++at) left = STEPS[rows[at] + left];
    return left;
}

bool is_losing(Int element) {
    return std::find(P_PORTION.begin(), P_PORTION.end(), int(element)) != P_PORTION.end();
}"""

_CPP_SUM = Template("""// Any number of parts, one after another.
bool is_p(const std::vector<Int>& numbers) {
    const unsigned width = $width;
    if (numbers.size() % width != 0) refuse("$expected");
    Int product = 0;
    for (unsigned long at = 0; at < numbers.size(); at += width)
        product = product_of(product, element_of($items));
    return is_losing(product);
}""")


def cpp_monoid(monoid: Monoid) -> list[str]:
    tables = [
        f"const std::vector<int> {name} = unpack_values({monoid.packed(values)});"
        for name, values in monoid.tables.items()
    ]
    constants, lines = [f"// {_STEPS}", f"const int ORDER = {monoid.order};"], ["Int element_at(Int n) {"]
    if monoid.has_holes:
        lines.append(f'    if (ELEMENTS[n] == ORDER) refuse("{_HOLE}");')
    if monoid.start is None:
        lines.append("    return ELEMENTS[n];")
    else:
        constants.append(f"const int START = {monoid.start}, PERIOD = {len(monoid.elements) - monoid.start};")
        lines.append("    return ELEMENTS[n < START ? n : START + (n - START) % PERIOD];")
    unpack = _CPP_UNPACK.substitute(width=monoid.width, digits=DIGITS)
    return [unpack, "\n".join([*constants, *tables]), _CPP_PRODUCT, "\n".join([*lines, "}"])]


def cpp_sum(width: int, expected: str, *, function_only: bool) -> list[str]:
    """A caller may also give one part as plain arguments."""
    items = ", ".join(f"numbers[at + {index}]" if index else "numbers[at]" for index in range(width))
    code = [_CPP_SUM.substitute(width=width, expected=expected, items=items)]
    if function_only:
        names = [f"x{index + 1}" for index in range(width)]
        parameters = ", ".join(f"Int {name}" for name in names)
        code.append(f"bool is_p({parameters}) {{ return is_losing(element_of({', '.join(names)})); }}")
    return code
