"""How many games each experiment gets. The numbers follow from the study alone, so a report is reproducible."""

from dataclasses import dataclass

from ...sim.engine.errors import InputError, did_you_mean
from ..study import Study
from ..work.lab import Lab

# Seconds of play on two cores, which leaves time for drawing.
EFFORTS = {"quick": 10, "standard": 100, "deep": 800}
_CORES = 2
_SLOW_PACE = 30_000
# For a game that declares no pace: turns a second, on one core.
_TURN_PACE = 4_000_000


@dataclass(frozen=True)
class Budget:
    effort: str
    pace: float  # games a second on one core
    turns: float  # in a game, roughly
    cap: int | None  # the study's own `games`, if it has one: no experiment plays more

    def games(self, share: float, designs: int = 1, cost: float = 1) -> int:
        """The games for each of `designs`, from a share of the whole, at `cost` ordinary games each."""
        games = EFFORTS[self.effort] * _CORES * self.pace * share / max(designs, 1) / cost
        return max(1, min(self.cap or 10**9, max(20, int(float(f"{games:.1e}")))))

    def includes(self, least: str, least_if_slow: str) -> bool:
        efforts = list(EFFORTS)
        return efforts.index(self.effort) >= efforts.index(least_if_slow if self.pace < _SLOW_PACE else least)


def search_cost(study: Study, bot: str, turns: float) -> float:
    """About how many ordinary games' work one searching seat adds to a game."""
    search = study.bots[bot].search
    if not search:
        return 0
    reach = min(search["depth"] or turns, turns / 2) / turns
    return float(search["playouts"] * reach * 3 * turns / study.players)


def plan_budget(lab: Lab, study: Study, effort: str) -> Budget:
    if effort not in EFFORTS:
        raise InputError(f'effort is "{effort}", but must be quick, standard or deep.{did_you_mean(effort, EFFORTS)}')
    (pilot,) = lab.results([study], 4 if study.searches else 200, "Sizing up")
    turns = pilot.turns_played / pilot.games
    cost = 1 + sum(search_cost(study, bot, turns) for bot in study.values["bots"])
    pace = (study.game.turn_pace or _TURN_PACE) / (turns + 5) / cost
    return Budget(effort, pace, turns, study.games if "games" in study.given else None)
