"""Files appear whole or not at all, and text in a CSV stays text."""

import os
import re
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from ...sim.engine.schema.errors import InputError

if TYPE_CHECKING:
    import pandas as pd

T = TypeVar("T")

_TRIES, _PAUSE = 20, 0.1
_FORMULA = re.compile(r"'*[=+\-@\t\r]")


def default_folder(studies: Sequence[str], kind: str) -> Path:
    """Where a command writes when it is given no --out."""
    paths = [Path(name).absolute() for name in studies]
    names = [path.parent.name if path.name in ("study.toml", "rules.md") else path.stem for path in paths]
    return Path("out") / file_name(f"{names[0]}-{kind}" if len(names) == 1 else kind)


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise InputError(f"{folder} cannot be made a folder: a file is in the way.") from None


def patiently(path: Path, action: Callable[..., T], *arguments: Any) -> T:
    """Windows bars a file that is open elsewhere. A virus scanner soon lets go; a spreadsheet does not."""
    for _ in range(_TRIES):
        try:
            return action(*arguments)
        except PermissionError:
            time.sleep(_PAUSE)
    raise PermissionError(
        f"{path} cannot be replaced. If another program has it open, close it, and give the same command again."
    )


def sync(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())


@contextmanager
def draft_of(path: Path) -> Iterator[Path]:
    """A temporary path beside `path`, which is gone afterwards."""
    make_folder(path.parent)
    if path.is_dir():
        raise InputError(f"{path} is a folder, but a file name is needed.")
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        yield draft
    finally:
        with suppress(OSError):
            draft.unlink()


def write_file(path: Path, content: bytes) -> None:
    """For a new file that is to be the designer's own. Whatever may be replaced later goes through `OwnFiles`."""
    with draft_of(path) as draft:
        draft.write_bytes(content)
        sync(draft)
        patiently(path, draft.replace, path)


def has_parquet() -> bool:
    """pyarrow has no wheels for Windows on Arm, and is not installed there."""
    return find_spec("pyarrow") is not None


def as_text(cell: Any) -> Any:
    """An apostrophe stops a spreadsheet from running a name as a formula. Our reader takes it off again."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def to_csv(frame: "pd.DataFrame", first: bool = True) -> str:
    """`first` adds the header, and the mark by which Excel knows UTF-8."""
    texts = {name: frame[name].astype(object).map(as_text) for name in frame.select_dtypes(exclude=["number", "bool"])}
    safe = frame.assign(**{str(name): cells for name, cells in texts.items()}).rename(columns=as_text)
    text = safe.to_csv(index=False, header=first, lineterminator="\n")
    return f"\ufeff{text}" if first else text


def file_name(name: str) -> str:
    """A name made safe for a file on any system."""
    safe = re.sub(r"[^\w.-]+", "-", name).strip(".-")[:80] or "unnamed"
    return f"_{safe}" if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d)(\..*)?", safe) else safe
