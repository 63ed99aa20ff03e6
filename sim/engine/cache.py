"""Compiled games are kept per user, each in a folder named by a hash of all that went into it."""

import contextlib
import hashlib
import os
import shutil
import sys
import tempfile
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from llvmlite import binding

KEPT = 100


def cache_folder() -> Path:
    return Path(os.environ.get("TABLETUNE_CACHE") or platformdirs.user_cache_dir("tabletune", False))


@cache
def _toolchain() -> str:
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    flags = sorted(item for item in os.environ.items() if item[0].startswith("NUMBA_"))
    versions = (sys.version, numba.__version__, llvmlite.__version__, np.__version__)
    # These shape the machine code without being part of the functions that are hashed.
    sources = [Path(__file__).with_name(name).read_bytes() for name in ("native.py", "indexing.py", "kernel.py")]
    return repr((versions, binding.get_host_cpu_name(), features, flags, sources))


def build_name(*ingredients: object) -> str:
    return hashlib.sha256(repr((ingredients, _toolchain())).encode()).hexdigest()[:24]


def is_cached(name: str) -> bool:
    return any((cache_folder() / f"kernel-{name}").glob("*/*.nbc"))


def compile_cached(dispatcher: Any, signature: Any, name: str) -> None:
    """Load a kernel, or compile and store it. A cache that is damaged or cannot be written only costs time."""
    folder = cache_folder() / f"kernel-{name}"
    was_cached = is_cached(name)
    if _claim(folder):
        # Numba reads this setting only while caching is being switched on.
        usual, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            dispatcher.enable_caching()
        finally:
            numba.config.CACHE_DIR = usual
    try:
        dispatcher.compile(signature)
    except Exception:
        if dispatcher.signatures:  # compiled, but could not be stored
            return
        shutil.rmtree(folder, ignore_errors=True)
        if not was_cached:
            raise
        dispatcher.compile(signature)
    if not was_cached:
        _prune()


def _claim(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
        os.utime(folder)
    except OSError:
        return False
    return True


def _prune() -> None:
    with contextlib.suppress(OSError):
        by_last_use = sorted(cache_folder().glob("kernel-*"), key=lambda folder: folder.stat().st_mtime)
        for folder in by_last_use[:-KEPT]:
            shutil.rmtree(folder, ignore_errors=True)
