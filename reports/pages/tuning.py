"""The reports of the tuner: a design before and after, and a bot's fitted weights."""

from collections.abc import Iterator, Mapping

from ...analysis import BotFit, Result, Tuning
from ...analysis.stats.metrics import DRAMA, scale_of
from ...analysis.study.targets import Verdict
from ...analysis.tuning.outcomes import Design
from ...analysis.tuning.space import Change, plain
from ..findings.placing import places
from ..findings.tuning import (
    about_passed_over,
    before_and_after,
    effort_text,
    fit_finding,
    harm_findings,
    subject_of,
    trade_off,
    tuning_findings,
    under_bot,
)
from ..findings.worth import ABOUT_WORTH
from ..labels import title_of
from ..render.document import Block, Cell, Document, Note, Rows, Table, section
from ..words import counted, headline_metrics, range_of, sentence
from .common import HOW_TO_READ, axis_label, interval_chart, subtitle, what_it_rests_on
from .sheets import notice


def _value(value: object) -> str | float:
    return value if isinstance(value, int | float) and not isinstance(value, bool) else plain(value)


def _what(change: Change) -> str:
    """A card's bare name stands for its count."""
    is_count = change.key.endswith(".count") and change.label != change.key
    return f"{change.label} count" if is_count else change.label


def _changes_table(title: str, tuning: Tuning, design: Design, folded: bool = False) -> Table:
    rows = [
        [_what(change), _value(change.before), _value(change.after), place]
        for change, place in places(tuning.study, design)
    ]
    return Table(title, ["What", "From", "To", "Where"], rows, folded)


def _changes(tuning: Tuning) -> Iterator[Block]:
    yield _changes_table("Changes", tuning, tuning.best) if tuning.best.changes else "Nothing."
    if tuning.path and tuning.best.changes:
        ready = f"{tuning.path.parent.name}/{tuning.path.name}"
        yield f"Your own files are untouched. A copy with these changes is ready to run: {ready}, in the result folder."
    yield from [*about_passed_over(tuning), *tuning.notes]
    yield Note(effort_text(tuning.effort, "design"))


def _target_cells(verdict: Verdict, tuning: Tuning) -> list[Cell | str]:
    return [sentence(subject_of(verdict, tuning)), range_of(verdict.wanted, verdict.metric)]


def _targets(tuning: Tuning) -> Iterator[Block]:
    pairs = before_and_after(tuning)
    rows: Rows = [
        [*_target_cells(after, tuning), *(Cell.of(v.estimate, v.metric) for v in (before, after)), after.status]
        for before, after in pairs
    ]
    yield Table("Targets", ["Metric", "Target", "Before", "After", "Verdict"], rows)
    yield Note(f"{HOW_TO_READ} {ABOUT_WORTH}" if tuning.best.result.worths else HOW_TO_READ)
    for metric, wanted in dict.fromkeys((after.metric, after.wanted) for _, after in pairs):
        alike = [pair for pair in pairs if (pair[1].metric, pair[1].wanted) == (metric, wanted)]
        if metric == "unfinished" and all(verdict.status == "met" for pair in alike for verdict in pair):
            continue
        estimates = {
            f"{counted(verdict.players, 'player')}, {when}": verdict.estimate
            for pair in alike
            for when, verdict in zip(("before", "after"), pair, strict=True)
        }
        x, scale = axis_label(tuning.study, metric), scale_of(metric)
        title = f"{sentence(title_of(tuning.study, metric))}, against {range_of(wanted, metric)}"
        yield interval_chart(title, estimates, metric, x, mark=None, target=(wanted[0] * scale, wanted[1] * scale))


def _side_effects(tuning: Tuning) -> Iterator[Block]:
    before, after = tuning.before, tuning.best.result
    drama = [metric for metric in ("draws", *DRAMA) if metric in after.metrics]
    counters = [metric for metric in after.metrics if metric.startswith("counters.") and metric.count(".") == 1]
    rows: list[list[Cell | str]] = [
        [sentence(title_of(tuning.study, metric)), Cell.of(before[metric], metric), Cell.of(after[metric], metric)]
        for metric in dict.fromkeys([*headline_metrics(after), *drama, *counters])
        if metric not in after.study.targets.at(after.study.players)
    ]
    if tuning.best.changes:
        title = f"Figures with no target, for {counted(after.study.players, 'player')}"
        yield Table(title, ["", "Before", "After"], rows)


def _side_by_side(title: str, tuning: Tuning, results: Mapping[str, Result]) -> Table:
    rows: Rows = []
    for _, v in before_and_after(tuning):
        figures = (one.other_counts.get(v.players, one)[v.metric] for one in results.values())
        rows.append([*_target_cells(v, tuning), *(Cell.of(figure, v.metric) for figure in figures)])
    return Table(title, ["Metric", "Target", *results], rows)


def _alternatives(tuning: Tuning) -> Iterator[Block]:
    numbered = {f"Alternative {number}": design for number, design in enumerate(tuning.alternatives, 1)}
    for name, design in numbered.items():
        yield f"{name}: {design.words}. {sentence(trade_off(design, tuning))}."
        if design.changes:
            yield _changes_table(f"Where to change it, for {name.lower()}", tuning, design, folded=True)
    if numbered:
        results = {"The pick": tuning.best.result} | {name: design.result for name, design in numbered.items()}
        yield _side_by_side("Each design's figures", tuning, results)


def _other_bots(tuning: Tuning) -> Iterator[Block]:
    if tuning.other_bots:
        yield from (under_bot(tuning, bot) for bot in tuning.other_bots)
        yield _side_by_side("The pick, with each bot in every seat", tuning, tuning.other_bots)
        games = min(result.games for result in tuning.other_bots.values())
        yield Note(f"From {counted(games, 'game')} for each bot and player count. The search used none of these bots.")


def tuning_page(tuning: Tuning) -> Document:
    best = tuning.best
    sections = [
        *section("changes", "What to change", _changes(tuning)),
        *section("targets", "Before and after", _targets(tuning)),
        *section("effects", "What else moves", _side_effects(tuning)),
        *section("alternatives", "Other ways" if tuning.met else "The trade-off", _alternatives(tuning)),
        *section("bots", "Under other bots", _other_bots(tuning)),
        *section("assumptions", "What it rests on", what_it_rests_on(best.study)),
    ]
    about = subtitle(best.result.study, counted(best.result.games, "fresh game"))
    # The answer stands alone at the top, with only its harms and the clear misses under other bots to qualify it.
    answer, *others = tuning_findings(tuning)
    misses = [finding for finding in others if finding.section == "bots" and finding.severity == "watch"]
    title, opening = f"{tuning.study.title}: tuned", notice(tuning.study.notes, tuning.study.warnings)
    return Document(
        title, about, [answer, *others], sections, opening=opening, on_top=[answer, *harm_findings(tuning), *misses]
    )


def fit_page(fit: BotFit) -> Document:
    before, after = fit.difference.a, fit.difference.b
    shares = {fit.bot: before[fit.metric], fit.name: after[fit.metric]}
    rows = [[change.label, _value(change.before), _value(change.after), change.key] for change in fit.changes]
    blocks: list[Block] = [
        interval_chart("Wins with the old weights and the new", shares, "bots", "% of games won", mark=None),
        Table("Weights", ["What", "Before", "After", "Key"], rows) if rows else "Nothing.",
        Note(effort_text(fit.effort, "bot")),
    ]
    sections = [
        *section("weights", "The fitted weights", blocks),
        *section("assumptions", "What it rests on", what_it_rests_on(fit.study)),
    ]
    about = subtitle(after.study, counted(after.games, "fresh game"))
    title, opening = f"{fit.study.title}: {fit.bot}, tuned", notice(fit.study.notes, fit.study.warnings)
    return Document(title, about, [fit_finding(fit)], sections, opening=opening)
