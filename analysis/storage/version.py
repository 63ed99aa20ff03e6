"""Whether two installations of tabletune play the same games."""

import hashlib
from functools import cache
from pathlib import Path

from ... import sim


@cache
def simulator_version() -> str:
    """A hash of the engine and the shipped games, the same on every system."""
    sources = sorted(Path(sim.__file__).parent.rglob("*.py"), key=Path.as_posix)
    return hashlib.sha256(b"".join(path.read_bytes().replace(b"\r", b"") for path in sources)).hexdigest()
