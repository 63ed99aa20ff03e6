"""Sheets as people keep them, and exports as the two services write them."""

import datetime
import json

import pytest
from openpyxl import Workbook

from tabletune.analysis import InputError, load_study
from tabletune.analysis.playtests.plays import MAX_PLAYS, Play
from tabletune.analysis.playtests.reading import plays_of, read_plays

CLEAN = [Play(4, 45, 20, (2,)), Play(3, 90.5, None, (1, 3))]


@pytest.fixture
def read(tmp_path):
    def read(text, name="plays.csv", **options):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return read_plays(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "players,minutes,rounds,winner\n4,45,20,2\n3,90.5,,1 & 3\n",
        "Spring tests\n\n# of players;Duration (min);Rounds played;Winning seat\n4;45;20;P2\n3;90,5;?;1,3\n",
        "Host,Players,Time,Length,Rounds,Winner\nMax,4p,19:30,45 min,20 rounds,2nd\nMin,3,20:00,1h 30m 30s,-,1/3\n",
        "Game,Players,Mins,Rounds,Winner\n# 1,4,~45,20,seat 2\n# 2,3,1:30:30,0,1 and 3\n# 3,4,,,\nAvg,3.5,68,20,\n",
        "players,minutes,rounds,winner\n4,45,20,2.0\nAfter lunch\nplayers,minutes,rounds,winner\n3,90.5,n/a,1+3\n",
    ],
)
def test_a_sheet_as_people_keep_it_gives_the_clean_plays(read, text):
    assert read(text).plays == CLEAN


@pytest.mark.parametrize(
    ("header", "cells", "minutes"),
    [
        ("Duration", ["1:30", "0:45"], [90, 45]),
        ("Duration", ["25:30", "9:15"], [25.5, 9.25]),
        ("Minutes", ["4:30"], [4.5]),
        ("Length (h:mm)", ["4:30"], [270]),
        ("Hours", ["1.5", "40 min"], [90, 40]),
        ("Time (seconds)", ["1800"], [30]),
    ],
)
def test_a_length_is_read_in_the_unit_that_its_column_shows(read, header, cells, minutes):
    log = read(f"players,{header}\n" + "".join(f"2,{cell}\n" for cell in cells))
    assert [play.minutes for play in log.plays] == minutes


def test_a_workbooks_tab_of_plays_is_found_and_its_times_are_read(tmp_path):
    book = Workbook()
    book.active.append(["name", "count"])
    tab = book.create_sheet("Log")
    for row in [["Players", "Duration", "P1 score", "P2 score"], [2, datetime.time(1, 15), "87+77", -3]]:
        tab.append(row)
    book.save(tmp_path / "game.xlsx")
    assert read_plays(tmp_path / "game.xlsx").plays == [Play(2, 75, scores=(164, -3))]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("players,time\n2,19:30\n", "time of day"),
        ("players,minutes\n2,30-40\n", r"row 2 \(cell B2\): minutes"),
        ("players,minutes\n2,-5\n", "from 0 to 1,440"),
        ("players,minutes\n2,#REF!\n", "#REF!"),
        ("players,minutes\n2.5,30\n", "whole number"),
        ("players,minutes,winner\n2,30,3\n", "seats are 1 to 2"),
        ("players,minutes,winner\n2,30,0\n2,30,1\n2,30,0\n", "seats count from 1"),
        ("players,score1,score2,score3\n2,1,2,3\n", "a later seat has a score"),
        ("players,minutes,minutes\n2,30,40\n", "B, C are each minutes"),
        ("game,players,minutes\nOurs,2,30\nTheirs,2,40\n", "playtests.game"),
        ("name,count\nGold,3\n", "no header of plays"),
        ("players,minutes\n", "no plays"),
        ("players,minutes\n" + "2,30\n" * (MAX_PLAYS + 1), "the most that is read is 2,000"),
        ('{"plays": [{"durationMin": 5}]}', "not as BG Stats exports it"),
        ('{"plays": [', "cannot be read"),
        ("<items/>", "not BoardGameGeek's list of plays"),
    ],
    ids=lambda value: value[:30],
)
def test_what_is_ambiguous_or_wrong_is_refused_with_its_cause(read, text, cause):
    with pytest.raises(InputError, match=cause):
        read(text)


def test_a_name_is_no_seat_and_is_never_repeated(read):
    log = read("players,minutes,winner,Philippa\n2,30,Philippa,7\n2,40,2,5\n")
    assert [play.winners for play in log.plays] == [None, (2,)]
    assert "row 2" in log.notes[0]
    assert "Philippa" not in repr(log)
    with pytest.raises(InputError, match="players is in words") as refusal:
        read('players,minutes\n"Philippa, Bo",30\n')
    assert "Philippa" not in str(refusal.value)


def _logged(*scores, game=7, **more):
    usual = {"score": None, "winner": False, "startPlayer": False, "seatOrder": 0}
    seats = [usual | {"playerRefId": number} | one for number, one in enumerate(scores)]
    return {"gameRefId": game, "durationMin": 0, "rounds": 0, "ignored": False, "playerScores": seats} | more


EXPORT = json.dumps(
    {
        "games": [{"id": 7, "name": "Pig"}, {"id": 8, "name": "Another"}],
        "players": [{"id": 0, "name": "Philippa"}],
        "plays": [
            _logged({"score": "87+77", "winner": True}, {"score": 9, "startPlayer": True}, durationMin=12, rounds=8),
            _logged({}, {"winner": True, "startPlayer": True}, {}),
            _logged({"seatOrder": 3, "winner": True}, {"seatOrder": 1}, {"seatOrder": 2}),
            _logged({"score": "0", "winner": True}, {"score": "0"}),
            _logged({}, {}, durationMin=99, ignored=True),
            _logged({}, {}, durationMin=99, game=8),
        ],
    }
)


def test_a_bg_stats_export_gives_the_studys_game_with_what_is_known_of_its_seats(tmp_path):
    (tmp_path / "export.json").write_text(EXPORT)
    log = plays_of(load_study("pig", {"playtests.file": tmp_path / "export.json"}))
    assert log.plays == [
        Play(2, 12, 8, (2,), (9, 164), seats_known=2),
        Play(3, winners=(1,), seats_known=1),
        Play(3, winners=(3,), seats_known=3),
        Play(2, winners=(1,), seats_known=0),
    ]
    assert log.notes == ["1 play left out, as marked ignored or incomplete."]


def test_of_several_games_none_is_guessed(read):
    with pytest.raises(InputError, match=r'2 games: "Pig", "Another".*playtests\.game'):
        read(EXPORT, "export.json", titles=["Mine"])
    assert [play.minutes for play in read(EXPORT, "export.json", game="another").plays] == [99]


def _page(*plays):
    players = (
        '<player name="Philippa" startposition="2" score="30" win="1"/>'
        '<player name="Bo" startposition="1" score="7" win="0"/>'
    )
    inner = "".join(f'<play {play}><item name="Pig"/><players>{players}</players></play>' for play in plays)
    return f'<?xml version="1.0" encoding="utf-8"?><plays username="philippa" total="5">{inner}</plays>'


def test_pages_of_boardgamegeek_are_joined_and_a_missing_one_is_noticed(tmp_path):
    (tmp_path / "1.xml").write_text(_page('id="1" length="20"', 'id="2" length="60" quantity="3" nowinstats="1"'))
    (tmp_path / "2.xml").write_text(_page('id="1" length="20"', 'id="3" length="5" incomplete="1"'))
    log = read_plays([tmp_path / "1.xml", tmp_path / "2.xml"], titles=["Pig"])
    assert log.plays == [Play(2, 20, None, (2,), (7, 30), 2), Play(2, None, None, None, (7, 30), 2)]
    assert "Save the other pages" in log.notes[-1]
    assert "hilippa" not in repr(log)


def test_plays_change_no_game():
    named = load_study("pig", {"playtests.file": "plays.csv", "playtests.game": 1830, "playtests.sheet": "Log"})
    assert named.identity == load_study("pig").identity
