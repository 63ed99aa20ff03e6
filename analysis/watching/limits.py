"""Where a figure of what a game is like to play becomes a fault."""

from typing import NamedTuple

from .measuring import Experience


class Limit(NamedTuple):
    edge: float
    is_least: bool = False  # then a figure below it is the fault


_LIMITS = {
    "real_decisions_a_turn": Limit(0.2, is_least=True),
    "longest_wait.minutes": Limit(10),
    "longest_wait.rounds": Limit(5),
    "longest_wait.choices": Limit(40),
    "time_out": Limit(0.4),
    "without_hope": Limit(0.4),
    "worst_setback": Limit(1 / 3),
    "kingmaking": Limit(0.25),
    "skill": Limit(0.2, is_least=True),
    "novice_wins": Limit(0.01, is_least=True),
}
# A game with a clock is judged by it, since its rounds may be seconds long.
_ROUNDS_IF_TIMED, _MINUTES_OUT = 8, 5
_NOVICES_PART = 0.1  # of a usual player's wins, for a game that even they seldom win


def limits_of(found: Experience) -> dict[str, Limit]:
    figures = found.figures
    limits = {name: limit for name, limit in _LIMITS.items() if name in figures}
    if "longest_wait.minutes" in limits:
        del limits["longest_wait.choices"]
        limits["longest_wait.rounds"] = Limit(_ROUNDS_IF_TIMED)
    if "time_out.minutes" in figures and figures["time_out.minutes"].value < _MINUTES_OUT:
        del limits["time_out"]
    if "novice_wins" in limits:
        edge = min(limits["novice_wins"].edge, _NOVICES_PART * figures["usual_wins"].value)
        limits["novice_wins"] = Limit(edge, is_least=True)
    return limits


def status_of(found: Experience, name: str) -> str:
    """Whether all of a figure's interval is beyond its limit, some of it, or none."""
    (edge, is_least), figure = limits_of(found)[name], found.figures[name]
    beyond = [end < edge if is_least else end > edge for end in (figure.low, figure.high)]
    return "watch" if all(beyond) else "unsettled" if any(beyond) else "fine"
