"""What moves and cards are worth to a bot, in tiles. A card is judged by its effects, never its name."""

from ... import NOBODY, Ints, Mind, apart, array, count_bits, inline, param
from ...language import current_event
from . import deck
from .constants import MAX_PLAYERS, MAX_TILES, NEAREST, OWN_TURN
from .parameters import Design
from .state import ON_SHOW, State, seat_after
from .track import (
    NO_TILE,
    bumped_to,
    card_destination,
    destination_after,
    farthest_seat,
    is_match,
    next_of_color,
    next_of_shape,
    victim_on,
)

WIN = 1e6
# About what an unknown card is worth, in rolls, to a bot that times it well. Fitted on the default deck.
CARD_IN_ROLLS = 1.2
# One word holds every opponent's tile, each in a lane with a bit to spare, so that all are compared at once.
_LANE = (MAX_TILES + 1).bit_length() + 1
MAX_RIVALS = MAX_PLAYERS - 1
IN_EVERY_LANE = sum(1 << _LANE * lane for lane in range(MAX_RIVALS))


class Weights(Mind):
    progress: float = param(1.0, "Worth of a tile gained", low=0, high=10)
    match: float = param(1.0, "Worth of a match's extra roll and card", low=0, high=10)
    bump: float = param(1.0, "Worth of the tiles that opponents lose, to bumps or cards", low=-10, high=10)
    risk: float = param(0.36, "Fear of standing where an opponent could land", low=0, high=10)
    patience: float = param(
        1.5, "Rolls' worth that a secret card must gain to be played early; 0 holds none", low=0, high=20
    )
    finish: float = param(
        2.0, "Rolls from END at which a player sets off the cards held for the finish", low=0, high=10
    )
    leader: float = param(0.5, "Focus on the leading opponent rather than on all alike", low=0, high=1)
    slip: float = param(0.0, "Chance of a random action", low=0, high=1)


class Appraiser(Weights):
    rivals: int  # the opponents' tiles, packed into lanes

    # Worked out once a game.
    opponent: Ints = array(MAX_RIVALS)  # in turn order, and round again where there are fewer
    lanes: int  # the top bit of each lane that is in use
    spite: float  # what a tile lost by any opponent is worth
    focus: float  # and how much more, if they lead
    match_worth: float
    home_stretch: int

    # Worked out whenever its hand changes: see `hand_summary.py`.
    hand_seen: int = -1
    settled_at: int = -1
    die_setter: int
    reroller: int
    calm_until: int
    tiles_in_hand: int  # how far its cards can move it
    may_steal: bool
    own_moves: int
    aimed_move: int


@inline
def home_stretch(state: State, design: Design, bot: Appraiser) -> int:
    """The first tile from which a player might win before long."""
    rolls = bot.finish
    if design.secret_timing == OWN_TURN:
        rolls *= 4 / 3  # rivals get a whole turn before its next chance
    elif design.secrets_after_roll:
        rolls /= 2  # it can still answer a winning roll
    return state.end - int(rolls * design.roll_tiles[state.variant])


def sit_down(state: State, design: Design, bot: Appraiser) -> None:
    seat = state.seat
    for lane in range(MAX_RIVALS):
        seat = seat_after(state, seat, 1 + int(seat_after(state, seat, 1) == state.seat))
        bot.opponent[lane] = seat
    bot.lanes = (IN_EVERY_LANE & (1 << _LANE * (state.players - 1)) - 1) << _LANE - 1
    bot.spite, bot.focus = bot.bump * (1 - bot.leader) / (state.players - 1), bot.bump * bot.leader
    rolls = design.go_again + CARD_IN_ROLLS * design.use_cards
    bot.match_worth = bot.match * design.roll_tiles[state.variant] * rolls
    bot.home_stretch = home_stretch(state, design, bot)


@inline
def size_up(state: State, bot: Appraiser) -> None:
    rivals = bot.lanes
    for lane in range(MAX_RIVALS):
        rivals |= state.position[bot.opponent[lane]] << _LANE * lane
    bot.rivals = rivals


@inline
def rivals_from(bot: Appraiser, tile_in_lanes: int) -> int:
    """How many opponents are on a tile or beyond: those whose lane keeps its top bit when the tile is taken from it."""
    return count_bits(bot.rivals - tile_in_lanes & bot.lanes)


@inline
def target_of(state: State, kind: int, player: int, chosen: int, done: int) -> int:
    if kind == deck.SELF:
        return player
    if kind == deck.OPPONENT:
        return chosen
    if kind == deck.OTHERS:
        return seat_after(state, player, 1 + done)
    return farthest_seat(state, player, 1 if kind == deck.LEADER else -1, state.players)


@inline
def stake(state: State, bot: Appraiser, seat: int) -> float:
    """What a tile gained by `seat` is worth to the deciding seat."""
    if seat == state.seat:
        return bot.progress
    return -bot.spite - bot.focus * (1 - min(rivals_from(bot, (state.position[seat] + 1) * IN_EVERY_LANE), 1))


@inline
def landing_worth(state: State, design: Design, bot: Appraiser, seat: int, tile: int) -> float:
    start = state.position[seat]
    if tile == state.end:
        return WIN if seat == state.seat else -WIN
    return stake(state, bot, seat) * (tile - start) + bump_worth(state, design, bot, seat, start, tile)


@inline
def bump_worth(state: State, design: Design, bot: Appraiser, seat: int, start: int, tile: int) -> float:
    victim = victim_on(state, design, tile)
    if victim in (NOBODY, seat):
        return 0.0
    return -stake(state, bot, victim) * (tile - bumped_to(design, tile, start))


@inline
def danger(state: State, design: Design, bot: Appraiser, tile: int) -> float:
    """The tiles that the deciding seat can expect to lose on `tile`, if all who can land there do."""
    by_color, by_shape = design.reach[state.go + tile, 0], design.reach[state.go + tile, 1]
    faces = rivals_from(bot, by_color) + rivals_from(bot, by_shape) - 2 * rivals_from(bot, tile * IN_EVERY_LANE)
    return faces * min(tile, design.worst_bump) * (1 / deck.FACES)


@inline
def destination_worth(state: State, design: Design, bot: Appraiser, tile: int, matched: bool) -> float:
    worth = landing_worth(state, design, bot, state.seat, tile)
    # Whoever goes again has moved on before an opponent rolls.
    fear = bot.risk * danger(state, design, bot, tile)
    return worth + bot.match_worth - (not design.go_again) * fear if matched else worth - fear


@inline
def best_destination(state: State, design: Design, bot: Appraiser, color: int, shape: int) -> tuple[int, float]:
    if design.movement != NEAREST:
        return best_of_many(state, design, bot, color, shape)
    start = state.position[state.seat]
    by_color, by_shape = next_of_color(state, design, start, color), next_of_shape(state, design, start, shape)
    near, far = min(by_color, by_shape), max(by_color, by_shape)
    # A match is the next tile of both kinds, or the farther one.
    far_worth = destination_worth(state, design, bot, far, is_match(state, design, far, color, shape))
    near_worth = landing_worth(state, design, bot, state.seat, near)
    if far_worth >= near_worth:
        return far, far_worth
    near_worth -= bot.risk * danger(state, design, bot, near)
    return far if far_worth >= near_worth else near, max(near_worth, far_worth)


@apart
def best_of_many(state: State, design: Design, bot: Appraiser, color: int, shape: int) -> tuple[int, float]:
    best, best_worth = NO_TILE, -2 * WIN
    tile = state.position[state.seat]
    while True:
        tile = destination_after(state, design, tile, color, shape)
        if tile == NO_TILE:
            return best, best_worth
        worth = destination_worth(state, design, bot, tile, is_match(state, design, tile, color, shape))
        best = tile if worth >= best_worth else best
        best_worth = max(worth, best_worth)


def roll_worth(state: State, design: Design, bot: Appraiser, start: int, vacated: int) -> float:
    """The worth of the move that the roller would make from `start` with the dice on show, if `vacated` were empty.

    It looks at the two nearest destinations, which are enough to tell whether END is one.
    """
    roller, best_gain, worth = state.turn, -1.0, 0.0
    for tile in (next_of_color(state, design, start, state.color), next_of_shape(state, design, start, state.shape)):
        if tile == state.end:
            return WIN if roller == state.seat else -WIN
        tiles = tile - start + (bot.match_worth if is_match(state, design, tile, state.color, state.shape) else 0.0)
        bumping = 0.0 if tile == vacated else bump_worth(state, design, bot, roller, start, tile)
        # A rival is taken to like a bump as much as the bot cares about it, either way.
        gain = tiles + abs(bumping)
        if gain > best_gain:
            best_gain, worth = gain, stake(state, bot, roller) * tiles + bumping
    return worth


@apart
def change_in_the_roll(
    state: State, design: Design, bot: Appraiser, card: int, part: int, player: int, target: int
) -> float:
    """What an effect gains by moving the roller, or whoever they would bump, while the dice are on show."""
    effect, roller = design.cards.effect[card, part], state.turn
    if state.stage != ON_SHOW or effect > deck.SWAP:
        return 0.0
    now = state.position[roller]
    start, vacated = now, NO_TILE
    if effect == deck.SWAP:
        if roller in (player, target):
            start = state.position[target if roller == player else player]
    else:
        tile = card_destination(state, design, state.position[target], card, part)
        if tile == state.end:
            return 0.0  # the roll will never be used
        if target == roller:
            start = tile
        elif tile != state.position[target]:
            vacated = state.position[target]
    return roll_worth(state, design, bot, start, vacated) - roll_worth(state, design, bot, now, NO_TILE)


@inline
def effect_worth(state: State, design: Design, bot: Appraiser, card: int, part: int, player: int, target: int) -> float:
    worth = direct_worth(state, design, bot, card, part, player, target)
    if state.stage == ON_SHOW:
        worth += change_in_the_roll(state, design, bot, card, part, player, target)
    return worth


@inline
def direct_worth(state: State, design: Design, bot: Appraiser, card: int, part: int, player: int, target: int) -> float:
    effect, amount = design.cards.effect[card, part], design.cards.amount[card, part]
    start, roll = state.position[target], design.roll_tiles[state.variant]
    if effect <= deck.TO_GO:
        return landing_worth(state, design, bot, target, card_destination(state, design, start, card, part))
    edge = stake(state, bot, player) - stake(state, bot, target)
    if effect == deck.SWAP:
        return edge * (start - state.position[player])
    if effect == deck.STEAL:
        return edge * roll * CARD_IN_ROLLS if state.hand_size[target] else 0.0
    if effect == deck.SKIP:
        return -stake(state, bot, target) * amount * roll
    if effect == deck.EXTRA_ROLL:
        return stake(state, bot, player) * amount * roll
    return stake(state, bot, player) * amount * roll * CARD_IN_ROLLS if effect == deck.DRAW else 0.0


@inline
def card_worth(state: State, design: Design, bot: Appraiser, card: int, first: int, chosen: int) -> float:
    """The worth of the deciding seat's own card, from its effect number `first` on, aimed at `chosen`."""
    kind = design.cards.target[card, first]
    if design.effects[card] > first + 1 or kind > deck.OPPONENT:
        return worth_of_many(state, design, bot, card, first, chosen)
    return effect_worth(state, design, bot, card, first, state.seat, state.seat if kind == deck.SELF else chosen)


@apart
def worth_of_many(state: State, design: Design, bot: Appraiser, card: int, first: int, chosen: int) -> float:
    worth = 0.0
    for part in range(first, design.effects[card]):
        kind = design.cards.target[card, part]
        for done in range(state.players - 1 if kind == deck.OTHERS else 1):
            target = target_of(state, kind, state.seat, chosen, done)
            worth += effect_worth(state, design, bot, card, part, state.seat, target)
    return worth


def first_aimed_part(design: Design, card: int) -> int:
    part = 0
    while design.cards.target[card, part] != deck.OPPONENT or design.cards.effect[card, part] == deck.NONE:
        part += 1
    return part


def part_after(design: Design, card: int, steps: int) -> int:
    """The effect that follows so many steps of a card's program, in which `none` is no step."""
    part = 0
    while steps or design.cards.effect[card, part] == deck.NONE:
        steps -= int(design.cards.effect[card, part] != deck.NONE)
        part += 1
    return part


def threat(state: State, design: Design, bot: Appraiser) -> float:
    """What the deciding seat stands to lose by the card that it may now shield against."""
    _, me, player, card, steps = current_event(state)
    first, loss = part_after(design, card, steps), 0.0
    # A player is asked when a card first targets them. So if this effect is not the aimed one, they were not chosen.
    chosen = me if design.cards.target[card, first] == deck.OPPONENT else NOBODY
    for part in range(first, design.effects[card]):
        kind = design.cards.target[card, part]
        if kind == deck.OTHERS or target_of(state, kind, player, chosen, 0) == me:
            loss -= effect_worth(state, design, bot, card, part, player, me)
    return loss
