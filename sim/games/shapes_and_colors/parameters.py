"""All that a designer can change. What the rulebook leaves open is marked as assumed."""

from ....configs import SHEETS
from ... import Floats, GameDesign, Ints, TextColumn, array, column, param, sheet
from ...language import Programs, programs
from .constants import MAX_BOARDS, MAX_HAND, MAX_TILES
from .deck import ALARMS, COLORS, FACES, SHAPES, Cards, card_problems, describe_card
from .shorthand import card_as_columns, card_as_text
from .texts import describe_text, text_problems
from .words import VOCABULARY

# All boards lie end to end in one table, each with its GO and its END.
_ALL_TILES = MAX_BOARDS * (MAX_TILES + 2)


class Tiles:
    color: Ints = column("The tile's color", required=True, choices=COLORS)
    shape: Ints = column("The tile's shape", required=True, choices=SHAPES)


class Design(GameDesign):
    tiles: int = param(
        144,
        "Tiles between GO and END; with a file, keeps its first so many",
        key="board.tiles",
        low=1,
        high=MAX_TILES,
        assumed=True,
        chosen_for="minutes",
    )
    boards: int = param(
        6,
        "Boards generated; each game is on one of them",
        key="board.count",
        low=1,
        high=MAX_BOARDS,
        assumed=True,
    )
    board_seed: int = param(1, "Picks the generated boards", key="board.seed", low=0, assumed=True)
    board: Tiles = sheet(
        Tiles, None, assumed=True, max_rows=MAX_TILES, markers=("go", "end"), example=SHEETS / "board.csv"
    )
    cards: Cards = sheet(
        Cards,
        SHEETS / "deck.csv",
        group="deck",
        problems=card_problems,
        describe=describe_card,
        text=TextColumn(
            VOCABULARY,
            held=lambda card: card["secret"],
            problems=text_problems,
            describe=describe_text,
            replaces=("effect", "amount", "target", "color", "shape"),
            as_text=card_as_text,
            as_columns=card_as_columns,
        ),
        used="played",
        assumed=True,
    )

    movement: int = param(
        "nearest",
        "Where a roll may lead. nearest: the next tile of the color or of the shape; "
        "next: also the next with both; any: any tile ahead with either",
        key="rules.movement",
        choices=("nearest", "next", "any"),
        assumed=True,
        chosen_for="minutes",
    )
    head_start: int = param(
        0,
        "Each later seat starts so many tiles ahead of the seat before it",
        key="rules.head_start",
        low=0,
        high=MAX_TILES,
        assumed=True,
    )
    go_again: bool = param(True, "A match gives another roll", key="rules.go_again", assumed=True)
    bump: bool = param(True, "Landing on a player sends them back", key="rules.bump")
    bump_to: int = param(
        "go",
        "Where a bumped player goes: GO, where the mover came from, or so many tiles back",
        key="rules.bump_to",
        choices=("go", "swap"),
        low=1,
        high=MAX_TILES,
    )
    use_cards: bool = param(True, "A match draws a card", key="rules.cards")
    hand_limit: int = param(5, "Secret cards that a player may hold", key="rules.hand_limit", low=0, high=MAX_HAND)
    secret_timing: int = param(
        "any_time",
        "Whose rolls a secret card may be played before",
        key="rules.secret_timing",
        choices=("any_time", "own_turn"),
    )
    secrets_after_roll: bool = param(
        False,
        "Secret cards may also be played between a roll and its move",
        key="rules.secrets_after_roll",
        assumed=True,
    )
    cards_can_win: bool = param(True, "A card's move may reach END", key="rules.cards_can_win", assumed=True)
    seconds_per_roll: float = param(
        30,
        "Table time for a roll and its move",
        key="clock.seconds_per_roll",
        low=0,
        high=3600,
        assumed=True,
        chosen_for="minutes",
    )
    seconds_per_card: float = param(
        10, "Table time for each card drawn", key="clock.seconds_per_card", low=0, high=3600, assumed=True
    )

    # Built once per design by `prepare`.
    go_of: Ints = array(MAX_BOARDS)  # where each board starts in the tables
    end_of: Ints = array(MAX_BOARDS)
    looks: Ints = array(_ALL_TILES)  # color * FACES + shape, or -1 for GO and END
    # The next tile of each color, then of each shape; else END. Four to a word, so that boards stay in the cache.
    ahead: Ints = array(_ALL_TILES, 2 * FACES // 4)
    # The first tile from which this one's color, or its shape, can lead here, in every lane of a bot's `rivals`.
    reach: Ints = array(_ALL_TILES, 2)
    worst_bump: int  # the most tiles that a bump costs, taking a swap to undo an average move
    programs: Programs = programs()
    # For the bots, the effect columns are filled in for every card that they can express. The others have no effects.
    effects: Ints = array("cards")
    has_other_cards: bool
    aimed: Ints = array("cards")  # whether its player chooses an opponent
    lasts: Ints = array("cards")
    timing: Ints = array("cards")
    best_moment: Ints = array("cards")
    alarms: Ints = array("cards", ALARMS)
    has_last_moment_card: bool  # then a shield is worth keeping to the very end
    roll_tiles: Floats = array(MAX_BOARDS)  # how far the best destination of an average roll is
    match_chance: Floats = array(MAX_BOARDS)
