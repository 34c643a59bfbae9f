"""Say what is wrong with tiles that have no layout, as far as counting their sides can show."""

from csp.base.errors import abridged, plural
from csp.jigsaw.census import census, lone_sides
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.builtin import rim_colour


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
    # If sides repeat, a side on the rim may match by chance, and the graph does not show the shape.
    shows_its_shape = max(puzzle.side_counts.values()) <= 2
    return [_another_shape(problem)] if lone < board.perimeter and shows_its_shape else []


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
        faults.append(f"these colours are on an odd number of sides: {abridged(odd)}")
    return faults


def _ids(ids: list[int]) -> str:
    return f"tile {ids[0]}" if len(ids) == 1 else f"{len(ids):,} tiles ({abridged(sorted(ids))})"
