"""Optimise a kernel once, as a whole.

Numba optimises each function and makes machine code of it, and then does both again inside each of its callers.
Our functions are only ever called from a kernel, so they are kept as LLVM code until that is linked. This halves
the compile, and small loops are not unrolled before their callers can bound them.
"""

from types import SimpleNamespace
from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Part(JITCodeLibrary):  # type: ignore[misc]
    apart = False

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions if self.apart else ():
            if not function.is_declaration:
                function.attributes.add("noinline")
                # This stops the vectoriser, which makes a loop over a few seats several times slower.
                function.attributes.add("noimplicitfloat")
        super().add_ir_module(module)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    @property
    def codegen(self) -> Any:
        # Numba ends by giving the machine code its Python environment. Here is no such code, nor a use for that.
        return SimpleNamespace(set_env=lambda name, environment: None) if self._finalized else self._codegen


class PartCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        # A recursive call goes through the address of machine code.
        if "recursive" not in function.__dict__:
            self.state.library = _Part(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.apart = "apart" in function.__dict__
        return super().compile_extra(function)
