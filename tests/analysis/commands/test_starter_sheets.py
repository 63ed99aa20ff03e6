"""`init` writes the shipped cards in words, and every key gives the design that it gives in columns."""

import csv

import pytest

from tabletune.analysis import InputError, load_study
from tabletune.analysis.commands.init import init
from tabletune.analysis.study.edits import find_edits

CHANGES = {
    "shapes-and-colors": ("cards", [("amount", 2), ("amount", -1), ("target", "others"), ("effect", "skip")]),
    "stacking-maze": ("items", [("amount", 2), ("effect", "coins")]),
}


def design(study, sheet, keys):
    """All of it but the sheet's own cells, or None if it is refused."""
    try:
        (record,) = study.set(keys).simulator().design._words.view(study.game.design_type)
    except InputError:
        return None
    return {name: record[name].tobytes() for name in record.dtype.names if name != sheet}


@pytest.mark.parametrize("game", CHANGES)
def test_a_starter_sheet_is_in_words_and_takes_the_keys_of_the_columns(game, tmp_path):
    init(game, tmp_path)
    (sheet, changes), shipped, starter = CHANGES[game], load_study(game), load_study(tmp_path)
    header = next(csv.reader(starter.files(sheet)[0].read_text(encoding="utf-8").splitlines()))
    assert "text" in header
    assert "effect" not in header
    assert starter.notes == []
    assert design(starter, sheet, {}) == design(shipped, sheet, {}) is not None
    for name in shipped.tables[sheet][0].index:
        for column, value in changes:
            keys = {f"{sheet}.{name}.{column}": value}
            assert design(starter, sheet, keys) == design(shipped, sheet, keys), keys


def test_a_starter_differs_from_its_game_only_in_what_the_designer_changed(tmp_path):
    init("shapes-and-colors", tmp_path)
    shipped, starter = load_study("shapes-and-colors"), load_study(tmp_path)
    assert find_edits(shipped, starter) == []
    edited = starter.set({"cards.hop.n1": 4, "cards.nap.count": 1})
    further, fewer = find_edits(shipped, edited)
    assert further.text == "cards.hop.text: Move forward 3 spaces. → Move forward 4 spaces."
    assert fewer.text == "cards.nap.count: 3 → 1"
    assert fewer.apply(further.apply(shipped)).identity == edited.identity != shipped.identity
