"""What the race's own words do and mean. `words/` says how each is worded."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ... import apart, inline, note, pick
from ...language import NONE, announce, cause, is_alone, is_heard, modifier_least
from .cards import DISCARDS, REROLLS, STEALS, put_on_discards, receive
from .constants import AT_MOST, COLOR_DIE, LOSES_TURNS, ROLLS, SET_BACK
from .deck import FACES
from .hands import give_up
from .moves import is_barred, move_token, show_dice
from .state import GO, ROLLED, State
from .track import count_setback, put

if TYPE_CHECKING:
    from .parameters import Design


@apart
def send(state: State, design: Design, who: int, space: int) -> None:
    """Every move by a card. It ends at GO or END at the latest."""
    start = state.position[who]
    space = max(GO, min(space, state.end if design.cards_can_win else state.end - 1))
    if state.script.modifiers:
        space = min(space, start + modifier_least(state, AT_MOST, who, state.end))
        if is_barred(state, design, who, space):
            return
    if space < start and is_heard(state, SET_BACK, who):
        announce(state, SET_BACK, who, space, start - space, 0)
    else:
        move_by_card(state, design, who, space)


@inline
def move_by_card(state: State, design: Design, who: int, space: int) -> None:
    start = state.position[who]
    if space != start and move_token(state, design, who, space):
        count_setback(state, start - space)


def move_forward(state: State, design: Design, who: int, steps: int) -> None:
    send(state, design, who, state.position[who] + steps)


def move_back(state: State, design: Design, who: int, steps: int) -> None:
    send(state, design, who, state.position[who] - steps)


def lies_ahead(state: State, design: Design, space: int, who: int) -> bool:
    return space > state.position[who]


def lies_behind(state: State, design: Design, space: int, who: int) -> bool:
    return space < state.position[who]


def lies_elsewhere(state: State, design: Design, space: int, who: int) -> bool:
    return space != state.position[who]


def swap(state: State, design: Design, who: int, whom: int) -> None:
    if whom != who:
        start = state.position[whom]
        count_setback(state, abs(start - state.position[who]))
        put(state, whom, state.position[who])
        put(state, who, start)
        note(state, "swap", who, whom)


def miss_turns(state: State, design: Design, who: int, turns: int = 1) -> None:
    if turns and is_heard(state, LOSES_TURNS, who):
        announce(state, LOSES_TURNS, who, turns, 0, 0)
    else:
        owe_turns(state, design, who, turns)


def owe_turns(state: State, design: Design, who: int, turns: int) -> None:
    state.skips[who] += turns
    note(state, "skip", who, turns)


def gain_rolls(state: State, design: Design, who: int, rolls: int = 1) -> None:
    state.extra_rolls[who] += rolls
    note(state, "extra_roll", who, rolls)


def gain_turns(state: State, design: Design, who: int, turns: int = 1) -> None:
    state.extra_turns[who] += turns
    state.order_changed = True
    note(state, "extra_turn", who, turns)


def next_to_play(state: State, design: Design, you: int) -> int:
    return (you + (state.players - 1 if state.reversed else 1)) % state.players


def reverse_order(state: State, design: Design) -> None:
    state.reversed = not state.reversed
    state.order_changed = True
    note(state, "reverse")


def has_dice(state: State) -> bool:
    """Only a card that is played on seeing the dice can change them, and not one that it draws or steals."""
    return (state.stage == ROLLED and is_alone(state)) or cause(state) == ROLLS


def reroll(state: State, design: Design) -> None:
    if has_dice(state):
        show_dice(state, design, pick(state, REROLLS + state.turn, FACES * FACES))


def reroll_one(state: State, design: Design, die: int) -> None:
    if has_dice(state):
        face = pick(state, REROLLS + state.turn, FACES)
        show_dice(state, design, face * FACES + state.shape if die == COLOR_DIE else state.color * FACES + face)


def can_turn_a_die(state: State, design: Design) -> bool:
    return has_dice(state)


def turn_a_die(state: State, design: Design, who: int, face: int) -> None:
    if face < FACES:
        state.color = face
    else:
        state.shape = face - FACES
    note(state, "set_die", who, state.color, state.shape)


def set_color(state: State, design: Design, who: int, color: int) -> None:
    turn_a_die(state, design, who, color)


def set_shape(state: State, design: Design, who: int, shape: int) -> None:
    turn_a_die(state, design, who, FACES + shape)


def hand_over(state: State, design: Design, who: int, whom: int, card: int) -> None:
    if who != whom:
        give_up(state, design, who, card)
        note(state, "steal", whom, card, who)
        receive(state, design, whom, card)


def steal(state: State, design: Design, who: int, whom: int, secrets: int = 1) -> None:
    if whom != who and state.hand_size[whom]:
        hand_over(state, design, whom, who, state.hand[whom, pick(state, STEALS, state.hand_size[whom])])


def has_a_secret(state: State, design: Design, who: int, whom: int) -> bool:
    return whom != who and state.hand_size[whom] > 0


def discard_secret(state: State, design: Design, who: int, card: int) -> None:
    give_up(state, design, who, card)
    put_on_discards(state, card)


def discard_at_random(state: State, design: Design, who: int) -> None:
    discard_secret(state, design, who, state.hand[who, pick(state, DISCARDS, state.hand_size[who])])


def holds(state: State, design: Design, who: int, card: int) -> bool:
    found = False
    for slot in range(state.hand_size[who]):
        found |= state.hand[who, slot] == card
    return found


def holds_enough(state: State, design: Design, who: int, secrets: int) -> bool:
    return state.hand_size[who] >= secrets


def secrets_held(state: State, design: Design, who: int) -> int:
    return state.hand_size[who]


def secrets_above(state: State, design: Design, who: int, kept: int) -> int:
    return max(0, state.hand_size[who] - kept)


def kinds_of_card(state: State, design: Design) -> int:
    return design.cards.rows


def spaces(state: State, design: Design) -> int:
    return state.end + 1


def on_the_board(state: State, space: int) -> int:
    return space if GO <= space <= state.end else NONE


def nth_ahead(state: State, design: Design, who: int, step: int) -> int:
    return on_the_board(state, state.position[who] + step + 1)


def nth_behind(state: State, design: Design, who: int, step: int) -> int:
    return on_the_board(state, state.position[who] - step - 1)


def nth_nearest(state: State, design: Design, who: int, step: int) -> int:
    """Of two that are as near, the one ahead comes first."""
    return nth_behind(state, design, who, step // 2) if step % 2 else nth_ahead(state, design, who, step // 2)


def space_behind(state: State, design: Design, whom: int) -> int:
    return nth_behind(state, design, whom, 0)


def space_ahead(state: State, design: Design, whom: int) -> int:
    return nth_ahead(state, design, whom, 0)


def space_of(state: State, design: Design, whose: int) -> int:
    return state.position[whose]


def go_space(state: State, design: Design) -> int:
    return GO


def end_space(state: State, design: Design) -> int:
    return state.end


def color_of(state: State, design: Design, space: int) -> int:
    looks = design.looks[state.go + space]
    return looks // FACES if looks >= 0 else NONE


def shape_of(state: State, design: Design, space: int) -> int:
    looks = design.looks[state.go + space]
    return looks % FACES if looks >= 0 else NONE


def color_rolled(state: State, design: Design) -> int:
    return state.color


def shape_rolled(state: State, design: Design) -> int:
    return state.shape


def is_occupied(state: State, design: Design, space: int) -> bool:
    found = False
    for seat in range(state.players):
        found |= state.position[seat] == space
    return found


def is_empty(state: State, design: Design, space: int) -> bool:
    return not is_occupied(state, design, space)


def is_near(state: State, design: Design, space: int, steps: int, whom: int) -> bool:
    return abs(space - state.position[whom]) <= steps


def stands_on(state: State, design: Design, player: int, space: int) -> bool:
    return state.position[player] == space


def stands_near(state: State, design: Design, player: int, steps: int, space: int) -> bool:
    return is_near(state, design, space, steps, player)


def gap_to(state: State, design: Design, who: int, whom: int) -> int:
    return abs(state.position[whom] - state.position[who])
