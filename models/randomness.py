"""Random streams, each named, so that one seed can serve several models independently.

Kernels use SplitMix64, whose i-th number is a function of the key and i alone.
"""

from hashlib import blake2b

import numpy as np

from ..core.compiled import inline


def stream_key(seed: int, name: str) -> int:
    digest = blake2b(f"{name}:{seed}".encode(), digest_size=8).digest()
    return int.from_bytes(digest, "little", signed=True)


def numpy_stream(seed: int, name: str) -> np.random.Generator:
    return np.random.Generator(np.random.PCG64(stream_key(seed, name) % 2**64))


@inline
def random_bits(key: int, index: int) -> np.uint64:
    bits = np.uint64(key) + np.uint64(index) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def fraction(bits: np.uint64) -> float:
    """Uniform in [0, 1), from the upper 53 bits. Times a count, it never rounds up to it."""
    return float(np.int64(bits >> np.uint64(11)) * 2.0**-53)
