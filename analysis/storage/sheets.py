"""Cards or items, written as a sheet that reads back the same."""

import csv
import io
from collections.abc import Collection, Sequence
from typing import Any

from ...sim.engine.schema.sheets import Row, SheetSpec
from .writing import as_text


def cell_of(value: Any) -> Any:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return int(value) if isinstance(value, float) and value.is_integer() else as_text(value)


def sheet_as_csv(
    spec: SheetSpec, rows: Sequence[Row], keep: Collection[str] = (), encoding: str = "utf-8-sig"
) -> bytes:
    """An optional column in which every row has the default is left out, unless it is one to `keep`."""
    headers = ["name"]
    for header, column in spec.columns.items():
        if header != "name" and (column.required or header in keep or any(r[header] != column.default for r in rows)):
            headers.append(header)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(headers)
    for row in rows:
        # Beside a text, a default in a column that it replaces would look as if it were played.
        idle = [h for h in spec.replaced if row[h] == spec.columns[h].default] if spec.is_in_words(row) else []
        writer.writerow([None if header in idle else cell_of(row[header]) for header in headers])
    return text.getvalue().encode(encoding)
