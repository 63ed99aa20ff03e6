"""A report's main charts, for a notebook or a figure of your own."""

from matplotlib.axes import Axes

from ..analysis.commands.points import Sweep
from ..analysis.results.result import Result
from .pages.basics import distribution_chart, seats_chart
from .pages.sweep import sweep_chart
from .render.document import Chart


def _draw(chart: Chart, ax: Axes | None) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(figsize=(6.4, chart.height), layout="constrained")[1]
    chart.draw(ax)
    return ax


def plot_length(result: Result, measure: str = "rounds", ax: Axes | None = None) -> Axes:
    """A histogram of turns, rounds, minutes or score."""
    return _draw(distribution_chart(result, measure), ax)


def plot_win_share(result: Result, ax: Axes | None = None) -> Axes:
    return _draw(seats_chart(result), ax)


def plot_sweep(sweep: Sweep, metric: str, ax: Axes | None = None) -> Axes:
    """A curve for one key, a heat map for two, or for more a ranking of the keys."""
    return _draw(sweep_chart(sweep, metric), ax)
