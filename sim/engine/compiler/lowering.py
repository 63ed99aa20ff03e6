"""Guards that are added to a user's functions as they are compiled.

Numba would store a fraction, or a whole array, in a whole-number field without a word, and count a negative
index from the end. Those are refused, with all else that `strict.py` refuses in plain Python.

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
from numba.core.ir_utils import build_definitions
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.core.types import signed_domain
from numba.core.types.containers import BaseTuple
from numba.core.types.misc import Module

from . import strict
from .indexing import only_touching
from .linking import PartLowering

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


_STORES = numba_ir.SetAttr | numba_ir.SetItem | numba_ir.StaticSetItem
_LOOKUPS = ("getitem", "static_getitem")


def _array_has_a_fraction(numbers: Any) -> Any:
    return (numbers % 1 != 0).any()


def _list_has_a_fraction(numbers: Any) -> bool:
    found = False
    for number in numbers:
        found |= number % 1 != 0
    return found


def _entries(kind: Any) -> Any:
    """The type of a number, or of each entry of an array, a list or a tuple."""
    return getattr(kind, "dtype", kind)


class _GuardedLower(Lower):  # type: ignore[misc]
    def lower_inst(self, statement: Any) -> None:
        if isinstance(statement, _STORES):
            self._guard_store(statement)
        elif isinstance(statement, numba_ir.Assign) and getattr(statement.value, "op", "") == "getitem":
            self._guard_index(statement.value.value, statement.value.index, writing=False)
        super().lower_inst(statement)

    def _fail_if(self, condition: Any, error: type[Exception], message: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            self.call_conv.return_user_exc(self.builder, error, (message,))

    def _number(self, variable: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), types.intp)

    def _definition(self, variable: Any) -> Any:
        """What a variable was assigned, or None if it has several sources."""
        found = self._sources.get(variable.name, ())
        if len(found) != 1:
            return None
        return self._definition(found[0]) if isinstance(found[0], numba_ir.Var) else found[0]

    def _guard_store(self, statement: Any) -> None:
        target, value = self.typeof(statement.target.name), self.typeof(statement.value.name)
        if isinstance(statement, numba_ir.SetAttr):
            if not isinstance(target, types.Record):
                return
            self._guard_field(statement, target)
            target = target.typeof(statement.attr)
            if isinstance(value, types.Array) and isinstance(target, types.Number):
                raise errors.TypingError("an array is stored as a number", statement.loc)
        elif index := statement.index if isinstance(statement, numba_ir.SetItem) else statement.index_var:
            self._guard_index(statement.target, index, writing=True)
        if not (isinstance(_entries(target), types.Integer) and isinstance(_entries(value), types.Float)):
            return
        if isinstance(value, types.Float):
            raise errors.TypingError("a fraction is stored as a whole number", statement.loc)
        if isinstance(statement, numba_ir.SetAttr):
            raise errors.TypingError("fractions are stored as whole numbers", statement.loc)
        # An array has no int() or round() that changes its type, so its values are what count.
        test = _array_has_a_fraction if isinstance(value, types.Array) else _list_has_a_fraction
        numbers = [self.loadvar(statement.value.name)]
        lost = self.context.compile_internal(self.builder, test, types.boolean(value), numbers)
        self._fail_if(lost, TypeError, strict.LOST_FRACTION)

    def _guard_field(self, statement: Any, record: Any) -> None:
        if protection := strict.protection(record.fields, statement.attr):
            refused = cgutils.true_bit
            if protection.harmless is not None:
                value = self._number(statement.value)
                refused = self.builder.icmp_signed("!=", value, cgutils.intp_t(protection.harmless))
            self._fail_if(refused, AssertionError, protection.message)

    def _guard_index(self, target: Any, index: Any, writing: bool) -> None:
        kind = self.typeof(index.name)
        if isinstance(kind, types.Integer) and (writing or not isinstance(kind, types.Literal)):
            self._guard_seat(target, index)
        if not self._is_the_games(target):
            return
        built = self._definition(index)
        if getattr(built, "op", "") == "build_tuple":
            kinds = [self.typeof(item.name) for item in built.items]
            values = cgutils.unpack_tuple(self.builder, self.loadvar(index.name), len(kinds))
        else:
            kinds, values = [kind], [self.loadvar(index.name)]
        for part, value in zip(kinds, values, strict=True):
            if part in signed_domain and not isinstance(part, types.Literal):
                negative = self.builder.icmp_signed("<", value, value.type(0))
                self._fail_if(negative, IndexError, f"an index {strict.NEGATIVE_INDEX}")

    def _is_the_games(self, sequence: Any) -> bool:
        """Whether it is part of a record or of a global. What a function makes for itself is indexed as in Python."""
        kind, source = self.typeof(sequence.name), self._definition(sequence)
        if not isinstance(kind, types.Array | BaseTuple):
            return False
        if getattr(source, "op", "") in _LOOKUPS:
            return self._is_the_games(source.value)
        if getattr(source, "op", "") == "getattr":
            return isinstance(self.typeof(source.value.name), types.Record | Module)
        if isinstance(source, numba_ir.Global | numba_ir.FreeVar):
            return True
        return isinstance(kind, types.Array) and (isinstance(source, numba_ir.Arg) or not kind.mutable)

    def _guard_seat(self, target: Any, index: Any) -> None:
        source = self._definition(target)
        if getattr(source, "op", "") != "getattr" or source.attr not in strict.BY_SEAT:
            return
        state = self.typeof(source.value.name)
        if not (isinstance(state, types.Record) and strict.is_state(state.fields)):
            return
        if strict.covers_every_chair(self.func_ir.func_id.code, self.loc.line):
            return
        # The variable that held the state may be gone by now, but the array lies inside the state.
        array = self.context.make_array(self.typeof(target.name))(self.context, self.builder, self.loadvar(target.name))
        players = self.builder.load(
            cgutils.pointer_add(self.builder, array.data, state.offset("players") - state.offset(source.attr))
        )
        empty = self.builder.icmp_signed(">=", self._number(index), only_touching(self.builder, players, "players"))
        self._fail_if(empty, IndexError, f"an index {strict.NO_SUCH_SEAT}")

    def pre_lower(self) -> None:
        super().pre_lower()
        self._sources = build_definitions(self.func_ir.blocks)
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
        too_deep = builder.icmp_signed(">", grown, word(_STACK_BYTES))
        self._fail_if(too_deep, RecursionError, "a function calls itself without end")


@register_pass(mutates_CFG=True, analysis_only=False)
class _GuardedLowering(PartLowering):
    _name = "tabletune_guarded_lowering"
    lowering_class = _GuardedLower


class GuardedCompiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        usual = DefaultPassBuilder.define_nopython_pipeline(self.state)
        usual.passes = [(_GuardedLowering if step is NativeLowering else step, about) for step, about in usual.passes]
        usual.finalize()
        return [usual]
