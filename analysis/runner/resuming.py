"""A runner that takes up the games which a result folder already holds."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ..storage.folder import Folder
from ..study.study import Study
from .runner import Options, Runner


@contextmanager
def runner_and_folder(
    out: str | Path | None,
    kind: str,
    studies: Mapping[str, Study],
    asks: Any,
    overwrite: bool,
    options: Options,
    sheets: Mapping[str, bytes] | None = None,
) -> Iterator[tuple[Runner, Folder | None]]:
    """A wrong option is refused before the folder is touched."""
    with Runner(**options) as runner:
        if out is None:
            yield runner, None
            return
        folder = Folder(Path(out), kind, studies, asks, sheets or {})
        with folder.held(overwrite, runner.progress.say):
            runner.ledger = folder.ledger
            yield runner, folder
