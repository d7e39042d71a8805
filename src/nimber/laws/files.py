"""A law as JSON, and back. Reading trusts nothing: a file holds claims, and `verified` proves them again."""

from __future__ import annotations

import json
from contextlib import suppress
from math import prod
from typing import Any, NamedTuple

from nimber.arith.decimal import nested_decimals
from nimber.formats import stored
from nimber.formats.numbers import read_number
from nimber.laws.by_automaton import AutomatonLaw
from nimber.laws.by_quotient import PartialLaw, QuotientLaw
from nimber.laws.fields import Fields, integers
from nimber.laws.kinds import KINDS, law_of
from nimber.laws.law import Checked, Finding, ProvedLaw, Unknown
from nimber.laws.list_files import ClaimedList, claimed_list, list_contents, passed_again
from nimber.laws.lists import ListFinding, ListLaw, ProvedList, UnknownList
from nimber.laws.tables import filler_for, first_cell, mistakes
from nimber.model.budget import OutOfBudget, bounded, current
from nimber.model.errors import InputError, RefutedError
from nimber.model.game import part_text
from nimber.model.phrases import phrase
from nimber.proof.certify import BySpelling, Claim, Corollary, certify
from nimber.proof.list_statement import ListStatement
from nimber.proof.prover import Unproved
from nimber.proof.quotients import QuotientClaim
from nimber.proof.statement import Statement
from nimber.rules.evaluator import TreeGame
from nimber.rules.family import Family
from nimber.rules.list_family import ListFamily, has_any_length
from nimber.rules.parser import parse_rule
from nimber.rules.printer import rule_text
from nimber.rules.tree import Expr

VERSION = 4
"""A law is written in the least version that holds it, so that the most releases read it."""
_VERSION_OF_LISTS, _VERSION_OF_NUMERATIONS, _VERSION_OF_QUOTIENTS = 2, 3, 4
_LONGEST_SIDE = 1 << 40


class Claimed(NamedTuple):
    """What a file that says `proved` claims: `claim` and `parts_formula` for `parts`, and `formula` for all."""

    statement: Statement
    formula: Expr | None
    parts: Statement
    parts_formula: Expr | None
    claim: Claim | None


class ClaimedPartial(NamedTuple):
    """What a file that says `partial` claims."""

    statement: Statement
    top: int
    claim: QuotientClaim


def in_its_own_spelling(law: ProvedLaw) -> ProvedLaw | None:
    """A law that came from another spelling, proved afresh for this one; None if that fails. Any other, as it is."""
    if law.proof.parts.original is None:
        return law
    with bounded(), suppress(RefutedError, InputError, OutOfBudget):
        if isinstance(again := verified(_written(law), phrase("the law")), ProvedLaw):
            return again
    return None


def law_text(law: Finding | ListFinding | PartialLaw) -> str:
    """A law that `verified` would refuse in the user's spelling keeps the one that it was proved for."""
    if isinstance(law, ProvedLaw) and law.proof.parts.original is not None and in_its_own_spelling(law) is None:
        return _written(law_of(law.proof.parts.original))
    return _written(law)


def _written(law: Finding | ListFinding | PartialLaw) -> str:
    if isinstance(law, ProvedList) and isinstance(law.proof.evidence, BySpelling):
        law = ProvedList(law.proof.evidence.premise)  # Its plan speaks of the clauses and loops of that spelling.
    if (tree := law.statement.tree) is None:
        raise InputError(phrase("a law file holds the rule as text, and {opacity}", opacity=law.statement.game.opacity))
    if isinstance(law, Unknown | UnknownList):
        raise InputError(phrase("there is no law to save"))
    contents = {
        "rule": rule_text(tree.written),
        "params": {name: nested_decimals(value) for name, value in tree.params.items()},
        "misere": tree.misere,
        "signed": tree.signed,
        "start": law.statement.family.start,
    }
    if isinstance(law, ListLaw):
        claim = {"grundy": law.statement.grundy, "verdict": law.verdict, "formula": law.shown.text}
        sealed = stored.sealed("law", _VERSION_OF_LISTS, contents | claim | list_contents(law))
    else:
        sealed = stored.sealed("law", _version_of(law), contents | _fixed_contents(law))
    return "{\n" + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in sealed.items()) + "\n}\n"


def _version_of(law: ProvedLaw | Checked | PartialLaw) -> int:
    if isinstance(law, QuotientLaw | PartialLaw):
        return _VERSION_OF_QUOTIENTS
    automaton = law.proof.evidence.automaton if isinstance(law, AutomatonLaw) else None
    return 1 if automaton is None or automaton.numeration.is_classic else _VERSION_OF_NUMERATIONS


def _fixed_contents(law: ProvedLaw | Checked | PartialLaw) -> dict[str, Any]:
    family = law.statement.family
    certificate = None
    if isinstance(law, QuotientLaw | PartialLaw):
        certificate = law.stored()
    elif isinstance(law, ProvedLaw):
        certificate = law.stored()
        if family.heaps is not None and law.proof.parts is law.proof and law.statement.base is not law.statement:
            certificate["whole"] = True  # The heaps were proved together, though they add by xor.
    return {
        "arity": family.arity,
        "heaps": family.heaps,
        "grundy": law.statement.grundy,
        "verdict": law.verdict,
        "formula": None if law.shown is None else law.shown.text,
        "max": [size - 1 for size in law.box],
        "certificate": certificate,
    }


def read_law(text: str, name: str) -> tuple[Claimed | Checked | ClaimedList | ClaimedPartial, bool]:
    """What a law file claims, and whether the file still has the checksum that it was written with."""
    contents = stored.opened(text, "law", VERSION, name)
    try:
        return _claimed(Fields(contents)), contents.get("checksum") == stored.checksum(contents)
    except (InputError, RecursionError) as error:
        raise InputError(phrase("{name} is damaged: {error}", name=name, error=error)) from None


def verified(text: str, name: str) -> ProvedLaw | Checked | ListLaw | PartialLaw:
    """The law in a file, once it has passed. Nothing is guessed. Otherwise `RefutedError` gives the reason."""
    claimed, untouched = read_law(text, name)
    try:
        law: ProvedLaw | Checked | ListLaw | PartialLaw
        if isinstance(claimed, ClaimedList):
            law = passed_again(claimed)
        elif isinstance(claimed, ClaimedPartial):
            law = _partial_again(claimed)
        else:
            law = _checked_again(claimed) if isinstance(claimed, Checked) else _proved_again(claimed)
        if not untouched:
            raise RefutedError(phrase("it was edited after it was written, so its checksum is wrong"))
    except RefutedError as error:
        raise RefutedError(phrase("{name} is refused: {error}", name=name, error=error)) from None
    return law


def _number(value: Any) -> Any:
    return tuple(map(_number, value)) if isinstance(value, list) else read_number(str(value))


def _game(fields: Fields) -> TreeGame:
    text = fields.get("rule", str)
    params = {name: _number(value) for name, value in fields.get("params", dict).items()}
    game = TreeGame(parse_rule(text), text, params, **{key: fields.get(key, bool) for key in ("misere", "signed")})
    game.refuse_shape("law")
    return game


def _list_statement(fields: Fields) -> ListStatement:
    game, start = _game(fields), fields.get("start", str, optional=True)
    if not has_any_length(game, start):
        raise InputError(phrase("it has 'lists', but its positions are neither lists nor words"))
    return ListStatement(ListFamily(game, start=start), grundy=fields.get("grundy", bool))


def _statement(fields: Fields) -> Statement:
    counts = {key: fields.get(key, int, optional=True) for key in ("arity", "heaps")}
    family = Family(_game(fields), start=fields.get("start", str, optional=True), **counts)
    return Statement(family, grundy=fields.get("grundy", bool))


def _formula(fields: Fields, statement: Statement) -> Expr | None:
    text = fields.get("formula", str, optional=True)
    return None if text is None else statement.family.read_formula(text)


def _claimed(fields: Fields) -> Claimed | Checked | ClaimedList | ClaimedPartial:
    if "lists" in fields or fields.get("version", int) == _VERSION_OF_LISTS:
        return claimed_list(fields, _list_statement(fields))
    statement = _statement(fields)
    formula = _formula(fields, statement)
    if (verdict := fields.get("verdict", str)) == "checked":
        box = tuple(top + 1 for top in integers(fields.get("max", list), "'max'", _LONGEST_SIDE))
        if formula is None or len(box) != len(statement.names):
            raise InputError(phrase("a checked law needs a formula, and a 'max' for each name"))
        return Checked(statement, statement.shown(formula), box)
    if verdict == "partial":
        return _claimed_partial(fields, statement)
    if verdict != "proved":
        raise InputError(phrase("its verdict is {verdict!r}", verdict=verdict[:40]))
    certificate = Fields(fields.get("certificate", dict))
    if (quotient := QuotientLaw.load(certificate, statement)) is not None:  # It is about sums, and needs no base.
        return Claimed(statement, formula, statement, None, quotient)
    if statement.base is None:
        raise InputError(phrase("its rule is not one that nimber can prove a law of"))
    about_itself = "whole" in certificate or ("period" in certificate and statement.is_one_heap)
    parts = statement if about_itself else statement.base
    claims = (kind.load(certificate, parts) for kind in KINDS.values())
    claim = next((claim for claim in claims if claim is not None), None)
    return Claimed(statement, formula, parts, _formula(certificate, parts) if "formula" in certificate else None, claim)


def _claimed_partial(fields: Fields, statement: Statement) -> ClaimedPartial:
    tops = integers(fields.get("max", list), "'max'", _LONGEST_SIDE)
    claim = QuotientLaw.load(Fields(fields.get("certificate", dict)), statement)
    if claim is None or len(tops) != len(statement.family.names) or len(set(tops)) != 1:
        raise InputError(phrase("a partial law needs a quotient, and the same 'max' for each name"))
    if statement.grundy or statement.parameters or fields.get("formula", str, optional=True) is not None:
        raise InputError(phrase("a partial law has no formula, no Grundy values and no symbolic parameter"))
    return ClaimedPartial(statement, tops[0], claim)


def _partial_again(claimed: ClaimedPartial) -> PartialLaw:
    try:
        return PartialLaw(*claimed)
    except Unproved as failure:
        raise RefutedError(phrase("its proof fails: {failure}", failure=failure)) from None


def _checked_again(law: Checked) -> Checked:
    current().reserve(32 * prod(law.box), phrase("the table"))
    wrong, failed = mistakes(law.shown.tree, law.statement, filler_for(law.statement).fill(law.box))
    if (cell := first_cell(wrong | failed)) is not None:
        raise RefutedError(phrase("its formula is wrong at {position}", position=part_text(cell)))
    return law


def _proved_again(claimed: Claimed) -> ProvedLaw:
    if claimed.claim is None:
        raise RefutedError(phrase("its certificate is empty"))
    try:
        proof = certify(claimed.parts, claimed.claim)
    except Unproved as failure:
        reason = str(failure)
        if failure.flaws is not None and failure.place is not None:
            reason = phrase("{failure} at {position}", failure=failure, position=part_text(failure.place))
        raise RefutedError(phrase("its proof fails: {failure}", failure=reason)) from None
    try:
        proof = certify(claimed.parts, Corollary(proof, claimed.parts_formula))
    except Unproved:
        raise RefutedError(phrase("the formula and the automaton of its certificate differ")) from None
    try:
        return law_of(certify(claimed.statement, Corollary(proof, claimed.formula)))
    except Unproved:
        raise RefutedError(phrase("its formula does not follow from its certificate")) from None
