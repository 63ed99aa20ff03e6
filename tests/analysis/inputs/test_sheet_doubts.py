"""A sheet is read as its designer sees it, and where it could mean something else, a note says how it was read."""

import io
import re
import zipfile

import pytest
from sheet_samples import BOARD, DECK, HIGH_CARD, LOOT, edited, read, refusal, saved, workbook

from tabletune.analysis import InputError, load_study
from tabletune.analysis.inputs.files import decode
from tabletune.analysis.inputs.sheets.reading import read_sheet
from tabletune.analysis.inputs.toml import parse_settings, parse_study

GOLD = "name,count,gold\n"
RACE = ["name", "count", "secret", "effect", "amount"]


def loot(data, spec=LOOT):
    """Each row's first three values, and all the notes."""
    (table,) = read_sheet(data.encode() if isinstance(data, str) else data, "sheet", spec)
    return [tuple(row.values())[:3] for row in table.rows], "\n".join(table.notes)


@pytest.mark.parametrize("name", ["#Yew", "# Yew", "//Yew", "#1 Fan"])
def test_a_filled_row_that_starts_like_a_comment_is_played_and_named(name):
    rows, notes = loot(f"{GOLD}Oak,4,1\n{name},4,50")
    assert rows == [("Oak", 4, 1), (name, 4, 50)]
    assert f'row 3 ("{name}"): it starts with # or //, but is filled in, so it is played' in notes


@pytest.mark.parametrize("comment", ["# dear ones, added in May", "#dear, new", "// a, b, c, d, e", "# May, 3, or so"])
def test_a_comment_with_commas_is_skipped(comment):
    assert loot(f"{GOLD}Oak,4,1\n{comment}\nElm,4,1")[0] == [("Oak", 4, 1), ("Elm", 4, 1)]
    assert len(read(f"color,shape\nred,star\n{comment}\nred,star", BOARD)) == 2


@pytest.mark.parametrize(("row", "said"), [("#1 Fan,four,2", '"four"'), ("#REF!,#REF!,#REF!", "spreadsheet error")])
def test_a_faulty_card_is_not_taken_for_a_comment(row, said):
    assert said in refusal(f"{GOLD}Oak,4,1\n{row}", LOOT)


def test_identical_rows_add_up_and_others_of_one_name_do_not():
    rows, notes = loot(f"{GOLD}Oak,1,1\nElm,1,2\nOak,2,1\noak,1,1")
    assert rows == [("Oak", 4, 1), ("Elm", 1, 2)]
    assert 'row 4 ("Oak"), 5 ("oak"): it is the same card as an earlier row' in notes
    assert "but differs in gold" in refusal(f"{GOLD}Oak,1,1\nOak,1,2", LOOT)


@pytest.mark.parametrize("typed", ["3¹", "²3", "10²", "3₁", "3①", "3⁻"])
def test_a_footnote_is_not_part_of_a_number(typed):
    assert f'is "{typed}", but must be a whole number from -5,000 to 5,000. A footnote' in refusal(
        f"{GOLD}Oak,4,{typed}", LOOT
    )


def with_shared_text(book, runs):
    """As Excel saves text in several fonts. It goes in the cell that holds 777."""
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    data = edited(saved(book), b't="n"><v>777</v>', b't="s"><v>0</v>')
    part = f'<Override PartName="/xl/shared.xml" ContentType="{kind}"/></Types>'
    file = io.BytesIO(edited(data, b"</Types>", part.encode()))
    with zipfile.ZipFile(file, "a") as archive:
        archive.writestr("xl/shared.xml", f'<sst xmlns="{main}"><si>{runs}</si></sst>')
    return file.getvalue()


def test_a_digit_that_is_raised_by_its_font_is_a_footnote():
    book = workbook(Deck=[["name", "count", "gold"], ["Oak", "4", "777"]])
    runs = "<r><t>3</t></r><r><rPr>{}</rPr><t>1</t></r>"
    assert '"3¹"' in refusal(with_shared_text(book, runs.format('<vertAlign val="superscript"/>')), LOOT)
    assert loot(with_shared_text(book, runs.format("<b/>")))[0] == [("Oak", 4, 31)]


def test_an_accountants_minus_gets_a_note():
    rows, notes = loot(f"{GOLD}Elm,4,(2)\nAsh,1,3-\nOak,1,-1")
    assert [row[2] for row in rows] == [-2, -3, -1]
    assert "row 2, 3: a number such as (2) or 2- in gold is read as negative" in notes


def test_a_dash_gets_a_note_only_where_it_does_not_give_0():
    assert (
        "row 3: a dash in amount is read as its default, 1"
        in loot("name,count,effect,amount\nHop, 7 ,move, 3 \nStay, 3 ,move, -   ", DECK)[1]
    )
    assert "dash" not in loot(f"{GOLD}Oak,4, - ")[1]


def test_a_column_of_words_gets_one_message_with_the_remedy():
    message = refusal(f"{GOLD}Oak,4,2 gold\nElm,4,free\nAsh,1,3 marks\nFir,1,1-3\nYew,1,1/2", LOOT)
    assert len(message.splitlines()) == 1
    assert re.findall(r"cell (C\d)", message) == ["C2", "C3", "C4", "C5", "C6"]
    assert "cards.oak.gold = VALUE" in message
    assert "loot.columns.gold" in message
    assert "date" not in message


def test_an_override_wins_over_a_cell_that_cannot_be_read(tmp_path):
    (tmp_path / "deck.csv").write_text("name,count,effect,amount\nBig Hop,?,move,1-3\nSwitch,1,swap,", encoding="utf-8")
    changes = {"cards.big_hop.count": 4, "cards.big_hop.amount": 2, "cards.switch.target": "leader"}
    study = load_study("shapes-and-colors", {"deck.file": tmp_path / "deck.csv"} | changes)
    assert [(row["count"], row["amount"]) for row in study.tables["cards"][0].rows] == [(4, 2), (1, 1)]
    assert 'cards.big_hop.amount = 2 overrides "1-3" in deck.csv, row 2.' in study.notes
    with pytest.raises(InputError, match=r'\(cell D2\) is "1-3"'):
        study.set({"cards.big_hop.amount": None})
    with pytest.raises(InputError, match="swap needs target"):
        study.set({"cards.switch.target": "self"})


def test_a_cell_of_several_lines_is_not_blamed_for_a_stray_quote_elsewhere():
    sheet = 'name,text,count,gold\nOak,"Draw one\nthen, discard",4,1\nElm,{},3,2\nAsh,,1,1'
    rows, notes = loot(sheet.format('"Big" tree'))
    assert rows == [("Oak", 4, 1), ("Elm", 3, 2), ("Ash", 1, 1)]
    assert "row 3: a cell starts with a quote but does not end with it" in notes
    assert "row 3: a quote is left open" in refusal(sheet.format('"Big tree'), LOOT)


@pytest.mark.parametrize(
    ("declared", "cells", "warned", "seen"),
    [
        ('choices=("X",), low=0', ["", "X"], 'a blank (row 2) and "X" (row 3)', [-1, -1]),
        ('choices=("X",), low=-5', ["-1", "X"], '-1 (row 2) and "X" (row 3)', [-1, -1]),
        ('choices=("X",), low=0', ["3", "X"], None, [3, -1]),
        ('choices=("X",), low=0, blank=0', ["", "X"], None, [0, -1]),
        ('choices=["X", "none"], low=0, blank="none"', ["", "X"], None, [-2, -1]),
    ],
)
def test_values_that_the_rules_cannot_tell_apart_get_a_warning(tmp_path, declared, cells, warned, seen):
    rules = HIGH_CARD.replace('"Points", blank=0', f'"Points", high=9, {declared}')
    (tmp_path / "game.py").write_text(rules, encoding="utf-8")
    (tmp_path / "cards.csv").write_text("name,count,vp\nOak,1,{}\nYew,1,{}".format(*cells), encoding="utf-8")
    study = load_study(tmp_path / "game.py")
    assert [warned in warning for warning in study.warnings] == ([True] if warned else [])
    assert list(study.simulator().design.cards.vp[:2]) == seen


@pytest.mark.parametrize("noisy", ["7.000000000000001", "6.99999999999999"])
def test_the_noise_of_a_formula_is_not_a_fraction(noisy):
    book = saved(workbook(Deck=[["name", "count"], ["Oak", "777"]]))
    for data in (edited(book, b">777<", f">{noisy}<".encode()), f"name,count\nOak,{noisy}"):
        assert read(data, LOOT)[0]["count"] == 7
    assert "7.001" in refusal("name,count\nOak,7.0010", LOOT)


def test_unticked_boxes_and_formulas_below_the_last_card_are_not_cards():
    rows = [RACE, ["Hop", "7", "no", "move", "3"], *[["", "", "no"]] * 900, *[["", "0", "no"]] * 5]
    assert len(read(saved(workbook(Deck=rows)))) == 1
    assert len(read("name,count,secret,effect\nHop,7,TRUE,move\n" + ",,FALSE,\n" * 900)) == 1
    assert len(read("color,shape,Printed\nred,star,TRUE\n" + ",,FALSE\n" * 9, BOARD)) == 1
    assert "name (cell A3) is blank" in refusal("name,count,secret,effect\nHop,7,TRUE,move\n,2,FALSE,move")


def test_excels_escapes_are_the_characters_that_they_stand_for():
    rows = [[*RACE[:4], "amount_x000D_\n(tiles)"], ["Big_x000D_\nHop _xD83C__xDF33_", "7", "no", "move", "3"]]
    (row,) = read(saved(workbook(Deck=rows)))
    assert (row["name"], row["amount"]) == ("Big Hop 🌳", 3)


def merged(rows, *ranges):
    """As LibreOffice saves it, with whatever was in the cells that the merges hide."""
    merges = "".join(f'<mergeCell ref="{cells}"/>' for cells in ranges)
    return edited(saved(workbook(A=rows)), b"</sheetData>", f"</sheetData><mergeCells>{merges}</mergeCells>".encode())


def test_what_a_merge_hides_is_not_read():
    rows = [["name", "count", "gold"], ["Trees", "9", "9"], ["Oak", "7", "1"], ["Elm", "2", "5"]]
    assert loot(merged(rows, "A2:C2", "C3:C4"))[0] == [("Oak", 7, 1), ("Elm", 2, 1)]


def test_each_row_of_a_merged_block_is_a_tile():
    rows = [["color", "shape"], [], ["red", "star"], [], [], ["blue", "heart"]]
    tiles = read(merged(rows, "A1:A2", "B1:B2", "A3:A5", "B3:B5"), BOARD)
    assert [tile["color"] for tile in tiles] == ["red", "red", "red", "blue"]


def test_a_card_that_is_several_rows_tall_counts_once():
    rows = [["name", "count", "gold", "Text"], ["Oak", "4", "1", "Tall"], ["", "", "", "and old"], ["Elm", "3", "2"]]
    assert loot(merged([*rows, ["", "", "2"]], "A2:A3", "B2:B3", "C2:C3", "A4:A5", "B4:B5"))[0] == [
        ("Oak", 4, 1),
        ("Elm", 3, 2),
    ]


def test_a_strict_workbook_is_named():
    usual, strict = b"schemas.openxmlformats.org/spreadsheetml/2006/main", b"purl.oclc.org/ooxml/spreadsheetml/main"
    assert "Strict Open XML" in refusal(edited(saved(workbook(Deck=[RACE])), usual, strict))


def test_a_sheet_that_is_not_unicode_is_told_the_encoding_taken():
    text = "name,count,effect\nÉpée,7,move\nNap,3,skip\n"
    notes = loot(text.encode("mac_roman"), DECK)[1]
    assert 'read as Windows-1252, which gives "ƒpŽe". If that looks wrong, save it as "CSV UTF-8"' in notes
    assert "Windows-1252" not in loot(text.encode("utf-16"), DECK)[1] + loot(text, DECK)[1]


WESTERN = ["Épée Château Œuf", "Größe Bär Öl", "¡Olé! Niño Águila", "Ål Ærø Þórður", "“Big” €5 ½", "{R}{R} +1/+1 ***"]
OTHERS = ["Меч Щит Ёж", "Żółć Łuk Gęś", "Σπαθί Ασπίδα", "剣 ドラゴン たて", "검 방패", "سيف درع", "🌳 🔥 💰"]


@pytest.mark.parametrize("rows", [1, 3, 200])
@pytest.mark.parametrize("words", WESTERN + OTHERS)
def test_short_and_long_text_is_decoded_in_each_encoding(words, rows):
    names = words.split()
    text = "name,count,effect\r\n" + "".join(f"{names[n % len(names)]},{n},move\r\n" for n in range(rows))
    encodings = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]
    if words in WESTERN:
        encodings.append("cp1252")
    for ending in ("", "\n"):  # an even and an odd number of bytes
        assert [name for name in encodings if decode((text + ending).encode(name), "") != text + ending] == []


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Card,Qty,Cost\nЁж Меч,4,-\n", "utf-8"),
        ("name,count\n€5,1", "utf-8"),
        ("À-côté Maître;;\nName;Count\nÉpée;12\n", "cp1252"),
        ("color,shape\n\x1b[32mpurple\x1b[0m,heart\n", "ascii"),
    ],
)
def test_a_table_that_looks_little_like_prose_is_decoded(text, encoding):
    for whole in (text, text + "\n"):
        assert decode(whole.encode(encoding), "") == whole


@pytest.mark.parametrize("typed", [r'"\\nas\games\deck.csv"', r'"\\\\nas\\games\\deck.csv"', r"'\\nas\games\deck.csv'"])
def test_a_path_to_a_server_keeps_both_backslashes(typed):
    path = r"\\nas\games\deck.csv"
    assert parse_study(f"[deck]\nfile = {typed}", "study") == {"deck.file": path}
    assert parse_study(f"board.file = [{typed}, {typed}]", "study") == {"board.file": [path, path]}
    assert parse_settings([f"deck.file={typed}"]) == parse_settings([f"deck.file={path}"]) == {"deck.file": path}
