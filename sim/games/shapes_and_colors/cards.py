"""Drawing, playing and resolving cards. Resolution pauses wherever a player has to decide."""

from ... import NO_CARD, NOBODY, apart, discard, draw, inline, keep_going, may_use, note, pick
from . import deck
from .deck import FACES, IN_REACTION
from .hands import give_up, keep
from .parameters import MAX_PLAYERS, Design
from .state import (
    ASKED,
    CARD,
    CHOSEN,
    DONE,
    NOTHING,
    PART,
    PLAYER,
    ROLLED,
    SHIELD_THE_BUMP,
    SHIELD_THE_CARD,
    SHIELDED,
    TARGET,
    WHICH_FACE,
    WHICH_OPPONENT,
    State,
    ask,
    seat_after,
)
from .track import card_destination, count_setback, farthest_seat, land, put, victim_on

# Rerolls have their own streams, one a seat, so that a reroll leaves that seat's later rolls as they were.
REROLLS, STEALS = 0, MAX_PLAYERS


@inline
def show_dice(state: State, design: Design, dice: int) -> None:
    state.color, state.shape = dice // FACES, dice % FACES
    state.rolls += 1
    state.seconds += design.seconds_per_roll
    note(state, "roll", state.turn, state.color, state.shape)


@inline
def move_token(state: State, design: Design, seat: int, tile: int) -> bool:
    """Move, unless the tile's occupant holds a shield: then they are asked first, and this is False."""
    victim = victim_on(state, design, tile)
    if victim != NOBODY and state.playable[victim] & IN_REACTION:
        state.mover, state.mover_to = seat, tile
        ask(state, victim, SHIELD_THE_BUMP)
        return False
    land(state, design, seat, tile, victim)
    return True


@apart
def draw_card(state: State, design: Design, seat: int) -> None:
    card = draw(state, state.deck)
    if card == NO_CARD:
        return
    state.reshuffles = state.deck.reshuffles
    state.cards_drawn += 1
    state.drawn[card] += 1
    state.seconds += design.seconds_per_card
    note(state, "draw", seat, card)
    receive(state, design, seat, card)


def receive(state: State, design: Design, seat: int, card: int) -> None:
    """An open card is played at once. A secret one is kept, unless the hand is full."""
    usable = may_use(state, seat, card)
    if usable and design.cards.secret[card]:
        if state.hand_size[seat] < design.hand_limit:
            keep(state, design, seat, card)
            note(state, "keep", seat, card)
            return
        state.forced_plays += 1
        usable = design.timing[card] & deck.AT_ONCE != 0
    if usable:
        play(state, seat, card)
    else:
        put_on_discards(state, card)


def play_secret(state: State, design: Design, seat: int, card: int) -> None:
    give_up(state, design, seat, card)
    play(state, seat, card)


def play(state: State, seat: int, card: int) -> None:
    top = state.depth
    state.depth += 1
    state.resolving[top, CARD], state.resolving[top, PLAYER] = card, seat
    state.resolving[top, PART] = state.resolving[top, DONE] = 0
    state.resolving[top, ASKED] = state.resolving[top, SHIELDED] = 0
    state.resolving[top, CHOSEN] = state.resolving[top, TARGET] = NOBODY
    state.played[card] += 1
    note(state, "play", seat, card)


@inline
def put_on_discards(state: State, card: int) -> None:
    discard(state.deck, card)
    note(state, "discard", card)


@apart
def resolve(state: State, design: Design) -> None:
    """Resolve cards until none is left, somebody must decide, or the game is over."""
    while state.depth and state.question == NOTHING and keep_going(state):
        top = state.depth - 1
        card, part = state.resolving[top, CARD], state.resolving[top, PART]
        if part == design.effects[card]:
            state.depth -= 1
            put_on_discards(state, card)
        elif design.cards.effect[card, part] <= deck.STEAL:
            affect_next_target(state, design, top)
        else:
            help_the_player(state, design, top)


@inline
def count_done(state: State, top: int, needed: int) -> None:
    """One more target or draw of this effect is dealt with."""
    state.resolving[top, DONE] += 1
    if state.resolving[top, DONE] >= needed:
        state.resolving[top, PART] += 1
        state.resolving[top, DONE] = 0


def help_the_player(state: State, design: Design, top: int) -> None:
    card, player, part = state.resolving[top, CARD], state.resolving[top, PLAYER], state.resolving[top, PART]
    effect, amount = design.cards.effect[card, part], design.cards.amount[card, part]
    count_done(state, top, amount if effect == deck.DRAW else 1)
    # Only the card that the roller played on seeing the dice can change them.
    has_dice = state.stage == ROLLED and top == 0
    if effect == deck.DRAW and amount > 0:
        draw_card(state, design, player)
    elif effect == deck.EXTRA_ROLL:
        state.extra_rolls[player] += amount
        note(state, "extra_roll", player, amount)
    elif effect == deck.REROLL and has_dice:
        show_dice(state, design, pick(state, REROLLS + player, FACES * FACES))
    elif effect == deck.SET_DIE and has_dice:
        ask(state, player, WHICH_FACE)


@inline
def target_of(state: State, kind: int, player: int, chosen: int, done: int) -> int:
    if kind == deck.SELF:
        return player
    if kind == deck.OPPONENT:
        return chosen
    if kind == deck.OTHERS:
        return seat_after(state, player, 1 + done)
    return farthest_seat(state, player, 1 if kind == deck.LEADER else -1, state.players)


def affect_next_target(state: State, design: Design, top: int) -> None:
    card, player, part = state.resolving[top, CARD], state.resolving[top, PLAYER], state.resolving[top, PART]
    kind = design.cards.target[card, part]
    if kind == deck.OPPONENT and state.resolving[top, CHOSEN] == NOBODY:
        ask(state, player, WHICH_OPPONENT)
        return
    # A target who was asked for a shield stays the target, even if the shield's own effects move them.
    target, state.resolving[top, TARGET] = state.resolving[top, TARGET], NOBODY
    if target == NOBODY:
        target = target_of(state, kind, player, state.resolving[top, CHOSEN], state.resolving[top, DONE])
    if target != player and not state.resolving[top, ASKED] >> target & 1:
        state.resolving[top, ASKED] |= 1 << target
        if state.playable[target] & IN_REACTION:
            state.resolving[top, TARGET] = target
            ask(state, target, SHIELD_THE_CARD)
            return
    count_done(state, top, state.players - 1 if kind == deck.OTHERS else 1)
    if not state.resolving[top, SHIELDED] >> target & 1:
        affect(state, design, card, part, player, target)


def affect(state: State, design: Design, card: int, part: int, player: int, target: int) -> None:
    effect, start = design.cards.effect[card, part], state.position[target]
    if effect == deck.SKIP:
        state.skips[target] += design.cards.amount[card, part]
        note(state, "skip", target, design.cards.amount[card, part])
    elif effect == deck.SWAP:
        if target != player:
            count_setback(state, abs(start - state.position[player]))
            put(state, target, state.position[player])
            put(state, player, start)
            note(state, "swap", player, target)
    elif effect == deck.STEAL:
        if target != player and state.hand_size[target]:
            stolen = state.hand[target, pick(state, STEALS, state.hand_size[target])]
            give_up(state, design, target, stolen)
            note(state, "steal", player, stolen, target)
            receive(state, design, player, stolen)
    else:
        tile = card_destination(state, design, start, card, part)
        if tile != start and move_token(state, design, target, tile):
            count_setback(state, start - tile)
