"""Run a kernel function as machine code, without waiting for Numba to start.

Importing Numba and loading its own cache takes longer than mining most inputs. So Numba compiles
each function once to an object file, and later runs load that file with llvmlite alone.
"""

import ctypes
import hashlib
import struct
import threading
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, ParamSpec

import llvmlite
import llvmlite.binding as llvm
import numpy as np

from trodden.errors import TroddenError
from trodden.folders import cache_folder, replace_file

P = ParamSpec("P")

_ENTRY = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_char_p)
_loaded: dict[str, Callable[[bytes], int]] = {}
_loading = threading.Lock()


def run(function: Callable[P, int], *arguments: P.args, **_: P.kwargs) -> int:
    """Call a kernel function, releasing the GIL. It takes numbers, arrays and tuples of them."""
    fields = list(_fields(arguments))
    name = " ".join([function.__name__, *(kind for kind, _ in fields)])
    with _loading:
        if name not in _loaded:
            _loaded[name] = _load(name, function, arguments)
    return _loaded[name](b"".join(packed for _, packed in fields))


def _fields(value: object) -> Iterator[tuple[str, bytes]]:
    """The type and bytes of each part of a value, as Numba lays it out in memory."""
    if isinstance(value, tuple):
        for item in value:
            yield from _fields(item)
    elif isinstance(value, np.ndarray) and value.flags.c_contiguous:
        owners = (0, 0)
        words = (*owners, value.size, value.itemsize, value.ctypes.data, *value.shape)
        words += value.strides
        yield f"{value.dtype}[{value.ndim}]", struct.pack(f"{len(words)}n", *words)
    elif isinstance(value, int):
        yield "int", struct.pack("q", value)
    elif isinstance(value, float):
        yield "float", struct.pack("d", value)
    else:
        raise TypeError(f"the kernel cannot take {value!r}")


def _load(name: str, function: Callable[..., int], arguments: Any) -> Callable[[bytes], int]:
    symbol = f"{function.__name__}_{_digest(name.encode() + _build()).hex()}"
    path = cache_folder("kernel") / f"{symbol}.o"
    stored = path.read_bytes() if path.exists() else b""
    code = stored[16:]
    if stored[:16] != _digest(code):  # running a damaged file would crash the process
        from trodden.mining.compiler import compile_function, size_in_memory

        if size_in_memory(arguments) != sum(len(packed) for _, packed in _fields(arguments)):
            raise TroddenError("This Numba lays out arrays in a new way. Upgrade Trodden.")
        code = compile_function(function, arguments, symbol, _machine())
        replace_file(path, _digest(code) + code)
    engine = _engine()
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    return _ENTRY(engine.get_function_address(symbol))


def _digest(content: bytes) -> bytes:
    return hashlib.blake2b(content, digest_size=16).digest()


@cache
def _build() -> bytes:
    """All that the machine code depends on."""
    here = Path(__file__).parent
    sources = [here / "rules.py", here / "compiler.py", *sorted(here.glob("kernel/*.py"))]
    tools = (llvmlite.__version__, llvm.get_process_triple(), *_processor())
    return b"".join([repr(tools).encode(), *(source.read_bytes() for source in sources)])


def _processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _machine() -> llvm.TargetMachine:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(*_processor(), opt=3, jit=True)


@cache
def _engine() -> llvm.ExecutionEngine:
    return llvm.create_mcjit_compiler(llvm.parse_assembly(""), _machine())
