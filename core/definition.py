"""What counts as isolated."""

import math
from dataclasses import dataclass

from .errors import InputError


@dataclass(frozen=True)
class Definition:
    """A maximal clique of k >= `min_size` vertices with at most `c` k edges leaving it.

    `strict` asks for fewer than `c` k. `stars` looks for isolated stars instead: a centre with at
    least two neighbours of degree 1, taken together with them.
    """

    c: float = 1.0
    strict: bool = False
    min_size: int = 2
    stars: bool = False

    def __post_init__(self) -> None:
        if not 0 < self.c < math.inf:
            raise InputError(f"c is {self.c}. Give a finite number above 0, such as 1 or 2.5.")
        if not 2 <= self.min_size < 2**31 or self.min_size != int(self.min_size):
            raise InputError(f"The minimum size is {self.min_size}. Give a whole number from 2.")
        if self.stars and (self.strict or self.c != 1):
            raise InputError("Stars have no bound on outgoing edges. Leave out c and strict.")

    @property
    def noun(self) -> str:
        return "star" if self.stars else "clique"

    def __str__(self) -> str:
        if self.stars:
            return f"stars of at least {max(self.min_size, 3)} vertices"
        bound = "fewer than" if self.strict else "at most"
        factor = "" if self.c == 1 else f"{self.c:g} "
        return f"maximal cliques of k >= {self.min_size} with {bound} {factor}k outgoing edges"


DEFAULT = Definition()
