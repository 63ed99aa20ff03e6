"""How a game declares that its cards may be written in words, in a sheet's `text` column."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from .params import Param

Row = Mapping[str, Any]

TEXT = Param(None, "What it does, in words", key="text", kind=str)
APPROXIMATE = Param(None, "Its text only stands in for the real one", key="approximate", kind=bool)


@dataclass(frozen=True, eq=False)
class TextColumn:
    """Given to `sheet` as `text`. In `prepare`, a table's `readings` then has each text as `vocabulary` read it."""

    vocabulary: Any = None
    held: Callable[[Row], bool] = lambda row: False  # whether a card waits in a hand or a slot until it is played
    problems: Callable[[Row, Any], Iterable[str]] | None = None  # what else is wrong with a row and its reading
    describe: Callable[[Row, str], str] | None = None  # a row and its read-back, for `check` and reports

    # For a game whose words and columns come from its rules.md.
    vocabulary_for: Callable[[Any], Any] | None = None  # of a table, in place of `vocabulary`
    mentions: Callable[[str], bool] | None = None  # whether the rules name a header, whose column is then read
    blank_is_nothing: bool = False  # whether a card may have no text

    # The rest is for a sheet that can also say what a card does in columns. A row that has the first is played so.
    replaces: Sequence[str] = ()
    # The cells that say the same in the other form, or None if none can.
    as_text: Callable[[Row], Row | None] = lambda row: None
    as_columns: Callable[[Row, Any], Row | None] = lambda row, reading: None
    beside: Sequence[str] = ()  # columns that are read only from a sheet with texts
    optional: Sequence[str] = ()  # required columns that a row in words may leave to `defaults`
    defaults: Callable[[Row], Row] = lambda row: {}  # for the blank cells of a row in words

    def replaces_column(self, header: str) -> bool:
        return header in self.replaces or header.rstrip("0123456789") in self.replaces
