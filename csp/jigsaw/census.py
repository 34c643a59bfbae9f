"""Count how often the tiles' sides recur, for `--stats` and to explain why no layout exists.

A side is *unmatched*, or *lone*, if it exactly fits no side of another tile. In a clean puzzle a
corner tile has two unmatched sides, a border tile has one, and an inner tile has none.
"""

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

MOST_NAMED = 8  # a message lists this many ids or colours, and then writes "..."


def census(puzzle: Jigsaw) -> dict[str, Any]:
    """The figures for `--stats`: how often readings recur, and how many tiles are of each sort."""
    if puzzle.kind == "pieces":
        colours = {
            puzzle.name_of(label): sides for label, sides in sorted(puzzle.side_counts.items())
        }
        return {"tiles": len(puzzle.tiles), "labels": len(colours), "colours": colours}
    occurrences = Counter(
        reading for tile in puzzle.tiles for reading in tile.readings + tile.backwards
    )
    # `readings_seen[n]` is how many readings occur n times.
    readings_seen = Counter(occurrences.values())
    # `tiles_with[n]` is how many tiles have n unmatched sides.
    tiles_with = Counter(len(sides) for sides in puzzle.unmatched.values())
    return {
        "tiles": len(puzzle.tiles),
        "labels": len(occurrences),
        "once": readings_seen[1],
        "twice": readings_seen[2],
        "more": len(occurrences) - readings_seen[1] - readings_seen[2],
        "corner": tiles_with[2],
        "border": tiles_with[1],
        "inner": tiles_with[0],
        "other": tiles_with[3] + tiles_with[4],
    }


def lone_sides(puzzle: Jigsaw, fit: Fit) -> int:
    """Count the unmatched sides of all the tiles."""
    return sum(len(sides) for sides in fit.unmatched(puzzle).values())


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
    fact = f"tiles {_abridged(others)} and {last} are the same"
    if len(kinds) > 1:
        fact += f", and so are {plural(len(kinds) - 1, 'more set')}"
    return fact


def wrong_number_of_tiles(puzzle: Jigsaw) -> str | None:
    """A message if the tiles join into a rectangle with a few holes, or a few tiles left over."""
    twins = Twins(puzzle, POSES)
    # `copies` is 0 for all but the first tile of each kind of twins.
    different = [tile for tile in puzzle.by_id if twins.copies(tile)]
    board, joined_count = outline(puzzle, different)  # the largest patch's bounding box and tiles
    surplus = len(puzzle.tiles) - board.area
    a_few = max(1, board.rows // 3)
    is_strip = board.rows == 1  # `outline` never gives more rows than columns
    if is_strip or surplus == 0 or abs(surplus) > a_few:
        return None
    tiles = "one tile" if abs(surplus) == 1 else f"{abs(surplus)} tiles"
    if surplus < 0 and joined_count == len(different):
        return f"the file is {tiles} short of a {board}"
    if surplus > 0 and joined_count == board.area:
        return f"the file is {tiles} more than a {board}"
    return None


def diagnosis(problem: Problem) -> list[str]:
    """Explain, by counting sides, why an infeasible problem has no layout. It may find nothing."""
    if problem.has_spares or problem.fit.tolerance:  # then an unmatched side need not be on the rim
        return []
    rim_rules = problem.rules_of(rim_colour)
    if rim_rules and not problem.fit.halves:
        return _colour_faults(problem, *rim_rules[0].arguments)
    return _unmatched_side_faults(problem)


def _unmatched_side_faults(problem: Problem) -> list[str]:
    """Compare the tiles' unmatched sides with what the board's rim and corners have room for."""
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
    if faults or is_strip or not puzzle.has_pixels:
        return faults
    return [_another_shape(problem)] if lone < board.perimeter else []


def _another_shape(problem: Problem) -> str:
    """Say that the numbers of corner, border and inner tiles do not suit this board."""
    shown = "{corner} corner, {border} border and {inner} inner".format_map(census(problem.puzzle))
    rows, cols = problem.board
    inner = (rows - 2) * (cols - 2)
    border = rows * cols - inner - 4
    return f"the graph shows {shown} tiles; the board has 4, {border} and {inner}"


def _colour_faults(problem: Problem, rim: int) -> list[str]:
    """The colour `rim` must cover the rim exactly, and each other colour must pair up."""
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
        faults.append(f"these colours are on an odd number of sides: {_abridged(odd)}")
    return faults


def _ids(ids: list[int]) -> str:
    return f"tile {ids[0]}" if len(ids) == 1 else f"{len(ids):,} tiles ({_abridged(sorted(ids))})"


def _abridged(items: Iterable[object]) -> str:
    words = [str(item) for item in items]
    if len(words) > MOST_NAMED:
        words = [*words[:MOST_NAMED], "..."]
    return ", ".join(words)
