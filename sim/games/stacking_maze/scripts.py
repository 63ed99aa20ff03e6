"""Run items' programs, and take a turn through its phases when items may have a say in each."""

from ... import apart, end_turn, inline, note, pass_turn
from ...language import NONE, TURN_ENDS, TURN_STARTS, announce, current_card, give_answer, hold_answers, is_resolving
from .items import PIECE, ROTATE, SCRIPTED
from .keys import tell
from .modifiers import mark_up, restore_prices, use_up_discounts
from .parameters import Design
from .shop import store
from .state import (
    ACTING,
    BUY_TO_USE,
    BUYS,
    CLOSING,
    EMPTY,
    ENDING,
    NO_TARGET,
    OPENING,
    PASSING,
    USES,
    State,
    source_of,
    unlaid,
    verb_of,
)
from .turns import begin_turn, close_turn
from .words import VOCABULARY, WHICH_EXITS, WHICH_SITE, WHICH_SPACE
from .words.shopping import count_use, may_be_used

run, is_usable = VOCABULARY.interpreter()


@inline
def is_quiet(state: State, design: Design, item: int) -> bool:
    """Whether an item could not ask anything, or be answered, and no effect is in force."""
    return design.items.effect[item] != SCRIPTED and state.script.listening[0] | state.script.listening[1] == 0


@apart
def can_be_used(state: State, design: Design, action: int, item: int, exits: int, price: int) -> bool:
    """As things will stand once the item is paid for, and has left its place or slot."""
    seat, source, vacant = state.seat, source_of(action), state.vacant
    if not may_be_used(state, design, seat, item):
        return False
    shape = state.shape_in_hand[seat]
    state.shape_in_hand[seat] = exits
    state.purse[seat] -= price
    if verb_of(action) == BUY_TO_USE:
        state.vacant |= 1 << source
    else:
        state.stored[seat, source] = EMPTY
    usable = is_usable(state, design, seat, item)
    if verb_of(action) != BUY_TO_USE:
        state.stored[seat, source] = item
    state.purse[seat] += price
    state.shape_in_hand[seat], state.vacant = shape, vacant
    return usable


@apart
def use_through_program(state: State, design: Design, item: int, exits: int, target: int) -> None:
    seat = state.turn
    count_use(state, design, seat, item, exits)
    state.aim = NO_TARGET if design.items.effect[item] == SCRIPTED else target
    announce(state, USES, seat, design.category[item], item, 0)


@apart
def borrow(state: State, design: Design, place: int) -> None:
    """The coins and the shop stay as they are, so a try differs from its rival only by what the item does."""
    item, exits = state.ware[place], state.ware_exits[place]
    if design.programs.answers[item]:
        store(state, state.turn, item, exits)
    else:
        use_through_program(state, design, item, exits, NO_TARGET)


@apart
def answer(state: State, option: int) -> None:
    if state.script.question in (WHICH_SPACE, WHICH_SITE):
        state.space_in_question = option
    give_answer(state, option)


@apart
def after_buying(state: State, design: Design, item: int, price: int) -> None:
    """What waits for the purchase comes before the item's own effect."""
    use_up_discounts(state, design.category[item])
    tell(state, BUYS, state.turn, design.category[item], price)


@apart
def settle(state: State, design: Design) -> None:
    """Go on until somebody has something to decide."""
    restore_prices(state, design)
    while not state.over:
        note_answers(state, design)
        run(state, design)
        if state.script.question:
            if state.over or not answer_by_aim(state, design):
                return
        elif not is_resolving(state) and not state.over:
            state.seat, state.aim = state.turn, NO_TARGET
            if state.phase == ACTING:
                note_answers(state, design)
                mark_up(state, design)
                return
            next_phase(state, design)


def note_answers(state: State, design: Design) -> None:
    for seat in range(2):
        answers = 0
        for slot in range(state.slots[seat]):
            if state.stored[seat, slot] != EMPTY:
                answers |= design.programs.answers[state.stored[seat, slot]]
        hold_answers(state, seat, answers)


def answer_by_aim(state: State, design: Design) -> bool:
    """Give a plain item the target that came with it, unless another item has since ruled that out."""
    item = current_card(state)
    if state.aim == NO_TARGET or item == NONE or design.items.effect[item] == SCRIPTED:
        return False
    wanted = state.aim
    if design.items.effect[item] in (PIECE, ROTATE):
        space, exits = unlaid(state.aim)
        wanted = exits if state.script.question == WHICH_EXITS else space
    for index in range(state.script.choices):
        if state.script.options[index] == wanted:
            give_answer(state, wanted)
            return True
    state.aim = NO_TARGET
    return False


def next_phase(state: State, design: Design) -> None:
    seat = state.turn
    if state.phase == ENDING:
        state.phase = CLOSING
        tell(state, TURN_ENDS, seat, 0, 0)
    elif state.phase == CLOSING:
        state.phase = PASSING
        close_turn(state, design)
    elif state.phase == PASSING:
        state.phase, state.extra_purchases[seat] = OPENING, 0
        state.moved[0] = state.moved[1] = state.items_used[0] = state.items_used[1] = 0
        if state.extra_turns[seat]:
            state.extra_turns[seat] -= 1
            pass_turn(state, design, seat)
        else:
            end_turn(state, design)
        tell(state, TURN_STARTS, state.turn, 0, 0)
    elif state.turns_to_skip[seat]:
        state.phase = ENDING
        state.turns_to_skip[seat] -= 1
        note(state, "skip", seat)
    else:
        state.phase = ACTING if begin_turn(state, design) else ENDING
