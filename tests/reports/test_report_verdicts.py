"""Planted faults come first, and a fair game is called fair."""

import pytest
from report_helpers import MAZE, RACE, RAFFLE, about, findings, quoted, survey_of, write_deck

from tabletune.analysis import load_study, run
from tabletune.analysis.experiments import budget
from tabletune.analysis.experiments.items import strengths, too_strong
from tabletune.analysis.experiments.survey import Survey
from tabletune.analysis.results.card_list import card_list_of
from tabletune.configs import SHEETS
from tabletune.reports.findings.items import stops_at
from tabletune.reports.pages.balance import findings_of

pytestmark = pytest.mark.slow


def with_row(folder, sheet, row):
    path = folder / sheet
    path.write_text((SHEETS / sheet).read_text(encoding="utf-8") + row + "\n", encoding="utf-8")
    return str(path)


@pytest.fixture
def without_side_experiments(monkeypatch):
    """These take half of the time, and their findings are never problems, so they cannot come first."""
    for experiment in ("rulings", "other_bots", "ladder", "tournament"):
        monkeypatch.delitem(budget._CLAIMS, experiment)


def seeds_from(known):
    """Twelve seeds to search. One that is known to serve comes first, and the rest are for when play changes."""
    return sorted(range(1, 13), key=lambda seed: seed != known)


def assert_first(found, subject, words):
    assert (found[0].severity, found[0].subject) == ("problem", subject), [one.text for one in found[:3]]
    assert words in found[0].text


@pytest.mark.parametrize(("copies", "tiles", "switches"), [(2, 110, 2), (1, 60, 0)])
def test_a_card_that_moves_very_far(tmp_path, without_side_experiments, copies, tiles, switches):
    """A Switch that is held to the end gives more than 60 tiles do, so beside it the card must go further."""
    deck = with_row(tmp_path, "deck.csv", f"Rocket,{copies},no,move,{tiles},self,,")
    found = findings(RACE, games=4000, **{"deck.file": deck, "cards.switch.count": switches})
    assert_first(found, "cards.rocket", "Rocket is too strong")


@pytest.mark.trial
def test_one_such_card_outranks_the_decks_two_switches(tmp_path, without_side_experiments):
    deck = with_row(tmp_path, "deck.csv", "Rocket,1,no,move,110,self,,")
    found = findings(RACE, "standard", games=30_000, **{"deck.file": deck})
    assert_first(found, "cards.rocket", "Rocket is too strong")
    assert about(found, "cards.switch", "is too strong").severity == "problem"


def test_a_card_that_may_be_too_strong_is_named_beside_one_that_surely_is(tmp_path, without_side_experiments):
    deck = with_row(tmp_path, "deck.csv", "Rocket,1,no,move,60,self,,")
    # At so few games both cards are on the edge of being sure, so some seed soon leaves only the Rocket in doubt.
    surveys = (survey_of(RACE, games=3000, seed=seed, **{"deck.file": deck}) for seed in seeds_from(2))
    found = findings_of(next(survey for survey in surveys if list(too_strong(survey.items)) == ["Switch"]))
    assert about(found, "cards.switch", "is too strong").severity == "problem"
    assert about(found, "cards.rocket", "may be too strong").severity == "unsettled"


def test_every_card_that_may_be_too_strong_is_named(tmp_path, without_side_experiments):
    deck = with_row(tmp_path, "deck.csv", "Rocket,1,no,move,60,self,,")
    surveys = (survey_of(RACE, games=1000, seed=seed, **{"deck.file": deck}) for seed in seeds_from(7))
    survey = next(s for s in surveys if not too_strong(s.items) and {"Rocket", "Switch"} <= looks_too_strong(s))
    (doubt,) = [finding.text for finding in findings_of(survey) if "may be too strong" in finding.text]
    assert "Rocket" in doubt
    assert "Switch" in doubt


def looks_too_strong(survey):
    return {name for name, times in strengths(survey.items).items() if times.value > survey.items[0].limit}


def test_a_board_three_times_too_long():
    assert_first(findings(RACE, games=500, **{"board.tiles": 432}), "minutes.p50", "runs too long")


@pytest.mark.parametrize("item", ["rotate", "move_3", "level_2"])
def test_an_item_priced_20(item):
    assert_first(findings(MAZE, games=500, **{f"items.{item}.price": 20}), f"items.{item}", "price of 20")


@pytest.mark.trial
def test_a_nearly_free_move_9(tmp_path, without_side_experiments):
    shop = with_row(tmp_path, "shop.csv", "Move 9,movement,1,0,1,0,move,9,")
    assert_first(findings(MAZE, "standard", games=2000, **{"shop.file": shop}), "items.move_9", "Move 9 is too strong")


def test_a_bonus_of_30_coins_for_seat_2():
    found = findings(MAZE, games=500, **{"income.second_player_bonus": 30})
    assert_first(found, "seat_gap", "Going second is an advantage")


@pytest.mark.parametrize("runs", [1, pytest.param(40, marks=pytest.mark.trial)])
def test_a_fair_game_with_50_cards_is_rarely_accused(runs):
    """With few games, so that noise is larger than the least effects that matter, and those hide nothing."""
    accused = 0
    for seed in range(runs):
        survey = survey_of(RAFFLE, games=600, seed=seed)
        assert sum(item.worth.value != 0 for item in survey.items) > 25, "most cards should change who wins"
        unfair = ("seat_gap", "roles", "matchups", "cards", "players")
        accused += any(
            (one.severity in ("problem", "watch") and one.subject.startswith(unfair)) or "the balance" in one.text
            for one in findings_of(survey)
        )
    assert accused <= runs / 20


def test_the_same_game_is_accused_once_a_card_and_a_role_are_unfair():
    found = findings(RAFFLE, games=3000, edge=12, **{"cards.ticket_2.keep": 60})
    assert {one.subject for one in found if one.severity == "problem"} == {"roles.heron", "cards.ticket_2"}


@pytest.mark.parametrize("settings", [{"players": 1, "goal": 80}, {"together": True, "goal": 130}])
def test_a_game_without_rivals_gets_its_chance_of_winning_and_no_talk_of_leads(settings):
    survey = survey_of(RAFFLE, games=200, **settings, **{"deck.size": 5})
    found = findings_of(survey)
    ((wins, *_),) = quoted(about(found, "win_rate.1", "not always").text)
    assert wins == pytest.approx(100 * survey.headline.value("win_rate.1"), abs=0.5)
    assert not [one for one in found if one.subject in ("comeback", "seat_gap")]


def test_a_card_that_does_nothing_is_dead_and_a_weak_one_is_not(tmp_path):
    deck = write_deck(tmp_path / "deck.csv", {"Blank": 0, "Step": 1, "Hop": 3})
    found = findings(RACE, games=300, **{"deck.file": deck})
    assert [one.subject for one in found if "is dead" in one.text] == ["cards.blank"]


def test_cards_that_are_equally_strong_are_not_too_strong(tmp_path):
    deck = write_deck(tmp_path / "deck.csv", dict.fromkeys("ABCD", 20))
    survey = survey_of(RACE, games=1500, **{"deck.file": deck})
    assert all(item.worth.low > 0.01 for item in survey.items)
    assert not [one for one in findings_of(survey) if "is too strong" in one.text]


def test_too_few_games_are_said_to_be_too_few():
    found = findings(RACE, games=60)
    assert about(found, "cards", "Too few games").severity == about(found, "seat_gap").severity == "unsettled"
    assert not [one for one in found if one.severity == "problem"]


def test_when_no_game_finishes_that_comes_first_and_nothing_is_called_fair():
    found = findings(RACE, games=100, max_rounds=1, **{"board.tiles": 2000})
    assert_first(found, "unfinished", "No game finished")
    assert not [one for one in found if one.severity == "fine" and one.subject in ("seat_gap", "minutes.p50", "cards")]


def test_a_target_missed_at_another_count_is_a_problem_only_if_the_study_names_that_count():
    settings = {"rules.cards": False, "deck.size": 1, "targets.minutes.p50": [30, 60]}
    assert about(findings(RACE, games=200, **settings), "players", "length misses").severity == "watch"
    found = findings(RACE, games=200, **settings, **{"targets.for_players": [2, 4]})
    assert_first(found, "minutes.p50", "With 2 players, the game is over too soon")


@pytest.mark.trial
def test_bots_stop_buying_at_the_price_that_the_report_names():
    survey = survey_of(MAZE, "deep", games=60, **{"bot.search.playouts": 1})
    card_list = card_list_of(load_study(MAZE))
    stops = {name: stops_at(curve, card_list, name) for name, curve in survey.prices.items()}
    assert set(stops) == set(card_list.rows)
    assert any(stops.values())
    for name, stop in stops.items():
        bought = {price: card_list.uses(result, name).value for price, result in survey.prices[name].items()}
        assert all(times < 0.02 for price, times in bought.items() if stop and price >= stop)
        assert all(bought[price] >= 0.02 for price in [p for p in bought if not stop or p < stop][-1:])
    assert "search" in survey.ladder


@pytest.mark.parametrize(
    ("settings", "subject", "lead"),
    [
        ({"goal": 10, "targets.seat_gap": [0, 0.9]}, "seat_gap", "The seats differ, but the target allows it."),
        ({"targets.seat_gap": [0.5, 0.9]}, "seat_gap", "The seats are more even than the target asks."),
        ({"max_rounds": 8, "targets.unfinished": [0, 0.9]}, "unfinished", "Some games never finish, but the target"),
        ({"max_rounds": 15, "targets.unfinished": [0.5, 0.9]}, "unfinished", "More games finish than the target"),
    ],
)
def test_an_unusual_target_does_not_make_a_verdict_untrue(settings, subject, lead):
    assert about(findings_of(Survey(run(load_study("pig", settings), games=2000))), subject).lead.startswith(lead)
