"""Fitting a law to another spelling of its game: what its parameters stand for, and why it does not fit."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from itertools import islice, product
from typing import TypeVar

from nimber.laws.kinds import law_of
from nimber.laws.law import ProvedLaw
from nimber.laws.lists import ProvedList
from nimber.model.budget import OutOfWork, current, work_to_share
from nimber.model.errors import InputError
from nimber.model.game import Ruleset
from nimber.model.phrases import phrase
from nimber.proof.certify import ByPieces, BySpelling, Corollary, ListProof, Proof, Respelling, certify
from nimber.proof.list_checker import within_the_method
from nimber.proof.list_statement import ListStatement
from nimber.proof.pieces.heaps import pieces_of
from nimber.proof.prover import Unproved
from nimber.proof.renaming import Values, renamed
from nimber.proof.same_moves import COMPARISON_OUT_OF_TIME, Differs
from nimber.proof.spellings import is_renaming, scope_of
from nimber.proof.statement import Statement
from nimber.rules.binding import bind, integer_params
from nimber.rules.constants import constants
from nimber.rules.family import Family
from nimber.rules.list_family import ListFamily, has_any_length
from nimber.rules.printer import rule_text
from nimber.rules.tree import Name, Num
from nimber.solver.differences import Comparison

T = TypeVar("T")

_MOST_SETTINGS, _MOST_PROOFS = 500, 12
_SHARE, _LEAST_SECONDS = 0.8, 10.0


class OtherGame(Exception):
    """The rules differ, and the message says where."""


def respelled(game: Ruleset, law: ProvedLaw | ProvedList, start: str | None) -> list[ProvedLaw | ProvedList]:
    """`law` in the names of `game`: that of single parts, and then that of a family, if `start` opens the same one.

    Raises `OtherGame`, or `Unproved` where it is not known whether they are the same.
    """
    try:
        with current().share(max(_SHARE * work_to_share(), _LEAST_SECONDS)):
            return [_of_lists(game, law, start)] if isinstance(law, ProvedList) else [*_of_numbers(game, law, start)]
    except OutOfWork:
        raise Unproved(COMPARISON_OUT_OF_TIME) from None


def _of_numbers(game: Ruleset, law: ProvedLaw, start: str | None) -> Iterator[ProvedLaw]:
    premise = law.proof.parts
    theirs = premise.statement.family
    width = len(theirs.names) if theirs.heaps is None else 1
    if game.letters is not None or not game.takes(width):
        raise _other_header(game, ", ".join(theirs.names) if theirs.heaps is None else theirs.game.signature)
    family = Family(game, arity=None if game.rest is None else width, heaps=theirs.heaps)
    statement = _statement(Statement, family, premise.statement.grundy)
    values, parts = _fitted(statement, premise.statement, partial(_carried, statement, premise), width)
    yield law_of(parts)
    whole = law.statement.family
    if premise is not law.proof and (whole.start is None or start is not None):
        with suppress(Unproved, InputError):  # The law of a family follows from that of its parts when it is needed.
            arity = family.arity if whole.start is None else whole.arity
            ours = Family(game, start=whole.start and start, arity=arity, heaps=whole.heaps)
            statement = Statement(ours, grundy=law.statement.grundy)
            formula = law.shown and renamed(law.shown.tree, scope_of(statement, law.statement, values))
            yield law_of(certify(statement, Corollary(parts, formula)))


def _statement(kind: Callable[..., T], family: Family | ListFamily, grundy: bool) -> T:
    if grundy and not family.game.algebra.has_grundy:
        raise OtherGame(phrase("this rule has a goal, and the law's has none"))
    return kind(family, grundy=grundy)


def _other_header(game: Ruleset, signature: str) -> OtherGame:
    return OtherGame(
        phrase("a position is ({ours}) in this rule, but ({theirs}) in the law", ours=game.signature, theirs=signature)
    )


def _carried(statement: Statement, premise: Proof, values: Values) -> Proof:
    return certify(statement, Respelling(premise, values))


def _of_lists(game: Ruleset, law: ProvedList, start: str | None) -> ProvedList:
    premise = law.proof
    while isinstance(premise.evidence, BySpelling):
        premise = premise.evidence.premise
    theirs, opening = premise.statement.game, premise.statement.family.opening
    headers = [(len(each.names), each.rest is None, set(each.letters or "")) for each in (game, theirs)]
    if headers[0] != headers[1]:
        raise _other_header(game, theirs.signature)
    # The law answers for positions under any --start, and is shown in the user's names where that is its own.
    starts = [None if opening is None else rule_text(bind(opening, integer_params(theirs)))]
    if opening is not None and start is not None and has_any_length(game, start):
        starts.insert(0, start)
    statements = [_statement(ListStatement, ListFamily(game, start=each), premise.statement.grundy) for each in starts]

    def prove(values: Values) -> ListProof:
        for statement in statements[:-1]:
            with suppress(Unproved):
                return _list_proof(statement, premise, values)
        return _list_proof(statements[-1], premise, values)

    arity = len(game.names) if game.rest is None else None
    values, proof = _fitted(statements[0], premise.statement, prove, arity, premise.least)
    scope = scope_of(proof.statement, premise.statement, values)
    mentioned = premise.statement.numbers if law.kind == "pieces" else scope
    reads_the_same = law.proof is premise and all(scope[name] == Name(name) for name in mentioned)
    return ProvedList(proof, law.kind, law.reading if reads_the_same else ())


def _list_proof(statement: ListStatement, premise: ListProof, values: Values) -> ListProof:
    """A sum of heaps may be spelled in any way that shows it to be one: then only its heaps are compared."""
    if not isinstance(premise.evidence, ByPieces):
        return certify(statement, Respelling(premise, values))
    of_heap, least = premise.evidence
    scope = scope_of(statement, premise.statement, values)
    with within_the_method(phrase("this rule")):
        heap = pieces_of(statement, least).heap
    of_heaps = {name: scope[name] for name in of_heap.statement.parameters}
    try:
        proof = _carried(heap, of_heap, of_heaps)
    except Differs as found:
        assert heap.tree is not None and of_heap.statement.tree is not None
        place = Comparison(heap.tree, of_heap.statement.tree, of_heaps, 1).worded(found, heap.names)
        raise OtherGame(phrase("on one heap, {difference}", difference=place)) from None
    return certify(statement, Corollary(proof, renamed(premise.shown.tree, scope), least))


def _fitted(
    statement: Statement | ListStatement,
    premise: Statement | ListStatement,
    prove: Callable[[Values], T],
    arity: int | None,
    least: int = 0,
) -> tuple[Values, T]:
    """The first values for the law's parameters that `prove` accepts. The rules are compared on `arity` coordinates."""
    assert statement.tree is not None and premise.tree is not None
    settings = list(islice(_settings(statement, premise, least), _MOST_SETTINGS))
    for values in settings:
        if is_renaming(statement, premise, values):
            return values, prove(values)
    differences: list[tuple[int, str]] = []
    doubts: list[Unproved] = []
    proofs, names = 0, ", ".join(premise.parameters)
    for values in settings:
        comparison = Comparison(statement.tree, premise.tree, values, arity)
        if (difference := comparison.first_difference(least)) is None:
            try:
                return values, prove(values)
            except Differs as found:
                difference = comparison.worded(found, statement.names)
            except OtherGame as found:
                difference = str(found)
            except Unproved as doubt:
                doubts.append(doubt)
            proofs += 1
        if difference is not None:
            differences.append((comparison.agreed, difference))
        if proofs == _MOST_PROOFS:
            doubts.append(Unproved(phrase("no values were found for the law's {names}", names=names)))
            break
    if doubts:
        raise doubts[0]
    if statement.parameters or not premise.parameters:
        raise OtherGame(differences[0][1])
    _, nearest = max(differences, key=lambda each: each[0])
    raise OtherGame(phrase("no value of {names} was found to fit: {difference}", names=names, difference=nearest))


def _settings(statement: Statement | ListStatement, premise: Statement | ListStatement, least: int) -> Iterator[Values]:
    """Each parameter may stand for a symbolic one, or for a number in the rule. The likeliest lead.

    That number may be 1 off, or have had one of the law's numbers added, or be a multiple by one.
    """
    assert statement.tree is not None
    given = [value for value in statement.tree.params.values() if isinstance(value, int)]
    written = sorted({abs(x) for x in constants(statement.tree.rule)}, reverse=True)
    assert premise.tree is not None
    theirs = [x for x in sorted({abs(x) for x in constants(premise.tree.rule)}) if x > 0]
    undone = [(x + step) // by for by in (1, *theirs) for step in (0, *theirs, *(-y for y in theirs)) for x in written]
    numbers = dict.fromkeys([*given, *written, *(x + step for x in written for step in (-1, 1)), 1, 0, *undone])
    terms: list[Name | Num] = [*map(Name, statement.parameters), *(Num(x) for x in numbers if x >= least)]
    names = premise.parameters
    if not names:
        yield {}
    if names and set(names) <= set(statement.parameters):
        yield {name: Name(name) for name in names}
    for last in range(len(terms) if names else 0):
        for chosen in product(terms[: last + 1], repeat=len(names)):
            current().tick()
            if terms[last] in chosen:
                yield dict(zip(names, chosen, strict=True))
