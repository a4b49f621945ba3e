"""Time long commands in short turns, so that a change in the machine's speed hits all alike."""

import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import psutil
from measure import Timing


@dataclass
class Side:
    """A command and the server that it alone uses. Between its turns, both are suspended."""

    words: Sequence[str]
    environment: Mapping[str, str]
    server: psutil.Process
    command: subprocess.Popen[bytes] | None = None
    seconds: float = 0.0
    printed: bytes | None = None

    def take_turn(self, seconds: float | None) -> None:
        start = time.perf_counter()
        self.server.resume()
        if self.command:
            psutil.Process(self.command.pid).resume()
        else:
            self.command = subprocess.Popen(
                self.words, env=self.environment, stdout=subprocess.PIPE
            )
        try:
            self.printed = self.command.communicate(timeout=seconds)[0]
        except subprocess.TimeoutExpired:
            psutil.Process(self.command.pid).suspend()
        self.server.suspend()
        self.seconds += time.perf_counter() - start
        if self.command.returncode:
            raise subprocess.CalledProcessError(self.command.returncode, self.words)


def in_turns(sides: Sequence[Side], turn_seconds: Sequence[float | None]) -> list[Timing]:
    """The sum of each side's turns, and what it printed. A turn of None lasts to the end."""
    try:
        for side in sides:
            side.server.suspend()
        while any(side.printed is None for side in sides):
            for side, seconds in zip(sides, turn_seconds, strict=True):
                if side.printed is None:
                    side.take_turn(seconds)
    finally:
        for side in sides:
            side.server.resume()
            if side.command:
                side.command.kill()
    return [Timing(side.seconds, 0, 1, side.printed) for side in sides]
