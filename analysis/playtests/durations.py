"""How long a play took, as people type it: 90, "90 min", "1h 30", "1:30" or "1:30:00"."""

import datetime
import re
from collections.abc import Iterable
from dataclasses import replace

from ..inputs.sheets.cells import BadCell, read_cell, text_of, word_of
from .plays import MINUTES

_NUMBER = r"\d+(?:[.,]\d\d?)?"
_IN_WORDS = re.compile(
    rf"(?:({_NUMBER}) ?(?:h|hrs?|hours?)\.?,? ?)?(?:({_NUMBER}) ?(?:m|mins?|minutes?|')?\.?,? ?)?"
    r"(?:(?<![\d.,])(\d+) ?(?:s|secs?|seconds?))?"
)
_ROUGHLY = re.compile(r"^(~|≈|about|approx\.?|ca?\.) ?")
_ON_A_CLOCK = re.compile(r"(\d{1,3}):([0-5]\d)(?::([0-5]\d))?")
_IN_ANY_UNIT = replace(MINUTES, high=24 * 3600)
# Few games are timed to the second if they take so few minutes.
_MOST_HOURS = 3


def _typed(cell: object) -> str:
    """A spreadsheet takes 45:30 for hours and minutes whichever was meant, so its time is read as if it were text."""
    if isinstance(cell, datetime.time):
        cell = datetime.timedelta(hours=cell.hour, minutes=cell.minute, seconds=cell.second)
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(round(cell.total_seconds()), 60)
        return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    return _ROUGHLY.sub("", text_of(cell).lower()[:100])


class Durations:
    """One column's cells, whose header and other cells may say what a number or a colon means."""

    def __init__(self, header: object, cells: Iterable[object], mark: str) -> None:
        title, self._mark = word_of(header), mark
        unit = re.sub(r"^(game|play|playing|total)?(duration|length|time)(played|taken)?(in)?", "", title)
        self._unit = 60 if re.fullmatch("h|hrs?|hours", unit) else 1 / 60 if re.fullmatch("s|sec.*", unit) else 1.0
        times = [time for cell in cells if (time := _ON_A_CLOCK.fullmatch(_typed(cell)))]
        most = max((int(time[1]) for time in times), default=0)
        # The minutes that 1 stands for, before the first colon. It is 0 where that cannot be told.
        self._before_colon, self.note = 0, ""
        if unit.startswith("h") or any(int(time[3] or 0) for time in times):
            self._before_colon = 60
        elif unit == "mmss":
            self._before_colon = 1
        elif times and most <= _MOST_HOURS:
            self._before_colon, self.note = 60, "Lengths such as 1:30 are read as hours and minutes."
        elif times and (most >= 24 or unit.startswith("m")):
            self._before_colon, self.note = 1, "Lengths such as 25:30 are read as minutes and seconds."

    def minutes(self, cell: object) -> float | None:
        text, minutes = _typed(cell), None
        if time := _ON_A_CLOCK.fullmatch(text):
            if not self._before_colon:
                advice = "That may be hours, minutes or a time of day. Type the number of minutes."
                raise BadCell(text, advice)
            minutes = self._before_colon * (int(time[1]) + int(time[2]) / 60 + int(time[3] or 0) / 3600)
        elif re.search("[a-z']", text) and (parts := _IN_WORDS.fullmatch(text)):
            hours, whole, seconds = (float(part.replace(",", ".")) for part in parts.groups("0"))
            minutes = 60 * hours + whole + seconds / 60
        elif text:
            column = _IN_ANY_UNIT if self._unit < 1 else MINUTES
            number = read_cell(text if _ROUGHLY.match(text_of(cell).lower()) else cell, column, self._mark)
            minutes = self._unit * float(number or 0)
        if minutes and minutes > MINUTES.bounds[1]:
            raise BadCell(f"{minutes:,.0f}, which is over a day")
        return minutes or None
