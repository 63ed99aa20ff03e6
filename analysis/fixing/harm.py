"""How much else a change disturbs, on the scale of a change's own size, so that the gentler of two fixes wins."""

import math
from collections.abc import Sequence

from ..results.card_list import card_list_of
from ..results.result import Result
from ..results.worth import RARE
from ..stats.metrics import weighed_card
from ..study.targets import Verdict

MISSED_TARGET, RUINOUS = 2.0, 8.0
_UNUSED_CARD, _FOR_LENGTH, _FAIR_GAP = 0.3, 2, 0.02
_LENGTHS = ("turns.", "rounds.", "minutes.", "unfinished", "longest_wait")


def _off_by(verdict: Verdict) -> float:
    """In widths of its range, at the least."""
    (low, high), found = verdict.wanted, verdict.estimate
    if found is None:
        return RUINOUS
    return max(0, found.low - high, low - found.high) / ((high - low) or abs(high) or 1)


def _to_targets(today: Result, changed: Result, meant: Sequence[str]) -> float:
    harm = 0.0
    for metric, wanted in changed.study.targets.at(changed.study.players).items():
        # A worth has no games in a search. And where most games never finish, no other figure is worth keeping.
        if metric in meant or weighed_card(metric) or today.value("unfinished") > 0.5:
            continue
        was, now = (Verdict(metric, one.study.players, wanted, one[metric]) for one in (today, changed))
        if now.status == "missed":
            harm += MISSED_TARGET * (was.status != "missed") + max(0, _off_by(now) - _off_by(was))
    return harm


def _role_gap(result: Result) -> tuple[float, float]:
    """The least and the most by which the best role may beat the worst."""
    metrics = [metric for metric in result.metrics if metric.startswith("roles.")]
    shares = [share for metric in metrics if (share := result[metric])]
    if not shares:
        return 0, 0
    lows, highs = [share.low for share in shares], [share.high for share in shares]
    return max(lows) - min(highs), max(highs) - min(lows)


def _to_fairness(today: Result, changed: Result, meant: Sequence[str]) -> float:
    """Seats and roles have verdicts with no target too. One can be evened out by tipping the other."""
    growth = 0.0
    if not any(metric.startswith("roles.") for metric in meant):
        growth += max(0, _role_gap(changed)[0] - _role_gap(today)[1])
    was, now = today["seat_gap"], changed["seat_gap"]
    if was and now and "seat_gap" not in (*meant, *changed.study.targets.at(changed.study.players)):
        growth += max(0, now.low - was.high)
    return growth / _FAIR_GAP if today.value("unfinished") <= 0.5 else 0


def _cards_lost(today: Result, changed: Result) -> int:
    if (card_list := card_list_of(changed.study)) is None:
        return 0
    uses = ([card_list.uses(one, name) for one in (today, changed)] for name in card_list.rows)
    return sum(bool(was and now and was.value > 5 / RARE and now.high < 1 / RARE) for was, now in uses)


def harm_of(today: Result, changed: Result, meant: Sequence[str]) -> float:
    """`meant` are the metrics that the change is there to move."""
    harm = _to_targets(today, changed, meant) + _to_fairness(today, changed, meant)
    harm += _UNUSED_CARD * _cards_lost(today, changed)
    if not any(metric.startswith(_LENGTHS) for metric in meant):
        was, now = (max(one.turns_played, 1) / one.games for one in (today, changed))
        harm += _FOR_LENGTH * abs(math.log(now / was))
    return harm
