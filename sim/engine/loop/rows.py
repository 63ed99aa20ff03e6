"""Turn a game that has ended into a row, and add rows into totals."""

from ..compiler.inlining import inline
from ..compiler.native import word_of
from ..rules import hooks
from ..rules.lead import watch_half_way, watch_lead
from ..rules.state import FINISHED, NOBODY, STORY_ROUNDS, GameDesign, GameState
from ..schema.records import Words
from . import job as col
from .job import Job

SUM, SQUARES, MAGNITUDE = range(3)


@inline
def write_row(job: Job, state: GameState, design: GameDesign, row: Words) -> None:
    finished = state.over == FINISHED
    time = int(state.seconds * col.PER_SECOND + 0.5)
    winners = winner_bits = 0
    for seat in range(hooks.seats(state)):
        state._progress[seat] = hooks.progress(state, design, seat)
        state.won[seat] = int(finished) & int(state.won[seat] != 0)
        winners += state.won[seat]
        winner_bits |= state.won[seat] << seat
    # The game's end closes its last turn and its last round.
    watch_half_way(state, design)
    watch_lead(state, design)

    row[col.VARIANT] = state.variant
    row[col.UNFINISHED] = not finished
    row[col.TURNS_PLAYED] = state.turns
    row[col.TIME_PLAYED] = time
    row[col.ROUNDS_PLAYED] = state._round_number
    row[col.ONE] = 1
    row[col.FINISHED] = finished
    row[col.DRAW] = finished and winners == 0
    row[col.DECIDED] = winners > 0
    row[col.SHARED] = winners > 1
    row[col.ALL_WON] = winners == state.players
    row[col.FIRST_SEAT_EDGE] = state.players * state.won[0] - winners
    row[col.TURNS] = state.turns * finished
    row[col.ROUNDS] = state._round_number * finished
    row[col.TIME] = time * finished
    row[col.LEAD_CHANGES] = state._lead_changes * finished
    row[col.COMEBACK] = (winners > 0) & (state._ahead_at_half != 0) & (state._ahead_at_half & winner_bits == 0)
    row[col.MARGIN] = _margin(state) if 0 < winners < state.players else 0

    row[col.DEFICIT] = row[col.STORY] = row[col.ALL_SCORES] = 0
    if state._story and winners:
        _write_story(state, row)

    for column in range(job.bot_shares, job.counted):
        row[column] = 0
    share = col.WHOLE_WIN // max(winners, 1)
    for seat in range(hooks.seats(state)):
        row[col.SCORES + seat] = state.score[seat] * finished
        row[col.ALL_SCORES] += state.score[seat] * finished
        row[job.shares + seat] = state.won[seat] * share
        row[job.wins + seat] = state.won[seat]
        row[job.sole_wins + seat] = state.won[seat] * (winners == 1)
        row[job.places + seat] = _place(state, seat) * finished
        row[job.seated_bots + seat] = bot = job.bot_of[job.order[seat]]
        row[job.bot_shares + bot] += state.won[seat] * share
        row[job.bot_wins + bot] += state.won[seat]
    if job.roles:
        _write_roles(job, state, row)

    column = job.counted
    for span in range(job.counters):
        start, length = job.counter_spans[span, 0], job.counter_spans[span, 1]
        for index in range(length):
            row[column + index] = word_of(state, start + index)
        column += length
    hooks.count_cards(job, state, row, column)


@inline
def _margin(state: GameState) -> int:
    winner = runner_up = 0.0
    for seat in range(hooks.seats(state)):
        winner = max(state._progress[seat] * state.won[seat], winner)
        runner_up = max(state._progress[seat] * (1 - state.won[seat]), runner_up)
    return round((winner - runner_up) * col.WHOLE_MARGIN)


@inline
def _place(state: GameState, seat: int) -> int:
    if state.place[seat]:
        return state.place[seat]
    won, score, place = state.won[seat], state.score[seat], 1
    for other in range(hooks.seats(state)):
        further = state._progress[other] > state._progress[seat]
        better = (state.score[other] > score) | (state.score[other] == score) & further
        if hooks.has_knockouts() and state._went_out_in_place[other] != state._went_out_in_place[seat]:
            better = state._went_out_in_place[other] < state._went_out_in_place[seat]
        place += int((state.won[other] > won) | (state.won[other] + won == 0) & better)
    return place


def _write_story(state: GameState, row: Words) -> None:
    for seat in range(hooks.seats(state)):
        row[col.DEFICIT] = max(row[col.DEFICIT], round(state.won[seat] * state._deficit[seat] * col.WHOLE_MARGIN))
    for tenth in range(1, 10):
        rounds = state.turns * tenth // (10 * state.players)
        if state._seats_out:  # its rounds are of unequal length
            rounds = state._round_number * tenth // 10
        if 0 < rounds < STORY_ROUNDS and state._leaders[rounds - 1] != NOBODY:
            row[col.STORY] |= (1 + 2 * state.won[state._leaders[rounds - 1]]) << 2 * (tenth - 1)


def _write_roles(job: Job, state: GameState, row: Words) -> None:
    for seat in range(hooks.seats(state)):
        role, share = state.role[seat], row[job.shares + seat]
        row[job.seated_roles + seat] = role
        row[job.role_shares + role] += share
        row[job.role_wins + role] += state.won[seat]
        row[job.role_sole_wins + role] += row[job.sole_wins + seat]
        row[job.role_seats + role] += 1
        met = 1 << role
        for other in range(hooks.seats(state)):
            if not met >> state.role[other] & 1:
                met |= 1 << state.role[other]
                matchup = role * job.roles + state.role[other]
                row[job.matchup_shares + matchup] += share
                row[job.matchup_wins + matchup] += state.won[seat]
                row[job.matchup_seats + matchup] += 1


@inline
def add_row(row: Words, pairs: Words, totals: Words, products: Words) -> None:
    """Add a row to its variant's totals, with the products of the `pairs` of columns that make ratios."""
    variant, magnitude = row[col.VARIANT], 0
    for column in range(len(row)):
        value = row[column]
        totals[variant, SUM, column] += value
        totals[variant, SQUARES, column] += value * value
        magnitude |= abs(value)
    # The caller reads this to make sure that no total overflowed.
    totals[0, MAGNITUDE, 0] |= magnitude
    for pair in range(len(pairs)):
        products[variant, pair] += row[pairs[pair, 0]] * row[pairs[pair, 1]]
