"""What a study's sheets hold, and the notes on how they were read."""

from collections.abc import Iterable, Iterator

from ...analysis.study.study import Study
from ...analysis.study.texts import described
from ...sim.engine.schema.params import as_typed, key_of
from ...sim.engine.schema.sheets import SheetSpec
from ...sim.engine.schema.sheets import Table as SheetTable
from ..render.document import Notice, Rows, Table
from ..words import sentence

_MOST_UNFOLDED = 30


def notice(notes: Iterable[str], warnings: Iterable[str]) -> list[Notice]:
    """The notes on a study's sheets, which open every page: a missing column changes every figure."""
    grave = list(dict.fromkeys(warnings))
    lines = [note for note in dict.fromkeys(notes) if note not in grave]
    return [Notice("How the study and its sheets were read", grave, lines)] if grave or lines else []


def _value(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return as_typed(value)


def what_it_does(spec: SheetSpec, table: SheetTable, index: int) -> str:
    """The game's own words for a card or item, or else its cells, each after its column's meaning."""
    if (said := described(spec, table, index)) is not None:
        return sentence(said)
    row = table.rows[index]
    columns = {header: column for header, column in spec.columns.items() if header not in ("name", "count")}
    cells = {header: row[header] for header in columns if row[header] is not None}
    filled = {header: cell for header, cell in cells.items() if cell != columns[header].default}
    return "; ".join(f"{columns[h].meaning or h}: {_value(cell)}" for h, cell in (filled or cells).items())


def _named_sheets(study: Study) -> Iterator[tuple[str, SheetSpec, SheetTable]]:
    return ((name, spec, study.tables[name][0]) for name, spec in study.game.sheets.items() if spec.named)


def sheet_tables(study: Study, folded: bool = False) -> Iterator[Table]:
    """Each sheet of cards or items as it was played, with the study's changes."""
    for name, spec, table in _named_sheets(study):
        cards = table.rows
        columns = {"Name": [row["name"] for row in cards]}
        if spec.counted:
            columns["Copies"] = [row["count"] for row in cards]
        if any(does := [what_it_does(spec, table, index) for index in range(len(cards))]):
            columns["What it does"] = does
        rows: Rows = [list(row) for row in zip(*columns.values(), strict=True)]
        yield Table(f"{sentence(name)}, as played", list(columns), rows, folded or len(rows) > _MOST_UNFOLDED)


def reminders(study: Study) -> dict[str, str]:
    """A line on each card or item, for beneath a verdict on it."""
    found = {}
    for name, spec, table in _named_sheets(study):
        for index, row in enumerate(table.rows):
            copies = f" (×{row['count']})" if spec.counted else ""
            if does := what_it_does(spec, table, index):
                found[f"{name}.{key_of(row['name'])}"] = f"{row['name']}{copies} – {does}"
    return found
