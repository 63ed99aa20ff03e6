"""Games and decks in words keep their meaning, and what was stored of them opens. `frozen_words` is never edited."""

import json
import math
import shutil
from pathlib import Path

import pytest
from test_frozen_release import differences, equal

from tabletune.analysis import load_results, load_study, run
from tabletune.analysis.commands.tournament import play_matches
from tabletune.analysis.runner.runner import Runner
from tabletune.analysis.stats.estimates import Z
from tabletune.workbench.files.draft import Draft
from tabletune.workbench.worker.learners import InHand, in_hand

FROZEN = Path(__file__).with_name("frozen_words")
FIGURES = json.loads((FROZEN / "figures.json").read_text(encoding="utf-8"))


@pytest.fixture
def frozen(tmp_path):
    return Path(shutil.copytree(FROZEN, tmp_path / "frozen")).resolve()


@pytest.mark.slow
@pytest.mark.parametrize("game", FIGURES["random_play"])
def test_random_play_gives_the_figures_that_it_did(game):
    now = run(load_study(FROZEN / game / "study.toml", {"bots": ["random"], "seed": 6}), games=4000)
    for metric, then in FIGURES["random_play"][game].items():
        standard_error = math.hypot((then["high"] - then["low"]) / 2, now[metric].half_width) / Z
        assert abs(now.value(metric) - then["value"]) <= 4 * standard_error, metric


def test_a_result_folder_with_a_learner_opens_with_its_figures(frozen):
    assert list(differences(FIGURES["results"], load_results(frozen / "results").to_json(), equal)) == []


def test_a_workbenchs_history_and_draft_open(frozen):
    draft = Draft(frozen / "bench" / "study.toml")
    first, second = draft.history.versions
    assert (draft.history.damaged, second.note, second.games) == ([], "A longer game", 500)
    texts = [one.text("rules.md") for one in (*map(draft.history.snapshot, (first, second)), draft.snapshot)]
    assert all(f"goal = {goal}" in text for goal, text in zip((40, 45, 50), texts, strict=True))


@pytest.mark.slow
def test_a_stored_learner_still_plays_well(frozen):
    path = frozen / "bench" / "study.toml"
    study = load_study(path)
    with Runner() as runner:
        runner.teacher = InHand(runner, in_hand(Draft(path).snapshot, study))
        assert play_matches(runner, study, ["learner", "careful"], 2000).matrix["learner"]["careful"].low > 0.55
