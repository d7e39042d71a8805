"""Numbers as people write them, always read exactly."""

import re
from collections.abc import Iterable
from math import log10

from nimber.arith.decimal import brief, from_decimal
from nimber.formats.text import clipped, plain, unquoted
from nimber.model import limits
from nimber.model.budget import current
from nimber.model.errors import InputError, LimitError
from nimber.model.phrases import phrase

_DIGITS = r"[0-9]++(?:_[0-9]++|'[0-9]{3}(?![0-9]))*+"
_POWER = rf"(?:{_DIGITS}\*)?{_DIGITS}(?:(?:\^|\*\*){_DIGITS})+"
_SCIENTIFIC = r"[0-9]+(?:\.[0-9]+)?[eE]\+?[0-9]+"
_TERM = rf"{_POWER}|{_SCIENTIFIC}|{_DIGITS}"
_NUMBER = rf"-?(?:(?:{_POWER}|{_SCIENTIFIC})(?:[-+](?:{_TERM}))*|[0-9]+\.(?:00?|0{{4,}})|{_DIGITS})"
_SEPARATORS = r"[\s,;|()\[\]]+"
_THOUSANDS = r"[1-9][0-9]{0,2}(?:[,\xa0][0-9]{3})+"
_PADDED = r"(?<![\w^*.])[1-9][0-9]{0,2}([,\xa0 ])(?:[0-9]{3}\1){0,20}0[0-9]{2}(?:\1[0-9]{3})*(?![0-9])"


def is_number(word: str) -> bool:
    return word.isascii() and (word.isdigit() or re.fullmatch(_NUMBER, word) is not None)


def read_number(word: str) -> int:
    """One integer.

    >>> [read_number(word) for word in ("1_000", "2**64-1", "10^3+7", "1e18", "2*10^5")]
    [1000, 18446744073709551615, 1007, 1000000000000000000, 200000]
    """
    if word.isascii() and word.isdigit():
        return _integer(word)
    if not is_number(word):
        raise InputError(_why_not(word))
    if len(re.findall(r"[-+^]|\*\*", word)) > limits.NESTING:
        raise LimitError(phrase("a number passes the limit of {limit} operators", limit=limits.NESTING))
    terms = re.findall(f"([-+]?)({_TERM})", word if "e" in word.lower() else word.partition(".")[0])
    return sum(_term(term) * (-1 if sign == "-" else 1) for sign, term in terms)


def _why_not(word: str) -> str:
    shown = word if len(word) < 60 else word[:57] + "..."
    left, plus, right = word.partition("+")
    if plus and len(word) < 60 and is_number(left) and right.isascii() and right.isdigit():
        total = brief(read_number(left) + int(right))
        return phrase(
            "{word} could be one number or a sum of two positions: write {total} for the number, or {left} + "
            "{right} for the sum",
            word=word,
            total=total,
            left=left,
            right=right,
        )
    if re.fullmatch(r"[1-9][0-9]{0,2}(?:[.,][0-9]{3})+", shown):
        return phrase(
            "{word} could have a decimal mark, or marks between its thousands: write it without them", word=word
        )
    if re.fullmatch(r"[^\W\d]\w*=.*", word):
        return phrase(
            "{shown} is not a number: a parameter needs its own -p, and a set its quotes, as in -p 'S={{1,3,4}}'",
            shown=shown,
        )
    if re.match(r"-+[a-zA-Z]{2}", word):
        return phrase("{shown!r} is not a number: an option starts with two plain hyphens", shown=shown)
    return phrase("{shown!r} is not a whole number: write it like 12, 1_000, 1e18, 10^100 or 2**64-1", shown=shown)


def _limit(digits: float) -> None:
    if digits > limits.DIGITS:
        raise LimitError(phrase("a number passes the limit of {limit:,} digits", limit=limits.DIGITS))


def _integer(digits: str) -> int:
    digits = digits.replace("_", "").replace("'", "")
    _limit(len(digits))
    return from_decimal(digits)


def _power(base: int, exponent: int) -> int:
    if base > 1:
        _limit(min(exponent, 10 * limits.DIGITS) * log10(base))
        current().tick(exponent)
    result: int = base ** (exponent if base > 1 else min(exponent, 1))
    return result


def _term(term: str) -> int:
    if match := re.fullmatch(r"([0-9]+)(?:\.([0-9]+))?[eE]\+?([0-9]+)", term):
        fraction = (match[2] or "").rstrip("0")
        if (exponent := _integer(match[3]) - len(fraction)) < 0:
            raise InputError(phrase("{term} is not a whole number", term=term))
        value = _integer(match[1] + fraction) * _power(10, exponent)
        # Programs write the +. They keep 15 digits at best, and spreadsheets cut numbers short from 10^11.
        if "+" in term and fraction and value >= (10**11 if len(match[2]) < _integer(match[3]) else 10**15):
            raise InputError(
                phrase("{term} may have lost digits: write the number in full, or without the +", term=clipped(term))
            )
        return value
    factor, _, tower = term.replace("**", "^").rpartition("*")
    *bases, value = map(_integer, tower.split("^"))
    for base in reversed(bases):
        value = _power(base, value)
    return _integer(factor or "1") * value


def split_words(text: str) -> list[str]:
    """Split at spaces, commas, semicolons, bars and brackets. Quotes around a word are dropped."""
    if (inner := text.strip()).startswith("{") and inner.endswith("}"):
        text = inner[1:-1]
    return list(filter(None, (word.strip("\"'") for word in re.split(_SEPARATORS, text))))


def _ambiguous(grouped: str) -> InputError:
    groups, more = re.findall("[0-9]+", grouped[:59]), "..." if len(grouped) > 59 else ""
    one, several = "".join(groups) + more, ", ".join(str(int(group)) for group in groups) + more
    shown = grouped[:59].replace("\xa0", " ") + more + (phrase(" (with a no-break space)") if "\xa0" in grouped else "")
    return InputError(
        phrase(
            "{shown} could be one number or several: write {one} for one, or '{several}' for several",
            shown=shown,
            one=one,
            several=several,
        )
    )


def _refuse_padded(text: str) -> None:
    """In `1,000` and `1 000`, the zeros show that a count of numbers cannot settle it."""
    if match := re.search(_PADDED, text):
        raise _ambiguous(match[0])


def ungrouped(cell: str) -> str:
    """A cell that is known to hold one number, less the marks between its thousands."""
    return re.sub("[^0-9]", "", cell) if re.fullmatch(_THOUSANDS, cell) else cell


def row_words(text: str, width: int | None = None) -> list[str]:
    """The words of a position or a row. If it must have `width` numbers, that settles `100,200`.

    >>> row_words('"1,200",5'), row_words("(100,200)", 2)
    (['1200', '5'], ['100', '200'])
    """
    if text.isascii() and text.replace(" ", "").isdigit() and " 0" not in text:
        return text.split()
    if '"' in text:
        text = re.sub(f'"({_THOUSANDS})"', lambda match: ungrouped(match[1]), unquoted(text))
    if numbering := re.match(r"\s*([0-9]{1,9}\))\s*[0-9(\[]", text):
        raise InputError(
            phrase(
                "{numbering} looks like the number of the line, and not part of the position: remove it",
                numbering=numbering[1],
            )
        )
    _refuse_padded(text)
    words = split_words(text)
    grouped = re.search(rf"(?<![\w^*.]){_THOUSANDS}(?![\w^*.])" if "\xa0" in text else _lone(_THOUSANDS), text)
    if grouped and len(words) != width and ("\xa0" in grouped[0] or re.search(_lone(_THOUSANDS), text)):
        raise _ambiguous(grouped[0])
    if len(words) != width and re.search(r'(?:^|[,;|])[ "]*[,;|]', text.strip(" |").rstrip(',; "')):
        raise InputError(phrase("a number is missing between the separators of {text!r}", text=clipped(text)))
    if len(words) != width and ";" in text.rstrip("; ") and re.search(r"(?:^|;) *[0-9]+,[0-9]+ *(?:;|$)", text):
        raise InputError(
            phrase(
                "{text!r} has semicolons, so its commas could be decimal marks: keep to one of the two",
                text=clipped(text),
            )
        )
    return words


def _lone(number: str) -> str:
    return rf"(?<![\w,^*.]){number}(?![\w^*.]|,[0-9])"


def read_numbers(text: str) -> list[int]:
    """A list in which commas are expected, such as the value of `--max`. An item may be `lo..hi`.

    >>> read_numbers("(100,200)"), read_numbers("1, 4..6")
    ([100, 200], [1, 4, 5, 6])
    """
    _refuse_padded(text)
    if "\xa0" in text and (grouped := re.search(_THOUSANDS, text)):
        raise _ambiguous(grouped[0])
    numbers: list[int] = []
    size = 0
    for word in split_words("..".join(piece.strip() for piece in text.split(".."))):
        first, dots, last = word.partition("..")
        low = read_number(first)
        if (high := read_number(last) if dots else low) < low:
            raise InputError(phrase("{word} holds no number: a range is written lo..hi", word=clipped(word)))
        if (size := size + 1 + (high - low) * (1 + (max(high, -low).bit_length() // 64) ** 2)) > limits.ITEMS:
            raise LimitError(
                phrase(
                    "{word} passes the limit of {limit:,} items, where long numbers count more",
                    word=clipped(word),
                    limit=limits.ITEMS,
                )
            )
        numbers += range(low, high + 1)
    return numbers


def read_size(text: str) -> int:
    """A size in bytes. A bare number counts megabytes.

    >>> read_size("1.5G"), read_size("200")
    (1610612736, 209715200)
    """
    match = re.fullmatch(r"([0-9]{1,20}(?:\.[0-9]{1,9})?) *(?:([kmgt])i?)?(b?)", unquoted(text).strip().lower())
    if not match or not float(match[1]):
        raise InputError(phrase("{text!r} is not a size: write it like 500M or 4G", text=text))
    return max(1, int(float(match[1]) * 1024 ** "bkmgt".index(match[2] or match[3] or "m")))


def grid_size(text: str) -> tuple[int, int] | None:
    """The rows and columns, if `text` is a size.

    >>> grid_size("5x7"), grid_size("5 × 7"), grid_size("5x7.txt")
    ((5, 7), (5, 7), None)
    """
    match = re.fullmatch(r"(-?[0-9]+) *[xX*] *(-?[0-9]+)", unquoted(plain(text)).strip())
    return None if match is None else (read_number(match[1]), read_number(match[2]))


def read_parameters(settings: Iterable[str]) -> dict[str, int | tuple[int, ...]]:
    """
    >>> read_parameters(["m=3", "S = 2,5", "T='1..3'"])
    {'m': 3, 'S': (2, 5), 'T': (1, 2, 3)}
    """
    params: dict[str, int | tuple[int, ...]] = {}
    for setting in map(plain, settings):
        name, _, text = (piece.strip(" \t'\"") for piece in setting.partition("="))
        if not name.isidentifier() or not text:
            raise InputError(
                phrase("a parameter is set like -p m=3 or -p S=2,5, not {setting!r}", setting=clipped(setting))
            )
        if name in params:
            raise InputError(phrase("the parameter {name} is set twice", name=name))
        params[name] = read_setting(text)
    return params


def read_setting(text: str, *, braces: bool = False) -> int | tuple[int, ...]:
    """The value of a parameter. With `braces`, `{3}` is a set of one number."""
    values = read_numbers(text)
    listed = "," in text or ".." in text or (braces and "{" in text)
    return values[0] if len(values) == 1 and not listed else tuple(values)
