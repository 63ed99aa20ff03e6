"""What a sweep found, in words."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from ..analysis.estimates import Estimate
from ..analysis.influence import influence
from ..analysis.sweeping import Sweep
from ..sim.engine.params import show
from .findings import Finding, worst_first
from .words import brief, counted, full, headline_metrics, label_of, listing

if TYPE_CHECKING:
    import pandas as pd


def setting(values: Mapping[Any, Any], keys: list[str]) -> str:
    plain = {key: getattr(values[key], "item", lambda key=key: values[key])() for key in keys}
    return ", ".join(f"{key} = {value if isinstance(value, str) else show(value)}" for key, value in plain.items())


def estimate_at(row: "pd.Series[Any]", metric: str) -> Estimate | None:
    value, low, high = (float(row.get(metric + end, "nan")) for end in ("", ".low", ".high"))
    return Estimate(value, low, high) if value == value else None


def swept_metrics(sweep: Sweep) -> list[str]:
    first = next(result for point in sweep.points if (result := point.result))
    table = sweep.table
    metrics = [metric for metric in headline_metrics(first) if metric in table and table[metric].notna().any()]
    # Where every game finished, a chart of the unfinished would be a flat line at 0.
    return [metric for metric in metrics if metric != "unfinished" or table[metric].max() > 0]


def _range(sweep: Sweep, metric: str) -> Finding:
    table = sweep.table.dropna(subset=[metric]).astype(object)
    lowest, highest = (table.loc[pick(sweep.table[metric])] for pick in (lambda c: c.idxmin(), lambda c: c.idxmax()))
    low, high = estimate_at(lowest, metric), estimate_at(highest, metric)
    assert low is not None and high is not None
    if low.widened(len(table)).high >= high.widened(len(table)).low:
        text = f"The {label_of(metric)} does not clearly change: it stays from {brief(low, metric)} to {brief(high, metric)}."
        return Finding("fine", metric, text, metric, -2)
    if len(sweep.keys) > 2:
        ranking = influence(sweep, metric)
        movers = [
            f"{row.key} (highest at {row.highest_at}, lowest at {row.lowest_at})"
            for row in ranking[ranking["clear"]].head(3).itertuples()
        ]
        cause = f"It is moved most by {listing(movers)}." if movers else "No one key clearly accounts for that."
        text = f"The {label_of(metric)} runs from {brief(low, metric)} to {brief(high, metric)}. {cause}"
    else:
        text = (
            f"The {label_of(metric)} runs from {full(low, metric)} at {setting(lowest.to_dict(), sweep.keys)}, "
            f"to {full(high, metric)} at {setting(highest.to_dict(), sweep.keys)}."
        )
    return Finding("fine", metric, text, metric, -1)


def _targets(sweep: Sweep) -> Iterator[Finding]:
    table = sweep.table[sweep.table["games"] > 0]
    met, close = (table[table["targets"] == status] for status in ("met", "too close to call"))
    unsettled = f" {len(close):,} more are too close to call." if len(close) else ""
    if len(met):
        first = [setting(row, sweep.keys) for row in met.head(1 if len(sweep.keys) > 2 else 4).to_dict("records")]
        text = (
            f"{len(met):,} of {counted(len(table), 'point')} meet every target, such as {'; '.join(first)}.{unsettled}"
        )
        yield Finding("fine", "targets", text, "points", 1)
    elif len(close):
        text = f"No point clearly meets every target, but {len(close):,} of {len(table):,} are too close to call."
        yield Finding("unsettled", "targets", f"{text} More --games would tell.", "points")
    else:
        wanted = sweep.study.targets.at(sweep.study.players)
        never = [
            label_of(metric)
            for metric, (low, high) in wanted.items()
            if metric in table and not ((table[f"{metric}.high"] >= low) & (table[f"{metric}.low"] <= high)).any()
        ]
        why = f" The {listing(never)} is out of range at all of them." if never else ""
        yield Finding(
            "problem", "targets", f"None of the {counted(len(table), 'point')} meets every target.{why}", "points"
        )


def sweep_findings(sweep: Sweep) -> list[Finding]:
    findings = [*_targets(sweep), *(_range(sweep, metric) for metric in swept_metrics(sweep))]
    if invalid := [point for point in sweep.points if point.error]:
        text = f"{counted(len(invalid), 'point')} could not be played. The first, {setting(invalid[0].set, sweep.keys)}"
        findings.append(Finding("watch", "points", f"{text}: {invalid[0].error}", "points"))
    if stalled := int((sweep.table["unfinished"] > 0.01).sum()):
        text = f"At {counted(stalled, 'point')}, over 1% of games are unfinished, and mean lengths leave those out."
        findings.append(Finding("watch", "unfinished", text, "unfinished"))
    return worst_first(findings)
