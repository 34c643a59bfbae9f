"""Join a layout's picture and hunt for monsters in it.

The picture is one big integer, so a monster is looked for everywhere at once with a shift and an
AND for each of its pixels. It is the monster that is turned, not the picture.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from csp.base.grid import POSES, Cell, Layout, Picture, Pose, filled, posed, size_of
from csp.jigsaw.puzzle.tiles import Jigsaw, Look, inside_cutters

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
    tiles, cut = puzzle.by_id, inside_cutters(puzzle.pixels)
    bands = ([cut[p[1:]](tiles[p.tile].pixels) for p in row] for row in layout)
    return ["".join(line) for band in bands for line in zip(*band, strict=True)]


def inside(puzzle: Jigsaw, look: Look) -> Picture:
    """A look's part of the picture."""
    return joined(puzzle, [[look.placement]])


def hunt(picture: Picture, monster: Picture, poses: Sequence[Pose] = POSES) -> list[Hunt]:
    """A hunt with the monster in each pose."""
    height, width = size_of(picture)
    sea = int("".join(picture).translate(_BITS)[::-1], 2)  # bit `row * width + col`
    hunts = []
    for pose in poses:
        rows = posed(monster, pose)
        shape = filled(rows)
        tall, wide = size_of(rows)
        found = _room(height - tall + 1, width - wide + 1, width)
        for r, c in shape:
            found &= sea >> (r * width + c)
        covered = 0
        for r, c in shape:
            covered |= found << (r * width + c)
        sightings = [divmod(bit.start(), width) for bit in re.finditer("1", f"{found:b}"[::-1])]
        hunts.append(Hunt(pose, shape, sightings, sea.bit_count() - covered.bit_count()))
    return hunts


def _room(rows: int, cols: int, width: int) -> int:
    """The bits at which a monster's top left leaves room for the rest of it."""
    return int(("1" * cols).zfill(width) * rows, 2) if rows > 0 and cols > 0 else 0


def best_hunt(picture: Picture, monster: Picture) -> Hunt:
    """Of the orientations, the one that part 2 is for."""
    return max(hunt(picture, monster), key=lambda each: each.merit)
