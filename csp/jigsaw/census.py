"""Count edges, and say what the counts show when no layout exists."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from csp.base.errors import plural
from csp.base.grid import POSES
from csp.jigsaw.outline import outline
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.fit import Fit
from csp.jigsaw.puzzle.symmetry import Twins
from csp.jigsaw.puzzle.tiles import Jigsaw
from csp.jigsaw.rules.builtin import rim_colour

MOST_NAMED = 8  # how many ids or colours a remark spells out


def census(puzzle: Jigsaw) -> dict[str, Any]:
    """The figures for `--stats`: how often edges recur, and how many tiles are of each sort."""
    if puzzle.kind == "pieces":
        colours = {
            puzzle.name_of(label): sides for label, sides in sorted(puzzle.side_counts.items())
        }
        return {"tiles": len(puzzle.tiles), "labels": len(colours), "colours": colours}
    readings = Counter(edge for tile in puzzle.tiles for edge in tile.readings + tile.backwards)
    edges_seen = Counter(readings.values())  # by how often they are seen
    tiles_with = Counter(len(sides) for sides in puzzle.unmatched.values())  # by unmatched sides
    return {
        "tiles": len(puzzle.tiles),
        "labels": len(readings),
        "once": edges_seen[1],
        "twice": edges_seen[2],
        "more": len(readings) - edges_seen[1] - edges_seen[2],
        "corner": tiles_with[2],
        "border": tiles_with[1],
        "inner": tiles_with[0],
        "other": tiles_with[3] + tiles_with[4],
    }


def lone_sides(puzzle: Jigsaw, fit: Fit) -> int:
    """How many sides exactly fit no side of another tile."""
    return sum(len(sides) for sides in fit.unmatched(puzzle).values())


def likely_cause(puzzle: Jigsaw) -> str | None:
    """A slip in copying a file of pixel tiles that have no layout, if the tiles show one."""
    if not puzzle.pixels:
        return None
    facts = [_repeated_tiles(puzzle), wrong_number_of_tiles(puzzle)]
    return "; ".join(fact for fact in facts if fact) or None


def _repeated_tiles(puzzle: Jigsaw) -> str | None:
    kinds = Twins(puzzle, POSES).kinds
    if not kinds:
        return None
    *others, last = kinds[0]
    fact = f"tiles {_some(others)} and {last} are the same"
    if len(kinds) > 1:
        fact += f", and so are {plural(len(kinds) - 1, 'more set')}"
    return fact


def wrong_number_of_tiles(puzzle: Jigsaw) -> str | None:
    """Say so if the tiles join into a board with a few holes, or into one with a few left over."""
    twins = Twins(puzzle, POSES)
    different = [tile for tile in puzzle.by_id if twins.copies(tile)]
    board, joined = outline(puzzle, different)
    surplus = len(puzzle.tiles) - board.area
    a_few = max(1, board.rows // 3)
    if board.rows == 1 or not 0 < abs(surplus) <= a_few:
        return None
    tiles = "one tile" if abs(surplus) == 1 else f"{abs(surplus)} tiles"
    if surplus < 0 and joined == len(different):
        return f"the file is {tiles} short of a {board}"
    if surplus > 0 and joined == board.area:
        return f"the file is {tiles} more than a {board}"
    return None


def diagnosis(problem: Problem) -> list[str]:
    """What is plainly wrong with tiles that are known to have no layout."""
    if problem.has_spares or problem.fit.tolerance:
        return []
    frames = problem.rules_of(rim_colour)
    if frames and not problem.fit.halves:
        return _colour_faults(problem, *frames[0].arguments)
    return _edge_faults(problem)


def _edge_faults(problem: Problem) -> list[str]:
    """An unmatched side is one with no edge in the adjacency graph."""
    board, puzzle = problem.board, problem.puzzle
    unmatched = problem.fit.unmatched(puzzle)
    is_strip = min(board) == 1
    faults = []

    strays = [tile for tile, sides in unmatched.items() if len(sides) == 4]
    if strays and len(puzzle.tiles) > 1:
        verb = "matches" if len(strays) == 1 else "match"
        faults.append(f"{_ids(strays)} {verb} nothing")
    corners = [tile for tile, sides in unmatched.items() if len(sides) >= 2]
    if len(corners) > 4 and not is_strip:
        faults.append(f"too many corners: {_ids(corners)} have two or more unmatched sides")
    lone = lone_sides(puzzle, problem.fit)
    if lone > board.perimeter:
        faults.append(
            f"{lone:,} sides match no other tile, but the {board} board has only "
            f"{board.perimeter:,} on its rim"
        )
    if faults or is_strip or not puzzle.pixels:
        return faults
    return [_another_shape(problem)] if lone < board.perimeter else []


def _another_shape(problem: Problem) -> str:
    shown = "{corner} corner, {border} border and {inner} inner".format_map(census(problem.puzzle))
    rows, cols = problem.board
    inner = (rows - 2) * (cols - 2)
    border = rows * cols - inner - 4
    return f"the graph shows {shown} tiles; the board has 4, {border} and {inner}"


def _colour_faults(problem: Problem, rim: int) -> list[str]:
    board, name_of = problem.board, problem.puzzle.name_of
    sides = problem.puzzle.side_counts  # of each colour
    faults = []
    if sides[rim] != board.perimeter:
        have = plural(sides[rim], "side")
        faults.append(
            f"colour {name_of(rim)} is on {have}, but the {board} rim has {board.perimeter}"
        )
    odd = [name_of(colour) for colour in sorted(sides) if colour != rim and sides[colour] % 2]
    if odd:
        faults.append(f"these colours are on an odd number of sides: {_some(odd)}")
    return faults


def _ids(ids: list[int]) -> str:
    return f"tile {ids[0]}" if len(ids) == 1 else f"{len(ids):,} tiles ({_some(sorted(ids))})"


def _some(items: Iterable[object]) -> str:
    words = [str(item) for item in items]
    if len(words) > MOST_NAMED:
        words = [*words[:MOST_NAMED], "..."]
    return ", ".join(words)
