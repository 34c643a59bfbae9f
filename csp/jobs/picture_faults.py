"""Say how a player's picture differs from a layout's, in the player's own rows and columns.

Only what is seen is said, and a fault that many tiles share is said once.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, product

from csp.base.errors import plural
from csp.base.grid import (
    AS_GIVEN,
    POSES,
    Cell,
    Layout,
    Picture,
    Pose,
    Size,
    by_cell,
    size_of,
)
from csp.jigsaw.monsters import joined, side_by_side
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import image
from csp.jigsaw.tiles import Jigsaw
from csp.jobs.patches import FEWEST_PIXELS, Cut, Nearest, face_of, pixels_of, span

MOST_TILES_NAMED = 24  # in one fault; two rows of a real input

_HOW_IT_LIES = {
    Pose(1, False): "turned a quarter turn clockwise",
    Pose(2, False): "turned half round",
    Pose(3, False): "turned a quarter turn anticlockwise",
    Pose(0, True): "mirrored left to right",
    Pose(1, True): "mirrored in the diagonal from top right to bottom left",
    Pose(2, True): "upside down (flipped top to bottom)",
    Pose(3, True): "transposed (rows for columns)",
}


def picture_faults(near: Nearest) -> list[str]:
    """What is wrong with the tiles of a picture that is convincingly near to a layout."""
    laying = [*_place_faults(near), *_pose_faults(near), *_pixel_faults(near)]
    return [*_cut_faults(near, lies_rightly=not laying), *laying]


def size_faults(problem: Problem, picture: Picture, layouts: Sequence[Layout]) -> list[str]:
    size, board, inner = size_of(picture), problem.board, problem.puzzle.tile_width - 2
    right_size = Size(board.rows * inner, board.cols * inner)
    if sorted(size) == sorted(right_size):
        return []
    fault = (
        f"the size is wrong: it is {size} pixels, and {board} tiles without their borders "
        f"make {right_size}"
    )
    shown = _part_shown(problem.puzzle, picture, layouts)
    return [fault, shown] if shown else [fault]


def little_is_ours(near: Nearest) -> str:
    cells, known = near.board.area, len(near.seen) + len(near.doubtful)
    if 2 * known < cells:
        found = f"we recognise a tile of this puzzle in only {known:,} of its {cells:,} cells"
    else:
        in_place = f"at most {len(near.in_place()):,} of the {cells:,} in their places"
        found = f"it has tiles, but whichever way up it is, we find {in_place}"
    return f"little of it is this puzzle's picture: {found}"


def _part_shown(puzzle: Jigsaw, picture: Picture, layouts: Sequence[Layout]) -> str | None:
    """Describe a picture of the wrong size, if it is exactly a part of the rightly laid tiles."""
    if len(picture) * len(picture[0]) < FEWEST_PIXELS * 4:
        return None
    for layout, pose in product(layouts, POSES):
        turned = image(puzzle, layout, pose)
        inside = joined(puzzle, turned)
        if at := _found(picture, inside):
            return f"its tiles lie rightly, but it has only {at} of the {size_of(inside)} picture"
        if at := _found(inside, picture):
            return f"its {at} are the right picture, and the rest is too much"
        whole = [
            line for row in turned for line in side_by_side([face_of(puzzle, laid) for laid in row])
        ]
        if _found(picture, whole):
            return "its tiles lie rightly, but the borders between them are still on"
        if _found(picture, _overlapped(whole, puzzle.tile_width)):
            return "its tiles lie rightly, but one of the two borders at each seam is still on"
    return None


def _overlapped(whole: Picture, width: int) -> Picture:
    """Of a picture that has all its borders, drop one of the two at each seam."""

    def keep(length: int) -> list[int]:
        return [k for k in range(length) if k % width != width - 1 or k == length - 1]

    cols = keep(len(whole[0]))
    return ["".join(whole[row][col] for col in cols) for row in keep(len(whole))]


def _found(part: Picture, whole: Picture) -> Cut | None:
    """Where one picture lies within another, if it does."""
    height, width = size_of(part)
    for top in range(len(whole) - height + 1):
        left = whole[top].find(part[0])
        cut = Cut(range(top, top + height), range(left, left + width))
        if left >= 0 and cut.of(whole) == tuple(part):
            return cut
    return None


def _cut_faults(near: Nearest, lies_rightly: bool) -> Iterator[str]:
    width = near.puzzle.tile_width
    right = Cut.without_border(width)
    cuts = {cell: seen.cut for cell, seen in near.seen.items() if seen.cut != right}
    if not cuts:
        return
    start = "the tiles lie rightly, but " if lies_rightly else ""
    first_cell, first_cut = min(cuts.items())
    if first_cut == Cut(range(width), range(width)):
        yield f"{start}their borders are still on" if start else "the tiles' borders are still on"
    elif len(cuts) < len(near.seen):
        cause = "cut in the wrong place, keeping {} in place of " + span(right.rows)
        yield from _grouped(near, {cell: cause.format(cut) for cell, cut in cuts.items()})
    else:
        which = "it" if len(set(cuts.values())) == 1 else _tile_at(near, first_cell) + ", for one,"
        yield (
            f"{start}every tile is cut in the wrong place: {which} keeps its {first_cut}, "
            f"and should keep {span(right.rows)} of each"
        )


def _place_faults(near: Nearest) -> Iterator[str]:
    homes = {laid.tile: cell for cell, laid in by_cell(near.layout).items()}
    moves = {cell: homes.get(seen.laid.tile) for cell, seen in sorted(near.seen.items())}
    moves = {cell: home for cell, home in moves.items() if home != cell}

    for name, cells in _lines(near.board):
        if _is_reversed(cells, moves):
            yield f"the tiles of {name} are in reverse order: {_ids(near, cells)}"
        elif all(moves.get(cell) for cell in cells) and (shift := _shift(cells, moves)):
            yield f"every tile of {name} belongs {shift}: {_ids(near, cells)}"
        else:
            continue
        moves = {cell: home for cell, home in moves.items() if cell not in cells}

    for cell, home in moves.items():
        if home is None or moves.get(home) != cell:
            proper = f"belongs at {_cell(home)}" if home else "is a spare"
            instead = f"tile {near.wanted(cell).tile} belongs there"
            yield f"{_tile_at(near, cell)} {proper}, and {instead}"
        elif cell < home:
            yield (
                f"{_tile_at(near, cell)} and {_tile_at(near, home)} are swapped: "
                f"{near.seen[cell].laid.tile} belongs at {_cell(home)}, "
                f"and {near.seen[home].laid.tile} at {_cell(cell)}"
            )


def _is_reversed(cells: list[Cell], moves: dict[Cell, Cell | None]) -> bool:
    pairs = [(cell, far) for cell, far in zip(cells, reversed(cells), strict=True) if cell != far]
    return len(pairs) > 2 and all(moves.get(cell) == far for cell, far in pairs)


def _shift(cells: list[Cell], moves: dict[Cell, Cell | None]) -> str | None:
    """If a whole row or column belongs in another, say which."""
    homes = [home for cell in cells if (home := moves[cell])]
    for axis, name in enumerate(("row", "column")):
        keeps_its_order = [home[1 - axis] for home in homes] == [cell[1 - axis] for cell in cells]
        if keeps_its_order and len({home[axis] for home in homes}) == 1:
            return f"in tile {name} {homes[0][axis]}"
    return None


def _pose_faults(near: Nearest) -> Iterator[str]:
    proper = {laid.tile: laid for row in near.layout for laid in row}
    errors = {}
    for cell, (laid, _) in near.seen.items():
        if laid != proper.get(laid.tile, laid):
            errors[cell] = _HOW_IT_LIES[proper[laid.tile].pose.inverse().then(laid.pose)]
    poses = {seen.laid.pose for seen in near.seen.values()}
    if len(poses) == 1 and len(set(errors.values())) > 1 and len(near.seen) == near.board.area:
        how = "as they do in the file" if AS_GIVEN in poses else "the same way against the file"
        yield f"the tiles were not turned and flipped to fit: they all lie {how}"
    else:
        yield from _grouped(near, errors)


def _pixel_faults(near: Nearest) -> Iterator[str]:
    """Describe the patches that are no tile at all, beside the tile that belongs there."""
    blots = near.blots()
    words = {}
    for cell, patch in near.patches.items():
        if cell in near.doubtful:
            words[cell] = "not there as it should be, and we cannot tell which tile is shown there"
        elif cell not in near.seen and cell not in blots:
            is_blank = "#" not in "".join(patch)
            what = "with only water" if is_blank else "and we do not recognise what is"
            words[cell] = f"missing, {what} in its place"
    if blots:
        pixels = [pixel for wrong in blots.values() for pixel in wrong]
        row, col = min(pixels)
        count = plural(len(pixels), "wrong pixel") + (" in all" if len(blots) > 1 else "")
        blotted = f"there, with {count}, the first in row {row} and column {col}"
        words |= dict.fromkeys(blots, blotted)
    yield from _grouped(near, words)


def _grouped(near: Nearest, faults: dict[Cell, str]) -> Iterator[str]:
    """Say once what the whole board, whole rows or columns, or several tiles have in common."""
    for fault in dict.fromkeys(faults[cell] for cell in sorted(faults)):
        cells = {cell for cell in faults if faults[cell] == fault}
        if len(cells) == near.board.area:
            yield f"every tile is {fault}"
            continue
        for axis, name in enumerate(("row", "column")):
            length = near.board[1 - axis]
            counts = Counter(cell[axis] for cell in cells)
            whole = sorted(line for line in counts if counts[line] == length > 1)
            if whole:
                shared = sorted(cell for cell in cells if cell[axis] in whole)
                lines = f"tile {name}{'s' * (len(whole) > 1)} {_runs(whole)}"
                yield f"every tile of {lines} is {fault}: {_ids(near, shared)}"
                cells -= set(shared)
        if len(cells) == 1:
            yield f"{_tile_at(near, cells.pop())} is {fault}"
        elif cells:
            places = (f"{_tile(near, cell)} at {_cell(cell)}" for cell in sorted(cells))
            yield f"each of {len(cells):,} tiles is {fault}: {_abridged(places)}"


def _lines(board: Size) -> Iterator[tuple[str, list[Cell]]]:
    """Each row and column of two or more cells, with its name."""
    for row in range(board.rows if board.cols > 1 else 0):
        yield f"tile row {row}", [(row, col) for col in range(board.cols)]
    for col in range(board.cols if board.rows > 1 else 0):
        yield f"tile column {col}", [(row, col) for row in range(board.rows)]


def _tile(near: Nearest, cell: Cell) -> int:
    """The tile that is seen in a cell, or else the one that belongs there."""
    return (near.seen[cell].laid if cell in near.seen else near.wanted(cell)).tile


def _tile_at(near: Nearest, cell: Cell) -> str:
    pixels = pixels_of(cell, size_of(near.patches[cell]))
    return f"tile {_tile(near, cell)} at {_cell(cell)} (pixel {pixels})"


def _ids(near: Nearest, cells: Iterable[Cell]) -> str:
    return _abridged(str(_tile(near, cell)) for cell in cells)


def _abridged(items: Iterable[str]) -> str:
    words = list(items)
    more = len(words) - MOST_TILES_NAMED
    return ", ".join(words[:MOST_TILES_NAMED]) + (f" and {more:,} more" if more > 0 else "")


def _cell(cell: Cell) -> str:
    row, col = cell
    return f"{row},{col}"


def _runs(numbers: list[int]) -> str:
    """Write [1, 2, 3, 7] as "1 to 3, 7"."""
    runs = groupby(enumerate(numbers), key=lambda pair: pair[1] - pair[0])
    return ", ".join(span([number for _, number in run]) for _, run in runs)
