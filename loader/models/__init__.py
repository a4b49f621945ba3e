"""Seeded random graph models, and the clique expansion of any graph."""

from .expansion import expand, prime_vertices
from .growth import barabasi_albert, copying

__all__ = ["barabasi_albert", "copying", "expand", "prime_vertices"]
