"""Count edges, and say what the counts show when no layout exists."""

from collections import Counter
from collections.abc import Iterable
from itertools import chain
from math import isqrt
from typing import Any

from csp.base.errors import plural
from csp.base.grid import POSES, rectangles
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.fit import Fit
from csp.jigsaw.puzzle.symmetry import Twins
from csp.jigsaw.puzzle.tiles import Jigsaw
from csp.jigsaw.rules.builtin import rim_colour

_NAMED = 8  # how many ids a remark spells out


def census(puzzle: Jigsaw) -> dict[str, Any]:
    if puzzle.kind == "pieces":
        colours = [(puzzle.name_of(colour), n) for colour, n in sorted(puzzle.shapes.items())]
        return {"tiles": len(puzzle.tiles), "labels": len(colours), "colours": dict(colours)}
    readings = chain.from_iterable(tile.edges + tile.backwards for tile in puzzle.tiles)
    frequencies = Counter(Counter(readings).values())
    unmatched = Counter(map(len, puzzle.unmatched.values()))
    return {
        "tiles": len(puzzle.tiles),
        "labels": frequencies.total(),
        "once": frequencies[1],
        "twice": frequencies[2],
        "more": frequencies.total() - frequencies[1] - frequencies[2],
        "corner": unmatched[2],
        "border": unmatched[1],
        "inner": unmatched[0],
        "other": unmatched[3] + unmatched[4],
    }


def lone_sides(puzzle: Jigsaw, fit: Fit) -> int:
    return sum(map(len, fit.unmatched(puzzle).values()))


def is_one_off(puzzle: Jigsaw) -> bool:
    """Whether a tile more, or one fewer, would make a square."""
    count = len(puzzle.tiles)
    return count > 3 and any(isqrt(near) ** 2 == near for near in (count - 1, count + 1))


def likely_cause(puzzle: Jigsaw, fits_no_board: bool) -> str | None:
    """A slip in copying a file of pixel tiles that have no layout, if the file shows one."""
    count = len(puzzle.tiles)
    side, facts = round(count**0.5), []
    surplus = count - side**2
    if kinds := Twins(puzzle, POSES if puzzle.pixels else ()).kinds:
        *others, last = kinds[0]
        more = f", and so are {plural(len(kinds) - 1, 'more set')}" if kinds[1:] else ""
        facts.append(f"tiles {_some(others)} and {last} are the same{more}")
    if puzzle.pixels and fits_no_board and side > 1 and 0 < abs(surplus) <= max(1, side // 3):
        tiles = "one tile" if abs(surplus) == 1 else f"{abs(surplus)} tiles"
        off = f"{tiles} short of" if surplus < 0 else f"{tiles} more than"
        facts.append(f"the file is {off} a {side}x{side}")
    elif puzzle.pixels and fits_no_board and not kinds:
        # A lost corner, border or inner tile leaves 0, 2 or 4 more sides with no partner.
        lone = sum(map(len, puzzle.unmatched.values()))
        boards = (
            x for x in rectangles(count + 1) if x.rows > 1 and lone - x.perimeter in (0, 2, 4)
        )
        facts += [f"the file is one tile short of a {board}" for board in boards][:1]
    return "; ".join(facts) or None


def diagnosis(problem: Problem) -> list[str]:
    """What is plainly wrong with tiles that are known to have no layout."""
    if problem.has_spares or problem.fit.tolerance:
        return []
    rims = [rule.arguments[0] for rule in problem.rules_of(rim_colour)]
    return (
        _colour_faults(problem, rims[0])
        if rims and not problem.fit.halves
        else _edge_faults(problem)
    )


def _edge_faults(problem: Problem) -> list[str]:
    """An unmatched side is one with no edge in the adjacency graph."""
    board, puzzle, faults = problem.board, problem.puzzle, []
    unmatched, count = problem.fit.unmatched(puzzle), len(puzzle.tiles)
    if strays := [id for id, sides in unmatched.items() if len(sides) == 4 and count > 1]:
        faults.append(f"{_ids(strays)} {'matches' if len(strays) == 1 else 'match'} nothing")
    corners = [id for id, sides in unmatched.items() if len(sides) >= 2]
    if min(board) > 1 and len(corners) > 4:
        faults.append(f"too many corners: {_ids(corners)} have two or more unmatched sides")
    lone = lone_sides(puzzle, problem.fit)
    if lone > board.perimeter:
        faults.append(
            f"{lone:,} sides match no other tile, but the {board} board has only "
            f"{board.perimeter:,} on its rim"
        )
    if not faults and puzzle.kind == "jigsaw" and min(board) > 1 and lone < board.perimeter:
        have = "{corner} corner, {border} border and {inner} inner tiles".format_map(census(puzzle))
        inner = (board.rows - 2) * (board.cols - 2)
        faults.append(f"the graph shows {have}; the board has 4, {count - inner - 4} and {inner}")
    return faults


def _colour_faults(problem: Problem, rim: int) -> list[str]:
    counts = problem.puzzle.shapes.copy()
    name_of = problem.puzzle.name_of
    on_rim, board, faults = counts.pop(rim, 0), problem.board, []
    if on_rim != board.perimeter:
        have = plural(on_rim, "side")
        faults.append(
            f"colour {name_of(rim)} is on {have}, but the {board} rim has {board.perimeter}"
        )
    if odd := sorted(colour for colour, count in counts.items() if count % 2):
        faults.append(f"these colours are on an odd number of sides: {_some(map(name_of, odd))}")
    return faults


def _ids(ids: list[int]) -> str:
    return f"tile {ids[0]}" if len(ids) == 1 else f"{len(ids):,} tiles ({_some(sorted(ids))})"


def _some(numbers: Iterable[object]) -> str:
    words = [str(number) for number in numbers]
    return ", ".join(words if len(words) <= _NAMED else [*words[:_NAMED], "..."])
