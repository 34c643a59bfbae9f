"""Puzzles with planted answers. The same seed always gives the same puzzle.

case = csp.generate.jigsaw(size="3x3", seed=1)
assert csp.solve(case.puzzle).part1 == case.part1
"""

from dataclasses import dataclass, field
from typing import Any

from csp.base.checks import SizeLike, check_range, parse_size
from csp.base.grid import Layout
from csp.fold.generator import PlantedSheet, generate_sheet
from csp.jigsaw.formats.pieces import write_list
from csp.jigsaw.formats.tiles import write_tiles
from csp.jigsaw.generate.pieces import generate_pieces
from csp.jigsaw.generate.tiles import USUAL_TILE_SIZE, PlantedJigsaw, generate_jigsaw
from csp.reading import Puzzle
from csp.result import plain

__all__ = ["Case", "fold", "jigsaw", "pieces"]


@dataclass(frozen=True)
class Case:
    """A puzzle with its planted answers. It is `fair` if it keeps what real inputs guarantee."""

    name: str
    puzzle: Puzzle = field(repr=False)
    part1: int
    part2: int | str | None
    layout: Layout | None = field(default=None, repr=False)
    monsters: int | None = None
    fair: bool = False
    purpose: str | None = field(default=None, repr=False)  # the slip that it is built to expose

    @property
    def text(self) -> str:
        return text_of(self.puzzle)

    def to_dict(self) -> dict[str, Any]:
        """The object that `--json` prints."""
        return {key: plain(getattr(self, key)) for key in ("text", "part1", "part2", "layout")}


def jigsaw(
    size: SizeLike = "12x12",
    *,
    tile_size: int | None = None,
    monsters: int | None = None,
    edges: str = "unique",
    repeats: int = 0,
    damage: int = 0,
    ambiguous: bool = False,
    seed: int | None = 0,
) -> Case:
    """Give a `Case` of pixel tiles with sea monsters.

    size       the board: "3x5", (3, 5), or a square's side
    tile_size  pixels along a side; by default 10, or more if the board needs it
    monsters   how many; by default about as dense as in real inputs
    edges      "unique"; or "repeated", which draws them at random
    repeats    give so many seams the edge of another
    damage     spoil a pixel on so many seams
    ambiguous  several layouts, of which the planted one has most monsters
    seed       the same one always gives the same puzzle
    """
    board, seed = parse_size(size), check_range("seed", seed, 0) or 0
    planted = generate_jigsaw(board, tile_size, monsters, edges, repeats, damage, seed, ambiguous)
    is_clean = edges == "unique" and not (repeats or damage or ambiguous)
    return jigsaw_case(f"jigsaw-{board}-seed-{seed}", planted, is_clean)


def fold(
    text: str = "HELLO", *, folds: int = 12, dots: int | None = None, seed: int | None = 0
) -> Case:
    """Give a `Case` whose `dots` spell a `text` after so many `folds`, drawn from a `seed`."""
    seed = check_range("seed", seed, 0) or 0
    planted = generate_sheet(str(text), folds, dots, seed)
    return fold_case(f"fold-{planted.part2}-seed-{seed}", planted, fair=True)


def pieces(
    size: SizeLike = "6x6",
    *,
    colours: int = 8,
    frame_colours: int | None = None,
    seed: int | None = 0,
) -> Case:
    """Give a `Case` of pieces for a board of a `size`, drawn from a `seed`.

    Of its `colours`, `frame_colours` are kept for seams between outer pieces. It may have other
    layouts than the planted one.
    """
    board, seed = parse_size(size), check_range("seed", seed, 0) or 0
    planted = generate_pieces(board, colours, frame_colours, seed)
    return jigsaw_case(f"pieces-{board}-seed-{seed}", planted, is_clean=False)


def jigsaw_case(name: str, planted: PlantedJigsaw, is_clean: bool) -> Case:
    puzzle, layout, part1, part2, monsters = planted
    has_real_ids = all(1000 <= id <= 9999 for id in puzzle.by_id)
    has_real_shape = len(layout) == len(layout[0]) > 1 and puzzle.pixels == USUAL_TILE_SIZE
    fair = is_clean and has_real_ids and has_real_shape and bool(monsters)
    return Case(name, puzzle, part1, part2, layout, monsters, fair)


def fold_case(name: str, planted: PlantedSheet, fair: bool) -> Case:
    return Case(name, *planted, fair=fair)


def text_of(puzzle: Puzzle) -> str:
    """A puzzle as a clean file."""
    if puzzle.kind == "fold":
        return str(puzzle)
    if puzzle.text:
        return "\n".join(puzzle.text.lines)
    return write_tiles(puzzle) if puzzle.pixels else write_list(puzzle)
