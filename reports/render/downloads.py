"""A page's charts and tables as CSV files, with their units."""

import math
from collections.abc import Iterator, Sequence

import pandas as pd

from ...analysis.storage.writing import to_csv
from .document import Cell, Chart, Table

Column = tuple[str, Sequence[object]]


def chart_csv(chart: Chart, most_rows: int | None = None) -> bytes:
    data = chart.data.iloc[:most_rows]
    # A sweep's key may itself be called "unit".
    heading = "value.unit" if "unit" in data else "unit"
    return to_csv(data.assign(**{heading: chart.unit})).encode()


def _figure(cell: Cell, index: int) -> str | float:
    if index >= len(cell.figures) or not math.isfinite(cell.figures[index]):
        return ""
    figure = float(f"{cell.figures[index]:.12g}")
    return int(figure) if figure.is_integer() else figure


def _columns(heading: str, cells: Sequence[Cell]) -> Iterator[Column]:
    """A column of figures becomes bare numbers, with the unit in its heading or, if units differ, beside it."""
    units = {cell.unit for cell in cells if cell.figures}
    unit = f" ({min(units)})" if len(units) == 1 and min(units) else ""
    yield heading + unit, [_figure(cell, 0) if cell.figures else cell.text for cell in cells]
    if any(len(cell.figures) > 1 for cell in cells):
        yield f"{heading}, 95% low{unit}", [_figure(cell, 1) for cell in cells]
        yield f"{heading}, 95% high{unit}", [_figure(cell, 2) for cell in cells]
    if len(units) > 1:
        yield f"{heading}, unit", [cell.unit for cell in cells]


def table_csv(table: Table) -> bytes:
    rows, columns = table.cells, dict[str, Sequence[object]]()
    for index, heading in enumerate(table.headings):
        for name, cells in _columns(heading or "Name", [row[index] for row in rows]):
            columns[f"{name} [{index + 1}]" if name in columns else name] = cells
    return to_csv(pd.DataFrame(columns, dtype=object)).encode()
