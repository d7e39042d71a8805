"""Answering from a law that the user holds."""

from __future__ import annotations

from collections.abc import Callable
from typing import TypeVar, overload

from nimber.formats.text import clipped
from nimber.laws.by_quotient import PartialLaw, QuotientLaw
from nimber.laws.kinds import law_of
from nimber.laws.law import Finding, ProvedLaw
from nimber.laws.lists import ListFinding, ProvedList
from nimber.laws.quotient_oracle import QuotientOracle
from nimber.model.budget import bounded
from nimber.model.errors import InputError, UndecidedError
from nimber.model.game import Part, Parts, Ruleset, value_text
from nimber.model.notes import paired
from nimber.model.oracle import Answered, Declined, Oracle
from nimber.model.phrases import phrase
from nimber.proof.certify import certify
from nimber.proof.list_statement import ListStatement
from nimber.proof.prover import Unproved
from nimber.proof.quotients import Quotient, SumStatement
from nimber.proof.statement import Statement
from nimber.rules.evaluator import TreeGame, tree_of
from nimber.rules.printer import rule_text
from nimber.rules.tree import Rule

T = TypeVar("T")

_RULE_SHOWN = 400


class _WhileUnchanged(Oracle):
    """The law of a Python function, which holds only until a variable that the function reads is changed."""

    def __init__(self, law: Oracle, rule: Rule) -> None:
        super().__init__(law.game)
        self._law, self._rule, self.basis = law, rule, law.basis

    def answer(self, question: Callable[[Oracle], T], parts: Parts, *, grundy: bool) -> Answered[T]:
        if (tree := tree_of(self.game)) is None or tree.rule != self._rule:
            raise Declined
        return self._law.answer(question, parts, grundy=grundy)


def supply(game: Ruleset, law: Finding | ListFinding | PartialLaw, start: str | None = None) -> None:
    """Let `game` answer from `law`, if that is proved and is about its rule, in any spelling. `start` is the user's."""
    game.refuse_shape("law")
    if not isinstance(law, ProvedLaw | ProvedList | PartialLaw):
        raise InputError(_gives_no_answers(law.verdict))
    theirs, ours = law.statement.tree, tree_of(game)
    if theirs is None:
        raise InputError(
            phrase("this law is of an opaque Python function, which may have changed since: it gives no answers")
        )
    if ours is None:
        raise _not_proved(theirs, game.opacity)
    if ours.misere != theirs.misere:
        if theirs.misere:
            raise _refused(theirs, phrase("The law is for misère play, and this is normal play"))
        raise _refused(theirs, phrase("The law is for normal play, and this is misère play"))
    if ours.signed != theirs.signed:
        raise _refused(theirs, phrase("The law is for coordinates from 0, and with --signed they may be negative"))
    if isinstance(law, QuotientLaw | PartialLaw):
        _supply_quotient(game, ours, law.quotient, theirs)
        return
    laws: list[ProvedLaw | ProvedList]
    if ours.rule == theirs.with_params({name: ours.params[name] for name in theirs.unset if name in ours.params}).rule:
        laws = [law_of(law.proof.parts), law] if isinstance(law, ProvedLaw) else [law]
    else:
        laws = _respelled(game, law, start, theirs)
    for each in laws:
        game.laws[each.statement.key, "supplied"] = each
    if not game.unset:
        _add_oracle(game, ours, laws[-1].oracle(game))


def _add_oracle(game: Ruleset, tree: TreeGame, oracle: Oracle) -> None:
    game.oracles = (*game.oracles, oracle if tree is game else _WhileUnchanged(oracle, tree.rule))


def _supply_quotient(game: Ruleset, ours: TreeGame, quotient: Quotient, theirs: TreeGame) -> None:
    """For another spelling it is checked afresh, which costs less than comparing the rules."""
    if ours.rule != theirs.rule:
        game.require_parameters()
        try:
            with bounded():
                quotient = certify(SumStatement(game, ()), quotient.claim)
        except Unproved as failure:
            raise _refused(theirs, phrase("Its quotient fails for this rule: {failure}", failure=failure)) from None
    game.laws[ours.rule, "supplied quotient"] = quotient
    _add_oracle(game, ours, QuotientOracle(game, quotient))


def supplied_quotient(game: Ruleset) -> Quotient | None:
    return None if (tree := tree_of(game)) is None else game.laws.get((tree.rule, "supplied quotient"))


def _respelled(
    game: Ruleset, law: ProvedLaw | ProvedList, start: str | None, theirs: TreeGame
) -> list[ProvedLaw | ProvedList]:
    from nimber.solver.spellings import OtherGame, respelled

    try:
        with bounded():
            return respelled(game, law, start)
    except OtherGame as difference:
        cause = str(difference)
        raise _refused(theirs, paired(cause[0].upper() + cause[1:], cause)) from None
    except Unproved as failure:
        raise _not_proved(theirs, str(failure)) from None


def _gives_no_answers(verdict: str) -> str:
    if verdict == "checked":
        return phrase("this law is checked, and only a proved law gives answers")
    return phrase("this law is unknown, and only a proved law gives answers")


def _refused(theirs: TreeGame, cause: str) -> InputError:
    rule = clipped(rule_text(theirs.rule), _RULE_SHOWN)
    return InputError(phrase("the law is for another game: {rule}\n{cause}.", rule=rule, cause=cause))


def _not_proved(theirs: TreeGame, reason: str) -> InputError:
    return InputError(
        phrase(
            "the law may be for another game: {rule}\nIt could not be proved that this rule has the same "
            "moves: {reason}.",
            rule=clipped(rule_text(theirs.rule), _RULE_SHOWN),
            reason=reason,
        )
    )


@overload
def supplied_law(statement: Statement) -> ProvedLaw | None: ...
@overload
def supplied_law(statement: ListStatement) -> ProvedList | None: ...
def supplied_law(statement: Statement | ListStatement) -> ProvedLaw | ProvedList | None:
    return statement.game.laws.get((statement.key, "supplied"))


def game_at(law: Finding | PartialLaw, numbers: Part) -> tuple[Ruleset, Parts]:
    """The position at these values of the law's names, in a game whose only oracle is the law."""
    statement = law.statement
    if len(numbers) != len(statement.names) or not all(isinstance(x, int) and x >= 0 for x in numbers):
        raise InputError(phrase("this law takes whole numbers from 0 for {names}", names=", ".join(statement.names)))
    count = len(statement.family.names)
    family = statement.family.given(numbers[count:])
    if isinstance(parts := family.read(numbers[:count]), str):
        raise InputError(phrase("{position} is not a position: {fault}", position=value_text(numbers), fault=parts))
    if isinstance(law, PartialLaw):
        if max(numbers, default=0) > law.top:
            raise UndecidedError(phrase("this law is partial, and holds only up to {top:,}", top=law.top))
    elif not isinstance(law, ProvedLaw):
        raise UndecidedError(_gives_no_answers(law.verdict))
    game = family.game.with_params({})
    game.oracles = (law.oracle(game),)
    return game, parts


def list_game_at(law: ListFinding, values: Part) -> tuple[Ruleset, Parts]:
    """`game_at`, for a list or a word. The items of a list are spread out among the `values`."""
    if not isinstance(law, ProvedList):
        raise UndecidedError(_gives_no_answers(law.verdict))
    statement = law.statement
    count = len(values) - len(statement.parameters)
    own, given = values[:count], values[count:]
    numbers = (*(own[:-1] if statement.is_word else own), *given)
    is_typed = all(isinstance(x, int) and x >= 0 for x in numbers) and statement.family.takes(count)
    if not is_typed or (statement.is_word and not isinstance(own[-1], str)):
        names = ", ".join(statement.names)
        if statement.is_word:
            raise InputError(phrase("this law takes a word, and whole numbers from 0, for {names}", names=names))
        raise InputError(phrase("this law takes whole numbers from 0 for {names}", names=names))
    if min(given, default=law.least) < law.least:
        names = ", ".join(statement.parameters)
        raise InputError(phrase("this law holds for {names} from {least}", names=names, least=law.least))
    family = statement.family.given(tuple(map(int, given)))
    if isinstance(parts := family.read(tuple(x if isinstance(x, str) else int(x) for x in own)), str):
        raise InputError(phrase("{position} is not a position: {fault}", position=value_text(values), fault=parts))
    game = family.game.with_params({})
    game.oracles = (law.oracle(game),)
    return game, parts
