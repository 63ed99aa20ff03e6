"""What a replay of the race shows."""

from tabletune.analysis import replay

STEPS_CHECKED = 20


def words_in(step):
    return [mark.text for mark in step.picture if mark.kind == "label"]


def test_a_move_is_shown_with_the_dice_that_made_it_on_a_numbered_board():
    moves = 0
    for step in replay("shapes-and-colors", 3).steps:
        names = [event.name for event in step.events]
        if "roll" in names and "play" not in names:
            roll, move = (step.events[names.index(name)].fields for name in ("roll", "move"))
            assert f"Seat {roll['seat']}'s dice: {roll['color']} {roll['shape']}" in words_in(step)
            assert {str(tile) for tile in range(146)} <= set(words_in(step))
            assert move["to"] == 145 or f"tile {move['to']}, " in step.text
            moves += 1
    assert moves >= STEPS_CHECKED
