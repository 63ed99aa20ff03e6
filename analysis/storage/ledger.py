"""The totals played so far, by design and number of games, so that work can resume or be extended."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...sim.engine.schema.errors import InputError
from ..stats.tally import Totals
from .packing import DAMAGED, pack, unpack

_COMMIT_EVERY = 1.0
_WAIT_FOR_A_READER = 60


class Ledger:
    """SQLite, whose transactions survive a kill or a full disk.

    A row holds the totals of a design's games 0 to `games - 1`. A partial row is a step on the way, and gives way
    to the next; any other is kept, so that the command that asked for it can be answered again.
    """

    def __init__(self, path: Path) -> None:
        self._path, self._lock, self._committed = path, threading.Lock(), time.monotonic()
        with self._guarded():
            self._db = sqlite3.connect(path, timeout=_WAIT_FOR_A_READER, check_same_thread=False)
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
                raise OSError(f"{self._path}: {error}. What was stored until now is kept.") from None
            except sqlite3.ProgrammingError:  # our mistake, and no fault of the file's
                raise
            except sqlite3.DatabaseError as error:
                raise self._damaged(error) from None

    def _damaged(self, error: Exception) -> InputError:
        return InputError(f"{self._path} is damaged ({error}). Delete it to play its games again.")

    def best(self, key: str, games: int) -> Totals | None:
        """The totals of the most games stored, up to `games`."""
        query = "SELECT packed FROM totals WHERE key = ? AND games <= ? ORDER BY games DESC LIMIT 1"
        with self._guarded():
            found = self._db.execute(query, (key, games)).fetchall()
        try:
            return unpack(found[0][0]) if found else None
        except DAMAGED as error:
            raise self._damaged(error) from None

    def games_stored(self, key: str, games: int) -> int:
        """How many games `best` would give."""
        query = "SELECT MAX(games) FROM totals WHERE key = ? AND games <= ?"
        with self._guarded():
            return int(self._db.execute(query, (key, games)).fetchall()[0][0] or 0)

    def store(self, key: str, totals: Totals, partial: bool) -> None:
        row = (key, totals.games, partial, pack(totals))
        with self._guarded():
            # In this order, so that a disk that fills in between loses nothing.
            self._db.execute(
                "INSERT INTO totals VALUES (?, ?, ?, ?) ON CONFLICT (key, games) "
                "DO UPDATE SET partial = MIN(partial, excluded.partial), packed = excluded.packed",
                row,
            )
            self._db.execute("DELETE FROM totals WHERE key = ? AND games < ? AND partial", row[:2])
        if self.due:
            self.commit()

    def learner(self, key: str) -> bytes | None:
        with self._guarded():
            if not self._db.execute("SELECT 1 FROM sqlite_master WHERE name = 'learners'").fetchall():
                return None
            found = self._db.execute("SELECT arrays FROM learners WHERE key = ?", (key,)).fetchall()
        return bytes(found[0][0]) if found else None

    def store_learner(self, key: str, arrays: bytes) -> None:
        """So that games which are added later, on any machine, are played by the same one."""
        with self._guarded():
            self._db.execute("CREATE TABLE IF NOT EXISTS learners (key TEXT PRIMARY KEY, arrays BLOB)")
            self._db.execute("INSERT OR REPLACE INTO learners VALUES (?, ?)", (key, arrays))
        self.commit()

    @property
    def due(self) -> bool:
        return time.monotonic() - self._committed >= _COMMIT_EVERY  # Windows' clock can stand still for 16 ms

    def commit(self) -> None:
        with self._guarded():
            self._db.commit()
        self._committed = time.monotonic()

    def close(self) -> None:
        try:
            self.commit()
        finally:
            with self._lock:
                self._db.close()
