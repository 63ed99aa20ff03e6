"""A game in progress, the questions that it puts to players, and their answers."""

from ... import Floats, GameState, Ints, Pile, array, counter, inline, pile, scratch
from ...language import Script, script
from .constants import MAX_HAND, MAX_PLAYERS, MAX_TILES

GO = 0

# How far the roller's current roll has got. While the dice are ON_SHOW, secret cards may be played in answer to them.
TO_ROLL, ON_SHOW, ROLLED, MOVED = range(4)
# Play passes through these only when a card answers what has just happened.
JUST_ROLLED, MATCHED, TO_DRAW, TURN_OVER, TURN_BEGUN = range(4, 9)

# What the deciding seat is asked.
NOTHING, WHERE_TO, PLAY_A_SECRET, WHICH_OPPONENT, WHICH_FACE, SHIELD_THE_BUMP, SHIELD_THE_CARD = range(7)
ANSWER_AN_EVENT, A_CARDS_CHOICE = 7, 8

# An action is one of these plus a tile, a card, a seat, a face, or any other option that a card gives.
MOVE_TO, STAY, PASS, PLAY, AIM_AT, TURN_DIE, CHOOSE = range(0, 7 * 4096, 4096)
DETAIL = 4095


class State(GameState):
    go: int  # where this game's board starts in the design's tables
    end: int
    per_tile: float
    position: Ints = array(MAX_PLAYERS)
    way: Floats = array(MAX_PLAYERS)  # the share of the track that each has covered
    # Who came to each tile last. They may have left since, or in an earlier game, so it is never reset.
    last_on: Ints = scratch(MAX_TILES + 2)
    skips: Ints = array(MAX_PLAYERS)
    extra_rolls: Ints = array(MAX_PLAYERS)
    extra_turns: Ints = array(MAX_PLAYERS)
    reversed: bool
    order_changed: bool  # by either of those, at some time in this game

    stage: int
    question: int
    color: int
    shape: int
    goes_again: bool
    # These sets of seats go twice round the table, a bit a seat, so that any roller starts an unbroken run.
    holders: int  # who has a card to play before a roll
    one_pass: int  # who may play one, if the first seat is to roll
    to_poll: int  # who has yet to have their chance before this roll, or this move

    deck: Pile = pile("cards")
    hand: Ints = scratch(MAX_PLAYERS, MAX_HAND)
    hand_size: Ints = array(MAX_PLAYERS)
    playable: Ints = array(MAX_PLAYERS)  # when the cards in each hand can be played, as timing bits
    hand_changes: Ints = array(MAX_PLAYERS)  # by which a bot knows to look at its hand again
    in_play: int  # cards that are being resolved, or that last
    script: Script = script()

    rolls: int = counter("Rolls of the dice, rerolls included")
    matches: int = counter("Moves to a tile of both the rolled color and the rolled shape")
    bumps: int = counter("Players bumped")
    tiles_lost: int = counter("Tiles lost to bumps")
    worst_setback: int = counter("The most tiles lost at once, to a bump or a card")
    stays: int = counter("Rolls on which the player chose to stay")
    cards_drawn: int = counter("Cards drawn")
    reshuffles: int = counter("Reshuffles of the discards")
    forced_plays: int = counter("Secret cards played or discarded because the hand was full")
    drawn: Ints = counter("Drawn", per="cards")
    played: Ints = counter("Played", per="cards")
    held: Ints = counter("Held at the end", per="cards")


@inline
def ask(state: State, seat: int, question: int) -> None:
    state.seat, state.question = seat, question


@inline
def seat_after(state: State, seat: int, steps: int) -> int:
    seat += steps
    return seat - state.players if seat >= state.players else seat
