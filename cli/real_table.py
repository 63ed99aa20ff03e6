"""The commands about how a game goes at a real table."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from .app import command
from .options import PLAYING, Study

if TYPE_CHECKING:
    from .session import Session


@command(PLAYING | {"cluster"})
def playtests(s: "Session", study: Study) -> None:
    """Set real plays beside simulated games, and fit the clock and the bots' skill."""
    from ..analysis.playtests.comparing import playtest
    from ..reports.findings.playtests import verdict
    from ..reports.terminal.playtests import playtest_lines

    done = playtest(s.load(study), **s.playing)
    s.notes(done.notes)
    s.print(lambda: done.to_json() | {"text": verdict(done).text}, lambda: playtest_lines(done))


@command(PLAYING)
def experience(
    s: "Session",
    study: Study,
    effort: Annotated[str, Option(metavar="LEVEL", help="quick, standard or deep, as for a report.")] = "standard",
) -> None:
    """Measure what a game is like to play: its decisions, waits, setbacks and luck."""
    from ..analysis.experiments.experience import experience
    from ..reports.findings.experience import experience_findings
    from ..reports.terminal.experience import experience_lines

    found = experience(s.load(study), effort=effort, **s.playing)
    s.warn(found.notes)
    findings = [finding.to_json() for finding in experience_findings(found)]
    s.print(lambda: found.to_json() | {"findings": findings}, lambda: experience_lines(found))
