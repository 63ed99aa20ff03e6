"""Cards' worths, and what a sweep recommends, as lines for a terminal."""

import textwrap
from collections.abc import Iterator
from typing import TYPE_CHECKING

from ...analysis.results.result import Result
from ..words import brief, columns, figure

if TYPE_CHECKING:
    from ...analysis import Sweep


def worth_lines(result: Result) -> Iterator[str]:
    if not result.worths:
        return
    yield "\nWorth: the win chance that a player loses when barred from it"
    rows = [
        [
            worth.name,
            figure(result, f"worth.{card}"),
            figure(result, f"worth_per_use.{card}"),
            brief(worth.uses(), "counters", short=True),
        ]
        for card, worth in result.worths.items()
    ]
    yield from columns([["", "in all", "for each use", "uses a player"], *rows])


def recommendation_lines(sweep: "Sweep") -> Iterator[str]:
    from ..findings.recommendation import recommendation_findings

    for finding in recommendation_findings(sweep):
        yield f"\n{finding.lead}"
        yield from textwrap.wrap(
            finding.evidence, 110, initial_indent="  ", subsequent_indent="  ", break_on_hyphens=False
        )
