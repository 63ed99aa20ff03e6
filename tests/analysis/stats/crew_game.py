"""Each player draws a card a turn for two rounds, and adds it to their side's pot.

`together`: all win if the pot reaches the goal. Otherwise the side with more for each member wins, and level sides tie.
"""

from tabletune.sim import (
    Bot,
    Deck,
    Game,
    GameDesign,
    GameState,
    Ints,
    Mind,
    Pile,
    array,
    column,
    counter,
    discard,
    draw,
    end_turn,
    finish,
    may_use,
    note,
    offer,
    param,
    pile,
    sheet,
    win,
)

WORK, IDLE = range(2)
TOGETHER, BY_ROLE, PAIRS, ONE_AGAINST_ALL = range(4)


class Cards(Deck):
    help: Ints = column("Added to the pot", blank=0)


class Design(GameDesign):
    cards: Cards = sheet(Cards, "crew.csv", group="deck", used="played")
    sides: int = param("together", "Who wins with whom", choices=("together", "by_role", "pairs", "one_against_all"))
    goal: int = param(5, "Pot needed for each player", low=1, high=100)
    edge: int = param(0, "What the first side's pot starts with", low=0, high=20)


class State(GameState):
    deck: Pile = pile("cards")
    pot: Ints = array(2)
    played: Ints = counter("Played", per="cards")


def side_of(state, design, seat):
    if design.sides == BY_ROLE:
        return state.role[seat]
    if design.sides == PAIRS:
        return seat % 2
    return min(seat, 1) if design.sides == ONE_AGAINST_ALL else 0


def setup(state, design):
    state.pot[0] = design.edge


def legal(state, design):
    offer(state, WORK)
    offer(state, IDLE)


def apply(state, design, action):
    card = draw(state, state.deck)
    if action == WORK and may_use(state, state.seat, card):
        state.pot[side_of(state, design, state.seat)] += design.cards.help[card]
        state.played[card] += 1
        note(state, "played", card)
    discard(state.deck, card)
    if state.turns == 2 * state.players:
        settle(state, design)
    end_turn(state, design)


def settle(state, design):
    second = 0
    for seat in range(state.players):
        second += side_of(state, design, seat)
    lead = state.pot[0] * second - state.pot[1] * (state.players - second)
    for seat in range(state.players):
        if design.sides == TOGETHER:
            wins = state.pot[0] >= design.goal * state.players
        else:
            wins = lead <= 0 if side_of(state, design, seat) else lead >= 0
        if wins:
            note(state, "won", seat)
            win(state, seat)
    finish(state)


def worker(state, design, bot):
    return WORK


def slacker(state, design, bot):
    return WORK if state.turns <= state.players else IDLE


GAME = Game(
    title="Crew",
    players=(2, 4),
    usual_players=4,
    roles=("Fox", "Hound"),
    state=State,
    design=Design,
    setup=setup,
    legal=legal,
    apply=apply,
    bots={"worker": Bot(worker, Mind), "slacker": Bot(slacker, Mind)},
    events={"played": "Card {card} is played.", "won": "{seat} is a winner."},
)
