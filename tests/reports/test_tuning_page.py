"""The tuner's page gives its answer first, and says where to make each change."""

import csv
import re
from dataclasses import replace

import pytest
from report_helpers import RACE, RAFFLE

from tabletune.analysis import load_study, run, tune
from tabletune.analysis.study.knobs import read_knobs
from tabletune.analysis.tuning.outcomes import Design
from tabletune.analysis.tuning.space import Space
from tabletune.reports.findings.placing import places
from tabletune.reports.publishing import page_of
from tabletune.reports.render.document import Notice
from tabletune.reports.render.rendering import as_markdown
from tabletune.reports.terminal.tuning import tuning_lines

DECK = "My deck\n\nArt,name,keep,count\nsun,Tip,1,4\nmoon,Bonus,2,4\n"


def study_in(folder, deck=DECK, lines=""):
    (folder / "mine.csv").write_text(deck, encoding="utf-8")
    (folder / "study.toml").write_text(f"game = '{RAFFLE}'\ndeck.file = 'mine.csv'\n{lines}", encoding="utf-8")
    return load_study(folder / "study.toml")


def places_of(study, key, value):
    space = Space(study, read_knobs(study, {key: f"{value},{study.param(key).default}"}))
    point = (list(space.knobs[0].values).index(value),)
    design = Design(space.study_at(point), space.changes(point), space.settings(point), None)
    return {change.key: place for change, place in places(study, design)}


def test_the_cell_that_the_page_names_makes_the_tuned_design(tmp_path):
    wanted = "goal = 1\nplayers = 1\ntargets.score.mean = [25, 50]\n[tune]\n'cards.bonus.keep' = '2,50'"
    study = study_in(tmp_path, lines=wanted)
    done = tune(study, games=200, budget=5000, jit=False, jobs=1)
    assert done.met
    page = page_of(done)
    (changes,) = [block for block in page.sections[0].blocks if getattr(block, "title", "") == "Changes"]
    assert changes.rows == [["Bonus keep", 2, 50, "mine.csv, cell C5"]]
    assert any("mine.csv, cell C5" in line for line in tuning_lines(done))
    assert isinstance(page.opening[0], Notice)
    assert any("Art" in line for line in page.opening[0].warnings)

    rows = list(csv.reader(DECK.splitlines()))
    rows[5 - 1]["ABC".index("C")] = "50"
    edited = study_in(tmp_path, "\n".join(map(",".join, rows)), "goal = 1\nplayers = 1")
    assert edited.identity == done.best.study.identity

    # Runs with other bots get few games, and so are often unsettled.
    few = done.best.study.set({"bots": "random", "targets.score.mean": [35, 36]})
    unsettled = dict.fromkeys("abcde", run(few, games=20, jit=False))
    page = page_of(replace(done, other_bots=unsettled))
    assert [finding.severity for finding in page.findings].count("unsettled") == 5
    above = as_markdown(page, "charts")[0].partition("## What to change")[0]
    assert re.findall(r"^- \*\*(\w+): (.*?)\*\*", above, re.MULTILINE) == [
        ("Fine", "Every target is met with 1 change: Bonus keep 2 → 50.")
    ]


@pytest.mark.parametrize(
    ("deck", "lines", "key", "place"),
    [
        (DECK, "", "cards.tip.count", "mine.csv, cell D4"),
        (DECK, "", "cards.tip.gift", 'mine.csv, row 4, in a new column "gift"'),
        (DECK, "cards.tip.count = 5", "cards.tip.count", "study.toml, key cards.tip.count"),
        (DECK, "", "goal", "study.toml, key goal"),
        (DECK + "sun,Tip,1,2\n", "", "cards.tip.count", "mine.csv, cells D4 and D6, as their total"),
        (DECK + "sun,Tip,1,2\n", "", "cards.tip.keep", "mine.csv, cells C4 and C6"),
        ("name,keep\nTip,1\nBonus,2\n", "", "cards.tip.count", "mine.csv: one row for each copy, as row 2 is"),
    ],
)
def test_a_change_is_placed_where_it_takes_effect(tmp_path, deck, lines, key, place):
    assert places_of(study_in(tmp_path, deck, lines), key, 7) == {key: place}


def test_counts_that_a_decks_size_scales_are_set_in_the_study(tmp_path):
    assert places_of(study_in(tmp_path, lines="deck.size = 20"), "cards.tip.count", 7) == {
        "cards.tip.count": "study.toml, key cards.tip.count",
        "cards.bonus.count": "Nowhere: it follows from deck.size",
    }


def test_a_shipped_sheet_and_a_key_from_the_command_line_are_changed_by_set(tmp_path):
    assert places_of(load_study(RACE), "cards.hop.amount", 7) == {"cards.hop.amount": "--set cards.hop.amount=7"}
    assert places_of(load_study(study_in(tmp_path), {"goal": 9}), "goal", 7) == {"goal": "--set goal=7"}
