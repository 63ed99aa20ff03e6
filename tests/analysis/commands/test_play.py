"""A person in one seat plays the game that a run would, and no screen depends on what that seat cannot see."""

import random
import re
from dataclasses import replace
from pathlib import Path

import pytest
from engine_toys import TOYS, toy

from tabletune.analysis import load_study
from tabletune.analysis.commands.perspective import Perspective
from tabletune.analysis.commands.play import Match
from tabletune.reports.terminal.play import screen_lines
from tabletune.sim import GameError, InputError, Secret, deal_card, move_all, shuffle_zone
from tabletune.sim.engine.kernel import Mode
from tabletune.sim.engine.stepper import Stepper
from tabletune.sim.games.stacking_maze.grid import PROTECTED, beside

RELEASED_HARBOR = Path(__file__).parents[2] / "compatibility" / "frozen" / "harbor"
HARBOR = Path(__file__).parents[3] / "configs" / "custom"
RACE, MAZE = "shapes-and-colors", "stacking-maze"


def screen(match):
    return [*screen_lines(match), *(option.label for option in ([] if match.ending else match.options()))]


def screens(match, most=1000, seed=0):
    """Those of a person who plays at random."""
    chance, seen = random.Random(seed), [screen(match)]
    while not match.ending and len(seen) < most:
        match.take(chance.choice(match.options()).action)
        seen.append(screen(match))
    return seen


def changed_safe(tmp_path, line, **settings):
    source = (TOYS / "safe.py").read_text(encoding="utf-8")
    path = tmp_path / "changed_safe.py"
    imports = "from dataclasses import replace\nfrom tabletune.sim import Bot, Secret\n"
    path.write_text(f"{imports}{source}\nGAME = replace(GAME, {line})\n", encoding="utf-8")
    return load_study(path, settings)


def screens_that_change_with_a_redeal(simulator, number, decisions):
    """Of the deciding seat's tables and actions, in a game that the bots play."""
    stepper, twin, changed = Stepper(simulator, number), Stepper(simulator, number), 0
    views = [Perspective(simulator, number, seat) for seat in range(simulator.players)]
    stepper.start()
    for decision in range(decisions):
        if stepper.state.over:
            break
        twin.redeal_from(stepper, 100 + decision)
        view = views[stepper.state.seat]
        real, redealt = ((view.table(one), view.options(one, sorted(one.legal()))) for one in (stepper, twin))
        changed += real != redealt
        stepper.step(stepper.choice())
    return changed


@pytest.mark.parametrize(
    ("name", "settings", "games", "decisions"),
    [
        (RACE, {"bots": "toddler"}, 4, 150),
        (RACE, {"players": 2, "bots": "hoarder", "rules.secrets_after_roll": True}, 3, 150),
        (MAZE, {}, 1, 150),
        (RELEASED_HARBOR, {}, 2, 8),
        (HARBOR, {}, 2, 8),
        (TOYS / "market.py", {}, 1, 25),
        (TOYS / "masks.py", {}, 2, 12),
    ],
)
def test_no_table_or_action_changes_when_the_hidden_is_redealt(name, settings, games, decisions):
    simulator = load_study(name, settings).simulator()
    assert [screens_that_change_with_a_redeal(simulator, number, decisions) for number in range(games)] == [0] * games


@pytest.mark.parametrize(("name", "decisions"), [(RACE, 100), (MAZE, 5)])
def test_that_check_finds_a_view_that_shows_everything(name, decisions):
    simulator = load_study(name).simulator()
    show = simulator.game.show
    simulator.game = replace(simulator.game, view=lambda state, design, labels, seat: show(state, design, labels))
    assert screens_that_change_with_a_redeal(simulator, 0, decisions) > 0


def test_the_race_names_no_card_that_is_in_a_rivals_hand():
    simulator, hidden_draws, hidden_steals = load_study(RACE).simulator(), 0, 0
    names = simulator.labels["cards"]
    for number in range(8):
        stepper, views = Stepper(simulator, number), [Perspective(simulator, number, seat) for seat in range(4)]
        stepper.start()
        while not stepper.state.over:
            events = stepper.step(stepper.choice())
            face_up = {event.fields["card"] for event in events if event.name in ("play", "discard")}
            for seat, view in enumerate(views, 1):
                own = {e.fields.get("card") for e in events if seat in (e.fields.get("seat"), e.fields.get("target"))}
                told = " ".join(f"{event.text} {event.fields}" for event in view.told(events))
                assert {name for name in names if re.search(rf"\b{name}\b", told)} <= face_up | own
                hidden_draws += "keeps it secret" in told
                hidden_steals += "takes a card" in told
    assert hidden_draws > 0 and hidden_steals > 0


@pytest.mark.parametrize("seat", [1, 2])
def test_the_maze_looks_the_same_wherever_your_keys_are_hidden(seat, monkeypatch):
    study, choice, seen = load_study(MAZE, {"bots": "random"}), Stepper.choice, []
    design, searched = study.simulator().design, PROTECTED | beside(PROTECTED)
    out_of_sight = [number for number in range(design.hidings) if not design.hiding[number] & searched]
    for hiding in (out_of_sight[0], out_of_sight[-1]):

        def hide_there(stepper, hiding=hiding):
            usual = choice(stepper)
            return stepper.legal()[hiding] if stepper.state.hidings_made < 2 else usual

        monkeypatch.setattr(Stepper, "choice", hide_there)
        match, shown = Match(study, seat=seat), []
        for _ in range(6):  # it hides, and then ends each turn where it stands
            shown.append(screen(match))
            match.take(match.options()[0].action)
        seen.append((shown, match._stepper.state.keys[seat - 1], match._stepper.state.revealed[seat - 1]))
    (first, first_keys, first_found), (second, second_keys, second_found) = seen
    assert first_keys != second_keys and first_found == second_found
    assert first == second


@pytest.mark.parametrize("line", ["title='Safe'", "show=None"])
def test_a_game_that_declares_nothing_keeps_its_secret(tmp_path, line):
    odd, even = (screens(Match(changed_safe(tmp_path, line, number=number))) for number in (777, 482))
    assert odd == even
    assert ("\nyour safe: 555" if "show" in line else "\nThe safes hold 555 and ?.") in odd[0]
    assert odd[0][-3:] == [f"guesses {guess}, and it is ?" for guess in range(3)]


def test_a_secret_is_told_only_to_the_seats_that_it_names(tmp_path):
    study = changed_safe(tmp_path, "secrets={'lock': Secret('{who:seat} locks', ['who']), 'guess': Secret()}")
    told = [[event.text for event in Match(study, seat=seat).events if event.name != "turn"] for seat in (1, 2)]
    assert told == [["Seat 2 locks"], ["Seat 2 locks up 777"]]


@pytest.mark.parametrize(
    ("secrets", "told"),
    [
        (["lock"], "secrets must be a dict"),
        ({"lokc": Secret()}, 'has "lokc", but events does not. Did you mean'),
        ({"lock": Secret(seen_by="who")}, "needs a list"),
        ({"lock": Secret(seen_by=["number"])}, r"has no \{number:seat\}"),
        ({"lock": Secret("{whom:seat} locks")}, 'has the field "whom"'),
        ({"lock": Secret("{who locks")}, "braces"),
    ],
)
def test_a_faulty_secret_is_refused(secrets, told):
    with pytest.raises(GameError, match=told):
        replace(toy("safe").game, secrets=secrets)


def test_a_game_with_zones_shows_them_and_names_its_actions():
    match = Match(load_study(HARBOR), seat=2)
    rivals, own = re.findall(r"hand: (.*)", match.table())
    assert rivals == "3 unseen"
    assert {option.label for option in match.options()} == {f"play {name}" for name in re.findall(r"[A-Z]\w+", own)}
    assert any(event.text.startswith("Seat 1 plays ") for event in match.events)


@pytest.mark.parametrize("number", range(3))
def test_harbor_looks_the_same_whatever_the_rival_holds_and_however_the_deck_lies(number):
    """The hidden cards are changed by ordinary moves, so that this does not rest on the redeal."""
    simulator = load_study(HARBOR).simulator()
    stepper, shown, hidden = Stepper(simulator, number), [], set()
    stepper.start()
    for _ in range(3 + number):
        stepper.step(stepper.choice())
    state, view = stepper.state, Perspective(simulator, number, stepper.state.seat)
    for _ in range(4):
        shown.append((view.table(stepper), view.options(stepper, stepper.legal())))
        hidden.add(stepper.zones())
        move_all(state, state.hand[1 - state.seat], state.deck)
        shuffle_zone(state, state.deck)
        for _ in range(3):
            deal_card(state, state.deck, state.hand[1 - state.seat])
    assert shown == shown[:1] * 4
    assert len(hidden) > 1


def test_a_released_card_game_has_its_actions_named_by_their_cards():
    match = Match(load_study(RELEASED_HARBOR))
    names, state = match._simulator.labels["cards"], match._stepper.state
    assert [option.parts[1] for option in match.options()] == [f"{names[card]}," for card in state.hand[0]]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "settings", "jit"),
    [
        (RACE, {"bots": ["toddler", "balanced", "bully", "random"]}, False),
        ("connect-four", {"bots": "quick", "bot.quick": {"base": "search", "playouts": 5}}, False),
        ("connect-four", {"bots": "quick", "bot.quick": {"base": "search", "playouts": 200}}, True),
    ],
)
def test_a_person_who_plays_as_the_bot_did_gets_the_game_of_the_run(name, settings, jit):
    study = load_study(name, settings)
    actions = study.simulator().record(3, Mode(jit=jit))[1].tolist()
    match = Match(study, seat=2, game=3, jit=jit)
    while not match.ending:
        match.take(actions[len(match._actions)])
    assert match._actions == actions


def test_undo_restores_the_screen_and_the_bots_minds():
    match = Match(load_study(RACE, {"bots": "toddler"}), seat=3)
    first = screens(match)
    assert match.ending.winners
    for earlier in reversed(first[-4:-1]):
        assert match.undo()
        assert screen(match) == earlier
    while match.undo():
        pass
    assert screens(match) == first


def test_an_action_that_is_not_offered_is_refused():
    with pytest.raises(InputError, match="not one of the options"):
        Match(toy("safe")).take(99)


def test_a_fault_in_a_view_is_told_with_its_line(tmp_path):
    match = Match(changed_safe(tmp_path, "view=lambda state, design, labels, seat: state.vault"))
    with pytest.raises(GameError, match=r"(?s)Game 0 failed: AttributeError.*changed_safe.py, line"):
        match.table()


def test_a_bot_that_cheats_is_stopped(tmp_path):
    study = changed_safe(tmp_path, "bots={'wild': Bot(lambda state, design, bot: 99)}")
    with pytest.raises(GameError, match="the bot wild chose an action that legal"):
        Match(study, seat=2)
