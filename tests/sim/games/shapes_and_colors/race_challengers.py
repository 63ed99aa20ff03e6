"""Simple strategies that a person might try. Each plays as `balanced` does, but for one habit that is written here."""

from dataclasses import replace

from tabletune.analysis import load_study
from tabletune.sim import Bot, bot_pick, choose_at_random, list_actions, param
from tabletune.sim.engine.simulator import Player, Simulator
from tabletune.sim.games.shapes_and_colors import GAME
from tabletune.sim.games.shapes_and_colors import state as codes
from tabletune.sim.games.shapes_and_colors.appraisal import Appraiser
from tabletune.sim.games.shapes_and_colors.bots import heuristic
from tabletune.sim.language import current_event

HOLD, HOLD_FOR_OWN_ROLL, SHIELD_ONLY_AGAINST, ALWAYS_BUMP, HANG_BACK, RANDOM_WITH_WORDS, RANDOM_ANSWERS = range(7)


class Habit(Appraiser):
    habit: int = param(HOLD, "Which habit")
    card: int = param(0, "The row of the card that it concerns")
    tiles: int = param(15, "How near END a rival must be")


def front_rival(state):
    front = (state.seat + 1) % state.players
    for seat in range(state.players):
        if seat != state.seat and state.position[seat] > state.position[front]:
            front = seat
    return front


def holds(state, card):
    found = False
    for slot in range(state.hand_size[state.seat]):
        found |= state.hand[state.seat, slot] == card
    return found


def holding(state, bot, usual):
    """Play the card once a rival is ahead and within so many tiles of END, and never before."""
    theirs = state.position[front_rival(state)]
    due = state.end - theirs <= bot.tiles and theirs > state.position[state.seat]
    if due and holds(state, bot.card) and (bot.habit == HOLD or state.turn == state.seat):
        return codes.PLAY + bot.card
    return codes.PASS if usual == codes.PLAY + bot.card else usual


def bumping(state, design, usual):
    for index in range(list_actions(state, design)):
        for seat in range(state.players):
            if state.actions[index] == codes.MOVE_TO + state.position[seat]:
                return state.actions[index]
    return usual


def at_random_with_words(state, design, bot, usual):
    """Whatever the default bot would try out for a card, this one picks by chance. It moves as that one does."""
    count, bot._shortlisted = bot._shortlisted, 0
    if count == 0 or state.question == codes.WHERE_TO:
        return usual
    if state.script.question:
        return choose_at_random(state, design, bot)
    pick = bot_pick(bot, count + 1)
    return usual if pick == count else state._shortlist[pick]


def challenge(state, design, bot):
    usual = heuristic(state, design, bot)
    if bot.habit == RANDOM_WITH_WORDS:
        return at_random_with_words(state, design, bot, usual)
    if bot.habit == RANDOM_ANSWERS and state.script.question:
        return at_random_with_words(state, design, bot, usual)
    if bot.habit <= HOLD_FOR_OWN_ROLL and state.question == codes.PLAY_A_SECRET:
        return holding(state, bot, usual)
    if bot.habit == SHIELD_ONLY_AGAINST and state.question == codes.SHIELD_THE_CARD:
        return usual if current_event(state)[3] == bot.card else codes.PASS
    if state.question == codes.WHERE_TO and usual != codes.MOVE_TO + state.end:
        if bot.habit == ALWAYS_BUMP:
            return bumping(state, design, usual)
        if bot.habit == HANG_BACK and holds(state, bot.card):
            list_actions(state, design)
            return state.actions[0]  # the nearest tile, since the card will make up the distance
    return usual


WITH_A_CHALLENGER = replace(GAME, bots={**GAME.bots, "challenger": Bot(challenge, Habit)}, search={})


def share_won(players, habit, card, tiles, games, rules=None, field=None):
    """The challenger's share of games against `balanced`, with seats rotated. `field` changes the others' weights."""
    study = load_study("shapes-and-colors", {"players": players, "rotate_seats": True} | (rules or {}))
    weights = {"habit": habit, "card": list(study.inputs.names("cards")).index(card), "tiles": tiles}
    others = [Player("balanced", "balanced", field or {})] * (players - 1)
    simulator = Simulator(WITH_A_CHALLENGER, study.inputs, [Player("challenger", "challenger", weights), *others])
    column = simulator.columns.blocks["bot_wins"] + simulator.bots.index("challenger")
    return simulator.play(0, games).sums[:, column].sum() / games
