"""Time a call, note its peak memory, and print the result as a table row. Needs Linux."""

import gc
import re
import statistics
import time
import timeit
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_MOST_RUNS = 15
_SECONDS_EACH = 4.0
_BRIEF = 0.02
_BRIEF_RUNS = 101


@dataclass
class Timing:
    seconds: float
    peak: int
    """Bytes above what this process held before. A server's memory is not in it."""
    runs: int = 1
    result: Any = None

    def __add__(self, other: "Timing") -> "Timing":
        return Timing(self.seconds + other.seconds, max(self.peak, other.peak), 1, other.result)


def memory(field: str) -> int:
    (kilobytes,) = re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kilobytes)


def once(work: Callable[[], Any]) -> Timing:
    gc.collect()
    Path("/proc/self/clear_refs").write_text("5")  # resets the high-water mark
    before, start = memory("VmRSS"), time.perf_counter()
    result = work()
    return Timing(time.perf_counter() - start, max(memory("VmHWM") - before, 0), 1, result)


def median(work: Callable[[], Any], seconds: float = _SECONDS_EACH) -> Timing:
    """As many runs as fit into `seconds`, and at least one."""
    timings = [once(work)]
    while len(timings) < _MOST_RUNS and sum(t.seconds for t in timings) < seconds:
        timings[-1].result = None
        timings.append(once(work))
    timing = median_of(timings)
    if timing.seconds < _BRIEF:  # `once` leaves the caches cold, which would be most of its time
        brief = timeit.repeat(work, number=1, repeat=_BRIEF_RUNS)
        if statistics.median(brief) < timing.seconds:  # this way also times freeing the result
            timing.seconds, timing.runs = statistics.median(brief), len(brief)
    return timing


def median_of(timings: list[Timing]) -> Timing:
    seconds = statistics.median(timing.seconds for timing in timings)
    return Timing(seconds, max(t.peak for t in timings), len(timings), timings[-1].result)


def require_same(what: str, ours: Any, theirs: Any) -> None:
    if ours != theirs:
        raise SystemExit(f"{what}: the answers differ: {str(ours)[:300]} / {str(theirs)[:300]}")


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def comparison_heading() -> None:
    heading("Path", "Input", "isoclique", "Alternative", "Its time", "Speed-up", "Target")


def compare(path: str, given: str, ours: Timing, peer: str, theirs: Timing, target: float) -> None:
    ratio = theirs.seconds / ours.seconds
    verdict = f"{target:g}x" + ("" if ratio >= target else " **missed**")
    row(path, given, shown(ours), peer, shown(theirs), f"{figure(ratio)}x", verdict)


def shown(timing: Timing) -> str:
    seconds = timing.seconds
    time_text = f"{figure(seconds)} s" if seconds >= 1 else f"{figure(1000 * seconds)} ms"
    return f"{time_text} ({timing.peak / 1e6:,.0f} MB, n={timing.runs})"


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
