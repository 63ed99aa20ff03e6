"""The figures of one design."""

import math
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from ...sim.engine.schema.errors import InputError, Problem, did_you_mean
from ...sim.engine.schema.params import key_of
from ...sim.engine.schema.records import Words
from ..stats import estimates
from ..stats.estimates import Estimate
from ..stats.metrics import (
    DECIDED_SHARE,
    PERCENTILES,
    SINGLE,
    SPREAD,
    TURNS_PLAYED,
    is_metric,
    metric_names,
    metric_of,
    weighed_card,
)
from ..stats.ratios import Moments
from ..stats.sides import Sides, sides_of
from ..stats.tally import Tally
from ..study.probe import PROBE_WINS, cards_to_weigh
from ..study.study import Study
from ..study.targets import Verdict
from .training_noise import is_mostly_training, widened, widened_gap
from .worth import Worth, about_untested

if TYPE_CHECKING:
    import pandas as pd

MANY_UNFINISHED = 0.01
WORTHS = ("worth", "worth_per_use")
# With so many of the wins shared, among three or more players, they may well be teams'.
_MANY_TIES = 0.25
FIXED_SEATS = "With rotate_seats = false, a seat's advantage cannot be told from its bot's or its role's."


@dataclass
class Timing:
    compile_seconds: float = 0
    simulate_seconds: float = 0


def as_json(estimate: Estimate | None) -> dict[str, float | None] | None:
    return None if estimate is None else estimate.to_json()


def about_loops(cards: list[str], lines: list[Problem]) -> str:
    said = [f"Games were stopped because these kept triggering without end: {', '.join(cards)}."] if cards else []
    return " ".join([*said, *(problem.text for problem in lines)])


class Result:
    """`result["minutes.p50"]` gives any metric as an Estimate, or None where the figure does not exist."""

    def __init__(self, study: Study, tally: Tally, timing: Timing | None = None, sides: Sides | None = None) -> None:
        self.study, self.timing = study, timing or Timing()
        self.sides = sides or sides_of(tally, study.game)
        self._column_map = tally.column_map if self.sides == "rivals" else tally.column_map.for_teams
        self._tally, self._pooled = tally, replace(tally.only(None), column_map=self._column_map)
        self.games = self._pooled.games
        # The same design at the other player counts that its targets name.
        self.other_counts: dict[int, Result] = {}
        self.worths: dict[str, Worth] = {}  # by their keys, the cards whose worth was measured
        self.asked: Sequence[str] = ()  # those of them that were named. Its JSON has these, and those with targets.
        self.looping: list[str] = []  # the cards that were setting each other off when games were stopped
        self.stopped_by: list[Problem] = []  # and the lines of a rules.md at which they were

    def __repr__(self) -> str:
        return f"<Result of {self.games:,} games of {self.study.title}>"

    def __getitem__(self, metric: str) -> Estimate | None:
        return self.estimate(metric)

    def estimate(self, metric: str, tests: int = 1) -> Estimate | None:
        """A metric, with the interval to use when it is one of `tests` that are looked at together."""
        if metric in self._column_map.ratios:
            return self._mean(metric, tests)
        if metric == "seat_gap":
            return self._seat_gap(tests)
        if worth := self.worths.get(weighed_card(metric) or ""):
            return worth.in_all(tests) if metric.startswith("worth.") else worth.per_use(tests)
        if metric not in self._column_map.metrics and not is_metric(metric, self._possible):
            raise InputError(f"{metric} is not a metric.{did_you_mean(metric, self._possible)}")
        match = SPREAD.fullmatch(metric)
        if not match or f"{match[1]}.mean" not in self._column_map.ratios:
            return None
        if match[2]:
            return self._percentile(match[1], float(match[2]), tests)
        return self._over(match[1], float(match[3]), tests)

    def value(self, metric: str) -> float:
        """A metric without its interval. It is NaN where the figure does not exist."""
        estimate = self[metric]
        return math.nan if estimate is None else estimate.value

    @property
    def turns_played(self) -> int:
        """In all the games, unfinished ones too."""
        return self._total(TURNS_PLAYED)

    @property
    def win_share(self) -> list[Estimate]:
        return [estimate for estimate in self._by_seat("win_share") if estimate]

    @property
    def wins_metric(self) -> str:
        """The metric that says how often a seat wins: a tie is split, but a team's win is each member's."""
        return "win_share" if self.sides == "rivals" or self.study.players == 1 else "win_rate"

    @property
    def wins(self) -> list[Estimate]:
        return [estimate for estimate in self._by_seat(self.wins_metric) if estimate]

    @property
    def metrics(self) -> list[str]:
        """The names of the standard figures, of those that the study's targets add, and of the worths measured."""
        targeted = [metric for metric in self.study.targets.at(self.study.players) if not weighed_card(metric)]
        worths = [f"{family}.{card}" for family in WORTHS for card in self.worths]
        return list(dict.fromkeys([*self._column_map.metrics, *targeted, *worths]))

    @property
    def table(self) -> "pd.DataFrame":
        """A row for each metric, with the columns value, low and high."""
        import pandas as pd

        rows = {name: vars(estimate) if (estimate := self[name]) else {} for name in self.metrics}
        frame = pd.DataFrame(list(rows.values()), list(rows), ["value", "low", "high"], dtype=float)
        return frame.rename_axis("metric")

    def distribution(self, measure: str = "rounds") -> "pd.DataFrame":
        """How many finished games had each value of turns, rounds, minutes or score."""
        import pandas as pd

        if f"{measure}.mean" not in self._column_map.ratios:
            raise InputError(f"{self.study.game.title} has no {measure} to give a distribution of.")
        values, reached = self._spreads[measure]
        frame = pd.DataFrame({measure: values, "games": np.diff(reached, prepend=0)})
        return frame.groupby(measure)[["games"]].sum().reset_index()

    @cached_property
    def by_variant(self) -> dict[str, "Result"]:
        """A result for each board or scenario that was played."""
        names = self._column_map.variants if len(self._tally.sums) > 1 else []
        tallies = {name: self._tally.only(index) for index, name in enumerate(names)}
        return {name: Result(self.study, tally, sides=self.sides) for name, tally in tallies.items() if tally.games}

    @cached_property
    def by_training(self) -> list["Result"]:
        """Where several learners took turns, a result for each. Its own intervals allow for how these differ."""
        return [Result(self.study, tally, sides=self.sides) for tally in self._tally.trainings]

    @property
    def as_trained(self) -> "Result":
        """The same figures, with intervals for the very learners that played. Only those narrow with more games."""
        return Result(self.study, self._tally.only(None), sides=self.sides) if self._tally.trainings else self

    @property
    def by_count(self) -> dict[int, "Result"]:
        """The design at each number of players that was played, from fewest to most."""
        return dict(sorted((self.other_counts | {self.study.players: self}).items()))

    @property
    def verdicts(self) -> list[Verdict]:
        """Each target against its figure, at this player count and at any others that were played."""
        return self.verdicts_among(1)

    def verdicts_among(self, tests: int) -> list[Verdict]:
        """The same, allowing for this design's being one of `tests` that are tried."""
        targets, players, results = self.study.targets, self.study.players, self.by_count
        counts = [count for count in targets.counts(players) if count in results] or [players]
        return [
            Verdict(
                metric, count, wanted, results[count].estimate(metric, tests), results[count].needs_trainings(metric)
            )
            for count in counts
            for metric, wanted in targets.at(count).items()
            if results[count]._judges(metric)
        ]

    def needs_trainings(self, metric: str) -> bool:
        """Whether more games would hardly narrow a figure, because the learners that played differ."""
        if not self.by_training:
            return False
        if worth := self.worths.get(weighed_card(metric) or ""):
            return worth.barred.needs_trainings(PROBE_WINS)
        return is_mostly_training(self[metric], self.as_trained[metric])

    def _judges(self, metric: str) -> bool:
        """A worth takes games of its own. And worth.* says nothing of a card that goes unused."""
        card = weighed_card(metric)
        if card is None:
            return True
        return card in self.worths and (metric not in self.study.targets.implied or self[metric] is not None)

    @property
    def unweighed(self) -> list[str]:
        """The targets for worths that were not measured, as in a run that was stopped. They have no verdict."""
        wanted = self.study.targets.at(self.study.players)
        return [metric for metric in wanted if (card := weighed_card(metric)) and card not in self.worths]

    @property
    def met(self) -> bool:
        judged = self.study.targets.counts(self.study.players)
        unweighed = any(result.unweighed for count, result in self.by_count.items() if count in judged)
        return not unweighed and all(verdict.status == "met" for verdict in self.verdicts)

    @property
    def missed(self) -> bool:
        """Whether any target is clearly missed. One that is too close to call is neither met nor missed."""
        return any(verdict.status == "missed" for verdict in self.verdicts)

    @property
    def warnings(self) -> list[str]:
        stopped, values, warnings = self._total("unfinished"), self.study.values, list(self.study.blanks)
        if stopped > MANY_UNFINISHED * self.games:
            warnings.append(
                f"{stopped / self.games:.1%} of the games are unfinished: stopped at max_rounds = "
                f"{values['max_rounds']}, or in a turn that would not end (max_turn_steps = "
                f"{values['max_turn_steps']}). They count as nobody's win, and are left out of mean lengths."
            )
        if self.about_loops:
            warnings.append(self.about_loops)
        if self.seats_are_confounded:
            warnings.append(FIXED_SEATS)
        if self.doubt_about_sides:
            warnings.append(self.doubt_about_sides)
        return [*warnings, *about_untested(self.worths)]

    @property
    def about_loops(self) -> str:
        return about_loops(self.looping, self.stopped_by)

    @property
    def seats_are_confounded(self) -> bool:
        """Whether seats differ in their bots or roles too, so that no gap can be put down to the order of play."""
        values = self.study.values
        differ = len(set(values["bots"])) > 1 or len(set(values.get("roles", ()))) > 1
        return differ and not values["rotate_seats"] and self.sides != "together"

    @property
    def doubt_about_sides(self) -> str:
        """A message, where the games cannot show whether shared wins are ties and the game does not say."""
        if "ties" not in self._column_map.ratios or not self._total("ties") or self.study.game.declared_shared_win:
            return ""
        settle = 'Give Game shared_win="team" if the winners are partners, or shared_win="tie" if they are rivals.'
        if self.sides == "together" and self.value("win_rate.1") == 1:
            return f"Every game was won by all the seats, so it is read as co-operative. {settle}"
        # Teams that form by chance, with no roles to show them, look like rivals who often tie.
        ties = self._mean("ties")
        if self.sides == "rivals" and self.study.players > 2 and ties and ties.low > _MANY_TIES:
            return f"{ties.value:.0%} of the games have several winners, and are read as ties. {settle}"
        return ""

    def to_json(self) -> dict[str, Any]:
        study, game = self.study, self.study.game
        fields: dict[str, Any] = {"game": study.source.name, "games": self.games, "seed": study.seed}
        fields |= {"players": study.players, "sides": self.sides, "win_share": list(map(as_json, self.win_share))}
        fields |= {name: as_json(self[name] if name in self._column_map.metrics else None) for name in SINGLE}
        fields |= {name: self._spread_json(name) for name in ("turns", "rounds", "minutes")}
        fields |= {name: list(map(as_json, self._by_seat(name))) for name in ("win_rate", "place")}
        if game.scored:
            fields["score"] = [self._spread_json(f"score.{seat + 1}") for seat in range(study.players)]
        fields["bots"] = self._family("bots.")
        if game.roles:
            fields["roles"] = self._family("roles.")
            fields["matchups"] = {key_of(role): self._family(f"matchups.{key_of(role)}.") for role in game.roles}
        fields["counters"] = self._family("counters.")
        cards = [card for card in cards_to_weigh(study, self.asked) if card in self.worths] if self.worths else []
        for family in WORTHS if cards else ():
            fields[family] = {card: as_json(self[f"{family}.{card}"]) for card in cards}
        if self.by_variant:
            fields["variants"] = [result._brief_json(name) for name, result in self.by_variant.items()]
        fields["targets"] = [
            {"metric": v.metric, "players": v.players, "range": list(v.wanted), "status": v.status}
            | {"estimate": as_json(v.estimate)}
            for v in self.verdicts
        ]
        return fields | {"met": self.met, "timing": asdict(self.timing)}

    def _brief_json(self, name: str) -> dict[str, Any]:
        brief = {"name": name, "games": self.games, "win_share": list(map(as_json, self.win_share))}
        brief["win_rate"] = list(map(as_json, self._by_seat("win_rate")))
        return brief | {measure: self._spread_json(measure) for measure in ("turns", "rounds", "minutes")}

    def _spread_json(self, measure: str) -> dict[str, Any]:
        exists = f"{measure}.mean" in self._column_map.ratios
        found = {name: self._percentile(measure, float(name[1:])) if exists else None for name in PERCENTILES}
        plain = {name: None if estimate is None else estimate.value for name, estimate in found.items()}
        intervals = {name: as_json(estimate) for name, estimate in found.items()}
        return {"mean": as_json(self._mean(f"{measure}.mean")), **plain, "intervals": intervals}

    def _family(self, prefix: str) -> dict[str, Any]:
        names = [name for name in self._column_map.ratios if name.startswith(prefix)]
        return {name.removeprefix(prefix): as_json(self._mean(name)) for name in names}

    def _by_seat(self, name: str) -> list[Estimate | None]:
        return [self._mean(f"{name}.{seat + 1}") for seat in range(self.study.players)]

    @cached_property
    def _possible(self) -> list[str]:
        return metric_names(self.study.game, self.study.inputs, self.study.bots)

    def _total(self, name: str) -> int:
        return self._pooled.total(name)

    def _moments(self, name: str) -> Moments | None:
        # A table that wins as one has nobody to tie with.
        return None if name == "ties" and self.sides == "together" else self._pooled.moments(name)

    def _mean(self, name: str, tests: int = 1) -> Estimate | None:
        moments = self._moments(name)
        if moments is None:
            return None
        found = self._mean_of(name, moments, tests)
        if not self.by_training:
            return found
        ratio, lowest = moments.ratio, -math.inf if metric_of(name).signed else 0
        ends = (ratio.offset, 1 + ratio.offset) if ratio.is_share else (lowest, math.inf)
        return widened(found, (part.value(name) for part in self.by_training), tests, *ends)

    def _mean_of(self, name: str, moments: Moments, tests: int) -> Estimate:
        # A total that equals that of the squares was 0 or 1 in every game. A rare such event is really a share.
        if name.startswith("counters.") and moments.top == moments.top_squares and moments.value < 0.5:
            return estimates.share(moments.value, moments.variance, moments.count, tests)
        found = moments.estimate(tests)
        return Estimate(found.value, 0.0, found.high) if found.low < 0 and not metric_of(name).signed else found

    def _seat_gap(self, tests: int) -> Estimate | None:
        seats = [m for seat in range(self.study.players) if (m := self._moments(f"{DECIDED_SHARE}.{seat + 1}"))]
        if len(seats) < 2:
            return None
        if self.sides == "together":
            # Seats can only differ in a game that some win and some lose, and there was none.
            return estimates.share(0, 0, seats[0].bottom, tests)
        squares = [seat.top_squares / (seat.bottom * seat.ratio.unit**2) for seat in seats]
        shares = [seat.value for seat in seats]
        found = estimates.gap(shares, squares, seats[0].bottom, tests)
        names = [f"{DECIDED_SHARE}.{seat + 1}" for seat in range(len(seats))]
        by_training = [list(map(part.value, names)) for part in self.by_training]
        return widened_gap(found, shares, by_training, tests) if by_training else found

    @cached_property
    def _spreads(self) -> dict[str, tuple[NDArray[Any], Words]]:
        """Each measure's values in order, and how many finished games had each or a lower one."""
        histograms = dict(self._pooled.histograms)
        if seats := [histogram for name, histogram in histograms.items() if name.startswith("score.")]:
            histograms["score"] = sum(seats[1:], seats[0])
        spreads: dict[str, Any] = {name: (one.values, np.cumsum(one.counts)) for name, one in histograms.items()}
        if "rounds" not in spreads:  # nobody is ever knocked out
            turns, reached = spreads["turns"]
            spreads["rounds"] = -(-turns // self.study.players), reached
        if "seconds" in spreads:
            seconds, reached = spreads["seconds"]
            spreads["minutes"] = seconds / 60, reached
        return spreads

    def _population(self, measure: str) -> tuple[int, int]:
        """The games that a spread is over, and how many values each gives. Unfinished games have no score."""
        if not measure.startswith("score"):
            return self.games, 1
        return self.games - self._total("unfinished"), self.study.players if measure == "score" else 1

    def _percentile(self, measure: str, percent: float, tests: int = 1) -> Estimate | None:
        """Its interval runs between two of the games, by rank. Unfinished games rank above all others."""
        (values, reached), (games, each) = self._spreads[measure], self._population(measure)

        def at(rank: float) -> float:
            if rank <= 0:
                return -math.inf if measure.startswith("score") else 0
            index = int(reached.searchsorted(math.ceil(rank * each - 1e-9)))
            found: float = values[index].item() if index < len(values) else math.inf
            return found

        middle = games * percent / 100
        if not games or at(middle) == math.inf:
            return None
        found = Estimate(at(middle), *map(at, estimates.ranks(games, percent / 100, tests)))
        by_training = (one.value for part in self.by_training if (one := part._percentile(measure, percent)))
        return widened(found, by_training, tests, at(0))

    def _over(self, measure: str, threshold: float, tests: int) -> Estimate | None:
        (values, reached), (games, each) = self._spreads[measure], self._population(measure)
        if not games:
            return None
        within = int(reached[values <= threshold].max(initial=0))
        share = (games * each - within) / (games * each)
        by_training = (one.value for part in self.by_training if (one := part._over(measure, threshold, 1)))
        return widened(estimates.share(share, share * (1 - share) / games, games, tests), by_training, tests, 0, 1)
