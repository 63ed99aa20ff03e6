"""Optimise a kernel once, as a whole.

Numba optimises each function and makes machine code of it, and then does both again inside each of its callers.
Our functions are only ever called from a kernel, so they are kept as LLVM code until that is linked. This halves
the compile, and small loops are not unrolled before their callers can bound them. Each is linked once, into the
kernel, and not into every function on the way there.
"""

from collections.abc import Iterable
from types import CodeType, SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage
from llvmlite.ir import AllocaInstr, CallInstr, StoreInstr
from numba.core import ir, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower

_NUMBAS_OWN = ("NRT_", "nrt_")
# These look for what our own functions never have: `with`, array expressions and literal types.
_IDLE_PASSES = (
    untyped_passes.WithLifting,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.NopythonRewrites,
)
_NEEDING_PYTHON = (ir.Print, ir.DynamicRaise, ir.DynamicTryRaise, ir.EnterWith)
_FOR_CLOSURES = (untyped_passes.InlineClosureLikes, untyped_passes.MakeFunctionToJitFunction)


class _Part(JITCodeLibrary):  # type: ignore[misc]
    attributes: tuple[str, ...] = ()
    callees: Iterable[Any] = ()
    _linking_libraries: list[Any]

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            for attribute in () if function.is_declaration else self.attributes:
                function.attributes.add(attribute)
            if not function.is_declaration:
                _leave_results_unset(function)
        super().add_ir_module(module)

    def _optimize_functions(self, module: Any) -> None:
        # Numba sets up a pipeline for each function, even one that is only declared.
        module.data_layout = self._codegen._data_layout
        defined = [function for function in module.functions if not function.is_declaration]
        super()._optimize_functions(SimpleNamespace(functions=defined))

    def finalize(self) -> None:
        self.callees, self._linking_libraries = self._linking_libraries, []
        super().finalize()

    def alone(self) -> Any:
        return super()._get_module_for_linking()

    def _get_module_for_linking(self) -> Any:
        """With all that it calls, for a caller that Numba links in its own way."""
        return _with_callees(self.alone().clone(), self.callees)

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    @property
    def codegen(self) -> Any:
        # Numba ends by giving the machine code its Python environment. Here is no such code, nor a use for that.
        return SimpleNamespace(set_env=lambda name, environment: None) if self._finalized else self._codegen


def _leave_results_unset(function: Any) -> None:
    """On entry, Numba zeroes the slots for the result and the error of every call, even those that are never made.

    The call itself sets both. LLVM cannot tell, so a function with many branches would pay for them all.
    """
    calls = (one.args for block in function.blocks for one in block.instructions if isinstance(one, CallInstr))
    slots = {
        id(slot)
        for args in calls
        if len(args) > 1 and isinstance(args[1], AllocaInstr) and args[1].name.startswith("excinfo")
        for slot in args[:2]
    }
    entry = function.blocks[0].instructions
    entry[:] = [one for one in entry if not (isinstance(one, StoreInstr) and id(one.operands[1]) in slots)]


def _with_callees(module: Any, callees: Iterable[Any]) -> Any:
    """LLVM takes only the functions that are already called, so each is linked after all of its callers."""
    seen, callees_first = set(), []

    def visit(library: Any) -> None:
        if library not in seen:
            seen.add(library)
            for callee in getattr(library, "callees", ()):
                visit(callee)
            callees_first.append(library)

    for library in callees:
        visit(library)
    for library in reversed(callees_first):
        module.link_in(getattr(library, "alone", library._get_module_for_linking)(), preserve=True)
    return module


class _Whole(JITCodeLibrary):  # type: ignore[misc]
    _linking_libraries: list[Any]

    def finalize(self) -> None:
        _with_callees(self._final_module, self._linking_libraries)
        self._linking_libraries = [library for library in self._linking_libraries if not isinstance(library, _Part)]
        super().finalize()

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


class PartLowering(typed_passes.NativeLowering):  # type: ignore[misc]
    def run_pass(self, state: Any) -> Any:
        # A recursive call goes through the address of machine code, and only that has a Python environment.
        marks = state.func_id.func.__dict__
        statements = (statement for block in state.func_ir.blocks.values() for statement in block.body)
        if "recursive" not in marks and not any(isinstance(one, _NEEDING_PYTHON) for one in statements):
            state.library = _Part(state.targetctx.codegen(), state.func_id.func_qualname)
            state.library.attributes = marks.get("apart", ())
        return super().run_pass(state)


class _UncountedLower(Lower):  # type: ignore[misc]
    def lower_inst(self, statement: Any) -> None:
        # With no references to count, the end of a variable's life needs no code.
        if not isinstance(statement, ir.Del):
            super().lower_inst(statement)


@register_pass(mutates_CFG=True, analysis_only=False)
class _UncountedLowering(PartLowering):
    _name = "tabletune_uncounted_lowering"
    lowering_class = _UncountedLower


class PartCompiler(Compiler):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        has_closures = any(isinstance(constant, CodeType) for constant in self.state.func_id.code.co_consts)
        idle = _IDLE_PASSES if has_closures else _IDLE_PASSES + _FOR_CLOSURES
        usual = DefaultPassBuilder.define_nopython_pipeline(self.state)
        usual.passes = [
            (_UncountedLowering if step is typed_passes.NativeLowering else step, about)
            for step, about in usual.passes
            if step not in idle
        ]
        usual.finalize()
        return [usual]
