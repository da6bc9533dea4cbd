"""Adapts numba's compiler to code that consists of many small functions.

By default, numba optimises every function and generates machine code for it, once for each integer
width and constant that it is called with, and then repeats the work in every caller.
"""

# mypy: allow-untyped-calls, allow-subclassing-any
from functools import cache
from types import SimpleNamespace
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

# Numba formats every field of a record for each call that it compiles, and discards the text.
_RECORD: Any = types.Record
_RECORD.__repr__ = cache(_RECORD.__repr__)


def _widened(kind: Any) -> Any:
    if getattr(kind, "signed", False):
        return types.int64
    return types.boolean if isinstance(kind, types.Boolean) else kind


class WideningDispatcher(CPUDispatcher):
    """Compiles a function once for all signed integers, however wide and even if constant."""

    def get_call_template(self, args: Any, kws: Any) -> Any:
        return super().get_call_template((*map(_widened, args),), kws)


class _Fragment(JITCodeLibrary):
    """Holds a function as LLVM IR, which its callers optimise together with their own code."""

    def _optimize_final_module(self) -> None:
        """Skip optimisation, which the callers do."""

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True

    @property
    def codegen(self) -> Any:
        # With no machine code, there is no place for the function's Python environment.
        return SimpleNamespace(set_env=lambda name, environment: None)


class FragmentCompiler(Compiler):
    """Compiles a function that only compiled code calls, and makes no machine code for it."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = _Fragment(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
