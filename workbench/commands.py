"""The command that gives the same figures as a screen."""

import os
import shlex
import subprocess


def command(*words: object) -> str:
    quoted = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return quoted(["tabletune", *map(str, words)])
