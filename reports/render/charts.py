"""The few kinds of chart that reports use. Each draws a pandas table on an `ax`."""

import math
import re
import textwrap
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray
from rich.cells import cell_len

from ...analysis.stats.estimates import Estimate
from ...analysis.stats.metrics import scale_of
from ...analysis.study.targets import Range
from ...sim.drawing import SEAT_COLORS

INK, MUTED, GRID, TARGET = "#222222", "#666666", "#e8e8e8", "#d9f0e6"
BLUE, ORANGE = SEAT_COLORS[:2]
ON_TARGET = "#00b87c"  # green, as the target's band is, and strong enough to show on a heat map
_MARKERS = "osD^vPX*"

# In inches: what a chart of rows needs for its axis and legend, for a line of a name, and between names.
_SURROUND, _LINE, _ROW_GAP = 1.0, 0.145, 0.09
_NAME_WIDTH, _MOST_LINES = 25, 4
_LEGEND_WIDTH = 68
_MOST_OUTLINES = 200


def _wrapped(text: object, width: int) -> list[str]:
    # An SVG file cannot hold control characters.
    plain = re.sub(r"[\x00-\x1f\x7f-\x9f\ufffe\uffff]", " ", str(text))
    # Chinese characters are twice as wide as letters, and capitals nearly half as wide again.
    room = cell_len(plain) + 0.3 * sum(map(str.isupper, plain[1:]))
    fitting = max(2, round(width * len(plain) / room)) if width and room > width else len(plain) + 1
    # A word that only just overruns is better whole.
    fitting = max([fitting, *(len(word) for word in plain.split() if len(word) <= 1.2 * fitting)])
    return textwrap.wrap(plain, fitting) or [""]


def literal(text: object, width: int = 0, most_lines: int = 2) -> str:
    """Text that matplotlib shows as it is, not as mathematics. With `width`, it is wrapped."""
    lines = _wrapped(text, width)
    if len(lines) > most_lines:
        # Long names tend to differ at their ends, so it is the middle that goes.
        lines = [*lines[: most_lines - 1], "…" + " ".join(lines[-2:])[1 - max(map(len, lines)) :]]
    return "\n".join(lines).replace("$", r"\$")


def frame_of(estimates: Mapping[Any, Estimate | None], metric: str, index: str = "name") -> pd.DataFrame:
    """Estimates as rows, with shares in percent."""
    scale = scale_of(metric)
    rows = [(name, *(scale * end for end in vars(e).values())) for name, e in estimates.items() if e]
    return pd.DataFrame(rows, columns=[index, "value", "low", "high"]).replace([np.inf, -np.inf], np.nan)


def _tidy(ax: Axes, x: str, y: str = "") -> Axes:
    # The label is centred under the plot, which is narrower beside long names.
    longest = max((cell_len(line) for tick in ax.get_yticklabels() for line in tick.get_text().splitlines()), default=0)
    ax.set_xlabel(literal(x, 52 if longest < 14 else 36, 3))
    ax.set_ylabel(literal(y, 32))
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    return ax


def _legend(ax: Axes, entries: Sequence[tuple[Any, object]]) -> None:
    """Of those things that were drawn, and have a name."""
    entries = [(handle, name) for handle, name in entries if handle is not None and name]
    if entries:
        lengths = sorted((cell_len(str(name)) + 6 for _, name in entries), reverse=True)
        across = max(1, sum(sum(lengths[: count + 1]) <= _LEGEND_WIDTH for count in range(len(lengths))))
        legend = ax.legend(
            [handle for handle, _ in entries],
            ["-"] * len(entries),
            ncols=across,
            fontsize="small",
            frameon=False,
            loc="lower right",
            bbox_to_anchor=(1, 1),
            borderaxespad=0.2,
            columnspacing=1,
            handlelength=1.4,
        )
        # Set afterwards: matplotlib drops a label that starts with "_".
        for text, (_, name) in zip(legend.get_texts(), entries, strict=True):
            text.set_text(literal(name, 44))


def _target_label(target: Range, name: str) -> str:
    return f"{name}, {target[0]:,.6g} to {target[1]:,.6g}".replace("-", "−")


def _band(ax: Axes, target: Range | None, upright: bool, name: str = "target") -> list[tuple[Any, object]]:
    """Shade a target. The axis grows to show its nearer edge, but not a far one that would flatten the data."""
    if target is None:
        return []
    low, high = ax.get_xlim() if upright else ax.get_ylim()
    reach = 3 * (high - low)
    near = [edge for edge in target if low - reach <= edge <= high + reach]
    if not near and (target[0] > high or target[1] < low):
        near = [min(target, key=lambda edge: abs(edge - low))]
    low, high = min([low, *near]), max([high, *near])
    pad = 0.04 * (high - low)
    limits = (low - pad if low in near and low != 0 else low, high + pad if high in near else high)
    shade = (ax.axvspan if upright else ax.axhspan)(*target, color=TARGET, zorder=0, linewidth=0)
    (ax.set_xlim if upright else ax.set_ylim)(*limits)
    return [(shade, _target_label(target, name))]


def _ticks(most: int, whole: bool = False) -> MaxNLocator:
    return MaxNLocator(most, integer=whole, steps=[1, 2, 5, 10], min_n_ticks=1 if whole else 2)


def nothing(ax: Axes, why: str = "There are no figures to show") -> Axes:
    ax.text(0.5, 0.5, why, ha="center", va="center", color=MUTED, transform=ax.transAxes)
    ax.set_axis_off()
    return ax


def intervals_height(rows: int, lines: int = 2) -> float:
    """For a chart with a name on each row, of up to so many lines."""
    return _SURROUND + (_ROW_GAP + _LINE * lines) * max(rows, 2)


def lines_for(names: Iterable[object]) -> int:
    return min(_MOST_LINES, max((len(_wrapped(name, _NAME_WIDTH)) for name in names), default=1))


def _name_rows(ax: Axes, names: Sequence[object]) -> None:
    """Down the left, on as many lines each as there is room for."""
    inches = ax.figure.bbox.height / ax.figure.dpi
    lines = max(1, int(((inches - _SURROUND) / len(names) - _ROW_GAP) / _LINE + 0.01))
    labels = [literal(name, _NAME_WIDTH, lines) for name in names]
    ax.set_yticks(range(len(names)), labels, fontsize="small", linespacing=1.15)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.xaxis.set_major_locator(_ticks(5))


def intervals(
    ax: Axes,
    frame: pd.DataFrame,
    x: str,
    mark: tuple[float, str] | None = None,
    target: Range | None = None,
    span: float = 0,
    figures: Sequence[str] = (),
    singled_out: Mapping[str, str] | None = None,
) -> Axes:
    """A dot and an interval for each row, with `figures` down the right.

    `mark` is a line to compare them with, and its name. The axis reaches at least `span` each side of it, so that
    differences too small to matter look small. `singled_out` gives the word for rows to draw in another color.
    """
    if frame.empty:
        return nothing(ax)
    names, entries = list(frame.iloc[:, 0]), list[tuple[Any, object]]()
    words = [(singled_out or {}).get(name, "") for name in names]
    for word in dict.fromkeys(words):
        rows, color = np.flatnonzero(np.array(words) == word), ORANGE if word else BLUE
        ax.hlines(rows, frame["low"].iloc[rows], frame["high"].iloc[rows], color=color, linewidth=2)
        (dots,) = ax.plot(frame["value"].iloc[rows], rows, "D" if word else "o", color=color, markersize=5.5)
        entries.append((dots, word))
    if mark:
        entries.append((ax.axvline(mark[0], color=MUTED, linestyle="--", linewidth=1), mark[1]))
        low, high = ax.get_xlim()
        ax.set_xlim(min(low, mark[0] - span), max(high, mark[0] + span))
    _name_rows(ax, names)
    if figures:
        right = ax.secondary_yaxis("right")
        right.set_yticks(range(len(names)), figures, fontsize="small", color=MUTED)
        right.tick_params(length=0)
        right.spines[:].set_visible(False)
    ax.grid(color=GRID)
    ax.ticklabel_format(axis="x", useOffset=False)
    _legend(ax, entries + _band(ax, target, upright=True))
    return _tidy(ax, x)


def binned(distribution: pd.DataFrame, games: int) -> pd.DataFrame:
    """About 50 bars, each covering the same number of the values that can occur. The last 0.1% is left out."""
    values, counts = distribution.iloc[:, 0].to_numpy(float), distribution["games"].to_numpy()
    if not len(values):
        return pd.DataFrame(columns=["from", "to", "percent_of_games"])
    top = values[np.searchsorted(np.cumsum(counts), 0.999 * counts.sum())]
    ticks = np.rint(values * 60).astype(np.int64)
    # Times cluster on multiples of the longest action, so bars in whole or half minutes stay smooth.
    step = max(int(np.gcd.reduce(np.diff(ticks))) if len(ticks) > 1 else 60, 1)
    wanted = (top - values[0]) * 60 / 50
    step = next((s for s in (5, 10, 30, 60) if s >= wanted and s % step == 0), math.lcm(step, 60))
    width = step * max(1, math.ceil(wanted / step))
    bars = -(-ticks // width)
    shown = bars <= -(-round(top * 60) // width)
    totals = np.bincount(bars[shown] - bars[0], counts[shown])
    ends = (bars[0] + np.arange(len(totals))) * width / 60
    return pd.DataFrame({"from": ends - width / 60, "to": ends, "percent_of_games": 100 * totals / games})


def histogram(
    ax: Axes,
    bars: pd.DataFrame,
    x: str,
    lines: Mapping[str, float],
    target: Range | None = None,
    whole: bool = True,
    y: str = "% of games",
) -> Axes:
    """`whole` centres a bar on the whole numbers that it covers."""
    if bars.empty:
        return nothing(ax, "No game finished")
    widths = bars["to"] - bars["from"]
    middles = bars["from"] + widths / 2 + (0.5 if whole else 0)
    ax.bar(middles, bars["percent_of_games"], widths * 0.9, color=SEAT_COLORS[5])
    entries: list[tuple[Any, object]] = [
        (ax.axvline(value, color=INK, linestyle=style, linewidth=1.2), name)
        for (name, value), style in zip(lines.items(), ("-", ":"), strict=False)
    ]
    ax.xaxis.set_major_locator(_ticks(8, whole=True))
    ax.yaxis.set_major_locator(_ticks(5))
    _legend(ax, entries + _band(ax, target, upright=True, name="target for the typical"))
    return _tidy(ax, x, y)


def curves(
    ax: Axes,
    frames: Mapping[str, pd.DataFrame],
    x: str,
    y: str,
    target: Range | None = None,
    level: tuple[float, str] | None = None,
    band: str = "",
    limits: tuple[float | None, float | None] = (None, None),
    now: float | None = None,
) -> Axes:
    """A line with its interval band for each frame, whose first column is x. Rows with `met` get a ring."""
    frames = {name: frame for name, frame in frames.items() if frame["value"].notna().any()}
    if not frames:
        return nothing(ax)
    entries: list[tuple[Any, object]] = []
    rings = shade = None
    for index, (name, frame) in enumerate(frames.items()):
        xs, color = frame.iloc[:, 0], SEAT_COLORS[index % len(SEAT_COLORS)]
        marker = _MARKERS[index % len(_MARKERS)] if len(frame) <= 40 else ""
        (line,) = ax.plot(xs, frame["value"], marker=marker, markersize=4.5, color=color, linewidth=1.5)
        shade = ax.fill_between(xs, frame["low"], frame["high"], color=color, alpha=0.2, linewidth=0)
        entries.append((line, name))
        if "met" in frame and frame["met"].any():
            met = frame[frame["met"]]
            (rings,) = ax.plot(met.iloc[:, 0], met["value"], "o", markersize=11, fillstyle="none", color=INK)
        if (xs % 1 == 0).all():
            ax.xaxis.set_major_locator(_ticks(10 if xs.abs().max() < 1000 else 6, whole=True))
    entries += [(shade, band), (rings, "meets all targets")]
    if level:
        entries.append((ax.axhline(level[0], color=MUTED, linestyle="--", linewidth=1), level[1]))
    if now is not None:
        entries.append((ax.axvline(now, color=MUTED, linestyle=":", linewidth=1.2), "as it is now"))
    ax.grid(axis="y", color=GRID)
    ax.set_ylim(*limits)
    ax.ticklabel_format(axis="y", useOffset=False)
    _legend(ax, entries + _band(ax, target, upright=False))
    return _tidy(ax, x, y)


def _outline(ax: Axes, scale: Axes, values: NDArray[np.float64], target: Range) -> None:
    """Outline the cells that are on target, and mark the target's edges on the color scale.

    In a fine grid, an outline for each would hide the colors, so only their region's boundary is drawn.
    """
    inside = (target[0] <= values) & (values <= target[1])
    if values.size <= _MOST_OUTLINES:
        for row, column in np.argwhere(inside):
            ax.add_patch(Rectangle((column - 0.44, row - 0.44), 0.88, 0.88, fill=False, color=ON_TARGET, linewidth=2))
    else:
        rows, columns = np.nonzero(np.diff(inside, axis=0, prepend=False, append=False))
        ax.hlines(rows - 0.5, columns - 0.5, columns + 0.5, color=ON_TARGET, linewidth=1.2)
        rows, columns = np.nonzero(np.diff(inside, axis=1, prepend=False, append=False))
        ax.vlines(columns - 0.5, rows - 0.5, rows + 0.5, color=ON_TARGET, linewidth=1.2)
    for edge in target:
        if np.nanmin(values) < edge < np.nanmax(values):
            scale.axhline(edge, color=ON_TARGET, linewidth=2)
    outline = Rectangle((0, 0), 1, 1, fill=False, edgecolor=ON_TARGET, linewidth=2)
    _legend(ax, [(outline, _target_label(target, "inside the target"))])


def heat_map(
    ax: Axes,
    grid: pd.DataFrame,
    x: str,
    y: str,
    unit: str,
    marked: pd.DataFrame | None = None,
    upward: bool = False,
    digits: int | None = None,
    target: Range | None = None,
) -> Axes:
    """A grid of values, written in where they fit, to at most `digits` decimals.

    Cells that are true in `marked` get a tick, and those inside `target` an outline.
    """
    values = grid.to_numpy(float)
    if np.isnan(values).all():
        return nothing(ax)
    image = ax.imshow(
        values, cmap="cividis", aspect="auto", origin="lower" if upward else "upper", interpolation="none"
    )
    scale = ax.figure.colorbar(image, ax=ax, label=literal(unit, 26), fraction=0.05, pad=0.02)
    if target:
        _outline(ax, scale.ax, values, target)
    for labels, put in ((grid.columns, ax.set_xticks), (grid.index, ax.set_yticks)):
        every = math.ceil(len(labels) / 11)
        put(range(0, len(labels), every), [literal(label, 14) for label in labels[::every]], fontsize="small")
    if sum(len(label.get_text()) for label in ax.get_xticklabels()) > 40:
        ax.tick_params(axis="x", labelrotation=90)
    small = len(grid.columns) <= 11 and len(grid) <= 14
    dark_below = np.nanmin(values) + 0.55 * (np.nanmax(values) - np.nanmin(values))
    size = "small" if len(grid.columns) <= 8 else "x-small"
    fitting = int(np.clip(2 - np.floor(np.log10(max(np.nanmax(np.abs(values)), 1e-9))), 0, 2))
    decimals = fitting if digits is None else min(digits, fitting)
    for (row, column), value in np.ndenumerate(values):
        color = "white" if value <= dark_below else "black"
        star = marked is not None and bool(marked.iloc[row, column])
        text = f"{value:z.{decimals}f}".replace("-", "−") if small else ""
        if star:
            text += "✓"
        if text and not np.isnan(value):
            weight = "bold" if star else "normal"
            ax.text(column, row, text, ha="center", va="center", color=color, fontsize=size, fontweight=weight)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return _tidy(ax, x, y)


def bars(ax: Axes, names: Sequence[str], values: Sequence[float], x: str, solid: Sequence[bool]) -> Axes:
    """Horizontal bars, hollow where they are not `solid`."""
    if not names:
        return nothing(ax)
    ax.barh(range(len(names)), values, color=[BLUE if one else "white" for one in solid], edgecolor=BLUE)
    _name_rows(ax, names)
    ax.grid(axis="x", color=GRID)
    return _tidy(ax, x)
