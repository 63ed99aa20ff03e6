"""Check mode: actions must be legal, invariants must hold, and bots must neither peek nor meddle."""

from collections.abc import Sequence

from ..compiler.inlining import inline
from ..compiler.native import copy_words, scramble, word_of
from ..rules import chance, hooks
from ..rules.state import GameDesign, GameState, Mind, is_out, list_actions
from ..rules.zones import FIELD_AT, FIRST_ZONE, NO_COPY, NO_FIELD, SIZE, first_copy, next_copy, store_of
from .job import BEFORE, LIVE, SHADOW, SPARE, Job


def verify_state(state: GameState, design: GameDesign) -> None:
    assert 0 <= state.turn < state.players and 0 <= state.seat < state.players, (
        "state.turn and state.seat must be seats at the table, counted from 0"
    )
    if hooks.has_knockouts() and state._steps == 1 and not state.over:
        assert not is_out(state, state.turn), "a turn began for a seat that is out. Call end_turn() after knock_out()"
    hooks.invariant(state, design)
    for seat in range(state.players):
        assert 0 <= hooks.progress(state, design, seat) <= 1, "progress() must be from 0 to 1"


def verify_action(state: GameState, design: GameDesign, action: int) -> None:
    for index in range(list_actions(state, design)):
        if state.actions[index] == action:
            return
    raise AssertionError("a bot chose an action that legal() does not offer")


def clone(job: Job, target: GameState, source: GameState) -> None:
    for span in range(job.clones):
        copy_words(target, source, job.clone_spans[span, 0], job.clone_spans[span, 1])
    for span in range(job.growing):
        copy_words(target, source, job.growing_spans[span, 0], _length_now(source, job.growing_spans[span, 1]))


@inline
def _length_now(state: GameState, counted_at: int) -> int:
    return word_of(state, counted_at) + word_of(state, counted_at + 1)


def _is_same(job: Job, state: GameState, before: GameState) -> bool:
    same = True
    for span in range(job.clones):
        same &= _has_same_words(state, before, job.clone_spans[span, 0], job.clone_spans[span, 1])
    for span in range(job.growing):
        length = _length_now(state, job.growing_spans[span, 1])
        same &= _has_same_words(state, before, job.growing_spans[span, 0], length)
    return same


def _has_same_words(state: GameState, before: GameState, start: int, length: int) -> bool:
    same = True
    for index in range(start, start + length):
        same &= word_of(state, index) == word_of(before, index)
    return same


def determinise(job: Job, target: GameState, source: GameState, design: GameDesign, seed: int) -> None:
    """Copy a state as it may be, for all that the deciding seat knows: what is hidden is dealt afresh from `seed`."""
    clone(job, target, source)
    chance.reseed(target, seed)
    target._story = False
    hooks.redeal(target, design, source.seat)


def ask_and_audit(
    job: Job, states: Sequence[GameState], design: GameDesign, bots: Sequence[Mind], buffers: object
) -> int:
    """Ask the bot twice, the second time with all that is hidden from it redealt."""
    state = states[LIVE]
    bot, twin = bots[state.seat], bots[SPARE]
    copy_words(twin, bot, 0, job.mind_words)
    state.offered = 0
    clone(job, states[BEFORE], state)
    action = hooks.choose(state, design, bot)
    options = _hash_options(state, design)
    state.offered = 0
    assert _is_same(job, state, states[BEFORE]), (
        "a bot, or legal(), changed the state: it may only read it, and not roll or draw"
    )
    determinise(job, states[SHADOW], state, design, scramble(scramble(state._seed, chance.REDEALS), job.recorded))
    second = hooks.choose(states[SHADOW], design, twin)
    assert _hash_options(states[SHADOW], design) == options, (
        "redeal() changed the deciding seat's legal actions: it must leave alone all that the seat can see"
    )
    assert second == action, "a bot peeks: its choice changed when what its seat cannot see was redealt"
    assert _is_same_shortlist(state, bot, states[SHADOW], twin), (
        "a bot peeks: its shortlist changed when what its seat cannot see was redealt"
    )
    return hooks.reconsider(job, states, design, bots, action)


def _is_same_shortlist(state: GameState, bot: Mind, shadow: GameState, twin: Mind) -> bool:
    """In any order, since the legal actions may come in any."""
    if bot._shortlisted != twin._shortlisted:
        return False
    for index in range(bot._shortlisted):
        found = False
        for other in range(twin._shortlisted):
            found |= _terms(state, index) == _terms(shadow, other)
        if not found:
            return False
    return True


def _terms(state: GameState, entry: int) -> tuple[int, int, int, int, float, float]:
    turns, deals = state._shortlist_turns[entry], state._shortlist_deals[entry]
    cost, slack = state._shortlist_costs[entry], state._shortlist_slack[entry]
    return state._shortlist[entry], state._tried_as[entry], turns, deals, cost, slack


def _hash_options(state: GameState, design: GameDesign) -> int:
    """A hash of the legal actions that does not depend on their order."""
    total = 0
    for index in range(list_actions(state, design)):
        total += scramble(1, state.actions[index]) >> 16
    return total


def verify_cards(state: GameState) -> None:
    store = store_of(state)
    for card in range(store.kinds):
        store.loose[card] = 0
    for index in range(store.zones):
        field = store.facts[index, FIELD_AT]
        assert field == NO_FIELD or word_of(state, field) == FIRST_ZONE + index, (
            "a zone's field is not the rules' to change. Move its cards, with move_card() or move_all()"
        )
        copy, left = first_copy(store, index), store.facts[index, SIZE]
        while copy != NO_COPY and left > 0 and store.zone[copy] == index:
            store.loose[store.row[copy]] += 1
            copy, left = next_copy(store, copy), left - 1
        assert copy == NO_COPY and left == 0, "a card was made or lost"
    for card in range(store.kinds):
        assert store.loose[card] == store.totals[card], "a card was made or lost"
