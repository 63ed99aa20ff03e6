"""The sections on how cards depend on one another, and on the ways to win."""

from collections.abc import Iterator

from ...analysis.experiments.items import loss_if_barred
from ...analysis.experiments.survey import Survey
from ..findings.combinations import name_of
from ..render.document import Block, Cell, Note, Rows, Table
from ..words import counted, listing, sentence


def absences(survey: Survey) -> Iterator[Block]:
    if not survey.absences:
        return
    yield (
        "Each card that decides games was taken out in turn. The learners practised the game without it, and the "
        "other cards were weighed again. One that falls needed it, and one that rises was overshadowed by it."
    )
    rows: Rows = []
    for item in (item for item in survey.items if not item.basic):
        worths = [loss_if_barred(item), *(absence.worth(item.name) for absence in survey.absences.values())]
        rows.append([item.name, *(Cell.of(worth, "win_share", change=True) if worth else "" for worth in worths)])
    headings = ["", "As it is", *(f"Without {name}" for name in survey.absences)]
    yield Table("What each is worth, with another taken out", headings, rows, folded=len(rows) > 20)
    games = min(absence.result.games for absence in survey.absences.values())
    sought = f" Pairs were sought only among {listing(survey.absences)}." if len(survey.absences) > 1 else ""
    yield Note(f"From {counted(games, 'paired game')} each.{sought}")


def ways(survey: Survey) -> Iterator[Block]:
    if (found := survey.ways) is None:
        return
    yield "Each way is a learner that may use that way's cards, and any card that no other way is named for."
    mix = found.mix
    rows: Rows = [
        [
            sentence(name_of(way)),
            *(Cell.of(found.share(way, other), "bots") if other != way else "" for other in found.bots),
            Cell(f"{mix[way]:.0%}", mix[way], figures=(100 * mix[way],), unit="%"),
        ]
        for way in found.bots
    ]
    headings = ["Way", *(f"against {name_of(way)}" for way in found.bots), "Part of the mix that holds"]
    yield Table("Each row's share of games, with half the seats", headings, rows)
    yield Note(
        f"From {counted(found.matches.games, 'game')} a match. No one way beats a player who picks among them as often "
        "as the mix says. Ways that these games cannot tell apart count as level."
    )
