"""What a sweep found, in words."""

from collections.abc import Callable, Iterator

from ...analysis.commands.influence import influence
from ...analysis.commands.points import Point, Sweep
from ...analysis.results.worth import FEW_CARDS
from ...analysis.stats.estimates import Estimate
from ...analysis.stats.metrics import weighed_card
from ...analysis.study.probe import cards_in_keys
from ...sim.engine.schema.params import as_typed
from ..labels import named
from ..words import brief, counted, full, headline_metrics, listing, sentence
from .differences import least_that_matters, no_better_than
from .finding import Finding, Severity, worst_first
from .recommendation import settings

_EXAMPLES = 3
_MOST_CANDIDATES = 30  # of those with the most room, to judge again more strictly


def setting(point: Point) -> str:
    return settings(point.set)


def standing(point: Point, name: Callable[[str], str] = str) -> str:
    """How a point fares against its targets, with each one that it is not shown to meet."""
    said = []
    for unmet in ("missed", "too close to call"):
        if names := [name(metric) for metric, status in point.statuses if status == unmet]:
            said.append(f"{unmet}: {', '.join(names)}")
    return "; ".join(said) or point.status or ""


def estimate_at(sweep: Sweep, index: int, metric: str) -> Estimate | None:
    """A figure of the point with this place in the sweep."""
    value, low, high = (float(sweep.table[metric + end].array[index]) for end in ("", ".low", ".high"))
    return Estimate(value, low, high) if value == value else None


def swept_metrics(sweep: Sweep) -> list[str]:
    """The headline figures, all with a target and, where a card or an item is swept, how much it is used and
    what it is worth."""
    first, frame = next(result for point in sweep.points if (result := point.result)), sweep.table
    metrics = [metric for metric in headline_metrics(first) if not weighed_card(metric)]
    implied = sweep.study.targets.implied
    metrics += [m for m, found in sweep.standings.items() if m not in implied or found["met"] < found.total()]
    swept = cards_in_keys(sweep.study, sweep.keys)
    for card in (card for card in sweep.weighed if card in swept or len(sweep.weighed) <= FEW_CARDS):
        is_counted = any(key.endswith(f".{card}.count") for key in sweep.keys)
        metrics += [f"worth.{card}", f"worth_per_use.{card}"] if is_counted else [f"worth.{card}"]
    for key in sweep.keys if len(sweep.keys) <= 2 else ():
        sheet, _, cell = key.partition(".")
        if (spec := sweep.study.game.sheets.get(sheet)) and spec.named:
            metrics.append(f"counters.{sweep.study.spec(sheet).used}.{cell.rpartition('.')[0]}")
    found = [metric for metric in dict.fromkeys(metrics) if metric in frame and frame[metric].notna().any()]
    # Where every game finished, a chart of the unfinished would be a flat line at 0.
    return [metric for metric in found if metric != "unfinished" or frame[metric].max() > 0]


def _causes(sweep: Sweep, metric: str, least: float) -> str:
    ranking = influence(sweep, metric)
    movers = [
        f"{row['key']} (highest at {as_typed(row['highest_at'])}, lowest at {as_typed(row['lowest_at'])})"
        for row in ranking[ranking["clear"] & (ranking["swing"] >= least)].head(3).to_dict("records")
    ]
    if not movers:
        return "No one key clearly accounts for that."
    opening = "Only one key clearly matters:" if len(movers) == 1 else "What moves it most is"
    return f"{opening} {', then '.join(movers)}."


def _among(point: Point, metric: str, points: int) -> Estimate:
    result = point.result
    estimate = result.estimate(metric, points) if result else None
    assert estimate is not None
    return estimate


def _range(sweep: Sweep, metric: str) -> Finding:
    values, name = sweep.table[metric], named(sweep.study, metric)
    lowest, highest = int(values.argmin()), int(values.argmax())
    low, high = estimate_at(sweep, lowest, metric), estimate_at(sweep, highest, metric)
    assert low is not None and high is not None
    points, least = int(values.count()), least_that_matters(metric, high.value)
    span = f"{brief(low, metric, short=True)} to {brief(high, metric, short=True)}"
    small = high.value - low.value < least

    def finding(severity: Severity, lead: str, evidence: str, size: float) -> Finding:
        return Finding.of(severity, metric, lead, evidence, "figures", size)

    if high.high - low.low <= least:
        return finding("fine", f"Nothing here changes {name} enough to matter.", f"It stays from {span}.", -3)
    # The two ends were picked out of all the points, so their intervals must allow for that.
    if _among(sweep.points[lowest], metric, points).high >= _among(sweep.points[highest], metric, points).low:
        lead, evidence = f"Nothing here clearly changes {name}.", f"It runs from {span}, which could be noise."
        if low.value == high.value:
            evidence = f"It is {brief(low, metric, short=True)} in every design."
        if small:
            return finding("fine", lead, evidence, -3)
        return finding("unsettled", lead, f"{evidence} More --games would tell.", -3)
    evidence = ""
    if len(sweep.keys) <= 2:
        evidence = (
            f"The lowest is {full(low, metric, short=True)} at {setting(sweep.points[lowest])}, "
            f"and the highest {full(high, metric, short=True)} at {setting(sweep.points[highest])}. "
        )
    evidence += "That is real, but small." if small else _causes(sweep, metric, least) if len(sweep.keys) > 1 else ""
    # As in a comparison, a change that matters is worth watching. That a swept card is used more is no news.
    severity: Severity = "fine" if small or (metric.startswith("counters.") and metric.count(".") > 1) else "watch"
    return finding(severity, f"Expect {name} to run from {span}.", evidence.strip(), -2 if small else -1)


def _against_target(finding: Finding, sweep: Sweep) -> Finding:
    standings = sweep.standings.get(finding.subject)
    if not standings or standings.total() == standings["met"]:
        return finding
    met, missed, close = standings["met"], standings["missed"], standings["too close to call"]
    if missed == standings.total():
        return no_better_than(finding, "problem", "Every design misses its target.")
    if close == standings.total():
        return no_better_than(finding, "unsettled", "In every design, its target is too close to call.")
    counts = {"met in": met, "missed in": missed, "too close to call in": close}
    said = listing(f"{status} {count:,}" for status, count in counts.items() if count)
    severity: Severity = "watch" if met and missed else "unsettled"
    why = f"Of {counted(standings.total(), 'design')}, its target is {said}."
    return no_better_than(finding, severity, why)


def _targets(sweep: Sweep) -> Finding:
    played = [point for point in sweep.points if point.games]
    met = sorted((point for point in played if point.status == "met"), key=lambda point: -point.room)
    close, of_all = sum(point.status == "too close to call" for point in played), f"of {counted(len(played), 'design')}"
    if met:
        # Among many points, one can meet its targets by luck. Only those that allow for that are recommended.
        strictly = [(p, result.verdicts_among(len(played))) for p in met[:_MOST_CANDIDATES] if (result := p.result)]
        sure = [point for point, verdicts in strictly if all(verdict.status == "met" for verdict in verdicts)]
        examples = "; ".join(map(setting, (sure or met)[: _EXAMPLES if len(sweep.keys) <= 2 else 1]))
        lead = f"Every target is met in {len(met):,} {of_all}."
        more = f"{close:,} more {'is' if close == 1 else 'are'} too close to call. " if close else ""
        if sure:
            return Finding.of("fine", "targets", lead, f"{more}With the most room to spare: {examples}.", "points", 1)
        advice = f"Among so many, that could be luck: try again on another --seed, starting with {examples}."
        return Finding.of("unsettled", "targets", lead, f"{more}{advice}", "points")
    if close:
        evidence = f"It is too close to call in {close:,} {of_all}. More --games would tell."
        return Finding.of("unsettled", "targets", "No design clearly meets every target.", evidence, "points")
    never = [named(sweep.study, metric) for metric, found in sweep.standings.items() if found["missed"] == len(played)]
    why = f"Out of range in every one: {listing(never)}." if never else "Each misses at least one."
    return Finding.of("problem", "targets", "No design meets every target.", why, "points", 1)


def _faults(sweep: Sweep) -> Iterator[Finding]:
    if invalid := [point for point in sweep.points if point.error]:
        text = f"{counted(len(invalid), 'design')} went unplayed. At {setting(invalid[0])}: {invalid[0].error}"
        yield Finding("watch", "points", sentence(text), "points", -2)
    if sweep.stalled:
        text = f"In {counted(sweep.stalled, 'design')}, over 1% of games are unfinished. Mean lengths leave those out."
        yield Finding("watch", "unfinished", text, "figures", -2)


def sweep_findings(sweep: Sweep) -> list[Finding]:
    ranges = [_range(sweep, metric) for metric in swept_metrics(sweep) if sweep.table[metric].count() > 1]
    return worst_first([_targets(sweep), *(_against_target(one, sweep) for one in ranges), *_faults(sweep)])
