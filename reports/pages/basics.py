"""The sections on length, seats, roles, player counts and boards."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import pandas as pd

from ...analysis.result import PERCENTILES, Result
from ...sim.engine.params import key_of
from .. import charts
from ..document import Block, Cell, Chart, Note, Table
from ..words import brief, counted, figure, length_unit, listing, sentence
from .common import axis_label, could_find, interval_chart, results_table, target_of


def distribution_chart(result: Result, measure: str) -> Chart:
    each = result.study.players if measure == "score" else 1
    bars = charts.binned(result.distribution(measure), result.games * each)
    ends = {"median": f"{measure}.p50", "1 in 20 is above": f"{measure}.p95"}
    lines = {f"{name} {brief(e, m).split()[0]}": e.value for name, m in ends.items() if (e := result[m])}
    title = "Final scores" if measure == "score" else f"Game length in {measure}"
    draw = partial(
        charts.histogram, bars=bars, x=sentence(measure), lines=lines,
        target=target_of(result.study, f"{measure}.p50"), whole=measure != "minutes",
    )  # fmt: skip
    return Chart(title, f"{title}, a histogram. The median is {figure(result, f'{measure}.p50')}.", bars, draw)


def length(result: Result) -> Iterator[Block]:
    game = result.study.game
    measures = ["minutes"] * game.timed + ["rounds"]
    yield from (distribution_chart(result, measure) for measure in measures + ["score"] * game.scored)
    ends = ("mean", *PERCENTILES)
    rows = [
        [sentence(m), *(Cell.of(result[f"{m}.{end}"], f"{m}.{end}").without(f" {m}") for end in ends)]
        for m in (*measures, "turns")
    ]
    yield Table("Length", ["", "Mean", "Shortest 5%", "25%", "Median", "75%", "Longest 5%"], rows)
    clock = " Minutes come from the clock.* keys, and are an assumption." * game.timed
    yield Note(
        f"Unfinished: {figure(result, 'unfinished')}. Means and bars leave those games out, and percentiles count "
        f"them as the longest. The charts end before the last game in a thousand.{clock}"
    )
    yield could_find(counted(result.games, "game"), {f"{measures[0]}.mean": [result[f"{measures[0]}.mean"]]})


def seats_chart(result: Result) -> Chart:
    shares = {f"Seat {seat}": share for seat, share in enumerate(result.win_share, 1)}
    even = 100 * sum(share.value for share in result.win_share) / len(shares)
    mark = (even, "an even share") if len(shares) > 1 else None
    return interval_chart("Win share by seat", shares, "win_share", "% of all games won", mark)


def seats(result: Result) -> Iterator[Block]:
    yield seats_chart(result)
    if result["first_player_advantage"]:
        advantage = figure(result, "first_player_advantage")
        yield f"Of the games that someone wins, seat 1's share differs from an even one by {advantage}."
        if note := result.study.game.notes.get("seats"):
            yield f"{note} That is {figure(result, 'win_share.1')}."
    if result.value("draws"):
        yield f"Nobody wins {figure(result, 'draws')} of games."
    if abs(result.value("win_rate.1") - result.value("win_share.1")) > 1e-9:
        rates = listing(f"seat {n} {figure(result, f'win_rate.{n}')}" for n in range(1, result.study.players + 1))
        yield f"The chart splits a shared win. Counted whole, the wins are: {rates}."
    bots = dict.fromkeys(result.study.values["bots"])
    if len(bots) > 1:
        yield interval_chart(
            "Wins by bot", {bot: result[f"bots.{bot}"] for bot in bots}, "bots", "% of games won, a seat"
        )
        if not result.study.values["rotate_seats"]:
            yield "Seats are not rotated here, so a seat's figure is also its bot's, and the two cannot be told apart."
    yield could_find(counted(result.games, "game"), {"win_share.1": result.win_share})


def roles(result: Result) -> Iterator[Block]:
    keys = {role: key_of(role) for role in result.study.game.roles}
    shares = {role: result[f"roles.{key}"] for role, key in keys.items()}
    if any(shares.values()):
        yield interval_chart("Wins by role", shares, "roles", "% of games won, a seat")
        if len(keys) > 2:
            rows = [
                [role, *(Cell.of(result[f"matchups.{a}.{b}"] if a != b else None, "roles") for b in keys.values())]
                for role, a in keys.items()
            ]
            yield Table("Wins when another role is at the table", ["Role", *(f"with {role}" for role in keys)], rows)
        yield could_find(counted(result.games, "game"), {"win_share.1": list(shares.values())}, len(keys))


def _overview(title: str, first: str, results: Mapping[str, Result]) -> Table:
    one = next(iter(results.values()))
    unit = length_unit(one)
    metrics = dict.fromkeys([f"{unit}.p50", "rounds.p50", "first_player_advantage", "seat_gap", "unfinished"])
    return results_table(title, first, results, list(metrics))


def player_counts(counts: Mapping[int, Result], headline: Result) -> Iterator[Block]:
    if len(counts) < 2:
        return
    unit = length_unit(headline)
    spans = [(n, *(r.value(f"{unit}.{end}") for end in ("p50", "p5", "p95"))) for n, r in counts.items()]
    frame = pd.DataFrame(spans, columns=["players", "value", "low", "high"])
    draw = partial(
        charts.curves, frames={"median": frame}, x="Players", y=sentence(unit),
        target=target_of(headline.study, f"{unit}.p50"), band="9 games in 10",
    )  # fmt: skip
    said = listing(f"{brief(r[f'{unit}.p50'], f'{unit}.p50')} with {n}" for n, r in counts.items())
    data = frame.rename(columns={"value": "median", "low": "p5", "high": "p95"})
    yield Chart("Length by number of players", f"Median length by number of players: {said}.", data, draw)

    frames = {}
    for n, result in counts.items():
        even = sum(share.value for share in result.win_share) / n
        edges = {seat: share.shifted(-even) for seat, share in enumerate(result.win_share, 1)}
        frames |= {counted(n, "player"): charts.frame_of(edges, "win_share", "seat")} if n > 1 and even else {}
    if frames:
        draw = partial(charts.curves, frames=frames, x="Seat", y="Points above an even share", level=(0, "even"))
        data = pd.concat(frames, names=["table"]).reset_index(level=0)
        said = listing(f"{figure(r, 'seat_gap')} with {n}" for n, r in counts.items() if n > 1)
        yield Chart(
            "Win share by seat and number of players", f"Win share by seat. The gaps are {said}.", data, draw, 3.3
        )
    yield _overview("By number of players", "Players", {str(n): result for n, result in counts.items()})
    shares = [[n, *(Cell.of(r[f"win_share.{seat + 1}"], "win_share") if seat < n else "" for seat in range(max(counts)))]
              for n, r in counts.items()]  # fmt: skip
    yield Table(
        "Win share by seat", ["Players", *(f"Seat {seat + 1}" for seat in range(max(counts)))], shares, folded=True
    )
    fewest = min(result.games for result in counts.values())
    yield could_find(
        f"{fewest:,} or more games at each count", {"win_share.1": [r.win_share[0] for r in counts.values()]}
    )


def variants(result: Result) -> Iterator[Block]:
    each, noun, metric = result.by_variant, result.study.game.variant, f"{length_unit(result)}.mean"
    if len(each) < 2:
        return
    lengths = {name: one[metric] for name, one in each.items()}
    yield interval_chart(
        f"Length by {noun}", lengths, metric, axis_label(metric), (result.value(metric), f"all {noun}s")
    )
    if result.study.players > 1:
        edges = {name: one["first_player_advantage"] for name, one in each.items()}
        label = axis_label("first_player_advantage")
        yield interval_chart(f"First-player advantage by {noun}", edges, "first_player_advantage", label, (0, "none"))
    yield _overview(f"By {noun}", sentence(noun), each)
    seats = [f"win_share.{seat + 1}" for seat in range(result.study.players)]
    yield replace(results_table(f"Win share by {noun}", sentence(noun), each, seats), folded=True)
    yield Note(f"The other sections' intervals hold for these {len(each)} {noun}s, not for all that could be made.")
    yield could_find(f"about {result.games // len(each):,} games a {noun}", {metric: list(lengths.values())}, len(each))
