"""Plays from a designer's own sheet: a row for each."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

from ...sim.engine.schema.errors import InputError, Problem, did_you_mean
from ...sim.engine.schema.params import Param, key_of, show
from ..inputs.sheets.cells import BadCell, decimal_mark, is_error, read_cell, text_of, word_of
from ..inputs.sheets.grid import Cells, Tab, cell_name, column_name, some
from .durations import Durations
from .plays import MAX_PLAYS, MINUTES, PLAYERS, ROUNDS, SCORE, Log, Play, choose_game, sum_of

# Each as `word_of` spells it. Of two in one sheet, such as Minutes and Time, the earlier pattern is taken.
_COUNT = "(no|n|num|number|nr)?(of)?"
_UNIT = "(in)?(min|mins|minutes|m|h|hr|hrs|hours|s|sec|secs|seconds|hmm|hhmm|mmss|hmmss|hhmmss)"
_HEADERS = {
    "players": ["(no|n|num|number|nr)(of)?players|players?(count|number|no)", "(of)?players?|seats"],
    "minutes": [
        "(total)?(minutes?|mins?)(played|taken)?",
        f"(game|play|playing|total)?(duration|length|time)(played|taken)?{_UNIT}|hours|seconds",
        "(game|play|total)?(duration|length)|(game|play|playing|total)time|time(played|taken)",
        "time",
    ],
    "rounds": [f"{_COUNT}rounds?(played|count)?"],
    "winner": ["winn(er|ers|ing)seats?(no|number)?|seatofwinner", "winners?|wonby|whowon", "won|result|outcome"],
    "game": ["game(name|title)?"],
}
_SCORE = re.compile(r"(?:score|points|vp)(?:p|player|seat)?(\d\d?)|(?:p|player|seat)(\d\d?)s?(?:score|points|vp)")
_HEADER_ROWS, _MOST_PROBLEMS = 100, 10
_SUMMARY = re.compile(r"((grand|sub)?totals?|sum|averages?|avg|mean|median)(of)?(all)?\d*(plays|games|minutes)?")
_COMMENT = re.compile(r"(#|//) *[^\W\d]")
_UNKNOWN = re.compile(r"[-–—?]*|n/?a|#n/a|unknown|null|nan|\\n", re.I)
_SEAT = r"(?:(?:seat|player|p)\s*)?#?(\d\d?)(?:st|nd|rd|th|[.,]0+)?"
_EVERYONE = {"all", "everyone", "everybody", "players", "team", "win", "won", "yes", "true"}
_NOBODY = {"none", "nobody", "noone", "game", "thegame", "loss", "lost", "lose", "no", "false"}


def _columns_in(row: Sequence[Any]) -> dict[str, list[int]]:
    """For each of our columns, the cells of a row that may head it."""
    words, found = [word_of(text_of(cell)[:100]) for cell in row], dict[str, list[int]]()
    for name, patterns in _HEADERS.items():
        for pattern in patterns:
            if places := [index for index, word in enumerate(words) if re.fullmatch(pattern, word)]:
                found.setdefault(name, places)
    for index, word in enumerate(words):
        if match := _SCORE.fullmatch(word):
            found.setdefault(f"score{int(match[1] or match[2])}", []).append(index)
    return found


def _header_of(cells: Cells) -> tuple[int, dict[str, list[int]]]:
    rows = ((number, _columns_in(row)) for number, row in islice(cells.items(), _HEADER_ROWS))
    return max(rows, key=lambda row: len(row[1].keys() - {"game"}), default=(0, {}))


def fit_of(cells: Cells) -> int:
    """How many of our columns a tab has."""
    return len(_header_of(cells)[1].keys() - {"game"})


def choose_tab(tabs: Sequence[Tab], wanted: str | None, name: str) -> Tab:
    names = [tab.name for tab in tabs]
    if wanted is not None:
        for tab in tabs:
            if key_of(tab.name) == key_of(wanted):
                return tab
        text = f"{name} has no tab {show(wanted)}. Its tabs are: {some(names)}.{did_you_mean(wanted, names)}"
        raise InputError(Problem(text, "playtests.sheet"))
    shown = [tab for tab in tabs if not tab.hidden] or tabs
    fitting = [tab for tab in shown if fit_of(tab.cells) > 1]
    if len(fitting) > 1:
        text = (
            f"{name} has several tabs of plays: {some(tab.name for tab in fitting)}. Choose one with playtests.sheet. "
            "If they belong together, gather their rows in one tab."
        )
        raise InputError(Problem(text, "playtests.sheet"))
    return max(shown, key=lambda tab: fit_of(tab.cells))


class PlaySheet:
    """No message quotes a header or a cell that is in words, since any may be somebody's name."""

    def __init__(self, tab: Tab, name: str) -> None:
        self._name, self._tab, self._problems = name, tab, list[Problem]()
        self._top, places = _header_of(tab.cells)
        if not places.keys() - {"game", "players"}:
            raise InputError(
                f"{name} has no header of plays. It needs a row for each play, under the headers players and minutes, "
                "and if you like rounds, winner, score1, score2 and so on."
            )
        for column, indexes in places.items():
            if len(indexes) > 1:
                raise InputError(f"{name}: columns {some(map(column_name, indexes))} are each {column}. Keep one.")
        if "score0" in places:
            raise InputError(f"{name} has a column score0, but seats count from 1. Start with score1.")
        self._places = {column: indexes[0] for column, indexes in places.items()}
        self._seats = max((int(column[5:]) for column in places if column.startswith("score")), default=0)
        self._worded_winners: list[int] = []
        self._zero_winners: list[int] = []
        self._summaries: list[int] = []

    def read(self, wanted: str | None, titles: Collection[str]) -> Log:
        rows = self._of_one_game(dict(self._body()), wanted, titles)
        if len(rows) > MAX_PLAYS:
            raise InputError(f"{self._name} has {len(rows):,} plays, but the most that is read is {MAX_PLAYS:,}.")
        self._mark = decimal_mark(cell for row in rows.values() for name, cell in row.items() if name != "winner")
        header = self._cells(self._tab.cells[self._top]).get("minutes")
        self._durations = Durations(header, [row.get("minutes") for row in rows.values()], self._mark)
        plays = [self._play(number, row) for number, row in rows.items()]
        self._refuse_seats_from_zero(plays)
        if self._problems:
            raise InputError(*self._problems[:_MOST_PROBLEMS])
        return Log(plays, list(self._notes()))

    def _cells(self, row: Sequence[Any]) -> dict[str, Any]:
        cells = {column: row[index] for column, index in self._places.items() if index < len(row)}
        return {column: cell for column, cell in cells.items() if not _UNKNOWN.fullmatch(text_of(cell))}

    def _body(self) -> Iterator[tuple[int, dict[str, Any]]]:
        """Without remarks, totals, averages, rows that are not filled in yet, and the header again."""
        for number, row in self._tab.cells.items():
            texts, cells = [text for text in map(text_of, row) if text], self._cells(row)
            if number <= self._top or not texts:
                continue
            # Max and Min are names too, unless they follow a total or an average.
            if _SUMMARY.fullmatch(word_of(texts[0])) or (self._summaries and word_of(texts[0]) in ("min", "max")):
                self._summaries.append(number)
                continue
            figures = [text_of(cell) for column, cell in cells.items() if column not in ("game", "players")]
            is_comment = _COMMENT.match(texts[0]) and not is_error(texts[0])
            is_remark = is_comment or (len(texts) == 1 and not texts[0][0].isdecimal())
            is_unused = all(text.lower() in ("0", "false") or not text.strip("-=_:") for text in figures)
            if not (is_remark or is_unused or _columns_in(row).keys() == self._places.keys()):
                yield number, cells

    def _of_one_game(
        self, rows: dict[int, dict[str, Any]], wanted: str | None, titles: Collection[str]
    ) -> dict[int, dict[str, Any]]:
        games = [text_of(row.get("game")) for row in rows.values()]
        # A column called Game more often numbers the plays, as 3 or "Game 3".
        names = {re.sub(r"[\W\d_]+", "", game.lower()) for game in games} - {""}
        if "game" not in self._places or not (wanted or len(names) > 1):
            return rows
        chosen = choose_game(filter(None, games), wanted, titles, self._name)
        if not all(games):
            self._refuse(list(rows)[games.index("")], "game", "blank, but the sheet has several games. Fill it in.")
        return {number: row for (number, row), game in zip(rows.items(), games, strict=True) if game == chosen}

    def _refuse(self, number: int, column: str, why: str) -> None:
        cell = cell_name(number, self._places[column])
        text = f"{self._name}, row {number} (cell {cell}): {column} is {why}"
        self._problems.append(Problem(text, "playtests.file", self._name, self._tab.name or None, number, column, cell))

    def _number(self, number: int, row: Mapping[str, Any], name: str, column: Param) -> Any:
        cell = row.get(name)
        try:
            if name == "minutes":
                return self._durations.minutes(cell)
            if column is SCORE and isinstance(cell, str) and "+" in cell[1:] and sum_of(cell) is not None:
                cell = sum_of(cell)
            elif isinstance(cell, str) and column is not SCORE:
                cell = re.sub(r"(?i)(?<=\d)\s*(p|players?|rounds?)\s*$", "", cell)
            return read_cell(cell, column, self._mark)
        except BadCell as bad:
            found = bad.found if is_error(cell) or not re.search(r"[^\W\d_]{2}", text_of(cell)) else "in words"
            self._refuse(number, name, f"{found}, but must be {column.allowed}. {bad.advice}".strip())
            return None

    def _play(self, number: int, row: Mapping[str, Any]) -> Play:
        scores = [self._number(number, row, f"score{seat + 1}", SCORE) for seat in range(self._seats)]
        players = self._number(number, row, "players", PLAYERS)
        if players and any(scores[players:]):
            self._refuse(number, "players", f"{players}, but a later seat has a score.")
        if players is None and "players" not in self._places:
            players = max((seat for seat, score in enumerate(scores, 1) if score is not None), default=None)
        minutes = self._number(number, row, "minutes", MINUTES)
        rounds = self._number(number, row, "rounds", ROUNDS)
        winners = self._winners(number, row.get("winner"), players)
        return Play(players, minutes, rounds, winners, tuple(scores[:players]) if any(scores) else ())

    def _winners(self, number: int, cell: object, players: int | None) -> tuple[int, ...] | None:
        text, word = text_of(cell).lower(), word_of(cell)
        if not text or word in ("tie", "tied", "draw"):
            return None
        if word in _EVERYONE | _NOBODY:
            return () if word in _NOBODY else tuple(range(1, (players or 1) + 1))
        if not re.fullmatch(rf"{_SEAT}((\s*([,;&+/]|and)\s*|\s+){_SEAT})*", text[:100]):
            if is_error(cell) or not re.search(r"[^\W\d_]", text):
                self._refuse(number, "winner", f"{show(text_of(cell))}, but must be a seat, or for a tie as in 1 & 3.")
            self._worded_winners.append(number)
            return None
        seats = tuple(sorted({int(seat) for seat in re.findall(_SEAT, text[:100])}))
        if seats == (0,):
            self._zero_winners += [number] * (players != 1)
            return () if players == 1 else None
        if seats[0] < 1 or seats[-1] > (players or seats[-1]):
            self._refuse(number, "winner", f"{show(text_of(cell))}, but the seats are 1 to {players}.")
            return None
        return seats

    def _refuse_seats_from_zero(self, plays: Sequence[Play]) -> None:
        if len(self._zero_winners) > 1 and not any(play.players in (play.winners or ()) for play in plays):
            why = '0, but seats count from 1. If nobody won, write "none", and if everybody did, "all".'
            self._refuse(self._zero_winners[0], "winner", why)

    def _notes(self) -> Iterator[str]:
        if rows := self._worded_winners + self._zero_winners:
            yield (
                f"Who won is left out of row{'s' * (len(rows) > 1)} {some(sorted(rows))}: winner must be a seat in the "
                "order of play, with 1 for whoever started."
            )
        if self._summaries:
            yield f"These rows are taken for totals or averages, and left out: {some(self._summaries)}."
        if self._durations.note:
            yield self._durations.note
        header = self._tab.cells[self._top]
        if unread := [i for i, cell in enumerate(header) if text_of(cell) and i not in self._places.values()]:
            letters = some(map(column_name, unread))
            yield f"The sheet gives {some(self._places, 13)}. These columns are not read: {letters}."
