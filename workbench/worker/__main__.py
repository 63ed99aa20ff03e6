"""Takes jobs on stdin, and answers on stdout, until the server has gone."""

import gc
import os
import signal
import sys


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the server's to answer
    gc.set_threshold(100_000, 20, 100)
    source, target = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    # A designer's Python may print, or ask for input.
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    if sys.platform != "win32":
        os.nice(4)  # so that games never keep the page waiting

    from .serving import serve

    serve(source, target)


if __name__ == "__main__":
    main()
