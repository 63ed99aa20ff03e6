"""The `tabletune` command."""

import gc
import io
import os
import sys


def main() -> None:
    _set_up_streams()
    # Most of a short run is imports, which make many objects and free none.
    gc.set_threshold(100_000, 20, 100)
    code = _run()
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except OSError:
        code = code or 1
    # A thread may still be inside the compiler, or in a game that hangs; an orderly exit would wait or crash.
    os._exit(code)


def _set_up_streams() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A console that cannot show a card's name must not end the run.
            stream.reconfigure(errors="backslashreplace")
            # Windows gives pipes and files a code page that has no minus sign and no lines to draw with.
            if sys.platform == "win32" and "PYTHONIOENCODING" not in os.environ:
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def _run() -> int:
    try:
        from .commands import app

        app(prog_name="tabletune")
    except SystemExit as stop:
        return stop.code if isinstance(stop.code, int) else int(bool(stop.code))
    except KeyboardInterrupt:
        return 130
    return 0
