"""Figures in words, to the digits that their intervals support."""

import math
from collections.abc import Iterable, Sequence
from itertools import zip_longest
from statistics import median_low

from ..analysis.results.result import Result
from ..analysis.stats.estimates import Estimate
from ..analysis.stats.metrics import SPREAD, is_fraction, metric_of, scale_of, weighed_card
from ..analysis.study.targets import Range, Verdict

_POINTS = ("first_player_advantage", "seat_gap")
NONE = "n/a"


def unit_of(metric: str, change: bool = False) -> str:
    """As it follows a figure in a sentence."""
    unit = metric_of(metric).unit
    if is_fraction(metric):
        return " points" if change or unit == "points" else "%"
    return f" {unit}" if unit in ("turns", "rounds", "minutes") else ""


def label_of(metric: str) -> str:
    line, rest = metric_of(metric), metric.partition(".")[2]
    if line.kind == "counter":
        name, _, of = rest.partition(".")
        return (f"{of}: {name}" if of else name).replace("_", " ")
    if line.kind == "card":
        return line.label.format(rest.replace("_", " "))
    if line.kind != "spread":
        return line.label.format(*rest.split(".", line.label.count("{}") - 1))
    match = SPREAD.fullmatch(metric)
    noun = f"{line.label} of seat {rest[0]}" if rest[:1].isdigit() else line.label
    if match and match[3]:
        return f"share with {noun} over {match[3]}"
    return f"mean {noun}" if not match else f"median {noun}" if match[2] == "50" else f"percentile {match[2]} of {noun}"


def digits_for(half_width: float, value: float) -> int:
    """Decimals down to the interval's first digit, or its second if the first is 1, and at most five figures."""
    if not math.isfinite(half_width):
        return 0 if abs(value) >= 10 else 1
    if half_width <= 0:
        return 0 if value == round(value) else 1
    return max(0, min(-math.floor(math.log10(half_width / 2)), 4 - math.floor(math.log10(max(abs(value), 1)))))


def _decimals(estimate: Estimate, metric: str, short: bool) -> int:
    scale = scale_of(metric)
    value = abs(scale * estimate.value)
    most = 2 if scale == 100 else 4
    if scale == 1 and SPREAD.fullmatch(metric):
        most = 1 if metric.startswith("minutes") else 0
    elif short and scale == 100:
        most = 1 if value >= 1 else 2
    elif short:
        most = 0 if value >= 100 else 1 if value >= 10 else 2 if value >= 0.01 or not value else 4
    return min(most, digits_for(scale * estimate.half_width, value))


def _is_signed(metric: str, change: bool) -> bool:
    return change or metric == "first_player_advantage"


def _with_unit(number: str, unit: str) -> str:
    return number + (unit.removesuffix("s") if number.lstrip("+−") == "1" else unit)


def _number(value: float, digits: int, signed: bool) -> str:
    if not math.isfinite(value):
        return "?"
    rounded = round(value, digits) + 0.0
    return f"{rounded:{'+' if signed and rounded else ''},.{digits}f}".replace("-", "−")


def parts(estimate: Estimate, metric: str, change: bool = False, short: bool = False) -> tuple[str, str, str]:
    """An estimate's value and ends. `short` is for pages, whose readers need no more than three figures."""
    scale = scale_of(metric)
    value, low, high = (scale * end for end in (estimate.value, estimate.low, estimate.high))
    digits, signed = _decimals(estimate, metric, short), _is_signed(metric, change)
    # The ends are rounded outwards, so that the printed interval is never narrower than the true one.
    step = 10.0**-digits
    low = math.floor(low / step + 1e-6) * step if math.isfinite(low) else low
    high = math.ceil(high / step - 1e-6) * step if math.isfinite(high) else high
    if short and value == low == 0:
        return "0", "0", _number(high, digits, signed)
    return _number(value, digits, signed), _number(low, digits, signed), _number(high, digits, signed)


def brief(estimate: Estimate | None, metric: str, change: bool = False, short: bool = False) -> str:
    if estimate is None:
        return NONE
    return _with_unit(parts(estimate, metric, change, short)[0], unit_of(metric, change))


def alike(estimates: Sequence[Estimate], metric: str, change: bool = False) -> list[str]:
    """Values for one column, all to the decimals that most of them support."""
    digits = median_low([_decimals(estimate, metric, short=True) for estimate in estimates] or [0])
    scale = scale_of(metric)
    return [_number(scale * estimate.value, digits, _is_signed(metric, change)) for estimate in estimates]


def full(estimate: Estimate | None, metric: str, change: bool = False, short: bool = False) -> str:
    """As in "41.2 minutes (41.0 to 41.4)"."""
    if estimate is None:
        return NONE
    value, low, high = parts(estimate, metric, change, short)
    return _with_unit(value, unit_of(metric, change)) + ("" if short and low == high else f" ({low} to {high})")


def figure(result: Result, metric: str) -> str:
    return full(result[metric], metric)


def quote(result: Result, metric: str) -> str:
    """A figure with its interval, as a page's sentences give it."""
    return full(result[metric], metric, short=True)


def percent(estimate: Estimate | None) -> str:
    return full(estimate, "win_share", short=True)


def points(estimate: Estimate | None) -> str:
    """A difference between shares, without a plus sign."""
    return full(estimate, "seat_gap", short=True)


def amount(number: str, metric: str) -> str:
    """A difference in a metric, given as text, with its unit."""
    return _with_unit(number, unit_of(metric, change=True))


def roughly(number: float, figures: int = 1) -> str:
    return f"{float(f'{number:.{figures}g}'):,.12g}"


def range_of(wanted: Range, metric: str) -> str:
    low, high = (f"{end * scale_of(metric):,.10g}".replace("-", "−") for end in wanted)
    return f"{low} to {high}{unit_of(metric)}"


def listing(things: Iterable[object], most: int = 8) -> str:
    names = list(map(str, things))
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def the_bots(names: Sequence[str]) -> str:
    return f"the bot{'s' if len(names) > 1 else ''} {listing(names)}"


def sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def length_unit(result: Result) -> str:
    return "minutes" if result.study.game.timed else "rounds"


def headline_metrics(result: Result) -> list[str]:
    """The figures that a designer asks about first: length, fairness, and whatever has a target."""
    study = result.study
    metrics = [f"{length_unit(result)}.mean", *([f"{result.wins_metric}.1"] if result.sides == "together" else _POINTS)]
    metrics += [name for name in result.metrics if name.startswith("roles.")][:4]
    if len(set(study.values["bots"])) > 1 and result.sides != "together":
        metrics += [name for name in result.metrics if name.startswith("bots.")]
    said = {verdict.metric for verdict in notable(result)}
    targeted = [metric for metric in study.targets.at(study.players) if metric in said or not weighed_card(metric)]
    return list(dict.fromkeys([*metrics, *targeted]))


def notable(result: Result) -> list[Verdict]:
    """Its verdicts. Of the cards that meet a target for every card, only the highest at each player count is kept."""
    verdicts, implied = result.verdicts, result.study.targets.implied
    quiet = [v for v in verdicts if v.metric in implied and v.status == "met"]
    ranked = sorted(quiet, key=lambda v: v.estimate.value if v.estimate else 0)
    highest = {(v.players, metric_of(v.metric).name): v for v in ranked}.values()
    return [v for v in verdicts if v not in quiet or v in highest]


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Rows of text, aligned for a terminal. Rich's own Table would wrap or cut the long ones."""
    from rich.cells import cell_len, set_cell_size

    widths = [max(map(cell_len, column)) for column in zip_longest(*rows, fillvalue="")]
    return ["  ".join(["", *map(set_cell_size, row[:-1], widths), row[-1]]).rstrip() for row in rows]
