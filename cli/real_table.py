"""The commands about how a game goes at a real table."""

from typing import TYPE_CHECKING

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
