"""Moving lanes in and out of arrays. A `width` is always a constant known when compiling."""

import math
import operator
import sys
from collections.abc import Iterator

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.base import BaseContext
from numba.core.datamodel import DataModelManager
from numba.core.typing import Context, Signature
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable
from numpy.typing import DTypeLike

from hedgerow.runtime.lanes import Definition, Lanes, Values, lanes_of, shuffle

# What this module teaches Numba is part of the fingerprint of every kernel that uses it.
MODULE_CODE = sys._getframe().f_code
CACHE_LINE = 64


def aligned(shape: int | tuple[int, ...], dtype: DTypeLike) -> np.ndarray:
    """Zeros that start on a cache line, so that no vector straddles two."""
    size = int(math.prod(shape) if isinstance(shape, tuple) else shape) * np.dtype(dtype).itemsize
    spare = np.zeros(size + CACHE_LINE, np.uint8)
    start = -spare.ctypes.data % CACHE_LINE
    return spare[start : start + size].view(dtype).reshape(shape)


class Rows(types.Type):
    """Numba's type for a view that is indexed like an array, and whose entries are lanes."""

    def __init__(self, dtype: types.Type, width: int) -> None:
        self.dtype, self.width, self.entry = dtype, width, lanes_of(dtype, width)
        super().__init__(f"Rows({dtype}, {width})")


@register_model(Rows)
class _RowsModel(models.StructModel):
    def __init__(self, manager: DataModelManager, view: Rows) -> None:
        members = [
            ("data", types.CPointer(view.dtype)),
            ("count", types.intp),
            ("stride", types.intp),
        ]
        super().__init__(manager, view, members)


def _element(
    context: BaseContext,
    builder: ir.IRBuilder,
    kind: types.Array,
    array: ir.Value,
    index: ir.Value,
    last: ir.Value,
) -> ir.Value:
    """Emit the address of a flat index, checking `index` and `last` if bounds checks are on."""
    array = context.make_array(kind)(context, builder, array)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, array.nitems)
        cgutils.do_boundscheck(context, builder, last, array.nitems)
    return builder.gep(array.data, [index], inbounds=True)


@intrinsic(prefer_literal=True)
def rows(
    typing: Context,
    array: types.Array,
    start: types.Type,
    count: types.Type,
    stride: types.Type,
    width: types.Type,
) -> Definition:
    """A view of `count` entries: entry i is `array.flat[start + i * stride :][:width]`."""
    if not (isinstance(width, types.IntegerLiteral) and array.layout == "C"):
        return None
    kind = Rows(array.dtype, width.literal_value)

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
    ) -> ir.Value:
        view = cgutils.create_struct_proxy(kind)(context, builder)
        data, first, view.count, view.stride, _ = values
        span = builder.mul(builder.sub(view.count, first.type(1)), view.stride)
        last = builder.add(builder.add(first, span), first.type(kind.width - 1))
        last = builder.select(builder.icmp_signed(">", view.count, first.type(0)), last, first)
        view.data = _element(context, builder, array, data, first, last)
        return view._getvalue()

    return kind(array, types.intp, types.intp, types.intp, width), generate


def _entry(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    kind = signature.args[0]
    view = cgutils.create_struct_proxy(kind)(context, builder, value=values[0])
    index = context.cast(builder, values[1], signature.args[1], types.intp)
    if context.enable_boundscheck:
        cgutils.do_boundscheck(context, builder, index, view.count)
    address = builder.gep(view.data, [builder.mul(index, view.stride)], inbounds=True)
    return builder.bitcast(address, context.get_value_type(kind.entry).as_pointer())


type_callable(len)(lambda _: lambda view: types.intp if isinstance(view, Rows) else None)
type_callable(operator.getitem)(
    lambda _: lambda view, index: view.entry if isinstance(view, Rows) else None
)
type_callable(operator.setitem)(
    lambda _: lambda view, index, value: types.none if isinstance(view, Rows) else None
)


@lower_builtin(len, Rows)
def _length(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    return builder.extract_value(values[0], 1)


@lower_builtin(operator.getitem, Rows, types.Integer)
def _load(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    return builder.load(_entry(context, builder, signature, values), align=4)


@lower_builtin(operator.setitem, Rows, types.Integer, types.Any)
def _store(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
) -> ir.Value:
    value = context.cast(builder, values[2], signature.args[2], signature.args[0].entry)
    builder.store(value, _entry(context, builder, signature, values), align=4)
    return context.get_dummy_value()


def _scattered(
    context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values, width: int
) -> Iterator[ir.Value]:
    """Emit the addresses `array[index[at + lane]]`, one lane at a time."""
    for lane in range(width):
        at = builder.add(values[2], values[2].type(lane))
        index = builder.load(_element(context, builder, signature.args[1], values[1], at, at))
        index = context.cast(builder, index, signature.args[1].dtype, types.intp)
        yield _element(context, builder, signature.args[0], values[0], index, index)


@intrinsic(prefer_literal=True)
def gather(
    typing: Context, array: types.Array, index: types.Array, at: types.Type, width: types.Type
) -> Definition:
    """`array[index[at : at + width]]` as lanes. Single loads beat most processors' gathers."""
    if not isinstance(width, types.IntegerLiteral):
        return None
    result = lanes_of(array.dtype, width.literal_value)

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
    ) -> ir.Value:
        addresses = _scattered(context, builder, signature, values, width.literal_value)
        if not isinstance(result, Lanes):
            return builder.load(next(addresses))
        vector = context.get_value_type(result)(None)
        for lane, address in enumerate(addresses):
            vector = builder.insert_element(vector, builder.load(address), cgutils.int32_t(lane))
        return vector

    return result(array, index, types.intp, width), generate


@intrinsic
def scatter_add(
    typing: Context, array: types.Array, index: types.Array, at: types.Type, value: types.Type
) -> Definition:
    """Add each lane to `array[index[at + lane]]`. Indices may repeat."""
    width = value.width if isinstance(value, Lanes) else 1

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
    ) -> ir.Value:
        whole = context.cast(builder, values[3], value, lanes_of(array.dtype, width))
        for lane, address in enumerate(_scattered(context, builder, signature, values, width)):
            part = builder.extract_element(whole, cgutils.int32_t(lane)) if width > 1 else whole
            builder.store(builder.fadd(builder.load(address), part), address)
        return context.get_dummy_value()

    return types.none(array, index, types.intp, value), generate


@intrinsic
def transpose(typing: Context, block: types.UniTuple) -> Definition:
    """Transpose a tuple of eight vectors of eight lanes."""
    # Interleave singles and then pairs within each half of a vector, and then swap the halves.
    stages = [
        (1, [0, 8, 1, 9, 4, 12, 5, 13], 2),
        (2, [0, 1, 8, 9, 4, 5, 12, 13], 2),
        (4, [0, 1, 2, 3, 8, 9, 10, 11], 4),
    ]

    def generate(
        context: BaseContext, builder: ir.IRBuilder, signature: Signature, values: Values
    ) -> ir.Value:
        vectors = cgutils.unpack_tuple(builder, values[0])
        for apart, picks, shift in stages:
            for low in (at for at in range(8) if not at & apart):
                pair = vectors[low], vectors[low + apart]
                vectors[low] = shuffle(builder, *pair, picks)
                vectors[low + apart] = shuffle(builder, *pair, [pick + shift for pick in picks])
        return context.make_tuple(builder, block, [vectors[at] for at in (0, 2, 1, 3, 4, 6, 5, 7)])

    return block(block), generate
