"""The arguments and flags that commands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Study = Annotated[str, Argument(metavar="STUDY", help="A TOML file, a game's .py file, a folder, or a shipped name.")]
Set = Annotated[list[str] | None, Option("--set", metavar="KEY=VALUE", help="Change a key. Repeatable.")]
Games = Annotated[str | None, Option(metavar="N", help="Games to play.")]
Seed = Annotated[int | None, Option(metavar="S", help="The same seed plays the same games.")]
Jobs = Annotated[int | None, Option(metavar="J", help="Threads. By default, one for each usable core.")]
Precision = Annotated[
    float | None, Option(metavar="X", help="Play until win shares are known to within X. --games is then the most.")
]
Out = Annotated[Path | None, Option(metavar="DIR", help="The folder to write to.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace a result folder that holds a different study.")]
Json = Annotated[bool, Option("--json", help="Print JSON.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Show no progress or notes. Warnings still appear.")]
Cluster = Annotated[str | None, Option(metavar="ADDRESS", help="Play on the Dask scheduler at this address.")]
Strict = Annotated[bool, Option("--strict", help="Exit with 3 if a target is missed.")]
NoJit = Annotated[bool, Option("--no-jit", help="Run the rules as plain Python: slow, but a debugger works.")]
