"""PNG pictures of large tables, drawn with matplotlib. Their words are English, as a font may lack Chinese."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.util import find_spec
from io import BytesIO
from math import ceil, isqrt
from textwrap import fill as wrapped
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nimber.model.errors import missing_extra
from nimber.model.game import NO_POSITION, UNDECIDED
from nimber.model.phrases import phrase
from nimber.views.chart_svg import fill
from nimber.views.grid import UNMARKED, legend, symbol

Array = NDArray[Any]

_PIXELS = 700
_LETTERED = 32
_DOTS = 200_000


class Panel(NamedTuple):
    """`values` is indexed by the coordinate that runs across, then by the one that runs upwards."""

    caption: str
    across: str
    up: str
    values: Array


def require_matplotlib() -> None:
    if find_spec("matplotlib") is None:
        raise missing_extra(phrase("a PNG picture"), "matplotlib", "plot")


def _figure(title: str, width: float, height: float) -> Any:
    require_matplotlib()
    from matplotlib.figure import Figure

    figure = Figure((width, height), dpi=130, layout="constrained")
    printable = "".join(
        c if c.isprintable() and c < "\u2e80" else "?" for c in (title if len(title) <= 240 else title[:237] + "...")
    )
    figure.suptitle(wrapped(printable, int(10 * width)), parse_math=False, fontsize=11)
    return figure


def _png(figure: Any) -> bytes:
    figure.savefig(file := BytesIO(), format="png")
    return file.getvalue()


def _shrunk(values: Array, pixels: int, *, grundy: bool) -> tuple[Array, bool]:
    """At most `pixels` a side, and whether a pixel is red for any P in it. Sampling would lose sparse P-positions."""
    steps = [ceil(side / pixels) for side in values.shape]
    if steps == [1, 1]:
        return values, False
    sample, losing = values[:: steps[0], :: steps[1]].copy(), values == 0
    if grundy or 8 * np.count_nonzero(losing) > losing.size:
        return sample, False
    for axis, step in enumerate(steps):
        losing = np.logical_or.reduceat(losing, np.arange(0, losing.shape[axis], step), axis)
    sample[losing] = 0
    return sample, True


def chart_png(title: str, panels: Sequence[Panel], *, grundy: bool) -> bytes:
    across = isqrt(len(panels) - 1) + 1
    down = ceil(len(panels) / across)
    figure = _figure(title, 8.6 if grundy else 7.6, 7.6 * down / across + 0.4)
    from matplotlib import colormaps
    from matplotlib.colors import ListedColormap
    from matplotlib.patches import Patch
    from matplotlib.ticker import MaxNLocator

    highest = max(int(panel.values.max()) for panel in panels) if grundy else None
    codes = [UNMARKED, NO_POSITION, UNDECIDED, NO_POSITION, 0, 1, 2]
    colours = ListedColormap(["#ffffff" if code == NO_POSITION else fill(code, None)[0] for code in codes])
    heat = colormaps["viridis"].with_extremes(under=fill(0, None)[0], bad="#ffffff")
    pooled = False
    for index, panel in enumerate(panels):
        axes = figure.add_subplot(down, across, index + 1)
        shown, pooled = _shrunk(panel.values, _PIXELS // across, grundy=grundy)
        width, height = panel.values.shape
        layout = {"origin": "lower", "interpolation": "nearest", "extent": (-0.5, width - 0.5, -0.5, height - 0.5)}
        layout["aspect"] = "equal" if max(width, height) <= 4 * min(width, height) else "auto"
        if highest is None:
            image = axes.imshow(shown.T, colours, vmin=UNMARKED - 0.5, vmax=2.5, **layout)
        else:
            image = axes.imshow(np.ma.masked_less(shown.T, 0), heat, vmin=0.5, vmax=max(highest, 1), **layout)
        if max(width, height) * across <= _LETTERED:
            for (x, y), value in np.ndenumerate(shown):
                dark = value == 0 or (highest is not None and 0 < value < 0.7 * highest)
                letter = symbol(int(value), grundy=grundy)
                axes.text(x, y, letter, ha="center", va="center", fontsize=8, color="#fff" if dark else "#1f2933")
        axes.set_title(wrapped(panel.caption, 80 // across), parse_math=False, fontsize=9 - across // 2)
        for axis, name in ((axes.xaxis, panel.across), (axes.yaxis, panel.up)):
            axis.set_label_text(name if name.isascii() else "", parse_math=False, style="italic")
            axis.set_major_locator(MaxNLocator("auto", integer=True))
    if grundy:
        figure.colorbar(image, ax=figure.axes, shrink=0.7, extend="min", label="Grundy value (red is 0: a P-position)")
    else:
        key = legend(panels[-1].values, grundy=False, language="en")
        note = "A pixel is red if any of its cells is P." if pooled else None
        patches = [Patch(color=fill(value, None)[0], label=words) for value, words in key]
        figure.legend(handles=patches, loc="outside lower center", ncols=len(key), frameon=False, title=note)
    return _png(figure)


def heaps_png(title: str, name: str, values: Array, mark: tuple[int, int, str] | None) -> bytes:
    """A dot for each heap's Grundy value. `mark` is a preperiod, a period and their verdict."""
    figure = _figure(title, 10, 5.2)
    from matplotlib.ticker import MaxNLocator

    axes, (heaps, shown) = figure.add_subplot(), _dots(values)
    size = float(np.clip(6000 / len(values), 1.2, 25))
    for chosen, colour in ((shown > 0, "#1f528c"), (shown == 0, fill(0, None)[0])):
        axes.scatter(heaps[chosen], shown[chosen], size, colour, linewidths=0)
    axes.set_xlabel(name if name.isascii() else "", parse_math=False, style="italic")
    axes.set_ylabel("Grundy value")
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(MaxNLocator("auto", integer=True))
    if mark is not None:
        start, period, verdict = mark
        words = f"period {period:,} from {start:,} ({verdict})"
        axes.axvspan(start - 0.5, start + period - 0.5, color="#f2c14e", alpha=0.5, zorder=0, label=words)
        axes.axvline(start - 0.5, color="#b8860b", linewidth=1)
        if len(values) < 40 * period:
            for lap in range(start + period, len(values), period):
                axes.axvline(lap - 0.5, color="#b8860b", linewidth=0.6, linestyle=":")
        figure.legend(loc="outside lower center", frameon=False)
    return _png(figure)


def _dots(values: Array) -> tuple[Array, Array]:
    """Of many heaps, one for each value in each narrow column, so that a rare value is never lost."""
    if len(values) <= _DOTS:
        return np.arange(len(values)), values
    step, grain = ceil(len(values) / 1500), int(values.max()) // 1000 + 1
    starts = range(0, len(values), step)
    heaps = np.concatenate([np.unique(values[at : at + step] // np.int64(grain), True)[1] + at for at in starts])
    return heaps, values[heaps]
