"""Start a worker's process. This imports nothing slow, so that the first can load while the server does."""

import subprocess
import sys

_spares: list[subprocess.Popen[bytes]] = []


def _launch() -> subprocess.Popen[bytes]:
    # -P keeps a designer's own random.py from standing in for Python's.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "tabletune.workbench.worker"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )


def launch_a_spare() -> None:
    """If nobody takes it, it ends with this process, as any worker does."""
    _spares.append(_launch())


def new_worker() -> subprocess.Popen[bytes]:
    return _spares.pop() if _spares else _launch()
