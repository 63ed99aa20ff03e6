"""What the tuner found, in sentences."""

from collections.abc import Iterable, Iterator

from ...analysis import BotFit, Tuning
from ...analysis.study.targets import Verdict
from ...analysis.tuning.outcomes import Design, Effort
from ..labels import title_of
from ..words import brief, counted, full, listing, notable, range_of, sentence
from .finding import BY_STATUS, Finding, Severity, worst_first
from .harms import harm_clauses, harm_finding


def subject_of(verdict: Verdict, tuning: Tuning) -> str:
    title = title_of(tuning.study, verdict.metric)
    return f"{title} with {counted(verdict.players, 'player')}" if tuning.best.result.other_counts else title


def _figures(verdicts: Iterable[Verdict], tuning: Tuning) -> str:
    return listing((f"{subject_of(v, tuning)} ({brief(v.estimate, v.metric)})" for v in verdicts), 4)


def _with(status: str, verdicts: Iterable[Verdict]) -> list[Verdict]:
    return [verdict for verdict in verdicts if verdict.status == status]


def headline(tuning: Tuning) -> str:
    best = tuning.best
    if best.met:
        changes = counted(len(best.changes), "change")
        if best.harms:
            return f"At a cost elsewhere, every target is met with {changes}"
        return f"Every target is met with {changes}" if best.changes else "The design meets every target as it is"
    nearest = "This came nearest" if best.changes else "No change brought it nearer"
    how = "found that meets" if best.result.missed else "shown to meet"
    return f"No design was {how} every target. {nearest}"


def shortfall(design: Design, tuning: Tuning) -> str:
    """What a design gives up."""
    unmet = {status: _with(status, design.result.verdicts) for status in ("missed", "too close to call")}
    parts = [f"{status}: {_figures(verdicts, tuning)}" for status, verdicts in unmet.items() if verdicts]
    said = "; ".join(parts) or "meets every target"
    harms = [harm.guard for harm in design.harms] if design is not tuning.best else []
    return f"{said}; but it {harm_clauses(tuning.study, harms)}" if harms else said


def harm_findings(tuning: Tuning) -> list[Finding]:
    return [harm_finding(tuning.study, harm, "changes") for harm in tuning.best.harms]


def about_passed_over(tuning: Tuning) -> list[str]:
    if not (smaller := tuning.passed_over):
        return []
    words, harm = ", ".join(map(str, smaller.changes)), harm_clauses(tuning.study, smaller.guards)
    return [f"A smaller change ({words}) seemed to meet the targets too, but it {harm}."]


def before_and_after(tuning: Tuning) -> list[tuple[Verdict, Verdict]]:
    """For each target that is worth a row: of a target for every card, not those that met it all along."""
    said = {(v.metric, v.players) for result in (tuning.before, tuning.best.result) for v in notable(result)}
    return [(tuning.was(v), v) for v in tuning.best.result.verdicts if (v.metric, v.players) in said]


def trade_off(design: Design, tuning: Tuning) -> str:
    """An alternative's figures, with any target that it meets and the best design does not."""
    unmet = {(v.metric, v.players) for v in tuning.best.result.verdicts if v.status != "met"}
    gains = [v for v in _with("met", design.result.verdicts) if (v.metric, v.players) in unmet and not design.met]
    return f"met: {_figures(gains, tuning)}; {shortfall(design, tuning)}" if gains else shortfall(design, tuning)


def under_bot(tuning: Tuning, bot: str) -> Finding:
    pairs = {(v.metric, v.players): v.status for v in tuning.best.result.verdicts}
    verdicts = [v for v in tuning.verdicts_under(bot) if pairs.get((v.metric, v.players), "met") == "met"]
    targets = "every target" if tuning.met else "the targets that were met"
    if missed := _with("missed", verdicts):
        return Finding("watch", f"bots.{bot}", f"With {bot} in every seat, missed: {_figures(missed, tuning)}.", "bots")
    if close := _with("too close to call", verdicts):
        # These runs get what is left of the budget, which can be very little.
        games = counted(tuning.other_bots[bot].games, "game")
        text = f"With {bot} in every seat, too close to call on {games}: {_figures(close, tuning)}."
        return Finding("unsettled", f"bots.{bot}", text, "bots")
    return Finding("fine", f"bots.{bot}", f"With {bot} in every seat, it meets {targets}.", "bots")


def _target_findings(tuning: Tuning) -> Iterator[Finding]:
    for before, after in before_and_after(tuning):
        metric = after.metric
        text = (
            f"{sentence(subject_of(after, tuning))}: from {brief(before.estimate, metric)} to "
            f"{full(after.estimate, metric)}. The target of {range_of(after.wanted, metric)} is {after.status}."
        )
        if before.status != "met" or after.status != "met":
            yield Finding(BY_STATUS[after.status], metric, text, "targets")


def tuning_findings(tuning: Tuning) -> list[Finding]:
    """The answer, and then the rest, worst first."""
    lead = f"{headline(tuning)}: {tuning.best.words}." if tuning.best.changes else f"{headline(tuning)}."
    text = lead if tuning.met else f"{lead} {sentence(shortfall(tuning.best, tuning))}."
    severity: Severity = "fine" if tuning.met else "problem" if tuning.best.result.missed else "unsettled"
    if tuning.met and tuning.best.harms:
        severity = "watch"
    bots = [under_bot(tuning, bot) for bot in tuning.other_bots]
    answer = Finding(severity, "tune", text, "changes", lead=lead)
    return [answer, *harm_findings(tuning), *worst_first([*_target_findings(tuning), *bots])]


def fit_finding(fit: BotFit) -> Finding:
    before, after = (side[fit.metric] for side in (fit.difference.a, fit.difference.b))
    field = f"Against {listing(dict.fromkeys(fit.field))}" if fit.field else "Playing alone"
    wins = f"{field}, {fit.bot} wins {full(before, fit.metric)}"
    if not fit.changes:
        return Finding("fine", fit.metric, f"{wins}. No other weights were found to win more.", "weights")
    verdict = "" if fit.stronger else " The new weights are not shown to be stronger."
    gain = full(fit.gain, fit.metric, change=True)
    text = f"{wins}, and {fit.name} wins {full(after, fit.metric)}: a change of {gain}.{verdict}"
    return Finding("watch" if fit.stronger else "fine", fit.metric, text, "weights")


def effort_text(effort: Effort, noun: str) -> str:
    return (
        f"{counted(effort.designs, noun)} tried, in {effort.games:,} games of a budget of {effort.budget:,}. "
        "The figures come from fresh games, which the search never saw."
    )
