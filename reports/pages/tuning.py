"""The reports of the tuner: a design before and after, and a bot's fitted weights."""

from collections.abc import Iterator, Mapping, Sequence

from ...analysis import BotFit, Result, Tuning
from ...analysis.metric_names import is_fraction
from ...analysis.tuning.space import Change, plain
from ..document import Block, Cell, Document, Note, Table, section
from ..tuning_findings import effort_text, fit_finding, subject_of, trade_off, tuning_findings
from ..words import counted, headline_metrics, label_of, range_of, sentence
from .common import axis_label, interval_chart, subtitle, what_it_rests_on


def tuning_page(done: Tuning | BotFit) -> Document:
    return _fit_page(done) if isinstance(done, BotFit) else _design_page(done)


def _changes_table(title: str, changes: Sequence[Change]) -> Block:
    rows = [[change.label, plain(change.before), plain(change.after), change.key] for change in changes]
    return Table(title, ["What", "Before", "After", "Key"], rows) if rows else "Nothing."


def _at(result: Result, players: int) -> Result:
    return result.other_counts.get(players, result)


def _targets(tuning: Tuning) -> Iterator[Block]:
    pairs = list(zip(tuning.before.verdicts, tuning.best.result.verdicts, strict=True))
    rows: list[list[Cell | str]] = [
        [sentence(subject_of(after, tuning)), range_of(after.wanted, after.metric),
         Cell.of(before.estimate, after.metric), Cell.of(after.estimate, after.metric), after.status]
        for before, after in pairs
    ]  # fmt: skip
    yield Table("Targets", ["Metric", "Target", "Before", "After", "Verdict"], rows)
    for metric, wanted in dict.fromkeys((after.metric, after.wanted) for _, after in pairs):
        alike = [pair for pair in pairs if (pair[1].metric, pair[1].wanted) == (metric, wanted)]
        if metric == "unfinished" and all(verdict.status == "met" for pair in alike for verdict in pair):
            continue
        estimates = {
            f"{counted(verdict.players, 'player')}, {when}": verdict.estimate
            for pair in alike
            for when, verdict in zip(("before", "after"), pair, strict=True)
        }
        scale = 100 if is_fraction(metric) else 1
        title = f"{sentence(label_of(metric))}, against {range_of(wanted, metric)}"
        yield interval_chart(
            title, estimates, metric, axis_label(metric), target=(wanted[0] * scale, wanted[1] * scale)
        )


def _side_effects(tuning: Tuning) -> Iterator[Block]:
    before, after = tuning.before, tuning.best.result
    drama = [metric for metric in ("draws", "lead_changes", "comeback", "margin") if metric in after.metrics]
    counters = [metric for metric in after.metrics if metric.startswith("counters.") and metric.count(".") == 1]
    rows: list[list[Cell | str]] = [
        [sentence(label_of(metric)), Cell.of(before[metric], metric), Cell.of(after[metric], metric)]
        for metric in dict.fromkeys([*headline_metrics(after), *drama, *counters])
        if metric not in after.study.targets.at(after.study.players)
    ]
    if tuning.best.changes:
        yield Table(
            f"Figures with no target, for {counted(after.study.players, 'player')}", ["", "Before", "After"], rows
        )


def _side_by_side(title: str, tuning: Tuning, results: Mapping[str, Result]) -> Table:
    rows: list[list[Cell | str]] = [
        [sentence(subject_of(v, tuning)), range_of(v.wanted, v.metric),
         *(Cell.of(_at(result, v.players)[v.metric], v.metric) for result in results.values())]
        for v in tuning.best.result.verdicts
    ]  # fmt: skip
    return Table(title, ["Metric", "Target", *results], rows)


def _alternatives(tuning: Tuning) -> Iterator[Block]:
    numbered = {f"Alternative {number}": design for number, design in enumerate(tuning.alternatives, 1)}
    for name, design in numbered.items():
        yield f"{name}: {design.words}. {sentence(trade_off(design, tuning))}."
    if numbered:
        results = {"The pick": tuning.best.result} | {name: design.result for name, design in numbered.items()}
        yield _side_by_side("Each design's figures", tuning, results)


def _other_bots(tuning: Tuning) -> Iterator[Block]:
    if tuning.other_bots:
        yield _side_by_side("The pick, with each bot in every seat", tuning, tuning.other_bots)
        games = min(result.games for result in tuning.other_bots.values())
        yield Note(f"From {counted(games, 'game')} for each bot and player count. The search used none of these bots.")


def _design_page(tuning: Tuning) -> Document:
    best = tuning.best
    changes = [_changes_table("Changes", best.changes), *tuning.notes, Note(effort_text(tuning.effort, "design"))]
    sections = [
        *section("changes", "What to change", changes),
        *section("targets", "Before and after", _targets(tuning)),
        *section("effects", "What else moves", _side_effects(tuning)),
        *section("alternatives", "Other ways" if tuning.met else "The trade-off", _alternatives(tuning)),
        *section("bots", "Under other bots", _other_bots(tuning)),
        *section("assumptions", "What it rests on", what_it_rests_on(best.study)),
    ]
    about = subtitle(best.result.study, counted(best.result.games, "fresh game"))
    return Document(f"{tuning.study.title}: tuned", about, tuning_findings(tuning), sections)


def _fit_page(fit: BotFit) -> Document:
    before, after = fit.difference.a, fit.difference.b
    shares = {fit.bot: before[fit.metric], fit.name: after[fit.metric]}
    blocks = [
        interval_chart("Wins with the old weights and the new", shares, "bots", "% of games won"),
        _changes_table("Weights", fit.changes),
        Note(effort_text(fit.effort, "bot")),
    ]
    sections = [
        *section("weights", "The fitted weights", blocks),
        *section("assumptions", "What it rests on", what_it_rests_on(fit.study)),
    ]
    about = subtitle(after.study, counted(after.games, "fresh game"))
    return Document(f"{fit.study.title}: {fit.bot}, tuned", about, [fit_finding(fit)], sections)
