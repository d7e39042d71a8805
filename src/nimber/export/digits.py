"""The text with which a program writes numbers as digits for an automaton, in Python and in C++98."""

from __future__ import annotations

from itertools import islice
from textwrap import fill
from typing import NamedTuple

from nimber.export.cpp_expressions import Expressions
from nimber.model.errors import LimitError
from nimber.model.phrases import phrase
from nimber.proof.numeration import Numeration

_PYTHON = '''def places_of(numbers):
    """The weight of each place from the highest, and the symbol that the numbers' digits spell there."""
    numbers, largest = list(numbers), max(numbers)
    while len(WEIGHTS) <= PADDING or WEIGHTS[-1 - PADDING] <= largest:
        WEIGHTS.append(sum(factor * weight for factor, weight in zip(FACTORS, reversed(WEIGHTS))))
    for weight in reversed(WEIGHTS[: bisect.bisect(WEIGHTS, largest) + PADDING]):
        symbol = 0
        for track, number in enumerate(numbers):
            digit, numbers[track] = divmod(number, weight)
            symbol = symbol * RADIX + digit
        yield weight, symbol'''

_CPP = """struct Place {
    Int weight;
    int symbol;
};

// Each place from the highest, with the symbol that the digits of the numbers spell there.
std::vector<Place> places_of(std::vector<Int> numbers) {
    static std::vector<Int> weights(WEIGHTS, WEIGHTS + ORDER);
    for (int i = int(weights.size()); i <= PLACES; ++i) {
        weights.push_back(0);
        for (int back = 1; back <= ORDER; ++back) weights[i] += FACTORS[back - 1] * weights[i - back];
    }
    int count = PADDING;
    for (std::size_t track = 0; track < numbers.size(); ++track)
        while (weights[count - PADDING] <= numbers[track])
            if (++count > PLACES) refuse(TOO_LARGE);
    std::vector<Place> places(count);
    for (int i = 0; i < count; ++i) {
        Place& place = places[i];
        place.weight = weights[count - 1 - i];
        for (std::size_t track = 0; track < numbers.size(); ++track)
            for (place.symbol *= RADIX; numbers[track] >= place.weight; numbers[track] -= place.weight) ++place.symbol;
    }
    return places;
}"""


def cpp_array(declaration: str, values: list[object]) -> str:
    braces = str(values).replace("[", "{").replace("]", "}")
    return fill(f"const {declaration} = {braces};", 110, subsequent_indent="    ")


def python_list(name: str, value: object) -> str:
    return fill(f"{name} = {value}", 110, subsequent_indent="    ")


class Digits(NamedTuple):
    """`places_of` puts `padding` zeros in front. It may be given numbers with `spare` more digits than the input's."""

    numeration: Numeration
    padding: int = 0
    spare: int = 0

    def places(self, writer: Expressions) -> int:
        places = self.numeration.length(writer.largest) + self.padding + self.spare
        if next(islice(self.numeration.weights(), places + 1, None)) > writer.most // 2:
            raise LimitError(phrase("the values of this law may pass 127 bits, so it needs --target python"))
        return places

    def python(self) -> list[str]:
        numeration = self.numeration
        values = f"{numeration.radix}, {numeration.factors}, {list(numeration.start)}, {self.padding}"
        return [f"RADIX, FACTORS, WEIGHTS, PADDING = {values}", _PYTHON]

    def cpp(self, writer: Expressions, narrow: Expressions | None) -> list[str]:
        """`narrow` is for a compiler that has no 128-bit integers."""
        numeration, places = self.numeration, str(self.places(writer))
        if narrow is not None:
            places = f"sizeof(Int) > 8 ? {places} : {self.places(narrow)}"
        constants = [
            f"const int RADIX = {numeration.radix}, ORDER = {len(numeration.factors)};",
            cpp_array("int FACTORS[]", list(numeration.factors)),
            cpp_array("long long WEIGHTS[]", list(numeration.start)),
            f"const int PLACES = {places}, PADDING = {self.padding};",
        ]
        return ["\n".join(constants), _CPP]
