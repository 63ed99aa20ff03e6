"""A sheet's header row: where it is, and which of the game's columns each of its cells names."""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, zip_longest
from typing import Any

from ....sim.engine.schema.errors import did_you_mean
from ....sim.engine.schema.params import Param, key_of, show
from ....sim.engine.schema.sheets import SheetSpec
from .cells import is_error, text_of, word_of
from .grid import Cells, column_name, some

# The header that a study gives for a column, as <group>.columns.<column>. "" says that the sheet has none.
Chosen = Mapping[str, str]

TITLE_ROWS = 50
_NAME = Param(None, "What it is called", key="name", kind=str, required=True)
_ALIASES = {"qty": "count", "quantity": "count", "copies": "count", "cardname": "name", "itemname": "name"}
# These may mean something else, so they stand in only for a column that is missing.
_STAND_INS = {"card": "name", "item": "name", "title": "name"}
_COULD_BE_A_COUNT = re.compile(r"\W*x? ?\d+([.,]\d+)? ?\w*\W*", re.I)  # 4, x4, 4 copies


def columns_of(spec: SheetSpec) -> dict[str, Param]:
    return {"name": _NAME, **spec.columns} if spec.named else spec.columns


def column_key(spec: SheetSpec, header: str) -> str:
    return f"{spec.group}.columns.{key_of(header)}"


class Matcher:
    """Matches a row's cells with a sheet's columns: by the headers that the study gives, and else by spelling."""

    def __init__(self, spec: SheetSpec, chosen: Chosen, stored: bool = False) -> None:
        self.spec, self.chosen, self.stored, self.columns = spec, chosen, stored, columns_of(spec)
        self.required = {name for name, column in self.columns.items() if column.required and chosen.get(name) != ""}
        if spec.needs_texts:
            self.required.add("text")
        known = {alias: header for alias, header in _ALIASES.items() if header in self.columns}
        known |= {f"{word_of(header)}1": header for header, column in self.columns.items() if column.repeats > 1}
        known |= {word_of(header): header for header in self.columns}
        self._known = {word: header for word, header in known.items() if header not in chosen}

    def headers(self, row: Sequence[Any]) -> list[str | None]:
        """The column that each cell of a header row names. Two cells may name the same."""
        titles = [text_of(cell)[:200] for cell in row]
        headers = [self._known.get(word_of(title)) for title in titles]
        for header, wanted in self.chosen.items():
            for index in places(wanted, titles):
                headers += [None] * (index + 1 - len(headers))
                headers[index] = header
        named_in_full = set(headers)
        for index, title in enumerate(titles):
            word = word_of(re.sub(r"[(\[].*", "", title))  # as in "Amount (tiles)"
            meant = self._known.get(word) or self._known.get(_STAND_INS.get(word, "?"))
            # Which of two columns gives the names changes no figure, so the first will do.
            if headers[index] is None and meant not in (headers if meant == "name" or self.stored else named_in_full):
                headers[index] = meant
        return headers

    def find(self, cells: Cells) -> tuple[int, float]:
        """The likeliest header row, and a score that is at least 1 if it has all the required columns."""
        best = (0, 0.0)
        for number in islice(cells, TITLE_ROWS):
            found = set(self.headers(cells[number])) - {None}
            score = len(found & self.required) / max(len(self.required), 1) + len(found) / 10_000
            best = max(best, (number, score), key=lambda pair: pair[1])
        return best


def places(wanted: str, titles: Sequence[str]) -> list[int]:
    """Where a header is: as typed, or else in any case and spacing, or else by its letter, as in "column C"."""
    if not wanted:
        return []
    for spelling in (_as_typed, _loosely):
        if found := [index for index, title in enumerate(titles) if title and spelling(title) == spelling(wanted)]:
            return found
    if letters := re.fullmatch(r"column ([a-i]?[a-z])", text_of(wanted).lower()):
        return [index for index in range(len(titles) + 26) if column_name(index) == letters[1].upper()]
    return []


def _as_typed(title: str) -> str:
    return text_of(title)[:200]


def _loosely(title: str) -> str:
    return re.sub(r"[\s_\ufe0f]", "", unicodedata.normalize("NFKC", _as_typed(title))).casefold()


class Header:
    """`row` is its number, or 0 if there is none. `headers` has the column that each of its `titles` gives, or None."""

    def __init__(self, source: str, cells: Cells, matcher: Matcher) -> None:
        self._source, self._cells, self._matcher = source, cells, matcher
        self._spec, self._chosen, self.columns = matcher.spec, matcher.chosen, matcher.columns
        self.row = matcher.find(cells)[0]
        self.headers = matcher.headers(cells.get(self.row, []))
        self.titles = [text_of(cell) for cell in cells.get(self.row, [])]
        self.titles += [""] * (len(self.headers) - len(self.titles))
        self.ignored = [title for title, header in zip(self.titles, self.headers, strict=True) if title and not header]
        self._absent = [header for header in self.columns if header not in self.headers]
        # The further columns of one that repeats, such as effect2, are there only to be used when needed.
        further = {f"{name}{n}" for name, column in self.columns.items() for n in range(2, column.repeats + 1)}
        if self._spec.text:  # and so is all that is not the card's own, in a sheet with texts
            further |= {*self._spec.replaced, *self._spec.text.beside, *self._spec.text.optional, "approximate"}
            if not (self._spec.needs_texts or self.ignored):
                further.add("text")
        self._missing = [header for header in self._absent if header not in further]
        self._where = f"{source}, row {self.row}"

    def problems(self) -> Iterator[str]:
        if not self._matcher.stored and (sideways := self._sideways()):
            yield (
                f"{self._source} runs sideways: its headers ({some(sideways)}) go down a column, but must go across "
                "a row. Copy the table, and paste it into a new tab with Paste Special, Transpose."
            )
        elif not self.row:
            yield self._no_header()
        else:
            yield from self._absent_columns()
            yield from self._twins()

    def _sideways(self) -> list[str]:
        """The columns that are named down one column of the sheet, where no row names more than one."""
        if self._chosen or len(set(self.headers) - {None}) > 1 or (self.row and not self.ignored):
            return []
        down = zip_longest(*islice(self._cells.values(), TITLE_ROWS))
        named = [dict.fromkeys(filter(None, self._matcher.headers(column))) for column in islice(down, TITLE_ROWS)]
        most = max(map(list, named), key=len) if named else []
        return most if len(most) > 1 else []

    def _no_header(self) -> str:
        needed = [header for header in self.columns if header in self._matcher.required] or list(self.columns)
        if not self._cells:
            return f"{self._source} is empty. It needs the columns {', '.join(needed)}, and rows under them."
        widest = max(islice(self._cells.values(), TITLE_ROWS), key=lambda row: sum(bool(text_of(c)) for c in row))
        sought = [show(self._chosen[header]) if header in self._chosen else header for header in needed]
        return (
            f"{self._source} has no header row with the columns {', '.join(sought)}. Its fullest row has: "
            f"{some(filter(None, map(text_of, widest)), 20)[:500]}. If that is the header, say which column is which, "
            f"as in {self._setting(needed[0])}."
        )

    def _absent_columns(self) -> Iterator[str]:
        present = f"The header has: {', '.join(filter(None, self.titles))[:500]}."
        absent = [header for header in self._absent if header not in self._chosen]
        for header in self._absent:
            if wanted := self._chosen.get(header):
                where = f"{self._where}: {column_key(self._spec, header)} is {show(wanted)}"
                if taken := [self.headers[index] for index in places(wanted, self.titles)]:
                    yield f"{where}, but that column already gives {taken[0]}. A column can give only one."
                else:
                    yield f"{where}, but there is no such column. {present}{did_you_mean(wanted, self.titles)}"
        for title in self.ignored:
            # Ignoring a misspelt column would quietly change the game.
            word = word_of(title[:200])
            alike = [header for header in absent if re.sub(r"\D", "", header) == re.sub(r"\D", "", word)]
            near = difflib.get_close_matches(word, alike, n=1, cutoff=0.82)
            repeated = self.columns.get(word.rstrip("0123456789"))
            if near:
                absent.remove(near[0])
                yield (
                    f'{self._where}: the column "{title}" is unknown. Did you mean "{near[0]}"? If so, set '
                    f"{self._setting(near[0], title)}. {self._if_there_is_none(near[0])}"
                ).strip()
            elif repeated and repeated.repeats > 1 and word not in self._chosen and word[-1].isdigit():
                yield f'{self._where}: "{title}" is out of range: there are at most {repeated.repeats} such columns.'
        for header in absent:
            missing = f'{self._where}: the column "{header}" is missing. {present}'
            if header == "count" and self._spec.counted:
                if numbers := self._ignored_numbers():
                    offer = self._setting(header, numbers[0] if len(numbers) == 1 else "")
                    yield (
                        f"{missing} If the copies are in {' or '.join(map(show, numbers[:8]))}, set {offer}. "
                        f"{self._if_there_is_none(header)}"
                    )
            elif header in self._matcher.required and not (header == "text" and self._spec.effect in self.headers):
                yield f"{missing} If it has another header, set {self._setting(header)}."

    def _if_there_is_none(self, header: str) -> str:
        key = column_key(self._spec, header)
        if header == "count" and self._spec.counted:
            return f"If each row is one copy, set {key} = false."
        return "" if self.columns[header].required else f"If not, set {key} = false."

    def _ignored_numbers(self) -> list[str]:
        """The ignored columns that hold numbers, any of which could be the count under another name."""
        numbers = []
        below = [cells for number, cells in self._cells.items() if number > self.row]
        for index, column in enumerate(zip_longest(*below[:1000])):
            if index < len(self.headers) and self.headers[index]:
                continue
            filled = [cell for cell in column if text_of(cell)]
            figures = sum(is_error(cell) or bool(_COULD_BE_A_COUNT.fullmatch(text_of(cell)[:200])) for cell in filled)
            if filled and 2 * figures >= len(filled):
                numbers.append(self._name_of(index))
        return numbers

    def _twins(self) -> Iterator[str]:
        for header in self.columns:
            twins = [index for index, found in enumerate(self.headers) if found == header]
            if len(twins) > 1:
                yield (
                    f"{self._where}: the columns {' and '.join(self.titles[index] for index in twins)} both give "
                    f"{header}. Choose one, as in {self._setting(header, self._name_of(twins[0]))}."
                )

    def _name_of(self, index: int) -> str:
        """What a study would call a column: its title, or its letter if it has no title of its own."""
        title = self.titles[index] if index < len(self.titles) else ""
        return title if title and self.titles.count(title) == 1 else f"column {column_name(index)}"

    def _setting(self, header: str, title: str = "") -> str:
        return f"{column_key(self._spec, header)} = {show(title or 'Its header')}"

    @property
    def may_hide_a_column(self) -> bool:
        """Whether an ignored column could be one that the game misses, and the study does not say."""
        return bool(self.ignored) and any(header not in self._chosen for header in self._missing)

    def notes(self) -> Iterator[str]:
        """Which of the game's columns the sheet lacks, and which of its own are not read."""
        missing = self._missing
        unsettled = [header for header in missing if header not in self._chosen]
        said = []
        if missing:
            said.append(f"Missing columns: {', '.join(f'{h} ({self._stand_in(h)})' for h in missing)}.")
        if self.ignored:
            said.append(f"Ignored columns: {some(map(show, self.ignored), 30)}.")
        if unsettled and self.ignored:
            # An example, such as "Move amount" for amount, only where the title has the column's name in it.
            pairs = [(h, title) for h in unsettled for title in self.ignored if word_of(h) in word_of(title)]
            header, title = pairs[0] if pairs else (unsettled[0], "")
            said.append(f"If one of those gives a missing column, say so, as in {self._setting(header, title)}.")
        elif "count" in unsettled and self._spec.counted:
            said.append(f"If a column gives the copies, set {self._setting('count')}.")
        if said:
            yield f"{self._source}: {' '.join(said)}"

    def _stand_in(self, header: str) -> str:
        default = self.columns[header].default
        if header == "count" and self._spec.counted:
            return "each row is one copy"
        return f"{'blank' if default is None else show(default)} in every row"
