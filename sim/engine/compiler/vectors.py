"""Vectors of 64 single-precision numbers, for the learner's network. In machine code one stays in registers.

Nothing is fused or reordered, so every processor, and plain Python, gets the same bits.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import models, register_model
from numpy.typing import NDArray

from .native import _TYPES, _twin

WIDTH = 64
Vector = NDArray[np.float32]

_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("vector")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _VECTOR)


_TYPES[Vector] = VectorType()


def _lanes(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.Constant(ir.VectorType(_INDEX, len(lanes)), lanes))


def _address(builder: Any, table: Any, row: Any) -> Any:
    return builder.gep(builder.bitcast(table, _VECTOR.as_pointer()), [row])


def _zeros(builder: Any) -> Any:
    return _VECTOR(None)


@_twin(_zeros)
def zeros() -> Vector:
    return np.zeros(WIDTH, np.float32)


def _row_of(builder: Any, table: Any, row: Any) -> Any:
    return builder.load(_address(builder, table, row), align=4)


@_twin(_row_of)
def row_of(table: Any, row: int) -> Vector:
    """The row's number is not checked."""
    return np.array(table[row])


def _set_row(builder: Any, table: Any, row: Any, vector: Any) -> None:
    builder.store(vector, _address(builder, table, row), align=4)


@_twin(_set_row)
def set_row(table: Any, row: int, vector: Vector) -> None:
    table[row] = vector


def _plus(builder: Any, total: Any, vector: Any, factor: Any) -> Any:
    first = builder.insert_element(_VECTOR(None), builder.fptrunc(factor, ir.FloatType()), _INDEX(0))
    return builder.fadd(total, builder.fmul(vector, _lanes(builder, first, [0] * WIDTH)))


@_twin(_plus)
def plus(total: Vector, vector: Vector, factor: float) -> Vector:
    return total + vector * np.float32(factor)


def _dot(builder: Any, one: Any, other: Any) -> Any:
    terms = builder.fmul(one, other)
    while (half := terms.type.count // 2) > 0:
        terms = builder.fadd(*(_lanes(builder, terms, list(range(start, start + half))) for start in (0, half)))
    return builder.fpext(builder.extract_element(terms, _INDEX(0)), ir.DoubleType())


@_twin(_dot)
def dot(one: Vector, other: Vector) -> float:
    terms = one * other
    while (half := len(terms) // 2) > 0:
        terms = terms[:half] + terms[half:]
    return float(terms[0])


def _where_positive(builder: Any, gate: Any, vector: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", gate, _VECTOR(None)), vector, _VECTOR(None))


@_twin(_where_positive)
def where_positive(gate: Vector, vector: Vector) -> Vector:
    """`vector`, with zeros where `gate` is not above zero."""
    return np.where(gate > 0, vector, np.float32(0))
