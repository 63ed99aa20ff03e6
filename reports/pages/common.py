"""Blocks that several kinds of report share."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial

from ...analysis.estimates import Estimate
from ...analysis.result import Result
from ...analysis.study import Study
from ...analysis.targets import Range
from ...sim.engine.params import show
from .. import charts
from ..document import Block, Cell, Chart, Note, Table
from ..words import brief, counted, full, is_fraction, label_of, listing, range_of, sentence, unit_of


def axis_label(metric: str, change: bool = False) -> str:
    unit = f" ({unit_of(metric, change).strip()})" if is_fraction(metric) else ""
    return sentence(("change in " if change else "") + label_of(metric)) + unit


def target_of(study: Study, metric: str) -> Range | None:
    """A metric's target, in the units that charts use."""
    wanted, scale = study.targets.at(study.players).get(metric), 100 if is_fraction(metric) else 1
    return wanted and (wanted[0] * scale, wanted[1] * scale)


def interval_chart(
    title: str,
    estimates: Mapping[str, Estimate | None],
    metric: str,
    x: str,
    mark: tuple[float, str] | None = None,
    target: Range | None = None,
    change: bool = False,
) -> Chart:
    frame = charts.frame_of(estimates, metric)
    said = listing((f"{name}: {full(estimate, metric, change)}" for name, estimate in estimates.items()), 12)
    draw = partial(charts.intervals, frame=frame, x=x, mark=mark, target=target)
    return Chart(title, f"{title}. {said}.", frame, draw, charts.intervals_height(len(frame)))


def results_table(title: str, first: str, results: Mapping[str, Result], metrics: Sequence[str]) -> Table:
    rows = [[name, *(Cell.of(result[metric], metric) for metric in metrics)] for name, result in results.items()]
    return Table(title, [first, *(sentence(label_of(metric)) for metric in metrics)], rows)


def targets_table(result: Result) -> Table:
    rows = [
        [sentence(label_of(v.metric)), v.players, range_of(v.wanted, v.metric), Cell.of(v.estimate, v.metric), v.status]
        for v in result.verdicts
    ]
    return Table("Targets", ["Metric", "Players", "Target", "Measured", "Verdict"], rows)


def could_find(games: str, estimates: Mapping[str, Sequence[Estimate | None]], tests: int = 1) -> Note:
    """The smallest effect that would have shown up four times in five, for each metric."""
    sizes = []
    for metric, found in estimates.items():
        widths = [estimate.widened(tests).half_width for estimate in found if estimate]
        if widths and max(widths) < float("inf"):
            size = max(widths) * 1.43
            text = brief(Estimate(size, size * 0.9, size * 1.1), metric, change=True).lstrip("+")
            sizes.append(f"{text} in {label_of(metric).replace(chr(39) + 's', '').replace('seat 1 ', '')}")
    return Note(
        f"From {games}." + (f" The smallest effect that this could reliably find is {listing(sizes)}." if sizes else "")
    )


def subtitle(study: Study, games: str) -> str:
    bots = listing(dict.fromkeys(study.values["bots"]))
    return f"{games} · {counted(study.players, 'player')} · played by {bots} · seed {study.seed}"


def what_it_rests_on(study: Study) -> Iterator[Block]:
    game = study.game
    if note := game.notes.get("assumptions"):
        yield note
    rows: list[list[str]] = []
    for spec in game.sheets.values():
        key = f"{spec.group}.file"
        if spec.assumed and spec.file and key not in study.given:
            rows.append([key, spec.file.name, "assumed", "Our stand-in for a list that the rulebook lacks"])
    for key, param in game.params.items():
        if param.assumed or study.values[key] != param.default:
            origin = "assumed" if study.values[key] == param.default else "set by the study"
            rows.append([key, show(study.values[key]).strip('"'), origin, param.meaning])
    rows += [[f"{s.group}.file", listing(t.source for t in study.sheets[n]), "set by the study", "The designer's own sheet"]
             for n, s in game.sheets.items() if f"{s.group}.file" in study.given]  # fmt: skip
    if rows:
        yield Table("Assumptions and changes", ["Key", "Value", "Origin", "Meaning"], rows)
    yield from map(Note, study.notes[:20])
    bots = [f"{name} ({about[0].lower()}{about[1:].rstrip('.')})" if (about := _about(study, name)) else name
            for name in dict.fromkeys(study.values["bots"])]  # fmt: skip
    yield f"Every figure holds for these rules as played by {listing(bots)}. People will play differently."
    yield Note(
        "Brackets, bars and bands are 95% intervals. They allow for the luck of the games played, and for nothing else."
    )


def _about(study: Study, bot: str) -> str:
    return study.game.all_bots[bot].about if bot in study.game.all_bots else ""
