"""Notice the signs that a file of pixel tiles was miscopied: repeated, lost or extra tiles.

For lost and extra tiles, we join the tiles by their sides, with no board, and compare the shape
that they form with their number.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import product
from typing import NamedTuple

from csp.base.errors import abridged, plural
from csp.base.grid import OPPOSITE, POSES, SIDES, STEPS, Cell, Size
from csp.jigsaw.symmetry import Twins
from csp.jigsaw.tiles import Jigsaw, Label, Look


def likely_cause(puzzle: Jigsaw) -> str | None:
    """Describe any sign that a file of pixel tiles was miscopied: repeated, lost or extra tiles."""
    if not puzzle.has_pixels:
        return None
    facts = [_repeated_tiles(puzzle), wrong_number_of_tiles(puzzle)]
    return "; ".join(fact for fact in facts if fact) or None


def _repeated_tiles(puzzle: Jigsaw) -> str | None:
    kinds = Twins(puzzle, POSES).kinds
    if not kinds:
        return None
    *others, last = kinds[0]
    fact = f"tiles {abridged(others)} and {last} are the same"
    if len(kinds) > 1:
        fact += f", and so are {plural(len(kinds) - 1, 'more set')}"
    return fact


def wrong_number_of_tiles(puzzle: Jigsaw) -> str | None:
    """A message if the tiles join into a rectangle with a few holes, or a few tiles left over."""
    twins = Twins(puzzle, POSES)
    # `copies` is 0 for all but the first tile of each kind of twins.
    different = [tile for tile in puzzle.by_id if twins.copies(tile)]
    board, joined_count, is_sound = outline(puzzle, different)
    surplus = len(puzzle.tiles) - board.area
    a_few = max(1, board.rows // 3)
    is_strip = board.rows == 1  # `outline` never gives more rows than columns
    if is_strip or not is_sound or surplus == 0 or abs(surplus) > a_few:
        return None
    tiles = "one tile" if abs(surplus) == 1 else f"{abs(surplus)} tiles"
    if surplus < 0 and joined_count == len(puzzle.tiles):
        return f"the file is {tiles} short of a {board}"
    if surplus > 0 and joined_count == board.area:
        return f"the file is {tiles} more than a {board}"
    return None


class Outline(NamedTuple):
    """The size of the largest connected patch of tiles."""

    board: Size  # the patch's bounding box, turned to have no more rows than columns
    tile_count: int
    is_sound: bool  # if not, a chance match may have put a tile in the wrong place


def outline(puzzle: Jigsaw, tiles: Iterable[int]) -> Outline:
    """Join the tiles with these ids into patches, and measure the largest patch."""
    tiles = list(tiles)
    # For each side and label, the looks that show the label on that side.
    showing: dict[tuple[int, Label], list[Look]] = defaultdict(list)
    for tile in tiles:
        for look in puzzle.looks_of[tile]:
            for side in SIDES:
                showing[side, look.sides[side]].append(look)

    largest: dict[Cell, Look] = {}
    used: set[int] = set()
    for tile in tiles:
        if tile not in used:
            patch = _patch(puzzle.looks_of[tile][0], showing, used)
            largest = max(largest, patch, key=len)
    rows, cols = {row for row, _ in largest}, {col for _, col in largest}
    board = Size(*sorted([len(rows), len(cols)]))
    return Outline(board, len(largest), _is_sound(largest, set(product(rows, cols)), showing))


def _is_sound(
    patch: dict[Cell, Look], box: set[Cell], showing: dict[tuple[int, Label], list[Look]]
) -> bool:
    """Whether every seam of the patch matches, and no tile fits a side that faces a hole."""
    for (row, col), look in patch.items():
        for side, (down, right) in enumerate(STEPS):
            beyond = row + down, col + right
            facing = showing.get((OPPOSITE[side], look.sides[side]), [])
            if beyond in patch and patch[beyond] not in facing:
                return False
            is_a_hole = beyond in box and beyond not in patch
            if is_a_hole and any(other.tile != look.tile for other in facing):
                return False
    return True


def _patch(
    first: Look, showing: dict[tuple[int, Label], list[Look]], used: set[int]
) -> dict[Cell, Look]:
    """Flood fill from one look, crossing a side only if exactly one look of another tile fits it.

    The patch's tiles are added to `used`.
    """
    patch = {(0, 0): first}
    used.add(first.tile)
    frontier = [(0, 0)]
    while frontier:
        row, col = frontier.pop()
        look = patch[row, col]
        for side, (down, right) in enumerate(STEPS):
            facing = showing.get((OPPOSITE[side], look.sides[side]), [])
            others = [other for other in facing if other.tile != look.tile]
            beyond = row + down, col + right
            if len(others) == 1 and others[0].tile not in used and beyond not in patch:
                patch[beyond] = others[0]
                used.add(others[0].tile)
                frontier.append(beyond)
    return patch
