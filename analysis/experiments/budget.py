"""How many games each experiment gets. The numbers follow from the study alone, so a report is reproducible."""

from collections.abc import Collection
from dataclasses import dataclass
from statistics import fmean

from ...sim.engine.schema.errors import InputError, did_you_mean
from ..results.card_list import card_list_of
from ..runner.runner import Runner
from ..study.study import Study

# Seconds of play on two cores, which leaves time for drawing.
EFFORTS = {"quick": 10, "standard": 100, "deep": 800}
_CORES = 2
# For a game that declares no pace: turns a second, on one core.
_TURN_PACE = 4_000_000
# Setting a game up and tallying it costs about as much as this many turns.
_TURNS_OF_OVERHEAD = 5
# A game is slow if one core plays fewer than this many a second.
_SLOW_PACE = 30_000
_FEWEST_GAMES = 20
_LEARNERS_PACE = 200_000  # the turns for which one core decides in a second
# In training, one core decides so often in a second. In a game without zones it also tries its options.
_DECISIONS_PACE, _PACE_WITHOUT_ZONES = 700_000, 300_000
_FOR_A_TRAINING = 0.35  # of an effort's time, on top of it
_TRAINING_FOR_A_GAME = 50  # where a study sets its games
_FEWEST_TRAINING_GAMES = 100
_KEY_CARDS = {"quick": 0, "standard": 4, "deep": 8}


@dataclass(frozen=True)
class _Claim:
    weight: float  # its part of the games, against the other experiments that are run
    effort: str  # the least that includes it
    effort_if_slow: str


_CLAIMS = {
    "headline": _Claim(20, "quick", "quick"),
    "story": _Claim(3, "quick", "quick"),
    "counts": _Claim(15, "quick", "quick"),
    "dear_items": _Claim(10, "quick", "quick"),
    "items": _Claim(45, "quick", "standard"),
    "rulings": _Claim(12, "quick", "standard"),
    "other_bots": _Claim(6, "quick", "standard"),
    "ladder": _Claim(3, "quick", "standard"),
    "tournament": _Claim(4, "quick", "standard"),
    "prices": _Claim(20, "standard", "deep"),
    "search": _Claim(30, "standard", "deep"),
    "exploiter": _Claim(6, "standard", "standard"),
    "combinations": _Claim(30, "standard", "standard"),
    "ways": _Claim(5, "standard", "standard"),
}


@dataclass(frozen=True)
class Budget:
    headline: int
    shares: dict[str, float]  # the games of each other experiment that is to be run
    left_out: dict[str, str]  # experiments that need more effort, and the effort that they need
    turns: float  # in a game, roughly
    learners_cost: float = 1  # of a game with one more learner, in ordinary games
    training: int = 0  # the games for a learner that the study does not seat
    key_cards: int = 0  # the most without which the game is played, each with a short training

    def games(self, experiment: str, designs: int = 1, part: float = 1, cost: float = 1) -> int:
        """The games for each of `designs`, from `part` of an experiment's share, at `cost` ordinary games each."""
        return min(self.headline, rounded_games(self.shares[experiment] * part / max(designs, 1) / cost))


def rounded_games(games: float) -> int:
    return max(_FEWEST_GAMES, int(float(f"{games:.1e}")))


def search_cost(study: Study, bot: str, turns: float) -> float:
    """About how many ordinary games' work one searching seat adds to a game."""
    search = study.bots[bot].search
    if not search:
        return 0
    turns_a_playout = min(search["depth"] or turns, turns / 2)
    decisions_a_turn = 3
    return float(search["playouts"] * turns_a_playout * decisions_a_turn / study.players)


def check_effort(effort: str) -> None:
    if effort not in EFFORTS:
        raise InputError(f'effort is "{effort}", but must be quick, standard or deep.{did_you_mean(effort, EFFORTS)}')


def _has_an_exploiter(study: Study) -> bool:
    rival = study.lineup[-1]
    has_choices = bool(study.game.legal or study.game.choices)
    is_alone = study.learns and study.players == 1
    is_wanted = (study.bots["learner"].learner or {}).get("exploits")
    return bool(has_choices and is_wanted) and not (is_alone or rival.search or rival.rival)


def _training_games(runner: Runner, study: Study, effort: str, seconds_a_game: float) -> int:
    usual = int((study.bots["learner"].learner or {})["games"])
    if "bot.learner.games" in study.given or study.learns:
        return usual
    simulator = runner.simulator(study)
    decisions = fmean(len(simulator.record(number, runner.mode())[1]) for number in range(5))
    seconds = seconds_a_game + decisions / (_DECISIONS_PACE if study.game.store else _PACE_WITHOUT_ZONES)
    most = min(usual, rounded_games(_FOR_A_TRAINING * EFFORTS[effort] * _CORES / seconds))
    # A little less than the usual would only cost a training that the cache may have.
    most = usual if most > usual / 2 else most
    return max(min(most, _TRAINING_FOR_A_GAME * study.games), _FEWEST_TRAINING_GAMES)


def _possible(study: Study, games_finish: bool) -> list[str]:
    """The experiments that can tell something about this design, less those that would train a learner many times."""
    card_list, (fewest, most) = card_list_of(study), study.game.players
    # A learner that is guided strays too little to find what cards do together.
    explores = study.learns and not any(player.learner and player.rollout != "random" for player in study.lineup)
    needs = {
        "counts": fewest < most,
        "dear_items": card_list and card_list.dear and not study.learns,
        "items": games_finish and card_list,
        "prices": games_finish and card_list and card_list.priced and not study.learns,
        "ladder": games_finish,
        "tournament": games_finish and study.players > 1,
        "search": games_finish and not study.searches,
        "exploiter": games_finish and _has_an_exploiter(study),
        "combinations": games_finish and card_list and explores,
        "ways": games_finish and card_list and explores and study.players > 1,
    }
    return [experiment for experiment in _CLAIMS if needs.get(experiment, True)]


def plan_budget(runner: Runner, study: Study, effort: str, only: Collection[str] = ()) -> Budget:
    """For all the experiments that the effort allows, or `only` for some."""
    (pilot,) = runner.results([study], min(study.games, 4 if study.searches else 200), "Sizing up")
    turns, unfinished = pilot.turns_played / pilot.games, pilot.value("unfinished")
    # A turn that never ends counts as one turn, but takes as long as many.
    work = max(turns, unfinished * study.values["max_turn_steps"] / 3) + _TURNS_OF_OVERHEAD
    if not study.searches:
        work += runner.simulator(study).turns_tried(min(pilot.games, _FEWEST_GAMES), runner.mode())
    work *= 1 + sum(search_cost(study, bot, turns) for bot in study.values["bots"])
    learning = sum(bool(player.learner) for player in study.lineup) / study.players
    pace = 1 / (work / (study.game.turn_pace or _TURN_PACE) + learning * turns / _LEARNERS_PACE)
    affordable = EFFORTS[effort] * _CORES * pace

    needed = {
        experiment: _CLAIMS[experiment].effort_if_slow if pace < _SLOW_PACE else _CLAIMS[experiment].effort
        for experiment in _possible(study, unfinished < 1)
        if experiment in only or not only
    }
    if study.learns and "counts" in needed:
        needed["counts"] = "deep"  # each is another training
    if study.learns and "items" in needed:
        needed["items"] = "quick"  # beside its training they cost little, and it has practised each bar
    left_out = {experiment: least for experiment, least in needed.items() if EFFORTS[least] > EFFORTS[effort]}
    weights = {experiment: _CLAIMS[experiment].weight for experiment in needed if experiment not in left_out}

    # The headline is the study's own run, as `tabletune run` gives it, unless a slow game cannot afford that.
    headline = study.games
    if "games" not in study.given and pace < _SLOW_PACE:
        headline = min(headline, rounded_games(affordable * weights["headline"] / sum(weights.values())))
    least_left = 1 - weights["headline"] / sum(weights.values())
    left = max(affordable - headline, affordable * min(least_left, 0.5))
    del weights["headline"]
    shares = {experiment: left * weight / sum(weights.values()) for experiment, weight in weights.items()}
    training = _training_games(runner, study, effort, 1 / pace) if "exploiter" in shares else 0
    learners_cost = 1 + pace * turns / study.players / _LEARNERS_PACE
    return Budget(headline, shares, left_out, turns, learners_cost, training, _KEY_CARDS[effort])
