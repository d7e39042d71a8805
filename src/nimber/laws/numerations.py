"""A numeration in a law file: `numeration` is the pair [a, b] for a classic one, or else the factors of `weights`."""

from __future__ import annotations

from contextlib import suppress
from typing import Any

from nimber.laws.fields import Fields, integers
from nimber.model.errors import InputError
from nimber.model.phrases import phrase
from nimber.proof.numeration import Numeration

_LARGEST_RADIX, _LARGEST_WEIGHT, _HIGHEST_ORDER = 64, 1 << 20, 16


def stored_numeration(numeration: Numeration) -> dict[str, Any]:
    if numeration.is_classic:
        return {"numeration": [*numeration.factors, 0][:2]}
    return {"numeration": list(numeration.factors), "weights": list(numeration.start)}


def loaded_numeration(machine: Fields) -> Numeration:
    factors = integers(machine.get("numeration", list), phrase("the numeration"), _LARGEST_RADIX, least=-_LARGEST_RADIX)
    with suppress(ValueError):
        if "weights" in machine:
            start = integers(machine.get("weights", list), "'weights'", _LARGEST_WEIGHT)
            if (
                0 < len(start) <= _HIGHEST_ORDER
                and (found := Numeration(*factors, start=start)).radix <= _LARGEST_RADIX
            ):
                return found
        elif len(factors) == 2 and 0 <= factors[1] <= factors[0]:
            return Numeration(*factors) if factors[1] else Numeration(factors[0])
    raise InputError(phrase("its numeration is not one that nimber has"))
