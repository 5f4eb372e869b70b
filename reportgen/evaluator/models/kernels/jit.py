"""How the kernels are compiled."""

from collections.abc import Callable
from hashlib import sha256
from pathlib import Path
from typing import Any

from numba import njit

# Kernels allocate nothing, which lets them go without numba's reference counts: those would cost an
# atomic operation per array in the inner loops, and much of the compilation.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}
# numba checks a cached kernel against its own file only, not against those whose steps it inlines.
_SOURCES = sha256(b"".join(map(Path.read_bytes, sorted(Path(__file__).parent.glob("*.py"))))).hexdigest()[:12]


def kernel(function: Callable[..., None]) -> Callable[..., None]:
    """Compile on the first call, under numba's own lock, and cache on disk where that is possible."""
    function.__qualname__ += f"_{_SOURCES}"  # the cache's files are named after it
    try:
        return njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return njit(**_OPTIONS)(function)


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a part of a kernel, which Python cannot call."""
    return njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
