"""Blocks that several kinds of report share."""

import math
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from matplotlib.axes import Axes

from ...analysis.experiments.variations import assumptions_of
from ...analysis.results.result import Result
from ...analysis.runner.retraining import trainings_of
from ...analysis.stats.estimates import Estimate, Z, z_for
from ...analysis.stats.metrics import is_fraction, scale_of
from ...analysis.study.keys import design_keys
from ...analysis.study.study import Study
from ...analysis.study.targets import Range
from ...sim.engine.schema.params import as_typed
from ..labels import title_of
from ..render import charts
from ..render.document import Block, Cell, Chart, Note, Rows, Table
from ..words import alike, amount, counted, full, label_of, listing, range_of, roughly, sentence, the_bots, unit_of
from .sheets import sheet_tables

HOW_TO_READ = (
    "A range in brackets, or a line through a chart's dot, is a 95% interval: the true figure is very likely "
    "inside it. "
    "A point is one game in a hundred, so 52% is 2 points over 50%."
)
_MOST_ROWS = 24
# An effect this many times an interval's half-width is found four times in five.
_RELIABLY = 1.43


def axis_label(study: Study, metric: str, change: bool = False) -> str:
    unit = f" ({unit_of(metric, change).strip()})" if is_fraction(metric) else ""
    return sentence(("change in " if change else "") + title_of(study, metric)) + unit


def target_of(study: Study, metric: str) -> Range | None:
    """A metric's target, in the units that charts use."""
    wanted, scale = study.targets.at(study.players).get(metric), scale_of(metric)
    return wanted and (wanted[0] * scale, wanted[1] * scale)


def interval_chart(
    title: str,
    estimates: Mapping[str, Estimate | None],
    metric: str,
    x: str,
    mark: tuple[float, str] | None = (0, ""),
    target: Range | None = None,
    change: bool = False,
    span: float = 0,
    singled_out: Mapping[str, str] | None = None,
) -> Chart:
    """With many rows, the chart shows the highest and lowest, and its data has them all."""
    known = {name: estimate for name, estimate in estimates.items() if estimate}
    shown, left_out = known, 0
    if len(known) > _MOST_ROWS:
        ranked, half = sorted(known, key=lambda name: -known[name].value), _MOST_ROWS // 2
        upper = [*ranked[:half], *(name for name in ranked[half:-half] if name in (singled_out or {}))]
        shown = {name: known[name] for name in (*upper, *ranked[-half:])}
        left_out, title = len(known) - len(shown), f"{title}: the highest and lowest of {len(known)}"
    said = listing((f"{name}: {full(e, metric, change, short=True)}" for name, e in shown.items()), 12)
    frame, figures = charts.frame_of(shown, metric), alike(list(shown.values()), metric, change)
    if left_out:
        # An empty row, so that the jump between the two ends is not taken for a gap in the data.
        gap = len(shown) - _MOST_ROWS // 2
        frame = frame.reindex([*range(gap), -1, *range(gap, len(shown))]).fillna({"name": f"({left_out} more)"})
        figures.insert(gap, "")
    height = charts.intervals_height(len(frame), charts.lines_for(shown))
    alt = f"{title}. {said or 'There are no figures'}."

    def draw(ax: Axes) -> None:
        charts.intervals(ax, frame, x, mark, target, span, figures, singled_out)

    return Chart(title, alt, charts.frame_of(known, metric), draw, height, unit=x)


def heading_of(result: Result, metric: str) -> str:
    if metric == "win_rate.1" and result.sides == "together":
        return "Games won"
    return sentence(title_of(result.study, metric))


def results_table(title: str, first: str, results: Mapping[str, Result], metrics: Collection[str]) -> Table:
    rows: Rows = [[name, *(cell(result, metric) for metric in metrics)] for name, result in results.items()]
    one = next(iter(results.values()))
    return Table(title, [first, *(heading_of(one, metric) for metric in metrics)], rows)


def cell(result: Result, metric: str) -> Cell:
    """For under a heading that names the unit of length."""
    whole, unit = Cell.of(result[metric], metric), f" {metric.split('.')[0]}"
    return replace(whole, text=whole.text.removesuffix(unit).removesuffix(unit.removesuffix("s")))


def targets_table(result: Result) -> Table:
    rows: Rows = []
    for v in result.verdicts:
        name, wanted = sentence(title_of(result.study, v.metric)), range_of(v.wanted, v.metric)
        rows.append([name, v.players, wanted, Cell.of(v.estimate, v.metric), v.status])
    return Table("Each target, as measured", ["Metric", "Players", "Target", "Measured", "Verdict"], rows)


def could_find(games: str, estimates: Mapping[str, Iterable[Estimate | None]], tests: int = 1, what: str = "") -> Note:
    """The smallest effect that would have shown up four times in five, for each metric, or for `what`."""
    sizes = []
    for metric, found in estimates.items():
        width = z_for(tests) / Z * max((estimate.half_width for estimate in found if estimate), default=math.inf)
        if math.isfinite(width):
            size = roughly(_RELIABLY * width * scale_of(metric), 2)
            label = label_of(metric).removesuffix(f" in{unit_of(metric)}").removeprefix("seat 1's ")
            sizes.append(f"{amount(size, metric)} in {what or label}")
    smallest = f" The smallest effect that this could reliably find is {listing(sizes)}." if sizes else ""
    return Note(f"From {games}.{smallest}")


def subtitle(study: Study, games: str) -> str:
    bots = listing(dict.fromkeys(study.values["bots"]))
    return f"{games} · {counted(study.players, 'player')} · bots: {bots} · seed {study.seed}"


def _assumed_and_changed(study: Study) -> Iterator[list[str]]:
    for name, spec in study.game.sheets.items():
        key = f"{spec.group}.file"
        if key in study.given:
            sources = listing(table.source for table in study.sheets[name])
            yield [key, sources, "set by the study", "The designer's own sheet"]
        elif spec.assumed and spec.file:
            yield [key, spec.file.name, "assumed", "Our stand-in for a list that the rulebook lacks"]
    assumed = assumptions_of(study)
    for key, param in design_keys(study.game, study.tables).items():
        value = study.values[key]
        if key in assumed or value != param.default:
            origin = "assumed" if value == param.default else "set by the study"
            yield [key, as_typed(value), origin, param.meaning]


def what_it_rests_on(study: Study, with_sheets: bool = True) -> Iterator[Block]:
    game, seated = study.game, list(dict.fromkeys(study.values["bots"]))
    yield f"Every figure is for these rules as played by {the_bots(seated)}. People will play differently."
    yield from (Note(f"{name}: {bot.about}") for name, bot in game.all_bots.items() if name in seated and bot.about)
    if note := game.notes.get("assumptions"):
        yield note
    if rows := list(_assumed_and_changed(study)):
        yield Table("Assumptions and changes", ["Key", "Value", "Origin", "Meaning"], rows)
    if with_sheets:
        yield from sheet_tables(study, folded=True)
    noise = " and of the learner's training" if trainings_of(study) > 1 else ""
    yield Note(
        "Ranges in brackets, small figures in tables, and lines and bands in charts are 95% intervals. "
        f"They allow for the luck of the games played{noise}, and for nothing else."
    )
