"""What the tuner found, as lines for a terminal."""

from collections.abc import Iterator

from ...analysis import BotFit, Tuning
from ...analysis.tuning.saving import Applied
from ...sim.engine.schema.params import show
from ..findings.placing import places
from ..findings.tuning import (
    about_passed_over,
    before_and_after,
    effort_text,
    fit_finding,
    harm_findings,
    headline,
    trade_off,
    under_bot,
)
from ..words import brief, columns, counted, full, range_of


def tuning_lines(done: Tuning | BotFit) -> Iterator[str]:
    return _fit_lines(done) if isinstance(done, BotFit) else _design_lines(done)


def _design_lines(tuning: Tuning) -> Iterator[str]:
    best = tuning.best
    yield f"{tuning.study.title}: {effort_text(tuning.effort, 'design')}\n"
    yield headline(tuning) + (":" if best.changes else ".")
    yield from columns([[str(change), f"({place})"] for change, place in places(tuning.study, best)])
    if best.harms:
        yield "\nWhat it costs"
        yield from (f"  {finding.text}" for finding in harm_findings(tuning))

    yield f"\nTargets, on {counted(best.result.games, 'game')}. Brackets are 95% intervals."
    rows = [["", "", "players", "target", "before", "after"]]
    for before, after in before_and_after(tuning):
        figures = brief(before.estimate, after.metric), full(after.estimate, after.metric)
        rows.append([after.status, after.metric, str(after.players), range_of(after.wanted, after.metric), *figures])
    yield from columns(rows)

    if tuning.alternatives:
        yield "\nOther ways" if tuning.met else "\nThe trade-off"
    for number, design in enumerate(tuning.alternatives, 1):
        yield f"  {number}. {design.words}"
        if design.harms or not tuning.met:
            yield f"     {trade_off(design, tuning)}"
    if tuning.other_bots:
        yield "\nUnder other bots"
        yield from (f"  {under_bot(tuning, bot).text}" for bot in tuning.other_bots)
    if notes := [*about_passed_over(tuning), *tuning.notes]:
        yield ""
        yield from notes


def _fit_lines(fit: BotFit) -> Iterator[str]:
    yield f"{fit.study.title}: {effort_text(fit.effort, 'bot')}\n"
    yield fit_finding(fit).text
    yield from (f"  {change}" for change in fit.changes)
    if fit.changes:
        yield "\n" + fit.toml.rstrip()


def applied_lines(done: Applied) -> Iterator[str]:
    yield f"A changed copy is in {done.folder}. Your own files are as they were."
    rows = [
        [
            f"{cell.file} [{cell.tab}]" if cell.tab else cell.file,
            cell.cell,
            f"{cell.before or '(blank)'} → {cell.after}",
        ]
        for cell in done.rewriting.cells
    ]
    rows += [["study.toml", "", f"{key} = {show(value)}"] for key, value in done.rewriting.left.items()]
    yield from columns(rows)
