"""Whether seats that share a win have tied, or are a team."""

from typing import Literal

from ...sim.engine.rules.game import Game
from ...sim.engine.schema.params import key_of
from .column_map import FOR_TEAMS
from .metrics import SOLE_WINS, SOLE_WINS_AS
from .tally import Tally

Sides = Literal["rivals", "teams", "together"]

# A seat or role is taken for part of a team after so many wins, none of them alone.
_ENOUGH_WINS = 10


def sides_of(tally: Tally, game: Game) -> Sides:
    """Where the game does not declare it, the games played decide."""
    seats = range(1, tally.column_map.players + 1)
    decided = tally.games - tally.total("draws") - tally.total("unfinished")
    if len(seats) == 1:
        return "together"
    if game.shared_win == "tie":
        return "rivals"
    if decided and all(tally.total(f"win_rate.{seat}") == decided for seat in seats):
        return "together"
    # Results stored by the first release have no count of ties.
    if "ties" not in tally.column_map.ratios or not (tally.total("ties") or game.shared_win):
        return "rivals"
    if game.declared_shared_win == "team" or tally.total("ties") == decided:
        return "teams"

    def never_wins_alone(wins: str, sole_wins: str) -> bool:
        return not tally.total(sole_wins) and tally.total(wins) >= min(_ENOUGH_WINS, max(2, decided / 10))

    # One against many: the one wins alone, but the many never do.
    partners = sum(never_wins_alone(f"win_rate.{seat}", f"{SOLE_WINS}.{seat}") for seat in seats)
    roles = map(key_of, game.roles)
    team_role = any(never_wins_alone(f"{FOR_TEAMS}.roles.{role}", f"{SOLE_WINS_AS}.{role}") for role in roles)
    return "teams" if partners > 1 or (team_role and len(seats) > 2) else "rivals"
