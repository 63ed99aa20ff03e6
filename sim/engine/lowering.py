"""Two guards that are added to a user's functions as they are compiled.

Numba would store a fraction, or a whole array, in a whole-number field without a word. That is refused.

Recursion that never ends would overflow the stack and kill the process. So a function that can call itself
checks, on entry, how far the stack has grown since its thread's shallowest such call. That address is kept
in Python's thread-specific storage, which needs no GIL.
"""

import ctypes
from typing import Any

from llvmlite import binding, ir
from numba.core import cgutils, errors, types
from numba.core import ir as numba_ir
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering

# A few thousand calls, which is more than Python allows, and less than any thread's stack.
_STACK_BYTES = 512 * 1024
_KEY = "tabletune_stack_key"


def _create_key() -> None:
    allocate = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))
    key = allocate()
    ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(key))
    binding.add_symbol(_KEY, key)
    for name in ("PyThread_tss_get", "PyThread_tss_set"):
        binding.add_symbol(name, ctypes.cast(getattr(ctypes.pythonapi, name), ctypes.c_void_p).value)


_create_key()


class _GuardedLower(Lower):  # type: ignore[misc]
    def lower_inst(self, statement: Any) -> None:
        if isinstance(statement, numba_ir.SetAttr | numba_ir.SetItem | numba_ir.StaticSetItem):
            target, value = self.typeof(statement.target.name), self.typeof(statement.value.name)
            field = (
                target.typeof(statement.attr)
                if isinstance(target, types.Record) and hasattr(statement, "attr")
                else None
            )
            if isinstance(value, types.Float) and isinstance(field or getattr(target, "dtype", None), types.Integer):
                raise errors.TypingError("a fraction is stored as a whole number", statement.loc)
            if isinstance(value, types.Array) and isinstance(field, types.Number):
                raise errors.TypingError("an array is stored as a number", statement.loc)
        super().lower_inst(statement)

    def pre_lower(self) -> None:
        super().pre_lower()
        if "recursive" not in self.func_ir.func_id.func.__dict__:
            return
        builder, word = self.builder, cgutils.intp_t

        def call(name: str, result: Any, *arguments: Any) -> Any:
            kind = ir.FunctionType(result, [argument.type for argument in arguments])
            return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)

        key = ir.GlobalVariable(builder.module, word, _KEY)
        here = builder.ptrtoint(cgutils.alloca_once(builder, word), word)
        grown = builder.sub(call("PyThread_tss_get", word, key), here)
        with cgutils.if_unlikely(builder, builder.icmp_signed("<", grown, word(0))):
            call("PyThread_tss_set", ir.IntType(32), key, here)
        with cgutils.if_unlikely(builder, builder.icmp_signed(">", grown, word(_STACK_BYTES))):
            self.call_conv.return_user_exc(builder, RecursionError, ("a function calls itself without end",))


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(NativeLowering):  # type: ignore[misc]
    _name = "tabletune_guarded_lowering"
    lowering_class = _GuardedLower


class GuardedCompiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        usual = DefaultPassBuilder.define_nopython_pipeline(self.state)
        usual.passes = [(_GuardedLowering if step is NativeLowering else step, about) for step, about in usual.passes]
        usual.finalize()
        return [usual]
