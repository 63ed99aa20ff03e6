"""Offer a player their options, and take the answer.

An option is one word: the move, which is the place in the rules or a card that offers it; which copy, where copies
differ; the card's row, the seat, the number or the trait; and the copy itself. Its action is all but the last.
"""

from ...engine.compiler.inlining import apart, inline
from ...engine.compiler.native import count_bits, note, rotate_bits, without_lowest_bit
from ...engine.language import machine as m
from ...engine.language.decoding import Fixed
from ...engine.language.machine import NONE
from ...engine.rules.actions import Action, as_verb, pack, part_of
from ...engine.rules.bars import is_barred_in
from ...engine.rules.chance import pick
from ...engine.rules.knowledge import show_copy
from ...engine.rules.state import NOBODY, offer
from ...engine.rules.zones import VIEWERS, stack_of, store_of
from .finding import first_row, located, rows_in
from .frames import is_listed, list_length, listed
from .standing import has_bonuses, price_of
from .state import PLAYED_BY, RICH, UNLIMITED, WORD, Design, State

PLAIN = Action("{move:moves}{thing:nothing}{copy:copies}")
ON_A_CARD = Action("{move:moves} {thing:cards}{copy:copies}")
ON_A_PLAYER = Action("{move:moves} {thing:seat}{copy:copies}")
ON_A_NUMBER = Action("{move:moves} {thing}{copy:copies}")
ON_A_THING = Action("{move:moves} {thing:things}{copy:copies}")
ACTIONS = (PLAIN, ON_A_CARD, ON_A_PLAYER, ON_A_NUMBER, ON_A_THING)

MAX_COPIES = 256  # of one card that differ, in one question
_MOVE, _NTH, _THING = 44, 32, 16
_LOW = (1 << 16) - 1
_ZERO = 8192  # an action's parts are within this of 0
REDEALT = -1  # a sealed choice that this copy of the game must not know


@inline
def _option(move: int, nth: int, thing: int, copy: int) -> int:
    return move << _MOVE | nth << _NTH | thing + _ZERO << _THING | copy + 1


@inline
def move_of(option: int) -> int:
    return option >> _MOVE


@inline
def thing_of(option: int) -> int:
    return (option >> _THING & _LOW) - _ZERO


@inline
def value_of(option: int) -> int:
    """What a program is given for an answer: a card's copy, or else the thing."""
    return (option & _LOW) - 1 if option & _LOW else thing_of(option)


@inline
def action_of(design: Design, option: int) -> int:
    move = move_of(option)
    nth = option >> _NTH & MAX_COPIES - 1
    # All five have the same three parts, and those of a known one are far quicker to pack.
    return as_verb(pack(PLAIN, move, design.move_first[move] + thing_of(option), nth), design.move_action[move])


@inline
def _note_offer(state: State, design: Design, move: int, rows: int) -> None:
    state.verbs_offered |= rotate_bits(1, design.move_verb[move])
    state.rows_offered |= rows


@inline
def offer_thing(state: State, design: Design, move: Fixed, thing: int) -> None:
    script = state.script
    if script.choices < m.MAX_OPTIONS and abs(thing) < _ZERO:
        script.options[script.choices] = _option(move, 0, thing, NONE)
        script.choices += 1
        _note_offer(state, design, move, 0)


@inline
def offer_zone(state: State, design: Design, move: Fixed, zone: int, page: Fixed, payer: int) -> None:
    """The quick way: each different card of a zone that has no order and that the chooser sees, if they can pay."""
    store, script, index = store_of(state), state.script, located(state, design, zone)
    bits, count = rows_in(state, design, index, page), script.choices
    if not bits or count + 64 >= m.MAX_OPTIONS:
        return
    if payer != NONE:
        bits = _within_means(state, design, index, page, bits, payer)
    _note_offer(state, design, move, bits)
    if count == 0 and design.pages[page, WORD] == 0:
        state.leading_rows = bits
    while bits:
        row, bits = first_row(design, page, bits), without_lowest_bit(bits)
        script.options[count] = _option(move, 0, row, store.tops[stack_of(store, index, row)])
        count += 1
    script.choices = count


@inline
def _within_means(state: State, design: Design, index: int, page: int, bits: int, payer: int) -> int:
    purse = state.numbers[design.currency, payer]
    if 0 <= purse <= RICH and not has_bonuses(state, design):
        return bits & design.affordable[purse, design.pages[page, WORD]]
    return _priced_singly(state, design, index, page, bits, payer)


@apart
def _priced_singly(state: State, design: Design, index: int, page: int, bits: int, payer: int) -> int:
    store, kept = store_of(state), 0
    while bits:
        row, bits = first_row(design, page, bits), without_lowest_bit(bits)
        kept |= rotate_bits(can_pay(state, design, store.tops[stack_of(store, index, row)], payer), row)
    return kept


@inline
def _options_before(state: State, rows: int) -> int:
    """So many of the first options are sure to be for none of these rows, which spares a search through them."""
    rows &= state.leading_rows
    return count_bits(state.leading_rows & ~rows & rows - 1)


@apart
def offer_list(state: State, design: Design, move: int, cards: int, chooser: int, chosen: int) -> None:
    """Each different card of a list, but for those already `chosen`. The chooser sees what is offered."""
    store, script = store_of(state), state.script
    first = script.choices
    for index in range(list_length(state, design, cards)):
        copy = listed(state, cards, index)
        nth, is_new = 0, not is_listed(state, design, copy, chosen)
        for earlier in range(first, script.choices):
            if thing_of(script.options[earlier]) == store.row[copy]:
                nth += 1
                is_new &= not _are_alike(state, design, copy, value_of(script.options[earlier]))
        if not store.facts[store.zone[copy], VIEWERS] >> chooser & 1:
            show_copy(state, copy, 1 << chooser)
        if is_new and nth < MAX_COPIES and script.choices < m.MAX_OPTIONS:
            script.options[script.choices] = _option(move, nth, store.row[copy], copy)
            script.choices += 1
            _note_offer(state, design, move, rotate_bits(1, store.row[copy]))


def _are_alike(state: State, design: Design, copy: int, other: int) -> bool:
    marks, alike = state.marks.values, store_of(state).zone[copy] == store_of(state).zone[other]
    for mark in range(PLAYED_BY + 1, design.marks):
        alike &= marks[copy * design.marks + mark] == marks[other * design.marks + mark]
    return alike


def can_pay(state: State, design: Design, copy: int, who: int) -> int:
    return int(price_of(state, design, who, copy) <= state.numbers[design.currency, who])


@apart
def _withhold(state: State, design: Design, barred: int) -> None:
    """Drop the options that take a barred card, unless there are no others."""
    script, kept = state.script, 0
    for index in range(script.choices):
        option = script.options[index]
        if not (design.move_bars[move_of(option)] and is_barred_in(barred, thing_of(option))):
            script.options[kept] = option
            kept += 1
    script.choices, state.leading_rows = kept or script.choices, 0


@inline
def _settle(state: State, option: int) -> None:
    script = state.script
    script.stack[script.asked_at], script.stack[script.asked_at + 1] = move_of(option), value_of(option)
    script.question = script.choices = state.verbs_offered = state.rows_offered = state.leading_rows = 0


@inline
def ask(state: State, design: Design, who: int, word: Fixed) -> None:
    """The answer's move and value go in a word of the frame and the next. With no option, the move is NONE."""
    script = state.script
    script.asked_at = script.frame + word
    if state._barred[who] != NOBODY:
        _withhold(state, design, state._barred[who])
    if script.choices > 1:
        state.seat, script.question = who, m.WHICH_OPTION
    elif script.choices:
        _settle(state, script.options[0])
    else:
        script.stack[script.asked_at] = script.stack[script.asked_at + 1] = NONE


@inline
def ask_or_decline(state: State, design: Design, who: int, word: Fixed, decline: Fixed) -> None:
    offer_thing(state, design, decline, 0)
    ask(state, design, who, word)


def seal(state: State, design: Design, who: int, move: int, value: int) -> None:
    """Keep a seat's answer secret until all have answered."""
    is_card = move != NONE and design.move_action[move] == ON_A_CARD
    state.sealed[who] = 0 if move == NONE else _option(move, 0, store_of(state).row[value] if is_card else value, NONE)


@apart
def unseal(state: State, design: Design, who: int, word: int) -> None:
    """As `ask`, with the sealed answer. If an earlier player has taken that, the seat chooses again."""
    script, sealed = state.script, state.sealed[who]
    state.sealed[who] = 0
    for index in range(script.choices):
        if script.options[index] >> _THING == sealed >> _THING:
            script.options[0], script.choices = script.options[index], 1
            break
    if sealed == REDEALT and script.choices:
        script.options[0], script.choices = script.options[pick(state, 0, script.choices)], 1
    ask(state, design, who, word)


def redeal(state: State, design: Design, seat: int) -> None:
    for other in range(state.players):
        if other != seat and state.sealed[other]:
            state.sealed[other] = REDEALT


def tell_choice(state: State, design: Design, who: int, move: int, value: int) -> None:
    """Cards are seen to move, but any other choice must be said."""
    if move != NONE:
        if design.move_action[move] == ON_A_PLAYER:
            note(state, "chose_player", who, value)
        elif design.move_action[move] == ON_A_THING:
            note(state, "named", who, design.move_first[move] + value)
        elif design.move_action[move] == ON_A_NUMBER:
            note(state, "chose_number", who, move, value)
        elif design.move_action[move] == PLAIN:
            note(state, "chose", who, move)


def is_stuck(state: State, design: Design, line: int) -> None:
    """The rules leave a player with no move, and do not say what then."""
    state.stuck = line
    m.give_up(state)


def legal(state: State, design: Design) -> None:
    for index in range(state.script.choices):
        offer(state, action_of(design, state.script.options[index]))


@inline
def answer(state: State, design: Design, action: int) -> None:
    script, plain = state.script, as_verb(action, PLAIN)
    move = part_of(plain, 0)
    thing = part_of(plain, 1) - design.move_first[move]
    wanted = _option(move, part_of(plain, 2), thing, NONE) >> _THING
    index = min(_options_before(state, rotate_bits(1, thing)), script.choices - 1)
    while index + 1 < script.choices and script.options[index] >> _THING != wanted:
        index += 1
    state.decisions += 1
    state.seconds += design.decision_seconds
    _settle(state, script.options[index])


@inline
def may_ask_to(state: State, design: Design, verb: Fixed) -> int:
    """0 only if no option has this verb."""
    return state.verbs_offered >> verb & 1


@inline
def may_offer(state: State, design: Design, rows: Fixed) -> int:
    """0 only if no option's card is in a set."""
    return int(state.rows_offered & design.folded[rows] != 0)


@inline
def find_option(state: State, design: Design, verb: Fixed, rows: Fixed) -> int:
    """The place of the first option of that verb whose card is in a set, or NONE."""
    if not may_offer(state, design, rows):
        return NONE
    for index in range(_options_before(state, design.sets[rows, 0]), state.script.choices):
        option = state.script.options[index]
        if option & _LOW and design.sets[rows, thing_of(option) >> 6] >> (thing_of(option) & 63) & 1:  # noqa: SIM102
            if design.move_verb[move_of(option)] == verb:
                return index
    return NONE


def option_count(state: State, design: Design) -> int:
    return state.script.choices


def option_move(state: State, design: Design, index: int) -> int:
    return move_of(state.script.options[index])


def option_value(state: State, design: Design, index: int, verb: int, action: int) -> int:
    """That of an option with this verb and this place among ACTIONS. Any other gives less than any value."""
    option = state.script.options[index]
    fits = design.move_verb[move_of(option)] == verb and design.move_action[move_of(option)] == ACTIONS[action]
    return value_of(option) if fits else -UNLIMITED
