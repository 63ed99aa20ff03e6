"""Harbor: a card duel between Traders and Pirates. Change it, a piece at a time, into your own game.

Each player holds three secret cards. On your turn, play one and draw one. A card earns its coins, and
may raid some of your rival's. A rival who holds a guard discards it to stop the raid. Once somebody
reaches the goal, the round is played out, and the richer player wins.

The functions are compiled, so they keep to numbers, arrays, loops and calls to one another.
"""

from tabletune.sim import (  # noqa: I001
    Bot, Deck, Flags, Game, GameDesign, GameState, InputError, Inputs, Ints, Mind, Pile, array, column, counter,
    discard, draw, end_turn, highest_score_wins, keep_going, may_use, note, offer, param, pile, put_back, sheet,
)  # fmt: skip

HAND = 3
TRADERS, PIRATES = 0, 1  # as in `roles`, at the foot of this file


class Cards(Deck):
    """The columns of cards.csv, besides name and count. In the rules, a card is the number of its row."""

    coins: Ints = column("Coins earned", blank=0, low=0, high=100)
    raid: Ints = column("Coins taken from the rival", blank=0, low=0, high=100)
    guard: Flags = column("While in hand, it stops one raid", blank=False)


class Design(GameDesign):
    """All that a study can set, sweep or tune. The rules only read it."""

    cards: Cards = sheet(Cards, "cards.csv", group="deck", used="played")
    goal: int = param(100, "Coins that end the game", key="rules.goal", low=1, high=1000)
    profit: int = param(2, "Extra coins for Traders on a card with no raid", key="rules.profit", low=0, high=10)
    plunder: int = param(6, "Extra coins that Pirates take in a raid", key="rules.plunder", low=0, high=10)
    turn_time: float = param(30, "Table time for a turn", key="clock.seconds_per_turn", low=0, high=600, assumed=True)


class State(GameState):
    """One game in progress. GameState adds `seat` (who is to decide), `score`, `role` and more."""

    deck: Pile = pile("cards")
    hand: Ints = array(2, HAND)
    # Results give the mean of each counter.
    raids_stopped: int = counter("Raids stopped by a guard")
    played: Ints = counter("Played", per="cards")


def prepare(design: Design, inputs: Inputs) -> None:
    """Ordinary Python, run once for each design. It may refuse the design, or build tables for the rules."""
    if sum(design.cards.count[card] for card in range(design.cards.rows)) < 2 * HAND:
        raise InputError(f"The deck needs at least {2 * HAND} cards, to deal both hands.")


def setup(state: State, design: Design) -> None:
    for seat in range(2):
        for slot in range(HAND):
            deal(state, seat, slot)


def legal(state: State, design: Design) -> None:
    """An action is a whole number. Here it is the slot in the hand to play from."""
    for slot in range(HAND):
        offer(state, slot)


def apply(state: State, design: Design, slot: int) -> None:
    seat, card = state.seat, state.hand[state.seat, slot]
    state.score[seat] += earnings(state, design, card)
    note(state, "play", seat, card, state.score[seat])
    if design.cards.raid[card] > 0:
        raid(state, design, card)
    spend(state, seat, slot)
    state.seconds += design.turn_time
    if seat == 1 and max(state.score[0], state.score[1]) >= design.goal:
        highest_score_wins(state)
    end_turn(state, design)


def raid(state: State, design: Design, card: int) -> None:
    rival = 1 - state.seat
    for slot in range(HAND):
        held = state.hand[rival, slot]
        if design.cards.guard[held]:
            state.raids_stopped += 1
            note(state, "guard", rival, held)
            spend(state, rival, slot)
            return
    taken = loot(state, design, card)
    state.score[rival] -= taken
    state.score[state.seat] += taken
    note(state, "raid", state.seat, taken)


def earnings(state: State, design: Design, card: int) -> int:
    trades = state.role[state.seat] == TRADERS and design.cards.raid[card] == 0
    return design.cards.coins[card] + (design.profit if trades else 0)


def loot(state: State, design: Design, card: int) -> int:
    if design.cards.raid[card] == 0:
        return 0
    extra = design.plunder if state.role[state.seat] == PIRATES else 0
    return min(design.cards.raid[card] + extra, state.score[1 - state.seat])


def spend(state: State, seat: int, slot: int) -> None:
    state.played[state.hand[seat, slot]] += 1
    discard(state.deck, state.hand[seat, slot])
    deal(state, seat, slot)


def deal(state: State, seat: int, slot: int) -> None:
    card = draw(state, state.deck)  # an empty pile reshuffles its discards
    # To measure what a card is worth, a report bars one player from it. That player draws another.
    while not may_use(state, seat, card) and keep_going(state):
        discard(state.deck, card)
        card = draw(state, state.deck)
    state.hand[seat, slot] = card


def progress(state: State, design: Design, seat: int) -> float:
    """How near a seat is to winning, from 0 to 1. Lead changes and comebacks are measured by it."""
    return min(state.score[seat] / design.goal, 1.0)


def redeal(state: State, design: Design, seat: int) -> None:
    """Deal afresh what `seat` cannot see. The search bot plans with it, and `check` finds bots that peek."""
    rival = 1 - seat
    for slot in range(HAND):
        put_back(state.deck, state.hand[rival, slot])
    for slot in range(HAND):
        state.hand[rival, slot] = draw(state, state.deck)


class Tastes(Mind):
    caution: float = param(3, "Coins that it would give up to keep a guard in hand", low=0, high=100)


def greedy(state: State, design: Design, bot: Tastes) -> int:
    """Play the card that gains the most on the rival."""
    best, best_gain = 0, -1000.0
    for slot in range(HAND):
        card = state.hand[state.seat, slot]
        gain = earnings(state, design, card) + 2 * loot(state, design, card) - bot.caution * design.cards.guard[card]
        if gain > best_gain:
            best, best_gain = slot, gain
    return best


GAME = Game(
    title="Harbor",
    players=(2, 2),  # the fewest and the most
    roles=("Traders", "Pirates"),
    scored=True,
    state=State,
    design=Design,
    prepare=prepare,
    setup=setup,
    legal=legal,
    apply=apply,
    progress=progress,
    redeal=redeal,
    bots={"greedy": Bot(greedy, Tastes, about="Plays the card that gains the most at once.")},
    events={  # how a replay tells each note()
        "play": "{seat:seat} plays {card:cards}, and has {coins} coins",
        "raid": "{seat:seat} raids {coins} coins",
        "guard": "{seat:seat} stops the raid with {card:cards}",
    },
)
