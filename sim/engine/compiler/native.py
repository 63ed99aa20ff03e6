"""The few operations that Python and machine code must spell differently, each as a pair of twins.

All unsigned and wrapping arithmetic stays in this file: in Numba, uint64 mixed with int64 silently turns
signed or float.
"""

import inspect
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic

from ..schema.limits import WORD
from ..schema.records import Words
from .inlining import F

_MASK = 2**64 - 1
_GOLDEN = 0x9E3779B97F4A7C15
_ROUNDS = ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB))
_I64 = ir.IntType(64)
BLOCK = 16  # words that are compared at once
# Numba's type for each annotation. An argument with any other is taken as it comes.
_TYPES: dict[object, Any] = {int: types.int64, float: types.float64, bool: types.boolean, None: types.none}


def _twin(emit: Callable[..., Any]) -> Callable[[F], F]:
    """`emit` takes a builder and the function's arguments, with each array as the address of its data."""

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        values = [
            context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, args, strict=True)
        ]
        result = emit(builder, *values)
        return context.get_dummy_value() if signature.return_type == types.none else result

    def mark(function: F) -> F:
        declared = inspect.signature(function)

        def typer(_: Any, *given: Any, **named: Any) -> Any:
            kinds = declared.bind(*given, **named).arguments
            takes = [_TYPES.get(declared.parameters[name].annotation, kind) for name, kind in kinds.items()]
            return _TYPES[declared.return_annotation](*takes), lower

        typer.__name__ = emit.__name__
        typer.__dict__["__signature__"] = inspect.signature(emit)  # Numba names the arguments by it, less the first
        function.__dict__["native"] = intrinsic(typer)
        return function

    return mark


def _signed(word: int) -> int:
    return word - (word >> 63 << 64)


def _scramble(builder: Any, seed: Any, index: Any) -> Any:
    word = builder.add(seed, builder.mul(index, _I64(_GOLDEN)))
    for shift, factor in _ROUNDS:
        word = builder.mul(builder.xor(word, builder.lshr(word, _I64(shift))), _I64(factor))
    return builder.xor(word, builder.lshr(word, _I64(31)))


@_twin(_scramble)
def scramble(seed: int, index: int) -> int:
    """Output number `index` of the SplitMix64 generator that starts at `seed`, as a signed word."""
    word = (int(seed) + int(index) * _GOLDEN) & _MASK
    for shift, factor in _ROUNDS:
        word = ((word ^ word >> shift) * factor) & _MASK
    return _signed(word ^ word >> 31)


def _branch_off(builder: Any, key: Any, index: Any) -> Any:
    return builder.xor(key, builder.mul(index, _I64(_GOLDEN)))


@_twin(_branch_off)
def branch_off(key: int, index: int) -> int:
    """A different key for each index, at a fifth of the cost of `scramble`. Only its high bits are well spread."""
    return _signed((int(key) ^ int(index) * _GOLDEN) & _MASK)


def _count_bits(builder: Any, bits: Any) -> Any:
    return builder.ctpop(bits)


@_twin(_count_bits)
def count_bits(bits: int) -> int:
    return (int(bits) & _MASK).bit_count()


def _lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.cttz(bits, ir.IntType(1)(0))


@_twin(_lowest_bit)
def lowest_bit(bits: int) -> int:
    """The position of the lowest bit that is set, or 64 if none is."""
    return (int(bits) & -int(bits)).bit_length() - 1 if bits else 64


def _without_lowest_bit(builder: Any, bits: Any) -> Any:
    return builder.and_(bits, builder.sub(bits, _I64(1)))


@_twin(_without_lowest_bit)
def without_lowest_bit(bits: int) -> int:
    return _signed(int(bits) & int(bits) - 1 & _MASK)


def _rotate_bits(builder: Any, bits: Any, places: Any) -> Any:
    shift = builder.module.declare_intrinsic("llvm.fshl", [_I64], ir.FunctionType(_I64, [_I64] * 3))
    return builder.call(shift, [bits, bits, places])


@_twin(_rotate_bits)
def rotate_bits(bits: int, places: int) -> int:
    """Shift left round a ring of 64 bits, or right if `places` is negative."""
    word = (int(bits) & _MASK) << int(places) % 64
    return _signed(word & _MASK | word >> 64)


def _count_below(builder: Any, words: Any, blocks: Any, limit: Any) -> Any:
    block, lanes = ir.VectorType(_I64, BLOCK), ir.VectorType(ir.IntType(32), BLOCK)
    data = builder.bitcast(words, block.as_pointer())
    limits = builder.shuffle_vector(builder.insert_element(block(None), limit, _I64(0)), block(None), lanes(None))
    total = cgutils.alloca_once_value(builder, _I64(0))
    with cgutils.for_range(builder, blocks) as loop:
        below = builder.icmp_signed("<", builder.load(builder.gep(data, [loop.index]), align=WORD), limits)
        bits = builder.zext(builder.bitcast(below, ir.IntType(BLOCK)), _I64)
        builder.store(builder.add(builder.load(total), builder.ctpop(bits)), total)
    return builder.load(total)


@_twin(_count_below)
def count_below(words: Any, blocks: int, limit: int) -> int:
    """How many words of an array's first so many blocks are less than `limit`. The array must be that long."""
    return int((words[: blocks * BLOCK] < limit).sum())


def _promise(builder: Any, truth: Any) -> None:
    builder.assume(truth)


@_twin(_promise)
def promise(truth: bool) -> None:
    """Let the compiler rely on something that it cannot see for itself."""
    assert truth


def _word_at(builder: Any, record: Any, index: Any) -> Any:
    return builder.gep(builder.bitcast(record, _I64.as_pointer()), [index])


def _copy_words(builder: Any, target: Any, source: Any, start: Any, count: Any) -> None:
    cgutils.raw_memcpy(builder, _word_at(builder, target, start), _word_at(builder, source, start), count, WORD)


@_twin(_copy_words)
def copy_words(target: Any, source: Any, start: int, count: int) -> None:
    """Copy part of one record over the same part of another."""
    target._words[start : start + count] = source._words[start : start + count]


def _word_of(builder: Any, record: Any, index: Any) -> Any:
    return builder.load(_word_at(builder, record, index))


@_twin(_word_of)
def word_of(record: Any, index: int) -> int:
    return int(record._words[index])


def _float_of(builder: Any, record: Any, index: Any) -> Any:
    return builder.bitcast(_word_of(builder, record, index), ir.DoubleType())


@_twin(_float_of)
def float_of(record: Any, index: int) -> float:
    return float(record._floats[index])


# Atomic, so that the optimiser keeps what only another thread reads or writes.
def _publish(builder: Any, words: Any, index: Any, value: Any) -> None:
    builder.store_atomic(value, builder.gep(words, [index]), "monotonic", WORD)


@_twin(_publish)
def publish(words: Words, index: int, value: int) -> None:
    words[index] = value


def _observe(builder: Any, words: Any, index: Any) -> Any:
    return builder.load_atomic(builder.gep(words, [index]), "monotonic", WORD)


@_twin(_observe)
def observe(words: Words, index: int) -> int:
    return int(words[index])


def _note(_: Any, state: Any, event: Any, *values: Any) -> Any:
    signature = types.none(state, event, types.StarArgTuple.from_types(values))
    return signature, lambda context, builder, signature, args: context.get_dummy_value()


def note(state: Any, event: str, *values: float) -> None:
    """Tell the replay what happened. It costs nothing in a run: compiled rules leave it out."""
    if state._log is not None:
        state._log.append((event, values))


note.__dict__["native"] = intrinsic(_note)
