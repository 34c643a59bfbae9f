"""Turning and flipping a whole layout."""

from csp.base.grid import AS_GIVEN, Cell, Layout, Pose, Size, size_of
from csp.jigsaw.puzzle.tiles import Jigsaw


def image(puzzle: Jigsaw, layout: Layout, pose: Pose) -> Layout:
    """The layout, with the whole board in a pose."""
    if pose == AS_GIVEN:
        return layout
    rows = [[puzzle.by_id[p.tile].placed(p.pose.then(pose)) for p in row] for row in layout]
    if pose.flipped:
        rows = [row[::-1] for row in rows]
    for _ in range(pose.turns):
        rows = [list(column) for column in zip(*reversed(rows), strict=True)]
    return rows


def same_up_to_symmetry(puzzle: Jigsaw, one: Layout, other: Layout) -> bool:
    board = size_of(one)
    poses = (pose for pose in board.symmetries if _corner_agrees(board, one, other, pose))
    return any(image(puzzle, one, pose) == other for pose in poses)


def _corner_agrees(board: Size, one: Layout, other: Layout, pose: Pose) -> bool:
    row, col = board.moved((0, 0), pose)
    return board == size_of(other) and one[0][0].tile == other[row][col].tile


def is_first_of_its_images(board: Size, cell: Cell, symmetries: tuple[Pose, ...]) -> bool:
    return all(cell <= board.moved(cell, pose) for pose in symmetries)
