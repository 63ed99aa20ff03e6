"""Each shortcut of the assembler and of the questions plays the same games as the long way round."""

import dis
import shutil

import pytest
from rules_files import listed, rows_of, rules_of, study_in

from tabletune.configs import TEMPLATES, templates
from tabletune.sim.engine.compiler.refusals import instructions
from tabletune.sim.engine.compiler.specialise import reached_from
from tabletune.sim.engine.kernel import Mode
from tabletune.sim.engine.language.instructions import Writer
from tabletune.sim.engine.stepper import Stepper
from tabletune.sim.rulebook.assembling.moving import Moving
from tabletune.sim.rulebook.assembling.programs import Programs
from tabletune.sim.rulebook.playing import questions, rules
from tabletune.sim.rulebook.playing.state import RICH

SEARCHING_EVERY_OPTION = {
    questions._options_before: lambda state, rows: 0,
    questions.may_offer: lambda state, design, rows: 1,
    questions.may_ask_to: lambda state, design, verb: 1,
    questions._within_means: questions._priced_singly,
}


def _interrupts(function):
    stores = (one for reached in reached_from([function]).copies for one in instructions(reached.__code__))
    return any(one.opcode == dis.opmap["STORE_ATTR"] and one.argval in ("frame", "question", "over") for one in stores)


def test_only_the_functions_listed_so_can_interrupt_a_program():
    assert [function.__name__ for function in rules.QUIET if _interrupts(function)] == []
    assert all(map(_interrupts, rules.INTERRUPTING))


def _games(study, bot):
    return study.set({"bots": [bot]}).simulator().play(0, 100, whole_rows=True).rows.tolist()


@pytest.mark.parametrize("template", templates())
def test_a_template_plays_the_same_without_the_assemblers_shortcuts(tmp_path, monkeypatch, template):
    study = listed(template)
    bots = [study.values["bots"][0], "random"]
    quick = [_games(study, bot) for bot in bots]
    monkeypatch.setattr(Writer, "_landing", lambda *given: given[1])
    monkeypatch.setattr(Writer, "_test_of", lambda *given: None)
    monkeypatch.setattr(Programs, "_is_plain_points", lambda *given: False)
    monkeypatch.setattr(Moving, "_quickly", lambda *given: False)
    shutil.copytree(TEMPLATES / template, tmp_path / "game")
    with (tmp_path / "game" / "rules.md").open("a", encoding="utf-8") as file:
        file.write("\n> So that it is assembled afresh.\n")
    slow = listed(template, folder=tmp_path / "game")
    assert (slow.simulator().design.programs.code != study.simulator().design.programs.code).any()
    assert [_games(slow, bot) for bot in bots] == quick


def _story(simulator, replacements):
    stepper = Stepper(simulator, 0, replacements)
    events = stepper.start()
    while not stepper.state.over and stepper.state.turns < 24:
        events += stepper.step(stepper.choice())
    return [event.text for event in events]


@pytest.mark.parametrize(
    ("template", "changes"),
    [
        ("deck-builder", {"bots": ["library", "hag"]}),
        ("deck-builder", {"cards.penny.n1": RICH // 3, "cards.castle.cost": RICH + 1, "cards.crown.cost": RICH}),
        ("market-row", {}),
        ("duel", {}),
    ],
)
def test_a_bot_chooses_as_if_it_looked_at_every_option(template, changes):
    simulator = listed(template, changes).simulator()
    assert _story(simulator, {}) == _story(simulator, SEARCHING_EVERY_OPTION)


@pytest.mark.parametrize("idle", [58, 62, 125])
def test_cards_past_the_64th_row_play_as_they_do_before_it(tmp_path, idle):
    folder = TEMPLATES / "deck-builder"
    toml = (folder / "study.toml").read_text(encoding="utf-8").replace('game = "rules.md"', "")
    toml = toml.replace('bots = ["learner"]', 'bots = ["library"]')
    cards = [{"name": f"Idle {row}", "count": 0} for row in range(idle)] + rows_of(folder / "cards.csv")
    long, short = study_in(tmp_path, rules_of("deck-builder"), cards, toml), listed("deck-builder")
    for bot in ("library", "random"):
        ours, theirs = (study.set({"bots": [bot]}).simulator().play(0, 100).rows for study in (long, short))
        assert ours.tolist() == theirs.tolist()
    assert long.simulator().play(0, 1, Mode(jit=False)).rows.tolist() == short.simulator().play(0, 1).rows.tolist()
