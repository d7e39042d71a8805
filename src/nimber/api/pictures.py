"""The picture of a `Period`."""

from typing import Any

from nimber.views import pictures


def period_png(found: Any) -> bytes:
    mark = None if found.period is None else (found.preperiod, found.period, found.verdict)
    return pictures.period_png(str(found.game), found.game.names[0], found.values, mark, grundy=found.grundy)
