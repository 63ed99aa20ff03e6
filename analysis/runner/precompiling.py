"""Compile the games that a command will come to later, each in a process of its own, while it plays the first."""

import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager

from ...sim.engine.kernel import Mode, is_shipped, kernel_for
from ..study.study import Study
from .loading import load_study


@contextmanager
def compiling_ahead(studies: Sequence[Study], cores: int) -> Iterator[None]:
    """Only our own games in Python, which another process can find by name. The cache's lock joins the work up."""
    ours = {study.source.name: study.game for study in studies if is_shipped(study.game) and not study.game.rulebook}
    names = [name for name, game in ours.items() if kernel_for(game, Mode()).needs_compiling]
    with ExitStack() as running:
        for name in [name for name in names if name != studies[0].source.name][: cores - 1]:
            command = [sys.executable, "-P", "-m", __name__, name]
            process = running.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            running.callback(process.kill)
        yield


if __name__ == "__main__":
    kernel_for(load_study(sys.argv[1]).game, Mode()).load()
