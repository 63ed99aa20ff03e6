"""Words for keys: carrying, dropping and delivering them, and learning where they are."""

from .... import count_bits, lowest_bit, note, pick
from ....language import NONE, Amount, Event, Idiom, Property, Quantity, Verb
from ..grid import LINES, SIDE, within_steps
from ..keys import KEY_SHOWN, drop_key, keys_unfound, search, waiting_keys
from ..parameters import Design
from ..state import DELIVERS, EMPTY, FINDS, HINTS, PICKS_UP, State


def is_carrying(state: State, design: Design, who: int) -> bool:
    return state.carrying[who] != EMPTY


def carries(state: State, design: Design, player: int) -> bool:
    return is_carrying(state, design, player)


def has_empty_hands(state: State, design: Design, player: int) -> bool:
    return not is_carrying(state, design, player)


def keys_delivered(state: State, design: Design, who: int) -> int:
    return state.delivered[who]


def has_delivered(state: State, design: Design, player: int, count: int = 1) -> bool:
    return state.delivered[player] >= count


def has_delivered_more(state: State, design: Design, player: int, whom: int = NONE) -> bool:
    return state.delivered[player] > state.delivered[1 - player if whom == NONE else whom]


def has_delivered_fewer(state: State, design: Design, player: int, whom: int = NONE) -> bool:
    return state.delivered[player] < state.delivered[1 - player if whom == NONE else whom]


def put_key_back(state: State, design: Design, who: int) -> None:
    note(state, "put_back", who, state.carrying[who])
    state.taken[who] &= ~(1 << state.carrying[who])
    state.carrying[who] = EMPTY
    state.changes += 1


# What is offered must not depend on where the keys are, or the offer itself would tell.
def is_seeking(state: State, design: Design, who: int) -> bool:
    return keys_unfound(state, who) > 0


def can_search(state: State, design: Design, who: int, space: int) -> bool:
    return is_seeking(state, design, who) and not state.searched[who] >> space & 1


def can_ask_about(state: State, design: Design, who: int, line: int) -> bool:
    return is_seeking(state, design, who) and LINES[line] & ~state.searched[who] != 0


def look_at(state: State, who: int, spaces: int) -> None:
    state.clues[who] += 1
    search(state, who, spaces)


def search_space(state: State, design: Design, who: int, space: int) -> None:
    note(state, "search", who, space)
    look_at(state, who, 1 << space)


def search_line(state: State, design: Design, who: int, line: int) -> None:
    note(state, "search_line", who, line)
    look_at(state, who, LINES[line])


def search_around(state: State, design: Design, who: int, steps: int) -> None:
    note(state, "search_around", who, steps, state.position[who])
    look_at(state, who, within_steps(1 << state.position[who], steps))


def ask_about(state: State, design: Design, who: int, line: int) -> None:
    unseen = LINES[line] & ~state.searched[who]
    if state.keys[who] & unseen:
        state.hints[who, line] = unseen
        state.clues[who] += 1
        note(state, "key_in_line", who, line)
    else:
        note(state, "no_key_in_line", who, line)
        look_at(state, who, unseen)


def any_hidden_key(state: State, who: int) -> int:
    hidden = state.keys[who] & ~state.revealed[who]
    for _ in range(pick(state, KEY_SHOWN, count_bits(hidden))):
        hidden &= hidden - 1
    return lowest_bit(hidden)


def show_a_key(state: State, design: Design, who: int) -> None:
    look_at(state, who, 1 << any_hidden_key(state, who))


def tell_a_row(state: State, design: Design, who: int) -> None:
    ask_about(state, design, who, any_hidden_key(state, who) // SIDE)


def tell_a_column(state: State, design: Design, who: int) -> None:
    ask_about(state, design, who, SIDE + any_hidden_key(state, who) % SIDE)


def steps_to_a_key(state: State, who: int) -> int:
    """Walls or not."""
    hidden, steps = state.keys[who] & ~state.revealed[who], 0
    while not within_steps(1 << state.position[who], steps) & hidden:
        steps += 1
    return steps


def show_nearest_key(state: State, design: Design, who: int) -> None:
    """And any that is as near, so that all the spaces up to there are known."""
    look_at(state, who, within_steps(1 << state.position[who], steps_to_a_key(state, who)))


def tell_distance(state: State, design: Design, who: int) -> None:
    here, steps = 1 << state.position[who], steps_to_a_key(state, who)
    note(state, "key_distance", who, steps)
    look_at(state, who, within_steps(here, steps - 1) if steps else 0)
    state.hints[who, HINTS - 1] = within_steps(here, steps) & ~state.searched[who]


def has_a_found_key(state: State, design: Design, space: int, who: int) -> bool:
    return waiting_keys(state, who) >> space & 1 != 0


FRAGMENTS = {
    "a_key": "((a|any|one of (your|their)|your|their) key)",
    "own_keys": "([any|all|every|each|the] [of] [your|their] [hidden] key)",
    "sought": "([that] you (are (seeking|looking for)|seek|have not found))",
    "learn": "(learn|find out|discover|(your opponent|they) (must|have to|have gotta|have got to|will) (tell "
    "you|say)|(your opponent|they) tell you)",
    "which": "(the|which|what)",
    "of_a_key": "(of <one_key>|<one_key> is in|(hold|contain) <one_key>)",
    "one_key": "((a|a random|one|one of your) [hidden] key)",
    "nearest_key": "((your|the) (nearest|closest) [hidden] key)",
    "find_out": "((<learn>|ask [your opponent]|check|see) (whether|if))",
}

WORDS = [
    Quantity("delivered", "(delivered key|keys delivered)", keys_delivered),
    Property("player", carries, after="(carrying|holding|with) <a_key>", does="(carry|hold|have) <a_key>"),
    Property("player", has_empty_hands, after="(without a key|with no key)", does="(carry|hold|have) no key"),
    Property(
        "player",
        has_delivered,
        does=["have~ delivered at least {count:plain} key~", "have delivered (a key|{count:plain} or more keys)"],
    ),
    Property("player", has_delivered_more, does="have~ delivered more keys [than {whom}]"),
    Property("player", has_delivered_fewer, does="have~ delivered (fewer|less) keys [than {whom}]"),
    Amount(
        "the number of keys that {who} have~ delivered",
        keys_delivered,
        each="key [that] {who} (have [already] delivered|delivered) [so far|already]",
    ),
    Idiom("is (behind|losing) (on|in) keys", "have delivered fewer keys", type="player_does"),
    Idiom("is (ahead|winning|leading) (on|in) keys", "have delivered more keys", type="player_does"),
    Idiom("(either|one) of you|either player", "a player", type="player"),
    Verb(
        [
            "drop~ the key in hand on the spot",
            "drop (<a_key>|(the|any) key [that] (you|they) are (carrying|holding)) "
            "[[right] where (you|they) (are [standing]|stand)|on the spot|on (your|their) [current] space]",
        ],
        drop_key,
        can=is_carrying,
    ),
    Verb(
        [
            "return~ the key in hand to where it was hidden",
            "(return|put) (<a_key>|the key [that] (you|they) are carrying) [back] "
            "([to] where it was (hidden|found)|to its (hiding place|space))",
        ],
        put_key_back,
        can=is_carrying,
    ),
    Verb(
        [
            "learn~ whether {line} holds one of your hidden keys",
            "<find_out> {line} (hold|have|contain) (a|any|one of your) [hidden] key [<sought>]",
            "<find_out> there is (a|any|one of your) [hidden] key [hidden] (in|on) {line}",
            "<find_out> (<one_key>|any of your [hidden] keys) is [hidden|hiding] (in|on) {line}",
        ],
        ask_about,
        can=can_ask_about,
    ),
    Verb(
        [
            "search~ {space} for your keys",
            "search {space} [for (a|your) key]",
            "(peek (at|under)|look (at|under)|check) {space} (for (a|your) key|to see if (<a_key>|<one_key>) is "
            "[hidden] there)",
            "reveal <own_keys> on {space}",
            "<find_out> {space} (hold|have|contain) (a|one of your) [hidden] key [<sought>]",
        ],
        search_space,
        can=can_search,
    ),
    Verb(
        ["reveal~ your keys in {line}", "reveal <own_keys> (in|on) {line}", "search {line}"],
        search_line,
        can=can_ask_about,
    ),
    Verb(
        [
            "reveal~ your keys within <steps>",
            "reveal <own_keys> [that is|hidden] within <steps> [of you]",
            "<own_keys> within <steps> [of you] is revealed",
        ],
        search_around,
        can=is_seeking,
    ),
    Verb(
        [
            "reveal~ one of your hidden keys at random",
            "reveal [the location of] (a [random]|one|one of your) [hidden] key [at random]",
        ],
        show_a_key,
        can=is_seeking,
    ),
    Verb(
        [
            "reveal~ your nearest hidden key , and any as near",
            "reveal [the location of] (your|the) (nearest|closest) [hidden] key",
        ],
        show_nearest_key,
        can=is_seeking,
    ),
    Verb(
        ["learn~ the row of one of your hidden keys , taken at random", "<learn> <which> row <of_a_key>"],
        tell_a_row,
        can=is_seeking,
    ),
    Verb(
        ["learn~ the column of one of your hidden keys , taken at random", "<learn> <which> column <of_a_key>"],
        tell_a_column,
        can=is_seeking,
    ),
    Verb(
        [
            "learn~ how far your nearest hidden key is , ignoring walls",
            "<learn> how (far [away]|many (spaces|steps) away) <nearest_key> is",
            "<learn> the distance to <nearest_key>",
            "<learn> how (close|near) <nearest_key> is",
        ],
        tell_distance,
        can=is_seeking,
    ),
    Property("space", has_a_found_key, after="(with|holding|containing) (one of your|a) (revealed|found) key"),
    Idiom("(one of your|a|any) (revealed|found) key", "a space with a revealed key", type="space"),
    Idiom("<find_out> (<one_key>|any of your keys) is [hidden|hiding] there", "learn whether that line holds a key"),
    Idiom("<find_out> (<one_key>|any of your keys) is [hidden|hiding] there", "search that space"),
    Event(FINDS, "(find~|reveal|discover) a key", details={"space": "space"}),
    Event(PICKS_UP, "(pick~ up|take up) a key", details={"space": "space"}),
    Event(DELIVERS, ["deliver~ a key", "(deliver|extract) <a_key>", "(bring|return) a key to the (centre|center)"]),
]
