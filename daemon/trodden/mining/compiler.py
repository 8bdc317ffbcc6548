"""Turn a kernel function into an object file. Only this module imports Numba."""

import inspect
from collections.abc import Callable
from typing import Any

import llvmlite.binding as llvm
import numba
from numba import extending, types
from numba.core import registry

from trodden.mining import rules
from trodden.mining.kernel import layout, pairs, scoring, sets

# Without reference counts and division checks, the code calls nothing in Numba's runtime.
_OPTIONS: Any = {"_nrt": False, "error_model": "numpy", "forceinline": True}


def compile_function(
    function: Callable[..., int], arguments: Any, symbol: str, machine: llvm.TargetMachine
) -> bytes:
    """Code for `int64 symbol(void *arguments)`, for arguments of the same types as these."""
    signature = types.int64(types.CPointer(numba.typeof(arguments)))  # type: ignore[no-untyped-call]
    entry = numba.cfunc(signature, **_OPTIONS)(lambda packed: function(*packed[0]))
    module = llvm.parse_assembly(entry.inspect_llvm())
    module.get_function(entry.native_name).name = symbol
    # What Numba would call to report an exception, if it could not prove that there is none.
    missing = [
        f"define void @{declared.name}() {{ unreachable }}"
        for declared in module.functions
        if declared.is_declaration and declared.name.startswith(("numba_", "NRT_"))
    ]
    module.link_in(llvm.parse_assembly("\n".join(missing)))
    code: bytes = machine.emit_object(module)
    return code


def size_in_memory(arguments: Any) -> int:
    """The bytes that Numba expects for these arguments."""
    context: Any = registry.cpu_target.target_context
    size: int = context.get_abi_sizeof(context.get_data_type(numba.typeof(arguments)))  # type: ignore[no-untyped-call]
    return size


def _count_bits(context: object, word: types.Integer) -> tuple[object, Callable[..., object]]:
    return word(word), lambda context, builder, signature, values: builder.ctpop(values[0])


def _register_kernel() -> None:
    count_bits: Any = extending.intrinsic(_count_bits)
    extending.overload(sets.popcount, jit_options=_OPTIONS, strict=False)(
        lambda word: lambda word: count_bits(word)
    )
    for module in (rules, layout, pairs, sets, scoring):
        for _, function in inspect.getmembers(module, inspect.isfunction):
            if function.__module__ == module.__name__ and function is not sets.popcount:
                extending.register_jitable(**_OPTIONS)(function)


_register_kernel()
