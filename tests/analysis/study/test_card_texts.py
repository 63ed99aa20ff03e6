"""Cards in words, from the sheet and the study to what is played and stored."""

import csv
import pickle
from pathlib import Path

import pytest
import sheet_samples
from sheet_samples import as_csv, saved, workbook

from tabletune.analysis import GameError, InputError, check, load_results, load_study, run
from tabletune.analysis.results.card_list import card_list_of
from tabletune.analysis.study.edits import find_edits
from tabletune.analysis.study.knobs import read_knobs
from tabletune.analysis.tuning.outcomes import Design
from tabletune.analysis.tuning.saving import study_files
from tabletune.analysis.tuning.space import Space
from tabletune.reports.findings.finding import Finding
from tabletune.reports.findings.items import with_caution
from tabletune.reports.findings.placing import places
from tabletune.reports.pages.sheets import reminders
from tabletune.sim import TextColumn, sheet

GAME = Path(sheet_samples.__file__).parent / "toys" / "worded_bazaar.py"
HEADER = ["name", "count", "text"]
STROLL, PURSE = ["Stroll", "4", "Advance 2 spaces."], ["Purse", "3", "Gain three coins. Go back 1 space."]
RIDDLE = ["Riddle", "1", "Advance 2 furlongs."]


@pytest.fixture(scope="module")
def columns():
    return load_study(GAME)


@pytest.fixture
def deck(columns, tmp_path):
    def load(*rows, header=HEADER, file="deck.csv", **keys):
        path = tmp_path / str(len(list(tmp_path.iterdir()))) / file
        path.parent.mkdir()
        rows = [header, *rows]
        path.write_bytes(as_csv(rows) if file.endswith(".csv") else saved(workbook(Cards=rows)))
        return load_study(columns, {"deck.file": path, **keys})

    return load


def texts(study):
    return [row["text"] for row in study.tables["cards"][0].rows]


def design(study):
    return study.simulator().design.programs._words.tobytes()


def refusal(load, *rows, **keys):
    with pytest.raises(InputError) as error:
        load(*rows, **keys)
    return error.value


def test_a_deck_in_words_is_the_design_that_its_columns_give(columns, deck):
    study = deck(STROLL, ["Purse", "3", "gain three coins"])
    assert design(study) == design(columns) != design(deck(STROLL, PURSE))
    assert study.notes == ["deck.csv: Missing columns: held (false in every row)."]


@pytest.mark.parametrize("file", ["deck.csv", "deck.xlsx"])
def test_every_unreadable_text_is_refused_at_its_cell_and_word(deck, file):
    error = refusal(deck, RIDDLE, STROLL, ["Tune", "1", "Gain 2 coins and whistle."], ["Void", "1", ""], file=file)
    assert [(one.file, one.row, one.column, one.cell, one.key) for one in error.details] == [
        (file, 2, "text", "C2", "cards.riddle.text"),
        (file, 4, "text", "C4", "cards.tune.text"),
        (file, 5, "text", "C5", "cards.void.text"),
    ]
    assert 'at "furlongs"' in error.problems[0]
    assert "Advance 2 spaces" in error.problems[0]
    assert 'at "whistle"' in error.problems[1]


def test_a_sheet_whose_texts_are_yet_to_be_typed_is_not_asked_for_effects(deck):
    assert "text (cell C2): it is blank" in str(refusal(deck, ["Stroll", "4", ""]))
    assert "no rows under it" in str(refusal(deck))


def test_an_unreadable_text_can_be_replaced_from_the_study(deck):
    assert texts(deck(RIDDLE, **{"cards.riddle.text": "Hop."})) == ["Hop."]
    (problem,) = refusal(deck, STROLL, **{"cards.stroll.text": "Fly."}).details
    assert (problem.key, problem.file, problem.row) == ("cards.stroll.text", None, None)


def test_a_blank_does_nothing_and_is_named_first_and_never_judged(deck):
    study = deck(STROLL, RIDDLE, unreadable="blank")
    assert list(study.tables["cards"][0].readings) == [0]
    assert "Riddle" in study.notes[0]
    assert study.warnings[0] == study.notes[0] == run(study, games=2, jit=False).warnings[0]
    assert list(card_list_of(study).rows) == ["Stroll"]
    assert "blank" in reminders(study)["cards.riddle"]
    assert "from 0 to 10,000" in str(refusal(study.set, {"cards.stroll.n1": 999_999}))


def test_numbers_are_written_back_into_the_sentence(deck):
    study = deck(STROLL, PURSE, **{"cards.purse.n1": 12, "cards.purse.n2": 4})
    assert texts(study)[1] == "Gain 12 coins. Go back 4 space."
    assert design(study) == design(deck(STROLL, ["Purse", "3", "Gain 12 coins. Go back 4 spaces."]))
    assert (study.param("cards.purse.n1").default, study.param("cards.stroll.n1").default) == (12, 2)
    assert "cards.purse.n1 = 12 overrides 3 in deck.csv, row 3." in study.notes
    assert "which has n1 = 2" in str(refusal(study.set, {"cards.stroll.n2": 1}))
    both = study.set({"cards.stroll.text": "Gain 1 coin. Advance 5 spaces.", "cards.stroll.n2": 6})
    assert texts(both)[0] == "Gain 1 coin. Advance 6 spaces."


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ({"cards.stroll.amount": 5}, "Advance 5 spaces."),
        ({"cards.stroll.n1": 5}, "Advance 5 spaces."),
        ({"cards.stroll.effect": "gain"}, "Gain 2 coins."),
        ({"cards.stroll.text": "Go back 1 space."}, "Go back 1 space."),
    ],
)
def test_a_key_means_the_same_in_words_and_in_columns(columns, deck, keys, text):
    worded = deck(STROLL, ["Purse", "3", "Gain 3 coins."], **keys)
    assert texts(worded)[0] == text
    assert design(worded) == design(columns.set(keys))


def test_a_column_that_a_text_cannot_take_is_refused(deck):
    assert "Purse is in words, and has no amount" in str(refusal(deck, PURSE, **{"cards.purse.amount": 2}))


def test_a_sheet_with_an_effect_in_every_row_is_read_by_them_whatever_else_it_holds(columns, deck):
    header = ["name", "count", "effect", "amount", "Text", "text", "approximate"]
    rows = [["Stroll", "4", "advance", "2", "#REF!", "", "roughly"], ["Purse", "3", "gain", "3", "Fly.", "x", "2"]]
    study = deck(*rows, header=header)
    assert study.identity == columns.identity
    assert any('"Text" is not played' in note for note in study.notes)
    assert "not by a text" in str(refusal(study.set, {"cards.stroll.n1": 3}))


def test_a_row_with_both_is_played_by_its_effect_and_says_so(columns, deck):
    header = [*HEADER, "effect", "amount"]
    study = deck(["Stroll", "4", "Fly.", "advance", "2"], ["Purse", "3", "Gain 3 coins."], header=header)
    assert design(study) == design(columns)
    assert any("text is not played for Stroll" in note for note in study.notes)


def test_sentences_under_another_header_get_the_key_that_plays_them(deck):
    for title in ("Effect", "Rules"):
        header = ["name", "count", title]
        assert f'set deck.columns.text = "{title}"' in str(refusal(deck, STROLL, header=header))
        assert texts(deck(STROLL, header=header, **{"deck.columns.text": title})) == [STROLL[2]]


def test_a_line_break_ends_a_sentence_or_wraps_one(deck):
    plain = deck(["Purse", "3", "Gain 3 coins. Go back 1 space."])
    for text in ("Gain 3 coins\r\nGo back 1 space", "Gain 3\ncoins. Go\nback 1 space."):
        assert design(deck(["Purse", "3", text])) == design(plain)


def test_a_text_can_name_a_column_and_the_designers_own_columns_stay_theirs(deck):
    header = [*HEADER, "Far Steps", "amount", "n1"]
    study = deck(["Stroll", "4", "Advance {far steps} spaces.", "2", "plenty", "x"], header=header)
    assert study.tables["cards"][0].ignored == ("amount", "n1")
    assert design(study) == design(deck(STROLL))
    assert design(study.set({"cards.stroll.far_steps": 7})) == design(deck(["Stroll", "4", "Advance 7 spaces."]))


def test_a_studys_words_are_played_and_are_part_of_the_design(deck):
    study = deck(["Stroll", "4", "Zoom 2."], words=["To zoom N: advance N spaces."])
    assert design(study) == design(deck(STROLL))
    assert study.set({"words": "To zoom N: gain N coins."}).identity != study.identity
    for wrong in (["To zoom N: fly N spaces."], 3):
        assert [problem.key for problem in refusal(study.set, {"words": wrong}).details] == ["words"]


def test_twins_share_a_program_and_a_verdict_on_a_stand_in_says_so(deck):
    rows = [STROLL, ["Long Stroll", "1", "advance two tiles", "yes"], PURSE]
    cards = card_list_of(deck(*rows, header=[*HEADER, "approximate"]))
    assert (cards.twins["Stroll"], cards.twins["Purse"]) == (("Stroll", "Long Stroll"), ("Purse",))
    for name, cautioned in (("Stroll", False), ("Long Stroll", True)):
        finding = Finding.of("watch", cards.key(name), f"{name} is dead.", "", "items", 1)
        assert ("approximate" in with_caution(finding, cards).text) == cautioned


@pytest.mark.parametrize("more", [[], ["art"]])
def test_a_tuned_sheet_has_its_numbers_in_its_sentences(deck, tmp_path, more):
    keys = {"cards.purse.n2": 5, "cards.stroll.amount": 6}
    study = deck(STROLL, PURSE, header=[*HEADER, *more], **keys)
    for name, data in study_files(study, "").items():
        (tmp_path / name).write_bytes(data)
    rows = csv.DictReader((tmp_path / "deck.csv").read_text(encoding="utf-8-sig").splitlines())
    assert [row["text"] for row in rows] == ["Advance 6 spaces.", "Gain three coins. Go back 5 space."]
    again = load_study(tmp_path / "study.toml")
    assert (design(again), again.section("cards")) == (design(study), {})


def test_a_result_folder_reopens_with_its_words_and_blanks(deck, tmp_path, monkeypatch):
    """Its copy of the game's helper is the one used, though the original has been imported."""
    monkeypatch.syspath_prepend(GAME.parent)
    __import__("bazaar")
    keys = {"words": ["To zoom N: advance N spaces."], "unreadable": "blank", "cards.stroll.n1": 3}
    played = run(deck(["Stroll", "4", "Zoom 2."], RIDDLE, **keys), games=2, jit=False, out=tmp_path / "out")
    stored = load_results(tmp_path / "out")
    assert (stored.study.identity, stored.warnings) == (played.study.identity, played.warnings)
    assert texts(stored.study)[0] == "Zoom 3."


def test_cards_that_loop_for_ever_are_named(deck):
    rows = [
        ["Ping", "1", "For the rest of the game, whenever you land on a red space, advance 1 space."],
        ["Pong", "1", "For the rest of the game, whenever you land on a green space, go back 1 space."],
    ]
    study = deck(*rows, players=2, max_turn_steps=200, **{"cards.ping.count": 2, "cards.pong.count": 2})
    result = run(study, games=6, jit=False)
    assert result.looping == ["Ping", "Pong"]
    assert any("Ping, Pong" in warning for warning in result.warnings)
    echo = "For the rest of the game, whenever you land on a space, go back 1 space, then advance 1 space."
    endless = deck(["Echo", "1", echo], STROLL, max_turn_steps=200)
    with pytest.raises(GameError, match=r"No game ends.*: Echo\."):
        check(endless, games=2, jit=False)


def test_a_comparison_tells_a_changed_text_and_new_words(deck):
    a, b = deck(STROLL), deck(["Stroll", "4", "Zoom 2."], words=["To zoom N: advance N spaces."])
    assert [edit.text for edit in find_edits(a, b)] == [
        "words: not set → To zoom N: advance N spaces.",
        "cards.stroll.text: Advance 2 spaces. → Zoom 2.",
    ]


def test_a_refusal_can_be_sent_to_another_process(deck):
    error = refusal(deck, RIDDLE)
    assert pickle.loads(pickle.dumps(error)).details == error.details


def test_a_text_column_that_names_no_column_of_its_sheet_is_refused():
    with pytest.raises(GameError, match="names efect, but Loot has no such column"):
        sheet(sheet_samples.Loot, "loot.csv", text=TextColumn(None, replaces=("efect",)))


def test_the_tuner_tells_a_number_once_and_shows_the_sentence_to_type(deck):
    study = deck(STROLL, PURSE)
    space = Space(study, read_knobs(study, {"cards.purse.n1": "1..5"}))
    point = (4,)
    tuned = Design(space.study_at(point), space.changes(point), space.settings(point), None)
    ((change, place),) = places(study, tuned)
    assert (change.key, change.before, change.after) == ("cards.purse.n1", 3, 5)
    assert place == 'deck.csv, cell C3, which becomes "Gain 5 coins. Go back 1 space."'
