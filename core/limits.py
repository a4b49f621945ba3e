"""The sizes past which a job is refused before anything is allocated."""

from .errors import LimitError

# Vertices and the cliques above them share one range of 32-bit numbers.
MAX_VERTICES = 10**9
# Peak memory from reading or generating a graph through contracting all its levels.
BYTES_PER_EDGE = 32
BYTES_PER_VERTEX = 64
_ALWAYS_FITS = 2**26


def usable_memory() -> int:
    """The machine's memory in bytes, or less under a container's or a process's cap."""
    from pathlib import Path

    import psutil

    caps = [psutil.virtual_memory().total]
    if hasattr(psutil, "RLIMIT_AS"):
        caps.append(psutil.Process().rlimit(psutil.RLIMIT_AS)[0])
    container = Path("/sys/fs/cgroup/memory.max")
    if container.exists() and (cap := container.read_text().strip()).isdigit():
        caps.append(int(cap))
    return int(min(cap for cap in caps if cap > 0))


def require_room(vertices: float, edges: float, what: str = "The graph") -> None:
    """Refuse a graph that this machine cannot hold, naming its size."""
    size = f"{what} would have {vertices:,.0f} vertices and {edges:,.0f} edges"
    if vertices > MAX_VERTICES:
        raise LimitError(f"{size}; the limit is {MAX_VERTICES:,} vertices. Use a smaller one.")
    needed = vertices * BYTES_PER_VERTEX + edges * BYTES_PER_EDGE
    if needed > _ALWAYS_FITS and needed > (usable := usable_memory()):
        raise LimitError(
            f"{size} and need about {needed / 2**30:,.1f} GiB; this machine allows "
            f"{usable / 2**30:,.1f} GiB. Use a smaller one, or a larger machine."
        )
