"""The section on what a game is like to play."""

from collections.abc import Iterator

from ...analysis.stats.experience import ASPECTS
from ...analysis.watching.limits import limits_of, status_of
from ...analysis.watching.measuring import Experience
from ..findings.experience import limit_said, metric_for
from ..render.document import Block, Cell, Note, Rows, Table
from ..words import sentence

_WHERE = {"counter": "Under 1 game in 100", "card": "Never counted", "sentence": "Never reached"}


def experience(found: Experience | None) -> Iterator[Block]:
    if found is None:
        return
    limits, rows = limits_of(found), Rows()
    for name in (name for name in ASPECTS if name in found.figures):
        aspect, limit = ASPECTS[name], limits.get(name)
        judged = [limit_said(name, limit), sentence(status_of(found, name))] if limit else ["", ""]
        figure = Cell.of(found.figures[name], metric_for(name), unit=aspect.unit or "times")
        rows.append([aspect.label, figure, *judged, aspect.meaning])
    if rows:
        yield Table("What a player goes through", ["", "Measured", "Should be", "Verdict", "What it is"], rows)
    if found.unseen:
        unseen: Rows = [
            [one.what, _WHERE[one.kind] + ", but comes up in random play" * one.at_random] for one in found.unseen
        ]
        yield Table("What does not come up", ["Rule or card", "How often"], unseen, folded=True)
    yield from map(Note, found.notes)
    if rows:
        yield Note(
            f"From {found.samples['choices']:,} games, followed step by step and played on from many moments. "
            "A choice counts as real unless that shows otherwise, so real decisions err on the high side. The limits "
            "are rules of thumb: a game for small children may want no decisions, and a duel of wits no luck."
        )
