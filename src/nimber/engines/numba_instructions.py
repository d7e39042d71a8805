"""The `instructions` as numba's intrinsics. Importing this loads numba."""

from __future__ import annotations

from typing import Any

from numba import njit, types
from numba.extending import intrinsic, models, register_model

from nimber.engines.instructions import INSTRUCTIONS, VECTOR, Instruction

_VectorType = type("Vector", (types.Type,), {})
_VECTOR = _VectorType("nimber.vector")
register_model(_VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, VECTOR))


def _intrinsic(instruction: Instruction) -> Any:
    result = types.void if instruction.result is None else _VECTOR if instruction.result is VECTOR else types.int64

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        operands = [
            context.make_array(kind)(context, builder, value).data if isinstance(kind, types.Array) else value
            for kind, value in zip(signature.args, arguments, strict=True)
        ]
        built = instruction.build(builder, *operands)
        return context.get_dummy_value() if result is types.void else built

    def typed(*kinds: Any) -> Any:
        return result(*(types.int64 if isinstance(kind, types.Integer) else kind for kind in kinds)), generate

    by_arity = {
        1: lambda _, a: typed(a),
        2: lambda _, a, b: typed(a, b),
        3: lambda _, a, b, c: typed(a, b, c),
        5: lambda _, a, b, c, d, e: typed(a, b, c, d, e),
        8: lambda _, a, b, c, d, e, f, g, h: typed(a, b, c, d, e, f, g, h),
    }
    return intrinsic(by_arity[instruction.build.__code__.co_argcount - 1])


NAMES = {name: _intrinsic(instruction) for name, instruction in INSTRUCTIONS.items()}
"""What a kernel's source may use. `@inner` marks a part of a kernel, which counts no references to its arrays."""
NAMES["inner"] = njit(_nrt=False, no_cpython_wrapper=True, no_cfunc_wrapper=True, forceinline=True)
NAMES["jit"] = njit(nogil=True)
