"""The formula, and the code."""

from __future__ import annotations

from nimber.api.export import export
from nimber.api.game import public_game
from nimber.api.law import discover
from nimber.web.question import Question, Reply

_SHARE = 0.8
"""Of the time, for the search. The rest is for what it has found by then."""
_TABLE_CELLS = 10_000


def formula(question: Question) -> Reply:
    law = discover(
        public_game(question.charted), grundy=question.grundy, heaps=question.heaps, **question.budget(_SHARE)
    )
    lines = law.text(question.language).splitlines()
    lead = lines.pop(0).removesuffix(law.formula).strip() if law.formula else None
    return {"verdict": law.verdict, "formula": law.formula, "lead": lead, "lines": lines}


def code(question: Question) -> Reply:
    """With no proved law, the program fills a table, which needs a value for every parameter."""
    side = None
    if not question.game.rules.unset and question.charted.lists is None:
        side = round(_TABLE_CELLS ** (1 / len(question.family.names)))
    asked = {"grundy": question.grundy, "heaps": question.heaps, "max": side, **question.budget(_SHARE)}
    return {"code": export(public_game(question.charted), question["target"] or "python", **asked)}
