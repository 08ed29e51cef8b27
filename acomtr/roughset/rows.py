"""Rows as bit planes, and the one pass that finds which of them a set of attributes confuses.

Plane p of a row holds bit p of every attribute's code. So the attributes on which two rows differ
are the OR of their planes' XORs, and one AND hides the attributes outside a set.
"""

from typing import NamedTuple

import numpy as np

from acomtr.compiled import inline, kernel
from acomtr.compiled.bits import NONE, Bits, Codes, Ints, Word, fill, popcount, words_for

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_HALF = np.uint64(32)


class Rows(NamedTuple):
    """Rows to tell apart where their labels differ, with one thread's room to work in."""

    planes: Bits  # row x word x plane
    labels: Codes
    slots: Codes  # a hash table that holds the latest row of each block
    previous: Codes  # the nearest earlier row of a row's block, or -1
    rival: Codes  # the nearest such row with another label, or -1
    busy: Ints  # the words in which the set at hand has members

    @staticmethod
    def of(planes: Bits, labels: Codes) -> "Rows":
        slots = np.empty(4 << len(labels).bit_length(), np.int32)
        previous, rival = np.empty((2, len(labels)), np.int32)
        return Rows(planes, labels, slots, previous, rival, np.empty(planes.shape[1], np.int64))


def bit_planes(codes: Codes) -> Bits:
    depths = np.frexp(codes.max(axis=1, initial=1))[1].astype(np.int64)
    planes = np.zeros((codes.shape[1], words_for(len(codes)), depths.max(initial=1)), np.uint64)
    _spread(codes, depths, planes)
    return planes


@kernel
def _spread(codes: Codes, depths: Ints, planes: Bits) -> None:
    for start in range(0, len(planes), 256):  # a stretch of rows that stays in the CPU's cache
        for a in range(len(codes)):
            for p in range(depths[a]):
                for row in range(start, min(start + 256, len(planes))):
                    planes[row, a >> 6, p] |= np.uint64(codes[a, row] >> p & 1) << np.uint64(a & 63)


@inline
def difference(planes: Bits, row: int, other: int, w: int) -> Word:
    """Word w of the set of attributes on which two rows differ."""
    word = NONE
    for p in range(planes.shape[2]):
        word |= planes[row, w, p] ^ planes[other, w, p]
    return word


@inline
def distance(planes: Bits, row: int, other: int) -> int:
    count = 0
    for w in range(planes.shape[1]):
        count += popcount(difference(planes, row, other, w))
    return count


@inline
def _digest(planes: Bits, row: int, chosen: Bits, busy: Ints) -> int:
    digest = NONE
    for i in range(len(busy)):
        for p in range(planes.shape[2]):
            digest = (digest ^ planes[row, busy[i], p] & chosen[busy[i]]) * _GOLDEN
            digest ^= digest >> _HALF
    return int(np.int64(digest * _GOLDEN >> _HALF))


@inline
def _differ(planes: Bits, row: int, other: int, chosen: Bits, busy: Ints) -> bool:
    word = NONE
    for i in range(len(busy)):
        word |= difference(planes, row, other, busy[i]) & chosen[busy[i]]
    return word != NONE


@kernel
def link_blocks(rows: Rows, chosen: Bits, enough: int) -> tuple[int, int]:
    """Chain the rows that agree on the chosen attributes, until `enough` of them have a rival.

    Returns how many rows were passed, and how many of those have a rival.
    """
    planes, labels, slots, previous, rival, busy = rows
    words = 0
    for w in range(len(chosen)):
        busy[words] = w
        words += chosen[w] != NONE
    busy = busy[:words]
    fill(slots, -1)
    wrap = len(slots) - 1
    conflicts = 0
    for row in range(len(labels)):
        slot = _digest(planes, row, chosen, busy) & wrap
        while slots[slot] >= 0 and _differ(planes, row, slots[slot], chosen, busy):
            slot = (slot + 1) & wrap
        before = previous[row] = slots[slot]
        slots[slot] = row
        rival[row] = before if before < 0 or labels[before] != labels[row] else rival[before]
        conflicts += rival[row] >= 0
        if conflicts == enough:
            return row + 1, conflicts
    return len(labels), conflicts


def block_numbers(rows: Rows, chosen: Bits) -> Codes:
    """Each row's block under the chosen attributes, numbered in order of appearance."""
    link_blocks(rows, chosen, len(rows.labels) + 1)
    numbers = np.empty_like(rows.previous)
    _number(rows.previous, numbers)
    return numbers


@kernel
def _number(previous: Codes, numbers: Codes) -> None:
    blocks = 0
    for row in range(len(previous)):
        numbers[row] = blocks if previous[row] < 0 else numbers[previous[row]]
        blocks += previous[row] < 0
