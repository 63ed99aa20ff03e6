"""Arrays inside records, indexed without Python's counting from the end.

Checked, an index of -1 (NO_CARD, NOBODY) is an error, where Numba's own check would let it read the last
entry. Unchecked, each access saves the instructions that test for a negative index.

Each access also tells LLVM what it cannot touch. Otherwise, after any store to an array, every field would
have to be read from memory again.
"""

import operator
from typing import Any

import numba
import numpy as np
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, lower_getattr_generic, lower_setattr_generic, models, register_model
from numba.np import arrayobj


class Cells(types.NestedArray):  # type: ignore[misc]
    def __init__(self, dtype: Any, shape: tuple[int, ...]) -> None:
        super().__init__(dtype, shape)
        self.name = f"array({dtype}, {shape})"


class Fields(types.Record):  # type: ignore[misc]
    def __repr__(self) -> str:
        # Numba's own spells out every field anew, and is asked for at each call that is compiled.
        return str(self.name)


register_model(Cells)(models.NestedArrayModel)
register_model(Fields)(models.RecordModel)


def only_touching(builder: Any, access: Any, kind: str) -> Any:
    """Mark a load or a store. Two that are of different kinds never reach the same word."""
    module, zero = builder.module, cgutils.intp_t(0)
    node = module.add_metadata([kind, module.add_metadata(["tabletune"]), zero])
    access.set_metadata("tbaa", module.add_metadata([node, node, zero]))
    return access


def _field(context: Any, builder: Any, fields: Any, record: Any, name: str) -> Any:
    """Where a field is, or None if it is an array or a record."""
    if not isinstance(fields.typeof(name), types.Number):
        return None
    return cgutils.get_record_member(builder, record, fields.offset(name), context.get_data_type(fields.typeof(name)))


def _cells(context: Any, builder: Any, fields: Any, record: Any, name: str) -> Any:
    """All but the address of an array is constant. Numba fills it in piece by piece, which is slow to compile."""
    cells = fields.typeof(name)
    model = context.data_model_manager[cells]
    known = {"nitems": cells.nitems, "itemsize": cells.size, "shape": cells.shape, "strides": cells.strides}
    at = {model.get_field_position(part): value for part, value in known.items()}
    constant = model.get_value_type()([at.get(position) for position in range(model.field_count)])
    data = cgutils.get_record_member(builder, record, fields.offset(name), context.get_data_type(cells.dtype))
    return model.set(builder, constant, data, "data")


@lower_getattr_generic(Fields)  # type: ignore[untyped-decorator]
def _get_field(context: Any, builder: Any, fields: Any, record: Any, name: str) -> Any:
    address = _field(context, builder, fields, record, name)
    if isinstance(fields.typeof(name), Cells):
        return _cells(context, builder, fields, record, name)
    if address is None:
        return arrayobj.record_getattr(context, builder, fields, record, name)
    return only_touching(builder, builder.load(address), name)


@lower_setattr_generic(Fields)  # type: ignore[untyped-decorator]
def _set_field(context: Any, builder: Any, signature: Any, args: Any, name: str) -> None:
    fields, kind = signature.args
    address = _field(context, builder, fields, args[0], name)
    if address is None:
        arrayobj.record_setattr(context, builder, signature, args, name)
    else:
        only_touching(builder, builder.store(context.cast(builder, args[1], kind, fields.typeof(name)), address), name)


def numba_type(dtype: np.dtype[Any]) -> Any:
    if dtype.fields is not None:
        fields = [
            (name, {"type": numba_type(field[0]), "offset": field[1], "alignment": None, "title": None})
            for name, field in dtype.fields.items()
        ]
        return Fields(fields, dtype.itemsize, True)
    return Cells(numba.from_dtype(dtype.base), dtype.shape) if dtype.shape else numba.from_dtype(dtype)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    """Where one entry is, or None if the index asks for a whole row or a slice."""
    cells, index = signature.args[:2]
    several = isinstance(index, types.BaseTuple)
    kinds = list(index) if several else [index]
    if len(kinds) != cells.ndim or not all(isinstance(kind, types.Integer) for kind in kinds):
        return None
    values = cgutils.unpack_tuple(builder, args[1], len(kinds)) if several else [args[1]]
    offset = cgutils.intp_t(0)
    for kind, value, length in zip(kinds, values, cells.shape, strict=True):
        position = context.cast(builder, value, kind, types.intp)
        if context.enable_boundscheck:
            with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", position, cgutils.intp_t(length))):
                context.call_conv.return_user_exc(builder, IndexError, ("an index is out of range",))
        offset = builder.add(builder.mul(offset, cgutils.intp_t(length)), position)
    return builder.gep(context.data_model_manager[cells].get(builder, args[0], "data"), [offset], inbounds=True)


def _get(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address = _address(context, builder, signature, args)
    if address is not None:
        return only_touching(builder, builder.load(address), signature.args[0].name)
    several = isinstance(signature.args[1], types.BaseTuple)
    usual = arrayobj.getitem_array_tuple if several else arrayobj.getitem_arraynd_intp
    return usual(context, builder, signature, args)


def _set(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    address = _address(context, builder, signature, args)
    if address is None:
        return arrayobj.setitem_array(context, builder, signature, args)
    cells, _, kind = signature.args
    only_touching(builder, builder.store(context.cast(builder, args[2], kind, cells.dtype), address), cells.name)
    return context.get_dummy_value()


for _index in (types.Integer, types.BaseTuple):
    lower_builtin(operator.getitem, Cells, _index)(_get)
    lower_builtin(operator.setitem, Cells, _index, types.Any)(_set)
