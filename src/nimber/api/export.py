"""Laws and tables as programs."""

from __future__ import annotations

from typing import NamedTuple

from nimber.api.game import Game, as_game
from nimber.api.law import discover
from nimber.api.table import Limits, read_limits
from nimber.arith.decimal import to_decimal
from nimber.discovery.export import cpp, python
from nimber.discovery.export.plan import law_plan, table_plan
from nimber.discovery.export.text import header, warning
from nimber.model.budget import DEFAULT_TIMEOUT, Budget
from nimber.model.errors import InputError, UndecidedError
from nimber.solver.tables import box_for

TARGETS = {"python": python.program, "cpp": cpp.program}
_SECONDS_BEFORE_TABLE = 10.0


class Exported(NamedTuple):
    """What `nimber export --json` prints. A table has the verdict of the law it stands in for, and a `max`."""

    code: str
    target: str
    verdict: str
    formula: str | None
    max: list[str] | None
    warning: str | None


def exported(
    game: Game | str,
    *,
    target: str,
    grundy: bool,
    function_only: bool,
    max: Limits | None,
    heaps: int | None,
    timeout: float | None,
    memory: int | None,
) -> Exported:
    if not isinstance(target, str) or target not in TARGETS:
        raise InputError(f"the target is {' or '.join(TARGETS)}, not {target!r}")
    game = as_game(game)
    family = game._family(heaps)
    if family.game.signed:
        raise InputError("a game with --signed cannot be exported: programs read coordinates from 0")
    box = None if max is None else box_for(family, read_limits(max))
    if box is not None and timeout == DEFAULT_TIMEOUT:
        timeout = _SECONDS_BEFORE_TABLE
    law = discover(game, grundy=grundy, heaps=heaps, timeout=timeout, memory=memory)
    finding = law._finding
    with Budget(None, memory):
        if box is not None and law.verdict != "proved":
            plan = table_plan(family, box, grundy=grundy)
        elif law.verdict == "unknown":
            raise UndecidedError("no law was found: --max N exports a program that fills the table up to N")
        else:
            plan = law_plan(finding)
        code = TARGETS[target](plan, header(finding, plan, function_only=function_only), function_only=function_only)
    limits = list(map(to_decimal, plan.limits)) or None
    return Exported(code, target, law.verdict, None if limits else law.formula, limits, warning(finding, plan))


def export(
    game: Game | str,
    target: str = "python",
    *,
    grundy: bool = False,
    function_only: bool = False,
    max: Limits | None = None,
    heaps: int | None = None,
    timeout: float | None = DEFAULT_TIMEOUT,
    memory: int | None = None,
) -> str:
    """The source of a self-contained "python" or "cpp" program that answers by the game's law.

    A law that is only checked has a warning at its head. With `max`, a game with no proved law gives a program
    that fills its table; with neither a law nor `max`, this raises `UndecidedError`.

    >>> import nimber
    >>> print(*nimber.export("{1,2,3}", function_only=True).splitlines()[-2:], sep="\\n")
    def is_p(n):
        return n % 4 == 0
    """
    return exported(
        game,
        target=target,
        grundy=grundy,
        function_only=function_only,
        max=max,
        heaps=heaps,
        timeout=timeout,
        memory=memory,
    ).code
