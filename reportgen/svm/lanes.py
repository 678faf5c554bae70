"""The register-blocked core of a matrix product, as vector code that only compiled code can call.

Unlike BLAS, it adds in the same order on every CPU and with any number of threads.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils

from reportgen.svm.intrinsics import intrinsic

LANES = 16
"""Rows in a panel: a features x LANES array, so that one vector holds a feature of all its rows."""

# Below this share of |x|^2 + |y|^2, a squared distance taken from x.y has lost too many digits.
_CANCELLED = 2.0**-14
_INDEX, _VECTOR = ir.IntType(64), ir.VectorType(ir.DoubleType(), LANES)
_ROWS, _PANEL, _OUT, _NORMS = range(4)
_llvm: Any = cgutils


class _Arrays:
    """Writes the instructions that read and write a call's arrays, a line of LANES values at a time."""

    def __init__(self, context: Any, builder: Any, kinds: Any, args: Any) -> None:
        self.context, self.builder, self.kinds = context, builder, kinds
        self.arrays = [
            context.make_array(kind)(context, builder, arg) for kind, arg in zip(kinds, args, strict=True)
        ]

    def item(self, array: int, *at: Any) -> Any:
        return _llvm.get_item_pointer(self.context, self.builder, self.kinds[array], self.arrays[array], at)

    def line(self, array: int, row: Any) -> Any:
        return self.builder.bitcast(self.item(array, row, _INDEX(0)), _VECTOR.as_pointer())

    def load(self, array: int, row: Any) -> Any:
        return self.builder.load(self.line(array, row), align=8)

    def store(self, array: int, row: Any, vector: Any) -> None:
        self.builder.store(vector, self.line(array, row), align=8)


class _Writer(_Arrays):
    """Writes the instructions for one call on (start, stop, rows, panel, out), perhaps with norms last."""

    def __init__(self, context: Any, builder: Any, signature: Any, args: Any) -> None:
        super().__init__(context, builder, signature.args[2:], args[2:])
        self.start, self.stop = args[:2]
        self.n_rows, _ = _llvm.unpack_tuple(builder, self.arrays[_ROWS].shape)
        # Sums in eight registers keep both multipliers of a core busy: four rows of 512 bits, or two of 256.
        self.height = 4 if "+avx512f" in context.codegen().magic_tuple()[-1] else 2

    def spread(self, array: int, *at: Any) -> Any:
        first = self.builder.insert_element(
            _VECTOR(None), self.builder.load(self.item(array, *at)), _INDEX(0)
        )
        return self.builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), LANES)(None))

    def fma(self, *operands: Any) -> Any:
        kind = ir.FunctionType(_VECTOR, [_VECTOR] * 3)
        function = _llvm.get_or_insert_function(self.builder.module, kind, f"llvm.fma.v{LANES}f64")
        return self.builder.call(function, operands)

    @contextmanager
    def blocks(self) -> Iterator[list[Any]]:
        """Loop over the rows, a few at a time. A short last block repeats its last row."""
        builder = self.builder
        last = builder.sub(self.n_rows, _INDEX(1))
        with _llvm.for_range_slice(builder, _INDEX(0), self.n_rows, _INDEX(self.height)) as (top, _):
            rows = [builder.add(top, _INDEX(offset)) for offset in range(self.height)]
            yield [builder.select(builder.icmp_signed("<", row, last), row, last) for row in rows]

    def add(self, totals: list[Any], rows: list[Any], start: Any, factors: Callable[..., Any]) -> list[Any]:
        """Add to each row's total the product of factors(rows[row, k], panel[k]), from k = start."""
        builder = self.builder
        with _llvm.for_range(builder, self.stop, start) as loop:
            lanes = self.load(_PANEL, loop.index)
            for row, total in zip(rows, totals, strict=True):
                pair = factors(self.spread(_ROWS, row, loop.index), lanes)
                builder.store(self.fma(*pair, builder.load(total)), total)
        return [builder.load(total) for total in totals]

    def zeros(self) -> Any:
        return _llvm.alloca_once_value(self.builder, _VECTOR(None))

    def sums(self, rows: list[Any]) -> list[Any]:
        """Dot products as far as feature `stop`. Those as far as `start` are already in out."""
        totals = [self.zeros() for _ in rows]
        with self.builder.if_then(self.builder.icmp_signed(">", self.start, _INDEX(0))):
            for row, total in zip(rows, totals, strict=True):
                self.builder.store(self.load(_OUT, row), total)
        return self.add(totals, rows, self.start, lambda x, y: (x, y))

    def products(self) -> None:
        with self.blocks() as rows:
            for row, product in zip(rows, self.sums(rows), strict=True):
                self.store(_OUT, row, product)

    def distances(self) -> None:
        builder, flags = self.builder, ir.IntType(LANES)
        with self.blocks() as rows:
            quick, poor = [], []
            for row, product in zip(rows, self.sums(rows), strict=True):
                norms = builder.fadd(self.spread(_NORMS, row), self.load(_PANEL, self.stop))
                quick.append(self.fma(product, _VECTOR([-2.0] * LANES), norms))
                least = builder.fmul(norms, _VECTOR([_CANCELLED] * LANES))
                poor.append(builder.fcmp_unordered("<=", quick[-1], least))
                self.store(_OUT, row, quick[-1])
            any_poor = builder.icmp_unsigned(
                "!=", builder.bitcast(reduce(builder.or_, poor), flags), flags(0)
            )
            with builder.if_then(any_poor, False):
                totals = [self.zeros() for _ in rows]
                direct = self.add(totals, rows, _INDEX(0), lambda x, y: [builder.fsub(x, y)] * 2)
                for row, *choice in zip(rows, poor, direct, quick, strict=True):
                    self.store(_OUT, row, builder.select(*choice))


@intrinsic
def panel_products(_: Any, start: Any, stop: Any, rows: Any, panel: Any, out: Any) -> Any:
    """out[:, :LANES] = rows[:, :stop] @ panel[:stop], carrying on from a call that stopped at `start`."""
    return types.void(types.intp, types.intp, rows, panel, out), lambda *call: _Writer(*call).products()


@intrinsic
def panel_distances(_: Any, start: Any, stop: Any, rows: Any, panel: Any, out: Any, norms: Any) -> Any:
    """End the products as squared distances, by the rows' squared norms and the panel's last line."""
    signature = types.void(types.intp, types.intp, rows, panel, out, norms)
    return signature, lambda *call: _Writer(*call).distances()


@intrinsic
def transpose_tile(_: Any, source: Any, target: Any) -> Any:
    """target[:LANES, :LANES] = source[:LANES, :LANES].T"""

    def write(context: Any, builder: Any, signature: Any, args: Any) -> None:
        arrays, half = _Arrays(context, builder, signature.args, args), LANES // 2
        zips = [
            ir.VectorType(ir.IntType(32), LANES)([first + k // 2 + k % 2 * LANES for k in range(LANES)])
            for first in (0, half)
        ]
        lines = [arrays.load(0, _INDEX(row)) for row in range(LANES)]
        for _ in range(half.bit_length()):  # Each riffle moves one bit of the row's number to the column's.
            lines = [
                builder.shuffle_vector(lines[k], lines[k + half], at) for k in range(half) for at in zips
            ]
        for row, line in enumerate(lines):
            arrays.store(1, _INDEX(row), line)

    return types.void(source, target), write
