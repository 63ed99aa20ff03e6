"""Run all the experiments that an effort allows."""

import math
from dataclasses import dataclass, field, replace
from functools import cached_property

from ...sim.engine.schema.errors import InputError
from ..commands.replay import Replay, retell
from ..commands.tournament import Tournament, play_matches
from ..playtests.comparing import Playtests
from ..playtests.reading import plays_of
from ..results.card_list import card_list_of
from ..results.result import Result
from ..runner.precision import fill
from ..runner.progress import Step
from ..runner.request import Request
from ..runner.retraining import retrained
from ..runner.runner import Runner
from ..study.study import Study
from ..watching.measuring import Experience
from .budget import Budget, plan_budget, search_cost
from .combinations import Absence, measure_absences
from .experience import watch_games
from .exploiting import FAR_STRONGER, STRONGER, Exploit, exploit, skilled_table
from .items import Item, measure_items, measure_unused
from .prices import DearItem, measure_dear_items, measure_prices
from .real_plays import beside_plays
from .story import Story, tell_story
from .variations import PROBE_WINS, other_counts, other_rulings, other_tables, play_variations, with_probe
from .ways import Ways, measure_ways
from .worth_targets import weigh_for_targets

_MOST_STORY_GAMES = 200_000
_MOST_ENTRANTS = 8
_STEPS = (
    "playing the game",
    "watching games",
    "weighing the cards",
    "trying other bots and rules",
    "looking for fixes",
    "finding fair prices",
)
PLAYING, WATCHING, WEIGHING, VARYING, FIXING, PRICING = (Step(n, len(_STEPS), one) for n, one in enumerate(_STEPS, 1))


@dataclass
class Survey:
    """What a report says. All but the headline may be missing, as the effort or the game has it."""

    headline: Result
    effort: str = ""  # empty for stored results
    left_out: dict[str, str] = field(default_factory=dict)  # experiments, with the effort that would run them
    story: Story | None = None
    items: list[Item] = field(default_factory=list)
    at_random: dict[str, Item] = field(default_factory=dict)  # those that the bots pass over, in random play
    dear_items: list[DearItem] = field(default_factory=list)
    prices: dict[str, dict[float, Result]] = field(default_factory=dict)
    rulings: dict[str, Result] = field(default_factory=dict)  # by the assumption that was changed
    other_bots: dict[str, Result] = field(default_factory=dict)  # with that bot in every seat
    ladder: dict[str, Result] = field(default_factory=dict)  # with that bot, as PROBE, among the study's own
    exploit: Exploit | None = None  # which is on the ladder too
    # If that outplays bots that are written by hand: the design at a table of learners, which outplay them too.
    skilled: "Survey | None" = None
    unlearned: str = ""  # why there is no exploiter or no such table, if a training failed
    absences: dict[str, Absence] = field(default_factory=dict)  # by the card that is taken out
    ways: Ways | None = None
    tournament: Tournament | None = None
    replays: dict[str, Replay] = field(default_factory=dict)
    playtests: Playtests | None = None
    experience: Experience | None = None

    @property
    def study(self) -> Study:
        return self.headline.study

    @property
    def missed(self) -> bool:
        return self.headline.missed

    @property
    def on_cards(self) -> "Survey":
        """The one to judge the cards by. Bots that are far outplayed say little of them."""
        is_outplayed = any(least > FAR_STRONGER for least, _ in self.gains.values())
        return self.skilled if self.skilled and self.skilled.items and is_outplayed else self

    @cached_property
    def gains(self) -> dict[str, tuple[float, float]]:
        """For each other bot in the seat of the study's own: the least and the most by which it may be winning more."""
        tests = len(self.ladder)
        shares = {bot: share for bot, result in self.ladder.items() if (share := result.estimate(PROBE_WINS, tests))}
        own = shares.pop(self.study.values["bots"][0], None)
        if own is None or not any(share.value for share in (own, *shares.values())):
            return {}
        return {
            bot: (
                share.value - own.value - math.hypot(share.value - share.low, own.high - own.value),
                share.value - own.value + math.hypot(share.high - share.value, own.value - own.low),
            )
            for bot, share in shares.items()
        }


def run_survey(runner: Runner, study: Study, effort: str, precision: float | None = None) -> Survey:
    log = plays_of(study)  # first, so that no games are lost to a file that cannot be read
    study = study if effort == "quick" else retrained(study)
    runner.progress.step = PLAYING
    budget = plan_budget(runner, study, effort)
    request = Request([study], budget.headline)
    cap = study.games if "games" in study.given else None
    fill(runner, request, precision, cap, lambda request: request.results()[0].as_trained.wins)
    headline, budget = request.results()[0], replace(budget, headline=request.games)
    survey, planned, card_list = Survey(headline, effort, budget.left_out), budget.shares, card_list_of(study)

    if "counts" in planned:
        headline.other_counts = play_variations(runner, other_counts(study), budget, "counts", "Player counts")
    runner.progress.step = WATCHING
    survey.story = tell_story(runner, study, min(_MOST_STORY_GAMES, budget.games("story")))
    survey.replays = {name: retell(runner, study, game) for name, game in survey.story.notable.items()}
    survey.experience = watch_games(runner, headline, budget, effort)
    if log:
        survey.playtests = beside_plays(runner, study, log, effort, budget.headline)
    runner.progress.step = WEIGHING
    _weigh_cards(runner, survey, budget)
    weigh_for_targets(runner, headline, survey.items)
    if card_list and "dear_items" in planned:
        survey.dear_items = measure_dear_items(runner, study, card_list, budget)
    if card_list and "prices" in planned:
        survey.prices = measure_prices(runner, study, card_list, budget)
    runner.progress.step = VARYING
    if "rulings" in planned:
        survey.rulings = play_variations(runner, other_rulings(study), budget, "rulings", "Other rulings")
    if "other_bots" in planned:
        survey.other_bots = play_variations(runner, other_tables(study), budget, "other_bots", "Other bots")
    if "ladder" in planned:
        survey.ladder = _climb_ladder(runner, study, budget)
    if "exploiter" in planned:
        _exploit(runner, survey, budget)
    entrants = [bot for bot in study.plain_bots if bot != "random"][:_MOST_ENTRANTS]
    if "tournament" in planned and headline.sides != "together" and (matches := math.comb(len(entrants), 2)):
        survey.tournament = play_matches(runner, study, entrants, budget.games("tournament", matches))
    return survey


def _weigh_cards(runner: Runner, survey: Survey, budget: Budget) -> None:
    headline, card_list = survey.headline, card_list_of(survey.study)
    if card_list is None or "items" not in budget.shares:
        return
    survey.items = measure_items(runner, headline, card_list, budget)
    survey.at_random = measure_unused(runner, headline, card_list, survey.items, budget)
    if "combinations" in budget.shares:
        survey.absences = measure_absences(runner, headline, card_list, survey.items, budget)
    if "ways" in budget.shares and headline.sides == "rivals":
        survey.ways = measure_ways(runner, survey.study, card_list, survey.items, survey.absences, budget)


def _exploit(runner: Runner, survey: Survey, budget: Budget) -> None:
    """And if it gains, see what becomes of the game when all play better."""
    try:
        found = survey.exploit = exploit(runner, survey.study, budget)
        survey.ladder[found.name] = found.result
        if found.name not in survey.gains or survey.gains[found.name][0] <= STRONGER:
            return
        if survey.study.learns:
            table = found.result.study.set({"bots": [found.name]})
            (survey.other_bots[found.name],) = runner.results([table], budget.games("other_bots"), "Other bots")
        else:
            survey.skilled = _second_opinion(runner, survey, skilled_table(survey.study, budget))
    except InputError as failure:  # such as a failed exam. The study's own bots did play, and their figures stand.
        survey.unlearned = str(failure)


def _second_opinion(runner: Runner, survey: Survey, table: Study) -> Survey | None:
    budget = plan_budget(runner, table, survey.effort, ("headline", "ladder", "items", "combinations", "ways"))
    skilled, own = Survey(runner.results([table], budget.headline, "Playing")[0], survey.effort), survey.study.lineup[0]
    if "ladder" not in budget.shares:
        return None
    bots = [own.name, "learner"]
    results = runner.results([with_probe(table, bot) for bot in bots], budget.games("ladder"), "Skill")
    skilled.ladder = dict(zip(bots, results, strict=True))
    if not skilled.gains or skilled.gains[own.name][1] >= 0:
        return None
    survey.other_bots["learner"] = skilled.headline
    _weigh_cards(runner, skilled, budget)
    return skilled


def _climb_ladder(runner: Runner, study: Study, budget: Budget) -> dict[str, Result]:
    bots = list(dict.fromkeys([*study.plain_bots, study.values["bots"][0]]))
    results = runner.results([with_probe(study, bot) for bot in bots], budget.games("ladder", len(bots)), "Skill")
    ladder = dict(zip(bots, results, strict=True))
    if "search" in budget.shares:
        games = budget.games("search", cost=1 + search_cost(study, "search", budget.turns))
        (ladder["search"],) = runner.results([with_probe(study, "search")], games, "Searching")
    return ladder
