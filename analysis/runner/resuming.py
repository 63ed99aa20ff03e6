"""A runner that takes up the games which a result folder already holds."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..study.study import Study
from .runner import Options, Runner

if TYPE_CHECKING:
    from ..storage.folder import Folder


@contextmanager
def runner_and_folder(
    out: str | Path | None,
    kind: str,
    studies: Mapping[str, Study],
    asks: Any,
    overwrite: bool,
    options: Options,
    sheets: Mapping[str, bytes] | None = None,
) -> Iterator[tuple[Runner, "Folder | None"]]:
    """A wrong option is refused before the folder is touched."""
    with Runner(**options) as runner:
        if out is None:
            yield runner, None
            return
        from ..storage.folder import result_folder

        with result_folder(out, kind, studies, asks, overwrite, runner.progress.say, sheets) as folder:
            runner.ledger = folder.ledger if folder else None
            yield runner, folder
