"""A deduction game. Hold one card, draw a second and play either at a rival. The last one in, or the highest, wins."""

from tabletune.sim import (
    Action,
    Choice,
    Deck,
    Game,
    GameDesign,
    GameState,
    Ints,
    Zone,
    Zones,
    afterwards,
    ask,
    card_at,
    column,
    copies_in,
    deal_card,
    end_turn,
    highest_score_wins,
    is_out,
    knock_out,
    look_at,
    move_all,
    offer,
    pack,
    part_of,
    play_card,
    sheet,
    size_of,
    zone,
)

ACCUSER, SPY, DUELIST, TRADER, QUEEN = range(1, 6)


class Cards(Deck):
    rank: Ints = column("What it does, and how high it is", required=True, low=1, high=5)


class Design(GameDesign):
    cards: Cards = sheet(Cards, "masks.csv", used="played")


class State(GameState):
    deck: Zone = zone("cards", seen_by="nobody", ordered=True, start="count")
    set_aside: Zone = zone("cards", seen_by="nobody")
    passing: Zone = zone("cards", seen_by="nobody")
    discards: Zone = zone("cards", seen_by="all")
    hand: Zones = zone("cards", seen_by="owner", each_seat=True)
    accused: int


def setup(state, design):
    deal_card(state, state.deck, state.set_aside)
    for seat in range(state.players):
        deal_card(state, state.deck, state.hand[seat])
    deal_card(state, state.deck, state.hand[0])


def legal(state, design):
    for card in range(design.cards.rows):
        for rival in range(state.players):
            if copies_in(state, state.hand[state.seat], card) and rival != state.seat and not is_out(state, rival):
                offer(state, pack(PLAY, card, rival))


def rank_of(state, design, seat):
    return design.cards.rank[card_at(state, state.hand[seat], 0)]


def unmask(state, seat):
    move_all(state, state.hand[seat], state.discards)
    knock_out(state, seat)


def apply(state, design, action):
    seat, card, rival = state.seat, part_of(action, 0), part_of(action, 1)
    play_card(state, state.hand[seat], state.discards, card)
    rank = design.cards.rank[card]
    if rank == ACCUSER:
        state.accused = rival
        ask(state, GUESS, seat)
    elif rank == SPY:
        look_at(state, seat, state.hand[rival])
    elif rank == DUELIST:
        look_at(state, seat, state.hand[rival])
        look_at(state, rival, state.hand[seat])
        lead = rank_of(state, design, seat) - rank_of(state, design, rival)
        if lead:
            unmask(state, rival if lead > 0 else seat)
    elif rank == TRADER:
        move_all(state, state.hand[seat], state.passing)
        move_all(state, state.hand[rival], state.hand[seat])
        move_all(state, state.passing, state.hand[rival])
    else:
        unmask(state, seat)
    afterwards(state, END)


def guess(state, design, seat, card):
    if copies_in(state, state.hand[state.accused], card):
        unmask(state, state.accused)


def is_no_accuser(state, design, seat, card):
    return design.cards.rank[card] != ACCUSER


def close_turn(state, design, seat, _):
    if size_of(state, state.deck) == 0:
        for other in range(state.players):
            state.score[other] = 0 if is_out(state, other) else rank_of(state, design, other)
        highest_score_wins(state)
    end_turn(state, design)
    deal_card(state, state.deck, state.hand[state.turn])


PLAY = Action("play {card:cards} at {target:seat}")
GUESS, END = Choice("guess {card:cards}", guess, allows=is_no_accuser), Choice("end the turn", close_turn)

GAME = Game(
    title="Masks",
    players=(2, 4),
    usual_players=3,
    state=State,
    design=Design,
    setup=setup,
    legal=legal,
    apply=apply,
    actions=[PLAY, GUESS, END],
)
