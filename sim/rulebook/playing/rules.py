"""The steps of the game, as the engine calls them: all they do is run the design's programs."""

from collections.abc import Callable
from types import ModuleType
from typing import Any

from ...engine.compiler.inlining import apart, inline
from ...engine.language import binding, seats
from ...engine.language import machine as m
from ...engine.language.machine import NONE
from ...engine.language.vocabulary import Vocabulary
from ...engine.language.words import Event, Verb
from ...engine.rules.chance import bot_pick
from ...engine.rules.knockouts import join_team
from ...engine.rules.state import Mind
from ...engine.rules.zones import store_of
from ...engine.schema.limits import MAX_SEATS
from . import finding, frames, moves, numbers, questions, standing, turns
from .state import DAMAGED, DID, FIRST_PLAYER, PLAY, THE_RULES, THE_TABLE, THIS, Design, State

DECLINES = 62  # in place of a verb
RESULT = THIS + 1  # where a program that only asks leaves what it found


def _named(module: ModuleType, names: str) -> list[Callable[..., Any]]:
    return [getattr(module, name) for name in names.split()]


# What programs can call. It is the same for every rules file, so that all share one kernel.
# These may start a frame, ask a question or end the game, and so may any of the language's own.
INTERRUPTING = [
    *_named(frames, "start_phase leave_phase new_list"),
    *_named(finding, "list_zone list_place list_owned list_again list_deeds list_end"),
    *_named(numbers, "change_aloud deal_damage"),
    *_named(standing, "set_off"),
    *_named(moves, "resolve announce_card"),
    *_named(questions, "ask ask_or_decline unseal is_stuck"),
    *_named(turns, "begin_turn take_turn announce_plainly go_round end_game conclude_game put_out"),
]
# These never do.
QUIET = [
    *_named(seats, "seat_count whose_turn on_the_left on_the_right is_other is_not"),
    *_named(frames, "append next_list drop_list list_length still_listed unlist is_listed"),
    *_named(finding, "zone_of zone_now owner_of played_by is_among is_in cell_of size_of_zone count_in count_owned"),
    *_named(finding, "count_in_order worth_owned empty_piles end_card count_alike"),
    *_named(numbers, "number_of set_number add_number set_title set_status set_trait mark_of set_mark role_of"),
    *_named(numbers, "prevent_damage"),
    *_named(standing, "pass_over_copies spare price_of stays_in_play"),
    *_named(moves, "bring_in carry next_card draw_cards discard_zone play_quickly was_cancelled reveal look shuffle"),
    *_named(moves, "gather swap_zones pass_zones"),
    *_named(questions, "offer_thing offer_zone offer_list can_pay seal tell_choice may_ask_to may_offer find_option"),
    *_named(questions, "option_count option_move option_value"),
    *_named(turns, "first_player player_from player_after seat_from closes_a_lap begin_round reach are_partners"),
    *_named(turns, "set_standing rank_by_points gauge compare_standings is_ending last_round keep_the_best"),
    *_named(turns, "set_tie_break name_winner"),
]
_CALLED = dict.fromkeys([*QUIET, *INTERRUPTING, *Vocabulary().functions])
FUNCTIONS = {function: number for number, function in enumerate(_CALLED)}


@inline
def _conclude(state: State, design: Design, event: int, cancelled: bool, who: int, a: int, b: int, c: int) -> None:
    state.cancelled = cancelled
    if event == DAMAGED and not cancelled:
        numbers.take_damage(state, design, who, b, state.script.stack[state.script.top + numbers.PIERCES])
    elif event == DID + PLAY and not cancelled:
        moves.start_text(state, design, who, a, b)
    else:
        _conclude_the_engines(state, design, event, cancelled, who, a, b, c)


_conclude_the_engines = binding.concluding(word for word in Vocabulary().words if isinstance(word, Event))
_INTERPRETER = binding.bound(
    call=binding.calling(FUNCTIONS, [word for word in Vocabulary().words if isinstance(word, Verb)], QUIET),
    conclude=_conclude,
    poll=standing.poll,
    takes_effect=standing.takes_effect,
)
_run, _execute = _INTERPRETER["run"], _INTERPRETER["execute"]


@apart
def setup(state: State, design: Design) -> None:
    state.seconds, store_of(state).own_decks = design.setup_seconds, design.own_decks
    for number in range(design.numbers):
        for seat in range(state.players if design.first_values[number] else 0):
            state.numbers[number, THE_TABLE if design.is_tables[number] else seat] = design.first_values[number]
        for seat in range(1, state.players if design.head_starts[number] else 0):
            ahead = design.first_values[number] + seat * design.head_starts[number]
            state.numbers[number, seat] = max(design.least[number], min(ahead, design.most[number]))
    state.numbers[FIRST_PLAYER, THE_TABLE] = 1
    for seat in range(state.players):
        state.script.answers[seat] = design.standing_events << m.MAX_EVENTS
        if design.teams:
            join_team(state, seat, seat % design.teams)
    if design.standing_events:
        m.listen(state)
    frames.start_phase(state, design, 0, 0)
    _go_on(state, design)


@inline
def _go_on(state: State, design: Design) -> None:
    _run(state, design)
    if not state.script.question and not state.over:
        m.give_up(state)


@inline
def apply(state: State, design: Design, action: int) -> None:
    questions.answer(state, design, action)
    _go_on(state, design)


@inline
def consult(state: State, design: Design, program: int, seat: int) -> int:
    """Run a program that changes nothing."""
    script = state.script
    below, top = script.frame, script.top
    frame = frames.enter(state, design, program, THE_RULES, seat, NONE)
    script.stack[frame + m.PLAY], script.stack[frame + RESULT] = m.PROBE, NONE
    _execute(state, design)
    script.frame, script.top = below, top
    return script.stack[frame + RESULT]


def redeal(state: State, design: Design, seat: int) -> None:
    questions.redeal(state, design, seat)
    consult(state, design, design.standings, seat)  # they may count cards that have changed places


@inline
def follow_lists(state: State, design: Design, bot: Mind) -> int:
    """The first entry that is legal and whose condition holds. With none, it declines, or else chooses at random."""
    script = state.script
    index = consult(state, design, design.lists[bot._lists & MAX_SEATS - 1], state.seat)
    if index == NONE:
        index = script.choices - 1  # to decline is offered last
        if design.move_verb[questions.move_of(script.options[index])] != DECLINES:
            index = bot_pick(bot, script.choices)
    return questions.action_of(design, script.options[index])
