"""Optimise a kernel once, as a whole.

Numba optimises each function and makes machine code of it, and then does both again inside each of its callers.
Our functions are only ever called from a kernel, so they are kept as LLVM code until that is linked. This halves
the compile, and small loops are not unrolled before their callers can bound them.
"""

from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler

_NUMBAS_OWN = ("NRT_", "nrt_")


class _Part(JITCodeLibrary):  # type: ignore[misc]
    attributes: tuple[str, ...] = ()

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            for attribute in () if function.is_declaration else self.attributes:
                function.attributes.add(attribute)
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


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_final_module(self) -> None:
        # Told that it sees every call, LLVM passes results in registers, and drops checks for errors that cannot arise.
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr and not function.name.startswith(_NUMBAS_OWN):
                function.linkage = Linkage.internal
        super()._optimize_final_module()


class KernelCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Whole(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class PartCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        # A recursive call goes through the address of machine code.
        if "recursive" not in function.__dict__:
            self.state.library = _Part(self.state.targetctx.codegen(), function.__qualname__)
            self.state.library.attributes = function.__dict__.get("apart", ())
        return super().compile_extra(function)
