"""Every figure of the crew game, counted from what its rules say happened. Nothing here reads the engine's totals."""

import math
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from tabletune.sim.engine.stepper import Stepper

CREW = Path(__file__).with_name("crew_game.py")
_COUNTED = {}


@dataclass
class Played:
    winners: set
    bots: list
    roles: list
    cards: list
    turns: int


def play(study, number):
    simulator = study.simulator()
    table = Stepper(simulator, number)
    events = table.start()
    while not table.state.over:
        events += table.step(table.choice())
    names, seats = [row["name"].lower() for row in study.tables["cards"][0].rows], range(study.players)
    return Played(
        {event.fields["seat"] for event in events if event.name == "won"},
        [simulator.lineup[table.job.order[seat]].name for seat in seats],
        [study.game.roles[table.state.role[seat]].lower() for seat in seats],
        [names[event.fields["card"]] for event in events if event.name == "played"],
        sum(event.name == "turn" for event in events),
    )


def count(study, games):
    """By metric. A figure that does not exist is None."""
    key = (study.identity, study.seed, games)
    if key not in _COUNTED:
        _COUNTED[key] = figures([play(study, number) for number in range(games)], study)
    return _COUNTED[key]


def figures(games, study):
    seats, decided = range(study.players), [game for game in games if game.winners]
    found = {"draws": 1 - len(decided) / len(games), "unfinished": 0}
    found["ties"] = fmean(len(game.winners) == len(seats) for game in games)
    if study.values["sides"] == "together":
        found["ties"] = None
    for seat in seats:
        found[f"win_rate.{seat + 1}"] = fmean(seat in game.winners for game in games)
        found[f"win_share.{seat + 1}"] = sum(1 / len(g.winners) for g in games if seat in g.winners) / len(games)
        found[f"place.{seat + 1}"] = fmean(1 if seat in game.winners else 1 + len(game.winners) for game in games)
    rates = [fmean(seat in game.winners for game in decided) for seat in seats] if decided else []
    found["seat_gap"] = max(rates) - min(rates) if rates else None
    found["first_player_advantage"] = rates[0] - fmean(rates) if rates else None

    chairs = [(game, seat) for game in games for seat in seats]
    for bot in set(games[0].bots):
        found[f"bots.{bot}"] = fmean(seat in game.winners for game, seat in chairs if game.bots[seat] == bot)
    for role, other in (("fox", "hound"), ("hound", "fox")):
        mine = [(game, seat) for game, seat in chairs if game.roles[seat] == role]
        found[f"roles.{role}"] = fmean(seat in game.winners for game, seat in mine)
        found[f"matchups.{role}.{other}"] = fmean(seat in game.winners for game, seat in mine if other in game.roles)

    lengths = {"turns": [game.turns for game in games], "rounds": [math.ceil(g.turns / len(seats)) for g in games]}
    for measure, values in lengths.items():
        found[f"{measure}.mean"] = fmean(values)
        for percent in (5, 25, 50, 75, 95):
            found[f"{measure}.p{percent}"] = sorted(values)[math.ceil(len(values) * percent / 100) - 1]
    for row in study.tables["cards"][0].rows:
        name = row["name"].lower()
        found[f"counters.played.{name}"] = fmean(game.cards.count(name) for game in games)
    return found
