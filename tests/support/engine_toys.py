"""Small games in files of their own, loaded as a user's are."""

import os
import subprocess
import sys
from pathlib import Path

from tabletune.analysis import load_study
from tabletune.analysis.stats.estimates import Z

TOYS = Path(__file__).parent / "toys"
COMMAND = [sys.executable, "-m", "tabletune.cli"]


def toy(name, settings=None):
    return load_study(TOYS / f"{name}.py", settings)


def assert_agrees(result, figures):
    for metric, exact in figures.items():
        assert abs(result.value(metric) - exact) <= 4 * result[metric].half_width / Z + 1e-12, metric


def start(*words, environment=None, **options):
    """The command, in a process of its own."""
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    variables = os.environ | {name: str(value) for name, value in (environment or {}).items()}
    return subprocess.Popen([*COMMAND, *map(str, words)], text=True, env=variables, **pipes, **options)


def finish(process, typed=""):
    """Its exit code, stdout and stderr."""
    try:
        printed, told = process.communicate(typed, timeout=600)
    finally:
        process.kill()
    return process.returncode, printed, told
