"""Harbor: a card duel between Traders and Pirates. Change it, a piece at a time, into your own game.

Each player holds three secret cards. On your turn, play one and draw one. A card earns its coins, and
may raid some of your rival's. A rival who holds a guard discards it to stop the raid. Once somebody
reaches the goal, the round is played out, and the richer player wins.

The functions are compiled, so they keep to numbers, arrays, loops and calls to one another.
"""

from tabletune.sim import (  # noqa: I001
    Action, Bot, Choice, Deck, Flags, Game, GameDesign, GameState, Ints, Mind, Zone, Zones, afterwards, ask_card,
    best_by, column, counter, deal_card, end_turn, highest_score_wins, note, offer_cards, param, part_of, play_card,
    sheet, zone,
)  # fmt: skip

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

    deck: Zone = zone("cards", seen_by="nobody", ordered=True, start="count", refill="discards")
    discards: Zone = zone("cards", seen_by="all")
    hand: Zones = zone("cards", seen_by="owner", each_seat=True, deal=3, deal_from="deck")
    at_stake: int  # in the raid that is under way
    raids_stopped: int = counter("Raids stopped by a guard")  # results give the mean of each counter


def legal(state: State, design: Design) -> None:
    offer_cards(state, PLAY, state.hand[state.seat])


def apply(state: State, design: Design, action: int) -> None:
    seat, card = state.seat, part_of(action, 0)
    state.score[seat] += earnings(state, design, card)
    note(state, "play", seat, card, state.score[seat])
    spend(state, seat, card)
    if design.cards.raid[card] > 0:
        state.at_stake = loot(state, design, card)
        ask_card(state, GUARD, 1 - seat, state.hand[1 - seat])  # it is answered once this function has returned
    afterwards(state, END)


def is_guard(state: State, design: Design, rival: int, card: int) -> int:
    return design.cards.guard[card]


def stop_raid(state: State, design: Design, rival: int, card: int) -> None:
    state.raids_stopped += 1
    note(state, "guard", rival, card)
    spend(state, rival, card)


def suffer_raid(state: State, design: Design, rival: int) -> None:
    state.score[rival] -= state.at_stake
    state.score[state.turn] += state.at_stake
    note(state, "raid", state.turn, state.at_stake)


def close_turn(state: State, design: Design, seat: int, _: int) -> None:
    state.seconds += design.turn_time
    if seat == 1 and max(state.score[0], state.score[1]) >= design.goal:
        highest_score_wins(state)
    end_turn(state, design)


PLAY = Action("play {card:cards}")
GUARD = Choice("stop the raid with {card:cards}", stop_raid, allows=is_guard, otherwise=suffer_raid)
END = Choice("end the turn", close_turn)


def earnings(state: State, design: Design, card: int) -> int:
    trades = state.role[state.seat] == TRADERS and design.cards.raid[card] == 0
    return design.cards.coins[card] + (design.profit if trades else 0)


def loot(state: State, design: Design, card: int) -> int:
    if design.cards.raid[card] == 0:
        return 0
    extra = design.plunder if state.role[state.seat] == PIRATES else 0
    return min(design.cards.raid[card] + extra, state.score[1 - state.seat])


def spend(state: State, seat: int, card: int) -> None:
    play_card(state, state.hand[seat], state.discards, card)
    deal_card(state, state.deck, state.hand[seat])


def progress(state: State, design: Design, seat: int) -> float:
    """How near a seat is to winning, from 0 to 1. Lead changes and comebacks are measured by it."""
    return min(state.score[seat] / design.goal, 1.0)


class Tastes(Mind):
    caution: float = param(3, "Coins that it would give up to keep a guard in hand", low=0, high=100)


def gain(state: State, design: Design, bot: Tastes, action: int) -> float:
    card = part_of(action, 0)
    return earnings(state, design, card) + 2 * loot(state, design, card) - bot.caution * design.cards.guard[card]


GAME = Game(
    title="Harbor",
    players=(2, 2),  # the fewest and the most
    roles=("Traders", "Pirates"),
    scored=True,
    state=State,
    design=Design,
    legal=legal,
    apply=apply,
    progress=progress,
    actions=[PLAY, GUARD, END],
    bots={"greedy": Bot(best_by(gain), Tastes, about="Plays the card that gains the most at once.")},
    secrets={},  # no event is hidden from any seat
    events={  # how a replay tells each note()
        "play": "{seat:seat} plays {card:cards}, and has {coins} coins",
        "raid": "{seat:seat} raids {coins} coins",
        "guard": "{seat:seat} stops the raid with {card:cards}",
    },
)
