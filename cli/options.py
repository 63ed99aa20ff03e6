"""The arguments and flags that commands share."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Study = Annotated[str, Argument(metavar="STUDY", help="A TOML file, a game's .py file, a folder, or a shipped name.")]


@dataclass(frozen=True)
class Flags:
    """In the order of --help. A command names those that it takes, and the rest keep their defaults."""

    set: Annotated[list[str] | None, Option(metavar="KEY=VALUE", help="Change a key. Repeatable.")] = None
    games: Annotated[str | None, Option(metavar="N", help="Games to play.")] = None
    seed: Annotated[int | None, Option(metavar="S", help="The same seed plays the same games.")] = None
    precision: Annotated[
        float | None, Option(metavar="X", help="Play until win shares are known to within X. --games is then the most.")
    ] = None
    jobs: Annotated[int | None, Option(metavar="J", help="Threads. By default, one for each usable core.")] = None
    out: Annotated[Path | None, Option(metavar="DIR", help="The folder to write to.")] = None
    overwrite: Annotated[bool, Option("--overwrite", help="Replace a result folder that holds a different study.")] = (
        False
    )
    json: Annotated[bool, Option("--json", help="Print JSON.")] = False
    quiet: Annotated[bool, Option("--quiet", "-q", help="Show no progress or notes. Warnings still appear.")] = False
    cluster: Annotated[str | None, Option(metavar="ADDRESS", help="Play on the Dask scheduler at this address.")] = None
    strict: Annotated[bool, Option("--strict", help="Exit with 3 if a target is missed.")] = False
    no_jit: Annotated[bool, Option("--no-jit", help="Run the rules as plain Python: slow, but a debugger works.")] = (
        False
    )


# What every command that plays games takes, and what those take as well that play many and judge targets.
PLAYING = frozenset({"set", "games", "seed", "jobs", "json", "quiet", "no_jit"})
MEASURING = PLAYING | {"precision", "out", "overwrite", "cluster", "strict"}
