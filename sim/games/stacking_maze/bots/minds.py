"""The bots' weights, and what they remember. Worth is measured in steps of walking."""

from .... import Floats, Ints, Mind, array, param
from ..grid import LEVELS, SIDE, SPACES
from ..parameters import FAR_HIDINGS, MAX_PLACES, MAX_SLOTS
from ..state import EMPTY

AT_RANDOM, FAR, EDGES = range(3)
BY_TRYING, ANSWERS_AT_RANDOM, AT_RANDOM_ALWAYS = range(3)

HORIZON = 96  # a route that costs more than this is as good as none
DEAREST_FIX = 14
GOAL_SPAN = 32
RINGS = 12
MAX_SITES = 8
BATCH = 48  # far hidings to a word, a bit for each
MAX_MEANS = MAX_SLOTS + MAX_PLACES


class Player(Mind):
    hiding: int = param("far", "Where it hides keys", choices=("random", "far", "edges"))
    thrift: float = param(0.35, "What a coin is worth while the purse is empty, against a step", low=0, high=10)
    ease: float = param(0.35, "How much each turn's income in the purse cheapens coins", low=0, high=10)
    slip: float = param(0.0, "Chance of a random action", low=0, high=1)
    new_items: int = param(
        "tried",
        "For items that the effect columns cannot express. tried: it tries them, and the answers to their questions; "
        "random_answers: it answers at random; random: it also buys and uses them at random",
        choices=("tried", "random_answers", "random"),
    )
    prudence: float = param(0.7, "In a try, what a coin is worth against the steps that it would buy", low=0, high=10)
    envy: float = param(0.6, "In a try, what the opponent's loss is worth against its own gain", low=0, high=10)

    leaning: int  # drawn once a game, to settle ties
    turn_seen: int
    stuck: int  # turns in a row that brought it no nearer
    news: int  # changes whenever it learns of its keys or moves one
    lowest: int  # the nearest that it has come to its goal since then
    slips: float
    tried_in: int  # the last turn in which it had items tried


class Planner(Player):
    building: float = param(2.5, "Steps that it would walk rather than build on an empty space", low=1, high=10)
    rebuilding: float = param(1.3, "And so many more for each level that it must build over", low=0, high=5)
    curiosity: float = param(17.0, "Steps that it would go from the worst place to search to the best", low=1, high=30)
    suspicion: float = param(6.5, "How much likelier it thinks a key for each step from D4", low=0, high=10)
    wariness: float = param(0.8, "How sure it is that the opponent hides keys `far`", low=0, high=1)
    pouncing: float = param(
        1.2, "Extra worth of standing on a likely key, over seeing it from next door", low=0, high=5
    )
    preparing: float = param(6.0, "Worth of holding the one shape that fits a corner with its key", low=0, high=20)
    openness: float = param(0.0, "Worth of each exit of a new piece beyond two", low=-2, high=2)
    caution: float = param(0.5, "Cost of each connection that a new piece breaks", low=0, high=10)
    saving: float = param(0.25, "Readiness to wait for a better item that it cannot yet afford", low=0, high=1)
    storing: float = param(0.2, "Share of an item's usual worth that it has when kept for later", low=0, high=2)
    room: float = param(0.33, "Worth of a second slot, for each key still to deliver", low=0, high=10)
    investing: float = param(1.1, "Worth of a coin to come, against one in hand", low=0, high=5)
    cycling: float = param(0.45, "Worth of a fresh item on a shelf that has nothing that fits", low=0, high=10)
    denying: float = param(0.15, "Worth of buying or reserving the move that the opponent needs", low=0, high=10)
    spoiling: float = param(0.15, "Worth of each step added to the opponent's route", low=0, high=10)
    foresight: float = param(1.0, "Share of that for a way that the opponent needs only later", low=0, high=2)
    alarm: float = param(3.0, "How many times more a blow is worth when the opponent is about to win", low=1, high=30)

    # The hidings that fit what it has seen.
    ruled_out_by: int
    ruled_out: Ints = array(SPACES)  # of those that use each space, while no key is found
    far_ruled_out: Ints = array(FAR_HIDINGS // BATCH)
    weighed_for: int = EMPTY  # what it had searched by then
    clues_weighed: int
    odds: Floats = array(SPACES + 2 * SIDE)  # with a blank row above and below
    prospect: Floats = array(SPACES)
    corner_worth: Floats = array(16)  # of holding a low piece with these exits

    # Its route. Each array holds, for each cost, the spaces that are within that cost of a goal.
    aim: int = EMPTY  # a summary of all that the goals depend on
    planned_for: int = EMPTY
    fix: Ints = array(LEVELS + 1)  # what it costs to give a space of each level the right exits
    avoided: int
    goals: Ints = array(GOAL_SPAN)
    standing: Ints = array(HORIZON + 1)  # for one who stands on the piece that is there
    leaving: Ints = array(HORIZON + 1, 4)  # for one who leaves in each direction
    touched: Ints = array(DEAREST_FIX + HORIZON + 1)  # for one who leaves in the best direction
    horizon: int
    cost: int  # from where it stands

    # Worked out at each decision.
    coin: float
    best: int
    best_worth: float
    bar: float  # what an action must be worth to be better than waiting
    saving_up: bool
    wanted_place: int
    wanted_worth: float
    piece_in_sight: bool
    fare_action: int  # buys the cheapest move that gains a step
    lacks_a_move: bool  # a walk would gain a step, but the shop has no move for it that can be appraised
    rings: int
    ring: Ints = array(RINGS + 1)  # where it can walk in so many steps
    walk_gain: Ints = array(RINGS + 1)
    shunned: int
    site_spaces: int  # where another piece would shorten the route
    sites: int
    levels_wanted: int  # a bit for each level of piece that could go where it matters
    site: Ints = array(MAX_SITES)
    site_entry: Ints = array(MAX_SITES, 4)  # steps to come in from each direction
    site_gain: Ints = array(MAX_SITES, 4)  # how much nearer the goal is from there, leaving in each direction

    # The search for a win in this turn.
    keys_known: int
    means: int  # the moves, pieces and Rotates that it holds or can pay for
    means_action: Ints = array(MAX_MEANS)
    means_item: Ints = array(MAX_MEANS)
    means_exits: Ints = array(MAX_MEANS)
    means_price: Ints = array(MAX_MEANS)
    twin: Ints = array(MAX_MEANS)  # an earlier one that is the same and no dearer
    spent: Ints = array(MAX_MEANS)
    may_jump: bool
    coins_left: int
    purchases_left: int
    steps_left: int  # at most
    tries: int
    laying_spots: int  # from where the piece can be laid
    right: Ints = array(2)  # the maze before that, and after
    down: Ints = array(2)
    pieces: Ints = array(2)

    # For judging tries: what it knew before them, and the cost to each space from D4 and from a player.
    belief: Floats = array(SPACES)
    doubt: Floats = array(SPACES)  # the steps that it would go to search in the best place, rather than in each
    found_before: int
    coin_in_tries: float
    way: Ints = array(2, SPACES)

    # For each slot and place: until which turn its item is not worth trying, and what that was judged on.
    rests_until: Ints = array(MAX_MEANS)
    rests_on: Ints = array(MAX_MEANS)
    wish: int  # the one of those that it is saving up for, until the turn below
    wish_until: int
    beyond_means: int  # a bit for each place whose item is being tried although it is too dear
    sees_a_win: bool
    promise: Floats = array(MAX_PLACES)  # of each option of a question, roughly

    # The opponent, as of `watched`.
    watched: int = EMPTY
    rival_goal: int  # as near to what they want as they can walk
    rival_steps: int
    rival_steps_home: int
    rival_route: int
    trail: Ints = array(SPACES)
    rival_place: int = EMPTY
    rival_need: float
