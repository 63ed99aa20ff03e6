"""Whether a tuned design is worse to play: a longer wait, a harsher setback, or more time out of the game."""

from collections.abc import Iterator, Sequence

from ..results.harm import Guard, Harm
from ..results.result import Result
from ..watching.limits import limits_of, status_of
from ..watching.measuring import Experience, follow_games
from .outcomes import Design
from .trials import Trials

_GAMES = 300


def _harms(before: Experience, after: Experience) -> Iterator[Harm]:
    told = set[str]()
    for name, limit in limits_of(after).items():
        was, now, aspect = before.figures.get(name), after.figures[name], name.partition(".")[0]
        if status_of(after, name) == "watch" and (was is None or now.low > was.high) and aspect not in told:
            told.add(aspect)
            yield Harm(Guard(name, after.headline.study.players, (0, limit.edge), "experience"), was, now)


def spoiled(trials: Trials, before: Result, designs: Sequence[Design]) -> list[list[Harm]]:
    """For each design. It watches games that have been played already."""
    if not any(design.changes for design in designs):
        return [[] for _ in designs]
    as_it_was = follow_games(trials.runner, before, _GAMES)
    return [list(_harms(as_it_was, follow_games(trials.runner, design.result, _GAMES))) for design in designs]
