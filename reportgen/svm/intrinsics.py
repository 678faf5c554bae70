"""The few machine operations that Numba has no spelling for. Only compiled code can call them."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import extending, types

_INTEGER, _FLOAT = ir.IntType(64), ir.DoubleType()

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


def _scalar_operation(signature: Any, build: Callable[..., Any]) -> tuple[Any, Callable[..., Any]]:
    return signature, lambda context, builder, _, args: build(builder, *args)


@intrinsic
def fma(_: Any, a: Any, b: Any, c: Any) -> Any:
    """a * b + c, rounded once."""
    return _scalar_operation(types.float64(*[types.float64] * 3), ir.IRBuilder.fma)


@intrinsic
def bits(_: Any, value: Any) -> Any:
    """The bits of a float, as an integer."""
    return _scalar_operation(types.int64(types.float64), lambda builder, x: builder.bitcast(x, _INTEGER))


@intrinsic
def from_bits(_: Any, value: Any) -> Any:
    return _scalar_operation(types.float64(types.int64), lambda builder, x: builder.bitcast(x, _FLOAT))


def _extreme(name: str) -> Callable[[float, float], float]:
    def build(builder: Any, a: Any, b: Any) -> Any:
        function = builder.module.declare_intrinsic(name, [_FLOAT], ir.FunctionType(_FLOAT, [_FLOAT] * 2))
        return builder.call(function, [a, b], fastmath=("nnan", "nsz"))

    return intrinsic(lambda _, a, b: _scalar_operation(types.float64(types.float64, types.float64), build))


# Unlike max and min, these vectorise, since they may return anything for NaN.
larger, smaller = _extreme("llvm.maxnum"), _extreme("llvm.minnum")


@intrinsic
def tagged(_: Any, value: Any, index: Any, mask: Any) -> Any:
    """A finite value with `index` in its lowest bits, so that a plain maximum also tells where it is."""

    def build(builder: Any, value: Any, index: Any, mask: Any) -> Any:
        kept = builder.and_(builder.bitcast(value, _INTEGER), builder.not_(mask))
        return builder.bitcast(builder.or_(kept, index), _FLOAT)

    return _scalar_operation(types.float64(types.float64, types.int64, types.int64), build)


def _attribute(name: str) -> Callable[[], None]:
    def build(builder: Any) -> None:
        builder.function.attributes.add(name)

    return intrinsic(lambda _: _scalar_operation(types.void(), build))


# Numba optimises a function again inside each of its callers, so compile time follows code size.
# Calling one of these tells LLVM not to unroll or vectorise the calling function, or not to copy it.
keep_small, keep_apart = _attribute("optsize"), _attribute("noinline")
