import json
import shutil

import pytest
from sweep_helpers import CUSTOM_GAME, edit, race_folder, untimed

from tabletune.analysis import InputError, compare, load_study, run
from tabletune.configs import SHEETS
from tabletune.reports.findings.differences import comparison_findings
from tabletune.reports.terminal.results import comparison_lines

RACE = "shapes-and-colors"


def said(done):
    return {finding.subject: finding for finding in comparison_findings(done)}


def test_each_side_is_its_own_run_and_the_difference_is_b_minus_a():
    done = compare("pig", vs={"goal": 50}, games=3000)
    assert untimed(done.a) == untimed(run("pig", games=3000))
    assert untimed(done.b) == untimed(run(load_study("pig", {"goal": 50}), games=3000))
    printed = json.loads(json.dumps(done.to_json(), allow_nan=False))["difference"]
    assert printed["turns"]["value"] == pytest.approx(done.b.value("turns.mean") - done.a.value("turns.mean"))
    assert printed["turns"]["high"] < 0
    assert set(printed["first_player_advantage"]) == {"value", "low", "high"}
    assert said(done)["rounds.mean"].text.startswith("B lowers the mean length in rounds. It goes from")


def test_a_comparison_is_identical_on_one_thread_and_two():
    one, two = (compare("pig", vs={"goal": 50, "komi": 3}, games=20_000, jobs=jobs) for jobs in (1, 2))
    assert untimed(one) == untimed(two)


def test_it_says_so_when_nothing_differs(tmp_path):
    done = compare(RACE, race_folder(tmp_path / "copy"), games=200)
    assert (done.changes, done.different) == ([], False)
    assert done.table[["difference", "low", "high"]].eq(0).all().all()
    assert "Nothing differs" in "\n".join(comparison_lines(done))
    assert compare("pig", vs={"goal": 100}, games=10).changes == []


def test_edited_cells_and_keys_are_listed_and_each_is_measured_alone(tmp_path):
    old, new = race_folder(tmp_path / "old"), race_folder(tmp_path / "new", "rules.hand_limit = 2")
    edit(new.with_name("deck.csv"), "Leap,4,no,move,8", "Leap,6,no,move,9")
    edit(new.with_name("deck.csv"), "Nap,3,no,skip,1,self,,\n", "Dash,2,no,move,12,self,,\n")
    done = compare(old, new)
    assert done.changes == [
        "rules.hand_limit: 5 → 2",
        "cards.leap.count: 4 → 6; cards.leap.amount: 8 → 9",
        "cards.nap: removed",
        "cards.dash: added, count 2",
    ]
    singles = [{"rules.hand_limit": 2}, {"cards.leap.count": 6, "cards.leap.amount": 9}, {"cards.nap.count": 0}]
    for alone, change in zip(done.alone, singles, strict=False):
        assert alone.difference["turns.mean"] == compare(old, vs=change).difference["turns.mean"]
    assert done.alone[3].difference.b.value("counters.played.dash") > 0


def test_an_edited_board_is_listed_by_its_cell(tmp_path):
    header, *rows = (SHEETS / "board.csv").read_text(encoding="utf-8").splitlines()
    for name, order in (("a.csv", rows), ("b.csv", [rows[1], rows[0], *rows[2:]])):
        (tmp_path / name).write_text("\n".join([header, *order]), encoding="utf-8")
    a, b = (load_study(RACE, {"board.file": str(tmp_path / name)}) for name in ("a.csv", "b.csv"))
    (change,) = compare(a, b, games=50).changes
    assert "b.csv row 2" in change
    assert "b.csv row 3" in change


def test_an_edit_that_is_valid_only_beside_another_is_listed_with_its_reason():
    done = compare(
        RACE, vs={"cards.shield.effect": "move", "cards.shield.amount": 2, "cards.shield.target": "self"}, games=50
    )
    assert any(one.error and one.difference is None for one in done.alone)
    assert "not valid alone" in "\n".join(comparison_lines(done))
    assert done.b.games == 50


@pytest.mark.parametrize(
    ("vs", "change"),
    [
        ({"players": 2}, "players: 4 → 2"),
        ({"bots": ["random"]}, "bots: balanced → random"),
        ({"rules.bump": False}, "rules.bump: true → false"),
        ({"max_rounds": 1}, "max_rounds: 300 → 1"),
    ],
)
def test_other_kinds_of_edit_are_named_and_measured(vs, change):
    done = compare(RACE, vs=vs, games=500)
    assert done.changes == [change]
    assert done.different
    assert change in "\n".join(comparison_lines(done))
    json.dumps(done.to_json(), allow_nan=False)


def test_a_key_that_changes_many_cells_is_one_edit_under_its_own_name():
    (change,) = compare(RACE, vs={"deck.size": 30}, games=10).changes
    assert change.startswith("deck.size = 30, so cards.hop.count: 7 → 4; ")


def test_an_edit_to_a_games_source_is_an_edit(tmp_path):
    for name in ("old", "new"):
        (tmp_path / name).mkdir()
        shutil.copy(CUSTOM_GAME, tmp_path / name / "game.py")
    edit(tmp_path / "new/game.py", "state.pips += face", "state.pips += face + 1")
    done = compare(tmp_path / "old/game.py", tmp_path / "new/game.py", games=60, jit=False)
    assert "source" in done.changes[0]
    assert done.difference.real == ["counters.pips"]


def test_two_seeds_are_played_as_one_and_it_says_so():
    done = compare("pig", load_study("pig", {"seed": 9, "komi": 1}), games=100)
    assert done.b.study.seed == 1
    assert "A's seed" in done.notes[0]


def test_a_saved_result_is_compared_as_it_was_after_its_sheet_is_edited(tmp_path):
    study = race_folder(tmp_path / "mine")
    before = run(study, out=tmp_path / "before")
    edit(study.with_name("deck.csv"), "Hop,7", "Hop,9")
    done = compare(tmp_path / "before", study)
    assert done.changes == ["cards.hop.count: 7 → 9"]
    assert untimed(done.a) == untimed(before)


def test_a_real_change_that_is_too_small_to_matter_is_called_small():
    finding = said(compare(RACE, vs={"clock.seconds_per_card": 11}, games=5000))["minutes.mean"]
    assert (finding.severity, "real but small" in finding.text) == ("fine", True)


def test_too_few_games_give_too_close_to_call_with_the_games_that_would_settle_it():
    finding = said(compare("pig", vs={"bot.hold.hold_at": 21}, games=300))["first_player_advantage"]
    assert finding.severity == "unsettled"
    assert "more games would settle it" in finding.text


def test_a_target_that_is_lost_comes_first():
    first = comparison_findings(compare(RACE, vs={"board.tiles": 30}, games=500))[0]
    assert (first.severity, first.subject) == ("problem", "minutes.p50")


def test_precision_is_of_the_difference_so_pairing_saves_games():
    done = compare("pig", vs={"komi": 1}, precision=0.005)
    assert all(done.difference[f"win_share.{seat}"].half_width <= 0.005 for seat in (1, 2))
    assert done.a.games < run("pig", precision=0.005).games / 4


def test_one_game_is_not_enough_to_call_anything():
    done = compare(RACE, vs={"board.tiles": 30}, games=1)
    assert not done.different
    assert "too close to call" in "\n".join(comparison_lines(done))


@pytest.mark.parametrize(
    ("b", "vs", "message"),
    [(None, None, "nothing to compare"), (RACE, None, "different games"), (None, {"goal": 0}, "--vs: goal is 0")],
)
def test_a_comparison_that_makes_no_sense_is_refused(b, vs, message):
    with pytest.raises(InputError, match=message):
        compare("pig", b, vs=vs)
