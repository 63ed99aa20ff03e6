"""Run all the experiments that an effort allows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from ...sim.engine.params import show
from ..precision import fill
from ..replaying import Replay, retell
from ..result import Result
from ..running import at_players
from ..study import Study
from ..tournaments import Tournament, play_matches
from ..work.lab import Lab, Order
from .budget import Budget, plan_budget, search_cost
from .items import PROBE, Item, measure_items, measure_prices, rows_in_play, try_set
from .story import Story, tell_story

_MOST_STORY_GAMES = 200_000
_MOST_ENTRANTS = 8


@dataclass
class Survey:
    """What a report says. All but the headline may be missing, as the effort or the game has it."""

    headline: Result
    effort: str = ""
    counts: dict[int, Result] = field(default_factory=dict)
    story: Story | None = None
    items: list[Item] = field(default_factory=list)
    prices: dict[str, dict[float, Result]] = field(default_factory=dict)
    rulings: dict[str, Result] = field(default_factory=dict)  # by the assumption that was changed
    other_bots: dict[str, Result] = field(default_factory=dict)  # with that bot in every seat
    ladder: dict[str, Result] = field(default_factory=dict)  # with that bot, as PROBE, among the study's own
    tournament: Tournament | None = None
    replays: dict[str, Replay] = field(default_factory=dict)

    @property
    def study(self) -> Study:
        return self.headline.study


def conduct(lab: Lab, study: Study, effort: str, precision: float | None = None) -> Survey:
    budget = plan_budget(lab, study, effort)
    thorough = budget.includes("quick", "standard")
    games = study.games if budget.cap or study.games <= budget.games(0.9) else budget.games(0.6)
    order = Order([study], games)
    fill(lab, order, precision, budget.cap, lambda order: order.results()[0].win_share)
    survey, games = Survey(order.results()[0], effort), order.games

    fewest, most = study.game.players
    others = [table for n in range(fewest, most + 1) if n != study.players and (table := _valid_at(study, n))]
    results = [survey.headline, *lab.results(others, min(games, budget.games(0.15, len(others))), "Player counts")]
    survey.counts = {result.study.players: result for result in sorted(results, key=lambda r: r.study.players)}
    survey.headline.other_counts = {n: result for n, result in survey.counts.items() if n != study.players}

    survey.story = tell_story(lab, study, min(games, _MOST_STORY_GAMES, budget.games(0.02 if thorough else 0.1)))
    survey.replays = {name: retell(lab, study, game) for name, game in survey.story.notable.items()}
    if thorough:
        if rows_in_play(study):
            survey.items = measure_items(lab, study, budget, 0.25 if effort == "quick" else 0.45)
        survey.rulings = _variations(lab, study, dict(_other_rulings(study)), budget, 0.07, games, "Other rulings")
        _weigh_skill(lab, survey, budget, games)
    if budget.includes("standard", "deep"):
        survey.prices = measure_prices(lab, study, budget, 0.1)
    return survey


def _valid_at(study: Study, players: int) -> Study | None:
    return try_set(at_players(study, players), {})


def _variations(
    lab: Lab, study: Study, changes: dict[str, dict[str, Any]], budget: Budget, share: float, most: int, label: str
) -> dict[str, Result]:
    designs = {name: changed for name, change in changes.items() if (changed := try_set(study, change))}
    # The random bot's games can last many times longer than others.
    games = min(most, budget.games(share, len(designs) + 3 * ("random" in designs)))
    return dict(zip(designs, lab.results(list(designs.values()), games, label), strict=True))


def _other_rulings(study: Study) -> Iterator[tuple[str, dict[str, Any]]]:
    """Each other reading of each assumption. A number is tried a third higher and a quarter lower."""
    for key, param in study.game.params.items():
        now = study.values[key]
        if not param.assumed or now is None:
            continue
        others: list[Any] = [not now] if param.kind is bool else list(param.choices)
        if not others and key.endswith("seed"):
            others = [now + 1]
        elif not others:
            others = [
                round(now * factor, 2) if param.kind is float else round(now * factor) for factor in (0.75, 4 / 3)
            ]
        yield from ((f"{key} = {show(value).strip(chr(34))}", {key: value}) for value in others if value != now)


def _weigh_skill(lab: Lab, survey: Survey, budget: Budget, most: int) -> None:
    study = survey.study
    seated = study.values["bots"]
    plain = [name for name, bot in study.bots.items() if not bot.search]
    tables = {name: {"bots": [name]} for name in plain if {name} != set(seated)}
    survey.other_bots = _variations(lab, study, tables, budget, 0.05, most, "Other bots")

    def challenger(name: str) -> dict[str, Any]:
        return {f"bot.{PROBE}.base": name, "bots": [PROBE, *seated[1:]], "rotate_seats": True}

    survey.ladder = _variations(lab, study, {name: challenger(name) for name in plain}, budget, 0.03, most, "Skill")
    if budget.includes("standard", "deep") and not study.searches:
        games = min(most, budget.games(0.1, cost=search_cost(study, "search", budget.turns)))
        (survey.ladder["search"],) = lab.results([study.set(challenger("search"))], games, "Searching")
    entrants = [name for name in plain if name != "random" or len(plain) < 3][:_MOST_ENTRANTS]
    if study.players > 1 and len(entrants) > 1:
        games = min(most, budget.games(0.04, len(entrants) * (len(entrants) - 1) // 2))
        survey.tournament = play_matches(lab, study, entrants, games)
