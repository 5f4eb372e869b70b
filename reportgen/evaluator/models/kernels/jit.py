"""How the kernels are compiled."""

from collections.abc import Callable
from typing import Any

from numba import njit

# Kernels allocate nothing, which lets them go without numba's reference counts: those would cost an
# atomic operation per array in the inner loops, and much of the compilation.
_OPTIONS = {"nogil": True, "error_model": "numpy", "_nrt": False, "no_cfunc_wrapper": True}


def kernel(function: Callable[..., None]) -> Callable[..., None]:
    """Compile on the first call, under numba's own lock, and cache on disk where that is possible."""
    try:
        return njit(cache=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the installation nor the user's cache folder is writable
        return njit(**_OPTIONS)(function)


def step(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile a part of a kernel, which Python cannot call."""
    return njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)
