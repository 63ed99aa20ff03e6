"""<group>.columns.<column> settles which header gives a column, and what is missing or ignored is said."""

import pytest
from sheet_samples import HIGH_CARD, refusal, saved, workbook

from tabletune.analysis import InputError, compare, load_study, run
from tabletune.analysis.inputs.toml import parse_settings
from tabletune.analysis.study.study import SheetCache, Study


@pytest.fixture
def load(tmp_path):
    """High card with this deck, and these options of --set."""

    def load(deck, *options, rules=HIGH_CARD):
        (tmp_path / "game.py").write_text(rules, encoding="utf-8")
        (tmp_path / "cards.csv").write_bytes(deck.encode() if isinstance(deck, str) else deck)
        return load_study(tmp_path / "game.py", parse_settings(options))

    return load


def cards(study):
    return [tuple(row.values()) for row in study.tables["cards"][0].rows]


def refused(load, *arguments):
    with pytest.raises(InputError) as error:
        load(*arguments)
    return str(error.value)


AMOUNT = "name,Amount,cost\nOak,4,1\nElm,3,2"
BY_PLAYERS = "name,Count (2p),Count (4p),cost\nOak,4,8,1\nElm,3,6,2"
ICONS = "name,count,💰,⭐\n🌳 Oak,4,1,2\n🔥,3,2,5"


def test_with_no_count_each_row_is_one_copy(load):
    study = load("name,cost,Flavour\nOak,1,Tall\nAsh,1,\nOak,1,Old\nElm,2,")
    assert cards(study) == [("Oak", 2, 1, 0), ("Ash", 1, 1, 0), ("Elm", 1, 2, 0)]
    assert "count (each row is one copy)" in study.notes[0]


def test_a_row_a_copy_may_have_more_rows_than_there_can_be_kinds(load):
    assert cards(load("name,cost\n" + "Oak,1\nElm,2\n" * 900)) == [("Oak", 900, 1, 0), ("Elm", 900, 2, 0)]


def test_with_no_count_a_heading_that_is_played_is_named(load):
    assert 'row 2 ("Trees"): it has only a name' in load("name,cost\nTrees,\nOak,1").notes[-1]


@pytest.mark.parametrize(
    ("deck", "header"),
    [
        (AMOUNT, "Amount"),
        ("name,#,cost\nOak,x4,1\nElm,x3,2", "#"),
        ("name,Print,cost\nOak,4 copies,1\nElm,,2", "Print"),
        ("name,,cost\nOak,4,1\nElm,3,2", "column B"),
    ],
)
def test_numbers_that_could_be_the_count_are_asked_about(load, deck, header):
    message = refused(load, deck)
    assert f'deck.columns.count = "{header}"' in message
    assert "deck.columns.count = false" in message
    assert cards(load(deck, "deck.columns.count=false")) == [("Oak", 1, 1, 0), ("Elm", 1, 2, 0)]


@pytest.mark.parametrize("header", ["Amount", "amount", '"Amount"', "column B"])
def test_the_key_names_the_count(load, header):
    assert cards(load(AMOUNT, f"deck.columns.count={header}")) == [("Oak", 4, 1, 0), ("Elm", 3, 2, 0)]


@pytest.mark.parametrize("header", ["[G]", "2", "2 #", "Gold, or gems", "{G}", "a=b"])
def test_any_header_can_be_given_as_an_option(load, header):
    assert cards(load(f'name,count,"{header}"\nOak,4,7', f"deck.columns.cost={header}")) == [("Oak", 4, 7, 0)]


def test_two_headers_that_differ_in_their_brackets_are_asked_about(load):
    assert 'Count (2p) and Count (4p) both give count. Choose one, as in deck.columns.count = "Count (2p)"' in refused(
        load, BY_PLAYERS
    )
    assert [row[1] for row in cards(load(BY_PLAYERS, "deck.columns.count=Count (4p)"))] == [8, 6]


def test_a_stored_sheet_that_would_be_asked_about_opens_as_it_was_played(load, tmp_path):
    source = load("name,count\nOak,1").source
    (tmp_path / "cards.csv").write_text(BY_PLAYERS + "¹", encoding="utf-8")
    study = Study("old", source, {}, {}, SheetCache("old", tmp_path, stored=True))
    assert cards(study) == [("Oak", 4, 1, 0), ("Elm", 3, 21, 0)]
    assert "a footnote in cost was played as part of the number" in study.notes[-1]


def test_columns_that_are_missing_beside_ignored_ones_are_a_warning_until_settled(load):
    (warning,) = load(ICONS).warnings
    assert 'Missing columns: cost (0 in every row), vp (0 in every row). Ignored columns: "💰", "⭐".' in warning
    assert "deck.columns.cost" in warning
    settled = load(ICONS, "deck.columns.cost=💰", "deck.columns.vp=⭐")
    assert (cards(settled), settled.notes) == ([("🌳 Oak", 4, 1, 2), ("🔥", 3, 2, 5)], [])
    without = load(ICONS, "deck.columns.cost=💰", "deck.columns.vp=false")
    assert without.warnings == []
    assert without.notes == ['cards.csv: Missing columns: vp (0 in every row). Ignored columns: "⭐".']


def test_the_key_wins_over_a_header_with_the_columns_own_name(load):
    study = load("name,count,cost,vp,New cost\nOak,4,2 gold,1,2", "deck.columns.cost=New cost")
    assert (cards(study), study.notes) == ([("Oak", 4, 2, 1)], ['cards.csv: Ignored columns: "cost".'])


def test_a_header_in_another_language_is_found_under_a_title(load):
    deck = "Mein Spiel;;\n\nKarte;Anzahl;Preis\nEiche;4;2"
    assert "Its fullest row has: Karte" in refused(load, deck.replace(";", ","))
    options = ("deck.columns.name=Karte", "deck.columns.count=Anzahl", "deck.columns.cost=Preis")
    assert cards(load(deck, *options)) == [("Eiche", 4, 2, 0)]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (
            ["deck.columns.count=Amuont"],
            'there is no such column. The header has: name, Amount, cost. Did you mean "Am',
        ),
        (["deck.columns.amount=count"], "names no column of High card, which has name, count, cost, vp"),
        (["deck.columns.count=Amount", "deck.columns.vp=Amount"], "that column already gives vp"),
        (["deck.columns.name=false"], "the game cannot do without that column"),
        (["deck.columns.count=true"], "must be a header in quotes"),
    ],
)
def test_a_slip_in_the_key_is_named(load, options, said):
    assert said in refused(load, AMOUNT, *options)


@pytest.mark.parametrize(
    ("game", "group", "text", "key", "sheet", "value"),
    [
        ("shapes-and-colors", "board", "Farbe,shape\n" + "blue,star\n" * 30, "color", "board", "blue"),
        ("shapes-and-colors", "deck", "name,count,effect,effect2,Farbe\nA,1,move,move,5", "amount2", "cards", 5),
        ("stacking-maze", "shop", None, "price", "items", 1),
    ],
)
def test_a_study_file_names_a_header_of_each_shipped_sheet(tmp_path, game, group, text, key, sheet, value):
    text = text or load_study(game).files(sheet)[0].read_text(encoding="utf-8").replace(",price,", ",Farbe,")
    (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
    study = f'game = "{game}"\n[{group}]\nfile = "mine.csv"\ncolumns.{key} = "Farbe"'
    (tmp_path / "study.toml").write_text(study, encoding="utf-8")
    assert load_study(tmp_path).tables[sheet][0].rows[0][key] == value


def test_the_key_is_stored_with_a_result_and_tells_studies_apart(load, tmp_path):
    two, four = (load(BY_PLAYERS, f"deck.columns.count=Count ({n}p)", "deck.columns.vp=false") for n in (2, 4))
    assert two.identity != four.identity
    run(four, games=5, out=tmp_path / "out", jit=False)
    stored = load_study(tmp_path / "out")
    assert (stored.identity, cards(stored)) == (four.identity, cards(four))
    assert compare(two, four, games=5, jit=False).changes == ["cards.oak.count: 4 → 8", "cards.elm.count: 3 → 6"]


def test_a_card_named_columns_keeps_its_keys(load):
    rules = HIGH_CARD.replace(', group="deck"', "")
    assert cards(load("name,count\nColumns,4", "cards.columns.count=6", rules=rules)) == [("Columns", 6, 0, 0)]
    assert cards(load(AMOUNT, "cards.columns.count=Amount", rules=rules))[0] == ("Oak", 4, 1, 0)


def test_a_games_own_parameter_keeps_its_key(load):
    own = 'class Design(GameDesign):\n    mine: int = param(1, "Mine", key="deck.columns.cost")'
    study = load(
        "name,count,cost\nOak,4,2", "deck.columns.cost=3", rules=HIGH_CARD.replace("class Design(GameDesign):", own)
    )
    assert (study.values["deck.columns.cost"], cards(study)) == (3, [("Oak", 4, 2, 0)])


def test_a_column_with_capitals_has_both_kinds_of_key(load):
    options = ("deck.columns.winPoints=VP", "cards.elm.winPoints=9")
    study = load("name,count,VP\nOak,4,2\nElm,1,3", *options, rules=HIGH_CARD.replace("vp", "winPoints"))
    assert cards(study) == [("Oak", 4, 0, 2), ("Elm", 1, 0, 9)]


def test_a_sheet_with_capitals_has_all_its_keys(load):
    rules = HIGH_CARD.replace(', group="deck"', "").replace('"cards")', '"myCards")')
    rules = rules.replace("cards:", "myCards:").replace("design.cards", "design.myCards")
    study = load(AMOUNT, "myCards.columns.count=Amount", "myCards.oak.cost=9", "myCards.size=14", rules=rules)
    assert [(row["count"], row["cost"]) for row in study.tables["myCards"][0].rows] == [(8, 9), (6, 2)]


@pytest.mark.parametrize("text", ["name,Oak,Elm\ncount,4,3\neffect,move,skip", "My deck\n,name,Oak\n,Qty,4"])
def test_a_sheet_that_runs_sideways_is_told_so(text):
    assert "runs sideways" in refusal(text)


def test_a_card_named_count_does_not_turn_a_sheet_sideways(load):
    assert cards(load("name,cost\nCount,3\nDuke,4"))[0] == ("Count", 1, 3, 0)


def test_a_workbook_says_which_tabs_are_not_read(load):
    trees, rules = [["Card", "Cost"], ["Oak", "1"]], [["How to play"]]
    study = load(saved(workbook(Rules=rules, Trees=trees)))
    assert cards(study) == [("Oak", 1, 1, 0)]
    assert 'these tabs are not read: "Rules". To choose the tab, set deck.sheet' in study.notes[0]
    assert "several tabs that fit: Trees, Shrubs" in refused(load, saved(workbook(Trees=trees, Shrubs=trees)))
    assert 'these tabs are not read: "Rules"' in refused(load, saved(workbook(Rules=rules, Karten=[["A"], ["B"]])))
