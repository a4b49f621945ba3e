"""How kernels are compiled and spread over threads.

Kernels release the GIL and run on plain threads. numba's own `parallel=True` compiles several
times slower, and its threading layers break under `fork` or concurrent callers.

Python handles Ctrl-C only on the main thread, and not while that is inside a kernel. So long work
runs on other threads while the main one waits. When the wait is given up, they start nothing new,
and a kernel that could run for minutes sees its `stop_flag` and returns.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from queue import Empty, SimpleQueue
from typing import Any, cast

import numba
import numpy as np
from numba.extending import register_jitable
from numpy.typing import NDArray

from .kernel_cache import cache_for

Int32s = NDArray[np.int32]
Int64s = NDArray[np.int64]
Bytes = NDArray[np.uint8]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_ALWAYS = {"error_model": "numpy", "no_cfunc_wrapper": True}
_PATIENCE = 0.1  # seconds between looks at the stop flag; on Windows, also at Ctrl-C
_NEVER = np.zeros(1, np.bool_)
_own = threading.local()


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    # The last two would otherwise be inherited from an `inline` caller.
    options = {"nogil": True, "_nrt": True, "forceinline": False}
    compiled = numba.njit(**options, **_ALWAYS)(function)
    compiled._cache = cache_for(function)
    return cast(Function, compiled)


def inline[Function: Callable[..., Any]](function: Function) -> Function:
    """A small step of a kernel, pasted into its caller. It cannot allocate or return an array.

    Without numba's runtime it does not count references to its arrays. Each count is an atomic
    write, and the threads of a hot loop would fight over it.
    """
    return cast(Function, register_jitable(_nrt=False, forceinline=True, **_ALWAYS)(function))


def thread_count() -> int:
    """The usable cores, or `NUMBA_NUM_THREADS`."""
    return int(numba.config.NUMBA_NUM_THREADS)


def in_threads[Item, Result](work: Callable[[Item], Result], items: Sequence[Item]) -> list[Result]:
    """`work` of each item, in the items' order. The first error, or Ctrl-C, ends it."""
    threads = min(thread_count(), len(items))
    if threads > 1:
        return _on_workers(work, items, threads)
    return [_unless_stopped(work, item) for item in items]


def interruptibly[Result](work: Callable[..., Result], *arguments: Any) -> Result:
    """`work(*arguments)`, which Ctrl-C ends at once even in the middle of a kernel."""
    if threading.current_thread() is not threading.main_thread():
        return _unless_stopped(work, *arguments)
    return _on_workers(lambda given: work(*given), [arguments], 1)[0]


def stop_flag() -> Flags:
    """Set once nobody waits for this thread's work. A kernel reads it with `is_set`."""
    return getattr(_own, "stop", _NEVER)


def _unless_stopped[Result](work: Callable[..., Result], *arguments: Any) -> Result:
    if stop_flag()[0]:
        raise CancelledError
    return work(*arguments)


def _on_workers[Item, Result](
    work: Callable[[Item], Result], items: Sequence[Item], threads: int
) -> list[Result]:
    """The standard library's pools will not do: the process could not exit before they end."""
    results: list[Any] = [None] * len(items)
    places, stop = iter(range(len(items))), np.zeros(1, np.bool_)
    endings: SimpleQueue[BaseException | None] = SimpleQueue()

    def serve() -> None:
        _own.stop = stop
        try:
            for place in places:
                results[place] = _unless_stopped(work, items[place])
            endings.put(None)
        except BaseException as error:
            endings.put(error)

    try:
        for _ in range(threads):
            threading.Thread(target=serve, daemon=True).start()
        while threads:
            try:
                error = _unless_stopped(endings.get, True, _PATIENCE)
            except Empty:
                continue
            if error:
                raise error
            threads -= 1
    finally:
        stop[0] = True
    return results


def blocks(count: int, size: int) -> list[tuple[int, int]]:
    """`range(count)` cut into (start, stop) pairs; one empty pair when there is nothing."""
    return [(start, min(start + size, count)) for start in range(0, max(count, 1), size)]


def offsets_of(sizes: NDArray[np.integer[Any]]) -> Int64s:
    """Where each of consecutive runs starts, and where the last one ends."""
    offsets = np.zeros(len(sizes) + 1, np.int64)
    np.cumsum(sizes, out=offsets[1:])
    return offsets


def run_places(starts: NDArray[Any], lengths: NDArray[Any]) -> Int64s:
    """The places in runs that have these starts and lengths, one run after another."""
    offsets = offsets_of(lengths)
    places: Int64s = np.repeat(starts - offsets[:-1], lengths)
    places += np.arange(offsets[-1])
    return places
