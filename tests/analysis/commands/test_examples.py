"""Examples beside a game in Python."""

from pathlib import Path

import pytest

from tabletune.analysis import InputError, check, load_study
from tabletune.analysis.commands.examples import run_examples
from tabletune.analysis.commands.init import init

PAGE = (Path(__file__).parents[3] / "docs" / "game-interface.md").read_text(encoding="utf-8")
EXAMPLE = "[[example]]" + PAGE.split("[[example]]")[1].split("```")[0]


@pytest.fixture(scope="module")
def harbor(tmp_path_factory):
    folder = tmp_path_factory.mktemp("harbor")
    init("custom", folder)
    return load_study(folder)


def beside(study, text):
    (study.folder / "game.examples.toml").write_text(text, encoding="utf-8")
    return study


def test_check_runs_the_manuals_example(harbor):
    assert "The example in game.examples.toml holds." in check(beside(harbor, EXAMPLE), games=1, jit=False).passed


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        ("score.1 = 2", "score.1 = 3", r"example 1 \(A guard stops a raid\): score.1 is 2, but 3 is expected"),
        ('["Watchtower", "Fish"]', '["Fish"]', "raids_stopped is 0, but 1 is expected"),
        ('["Spice", "Timber"]', '["Timber", "Spice"]', r'hand.2 is \["Fish", "Spice"\]'),
        ("turn = 2", "turn = 1", "turn is 2, but 1"),
        ("play Frigate", "play Fish", '"play Fish" is not legal. Seat 1 may: play Frigate'),
        ("given.hand.1", "given.hand.3", "hand.3 must be written as hand.1"),
        ("given.deck", "given.dek", 'no field of the state. Did you mean "deck"'),
        ('["Frigate"]', '["Frigat"]', 'Did you mean "Frigate"'),
        ("expect =", "expects =", "but an example has a name"),
        ("[[example]]", "[example]", r"only tables that start with \[\[example\]\]"),
        ("[[example]]", "[[example", "not valid TOML"),
    ],
)
def test_an_example_that_fails_says_why(harbor, old, new, said):
    assert old in EXAMPLE
    with pytest.raises(InputError, match=said):
        run_examples(beside(harbor, EXAMPLE.replace(old, new)))
