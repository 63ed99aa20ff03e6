"""Where a designer makes each of the tuner's changes: in which cell of which file, or by which key."""

from collections.abc import Iterator
from pathlib import Path

from ...analysis.inputs.sheets.grid import cell_name
from ...analysis.study.keys import CellKeys
from ...analysis.study.study import Study
from ...analysis.study.texts import names_column
from ...analysis.tuning.outcomes import Design
from ...analysis.tuning.space import Change
from ...sim.engine.schema.params import show
from ...sim.engine.schema.sheets import Table
from ..words import listing


def _by_key(study: Study, change: Change) -> str:
    opened_as, *flags = study.recipe
    if Path(opened_as).suffix.lower() != ".toml" or any(flag.startswith(f"{change.key}=") for flag in flags):
        return f"--set {change.key}={show(change.after)}"
    return f"{Path(opened_as).name}, key {change.key}"


def _is_scaled(study: Study, design: Design, sheet: str) -> bool:
    """Whether a deck's size, and not its sheet alone, decides its counts before or after the change."""
    size = f"{study.game.sheets[sheet].group}.size"
    if study.values.get(size) is None:
        return size in design.set
    counts = [[row["count"] for row in tables[sheet][0].rows] for tables in (study.sheets, study.tables)]
    return size in design.set or counts[0] != counts[1]


def _in_sheet(table: Table, index: int, header: str) -> str:
    """A card that is listed several times has a cell on each of its rows."""
    lines = [table.lines[index], *table.repeats.get(table.lines[index], ())]
    if header == "count" and header not in table.headers:
        return f"{table.source}: one row for each copy, as row {lines[0]} is"
    if header not in table.headers:
        where = f'row{"s" if len(lines) > 1 else ""} {listing(lines, len(lines))}, in a new column "{header}"'
    else:
        names = [cell_name(line, table.headers.index(header)) for line in lines]
        where = f"cell{'s' if len(lines) > 1 else ''} {listing(names, len(names))}"
    return f"{table.source}, {where}" + (", as their total" if header == "count" and len(lines) > 1 else "")


def _place(study: Study, design: Design, change: Change) -> str:
    cells = CellKeys(study.game, study.sheets)
    if change.key not in cells:
        return _by_key(study, change)
    sheet, index, header = cells[change.key]
    group, table = study.game.sheets[sheet].group, study.sheets[sheet][0]
    shipped = not study.source.files and f"{group}.file" not in study.given
    scaled = header == "count" and _is_scaled(study, design, sheet)
    if (scaled or shipped) and change.key not in design.set:
        return f"Nowhere: it follows from {group}.size"
    # A key of the study wins over its cell, so that changing the cell would do nothing.
    if scaled or shipped or change.key in study.given:
        return _by_key(study, change)
    spec, row = study.game.sheets[sheet].of(table), table.rows[index]
    text = design.study.tables[sheet][0].rows[index].get("text") if spec.text else None
    in_its_text = header not in spec.columns or (header in spec.replaced and spec.is_in_words(row))
    if not in_its_text or names_column(row, header):
        return _in_sheet(table, index, header)
    overridden = any(cells[key][:2] == (sheet, index) for key in study.given if key in cells)
    if overridden or not text or not spec.is_in_words(row):
        return _by_key(study, change)
    return f'{_in_sheet(table, index, "text")}, which becomes "{" ".join(text.split())}"'


def places(study: Study, design: Design) -> Iterator[tuple[Change, str]]:
    """Each change that turns `study` into `design`, with where to make it."""
    return ((change, _place(study, design, change)) for change in design.changes)
