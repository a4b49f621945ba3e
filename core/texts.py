"""Number and sort millions of text ids, on all cores."""

import secrets
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from .arrays import arrow
from .compiled import Bytes, Int32s, Int64s, blocks, in_threads, inline, kernel, thread_count
from .intrinsics import prefetch, word_at

_TEXTS_PER_STEP = 2**16
_MOST_TABLES = 8
_AHEAD = 8  # look-ups between asking for memory and needing it
_MIXER = 0x2545F4914F6CDD1D
_LOW_HALF = 2**32 - 1
_FEW_KEYS = 32


def _spelling(chunk: pa.Array) -> tuple[Int64s, Bytes]:
    """A text array's offsets, and its letters with room to read a word from any of them."""
    _, offsets, letters = chunk.buffers()
    width = np.int32 if chunk.type == pa.string() else np.int64
    starts = np.frombuffer(offsets, width, chunk.offset + len(chunk) + 1)[chunk.offset :]
    spelled = np.frombuffer(letters or b"", np.uint8)
    if len(spelled) < int(starts[-1]) + 8:
        spelled = np.append(spelled[starts[0] : starts[-1]], np.zeros(8, np.uint8))
        starts = starts - starts[0]
    spelled.flags.writeable = False  # one type, so that kernels compile once
    return starts.astype(np.int64), spelled


def interned(chunks: list[pa.Array]) -> tuple[pa.Array, NDArray[Any], list[NDArray[Any]]]:
    """The distinct texts, the code of each, and the chunks as codes.

    Each thread owns the texts of one share of the hash values, so no table is locked or merged.
    """
    steps = [chunk[a:b] for chunk in chunks for a, b in blocks(len(chunk), _TEXTS_PER_STEP)]
    seed, shares = secrets.randbits(62), min(thread_count(), _MOST_TABLES)
    hashes = in_threads(lambda step: _hashes(*_spelling(step), seed), steps)
    codes = [np.empty(len(step), np.int32) for step in steps]

    def gather(share: int) -> tuple[list[pa.Array], NDArray[Any]]:
        slots, store = np.zeros(1, np.int64), np.empty(1, np.int64)
        code, used, distinct = share, 1, []
        for step, hashed, coded in zip(steps, hashes, codes, strict=True):
            offsets, letters = _spelling(step)
            if len(slots) < (needed := 2 * (code // shares + len(step))):
                slots = _rehashed(slots, np.zeros(2 << needed.bit_length(), np.int64))
            if len(store) < (needed := used + 2 * len(step) + (offsets[-1] - offsets[0]) // 8):
                store, old = np.empty(3 * needed, np.int64), store
                store[:used] = old[:used]
            rows = np.empty(len(step), np.int32)
            new, used = _intern(
                offsets, letters, hashed, share, shares, slots, store, used, code, rows, coded
            )
            code += new * shares
            distinct.append(step.take(arrow(rows[:new])).cast(pa.large_string()))
        return distinct, np.arange(share, code, shares)

    parts, places = zip(*in_threads(gather, range(shares)), strict=True)
    distinct = pa.concat_arrays([array for part in parts for array in part])
    return distinct, np.concatenate(places), codes


def order_of_texts(distinct: pa.Array) -> Int32s:
    offsets, letters = _spelling(distinct)
    count = len(offsets) - 1
    orders, keys = np.empty((2, count), np.int32), np.empty((2, count), np.int64)
    orders[0], keys[0] = np.arange(count), 8  # all alike so far, with letters to come
    sort = partial(_sort_runs, offsets, letters, orders, keys)
    runs = sort(np.array([[0, count, -7]], np.int32), count // 8)
    shares = np.array_split(runs, 8 * thread_count())
    in_threads(lambda share: sort(share, 0), shares)
    return np.asarray(orders[0])


@inline
def _first(count: int) -> int:
    """The mask that keeps the first `count` letters of a word."""
    return -1 if count >= 8 else (1 << 8 * count) - 1


@kernel
def _hashes(offsets: Int64s, letters: Bytes, seed: int) -> NDArray[np.uint32]:
    hashes = np.empty(len(offsets) - 1, np.uint32)
    for row in range(len(hashes)):
        start, stop = offsets[row], offsets[row + 1]
        mixed = seed + stop - start
        for position in range(start, stop, 8):
            mixed = (mixed ^ word_at(letters, position) & _first(stop - position)) * _MIXER
            mixed ^= (mixed >> 32) & _LOW_HALF
        hashes[row] = (mixed * _MIXER) >> 32
    return hashes


@kernel
def _rehashed(slots: Int64s, larger: Int64s) -> Int64s:
    for slot in slots:
        if slot:
            place = (slot >> 32) & (len(larger) - 1)
            while larger[place]:
                place = (place + 1) & (len(larger) - 1)
            larger[place] = slot
    return larger


@kernel
def _intern(
    offsets: Int64s,
    letters: Bytes,
    hashes: NDArray[np.uint32],
    share: int,
    shares: int,
    slots: Int64s,
    store: Int64s,
    used: int,
    code: int,
    rows: Int32s,
    codes: Int32s,
) -> tuple[int, int]:
    """Code this share's rows, and list in `rows` those with a new text. Returns their number.

    A slot is a hash above a place in `store`, which holds there a length above a code, and then
    the letters. Both look-ups miss the cache, so both are asked for well ahead.
    """
    count = new = 0
    for row in range(len(hashes)):
        rows[np.uint64(count)] = row
        count += 1 if (np.int64(hashes[row]) * shares) >> 32 == share else 0
    mask = len(slots) - 1
    for turn in range(count):
        if turn + 2 * _AHEAD < count:
            prefetch(slots, hashes[rows[turn + 2 * _AHEAD]] & mask)
            prefetch(store, slots[hashes[rows[turn + _AHEAD]] & mask] & _LOW_HALF)
        row = rows[turn]
        start, stop, hashed = offsets[row], offsets[row + 1], np.int64(hashes[row])
        place = hashed & mask
        while True:
            slot = slots[np.uint64(place)]
            entry = slot & _LOW_HALF
            if slot == 0:
                slots[place], entry = hashed << 32 | used, used
                store[used] = (stop - start) << 32 | (code + new * shares)
                for position in range(start, stop, 8):
                    used += 1
                    store[used] = word_at(letters, position) & _first(stop - position)
                used += 1
                rows[new] = row
                new += 1
                break
            if slot - entry == hashed << 32 and store[entry] >> 32 == stop - start:
                difference, kept = 0, entry
                for position in range(start, stop, 8):
                    kept += 1
                    word = word_at(letters, position) & _first(stop - position)
                    difference |= store[np.uint64(kept)] ^ word
                if difference == 0:
                    break
            place = (place + 1) & mask
        codes[row] = store[entry] & _LOW_HALF
    return new, used


@kernel
def _sort_runs(
    offsets: Int64s, letters: Bytes, orders: Int32s, all_keys: Int64s, runs: Int32s, grain: int
) -> Int32s:
    """Radix sort of each run (low, high, depth). Returns, unsorted, its runs of `grain` or fewer.

    A key holds the seven letters from `depth`, then how many are left.
    """
    order, spare_order, keys, spare_keys = orders[0], orders[1], all_keys[0], all_keys[1]
    ends = np.empty(256, np.int64)
    pending = np.empty((len(order) // 2 + 1, 3), np.int32)  # runs are disjoint, and 2 or longer
    waiting, left = len(runs), len(pending)
    for run in range(waiting):
        for field in range(3):
            pending[run, field] = runs[run, field]
    while waiting:
        waiting -= 1
        low, high, depth = pending[waiting, 0], pending[waiting, 1], pending[waiting, 2]
        if high - low <= grain:
            left -= 1
            pending[left, 0], pending[left, 1], pending[left, 2] = low, high, depth
            continue
        varying = 0
        for place in range(low, high):
            varying |= keys[place] ^ keys[low]
        while varying == 0 and keys[low] & 15 == 8:
            depth += 7
            for place in range(low, high):
                if place + 2 * _AHEAD < high:
                    prefetch(offsets, order[place + 2 * _AHEAD])
                    prefetch(letters, offsets[order[place + _AHEAD]] + depth)
                start, stop = offsets[order[place]] + depth, offsets[order[place] + 1]
                word, key = word_at(letters, start) & _first(stop - start), 0
                for letter in range(7):
                    key = key << 8 | (word >> 8 * letter) & 255
                keys[place] = key << 4 | min(stop - start, 8)
                varying |= keys[place] ^ keys[low]
        if varying == 0:
            continue
        shift = 0
        if high - low <= _FEW_KEYS:
            for last in range(low + 1, high):
                key, text, place = keys[last], order[last], last
                while place > low and keys[place - 1] > key:
                    keys[place], order[place] = keys[place - 1], order[place - 1]
                    place -= 1
                keys[place], order[place] = key, text
        else:
            while varying >> shift > 255:
                shift += 1
            for digit in range(256):
                ends[digit] = 0
            for place in range(low, high):
                spare_keys[place], spare_order[place] = keys[place], order[place]
                ends[keys[place] >> shift & 255] += 1
            total = low
            for digit in range(256):
                ends[digit], total = total, total + ends[digit]
            for place in range(low, high):
                digit = spare_keys[place] >> shift & 255
                keys[ends[digit]], order[ends[digit]] = spare_keys[place], spare_order[place]
                ends[digit] += 1
        for place in range(low + 1, high + 1):
            if place == high or keys[place] >> shift != keys[low] >> shift:
                if place - low > 1:
                    pending[waiting, 0], pending[waiting, 1] = low, place
                    pending[waiting, 2] = depth
                    waiting += 1
                low = place
    return pending[left:]
