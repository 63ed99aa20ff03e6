"""Take one card a turn for eight turns. `hasty` takes the most points now, and so never Mill, which is the best."""

from tabletune.sim import (
    Bot,
    Game,
    GameDesign,
    GameState,
    Ints,
    Mind,
    Sheet,
    array,
    column,
    counter,
    end_turn,
    highest_score_wins,
    may_use,
    offer,
    param,
    roll,
    sheet,
)


class Cards(Sheet):
    now: Ints = column("Points at once", blank=0)
    later: Ints = column("Points on each later turn", blank=0)
    trap: Ints = column("Points lost at once", blank=0)


class Design(GameDesign):
    cards: Cards = sheet(Cards, "picker.csv", group="deck", used="taken", frequency="now")
    turns_each: int = param(8, "Turns for each player", low=1, high=50, assumed=True, chosen_for="rounds")
    head_start: bool = param(False, "Whether seat 1 starts with 4 points", assumed=True)


class State(GameState):
    income: Ints = array(2)
    taken: Ints = counter("Taken", per="cards")


class Taste(Mind):
    patience: float = param(0.0, "Points now that a point a turn is worth", low=0, high=10)


def setup(state, design):
    state.score[0] = 4 * design.head_start


def legal(state, design):
    for card in range(design.cards.rows):
        if may_use(state, state.seat, card) and design.cards.now[card] > 0:
            offer(state, card)


def apply(state, design, card):
    cards = design.cards
    state.score[state.seat] += cards.now[card] - cards.trap[card] + state.income[state.seat] + roll(state, 6)
    state.income[state.seat] += cards.later[card]
    state.taken[card] += 1
    if state.turns == 2 * design.turns_each:
        highest_score_wins(state)
    end_turn(state, design)


def choose(state, design, bot):
    best, most = -1, -1000.0
    for card in range(design.cards.rows):
        gain = design.cards.now[card] - design.cards.trap[card] + bot.patience * design.cards.later[card]
        if may_use(state, state.seat, card) and design.cards.now[card] > 0 and gain > most:
            best, most = card, gain
    return best


GAME = Game(
    title="Picker",
    state=State,
    design=Design,
    setup=setup,
    legal=legal,
    apply=apply,
    scored=True,
    bots={"hasty": Bot(choose, Taste)},
    targets={"rounds.p50": (6, 12)},
)
