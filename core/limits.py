"""The sizes past which a job is refused before anything is allocated."""

import threading
from pathlib import Path

import psutil
lazy import pyarrow as pa

from .errors import LimitError

# Vertices and the cliques above them share one range of 32-bit numbers.
MAX_VERTICES = 10**9
# Peak memory from reading or generating a graph through contracting all its levels.
BYTES_PER_EDGE = 24
BYTES_PER_VERTEX = 64
BYTES_PER_STREAMED_ARC = 9  # rows built straight from a file take no arrays of edges
_ALWAYS_FITS = 2**26
_FEW_EDGES = 2**21
_STILL_TO_LOAD = 2**29  # the address space of the libraries, kernels and threads that a job adds
_CGROUP = Path("/sys/fs/cgroup")
_releasing = threading.Lock()


def usable_memory() -> int:
    """The machine's memory in bytes, or less under a container's or a process's cap."""
    return min(size for size, _ in _budgets())


def available_memory() -> int:
    """The bytes that this process can still take, after its own use and that of others."""
    return max(0, min(size - used for size, used in _budgets()))


def require_room(
    vertices: float, edges: float, what: str = "The graph", bytes_per_edge: float = BYTES_PER_EDGE
) -> None:
    """Refuse a graph that this machine cannot hold, naming its size."""
    counts = f"{vertices:,.0f} vertices and " * bool(vertices) + f"{edges:,.0f} edges"
    size = f"{what} would have {counts}"
    if vertices > MAX_VERTICES:
        raise LimitError(f"{size}; the limit is {MAX_VERTICES:,} vertices. Use a smaller one.")
    needed = vertices * BYTES_PER_VERTEX + edges * bytes_per_edge
    if needed > _ALWAYS_FITS and needed > (available := available_memory()):
        raise LimitError(
            f"{size} and need about {needed / 2**30:,.1f} GiB; {available / 2**30:,.1f} GiB of "
            "memory are available. Use a larger machine, or --spark on edges in Parquet or CSV."
        )


def release_pages(edges: int | None = None) -> None:
    """Hand freed memory back to the system. The allocators keep it, in pieces too small to use.

    Taking the pages again costs time, so a job that is known to have few `edges` keeps them.
    """
    if edges is not None and edges <= _FEW_EDGES:
        return
    with _releasing:  # `release_unused` acts on the default pool, whichever pool it is called on
        for pool in pa.system_memory_pool(), pa.default_memory_pool():
            pa.set_memory_pool(pool)
            pool.release_unused()


def _budgets() -> list[tuple[int, int]]:
    """The size of the machine's memory and of each cap on it, and how much of that is taken."""
    pa.allocate_buffer(1)  # Arrow reserves its address space at its first use
    machine, process = psutil.virtual_memory(), psutil.Process()
    budgets = [(machine.total, machine.total - machine.available)]
    for limit, use in (("RLIMIT_AS", "vms"), ("RLIMIT_DATA", "data")):
        if hasattr(psutil, limit) and (cap := process.rlimit(getattr(psutil, limit))[0]) > 0:
            budgets.append((cap, getattr(process.memory_info(), use) + _STILL_TO_LOAD))
    return budgets + _control_groups()


def _control_groups() -> list[tuple[int, int]]:
    """The caps of a container or a batch job. Cached files give way, so they do not count."""
    listing = Path("/proc/self/cgroup")
    own = listing.read_text().partition("0::/")[2].strip() if listing.exists() else ""
    budgets = []
    for group in (Path(own), *Path(own).parents):
        folder = _CGROUP / group
        cap = folder / "memory.max"
        if cap.exists() and (size := cap.read_text().strip()).isdigit():
            use = dict(map(str.split, (folder / "memory.stat").read_text().splitlines()))
            budgets.append((int(size), int(use["anon"]) + int(use["shmem"])))
    return budgets
