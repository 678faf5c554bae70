"""The few machine operations that Numba has no spelling for. Only compiled code can call them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.core import cgutils

from reportgen.svm.jit import Floats

LANES = 16
"""Rows in a panel: a features x LANES array, so that one vector holds a feature of all its rows."""

_intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic
_llvm: Any = cgutils


def _fused(builder: Any, a: Any, b: Any, c: Any) -> Any:
    kind = a.type
    name = f"v{kind.count}{kind.element.intrinsic_name}" if hasattr(kind, "count") else kind.intrinsic_name
    signature = ir.FunctionType(kind, [kind] * 3)
    return builder.call(
        _llvm.get_or_insert_function(builder.module, signature, f"llvm.fma.{name}"), [a, b, c]
    )


@_intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded once, in the precision of a."""
    return a(a, a, a), lambda context, builder, signature, args: _fused(builder, *args)


@_intrinsic
def like(_: Any, value: Any, model: Any) -> Any:
    """The value in the precision of an array. Numba would widen mixed arithmetic to 64 bits."""
    return model.dtype(model.dtype, model), lambda context, builder, signature, args: args[0]


@_intrinsic
def bits(_: Any, value: Any) -> Any:
    """The bits of a float, as an integer of the same width."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.bitcast(args[0], ir.IntType(value.bitwidth))

    return types.Integer.from_bitwidth(value.bitwidth)(value), build


@_intrinsic
def as_exponent(_: Any, value: Any) -> Any:
    """The float whose exponent field is the lowest bits of `value`."""

    def build(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        integer = ir.IntType(value.bitwidth)
        shifted = builder.shl(builder.bitcast(args[0], integer), integer(np.finfo(value.name).nmant))
        return builder.bitcast(shifted, args[0].type)

    return value(value), build


def _panel_operation(term: Callable[..., Any]) -> Callable[[Floats, Floats, Floats], None]:
    """out[i, lane] = the sum over k of term(rows[i, k], panel[k, lane]), in the precision of out.

    This is the register-blocked core of a matrix product. Unlike BLAS, it can sum squared
    differences, which do not cancel, and it adds in the same order on every CPU.
    """

    def build(context: Any, builder: Any, signature: Any, args: Any) -> None:
        kinds = signature.args
        arrays = [
            context.make_array(kind)(context, builder, arg) for kind, arg in zip(kinds, args, strict=True)
        ]
        index = context.get_value_type(types.intp)
        stored, summed = (ir.VectorType(context.get_value_type(kind.dtype), LANES) for kind in kinds[1:])
        # Eight 256-bit sums in flight keep both multipliers of a core busy.
        height = 128 // kinds[2].dtype.bitwidth
        n_rows, depth = _llvm.unpack_tuple(builder, arrays[0].shape)
        last = builder.sub(n_rows, index(1))

        def address(which: int, *at: Any) -> Any:
            return _llvm.get_item_pointer(context, builder, kinds[which], arrays[which], at)

        def spread(value: Any) -> Any:
            first = builder.insert_element(summed(None), value, index(0))
            return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

        with _llvm.for_range_slice(builder, index(0), n_rows, index(height)) as (top, _):
            rows = [builder.add(top, index(offset)) for offset in range(height)]
            # A short last block repeats its last row.
            rows = [builder.select(builder.icmp_signed("<", row, last), row, last) for row in rows]
            sums = [_llvm.alloca_once_value(builder, summed(None)) for _ in rows]
            with _llvm.for_range(builder, depth) as loop:
                lanes = builder.load(
                    builder.bitcast(address(1, loop.index, index(0)), stored.as_pointer()), align=4
                )
                lanes = builder.fpext(lanes, summed)
                for row, total in zip(rows, sums, strict=True):
                    factors = term(builder, spread(builder.load(address(0, row, loop.index))), lanes)
                    builder.store(_fused(builder, *factors, builder.load(total)), total)
            for row, total in zip(rows, sums, strict=True):
                target = builder.bitcast(address(2, row, index(0)), summed.as_pointer())
                builder.store(builder.load(total), target, align=4)

    def operation(_: Any, rows: Any, panel: Any, out: Any) -> Any:
        return types.void(rows, panel, out), build

    return _intrinsic(operation)


panel_products = _panel_operation(lambda builder, x, y: (x, y))
panel_distances = _panel_operation(lambda builder, x, y: [builder.fsub(x, y)] * 2)
