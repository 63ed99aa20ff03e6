"""Compiled games are kept per user, each in a file named by a hash of all that went into it.

Numba's own cache is not used. It overlooks edits to callees and the flag for bounds checks, and the index
that it shares between a function's signatures can come to point at another game's code.
"""

import contextlib
import gc
import hashlib
import os
import pickle
import sys
import uuid
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import numpy as np
import platformdirs
from llvmlite import binding
from numba.core import caching, compiler, serialize

KEPT = 100
_DIGEST_BYTES = 32
_SECONDS_TO_WAIT = 120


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
    # This folder shapes the machine code without being part of the functions that are hashed.
    sources = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return repr((versions, binding.get_process_triple(), binding.get_host_cpu_name(), features, flags, sources))


def build_name(*ingredients: object) -> str:
    return hashlib.sha256(repr((ingredients, _toolchain())).encode()).hexdigest()[:24]


class KernelFile(caching.NullCache):  # type: ignore[misc]
    """One kernel's place in the cache. A file that is damaged or cannot be written only costs time."""

    def __init__(self, name: str, plain: bool = False) -> None:
        """A `plain` kernel calls on nothing of Numba's but arithmetic."""
        self.path, self._plain = cache_folder() / f"{name}.kernel", plain

    def read(self) -> bytes | None:
        try:
            stored = self.path.read_bytes()
        except OSError:
            return None
        digest, payload = stored[:_DIGEST_BYTES], stored[_DIGEST_BYTES:]
        return payload if digest == self._digest(payload) else None

    def compile(self, dispatcher: Any, signature: Any) -> None:
        """Load the kernel, or compile and store it."""
        dispatcher._cache = self
        with contextlib.nullcontext() if self.read() else self._alone(), _without_collecting():
            dispatcher.compile(signature)

    def load_overload(self, signature: Any, context: Any) -> Any:
        payload = self.read()
        if payload is None:
            return None
        with contextlib.suppress(OSError):
            os.utime(self.path)  # pruning spares those used last
        if not self._plain:
            context.refresh()  # a third of a short run's time: it imports all that Numba can compile, SciPy too
        return compiler.CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if not _stands_alone(compiled.library):
            return
        payload = serialize.dumps(compiled._reduce())
        draft = self.path.with_name(f"{uuid.uuid4().hex}.kernel")
        with contextlib.suppress(OSError):
            try:
                draft.write_bytes(self._digest(payload) + payload)
                draft.replace(self.path)
            finally:
                draft.unlink(missing_ok=True)
        prune()

    def _digest(self, payload: bytes) -> bytes:
        return hashlib.sha256(self.path.name.encode() + payload).digest()

    @contextlib.contextmanager
    def _alone(self) -> Iterator[None]:
        """Wait for another process that is compiling the same game, so that its work serves both."""
        from filelock import FileLock

        with contextlib.ExitStack() as held:
            with contextlib.suppress(OSError, NotImplementedError):  # a timeout is an OSError
                self.path.parent.mkdir(parents=True, exist_ok=True)
                held.enter_context(FileLock(self.path.with_suffix(".lock"), timeout=_SECONDS_TO_WAIT))
            yield


@contextlib.contextmanager
def _without_collecting() -> Iterator[None]:
    """Numba keeps most of the millions of objects that it makes, so looking for garbage among them is time lost."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def prune() -> None:
    with contextlib.suppress(OSError):
        by_last_use = sorted(cache_folder().glob("*.kernel"), key=lambda path: path.stat().st_mtime)
        for path in by_last_use[:-KEPT]:
            path.unlink()
            path.with_suffix(".lock").unlink(missing_ok=True)


def _stands_alone(library: Any) -> bool:
    """False for code that holds this process's addresses: of huge global arrays, or of mutual recursion."""
    names = (variable.name for variable in library._final_module.global_variables)
    return not library.has_dynamic_globals and not any(name.startswith(".numba.unresolved") for name in names)
