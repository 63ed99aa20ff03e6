"""A trained learner as bytes, which hold plain arrays and never a pickle, and the cache of those."""

import contextlib
import io
import uuid
import zipfile
from pathlib import Path
from typing import Any

import numpy as np

from ...sim.engine.compiler.cache import cache_folder
from ...sim.engine.compiler.vectors import WIDTH
from ...sim.engine.learning.records import MAX_HOLDS, MAX_ROWS
from ...sim.engine.learning.weights import Hold, Network
from ...sim.engine.training.exam import Rung, Training

KEPT = 500


def pack_learner(training: Training) -> bytes:
    file, holds = io.BytesIO(), np.array(list(training.network.holds), "i8,i8,f8")
    arrays: dict[str, Any] = vars(training.network) | {"holds": holds, "curve": np.array(training.curve)}
    np.savez(file, **arrays, attempts=training.attempts)
    return file.getvalue()


def unpack_learner(data: bytes | None) -> Training | None:
    """None if it is damaged, which costs only the time to train it again."""
    try:
        with np.load(io.BytesIO(data or b""), allow_pickle=False) as arrays:
            tags, weights, scales = arrays["tags"], arrays["weights"], arrays["scales"]
            is_input = arrays["is_input"]
            if (
                weights.shape != (len(tags), WIDTH)
                or not scales.shape == is_input.shape == tags.shape
                or len(tags) > MAX_ROWS
            ):
                return None
            curve = [Rung(int(games), int(played), *figures) for games, played, *figures in arrays["curve"].tolist()]
            usual, sampled = arrays["trust"].tolist()
            holds = tuple(Hold(*hold) for hold in arrays["holds"].tolist()[:MAX_HOLDS])
            network = Network(tags, weights, scales, is_input, float(arrays["sharpness"]), (usual, sampled), holds)
            return Training(network, curve, int(arrays["attempts"]))
    except (ValueError, KeyError, TypeError, EOFError, OSError, NotImplementedError, zipfile.BadZipFile):
        return None


def _place(key: str) -> Path:
    return cache_folder() / "learners" / f"{key}.npz"


def read_cached(key: str) -> bytes | None:
    data = None
    with contextlib.suppress(OSError):
        data = _place(key).read_bytes()
        _place(key).touch()
    return data


def write_cached(key: str, data: bytes) -> None:
    """Those used longest ago make room. A cache that cannot be written only costs time."""
    path = _place(key)
    draft = path.with_suffix(f".{uuid.uuid4().hex}")
    with contextlib.suppress(OSError):
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            draft.write_bytes(data)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
        for old in sorted(path.parent.glob("*.npz"), key=lambda one: one.stat().st_mtime)[:-KEPT]:
            old.unlink()
