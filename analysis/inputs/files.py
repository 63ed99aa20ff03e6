"""Files as bytes and text, with errors that name the cause."""

from pathlib import Path

from charset_normalizer import CharsetMatch, from_bytes

from ...sim.engine.schema.errors import InputError, did_you_mean

MAX_BYTES = 20 * 2**20
# Each with its rank: of two that both fit a file, the lower is taken.
_ENCODINGS = {"ascii": 0, "utf_8": 0, "utf_16": 0, "utf_32": 0, "cp1252": 1, "utf_16_le": 2, "utf_16_be": 2}


def too_large(name: str, size: int, how: str = "") -> InputError:
    return InputError(f"{name} is {size:,} bytes{how}, but the most that is read is 20 MB ({MAX_BYTES:,} bytes).")


def path_from(text: str, folder: Path) -> Path:
    """A path as typed on any system: a study written on Windows must open elsewhere."""
    for spelling in (text, text.replace("\\", "/")):
        try:
            path = folder / Path(spelling).expanduser()
            if path.exists():
                break
        except (OSError, RuntimeError, ValueError):
            path = folder / spelling
    return path.absolute()


def read_bytes(path: Path, what: str) -> bytes:
    try:
        if path.is_dir():
            raise InputError(f"{what}: {path} is a folder, but a file is needed.")
        with path.open("rb") as file:
            data = file.read(MAX_BYTES + 1)  # a pipe has no size to ask for
        if len(data) > MAX_BYTES:
            raise too_large(path.name, max(path.stat().st_size, len(data)))
        return data
    except FileNotFoundError:
        beside = [other.name for other in path.parent.glob("*")] if path.parent.is_dir() else []
        raise InputError(f"{what}: there is no file {path}.{did_you_mean(path.name, beside)}") from None
    except InputError:
        raise
    except (OSError, ValueError) as error:
        raise InputError(f"{what}: {path} cannot be read: {getattr(error, 'strerror', error)}.") from None


def newer_copies(path: Path, key: str) -> list[str]:
    """A note for each later save of a sheet in another format, which is not the one that is read."""
    copies = [path.with_suffix(suffix) for suffix in (".csv", ".tsv", ".xlsx", ".ods")]
    newer = [copy.name for copy in copies if copy.is_file() and copy.stat().st_mtime > path.stat().st_mtime]
    return [f"{path.name} is read, but {name} beside it is newer. To use that, set {key}." for name in newer]


def decode(data: bytes, name: str) -> str:
    return text_and_encoding(data, name)[0]


def text_and_encoding(data: bytes, name: str) -> tuple[str, str]:
    """Text as editors and spreadsheets save it: UTF-8, UTF-16, UTF-32 or Windows-1252."""
    # The library ranks by likeness to prose, and so takes some short tables in UTF-8 for Chinese in UTF-16.
    # With its threshold lifted it gives every encoding that fits, and its own order only breaks ties.
    matches = from_bytes(data, cp_isolation=list(_ENCODINGS), threshold=100.0, preemptive_behaviour=False)
    match = min(matches, key=lambda match: ("\0" in _trimmed(match), _ENCODINGS[match.encoding]), default=None)
    if match is None or "\0" in _trimmed(match):
        raise InputError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it again as UTF-8.")
    return _trimmed(match), match.encoding


def _trimmed(match: CharsetMatch) -> str:
    """Without a byte-order mark, or the padding that old programs leave at the end."""
    return str(match).lstrip("\ufeff").rstrip("\x1a\0")
