"""A result folder's manifest: what was asked, of which study, with which versions."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ...configs import RULES
from ...sim.engine.schema.errors import InputError
from ..inputs.files import read_bytes

FORMAT = 1
MANIFEST = "manifest.json"
LEDGER = "totals.sqlite"
JOURNAL = f"{LEDGER}-journal"
TUNED = "tuned"
_TABLES = {"run": ("results", "lengths"), "sweep": ("results",), "compare": ("differences",), "tune": ("results",)}
NOTHING_STORED = "That result folder holds no games yet. Run its command again."


def table_files(kind: str) -> list[str]:
    return [f"{table}.{suffix}" for table in _TABLES.get(kind, ()) for suffix in ("parquet", "csv")]


def is_result_folder(folder: Path) -> bool:
    try:
        with (folder / MANIFEST).open("rb") as file:
            return b'"tabletune"' in file.read(2000) or (folder / LEDGER).exists()
    except (OSError, ValueError):
        return False


def stored_results(path: Path) -> Path | None:
    """The result folder that a path stands for. One with the designer's study or rules stands for those."""
    if path.name == MANIFEST:
        return path.parent if is_result_folder(path.parent) else None
    if not is_result_folder(path) or (path / "study.toml").exists():
        return None
    return None if (path / RULES).exists() and (path / "cards.csv").exists() else path


def read_manifest(folder: Path) -> dict[str, Any]:
    path = folder / MANIFEST
    try:
        manifest: dict[str, Any] = json.loads(path.read_bytes())
        if manifest["format"] > FORMAT:
            raise InputError(
                f"{folder} is in format {manifest['format']}, from a newer tabletune than this one, "
                f"which reads up to format {FORMAT}. Upgrade tabletune to open it."
            )
        manifest["studies"]["study"]["files"], manifest["kind"], manifest["designs"], manifest["sheets"]
    except InputError:
        raise
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} is damaged, or is not tabletune's ({type(error).__name__}: {error}).") from None
    return manifest


def checksum(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def swept_copies(folder: Path, manifest: Mapping[str, Any]) -> dict[str, Path]:
    """Where a folder keeps each sheet that its sweep varied, by the name that the sweep gave it."""
    copies = {}
    for name, sheet in manifest["sheets"].items():
        copies[name] = path = folder.absolute() / sheet["copy"]
        if checksum(read_bytes(path, "The result folder's copy of a sheet")) != sheet["checksum"]:
            raise InputError(f"{path} was edited, so it no longer matches the stored results.")
    return copies


def verify_copies(folder: Path, checksums: Mapping[str, str]) -> None:
    for name, expected in checksums.items():
        if checksum(read_bytes(folder / name, "The result folder's copy of its study")) != expected:
            raise InputError(
                f"{folder / name} was edited, so it no longer matches the stored results. "
                f"To play it as it is now, name {folder / 'study.toml'} as the study."
            )
