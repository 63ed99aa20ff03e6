"""Plays from a BG Stats export, and from BoardGameGeek's plays XML."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ...sim.engine.schema.errors import InputError
from ...sim.engine.schema.params import show
from ..inputs.sheets.cells import word_of
from .plays import MINUTES, Log, Play, choose_game, sum_of


@dataclass(frozen=True)
class Seat:
    order: int  # 0 if it is unknown
    starts: bool
    won: bool
    score: str


@dataclass(frozen=True)
class Entry:
    """A play as either service logs it, where 0 means unknown."""

    id: object
    game: str
    minutes: float
    rounds: float
    seats: Sequence[Seat]
    counts: bool
    wins_count: bool = True
    times: int = 1


def bg_stats_entries(text: str, name: str) -> list[Entry]:
    try:
        export = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{name} starts as JSON, but cannot be read ({error}). Export it again.") from None
    try:
        games = {game["id"]: str(game["name"]) for game in export.get("games") or () if game.get("name")}
        return [_bg_stats_entry(play, games) for play in export["plays"]]
    except (AttributeError, KeyError, TypeError, ValueError, OverflowError):
        raise InputError(
            f'{name} is JSON, but not as BG Stats exports it: with a list of "plays", each with its "gameRefId".'
        ) from None


def _bg_stats_entry(play: Any, games: dict[object, str]) -> Entry:
    seats = [
        Seat(
            int(one.get("seatOrder") or 0),
            bool(one.get("startPlayer")),
            bool(one.get("winner")),
            "" if one.get("score") is None else str(one["score"]),
        )
        for one in play.get("playerScores") or ()
    ]
    game = games.get(play["gameRefId"], str(play["gameRefId"]))
    minutes, rounds = (float(play.get(key) or 0) for key in ("durationMin", "rounds"))
    return Entry(str(play.get("uuid") or ""), game, minutes, rounds, seats, not play.get("ignored"))


def geek_entries(text: str, name: str) -> tuple[list[Entry], int]:
    """One page's plays, and how many there are on all pages."""
    from defusedxml.ElementTree import fromstring

    try:
        # A browser that shows the XML puts a line of its own above it.
        root = fromstring(text[text.index("<") :])
    except (SyntaxError, ValueError):
        raise InputError(f"{name} starts as XML, but cannot be read. Save it from BoardGameGeek again.") from None
    try:
        if root.tag != "plays":
            raise ValueError
        return list(map(_geek_entry, root.iter("play"))), int(root.get("total") or 0)
    except (AttributeError, ValueError):
        raise InputError(
            f"{name} is XML, but not BoardGameGeek's list of plays: <plays>, with an <item> in each <play>."
        ) from None


def _geek_entry(play: Any) -> Entry:
    seats = []
    for one in play.iter("player"):
        position = one.get("startposition", "").strip()  # free text
        order = int(position) if position.isdecimal() else 0
        seats.append(Seat(order, order == 1, one.get("win") == "1", one.get("score", "")))
    return Entry(
        play.get("id"),
        play.find("item").get("name", ""),
        float(play.get("length") or 0),
        0,
        seats,
        counts=play.get("incomplete") != "1",
        wins_count=play.get("nowinstats") != "1",
        times=int(play.get("quantity") or 1),
    )


def log_of(entries: Sequence[Entry], wanted: str | None, titles: Collection[str], source: str) -> Log:
    by_plays = Counter(entry.game for entry in entries).most_common()
    game, log = choose_game((name for name, _ in by_plays), wanted, titles, source), Log()
    if not wanted and word_of(game) not in map(word_of, titles):
        log.notes.append(f"The plays are those of {show(game)}, the only game in the file.")
    # Two exports, or two pages, may both have a play.
    ours = {entry.id or (index,): entry for index, entry in enumerate(entries) if entry.game == game}.values()
    counted = [entry for entry in ours if entry.counts]
    log.plays = list(map(_play_of, counted))
    log.note(len(ours) - len(counted), "left out, as marked ignored or incomplete")
    log.note(sum(entry.times > 1 for entry in counted), "logged as several games in one: taken once, with no length")
    log.note(sum(not _is_a_length(entry.minutes) for entry in counted), "taken with no length, as it is over a day")
    unread = (any(seat.score.strip() and _score(seat) is None for seat in entry.seats) for entry in counted)
    log.note(sum(unread), "with a score that is neither a number nor a sum: taken with no scores")
    return log


def _is_a_length(minutes: float) -> bool:
    return minutes <= MINUTES.bounds[1]


def _score(seat: Seat) -> float | None:
    return sum_of(seat.score)


def _play_of(entry: Entry) -> Play:
    seats, known = _in_order(entry.seats)
    scores = tuple(map(_score, seats))
    return Play(
        len(seats) or None,
        entry.minutes if entry.minutes > 0 and entry.times == 1 and _is_a_length(entry.minutes) else None,
        entry.rounds if entry.rounds > 0 else None,
        tuple(_winning_seats(seats)) if seats and entry.wins_count else None,
        scores if any(scores) else (),  # all 0 is a score pad that nobody filled in
        known,
    )


def _winning_seats(seats: Sequence[Seat]) -> Iterator[int]:
    return (number for number, seat in enumerate(seats, 1) if seat.won)


def _in_order(seats: Sequence[Seat]) -> tuple[list[Seat], int]:
    """The seats in the order of play as far as that is known, and how far it is. A list's own order says nothing."""
    ordered = sorted(seats, key=lambda seat: seat.order)
    starters = [index for index, seat in enumerate(ordered) if seat.starts]
    is_complete = [seat.order for seat in ordered] == list(range(1, len(seats) + 1))
    if len(starters) != 1:
        return ordered, len(seats) if is_complete and not starters else 0
    first = starters[0]
    return ordered[first:] + ordered[:first], len(seats) if is_complete or len(seats) == 2 else 1
