"""What a game is like to play, as lines for a terminal."""

from collections.abc import Iterator

from ...analysis.stats.experience import ASPECTS
from ...analysis.watching.limits import limits_of, status_of
from ...analysis.watching.measuring import Experience
from ..findings.experience import experience_findings, limit_said, said
from ..words import columns, counted
from .results import finding_lines


def experience_lines(found: Experience) -> Iterator[str]:
    study, limits, rows = found.headline.study, limits_of(found), []
    yield f"{study.title}, {counted(study.players, 'player')}: what it is like to play\n"
    for name in (name for name in ASPECTS if name in found.figures):
        judged = [limit_said(name, limits[name]), status_of(found, name)] if name in limits else ["", ""]
        rows.append([ASPECTS[name].label, said(found, name), *judged])
    yield from [*columns(rows), ""]
    yield from finding_lines(list(experience_findings(found)))
