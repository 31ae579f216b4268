"""A vector of `LANES` float32 values for numba, with `+`, `-`, `*` and `/`. Usable only inside kernels.

numba's own vectoriser keeps running sums in memory and checks arrays for overlap before each short loop,
which costs more than the arithmetic. LLVM maps these vectors to whatever registers the processor has.

numba's cache watches only the kernel's own file: an edit here takes effect only with one to each file of kernels.
"""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

LANES = 16

_IR_VECTOR = ir.VectorType(ir.FloatType(), LANES)


class _VectorType(types.Type):  # type: ignore[misc]
    """numba's name for `_IR_VECTOR`."""


_VECTOR = _VectorType("lanes")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _IR_VECTOR))


def _intrinsic(definition: Callable[..., Any]) -> Callable[..., Any]:
    """A definition takes the types of the arguments, and returns a signature and what generates the code."""
    return intrinsic(definition)  # type: ignore[no-any-return]


def _define(operation: Callable[..., Any], instruction: str) -> None:
    type_callable(operation)(lambda _: lambda a, b: _VECTOR if a == b == _VECTOR else None)
    lower_builtin(operation, _VECTOR, _VECTOR)(
        lambda _, builder, __, values: getattr(builder, instruction)(*values, flags=("fast",))
    )


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0]
    if kind.dtype != types.float32 or kind.layout != "C":
        raise TypeError(f"Vectors are rows of contiguous float32 arrays, not of {kind}.")
    array = context.make_array(kind)(context, builder, values[0])
    index = [*cgutils.unpack_tuple(builder, values[1]), cgutils.intp_t(0)]
    shape = [*cgutils.unpack_tuple(builder, array.shape)[:-1], cgutils.intp_t(LANES)]
    first = cgutils.get_item_pointer2(context, builder, array.data, shape, None, "C", index)
    return builder.bitcast(first, _IR_VECTOR.as_pointer())


@_intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """`array[index]`, where the tuple `index` leaves only the last axis, of length `LANES`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.load(_address(context, builder, signature, values), align=4, typ=_IR_VECTOR)

    return _VECTOR(array, index), generate


@_intrinsic
def store(_: Any, array: Any, index: Any, vector: Any) -> Any:
    """`array[index] = vector`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.void(array, index, _VECTOR), generate


@_intrinsic
def every_lane(_: Any, number: Any) -> Any:
    """`number` in every lane."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        value = context.cast(builder, values[0], signature.args[0], types.float32)
        vector = builder.insert_element(_IR_VECTOR(None), value, cgutils.int32_t(0))
        return builder.shuffle_vector(vector, vector, ir.VectorType(cgutils.int32_t, LANES)(None))

    return _VECTOR(number), generate


@_intrinsic
def if_above(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    """In each lane, `then if a > b else otherwise`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values[:2]), *values[2:])

    return _VECTOR(_VECTOR, _VECTOR, _VECTOR, _VECTOR), generate


@_intrinsic
def larger(_: Any, a: Any, b: Any) -> Any:
    """In each lane, `max(a, b)`."""

    def generate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return builder.select(builder.fcmp_ordered(">", *values), *values)

    return _VECTOR(_VECTOR, _VECTOR), generate
