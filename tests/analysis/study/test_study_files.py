"""Study files, `--set` and `--vary`, as people type them."""

import re

import pytest

from tabletune.analysis import InputError, load_study
from tabletune.analysis.inputs.toml import parse_settings, parse_vary
from tabletune.analysis.study.axes import grid, read_axes, sobol

STUDY = """\
game = "shapes-and-colors"
title = "Café race"
players = 3
bots = ["balanced", "mean", "toddler"]

[deck]
file = "parts/new.csv"
[cards.big_hop]
count = 6
[rules]
movement = "next"
[bot.mean]
base = "balanced"
bump = 2.0
[targets]
minutes.p50 = [30, 60]
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "new.csv").write_text(
        "name,count,effect\nBig Hop,4,move\nNap,3,skip\nSong,1,none", encoding="utf-8"
    )

    def load(content=STUDY, **changes):
        (tmp_path / "race.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return load_study(tmp_path / "race.toml", changes)

    return load


def counts(study):
    return [row["count"] for row in study.tables["cards"][0].rows]


def test_a_study_means_what_it_says(load):
    study = load()
    assert (study.title, study.values["rules.movement"], counts(study)) == ("Café race", "next", [6, 3, 1])
    assert study.weights("mean") == study.weights("balanced") | {"bump": 2.0}
    assert study.targets.at(3) == {"minutes.p50": (30, 60), "unfinished": (0, 0.01)}
    missing, overridden = study.notes
    assert missing.startswith("new.csv: Missing columns: secret (false in every row)")
    assert overridden == "cards.big_hop.count = 6 overrides 4 in new.csv, row 2."


FORMS = {
    "a byte-order mark": STUDY.encode("utf-8-sig"),
    "UTF-16": STUDY.encode("utf-16"),
    "Windows-1252": STUDY.encode("cp1252"),
    "CRLF": STUDY.replace("\n", "\r\n"),
    "curly quotes": re.sub(r'"(.*?)"', r"“\1”", STUDY),
    "curly single quotes": re.sub(r'"(.*?)"', r"‘\1’", STUDY),
    "no-break spaces": STUDY.replace(" = ", "\xa0=\xa0"),
    "a Windows path": STUDY.replace("parts/new", r"parts\new"),
    "an escaped Windows path": STUDY.replace("parts/new", r".\\parts\\new"),
    "one in an inline table": STUDY.replace('[deck]\nfile = "parts/new.csv"', r'deck = {file = "parts\new.csv"}'),
    "one in curly quotes": STUDY.replace('"parts/new.csv"', r"“parts\new.csv”"),
    "capitals": STUDY.replace("[rules]\nmovement", "[Rules]\nMovement").replace('"next"', '"Next"'),
    "a card's name as typed": STUDY.replace("big_hop", '"Big Hop"'),
    "quoted dotted keys": STUDY.replace("minutes.p50", '"minutes.p50"'),
    "6.0 for 6": STUDY.replace("= 6", "= 6.0"),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_form_gives_the_same_study(load, form):
    clean, other = load(), load(FORMS[form])
    assert (other.identity, other.title, other.targets) == (clean.identity, clean.title, clean.targets)


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("players", "plyers", ['race.toml: "plyers" is not a key', 'Did you mean "players"?']),
        ("[rules]", "[board]", ['"board.movement"', 'Did you mean "rules.movement"?']),
        ("big_hop", "bighop", ['Did you mean "cards.big_hop.count"?']),
        ("= 3", "= 7", ["race.toml: players is 7", "from 2 to 6"]),
        ("= 3", "= 4", ["bots has 3 names", "or 4, one a seat"]),
        ('"next"', "next", ["line 11", "Text needs quotes", "movement = next"]),
        ('"next"', '"nxt"', ["nearest, next or any", 'Did you mean "next"?']),
        ("new.csv", "neww.csv", ["deck.file", "no file", 'Did you mean "new.csv"?']),
        ("parts/new.csv", "parts", ["is a folder"]),
        ("bump =", "bmup =", ["bot.mean.bmup", 'Did you mean "bump"?']),
        ('base = "balanced"', 'base = "mean"', ["bot.mean.base", "must be one of balanced"]),
        ("[30, 60]", "[60, 30]", ["targets.minutes.p50", "low then high"]),
        ("minutes.p50", "minute.p50", ["not a metric", 'Did you mean "minutes.p50"?']),
        ("minutes.p50 =", '"minutes.p50" = [1, 2]\nminutes.p50 =', ["set twice"]),
        ("shapes-and-colors", "shapes", ['game is "shapes"', ".py file"]),
    ],
)
def test_a_fault_is_named(load, old, new, said):
    with pytest.raises(InputError) as error:
        load(STUDY.replace(old, new, 1))
    assert [words for words in said if words not in str(error.value)] == [], str(error.value)


def test_all_the_faults_of_a_study_come_at_once(load):
    with pytest.raises(InputError) as error:
        load(STUDY.replace("title", "titel").replace('"next"', "2").replace("= 6", "= -1").replace("2.0", "true"))
    assert len(error.value.problems) == 4


def test_paths_in_a_study_start_from_it_and_those_in_set_from_the_working_folder(load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path / "parts")
    assert load(**{"deck.file": "new.csv"}).identity == load().identity


def test_deck_size_scales_the_other_cards_by_largest_remainder(load):
    assert counts(load(**{"deck.size": 13})) == [6, 5, 2]
    with pytest.raises(InputError, match="add up to 6"):
        load(**{"deck.size": 5})


def test_a_sheet_that_is_saved_again_does_not_change_a_loaded_study(load, tmp_path):
    study = load()
    (tmp_path / "parts" / "new.csv").write_text("gone", encoding="utf-8")
    assert counts(study.set({"seed": 2})) == [6, 3, 1]


@pytest.mark.parametrize(
    ("option", "parsed"),
    [
        ("players=2", {"players": 2}),
        (" Rules.Movement = next", {"rules.movement": "next"}),
        ("rules.bump=False", {"rules.bump": False}),
        ("clock.seconds_per_roll=.5", {"clock.seconds_per_roll": 0.5}),
        ('bots=["bully","racer"]', {"bots": ["bully", "racer"]}),
        ("bots=[bully, racer]", {"bots": ["bully", "racer"]}),
        ("title=a=b", {"title": "a=b"}),
        ("cards.Pay $5.count=1", {"cards.pay_$5.count": 1}),
        ("cards.=SUM(A1).count=1", {"cards.=sum(a1).count": 1}),
        (r"deck.file=C:\new\table.csv", {"deck.file": r"C:\new\table.csv"}),
        (r'deck.file="C:\new\table.csv"', {"deck.file": r"C:\new\table.csv"}),
    ],
)
def test_set_reads_a_toml_value_or_a_bare_word(option, parsed):
    assert parse_settings([option]) == parsed


def axes(*options):
    return read_axes(load_study("shapes-and-colors"), parse_vary(options), "--vary", fine=False)


@pytest.mark.parametrize(
    ("option", "values"),
    [
        ("players=2..4", [2, 3, 4]),
        ("players=2, 6,2", [2, 6]),
        ("cards.slip.amount=-3..1:2", [-3, -1, 1]),
        ("clock.seconds_per_roll=0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("rules.bump_to=go,swap,3", ["go", "swap", 3]),
        ("rules.bump=true,false", [True, False]),
        ("deck.file=../a.csv,v2..csv", ["../a.csv", "v2..csv"]),
    ],
)
def test_vary_reads_lists_and_ranges(option, values):
    assert [value for point in grid(axes(option)) for value in point.values()] == values


@pytest.mark.parametrize(
    ("option", "said"),
    [
        ("players", "KEY=VALUE"),
        ("players=6..2", "from low to high"),
        ("players=2...6", "a range is written as"),
        ("clock.seconds_per_roll=0..0.5", "needs a step"),
        ("rules.movement=1..3", "cannot be the range"),
        ("plyers=2..3", 'Did you mean "players"?'),
        ("games=1..3", "cannot be varied"),
    ],
)
def test_a_fault_in_vary_is_named(option, said):
    with pytest.raises(InputError, match=re.escape(said)):
        axes(option)


def test_a_larger_sample_begins_with_the_smaller_one():
    varied = axes("board.tiles=1..2000", "cards.hop.count=0..50")
    assert sobol(varied, 20, seed=1)[:8] == sobol(varied, 8, seed=1)
