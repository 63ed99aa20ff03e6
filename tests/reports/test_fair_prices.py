"""Fair prices, against a game in which the right ones are known."""

import math
from types import SimpleNamespace

import pytest
from fix_helpers import STALL, prices_of, short_survey

from tabletune.analysis.experiments.items import too_strong
from tabletune.analysis.results.card_list import CardList, card_list_of
from tabletune.analysis.stats.estimates import Estimate
from tabletune.reports.pages.card_table import card_table, cards_json

pytestmark = pytest.mark.slow

VALUES = {"Apple": 10, "Basket": 15, "Candle": 20, "Drum": 25}
GAMES = {"games": 30_000, "bots": ["sensible"]}


def assert_right(fair, value):
    """Two thirds of 15 is on the limit itself. A large gain also wins a little less than in proportion."""
    assert fair.high == value
    assert math.floor(2 * value / 3) <= fair.low <= math.floor(2 * value / 3) + 1


def table_of(survey, prices):
    table, _ = card_table(survey, card_list_of(survey.study), prices)
    return {row[0].text: dict(zip(table.headings, row, strict=True)) for row in table.cells}


def test_each_range_runs_from_two_thirds_of_the_value_to_all_of_it():
    survey = short_survey(STALL, GAMES)
    prices = prices_of(survey)
    for name, value in VALUES.items():
        assert_right(prices[name], value)
        assert prices[name].standing == "fair"
    apple = next(card for card in cards_json(survey, prices) if card["name"] == "Apple")
    assert (apple["price"], apple["fair_price"]["low"], apple["fair_price"]["high"]) == (8, 7, 10)
    assert table_of(survey, prices)["Apple"]["Fair price"].text.endswith("7 to 10")


@pytest.mark.parametrize(("price", "standing"), [(4, "must-buy"), (30, "ignored")])
def test_the_range_is_the_same_from_a_price_outside_it(price, standing):
    survey = short_survey(STALL, GAMES | {"wares.apple.price": price})
    prices = prices_of(survey)
    assert (prices["Apple"].low, prices["Apple"].high, prices["Apple"].standing) == (7, 10, standing)
    cell = table_of(survey, prices)["Apple"]["Fair price"]
    assert cell.marked
    assert cell.aside.endswith(f"{standing} today")


def test_a_ware_that_no_price_sells_has_no_fair_price():
    survey = short_survey(STALL, GAMES | {"wares.apple.value": 0, "games": 3000})
    prices = prices_of(survey)
    assert (prices["Apple"].low, prices["Apple"].high) == (None, None)
    cell = table_of(survey, prices)["Apple"]["Fair price"]
    assert (cell.text, cell.aside) == ("none", "ignored even at 1")


def test_wares_that_are_hardly_bought_are_ignored_even_where_most_are():
    survey = short_survey(STALL, GAMES | {"games": 200})
    card_list, uses = card_list_of(survey.study), {"Apple": 6, "Basket": 0.01, "Candle": 0.01, "Drum": 0.02}
    seldom = SimpleNamespace(rows=card_list.rows, uses=lambda _, name: Estimate(*[uses[name]] * 3))
    assert uses["Drum"] < CardList.ignored_below(seldom, survey.headline, "Drum") <= 0.25


def test_bots_that_buy_at_any_price_do_not_make_any_price_fair():
    """Each coin over the value costs an eager player about 2 points of win chance."""
    apple = prices_of(short_survey(STALL, GAMES | {"bots": ["eager"], "games": 10_000}))["Apple"]
    assert (apple.high, apple.tried[11].standing) == (10, "a poor buy")


@pytest.mark.trial
def test_with_the_learner_the_ends_match_a_sweep_that_trains_afresh_at_each_price():
    """A ware is offered 6 times a game, and is ignored if it is taken a fifth as often."""
    learner = {"games": 30_000, "bots": ["learner"], "bot.learner.games": 40_000}
    fair = prices_of(short_survey(STALL, learner))["Apple"]
    swept = []
    for price in range(5, 14):
        survey = short_survey(STALL, learner | {"wares.apple.price": price})
        use = card_list_of(survey.study).uses(survey.headline, "Apple").value
        worth = next(item.worth for item in survey.items if item.name == "Apple")
        if use >= 6 / 5 and worth.value > -0.01 and "Apple" not in too_strong(survey.items):
            swept.append(price)
    print(fair.low, fair.high, swept)
    assert abs(fair.low - min(swept)) <= 1
    assert abs(fair.high - max(swept)) <= 1
    assert abs(fair.low - 7) <= 1
    assert abs(fair.high - 10) <= 1
