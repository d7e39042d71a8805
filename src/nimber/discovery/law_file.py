"""A law as JSON, and back. Reading trusts nothing: it only builds the claim that `verifying` then proves."""

from __future__ import annotations

import json
from typing import Any

import numpy as np

from nimber.arith.decimal import nested_decimals
from nimber.discovery.families import Derivation
from nimber.discovery.law import Certificate, Finding
from nimber.discovery.subject import Subject
from nimber.formats import stored
from nimber.formats.numbers import read_number
from nimber.model.errors import InputError
from nimber.proof.automaton import Automaton, TooLarge, from_table
from nimber.proof.checker import VALUE
from nimber.proof.numeration import Numeration
from nimber.proof.periods import Periodic
from nimber.rules.evaluator import TreeGame, tree_of
from nimber.rules.family import Family
from nimber.rules.parser import parse_rule
from nimber.rules.printer import expr_text, rule_text
from nimber.rules.tree import Expr

VERSION = 1


def _text(formula: Expr | None) -> str | None:
    return None if formula is None else expr_text(formula)


def law_text(law: Finding) -> str:
    family, certificate = law.family, law.certificate
    if (tree := tree_of(family.game)) is None:
        raise InputError("a law file holds the rule as text, and this Python function is opaque")
    if law.verdict == "unknown":
        raise InputError("there is no law to save")
    proof: dict[str, Any] | None = None
    if certificate is not None and certificate.period is not None:
        proof = {"preperiod": certificate.period.preperiod, "period": certificate.period.period}
    elif certificate is not None:
        proof = {"formula": _text(certificate.formula), "automaton": None}
        if (automaton := certificate.automaton) is not None:
            table, accepting = automaton.table.tolist(), np.flatnonzero(automaton.accepting).tolist()
            proof["automaton"] = {"numeration": list(automaton.numeration), "next": table, "accepting": accepting}
    contents = {
        "rule": rule_text(tree.written),
        "params": {name: nested_decimals(value) for name, value in tree.params.items()},
        "misere": tree.misere,
        "signed": tree.signed,
        "start": family.start,
        "arity": family.arity,
        "heaps": family.heaps,
        "grundy": law.grundy,
        "verdict": law.verdict,
        "formula": _text(law.formula),
        "max": [size - 1 for size in law.box],
        "certificate": proof,
    }
    lines = (
        f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in stored.sealed("law", VERSION, contents).items()
    )
    return "{\n" + ",\n".join(lines) + "\n}\n"


def read_law(text: str, name: str) -> tuple[Finding, bool]:
    """The claim in a law file, and whether the file still has the checksum that it was written with."""
    contents = stored.opened(text, "law", VERSION, name)
    try:
        return _claim(contents), contents.get("checksum") == stored.checksum(contents)
    except (InputError, TooLarge, RecursionError) as error:
        raise InputError(f"{name} is damaged: {str(error) or 'it is too large'}") from None


def _field(contents: Any, key: str, kind: type, *, optional: bool = False) -> Any:
    if not isinstance(contents, dict) or key not in contents:
        raise InputError(f"it has no {key!r}")
    if type(contents[key]) is not kind and not (optional and contents[key] is None):
        raise InputError(f"its {key!r} is not a {kind.__name__}")
    return contents[key]


def _integers(values: Any, what: str, below: int) -> list[int]:
    if not isinstance(values, list) or not all(type(value) is int and 0 <= value < below for value in values):
        raise InputError(f"{what} must be a list of whole numbers below {below}")
    return values


def _number(value: Any) -> Any:
    return tuple(map(_number, value)) if isinstance(value, list) else read_number(str(value))


def _claim(contents: dict[str, Any]) -> Finding:
    text = _field(contents, "rule", str)
    params = {name: _number(value) for name, value in _field(contents, "params", dict).items()}
    game = TreeGame(
        parse_rule(text), text, params, **{key: _field(contents, key, bool) for key in ("misere", "signed")}
    )
    counts = {key: _field(contents, key, int, optional=True) for key in ("arity", "heaps")}
    family = Family(game, start=_field(contents, "start", str, optional=True), **counts)
    subject = Subject(family, grundy=_field(contents, "grundy", bool))
    written = _field(contents, "formula", str, optional=True)
    formula = None if written is None else family.read_formula(written)
    if (verdict := _field(contents, "verdict", str)) == "checked":
        box = tuple(top + 1 for top in _integers(_field(contents, "max", list), "'max'", 1 << 40))
        if formula is None or len(box) != len(subject.names):
            raise InputError("a checked law needs a formula, and a 'max' for each name")
        return Finding(family, subject.grundy, "checked", formula, box=box)
    if verdict != "proved":
        raise InputError(f"its verdict is {verdict[:40]!r}")
    proof, base = _field(contents, "certificate", dict), Derivation(subject).base
    if base is None:
        raise InputError("its rule is not one that nimber can prove a law of")
    if "period" in proof:
        start, length = _integers([_field(proof, key, int) for key in ("preperiod", "period")], "a period", 1 << 40)
        claim = Certificate(base.grundy, period=Periodic(start, length, 0, np.zeros(0)))
        return Finding(family, subject.grundy, "proved", formula, certificate=claim)
    written, machine = _field(proof, "formula", str, optional=True), _field(proof, "automaton", dict, optional=True)
    certificate = Certificate(
        base.grundy,
        None if machine is None else _automaton(machine, (*base.names, *[VALUE] * base.grundy)),
        None if written is None else base.family.read_formula(written),
        whole=base.family.heaps is not None,
    )
    return Finding(family, subject.grundy, "proved", formula, certificate=certificate)


def _automaton(machine: dict[str, Any], tracks: tuple[str, ...]) -> Automaton:
    pair = _integers(_field(machine, "numeration", list), "the numeration", 64)
    if len(pair) != 2 or pair[1] > pair[0] or sum(pair) < 2:
        raise InputError("its numeration is not one that nimber has")
    numeration, rows = Numeration(*pair), _field(machine, "next", list)
    symbols = numeration.radix ** len(tracks)
    if not rows or any(len(_integers(row, "each row of 'next'", len(rows))) != symbols for row in rows):
        raise InputError(f"each state of its automaton needs {symbols} transitions")
    accepting = np.zeros(len(rows), np.bool_)
    accepting[_integers(_field(machine, "accepting", list), "'accepting'", len(rows))] = True
    return from_table(numeration, tracks, np.array(rows), accepting)
