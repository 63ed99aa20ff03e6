"""`tournament`: bots against each other, with seats rotated."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import combinations, permutations
from statistics import fmean
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np

from ...sim.engine.schema.errors import InputError
from ..results.result import Result, Timing, about_loops, as_json
from ..results.training_noise import widened
from ..runner.loading import StudyLike, open_study, prepared
from ..runner.runner import Options, Runner
from ..stats import estimates
from ..stats.estimates import Estimate
from ..stats.sides import Sides
from ..study.lineup import names_from
from ..study.study import Study

if TYPE_CHECKING:
    import pandas as pd

_ELO = 400 / math.log(10)
# A tournament has many matches, so each is shorter than a run unless the study says otherwise.
_MATCH_FRACTION = 50


@dataclass(frozen=True)
class Tournament:
    """`matrix[a][b]` is a's share of all games against b, each with half the seats."""

    study: Study
    games: int
    matrix: dict[str, dict[str, Estimate]]
    unfinished: dict[tuple[str, str], float]
    timing: Timing
    sides: Sides = "rivals"
    warnings: Sequence[str] = ()

    @property
    def bots(self) -> list[str]:
        return sorted(self.matrix, key=lambda bot: -self.ratings[bot].value)

    def beats(self, a: str, b: str) -> bool:
        """Beyond noise, allowing for the number of matches, and by at least a point."""
        ours, theirs = self.matrix[a][b].value, self.matrix[b][a].value
        error = math.sqrt((self._variance(ours, theirs) + 4 / self.games) / self.games)
        return ours - theirs > max(0.01, estimates.z_for(math.comb(len(self.matrix), 2)) * error)

    def _variance(self, ours: float, theirs: float) -> float:
        return ours + theirs - (ours - theirs) ** 2

    @property
    def tiers(self) -> list[list[str]]:
        """The bots from best to worst, in groups within which none clearly beats another."""
        tiers: list[list[str]] = []
        for bot in self.bots:
            if tiers and not any(self.beats(bot, other) or self.beats(other, bot) for other in tiers[-1]):
                tiers[-1].append(bot)
            else:
                tiers.append([bot])
        return tiers

    @property
    def cycles(self) -> list[list[str]]:
        """Rings of bots in which each beats the next, and the last beats the first. The shortest for each match."""
        rings: dict[frozenset[str], list[str]] = {}
        for first, second in permutations(self.matrix, 2):
            paths = {second: [first, second]} if self.beats(first, second) else {}
            frontier = list(paths)
            for bot in frontier:
                if bot != second and self.beats(bot, first):
                    rings.setdefault(frozenset(paths[bot]), paths[bot])
                    break
                for other in self.matrix[bot]:
                    if other not in paths and other != first and self.beats(bot, other):
                        paths[other] = [*paths[bot], other]
                        frontier.append(other)
        return list(rings.values())

    @cached_property
    def ratings(self) -> dict[str, Estimate]:
        """Bradley-Terry strengths on the Elo scale, around a mean of 0. A draw is half a win."""
        bots = list(self.matrix)
        wins = np.zeros((len(bots), len(bots)))
        for (i, a), (j, b) in permutations(enumerate(bots), 2):
            ours, theirs = self.matrix[a][b].value, self.matrix[b][a].value
            drawn = max(0.0, 1 - ours - theirs - self.unfinished[a, b])
            # The added half keeps the rating of a bot that never lost finite.
            wins[i, j] = (ours + drawn / 2) * self.games + 0.5
        played, strength = wins + wins.T, np.zeros(len(bots))
        for _ in range(200):
            expected = 1 / (1 + np.exp(strength[None] - strength[:, None]))
            weights = played * expected * expected.T
            covariance = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, rtol=1e-12, hermitian=True)
            step = covariance @ (wins - played * expected).sum(axis=1)
            strength += step / max(1.0, np.abs(step).max())
            if np.abs(step).max() < 1e-9:
                break
        values, halves = (strength - strength.mean()) * _ELO, estimates.Z * np.sqrt(np.diag(covariance)) * _ELO
        return {bot: Estimate(*map(float, (v, v - h, v + h))) for bot, v, h in zip(bots, values, halves, strict=True)}

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        rows = [{"bot": a, "against": b, **vars(self.matrix[a][b])} for a, b in permutations(self.bots, 2)]
        return pd.DataFrame(rows)

    def to_json(self) -> dict[str, Any]:
        return {
            "game": self.study.source.name,
            "games": self.games,
            "seed": self.study.seed,
            "players": self.study.players,
            "bots": self.bots,
            "matrix": {a: {b: as_json(share) for b, share in row.items()} for a, row in self.matrix.items()},
            "unfinished": {a: {b: self.unfinished[a, b] for b in row} for a, row in self.matrix.items()},
            "ratings": {bot: as_json(self.ratings[bot]) for bot in self.bots},
            "tiers": self.tiers,
            "sides": self.sides,
            "cycles": self.cycles,
            "timing": asdict(self.timing),
        }


class TableContest(Tournament):
    """For a co-operative game, which has no opponents: `matrix[a][b]` is how often a table of a's wins, for any b."""

    def wins(self, bot: str) -> Estimate:
        return next(iter(self.matrix[bot].values()))

    def _log_odds(self, bot: str) -> tuple[float, float]:
        """With its variance. The added halves keep that of a table that never lost finite."""
        won, lost = (share * self.games + 0.5 for share in (self.wins(bot).value, 1 - self.wins(bot).value))
        return math.log(won / lost), 1 / won + 1 / lost

    def _variance(self, ours: float, theirs: float) -> float:
        return ours * (1 - ours) + theirs * (1 - theirs)

    @cached_property
    def ratings(self) -> dict[str, Estimate]:
        """Each table's strength against the game itself, on the Elo scale, around a mean of 0."""
        odds = {bot: self._log_odds(bot) for bot in self.matrix}
        middle, ratings = fmean(value for value, _ in odds.values()), {}
        in_all = sum(variance for _, variance in odds.values())
        for bot, (value, its_own) in odds.items():
            variance = its_own * (1 - 2 / len(odds)) + in_all / len(odds) ** 2  # the mean is uncertain too
            rating, half = (value - middle) * _ELO, estimates.Z * math.sqrt(variance) * _ELO
            ratings[bot] = Estimate(rating, rating - half, rating + half)
        return ratings


def _compare_tables(runner: Runner, study: Study, bots: Sequence[str], games: int) -> TableContest | None:
    """None unless the game proves co-operative."""
    tables = runner.results([study.set({"bots": [bot]}) for bot in bots], games, "Tables")
    if _sides(tables) != "together":
        return None
    of = dict(zip(bots, tables, strict=True))
    matrix = {bot: {other: of[bot].wins[0] for other in bots if other != bot} for bot in bots}
    unfinished = {(bot, other): of[bot].value("unfinished") for bot, other in permutations(bots, 2)}
    return TableContest(study, games, matrix, unfinished, runner.timing, "together", _about_loops(tables))


def _sides(results: Sequence[Result]) -> Sides | None:
    """What they agree on, and None if no game was won. One sole winner anywhere shows that there are opponents."""
    found = {result.sides for result in results if any(wins.value for wins in result.wins)}
    return next((sides for sides in ("rivals", "teams", "together") if sides in found), None)


def play_matches(runner: Runner, study: Study, bots: Sequence[str], games: int) -> Tournament:
    players = study.players
    # With an odd number of seats, each bot has the extra one in half of the games.
    sides = 1 + players % 2
    tables = [
        study.set({"bots": [pair[(seat + side) % 2] for seat in range(players)], "rotate_seats": True} | seed)
        for pair in combinations(bots, 2)
        for side, seed in enumerate([{}, {"seed": study.other_seed("tournament")}][:sides])
    ]
    each = -(-games // sides)
    played = runner.results(tables, each, "Tournament")
    kind, results = _sides(played), iter(played)
    if kind in ("together", None) and (contest := _compare_tables(runner, study, bots, games)):
        return contest
    matrix: dict[str, dict[str, Estimate]] = {bot: {} for bot in bots}
    unfinished = {}
    for pair in combinations(bots, 2):
        match = [next(results) for _ in range(sides)]
        for bot, other in permutations(pair):
            matrix[bot][other] = _share(match, bot)
            unfinished[bot, other] = sum(result.value("unfinished") for result in match) / sides
    kind = "teams" if kind == "teams" else "rivals"
    return Tournament(study, each * sides, matrix, unfinished, runner.timing, kind, _about_loops(played))


def _about_loops(results: Sequence[Result]) -> list[str]:
    cards = sorted({card for result in results for card in result.looping})
    said = about_loops(cards, list(dict.fromkeys(line for result in results for line in result.stopped_by)))
    return [said] if said else []


def _share(match: Sequence[Result], bot: str) -> Estimate:
    value = variance = 0.0
    for result in match:
        # Teams are mixed here, so a team's win is split among its members' bots as a tie is.
        moments = result._tally.only(None).moments(f"bots.{bot}")
        weight = result.study.values["bots"].count(bot) / len(match)
        assert moments is not None
        value, variance = value + moments.value * weight, variance + float(moments.variance) * weight**2
    found = estimates.share(value, variance, sum(result.games for result in match))
    trainings = zip(*(result.by_training for result in match), strict=True)
    shares = (_share(parts, bot).value for parts in trainings if all(part.games for part in parts))
    return widened(found, shares, 1, 0, 1)


def tournament(
    study: StudyLike,
    bots: Sequence[str] | str | None = None,
    *,
    games: int | None = None,
    seed: int | None = None,
    **options: Unpack[Options],
) -> Tournament:
    """Play `games` games between each pair of `bots`.

    By default those are the study's `bots` if it names several, and otherwise all that the game and the study define.
    """
    study = prepared(study if isinstance(study, Study) else open_study(study, {}), games, seed)
    if study.players < 2:
        raise InputError("A tournament needs at least two players. To compare bots alone, sweep the key bots.")
    listed = names_from("--bots", bots, tuple(study.bots)) if bots else study.values["bots"]
    if not bots and len(set(listed)) < 2:
        defined = {key.split(".")[0] for key in study.section("bot")}
        listed = [name for name, bot in study.bots.items() if bot.is_plain or name in (*defined, *listed)]
    entrants = list(dict.fromkeys(listed))
    if len(entrants) < 2:
        raise InputError(f"A tournament needs two or more bots. Name some with --bots: {', '.join(study.bots)}.")
    if "games" not in study.given:
        searching = any(study.bots[bot].search for bot in entrants)
        study = study.set({"games": 400 if searching else max(1, study.games // _MATCH_FRACTION)})
    with Runner(**options) as runner:
        return play_matches(runner, study, entrants, study.games)
