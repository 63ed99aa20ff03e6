"""The figures that verdicts quote, worked out again from the tables of separate runs."""

import numpy as np
import pandas as pd
import pytest
from report_helpers import RACE, about, quoted, survey_of
from scipy import stats

from tabletune.analysis import Estimate, load_study, replay, run
from tabletune.analysis.experiments.survey import Survey
from tabletune.reports import words
from tabletune.reports.pages.balance import findings_of

GAMES = 4000


@pytest.fixture(scope="module")
def survey():
    return survey_of(RACE, games=GAMES)


@pytest.fixture(scope="module")
def found(survey):
    return findings_of(survey)


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """The per-game table of a run with some settings."""
    path = tmp_path_factory.mktemp("tables") / "games.parquet"

    def table(settings):
        run(load_study(RACE, settings), games=GAMES, per_game=path)
        games = pd.read_parquet(path)
        path.unlink()
        return games

    return table


@pytest.fixture(scope="module")
def games(played):
    return played({})


def agrees(figure, value, interval=None):
    said, low, high, digit = figure
    assert abs(said - value) <= digit * 0.501
    assert low <= value <= high
    if interval is not None:
        assert (low, high) == pytest.approx(interval, abs=digit * 1.05)


def agrees_with_mean(figure, values, scale=1):
    values = scale * np.asarray(values, float)
    agrees(figure, values.mean(), stats.t.interval(0.95, len(values) - 1, values.mean(), stats.sem(values)))


def agrees_with_share(figure, flags):
    interval = stats.binomtest(int(flags.sum()), len(flags)).proportion_ci(method="wilson")
    agrees(figure, 100 * flags.mean(), (100 * interval.low, 100 * interval.high))


def percentile(games, share):
    return np.quantile(games["minutes"], share, method="inverted_cdf")


def wins_of(games, bot):
    return sum(games[f"win_share.{seat}"] * (games[f"bot.{seat}"] == bot) for seat in range(1, 5))


def test_length(found, games):
    typical, long = quoted(about(found, "minutes.p50").text)
    agrees(typical, percentile(games, 0.5))
    agrees(long, percentile(games, 0.95))


def test_seats(tmp_path):
    """On enough games for the gap to be clear."""
    result = run(RACE, games=30_000, per_game=tmp_path / "games.parquet")
    text, games = about(findings_of(Survey(result)), "seat_gap").text, pd.read_parquet(tmp_path / "games.parquet")
    wins = games["winner"].value_counts()
    best, worst, gap = quoted(text)
    assert f"Seat {wins.index[0]} wins" in text
    assert f"seat {wins.index[-1]} wins" in text
    agrees_with_share(best, games["winner"] == wins.index[0])
    agrees_with_share(worst, games["winner"] == wins.index[-1])
    agrees(gap, 100 * (wins.max() - wins.min()) / result.games)


def test_boards(found, games):
    text = about(found, "board").text
    means = games.groupby("board", observed=True)["minutes"].mean()
    assert text.index(means.idxmin()) < text.index(means.idxmax())
    for figure, board in zip(quoted(text), (means.idxmin(), means.idxmax()), strict=True):
        agrees_with_mean(figure, games["minutes"][games["board"] == board])


def test_drama(found, games):
    comebacks, changes = quoted(about(found, "comeback").text)
    agrees_with_share(comebacks, games["comeback"])
    agrees_with_mean(changes, games["lead_changes"])


def test_player_counts(found, played):
    text = about(found, "players", "The length misses its target with 2 and 6 players").text
    for figure, players in zip(quoted(text), (2, 6), strict=True):
        agrees(figure, percentile(played({"players": players}), 0.5))


def test_a_strong_cards_worth_is_the_paired_loss_of_a_barred_player(found, played):
    table = {"bot.me.base": "balanced", "bots": ["me", "balanced", "balanced", "balanced"]}
    loss = wins_of(played(table), "me") - wins_of(played(table | {"bot.me.without": "Switch"}), "me")
    agrees_with_mean(quoted(about(found, "cards.switch").text)[0], loss, 100)


def test_what_removing_a_card_does_to_the_length(found, played):
    finding = about(found, "cards", "the pace")
    name = finding.lead.replace(",", " ").split()[0]
    table = {"bot.me.base": "balanced", "bots": ["me", "balanced", "balanced", "balanced"]}
    change = played(table | {f"cards.{name.lower()}.count": 0})["minutes"] - played(table)["minutes"]
    assert f"{'longer' if change.mean() > 0 else 'shorter'} without {name}" in finding.text
    agrees_with_mean(quoted(finding.text)[0], change * np.sign(change.mean()))


def test_skill(found, played):
    for figure, bot in zip(quoted(about(found, "bots", "Choices matter").text), ("random", "balanced"), strict=True):
        games = played({"bot.me.base": bot, "bots": ["me", "balanced", "balanced", "balanced"]})
        agrees_with_share(figure, wins_of(games, "me"))


def test_other_readings_of_movement(found, played):
    text = about(found, "assumptions", "verdict on the length").text
    assert text.index("rules.movement = any") < text.index("rules.movement = next")
    for figure, movement in zip(quoted(text), ("any", "next"), strict=True):
        agrees(figure, percentile(played({"rules.movement": movement}), 0.5))


def test_replays_are_the_games_that_they_claim_to_be(survey, games):
    minutes = {name: games["minutes"][told.number] for name, told in survey.replays.items()}
    assert minutes["The shortest"] == games["minutes"].min()
    assert minutes["The longest"] == games["minutes"].max()
    assert minutes["A typical game"] == pytest.approx(games["minutes"].median(), abs=0.2)

    told = replay(RACE, survey.replays["The greatest comeback"].number)
    winner = told.events[-1]["winners"][0] - 1
    assert max(max(step.progress) - step.progress[winner] for step in told.steps) >= survey.story.deficits.max() - 0.001
    assert survey.story.setbacks.tolist() == games["counters.worst_setback"].tolist()


@pytest.mark.parametrize(
    ("estimate", "metric", "text"),
    [
        (Estimate(0.26691, 0.26604, 0.26778), "win_share.1", "26.7% (26.6 to 26.8)"),
        (Estimate(41.736, 41.719, 41.753), "minutes.mean", "41.7 minutes (41.7 to 41.8)"),
        (Estimate(15, 15, 15), "rounds.p50", "15 rounds"),
        (Estimate(1, 1, 1), "rounds.p50", "1 round"),
        (Estimate(0.2, 0.05, 0.5), "win_share.1", "20% (5 to 50)"),
        (Estimate(0, 0, 0.000004), "unfinished", "0% (0 to 0.01)"),
        (Estimate(-0.0001, -0.004, 0.004), "first_player_advantage", "0.0 points (−0.4 to +0.4)"),
        (Estimate(80, 70, float("inf")), "minutes.p95", "80 minutes (70 to ?)"),
    ],
)
def test_a_page_rounds_to_what_a_reader_needs_and_never_narrows_an_interval(estimate, metric, text):
    assert words.full(estimate, metric, short=True) == text
