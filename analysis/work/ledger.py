"""The totals played so far, by design and number of games, so that work can resume or be extended."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...sim.engine.errors import InputError
from ..tally import Totals

_COMMIT_EVERY = 1.0


class Ledger:
    """SQLite, whose transactions survive a kill or a full disk. Without a path, it lives in memory."""

    def __init__(self, path: Path | None = None) -> None:
        self._path, self._lock, self._committed = path, threading.Lock(), time.monotonic()
        with self._guarded():
            self._db = sqlite3.connect(path or ":memory:", check_same_thread=False)
            self._db.execute(
                "CREATE TABLE IF NOT EXISTS totals "
                "(key TEXT, games INTEGER, partial INTEGER, packed BLOB, PRIMARY KEY (key, games))"
            )

    @contextmanager
    def _guarded(self) -> Iterator[None]:
        with self._lock:
            try:
                yield
            except sqlite3.OperationalError as error:
                raise OSError(f"{self._path} cannot be written: {error}") from None
            except sqlite3.DatabaseError as error:
                raise InputError(f"{self._path} is damaged ({error}). Delete it to play its games again.") from None

    def best(self, key: str, games: int) -> Totals | None:
        """The totals of the most games stored, up to `games`."""
        query = "SELECT packed FROM totals WHERE key = ? AND games <= ? ORDER BY games DESC LIMIT 1"
        with self._guarded():
            found = self._db.execute(query, (key, games)).fetchone()
        return Totals.unpack(found[0]) if found else None

    def games_stored(self) -> int:
        with self._guarded():
            return sum(games for (games,) in self._db.execute("SELECT MAX(games) FROM totals GROUP BY key"))

    def store(self, key: str, totals: Totals, partial: bool) -> None:
        packed = totals.packed
        with self._guarded():
            self._db.execute("DELETE FROM totals WHERE key = ? AND partial AND games <= ?", (key, totals.games))
            self._db.execute("INSERT OR IGNORE INTO totals VALUES (?, ?, ?, ?)", (key, totals.games, partial, packed))
        if self.due:
            self.commit()

    @property
    def due(self) -> bool:
        return time.monotonic() - self._committed > _COMMIT_EVERY

    def commit(self) -> None:
        with self._guarded():
            self._db.commit()
        self._committed = time.monotonic()

    def close(self) -> None:
        try:
            self.commit()
        finally:
            self._db.close()
