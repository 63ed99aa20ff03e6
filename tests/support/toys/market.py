"""A deck-builder. Play your cards, then buy one. The game ends when the Castles are gone."""

from tabletune.sim import (
    DECLINE,
    Action,
    Bot,
    Choice,
    Deck,
    Flags,
    Game,
    GameDesign,
    GameState,
    Ints,
    Zone,
    Zones,
    ask_card,
    buy_card,
    choice_asked,
    column,
    copies_in,
    deal_card,
    end_turn,
    highest_score_wins,
    list_actions,
    may_buy,
    move_all,
    move_card,
    offer,
    offer_cards,
    pack,
    part_of,
    play_card,
    sheet,
    size_of,
    verb_of,
    zone,
)


class Cards(Deck):
    start: Ints = column("Copies in each starting deck", low=0, high=5000)
    cost: Ints = column("Coins to pay", blank=0)
    coins: Ints = column("Coins gained", blank=0)
    points: Ints = column("Points at the end", blank=0)
    draws: Ints = column("Cards drawn", blank=0)
    trashes: Ints = column("The most cards trashed", blank=0)
    attacks: Flags = column("Rivals discard down to 3 cards", blank=False)


class Design(GameDesign):
    cards: Cards = sheet(Cards, "market.csv", used="bought", price="cost")


class State(GameState):
    supply: Zone = zone("cards", seen_by="all", start="count")
    trash: Zone = zone("cards", seen_by="all")
    deck: Zones = zone("cards", seen_by="nobody", each_seat=True, ordered=True, start="start", refill="discards")
    hand: Zones = zone("cards", seen_by="owner", each_seat=True)
    in_play: Zones = zone("cards", seen_by="all", each_seat=True)
    discards: Zones = zone("cards", seen_by="all", each_seat=True)
    coins: int


def draw_cards(state, seat, cards):
    for _ in range(cards):
        deal_card(state, state.deck[seat], state.hand[seat])


def setup(state, design):
    for seat in range(state.players):
        draw_cards(state, seat, 5)


def legal(state, design):
    offer_cards(state, PLAY, state.hand[state.seat])
    for card in range(design.cards.rows):
        if design.cards.cost[card] <= state.coins and may_buy(state, state.seat, state.supply, card):
            offer(state, pack(BUY, card))
    offer(state, PASS)


def play(state, design, seat, card):
    play_card(state, state.hand[seat], state.in_play[seat], card)
    state.coins += design.cards.coins[card]
    draw_cards(state, seat, design.cards.draws[card])
    ask_card(state, TRASH, seat, state.hand[seat], design.cards.trashes[card], True)
    for rival in range(state.players):
        if design.cards.attacks[card] and rival != seat:
            ask_card(state, DISCARD, rival, state.hand[rival], size_of(state, state.hand[rival]) - 3, False)


def apply(state, design, action):
    seat = state.seat
    if verb_of(action) == PLAY:
        play(state, design, seat, part_of(action, 0))
        return
    if verb_of(action) == BUY:
        buy_card(state, state.supply, state.discards[seat], part_of(action, 0))
        state.score[seat] += design.cards.points[part_of(action, 0)]
    move_all(state, state.hand[seat], state.discards[seat])
    move_all(state, state.in_play[seat], state.discards[seat])
    draw_cards(state, seat, 5)
    state.coins = 0
    for card in range(design.cards.rows):
        if design.cards.points[card] > 1 and copies_in(state, state.supply, card) == 0:
            highest_score_wins(state)
    end_turn(state, design)


def trash(state, design, seat, card):
    move_card(state, state.hand[seat], state.trash, card)


def discard(state, design, seat, card):
    move_card(state, state.hand[seat], state.discards[seat], card)


PLAY, BUY, PASS = Action("play {card:cards}"), Action("buy {card:cards}"), Action("buy nothing")
TRASH, DISCARD = Choice("trash {card:cards}", trash), Choice("discard {card:cards}", discard)


def spender(state, design, bot):
    """Plays all that it holds, buys the dearest card that it can, and trashes nothing."""
    if choice_asked(state) == TRASH:
        return DECLINE
    count = list_actions(state, design)
    best, dearest = state.actions[0], -1
    for action in state.actions[:count]:
        if verb_of(action) == PLAY:
            return action
        if verb_of(action) == BUY and design.cards.cost[part_of(action, 0)] > dearest:
            best, dearest = action, design.cards.cost[part_of(action, 0)]
    return best


GAME = Game(
    title="Market",
    players=(2, 3),
    scored=True,
    max_rounds=25,
    state=State,
    design=Design,
    setup=setup,
    legal=legal,
    apply=apply,
    actions=[PLAY, BUY, PASS, TRASH, DISCARD],
    bots={"spender": Bot(spender)},
)
