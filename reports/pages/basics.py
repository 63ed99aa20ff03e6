"""The sections on length, seats, roles, player counts and boards."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial

import pandas as pd

from ...analysis.results.result import FIXED_SEATS, Result
from ...analysis.stats.metrics import PERCENTILES
from ...sim.engine.schema.params import key_of
from ..render import charts
from ..render.document import Block, Chart, Note, Rows, Table
from ..words import counted, length_unit, listing, parts, quote, roughly, sentence
from .common import axis_label, cell, could_find, interval_chart, results_table, target_of

# A chart of win shares reaches at least this many points each side of an even share.
_SHARE_SPAN = 3


def distribution_chart(result: Result, measure: str) -> Chart:
    scores = measure == "score"
    bars = charts.binned(result.distribution(measure), result.games * (result.study.players if scores else 1))
    ends = {"typical": f"{measure}.p50", "19 in 20 are at most": f"{measure}.p95"}
    lines = {f"{name} {parts(e, m, short=True)[0]}": e.value for name, m in ends.items() if (e := result[m])}
    title = "Final scores" if scores else f"Game length in {measure}"
    x, y = sentence(measure), "% of players" if scores else "% of games"
    target = target_of(result.study, f"{measure}.p50")
    draw = partial(charts.histogram, bars=bars, x=x, y=y, lines=lines, target=target, whole=measure != "minutes")
    alt = f"{title}, a histogram. The median is {quote(result, f'{measure}.p50')}."
    return Chart(title, alt, bars, draw, unit=measure)


def length(result: Result) -> Iterator[Block]:
    game = result.study.game
    measures = ["minutes", "rounds"] if game.timed else ["rounds"]
    if result.value("unfinished") == 1:
        yield f"There are no lengths to show: all {counted(result.games, 'game')} were stopped unfinished."
        return
    yield from (distribution_chart(result, measure) for measure in measures)
    if game.scored:
        yield distribution_chart(result, "score")
    rows: Rows = [
        [sentence(measure), *(cell(result, f"{measure}.{end}") for end in ("mean", *PERCENTILES))]
        for measure in (*measures, "turns")
    ]
    headings = ["", "Mean", "5% end by", "25% by", "Half by", "75% by", "95% by"]
    yield Table("From the shortest games to the longest", headings, rows)
    notes = ["A typical game is the median: half are shorter. The charts end before the last game in a thousand."]
    notes.append("A round here is a turn for each player who is still in the game.")
    if game.timed:
        notes.append("Minutes come from the clock.* keys, and are an assumption.")
    if result.value("unfinished"):
        notes.append("Means and bars leave unfinished games out, and percentiles count them as the longest.")
    yield Note(" ".join(notes))
    yield could_find(counted(result.games, "game"), {f"{measures[0]}.mean": [result[f"{measures[0]}.mean"]]})


def seats_chart(result: Result) -> Chart:
    shares = {f"Seat {seat}": share for seat, share in enumerate(result.wins, 1)}
    even = 100 * sum(share.value for share in result.wins) / len(shares)
    mark = (even, "an even share") if len(shares) > 1 else None
    title = "Win share by seat" if result.wins_metric == "win_share" else "Wins by seat"
    return interval_chart(title, shares, "win_share", "% of games won", mark, span=_SHARE_SPAN)


def seats(result: Result) -> Iterator[Block]:
    study = result.study
    if not any(share.value for share in result.wins):
        yield f"Nobody won any of the {counted(result.games, 'game')}."
        return
    if result.sides == "together":
        outcomes = {"Won": result["win_rate.1"], "Lost": result["draws"], "Unfinished": result["unfinished"]}
        yield interval_chart("How games end", outcomes, "win_share", "% of games")
        yield could_find(counted(result.games, "game"), {"win_share.1": [result["win_rate.1"]]})
        return
    yield seats_chart(result)
    bots = {bot: result[f"bots.{bot}"] for bot in study.values["bots"]}
    if len(bots) > 1:
        yield interval_chart("Wins by bot", bots, "bots", "% of games won, for each seat played")
    edge = quote(result, "first_player_advantage")
    yield f"The first-player advantage, which is seat 1's share of the wins less an even share, is {edge}."
    if note := study.game.notes.get("seats"):
        yield f"{note} That is {quote(result, f'{result.wins_metric}.1')}."
    if result.value("draws"):
        yield f"Nobody wins {quote(result, 'draws')} of games."
    if result.value("ties") > 0:
        yield f"{quote(result, 'ties')} of games end in a tie."
    if result.sides == "teams":
        yield "A team's win counts whole for each of its seats."
    elif abs(result.value("win_rate.1") - result.value("win_share.1")) > 1e-9:
        rates = listing(f"seat {n} wins {quote(result, f'win_rate.{n}')}" for n in range(1, study.players + 1))
        yield f"The chart splits a shared win. With those counted whole, {rates}."
    if result.seats_are_confounded:
        yield FIXED_SEATS
    yield could_find(counted(result.games, "game"), {"win_share.1": result.wins})


def roles(result: Result) -> Iterator[Block]:
    keys = {role: key_of(role) for role in result.study.game.roles}
    shares = {role: result[f"roles.{key}"] for role, key in keys.items()}
    if any(share and share.value for share in shares.values()):
        even = 100 * sum(share.value for share in result.wins) / result.study.players
        mark = (even, "an even share")
        yield interval_chart("Wins by role", shares, "roles", "% of games won in that role", mark, span=_SHARE_SPAN)
        if len(keys) > 2 and result.study.players > 1:
            rows: Rows = [
                [role, *(cell(result, f"matchups.{a}.{b}") if a != b else "" for b in keys.values())]
                for role, a in keys.items()
            ]
            yield Table("Wins when another role is at the table", ["Role", *(f"with {role}" for role in keys)], rows)
        yield could_find(counted(result.games, "game"), {"win_share.1": shares.values()}, len(keys))


def _overview(title: str, first: str, results: Mapping[str, Result]) -> Table:
    metrics = [f"{length_unit(next(iter(results.values())))}.p50", "rounds.p50"]
    together = all(result.sides == "together" for result in results.values())
    metrics += ["win_rate.1"] if together else ["first_player_advantage", "seat_gap"]
    if any(result.value("unfinished") for result in results.values()):
        metrics.append("unfinished")
    return results_table(title, first, results, dict.fromkeys(metrics))


def _length_by_count(counts: Mapping[int, Result], headline: Result) -> Chart:
    unit = length_unit(headline)
    spans = [(n, *(result.value(f"{unit}.{end}") for end in ("p50", "p5", "p95"))) for n, result in counts.items()]
    frame = pd.DataFrame(spans, columns=["players", "value", "low", "high"])
    targets = {target_of(result.study, f"{unit}.p50") for result in counts.values()}
    target = targets.pop() if len(targets) == 1 else None
    frames, band, y = {"typical": frame}, "9 games in 10", sentence(unit)
    draw = partial(charts.curves, frames=frames, x="Players", y=y, band=band, target=target, limits=(0, None))
    said = listing(f"{quote(result, f'{unit}.p50')} with {n}" for n, result in counts.items())
    data = frame.rename(columns={"value": "median", "low": "p5", "high": "p95"})
    alt = f"Median length by number of players: {said}."
    return Chart("Length by number of players", alt, data, draw, 3.1, unit=unit)


def _seats_by_count(counts: Mapping[int, Result]) -> Iterator[Chart]:
    frames, gaps = {}, []
    for n, result in counts.items():
        even = sum(share.value for share in result.wins) / n
        if even and result.sides != "together":
            edges = {seat: share.shifted(-even) for seat, share in enumerate(result.wins, 1)}
            frames[counted(n, "player")] = charts.frame_of(edges, "win_share", "seat")
            gaps.append(f"{quote(result, 'seat_gap')} with {n}")
    if frames:
        data = pd.concat(frames, names=["table"]).reset_index(level=0)
        limits = (min(-_SHARE_SPAN, 1.1 * data["low"].min()), max(_SHARE_SPAN, 1.1 * data["high"].max()))
        y, level = "Points above an even share", (0, "even")
        draw = partial(charts.curves, frames=frames, x="Seat", y=y, level=level, limits=limits)
        alt = f"Win share by seat. The best and worst differ by {listing(gaps)}."
        yield Chart("Win share by seat and number of players", alt, data, draw, 3.1, unit=y)


def player_counts(headline: Result) -> Iterator[Block]:
    counts = headline.by_count
    if len(counts) < 2:
        return
    if any(result[f"{length_unit(result)}.p50"] for result in counts.values()):
        yield _length_by_count(counts, headline)
    if all(result.sides == "together" for result in counts.values()):
        won = {counted(n, "player"): result["win_rate.1"] for n, result in counts.items()}
        yield interval_chart("Games won, by number of players", won, "win_rate", "% of games won")
    yield from _seats_by_count(counts)
    yield _overview("By number of players", "Players", {str(n): result for n, result in counts.items()})
    if not all(result.sides == "together" for result in counts.values()):
        seats = range(1, max(counts) + 1)
        shares: Rows = [
            [n, *(cell(result, f"{result.wins_metric}.{seat}") if seat <= n else "" for seat in seats)]
            for n, result in counts.items()
        ]
        yield Table("Wins by seat", ["Players", *(f"Seat {seat}" for seat in seats)], shares, folded=True)
    games = f"{min(result.games for result in counts.values()):,} or more games at each count"
    yield could_find(games, {"win_share.1": [result.wins[0] for result in counts.values()]})


def variants(result: Result) -> Iterator[Block]:
    each, noun, metric = result.by_variant, result.study.game.variant, f"{length_unit(result)}.mean"
    if len(each) < 2 or result[metric] is None:
        return
    lengths, mean = {name: one[metric] for name, one in each.items()}, result.value(metric)
    x = axis_label(result.study, metric)
    yield interval_chart(f"Length by {noun}", lengths, metric, x, (mean, f"all {noun}s"), span=mean / 10)
    if result["first_player_advantage"] and result.sides != "together":
        edge = "first_player_advantage"
        edges, title = {name: one[edge] for name, one in each.items()}, f"First-player advantage by {noun}"
        yield interval_chart(title, edges, edge, axis_label(result.study, edge), (0, "none"), span=_SHARE_SPAN)
    yield replace(_overview(f"By {noun}", sentence(noun), each), folded=True)
    if result.sides != "together":
        seats = [f"{result.wins_metric}.{seat + 1}" for seat in range(result.study.players)]
        yield replace(results_table(f"Wins by {noun}", sentence(noun), each, seats), folded=True)
    yield Note(f"The other sections' intervals hold for these {len(each)} {noun}s, not for all that could be made.")
    games = f"about {roughly(result.games / len(each), 2)} games a {noun}"
    yield could_find(games, {metric: lengths.values()}, len(each))
