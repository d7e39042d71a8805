"""What a law file holds for lists or words of any length, and proving or testing such a law again."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from nimber.laws.fields import Fields
from nimber.laws.list_certificates import Certificate, certificate_of, proved_again, read_certificate
from nimber.laws.list_wording import say, tested_json
from nimber.laws.lists import KINDS, CheckedList, ListLaw, ProvedList, Reach, Tested
from nimber.laws.trials.notes import draw_note, obstacle
from nimber.laws.trials.pool import Drawn
from nimber.laws.trials.trial import Trial
from nimber.model.errors import InputError, RefutedError, UndecidedError
from nimber.model.messages import Message
from nimber.model.phrases import phrase
from nimber.proof.list_statement import ListStatement
from nimber.proof.prover import Unproved


class ClaimedList(NamedTuple):
    """What a file claims: `law`, and if it has a `certificate` that this proves it."""

    law: CheckedList
    certificate: Certificate | None


def list_contents(law: ListLaw) -> dict[str, Any]:
    """`tested` is for the reader: `verify` tests afresh. Files hold the keys of `reading`, so keep their names."""
    reading = [{"key": message.key, "values": dict(message.values)} for message in law.reading]
    own = {"kind": law.kind, "reading": reading, "least": law.least}
    if isinstance(law, ProvedList):
        return {"lists": own, "certificate": certificate_of(law.proof)}
    return {"lists": own | {"tested": tested_json(law.tested)}}


def claimed_list(fields: Fields, statement: ListStatement) -> ClaimedList:
    if (verdict := fields.get("verdict", str)) not in ("proved", "checked"):
        raise InputError(phrase("its verdict is {verdict!r}", verdict=verdict[:40]))
    own = Fields(fields.get("lists", dict))
    if (kind := own.get("kind", str)) not in KINDS or (least := own.get("least", int)) not in (0, 1):
        raise InputError(phrase("its 'kind' or its 'least' is unknown"))
    shown = statement.shown(statement.family.read_formula(fields.get("formula", str)))
    reading = tuple(map(_message, own.get("reading", list)))
    law = CheckedList(statement, shown, Tested(Reach(), Reach()), kind, reading, least)
    if verdict == "checked":
        return ClaimedList(law, None)
    return ClaimedList(law, read_certificate(Fields(fields.get("certificate", dict)), statement, least))


def _message(stored: Any) -> Message:
    try:
        message = say(stored["key"].removeprefix("lists."), **stored["values"])
        message.text("en"), message.text("zh")
    except (AttributeError, KeyError, TypeError):
        raise InputError(phrase("its 'reading' is unknown")) from None
    return message


def passed_again(claimed: ClaimedList) -> ListLaw:
    law, certificate = claimed
    if certificate is None:
        return _tested_again(law)
    try:
        return ProvedList(proved_again(law.statement, law.shown.tree, certificate, law.least), law.kind, law.reading)
    except Unproved as failure:
        raise RefutedError(phrase("its proof fails: {failure}", failure=failure)) from None


def _tested_again(law: CheckedList) -> CheckedList:
    trial = Trial(law.statement, law.least, rejects_on_doubt=False)
    formula = law.statement.function(law.shown.tree)
    try:
        trial.start()
        if note := obstacle(trial.pool):
            raise UndecidedError(phrase("the law cannot be tested: {note}", note=note))
        if (tested := trial.passed(formula)) is not None:
            return replace(law, tested=tested)
    except Drawn as drawn:
        raise RefutedError(draw_note(trial.pool, drawn.args[0])) from None
    if (mistake := next(trial.mistakes(formula, trial.pool.in_order()), None)) is not None:
        raise RefutedError(phrase("its formula is wrong at {position}", position=trial.pool.text(mistake)))
    flaw = trial.pool.text(trial.flaws[-1])
    raise RefutedError(phrase("its formula is wrong at {position}, or one move on", position=flaw))
