"""Floats kept in 16 bits. Kernels read and write them as float32, through `rows`.

An array's dtype says which of two formats it holds. Both are cut from a float32's own bits with
integer arithmetic, which every processor has.

- SIGNED is the top half of a float32: its whole range, and 8 significant bits.
- SHARE is for numbers from 0 to 31: 12 significant bits, fading out below `FLOOR`.

A write rounds up if the bits that it drops, plus a *dither*, overflow. With a dither spread evenly
over the writes, rounding has no bias, so a step smaller than the last bit still counts.
"""

import sys

import numpy as np
from llvmlite import ir
from numba import types

# What this module teaches Numba is part of the fingerprint of every kernel that uses it.
MODULE_CODE = sys._getframe().f_code

SIGNED, SHARE = np.int16, np.uint16
FORMATS = (types.int16, types.uint16)
# A dither is a whole number below DITHERS. NEAREST is the one that rounds to the nearest.
DITHERS = 1 << 16
NEAREST = DITHERS // 2
FLOOR, CEILING = 2.0**-27, 31.0
_FLOOR_BITS = int(np.float32(FLOOR).view(np.int32))


def unpack(builder: ir.IRBuilder, dtype: types.Type, halves: ir.Value) -> ir.Value:
    """Emit the vector of float32 that a vector of halves stands for."""
    words, floats = _vectors(halves)
    bits = builder.zext(halves, words)
    if dtype.signed:
        return builder.bitcast(builder.shl(bits, words(16)), floats)
    bits = builder.add(builder.shl(bits, words(12)), words(_FLOOR_BITS))
    return builder.fsub(builder.bitcast(bits, floats), floats(FLOOR))


def pack(builder: ir.IRBuilder, dtype: types.Type, value: ir.Value, dither: ir.Value) -> ir.Value:
    """Emit the halves for a vector of float32, given a vector of dithers."""
    words, floats = _vectors(value)
    if dtype.signed:
        bits = builder.lshr(builder.add(builder.bitcast(value, words), dither), words(16))
    else:
        for symbol, limit in ((">", floats(0.0)), ("<", floats(CEILING))):
            value = builder.select(builder.fcmp_ordered(symbol, value, limit), value, limit)
        lift = builder.sub(builder.lshr(dither, words(4)), words(_FLOOR_BITS))
        bits = builder.bitcast(builder.fadd(value, floats(FLOOR)), words)
        bits = builder.lshr(builder.add(bits, lift), words(12))
    return builder.trunc(bits, ir.VectorType(ir.IntType(16), value.type.count))


def _vectors(like: ir.Value) -> tuple[ir.VectorType, ir.VectorType]:
    width = like.type.count
    return ir.VectorType(ir.IntType(32), width), ir.VectorType(ir.FloatType(), width)
