"""Take one card a turn for eight turns. The bot takes the most points now, and so never Mill, the best."""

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
    roll,
    sheet,
)


class Cards(Sheet):
    now: Ints = column("Points at once", blank=0)
    later: Ints = column("Points on each later turn", blank=0)


class Design(GameDesign):
    cards: Cards = sheet(Cards, "blind.csv", group="deck", used="taken", frequency="now")


class State(GameState):
    income: Ints = array(2)
    stock: int
    taken: Ints = counter("Taken", per="cards")


def legal(state, design):
    for card in range(design.cards.rows):
        if may_use(state, state.seat, card) and design.cards.now[card] > 0:
            offer(state, card)


def apply(state, design, card):
    state.score[state.seat] += design.cards.now[card] + state.income[state.seat] + roll(state, 6)
    state.income[state.seat] += design.cards.later[card]
    state.taken[card] += 1
    if state.turns == 16:
        highest_score_wins(state)
    end_turn(state, design)


def hasty(state, design, bot):
    best = -1
    for card in range(design.cards.rows):
        is_open = may_use(state, state.seat, card) and design.cards.now[card] > 0
        if is_open and (best < 0 or design.cards.now[card] > design.cards.now[best]):
            best = card
    return best


GAME = Game(
    title="Blind spot",
    state=State,
    design=Design,
    legal=legal,
    apply=apply,
    scored=True,
    bots={"hasty": Bot(hasty, Mind)},
)
