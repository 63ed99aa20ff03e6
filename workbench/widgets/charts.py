"""Options for ECharts. A color that starts with -- is the page's, and follows its theme."""

import math
from collections.abc import Mapping, Sequence
from itertools import accumulate, count
from typing import Any

from ...analysis.stats.metrics import scale_of
from ...reports.labels import unit_name
from ...reports.words import sentence
from ...sim.drawing import SEAT_COLORS
from ..answers import Figure

Option = dict[str, Any]
Shares = Sequence[tuple[float, float]]

_MOST_BARS = 36


def _axis(name: str, **more: Any) -> Option:
    return {
        "name": name,
        "nameLocation": "middle",
        "nameGap": 26,
        "nameTextStyle": {"color": "--muted"},
        "axisLabel": {"color": "--muted", "hideOverlap": True},
        "axisLine": {"lineStyle": {"color": "--line"}},
        "axisTick": {"show": False},
        "splitLine": {"lineStyle": {"color": "--line"}},
        **more,
    }


def _legend(*names: str) -> Option:
    shape = {"itemWidth": 12, "itemHeight": 8, "selectedMode": False}
    return {"data": list(names), "top": 0, "right": 0, "textStyle": {"color": "--muted"}, **shape}


def histogram(unit: str, now: Shares, before: Shares = ()) -> Option:
    """The shares of games at each length. The last bar also holds the longest few, so that they do not squeeze it."""

    def most_end_by(shares: Shares) -> float:
        reached = accumulate(share for _, share in shares)
        enough = 0.998 * sum(share for _, share in shares)
        return next(at for (at, _), share in zip(shares, reached, strict=True) if share >= enough)

    drawn = [shares for shares in (now, before) if shares]
    if not drawn:
        return {}
    low, high = (
        min(shares[0][0] for shares in drawn),
        max(map(most_end_by, drawn)),
    )
    width = next(w for n in count() for m in (1, 2, 5) if (high - low) / (w := m * 10**n) < _MOST_BARS)
    shift = 0.5 if width == 1 else 0  # so that the bar called 7 holds what rounds to 7
    first, last = int((low + shift) // width), int((high + shift) // width)

    def bars(shares: Shares) -> list[Option]:
        totals = dict.fromkeys(range(first, last + 1), 0.0)
        for at, share in shares:
            totals[min(int((at + shift) // width), last)] += 100 * share
        return [{"value": round(share, 3), "about": f"{share:.1f}% of games"} for share in totals.values()]

    has_tail = any((shares[-1][0] + shift) // width > last for shares in drawn)
    labels = [f"{bar * width}" + (f"–{(bar + 1) * width}" if width > 1 else "") for bar in range(first, last + 1)]
    labels[-1] = f"{last * width}+" if has_tail else labels[-1]
    series: list[Option] = [
        {"name": "Now", "type": "bar", "data": bars(now), "color": "--bar", "barCategoryGap": "12%"}
    ]
    if before:
        line = {"type": "line", "step": "middle", "symbol": "none", "lineStyle": {"width": 1.5}}
        series.append({"name": "Pinned", "data": bars(before), "color": "--pin", **line})
    return {
        "grid": {"left": 4, "right": 8, "top": 22, "bottom": 40},
        "legend": _legend(*(one["name"] for one in series)) | {"show": len(series) > 1},
        "xAxis": _axis(sentence(unit), type="category", data=labels),
        "yAxis": {"show": False},
        "series": series,
    }


def plays_on_games(bars: Sequence[tuple[float, float, int]]) -> Option:
    """Each real play is a dot on the bar that it falls in."""
    step = max(share for _, share, _ in bars) / max(10, *(plays for _, _, plays in bars))
    dots = [[at, (nth + 0.5) * step] for at, (_, _, plays) in enumerate(bars) for nth in range(plays)]
    shares = [{"value": share, "about": f"{share:.1f}% of games"} for _, share, _ in bars]
    return {
        "grid": {"left": 4, "right": 8, "top": 26, "bottom": 24},
        "legend": _legend("Simulated", "A real play"),
        "xAxis": _axis("", type="category", data=[f"{middle:.4g}" for middle, _, _ in bars]),
        "yAxis": {"show": False},
        "series": [
            {"name": "Simulated", "type": "bar", "data": shares, "color": "--bar", "barCategoryGap": "12%"},
            {"name": "A real play", "type": "scatter", "data": dots, "color": "--pin", "itemStyle": {"opacity": 1}},
        ],
    }


def figures_along(x: str, labels: Sequence[str], lines: Mapping[str, Sequence[tuple[int, Figure | None]]]) -> Option:
    """Each line has, for each label, the number that a click sends and a figure."""
    figures = [figure for line in lines.values() for _, figure in line if figure and figure.estimate]
    if not figures:
        return {}
    metric, target = figures[-1].metric, figures[-1].target
    times, series = scale_of(metric), list[Option]()
    for nth, (name, line) in enumerate(lines.items()):
        color = SEAT_COLORS[nth % 7] if len(lines) > 1 else "--accent"
        known = [(at, pick, one, one.estimate) for at, (pick, one) in enumerate(line) if one and one.estimate]
        spans = [[at, times * e.low, times * e.high] for at, _, _, e in known if math.isfinite(e.high - e.low)]
        dots = [
            {"value": [at, times * e.value], "pick": pick, "about": f"{labels[at]}: {one.text} {one.interval}"}
            for at, pick, one, e in known
        ]
        series.append({"type": "interval", "data": spans, "color": color, "width": 5, "opacity": 0.35})
        series.append(
            {"name": name, "type": "line", "data": dots, "color": color, "symbol": "circle", "symbolSize": 12}
        )
    if target:
        band = [[{"yAxis": times * target[0]}, {"yAxis": times * target[1]}]]
        series[-1]["markArea"] = {"silent": True, "itemStyle": {"color": "--band"}, "data": band}
        # Unseen, it makes room for the nearer edge of the target.
        value = figures[-1].estimate.value if figures[-1].estimate else 0
        edge = times * min(target, key=lambda end: abs(end - value))
        series.append({"type": "scatter", "data": [[0, edge]], "symbolSize": 0, "silent": True})
    return {
        "grid": {"left": 60, "right": 16, "top": 30, "bottom": 46},
        "legend": _legend(*lines) | {"show": len(lines) > 1},
        "xAxis": _axis(x, type="category", data=list(labels)),
        "yAxis": _axis(sentence(unit_name(metric)), type="value", scale=True, nameGap=42),
        "series": series,
    }
