"""The report of a comparison."""

from collections.abc import Iterator

from ...analysis.commands.compare import Comparison
from ...analysis.results.paired import Difference
from ...analysis.stats.metrics import weighed_card
from ..findings.differences import compared_metrics, comparison_findings
from ..findings.worth import ABOUT_WORTH
from ..labels import title_of
from ..render.document import Block, Cell, Document, Note, Table, section
from ..words import counted, sentence
from .common import HOW_TO_READ, axis_label, could_find, interval_chart, subtitle, what_it_rests_on
from .sheets import notice


def difference_table(title: str, difference: Difference, metrics: list[str], folded: bool = False) -> Table:
    rows = [
        [
            sentence(title_of(difference.b.study, metric)),
            *(Cell.of(side[metric], metric) for side in (difference.a, difference.b)),
            Cell.of(difference[metric], metric, change=True),
            "yes" if metric in difference.real else "no",
        ]
        for metric in metrics
    ]
    return Table(title, ["", "Before (A)", "After (B)", "Change", "Beyond noise"], rows, folded)


def _differences(comparison: Comparison) -> Iterator[Block]:
    together, main, study = comparison.difference, compared_metrics(comparison.difference), comparison.b.study
    for metric in (metric for metric in main if metric != "unfinished" or metric in together.real):
        changes = {"All edits" if comparison.alone else "B minus A": together[metric]}
        changes |= {
            f"{n}. {one.edit}": one.difference[metric]
            for n, one in enumerate(comparison.alone, 1)
            if one.difference and not weighed_card(metric)
        }
        title, x = f"Change in {title_of(study, metric)}", axis_label(study, metric, change=True)
        yield interval_chart(title, changes, metric, x, (0, "no change"), change=True)
    main = list(dict.fromkeys([*main, *(m.replace("worth.", "worth_per_use.", 1) for m in main if weighed_card(m))]))
    yield difference_table("The main figures", together, main)
    if any(map(weighed_card, main)):
        yield Note(ABOUT_WORTH)
    yield difference_table("All other figures", together, [m for m in together.metrics if m not in main], folded=True)
    yield Note("Both designs played the same games. “Beyond noise” allows for the number of figures compared.")
    games = counted(together.a.games, "paired game")
    yield could_find(games, {metric: [together[metric]] for metric in main[:2]}, together.tests_for(main[0]))


def _changes(comparison: Comparison) -> Iterator[Block]:
    main = [metric for metric in compared_metrics(comparison.difference) if not weighed_card(metric)]
    if comparison.alone:
        rows: list[list[Cell | str]] = [
            [one.edit, *(Cell.of(one.difference[m], m, change=True) for m in main)]
            if one.difference
            else [f"{one.edit} (not valid alone: {one.error})", *[""] * len(main)]
            for one in comparison.alone
        ]
        headings = [sentence(title_of(comparison.b.study, metric)) for metric in main]
        yield Table("Each edit alone", ["Edit", *headings], rows)
    else:
        yield from comparison.changes or ["Nothing."]
    yield from map(Note, comparison.notes)


def _of_either(before: list[str], after: list[str]) -> Iterator[str]:
    yield from (note if note in after else f"Before (A): {note}" for note in before)
    yield from (f"After (B): {note}" for note in after if note not in before)


def comparison_page(comparison: Comparison) -> Document:
    study = comparison.b.study
    sections = [
        *section("changes", "What differs", _changes(comparison)),
        *section("differences", "What it did", _differences(comparison)),
        *section("assumptions", "What B rests on", what_it_rests_on(study)),
    ]
    size = counted(comparison.a.games, "paired game")
    title, findings = f"{study.title}: before and after", comparison_findings(comparison)
    old = comparison.a.study
    notes = notice(_of_either(old.notes, study.notes), _of_either(old.warnings, study.warnings))
    opening: list[Block] = [*notes, Note(f"A is the design before, and B after. {HOW_TO_READ}")]
    return Document(title, subtitle(study, size), findings, sections, opening=opening)
