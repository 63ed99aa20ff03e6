"""The few kinds of chart that reports use. Each draws a pandas table on an `ax`."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from ..analysis.estimates import Estimate
from ..analysis.targets import Range
from ..sim.drawing import SEAT_COLORS
from .words import is_fraction

INK, MUTED, BLUE, TARGET = "#222222", "#666666", SEAT_COLORS[0], "#d9f0e6"
_MARKERS = "osD^vPX*"


def literal(text: object, width: int = 0) -> str:
    """Text that matplotlib shows as it is, not as mathematics. With `width`, it is wrapped to two lines."""
    lines = textwrap.wrap(str(text), width, max_lines=2, placeholder="…") if width else [str(text)]
    if width and lines == ["…"]:
        lines = [str(text)[: width - 1] + "…"]
    return "\n".join(lines).replace("$", r"\$")


def frame_of(estimates: Mapping[Any, Estimate | None], metric: str, index: str = "name") -> pd.DataFrame:
    """Estimates as rows, with shares in percent."""
    scale = 100 if is_fraction(metric) else 1
    rows = [(name, *(scale * end for end in vars(e).values())) for name, e in estimates.items() if e]
    return pd.DataFrame(rows, columns=[index, "value", "low", "high"]).replace([np.inf, -np.inf], np.nan)


def _tidy(ax: Axes, x: str, y: str = "") -> Axes:
    ax.set_xlabel(literal(x, 60))
    ax.set_ylabel(literal(y, 32))
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    return ax


def _legend(ax: Axes, entries: Sequence[tuple[Any, object]]) -> None:
    if entries:
        longest = max(len(str(name)) for _, name in entries)
        legend = ax.legend(
            [handle for handle, _ in entries], ["-"] * len(entries), ncols=max(1, min(4, 52 // (longest + 7))),
            loc="lower left", bbox_to_anchor=(0, 1), frameon=False, borderaxespad=0.2, columnspacing=1, handlelength=1.4,
        )  # fmt: skip
        # Set afterwards: matplotlib drops a label that starts with "_".
        for text, (_, name) in zip(legend.get_texts(), entries, strict=True):
            text.set_text(literal(name, 44))


def _band(ax: Axes, target: Range | None, upright: bool) -> list[tuple[Any, object]]:
    """Shade a target. The axis grows to show its nearer edge, but not a far one that would flatten the data."""
    if target is None:
        return []
    low, high = ax.get_xlim() if upright else ax.get_ylim()
    reach = 1.5 * (high - low)
    near = [edge for edge in target if low - reach <= edge <= high + reach]
    if not near and (target[0] > high or target[1] < low):
        near = [min(target, key=lambda edge: abs(edge - low))]
    low, high = min([low, *near]), max([high, *near])
    pad = 0.04 * (high - low)
    limits = (low - pad * (low in near and low != 0), high + pad * (high in near))
    shade = (ax.axvspan if upright else ax.axhspan)(*target, color=TARGET, zorder=0, linewidth=0)
    (ax.set_xlim if upright else ax.set_ylim)(*limits)
    return [(shade, "target")]


def nothing(ax: Axes, why: str) -> Axes:
    ax.text(0.5, 0.5, why, ha="center", va="center", color=MUTED, transform=ax.transAxes)
    ax.set_axis_off()
    return ax


def intervals_height(rows: int) -> float:
    return 1.0 + 0.33 * max(rows, 2)


def intervals(
    ax: Axes, frame: pd.DataFrame, x: str, mark: tuple[float, str] | None = None, target: Range | None = None
) -> Axes:
    """A dot and an interval for each row. `mark` is a line to compare them with, and its name."""
    if frame.empty:
        return nothing(ax, "There are no figures to show")
    rows, entries = np.arange(len(frame)), list[tuple[Any, object]]()
    ax.hlines(rows, frame["low"], frame["high"], color=BLUE, linewidth=2)
    ax.plot(frame["value"], rows, "o", color=BLUE, markersize=6)
    if mark:
        entries.append((ax.axvline(mark[0], color=MUTED, linestyle="--", linewidth=1), mark[1]))
    ax.set_yticks(rows, [literal(name, 26) for name in frame.iloc[:, 0]], fontsize="small", linespacing=0.95)
    ax.set_ylim(len(frame) - 0.4, -0.6)
    ax.tick_params(axis="y", length=0)
    ax.tick_params(axis="x", labeltop=len(frame) > 30)
    ax.grid(color="#e8e8e8")
    ax.xaxis.set_major_locator(MaxNLocator(6))
    ax.ticklabel_format(axis="x", useOffset=False)
    entries += _band(ax, target, upright=True)
    _legend(ax, entries if len(frame) <= 30 else [])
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
    ax: Axes, bars: pd.DataFrame, x: str, lines: Mapping[str, float], target: Range | None = None, whole: bool = True
) -> Axes:
    """`whole` centres a bar on the whole numbers that it covers."""
    if bars.empty:
        return nothing(ax, "No game finished")
    widths = bars["to"] - bars["from"]
    ax.bar(bars["from"] + widths / 2 + 0.5 * whole, bars["percent_of_games"], widths * 0.9, color=BLUE)
    entries: list[tuple[Any, object]] = [
        (ax.axvline(value, color=INK, linestyle=style, linewidth=1.2), name)
        for (name, value), style in zip(lines.items(), ("-", ":"), strict=False)
    ]
    ax.xaxis.set_major_locator(MaxNLocator(8, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    _legend(ax, entries + _band(ax, target, upright=True))
    return _tidy(ax, x, "% of games")


def curves(
    ax: Axes,
    frames: Mapping[str, pd.DataFrame],
    x: str,
    y: str,
    target: Range | None = None,
    level: tuple[float, str] | None = None,
    band: str = "",
) -> Axes:
    """A line with its interval band for each frame, whose first column is x. Rows with `met` get a ring."""
    frames = {name: frame for name, frame in frames.items() if frame["value"].notna().any()}
    if not frames:
        return nothing(ax, "There are no figures to show")
    entries: list[tuple[Any, object]] = []
    rings = shade = None
    for index, (name, frame) in enumerate(frames.items()):
        xs, color = frame.iloc[:, 0], SEAT_COLORS[index % len(SEAT_COLORS)]
        marker = _MARKERS[index % len(_MARKERS)] if len(frame) <= 40 else ""
        (line,) = ax.plot(xs, frame["value"], marker=marker, markersize=4.5, color=color, linewidth=1.5)
        shade = ax.fill_between(xs, frame["low"], frame["high"], color=color, alpha=0.2, linewidth=0)
        entries += [(line, name)] if name else []
        if "met" in frame and frame["met"].any():
            met = frame[frame["met"]]
            (rings,) = ax.plot(met.iloc[:, 0], met["value"], "o", markersize=11, fillstyle="none", color=INK)
        if (xs % 1 == 0).all():
            ax.xaxis.set_major_locator(MaxNLocator(10, integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    entries += [(shade, band)] * bool(band) + [(rings, "meets all targets")] * (rings is not None)
    if level:
        entries.append((ax.axhline(level[0], color=MUTED, linestyle="--", linewidth=1), level[1]))
    ax.grid(axis="y", color="#e8e8e8")
    ax.ticklabel_format(axis="y", useOffset=False)
    _legend(ax, entries + _band(ax, target, upright=False))
    return _tidy(ax, x, y)


def heat_map(
    ax: Axes, grid: pd.DataFrame, x: str, y: str, unit: str, marked: pd.DataFrame | None = None, upward: bool = False
) -> Axes:
    """A grid of values, written in where they fit. Cells that are true in `marked` get a tick."""
    values = grid.to_numpy(float)
    if np.isnan(values).all():
        return nothing(ax, "There are no figures to show")
    image = ax.imshow(
        values, cmap="cividis", aspect="auto", origin="lower" if upward else "upper", interpolation="none"
    )
    ax.figure.colorbar(image, ax=ax, label=literal(unit, 40), fraction=0.05, pad=0.02)
    for labels, put in ((grid.columns, ax.set_xticks), (grid.index, ax.set_yticks)):
        every = math.ceil(len(labels) / 11)
        put(range(0, len(labels), every), [literal(label, 14) for label in labels[::every]], fontsize="small")
    if sum(len(label.get_text()) for label in ax.get_xticklabels()) > 40:
        ax.tick_params(axis="x", labelrotation=90)
    small = len(grid.columns) <= 11 and len(grid) <= 14
    digits = int(np.clip(2 - np.floor(np.log10(max(np.nanmax(np.abs(values)), 1e-9))), 0, 2))
    for (row, column), value in np.ndenumerate(values):
        color = "white" if image.norm(value) < 0.55 else "black"
        star = marked is not None and bool(marked.iloc[row, column])
        text = f"{value:.{digits}f}".replace("-", "−") * small + "✓" * star
        if text and not np.isnan(value):
            ax.text(
                column,
                row,
                text,
                ha="center",
                va="center",
                color=color,
                fontsize="x-small",
                fontweight="bold" if star else None,
            )
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return _tidy(ax, x, y)


def bars(ax: Axes, names: Sequence[str], values: Sequence[float], x: str, solid: Sequence[bool]) -> Axes:
    """Horizontal bars, hollow where they are not `solid`."""
    if not names:
        return nothing(ax, "There are no figures to show")
    ax.barh(range(len(names)), values, color=[BLUE if one else "white" for one in solid], edgecolor=BLUE)
    ax.set_yticks(range(len(names)), [literal(name, 30) for name in names], fontsize="small")
    ax.invert_yaxis()
    ax.tick_params(axis="y", length=0)
    ax.xaxis.set_major_locator(MaxNLocator(6))
    ax.grid(axis="x", color="#e8e8e8")
    return _tidy(ax, x)
