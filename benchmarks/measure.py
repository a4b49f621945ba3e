"""Time a call, note its process's peak memory, and print Markdown rows. Needs Linux."""

import gc
import multiprocessing
import re
import statistics
import time
import timeit
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

_MOST_RUNS = 15
_SECONDS_EACH = 1.5
_BRIEF = 0.02
_BRIEF_RUNS = 31


@dataclass
class Timing:
    seconds: float
    peak: int
    """The most bytes that the whole process held meanwhile. A server's memory is not in it."""
    runs: int = 1
    result: Any = None

    def __add__(self, other: Timing) -> Timing:
        runs = min(self.runs, other.runs)
        return Timing(self.seconds + other.seconds, max(self.peak, other.peak), runs, other.result)


def memory(field: str) -> int:
    (kilobytes,) = re.findall(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())
    return 1024 * int(kilobytes)


def once(work: Callable[[], Any]) -> Timing:
    gc.collect()
    Path("/proc/self/clear_refs").write_text("5")  # the high-water mark drops to what is held now
    start = time.perf_counter()
    result = work()
    return Timing(time.perf_counter() - start, memory("VmHWM"), 1, result)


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


def alone(side: Callable[..., Any], *arguments: Any) -> Any:
    """Call `side` in a new process, whose peak then holds nothing of the other side's."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(side, *arguments).result()


def summed_up(timing: Timing, summary: Callable[[Any], Any]) -> Timing:
    """With a result that is small enough to send to another process."""
    timing.result = summary(timing.result)
    return timing


def fastest(timings: dict[str, Timing]) -> tuple[str, Timing]:
    return min(timings.items(), key=lambda item: item[1].seconds)


def require_same(what: str, ours: Any, theirs: Any) -> None:
    if ours != theirs:
        raise SystemExit(f"{what}: the answers differ: {str(ours)[:300]} / {str(theirs)[:300]}")


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def duration(timing: Timing) -> str:
    seconds = timing.seconds
    return f"{figure(seconds)} s" if seconds >= 1 else f"{figure(1000 * seconds)} ms"


def shown(timing: Timing) -> str:
    return f"{duration(timing)} ({timing.peak / 1e6:,.0f} MB, n={timing.runs})"


def comparison_heading() -> None:
    heading("Path", "Input", "isoclique", "Alternative", "Its time", "Speed-up")


def compare(
    path: str,
    given: str,
    ours: Timing,
    peer: str,
    theirs: Timing,
    show: Callable[[Timing], str] = shown,
) -> None:
    row(path, given, show(ours), peer, show(theirs), f"{figure(theirs.seconds / ours.seconds)}x")


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
