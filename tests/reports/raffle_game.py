"""A game that is fair by construction, until a test plants a fault in it.

Everyone has the same number of turns, and each card's gift goes to a player drawn by lot. So the cards change who
wins a game, and how long it is, but no seat, role or card changes anybody's chances.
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
    column,
    counter,
    discard,
    draw,
    end_turn,
    finish,
    highest_score_wins,
    luck,
    may_use,
    offer,
    param,
    pile,
    roll,
    sheet,
    win,
)

SAFE, BOLD = range(2)


class Cards(Deck):
    gift: Ints = column("Points for a player drawn by lot", blank=0)
    keep: Ints = column("Points for the player", blank=0)


class Design(GameDesign):
    cards: Cards = sheet(Cards, "raffle.csv", group="deck", used="played")
    goal: int = param(50, "Points that end the game, once the round is over", low=1, assumed=True)
    edge: int = param(0, "Points that a Heron starts with")
    together: bool = param(False, "All win if the goal is reached within five rounds, as a lone player does")


class State(GameState):
    deck: Pile = pile("cards")
    played: Ints = counter("Played", per="cards")


def setup(state: State, design: Design) -> None:
    for seat in range(state.players):
        state.score[seat] = design.edge if state.role[seat] == 0 else 0


def legal(state: State, design: Design) -> None:
    offer(state, SAFE)
    offer(state, BOLD)


def apply(state: State, design: Design, action: int) -> None:
    state.score[state.seat] += roll(state, 19) if action == BOLD else 4
    card = draw(state, state.deck)
    if may_use(state, state.seat, card):
        state.played[card] += 1
        state.score[state.seat] += design.cards.keep[card]
        state.score[int(luck(state, 0, 0, state.turns) * state.players)] += design.cards.gift[card]
    discard(state.deck, card)
    if state.seat == state.players - 1:
        for seat in range(state.players):
            if state.score[seat] >= design.goal:
                settle(state, design)
    end_turn(state, design)


def settle(state: State, design: Design) -> None:
    if state.players > 1 and not design.together:
        highest_score_wins(state)
    elif state.turns <= 5 * state.players:
        for seat in range(state.players):
            win(state, seat)
    finish(state)


def progress(state: State, design: Design, seat: int) -> float:
    return min(max(state.score[seat] / design.goal, 0.0), 1.0)


def bold(state: State, design: Design, bot: Mind) -> int:
    return BOLD


GAME = Game(
    title="Raffle",
    players=(1, 3),
    usual_players=3,
    roles=("Heron", "Otter", "Vole"),
    scored=True,
    state=State,
    design=Design,
    setup=setup,
    legal=legal,
    apply=apply,
    progress=progress,
    bots={"bold": Bot(bold)},
)
