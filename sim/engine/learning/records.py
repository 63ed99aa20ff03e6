"""What a kernel that seats the learner is given: networks, a brief for the table, and a trace to write in."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from ..compiler.vectors import WIDTH
from ..rules.actions import MAX_PARTS
from ..rules.zones import MAX_ZONES
from ..schema.fields import Floats, Ints, array
from ..schema.limits import MAX_ACTIONS, MAX_KINDS, MAX_SEATS, WORD
from ..schema.records import fields, layout, offset_of

MAX_ROWS = 1 << 14
SLOTS = 2 * MAX_ROWS
ROW_BITS = 16  # of an entry in `slots`. The rest is its feature's tag.
NO_ROW = NO_NET = NO_OPTION = -1

MAX_WATCHED, MAX_VERBS = 1024, 256
MAX_INPUTS = 4096  # at one decision
MAX_TRAITS, MAX_CALLERS = 4, 3
MOST_FEATURES = 2 * MAX_PARTS + MAX_TRAITS + 16  # of one action. Any more may count for nothing.
MAX_TRIED = 8  # where there are more options, none is tried
# Of more options than MAX_WEIGHED, it weighs only so many, drawn at random. Each is known by what it would change.
MAX_WEIGHED, SAMPLED, MAX_CHANGES = 512, 48, 24
MAX_DECISIONS, MAX_TERMS, MAX_OPTIONS = 1 << 12, 1 << 20, 16 * MAX_ACTIONS  # in one game's trace
MAX_NOVEL, MAX_GAMES_AT_ONCE = 4096, 256
MAX_HOLDS = 3
FOLLOWS = 100.0  # with so much trust in its guide, it does as that does

# The columns of `watched`, and the bits of its flags.
OFFSET, STRIDE, KEY, FLAGS, TO_SUBTRAHEND = range(5)
SECRET, FRACTIONAL, COMPARED = 1, 2, 4
# What a part of a named action is.
PLAIN, SEAT, CARD, IGNORED = range(4)
# The columns of `outcomes`. The two leads are over the seat's rivals, or over nothing where it has none.
REWARD, WON, SCORE_LEAD, PROGRESS_LEAD, BAR = range(5)


@dataclass(frozen=True)
class _Vectors:
    rows: int

    def layout(self) -> np.dtype[Any]:
        return np.dtype((np.float32, (self.rows, WIDTH)))


def _vectors(rows: int) -> Any:
    return _Vectors(rows)


class Net:
    """A row of weights for each feature that it has met, found by the feature's key in a hash table."""

    weights: Any = _vectors(MAX_ROWS)
    scales: Floats = array(MAX_ROWS)  # which bring each input to a usual size
    slots: Ints = array(SLOTS)
    sharpness: float
    trust: Floats = array(2)
    # Where its guide would take a `held` action, it takes another `instead`, until a seat's progress reaches `until`.
    holds: int
    held: Ints = array(MAX_HOLDS)
    instead: Ints = array(MAX_HOLDS)
    until: Floats = array(MAX_HOLDS)


class Brief:
    """How to look at this design, who sits where, and what is rewarded. A place is one in the line-up."""

    redeals: bool  # whether the watched words are read from a redealt copy
    sees_progress: bool
    samples: bool
    watching: int
    watched: Ints = array(MAX_WATCHED, 5)
    verbs: int
    verb: Ints = array(MAX_VERBS)
    parts: Ints = array(MAX_VERBS, MAX_PARTS)

    counts_points: bool
    points: Ints = array(MAX_KINDS)  # that a card is worth to its owner, by row
    more_points: Ints = array(2)  # the offset and stride of those that a seat has besides, if it has any
    has_sets: bool
    is_collected: Ints = array(MAX_KINDS)  # by row: whether its points depend on the cards beside it
    # By row, if the cards are learned by their traits too. Suits and ranks count from 1, and a height is from -1 to 1.
    has_traits: bool
    traits: Ints = array(MAX_KINDS, MAX_TRAITS)  # keys, or 0
    suit: Ints = array(MAX_KINDS)
    rank: Ints = array(MAX_KINDS)
    height: Floats = array(MAX_KINDS)
    # The numbers that name a trait, each with its offset and stride, and the value by which it names each row's.
    callers: int
    caller: Ints = array(MAX_CALLERS, 2)
    called: Ints = array(MAX_CALLERS, MAX_KINDS)

    net: Ints = array(MAX_SEATS)  # by place, or NO_NET
    trainings: Ints = array(MAX_SEATS)  # so many nets from that one on take turns, a game each
    sharpness: Floats = array(MAX_SEATS)  # 0 chooses at random

    practice: bool  # whether games are traced and rewarded
    learns: Ints = array(MAX_SEATS)  # by place: whether its decisions add to the gradient of net 0
    cards: int
    bar_chance: float
    bar_odds: Floats = array(MAX_KINDS)
    keeps_bars_apart: bool  # whether a seat learns nothing from a game in which only another is barred
    whim_chance: float
    entropy: float  # its weight
    pull: float  # the weight of straying from the magnet, which is net 1
    foresight: float  # how far a decision is judged by the game's end, and not by the seat's next position
    for_the_margin: bool
    has_rivals: bool
    splits_ties: bool
    shaping: float  # the part of the reward that is for the lead, and not the win
    lead_weights: Floats = array(2)
    usual_lead: float


class Trace:
    """One thread's notes on the game that it is playing, and what its games have taught so far."""

    decisions: int
    seat: Ints = array(MAX_DECISIONS)
    value: Floats = array(MAX_DECISIONS)
    chosen: Ints = array(MAX_DECISIONS)  # an option
    whim: Ints = array(MAX_DECISIONS)  # an option that was made likelier, or NO_OPTION
    is_lasting: Ints = array(MAX_DECISIONS)  # whether it is judged by the game's end alone
    hidden: Any = _vectors(MAX_DECISIONS)
    # Each decision's terms are its inputs, and then its options' features. These say where each stretch starts.
    first_input: Ints = array(MAX_DECISIONS + 1)
    first_option: Ints = array(MAX_DECISIONS + 1)
    first_feature: Ints = array(MAX_OPTIONS)
    last_feature: Ints = array(MAX_OPTIONS)

    terms: int
    most_terms: int
    row: Ints = array(MAX_TERMS)
    amount: Floats = array(MAX_TERMS)

    action: Ints = array(MAX_OPTIONS)
    logit: Floats = array(MAX_OPTIONS)  # once the decision is made, the log of its chance
    chance: Floats = array(MAX_OPTIONS)
    pulled: Floats = array(MAX_OPTIONS)  # towards the magnet

    tried: int  # how many of the newest decision's options were: all or none
    ending: Ints = array(MAX_TRIED)  # 1 if the try won the game, and -1 if it ended it otherwise
    advance: Ints = array(MAX_TRIED)  # how far it took the seat, on a scale of logs
    harm: Ints = array(MAX_TRIED)  # and how far the leading rival
    trust: float  # in its guide, for the newest decision
    is_sampled: bool
    has_sampled: bool  # in any decision so far
    changes: Ints = array(SAMPLED)
    change: Ints = array(SAMPLED, MAX_CHANGES)  # keys

    whim_seed: Ints = array(MAX_SEATS)
    whims_left: Ints = array(MAX_SEATS)
    pool_owner: Ints = array(MAX_ZONES)
    unseen: Ints = array(MAX_KINDS)  # the copies of each card that the deciding seat does not see
    suit_length: Ints = array(MAX_KINDS + 1)  # its own cards of each suit
    rewards: Floats = array(MAX_SEATS)
    returns: Floats = array(MAX_SEATS)

    games: int
    taught: int  # decisions
    outcomes: Floats = array(MAX_GAMES_AT_ONCE, MAX_SEATS, 5)  # by place
    gradient: Any = _vectors(MAX_ROWS)
    sizes: Floats = array(MAX_ROWS, 2)  # how often each row was used, and the sum of its inputs' squares
    novelties: int
    novel: Ints = array(MAX_NOVEL, 2)  # the tag of a feature that has no row yet, and whether it is an input


def _aligned(cls: type) -> np.dtype[np.void]:
    """With its vectors first, and a size that keeps them on the bounds of cache lines in an array of records."""
    declared = fields(cls)
    usual = layout(declared, {})
    names = sorted(declared, key=lambda name: (not isinstance(declared[name], _Vectors), offset_of(usual, name)))
    return np.dtype([*((name, usual[name]) for name in names), ("_filler", np.int64, 8 - usual.itemsize // WORD % 8)])


NET, BRIEF, TRACE = RECORDS = _aligned(Net), _aligned(Brief), _aligned(Trace)
