"""The parts of Numba that we override. If a release renamed one, ours would silently go uncalled."""

import numba
from numba.core import caching, codegen, compiler, lowering, registry, typed_passes

from ..schema.errors import InputError

HOOKS = {
    caching.NullCache: ("load_overload", "save_overload"),
    codegen.JITCodeLibrary: (
        "add_ir_module",
        "codegen",
        "_optimize_final_module",
        "_finalize_final_module",
        "_optimize_functions",
        "finalize",
        "_get_module_for_linking",
    ),
    compiler.Compiler: ("compile_extra", "define_pipelines"),
    compiler.CompilerBase: ("define_pipelines",),
    lowering.Lower: ("lower_inst", "pre_lower"),
    registry.CPUDispatcher: ("get_call_template",),
    typed_passes.NativeLowering: ("lowering_class", "run_pass"),
}


def require_hooks(dispatcher: object) -> None:
    """Before `dispatcher` compiles."""
    gone = [f"{cls.__name__}.{name}" for cls, names in HOOKS.items() for name in names if not hasattr(cls, name)]
    if not hasattr(dispatcher, "_cache"):
        gone.append("CPUDispatcher._cache")
    if gone:
        raise InputError(
            f"Numba {numba.__version__} has no {', '.join(gone)}, which tabletune needs to compile a game. "
            "Install tabletune again, which brings a Numba that it is tested with, or add --no-jit."
        )
