"""Join a layout's picture and hunt for monsters in it.

The picture is one big integer, so a monster is looked for everywhere at once with a shift and an
AND for each of its pixels. It is the monster that is turned, not the picture.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from csp.grid import POSES, Cell, Layout, Picture, Pose, board_of, posed
from csp.jigsaw.tiles import Jigsaw

SEA_MONSTER = (
    "..................#.",
    "#....##....##....###",
    ".#..#..#..#..#..#...",
)
_BITS = str.maketrans(".#", "01")


class Hunt(NamedTuple):
    """What is found with the monster in one pose."""

    pose: Pose
    shape: list[Cell]
    sightings: list[Cell]
    roughness: int  # how many `#` are under no monster

    @property
    def merit(self) -> tuple[int, int]:
        return len(self.sightings), self.roughness


def joined(puzzle: Jigsaw, layout: Layout) -> list[str]:
    """The tiles side by side, without their borders."""
    tiles, size = puzzle.by_id, puzzle.tile_size
    bands = ([posed(tiles[p.tile].rows, p.pose)[1:-1] for p in row] for row in layout)
    lines = chain.from_iterable(zip(*band, strict=True) for band in bands)
    pixels = bytearray("".join(chain.from_iterable(lines)), "ascii")
    del pixels[::size]  # every west column
    del pixels[size - 2 :: size - 1]  # every east column
    flat, width = pixels.decode(), len(layout[0]) * (size - 2)
    return [flat[start : start + width] for start in range(0, len(flat), width)]


def hunt(picture: Picture, monster: Picture, poses: Sequence[Pose] = POSES) -> list[Hunt]:
    """A hunt with the monster in each pose."""
    height, width = board_of(picture)
    sea = int("".join(picture).translate(_BITS)[::-1], 2)  # bit `row * width + col`
    hunts = []
    for pose in poses:
        rows = posed(monster, pose)
        shape = [(r, c) for r, row in enumerate(rows) for c, x in enumerate(row) if x == "#"]
        tall, wide = board_of(rows)
        found = _berths(height - tall + 1, width - wide + 1, width)
        for r, c in shape:
            found &= sea >> (r * width + c)
        covered = 0
        for r, c in shape:
            covered |= found << (r * width + c)
        sightings = [divmod(bit.start(), width) for bit in re.finditer("1", f"{found:b}"[::-1])]
        hunts.append(Hunt(pose, shape, sightings, sea.bit_count() - covered.bit_count()))
    return hunts


@lru_cache(maxsize=2)  # a monster is either wide or tall
def _berths(rows: int, cols: int, width: int) -> int:
    """The bits at which a monster's top left leaves room for the rest of it."""
    return int(("1" * cols).zfill(width) * rows, 2) if rows > 0 and cols > 0 else 0
