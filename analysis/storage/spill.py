"""Bytes that are set aside, in memory while they are few and in a temporary file beyond that."""

import tempfile
import threading
import weakref

_IN_MEMORY = 32 * 2**20

Ticket = tuple[int, int]  # where some bytes start, and how many they are


class SpillFile:
    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY)  # noqa: SIM115 - it lives as long as its tickets
        self._lock = threading.Lock()
        weakref.finalize(self, self._file.close)

    def put(self, data: bytes) -> Ticket:
        with self._lock:
            return self._file.seek(0, 2), self._file.write(data)

    def get(self, start: int, length: int) -> bytes:
        with self._lock:
            self._file.seek(start)
            return self._file.read(length)
