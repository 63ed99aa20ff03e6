"""A walk through a market, in which every card is a text. Each turn a player steps forward and draws a card."""

from tabletune.sim import (
    NO_CARD,
    Deck,
    Flags,
    Game,
    GameDesign,
    GameState,
    InputError,
    Ints,
    Pile,
    Text,
    array,
    column,
    discard,
    draw,
    draw_among,
    end_turn,
    offer,
    pile,
    put_back,
    sheet,
    win,
)
from tabletune.sim import language as words
from tabletune.sim.language import NONE, TURN_ENDS, TURN_STARTS, announce, is_heard, start_card

SPACES, SEATS, HAND = 40, 4, 3
COLORS = ("red", "green", "blue")
LAND, ROBBED = range(words.FIRST_EVENT, words.FIRST_EVENT + 2)
AT_MOST = 0
STARTING, WALKING, ENDING, ENDED = range(4)


class Cards(Deck):
    held: Flags = column("Kept in the hand", blank=False)
    says: Text = column("What it does", required=True)


class Design(GameDesign):
    cards: Cards = sheet(Cards, "bazaar.csv")
    programs: words.Programs = words.programs()


class State(GameState):
    script: words.Script = words.script()
    deck: Pile = pile("cards")
    at: Ints = array(SEATS)
    coins: Ints = array(SEATS, start=3)
    hand: Ints = array(SEATS, HAND, start=NO_CARD)
    in_play: int
    stage: int


def move_to(state, design, who, space):
    if space != state.at[who]:
        state.at[who] = space
        if space == SPACES - 1:
            win(state, who)
        elif is_heard(state, LAND, who):
            announce(state, LAND, who, space, 0, 0)


def advance(state, design, who, steps):
    steps = words.modifier_least(state, AT_MOST, who, steps)
    move_to(state, design, who, max(0, min(state.at[who] + steps, SPACES - 1)))


def go_back(state, design, who, steps):
    move_to(state, design, who, max(0, min(state.at[who] - steps, SPACES - 1)))


def is_elsewhere(state, design, who, space):
    return space != state.at[who]


def sort_hand(state, design, who):
    answers = 0
    for card in state.hand[who]:
        if card != NO_CARD:
            answers |= design.programs.answers[card]
    words.hold_answers(state, who, answers)


def play(state, design, who, card):
    state.in_play += 1
    start_card(state, design, who, card)


def draw_card(state, design, who):
    card = draw(state, state.deck)
    if card == NO_CARD:
        return
    for slot in range(HAND if design.cards.held[card] else 0):
        if state.hand[who, slot] == NO_CARD:
            state.hand[who, slot] = card
            sort_hand(state, design, who)
            return
    play(state, design, who, card)


def next_held(state, design, who, index):
    if index == HAND:
        return NONE
    return NONE - 1 if state.hand[who, index] == NO_CARD else state.hand[who, index]


def play_answer(state, design, who, card):
    slot = 0
    while state.hand[who, slot] != card:
        slot += 1
    state.hand[who, slot] = NO_CARD
    sort_hand(state, design, who)
    play(state, design, who, card)


def done(state, design, who, card):
    state.in_play -= 1
    discard(state.deck, card)


def coins_of(state, design, who):
    return state.coins[who]


def change_coins(state, design, who, by):
    state.coins[who] += by


def rob(state, design, who, whom, amount):
    if is_heard(state, ROBBED, who):
        announce(state, ROBBED, who, whom, amount, 0)
    else:
        hand_over(state, design, who, whom, amount)


def hand_over(state, design, who, by, coins):
    coins = min(coins, state.coins[who])
    state.coins[who] -= coins
    state.coins[by] += coins


def has_color(state, design, space, color):
    return space % len(COLORS) == color


def is_empty(state, design, space):
    return not (state.at[: state.players] == space).any()


def is_near(state, design, space, who, steps):
    return abs(space - state.at[who]) <= steps


def stands_on(state, design, player, space):
    return state.at[player] == space


def space_of(state, design, whose):
    return state.at[whose]


def nth_ahead(state, design, who, step):
    return state.at[who] + step + 1 if state.at[who] + step + 1 < SPACES else NONE


VOCABULARY = words.Vocabulary(
    words.Kind("space", "(space|tile)", SPACES),
    words.Kind("color", "color", names=COLORS),
    words.Unit("steps", "(space|tile)", bare=True, signed=True),
    words.Unit("cards", "card"),
    words.Quantity("coins", "coin", coins_of, change_coins, transfer=rob),
    words.Verb(["advance~ {steps}", "push {who} forward {steps}"], advance),
    words.Verb(["go~ back {steps}", "push {who} back {steps}"], go_back),
    words.Verb("move~ to {space}", move_to, can=is_elsewhere),
    words.Verb("draw~ {cards}", draw_card, repeats="cards"),
    words.Property("space", has_color, before="{color:color_name}", after="of {color}"),
    words.Property("space", is_empty, before="empty"),
    words.Property("space", is_near, after="within {steps}"),
    words.Property("player", stands_on, after="on {space}"),
    words.Named("space", "{whose} space", space_of),
    words.Order("space", "the next", nth_ahead),
    words.Event(LAND, "land~ on {space}", details={"space": "space"}),
    words.Event(
        ROBBED,
        "(is~|be) robbed [by {by:player}]",
        details={"by": "player", "coins": "amount"},
        then=hand_over,
        cancellable=True,
        cannot="be robbed",
    ),
    words.Modifier(AT_MOST, "may move at most {steps}", values=["steps"]),
    words.Idiom("hop", "advance 1 space"),
    done=done,
    next_held=next_held,
    play_answer=play_answer,
    examples=["Advance 2 spaces.", "Gain 3 coins.", "Draw a card."],
)
run, is_usable = VOCABULARY.interpreter()
OWN_WORDS = ["To loot N: gain N coins, then go back N.", "Haggle: you may pay 1 coin to loot 2."]


def prepare(design, inputs):
    readings = [
        VOCABULARY.with_words(OWN_WORDS).read(row["says"], held=row["held"]) for row in inputs.tables["cards"][0].rows
    ]
    if problems := [str(problem) for reading in readings for problem in reading.problems]:
        raise InputError(*problems)
    words.load(design.programs, readings, design.cards.key)


def legal(state, design):
    for index in range(state.script.choices):
        offer(state, state.script.options[index])
    if not state.script.question:
        offer(state, 0)


def apply(state, design, action):
    if state.script.question:
        words.give_answer(state, action)
    while not state.over:
        run(state, design)
        if state.script.question or state.over:
            return
        state.seat, stage = state.turn, state.stage
        state.stage = (stage + 1) % 4
        if stage == WALKING:
            draw_card(state, design, state.turn)
            advance(state, design, state.turn, 1)
        elif stage == ENDED:
            end_turn(state, design)
            return
        elif is_heard(state, TURN_STARTS if stage == STARTING else TURN_ENDS, state.turn):
            announce(state, TURN_STARTS if stage == STARTING else TURN_ENDS, state.turn, 0, 0, 0)


def progress(state, design, seat):
    return state.at[seat] / (SPACES - 1)


def redeal(state, design, seat):
    for other in range(state.players):
        for card in state.hand[other]:
            if other != seat and card != NO_CARD:
                put_back(state.deck, card)
    for other in range(state.players):
        for slot in range(HAND):
            if other != seat and state.hand[other, slot] != NO_CARD:
                state.hand[other, slot] = draw_among(state, state.deck, design.cards.held)
        sort_hand(state, design, other)


def invariant(state, design):
    cards = state.deck.left + state.deck.discarded + state.in_play
    for seat in range(state.players):
        assert state.coins[seat] >= 0, "a purse is overdrawn"
        for card in state.hand[seat]:
            cards += card != NO_CARD
    for card in range(design.cards.rows):
        cards -= design.cards.count[card]
    assert cards == 0, "a card was lost or made"


GAME = Game(
    title="Bazaar",
    players=(2, SEATS),
    usual_players=3,
    state=State,
    design=Design,
    prepare=prepare,
    legal=legal,
    apply=apply,
    progress=progress,
    redeal=redeal,
    invariant=invariant,
)
