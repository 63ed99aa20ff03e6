"""Hand a kernel's functions to Numba, with the options that each needs."""

from collections.abc import Callable, Sequence
from types import CodeType, FunctionType
from typing import Any

import numba
import numpy as np
from numba.core.registry import CPUDispatcher

from ..schema.errors import GameError
from . import stand_ins
from .cache import KernelFile
from .hints import explain_compile_error
from .indexing import numba_type
from .linking import KernelCompiler, PartCompiler
from .lowering import GuardedCompiler
from .overrides import require_hooks
from .specialise import OURS


class _Callee(CPUDispatcher):  # type: ignore[misc]
    def get_call_template(self, args: Any, kws: Any) -> Any:
        # Numba would compile a function again for each constant that it is called with.
        plain = {name: numba.types.unliteral(kind) for name, kind in kws.items()}
        return super().get_call_template(tuple(map(numba.types.unliteral, args)), plain)


def dispatcher(function: FunctionType, checked: bool, entry_code: CodeType) -> Any:
    """Numba's form of one function of a kernel. Only the entry can be called from Python."""
    ours = function.__dict__["origin"].startswith(OURS) and function.__dict__["origin"] != stand_ins.__name__
    entry = function.__code__ is entry_code
    options = {
        "nopython": True,
        "nogil": entry,
        "boundscheck": checked,
        "error_model": "python" if checked else "numpy",
        "forceinline": "inline" in function.__dict__,
        "no_cpython_wrapper": not entry,
        "no_cfunc_wrapper": True,
        # Our code allocates nothing, so it needs no reference counts. A user's may make lists.
        "_nrt": not ours,
    }
    if entry:
        return CPUDispatcher(function, locals={}, targetoptions=options, pipeline_class=KernelCompiler)
    return _Callee(function, locals={}, targetoptions=options, pipeline_class=PartCompiler if ours else GuardedCompiler)


def compiled(entry: Any, file: KernelFile, records: Sequence[np.dtype[np.void]]) -> Callable[..., int]:
    """The machine code for the playout loop. Its first arguments are arrays of four `records`; any more are buffers."""
    require_hooks(entry)
    words = numba.int64
    tally = numba.types.Tuple([words[::1], words[:, ::1], words[:, :, ::1], words[:, ::1]])
    arrays = [numba.types.Array(numba_type(dtype), 1, "C") for dtype in records]
    buffers = numba.types.Tuple([words[:, ::1], words[::1], *arrays[4:]])
    signature = (*arrays[:4], tally, words[:, ::1], words[::1], buffers, words)
    try:
        file.compile(entry, signature)
    except Exception as error:  # Numba lets through errors of any class
        raise GameError(explain_compile_error(error)) from error
    # Called directly: the dispatcher would infer NumPy's record types, and not find ours.
    play: Callable[..., int] = entry.get_overload(signature)
    return play
