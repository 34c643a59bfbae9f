"""Join a layout's picture, and hunt for monsters in it.

The picture is held as a bitboard: one big integer, with a bit for each pixel. So a monster is
looked for everywhere at once, with a shift and an AND for each of its pixels. Here the monster is
"#.#", with pixels at offsets 0 and 2, and the picture has one row:

    the picture                      #.#.#.##
    shifted left by 2                #.#.##..
    AND: where a monster starts      #.#.#...

The leftmost pixel is the lowest bit, so shifting the picture left is `>>`. To cover all eight
poses, the monster is turned and flipped, and the picture stays as it is.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

from csp.base.grid import POSES, Cell, Layout, Picture, Pose, Size, filled, posed, size_of
from csp.jigsaw.tiles import Jigsaw, Look, Tile, as_binary

SEA_MONSTER = (
    "..................#.",
    "#....##....##....###",
    ".#..#..#..#..#..#...",
)

Bitboard = int  # bit `row * width + col` is set where a picture has `#`


class Hunt(NamedTuple):
    """The result of searching a picture for the monster in one pose."""

    pose: Pose
    shape: list[Cell]  # the posed monster's `#`, counted from its top left
    sightings: list[Cell]  # the top left of each monster in the picture
    roughness: int  # how many `#` are under no monster

    @property
    def rank(self) -> tuple[int, int]:
        """The key that orders hunts: most monsters, then most roughness."""
        return len(self.sightings), self.roughness


def joined(puzzle: Jigsaw, layout: Layout) -> list[str]:
    """A layout's picture: its tiles side by side, without their borders."""
    picture = []
    for placements in layout:
        insides = [_without_border(puzzle.by_id[laid.tile], laid.pose) for laid in placements]
        picture += side_by_side(insides)
    return picture


def side_by_side(pictures: Sequence[Picture]) -> list[str]:
    """Pictures of one height, joined from left to right."""
    return ["".join(rows) for rows in zip(*pictures, strict=True)]


def inside(puzzle: Jigsaw, look: Look) -> Picture:
    """A look's part of the picture: its pixels without the border."""
    return _without_border(puzzle.by_id[look.tile], look.poses[0])


def _without_border(tile: Tile, pose: Pose) -> Picture:
    rows = posed(tile.rows, pose)
    return [row[1:-1] for row in rows[1:-1]]


def best_hunt(picture: Picture, monster: Picture) -> Hunt:
    """The hunt that ranks highest among all eight poses. Its roughness is part 2."""
    return max(hunt(picture, monster), key=lambda found: found.rank)


def hunt(picture: Picture, monster: Picture, poses: Sequence[Pose] = POSES) -> list[Hunt]:
    """Search the picture for the monster, once in each of `poses`."""
    sea = bitboard(picture)
    return [_hunt_in_pose(sea, size_of(picture), monster, pose) for pose in poses]


def _hunt_in_pose(sea: Bitboard, sea_size: Size, monster: Picture, pose: Pose) -> Hunt:
    posed_monster = posed(monster, pose)
    shape = filled(posed_monster)
    offsets = [row * sea_size.cols + col for row, col in shape]

    starts = _starts_with_room(sea_size, size_of(posed_monster))
    for offset in offsets:
        starts &= sea >> offset

    covered = 0
    for offset in offsets:
        covered |= starts << offset

    roughness = sea.bit_count() - covered.bit_count()
    return Hunt(pose, shape, _set_pixels(starts, sea_size.cols), roughness)


def _starts_with_room(sea_size: Size, monster_size: Size) -> Bitboard:
    """The pixels where a monster's top left can be without the monster leaving the picture."""
    rows = sea_size.rows - monster_size.rows + 1
    cols = sea_size.cols - monster_size.cols + 1
    if rows <= 0 or cols <= 0:
        return 0
    one_row = ("#" * cols).ljust(sea_size.cols, ".")
    return bitboard([one_row] * rows)


def bitboard(picture: Picture) -> Bitboard:
    """A picture as one integer, whose lowest bit is the top left pixel."""
    pixels = "".join(picture)
    return as_binary(pixels[::-1])


def _set_pixels(bits: Bitboard, width: int) -> list[Cell]:
    """The row and column of each bit that is set, in reading order."""
    lowest_bit_first = f"{bits:b}"[::-1]
    return [divmod(one.start(), width) for one in re.finditer("1", lowest_bit_first)]
