"""Real plays beside simulated games, as lines for a terminal."""

from collections.abc import Iterator

from ...analysis.playtests.comparing import Playtests
from ..findings.playtests import about_skill, about_the_clock, could_find, real_of, simulated_of, title_for, verdict
from ..words import columns, counted, listing


def playtest_lines(done: Playtests) -> Iterator[str]:
    games = counted(next(iter(done.samples.values())).played, "simulated game")
    each = " each" if len(done.samples) > 1 else ""
    plays = counted(len(done.plays), "play")
    yield f"{done.study.title}: {plays}, and {games}{each} with {listing(done.samples)} players"
    yield f"\n{verdict(done).text}"
    if not done.figures:
        return
    rows = [
        [title_for(name), str(one.plays), real_of(one), simulated_of(one), could_find(one), "differs" * one.differs]
        for name, one in done.figures.items()
    ]
    yield ""
    yield from columns([["", "Plays", "At the table", "Simulated", "Least difference that would show", ""], *rows])
    yield f"\n{about_skill(done)}\n{about_the_clock(done)}"
