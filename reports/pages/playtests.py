"""The section that sets real plays on the simulated distributions."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from ...analysis.playtests.comparing import Playtests
from ...analysis.playtests.samples import Floats
from ..findings.playtests import about_skill, about_the_clock, could_find, real_of, simulated_of, title_for
from ..render import charts
from ..render.document import Block, Chart, Note, Rows, Table
from ..words import counted, listing, roughly

_MEASURES = {"minutes": "Minutes", "rounds": "Rounds", "score": "A player's average score"}
_BARS = 40


def _bars(simulated: Sequence[Floats], weights: Sequence[int], real: Floats, whole: bool) -> pd.DataFrame:
    """Simulated games are mixed as the plays' numbers of players are."""
    values = np.concatenate(simulated)
    shares = np.concatenate(
        [np.full(len(one), weight / len(one)) for one, weight in zip(simulated, weights, strict=True)]
    )
    low, high = min(values.min(), real.min()), max(np.quantile(values, 0.999), real.max())
    width = max(1.0, np.ceil((high - low) / _BARS)) if whole or high - low > _BARS / 4 else 0.25
    # A whole number lies in the middle of its bar, and never on an edge.
    edges = np.arange(np.floor(low) - (0.5 if width >= 1 else 0.125), high + width + 1e-9, width)
    games = 100 * np.histogram(values, edges, weights=shares)[0] / sum(weights)
    return pd.DataFrame(
        {"from": edges[:-1], "to": edges[1:], "percent_of_games": games, "plays": np.histogram(real, edges)[0]}
    )


def _draw(ax: Axes, bars: pd.DataFrame, real: Floats, x: str) -> None:
    widths = bars["to"] - bars["from"]
    shown = ax.bar(bars["from"] + widths / 2, bars["percent_of_games"], 0.9 * widths, color=charts.BLUE, alpha=0.35)
    # Plays that fall in one bar are stacked.
    stacked, levels = Counter[int](), []
    for bar in np.searchsorted(bars["to"], real, side="right").tolist():
        stacked[bar] += 1
        levels.append(stacked[bar])
    step = bars["percent_of_games"].max() / max(12, *levels)
    (dots,) = ax.plot(real, step * np.array(levels), "D", color=charts.ORANGE, markersize=5.5, markeredgecolor="white")
    ax.legend(
        [shown, dots],
        ["simulated games", "a real play"],
        ncols=2,
        fontsize="small",
        frameon=False,
        loc="lower right",
        bbox_to_anchor=(1, 1),
        borderaxespad=0.2,
    )
    ax.set(xlabel=x, ylabel="% of simulated games")
    ax.spines[["top", "right"]].set_visible(False)


def _chart(done: Playtests, name: str) -> Chart:
    attribute = "mean_score" if name == "score" else name
    known = [(play.players or 0, getattr(play, attribute)) for play in done.plays]
    known = [(players, value) for players, value in known if value is not None and not np.isnan(value)]
    counts, real = Counter(players for players, _ in known), np.array([value for _, value in known], float)
    simulated = [getattr(done.samples[players], "scores" if name == "score" else name) for players in counts]
    bars, figure, x = (
        _bars(simulated, list(counts.values()), real, name == "rounds"),
        done.figures[name],
        _MEASURES[name],
    )
    alt = (
        f"{x}: a histogram of simulated games, typically {simulated_of(figure)}, "
        f"with the plays at {listing((roughly(value, 3) for value in np.sort(real)), 20)}."
    )
    return Chart(f"{x}, in real and simulated games", alt, bars, lambda ax: _draw(ax, bars, real, x), unit=name)


def _each_play(done: Playtests) -> Table:
    rows: Rows = []
    for number, play in enumerate(done.plays, 1):
        is_seated = play.winners and max(play.winners) <= play.seats_known
        winners = listing(play.winners or ()) if is_seated else ""
        scores = ", ".join("?" if score is None else f"{score:g}" for score in play.scores)
        rows.append([number, play.players or "", round(play.minutes or 0, 1) or "", play.rounds or "", winners, scores])
    return Table("Each play", ["Play", "Players", "Minutes", "Rounds", "Winning seat", "Scores"], rows, folded=True)


def playtests(done: Playtests | None) -> Iterator[Block]:
    if done is None or not done.plays:
        return
    yield from (_chart(done, name) for name in _MEASURES if name in done.figures)
    if done.figures:
        rows: Rows = [
            [
                title_for(name),
                one.plays,
                real_of(one),
                simulated_of(one),
                could_find(one),
                "Differs" if one.differs else "In line",
            ]
            for name, one in done.figures.items()
        ]
        headings = ["", "Plays", "At the table", "Simulated", "Least difference that would show", "Verdict"]
        yield Table("The plays beside the simulation", headings, rows)
        yield about_skill(done)
        yield about_the_clock(done)
    yield _each_play(done)
    yield from map(Note, done.notes)
    games = counted(next(iter(done.samples.values())).played, "simulated game")
    yield Note(
        f"Each play is set against {games} with as many players. Plays that did come from the simulator are said to "
        "disagree 1 time in 20. The least difference is one that would show four times in five."
    )
