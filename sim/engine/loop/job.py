"""What the playout loop is told about a run, and the row of whole numbers that it makes of each game."""

from ..schema.fields import Ints, array
from ..schema.limits import MAX_ROLES, MAX_SEATS
from ..schema.records import fields, layout

MAX_SPANS = 256
MAX_PATH = 256

# Whole units, so that totals merge exactly. 840 divides by any number of winners up to 8.
WHOLE_WIN = 840
PER_SECOND = 100
WHOLE_MARGIN = 100_000

# The columns that every game has. From TURNS on, they are 0 unless the game finished.
(
    VARIANT,
    UNFINISHED,
    TURNS_PLAYED,
    TIME_PLAYED,
    ROUNDS_PLAYED,
    ONE,
    FINISHED,
    DRAW,
    DECIDED,
    SHARED,  # several seats won
    ALL_WON,
    FIRST_SEAT_EDGE,  # seat 1's win less the average seat's, times the number of seats
    TURNS,
    ROUNDS,
    TIME,
    LEAD_CHANGES,
    COMEBACK,
    MARGIN,
    DEFICIT,  # the furthest that the winner was behind at a round's end
    STORY,  # for each tenth of the game, two bits: was there a sole leader, and did they win?
    ALL_SCORES,
    SCORES,
) = range(22)

# What a running kernel and the thread that watches it tell each other.
GAME, STEPS, BEATS, STOP = range(4)

# The states and minds that a kernel works with. The seated bots come first.
LIVE, FRESH, SHADOW, BEFORE, TRY, FOLLOW_UP, KEPT = range(7)
STATES = 7
LINEUP, SPARE, FOLLOW_UP_BOTS, KEPT_BOTS = range(MAX_SEATS, 5 * MAX_SEATS, MAX_SEATS)
MINDS = 5 * MAX_SEATS

# How a game is watched: with a line of notes for each step, or only for its end. The last two play on from a game that
# was kept: to its end, or to the end of that turn.
FOLLOWING, AWAITING, RESUMING, GLIMPSING = range(1, 5)


class Job:
    seed: int
    variants: int
    rotate: bool
    mixed: bool  # whether the seats have different bots
    policy: int  # that all seats' bots share, or NOBODY
    verified: int  # games below this number have every action checked
    recorded: int
    turns_tried: int  # the work of all tries so far, as a number of turns

    bot_of: Ints = array(MAX_SEATS)  # for each place in the line-up, which of the study's bots it is
    order: Ints = array(MAX_ROLES)
    role_pool: Ints = array(MAX_ROLES)
    pooled: int
    roles: int
    mind_words: int
    path: Ints = array(MAX_PATH, 2)  # a search's way down its tree: each node, and who chose it
    rewards: Ints = array(MAX_SEATS)

    # Stretches of the state as (start, length): those to reset, those to copy, and the counters.
    resets: int
    reset_spans: Ints = array(MAX_SPANS, 2)
    clones: int
    clone_spans: Ints = array(MAX_SPANS, 2)
    # Stretches to copy whose lengths vary, as (start, where two words are whose sum is the length).
    growing: int
    growing_spans: Ints = array(MAX_SPANS, 2)
    counters: int
    counter_spans: Ints = array(MAX_SPANS, 2)

    # Where the blocks of columns start whose lengths depend on the study.
    # Shares split a win among its winners, and wins count it whole for each.
    shares: int
    wins: int
    sole_wins: int
    places: int
    seated_bots: int
    bot_shares: int
    bot_wins: int
    seated_roles: int
    role_shares: int
    role_wins: int
    role_sole_wins: int
    role_seats: int
    matchup_shares: int
    matchup_wins: int
    matchup_seats: int
    counted: int

    # For games that are watched.
    watching: int
    noted: int  # lines so far
    keep_at: int  # the step at which a followed game is kept and left, or NOBODY
    kept_order: Ints = array(MAX_SEATS)
    forgets: bool  # whether a resumed game is redealt
    is_trying: bool
    tried: int  # the action that then comes first
    slips: float  # the share of choices that are made at random
    one_slips: bool  # by one seat, and not by all
    slipped: int  # the choices that this changed, in the latest game
    last_round: int


JOB = layout(fields(Job), {})
