"""The disk cache of compiled kernels, keyed to all the source that a kernel can hold.

numba's own looks at the kernel's file alone, so it misses an edit to a step or a constant that
comes from another. It also fails on a damaged entry, where compiling again would do.
"""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache, IndexDataCacheFile, NullCache
from numba.core.runtime import rtsys

_RELATIVE_IMPORT = re.compile(rb"^from (\.+)([\w.]*) import (\([^)]*|.*)", re.MULTILINE)


def cache_for(function: Callable[..., Any]) -> Any:
    """Where no folder can be written, the kernel is compiled once in each process."""
    try:
        return _SourceCache(function)
    except RuntimeError:
        return NullCache()


@cache
def source_digest(file: str) -> str:
    """Of a module, and of all that it reaches through relative imports."""
    sources = {Path(file): Path(file).read_bytes()}
    waiting = [Path(file)]
    while waiting:
        for module in _imported_by(waiting.pop()):
            if module not in sources:
                sources[module] = module.read_bytes()
                waiting.append(module)
    return hashlib.sha256(b"\0".join(sources.values())).hexdigest()


@cache
def _imported_by(module: Path) -> list[Path]:
    candidates = []
    for dots, package, names in _RELATIVE_IMPORT.findall(module.read_bytes()):
        base = module.parents[len(dots) - 1].joinpath(*package.decode().split("."))
        candidates.append(base.with_suffix(".py"))
        if base.is_dir():
            modules = "__init__", *re.findall(r"\w+", names.decode())
            candidates += [base / f"{name}.py" for name in modules]
    return [candidate for candidate in candidates if candidate.is_file()]


class _SourceCache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        stamp = source_digest(function.__code__.co_filename)
        self._cache_file = IndexDataCacheFile(self.cache_path, self._impl.filename_base, stamp)

    def load_overload(self, signature: Any, context: Any) -> Any:
        # numba would first load all that its compiler knows, which takes longer than a small job.
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except Exception:  # unpickling a damaged file can raise anything
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with suppress(Exception):  # a full disk, or a damaged index that cannot be replaced
            super().save_overload(signature, compiled)
