"""Grow candidates outward from a corner tile. Where edges are nearly unique, this is all it takes.

Two neighbouring sides that match nothing must both be on the rim, so their tile lies in a corner,
and turning or flipping the board brings that corner to the top left.
"""

from collections import defaultdict

from csp.base.grid import EAST, NORTH, OPPOSITE, SOUTH, WEST, Cell
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.arcs import Candidates, meeting
from csp.jigsaw.puzzle.graph import Partners
from csp.jigsaw.puzzle.symmetry import SymmetryBreaker
from csp.jigsaw.puzzle.tiles import Label, Look

MOST_IN_A_CELL = 32  # past this, chance matches are multiplying, and blocks will do better


def grown(problem: Problem, partners: Partners, watch: Watch) -> Candidates | None:
    """Candidates that hold one image of every layout with a rim; None where this does not suit."""
    board, looks = problem.board, problem.puzzle.looks
    if problem.has_spares or problem.wrap or min(board) == 1:
        return None
    cornered = [
        x for x in looks if x.sides[NORTH] not in partners and x.sides[WEST] not in partners
    ]
    if not cornered:
        return None
    breaker = SymmetryBreaker([cornered[0].tile], problem.twins, board, board.symmetries)
    first = [x for x in cornered if x.tile == cornered[0].tile and breaker.keeps(x, (0, 0))]
    candidates = {(0, 0): first}

    showing: dict[int, dict[Label, list[Look]]] = {
        side: defaultdict(list) for side in (NORTH, WEST)
    }
    for side, index in showing.items():
        for look in looks:
            index[look.sides[side]].append(look)
    for row, col in watch.each(list(board.cells())[1:]):
        side, before = (EAST, (row, col - 1)) if col else (SOUTH, (row - 1, col))
        labels = {x for look in candidates[before] for x in partners.get(look.sides[side], ())}
        found = [look for label in sorted(labels) for look in showing[OPPOSITE[side]][label]]
        found = meeting(partners, candidates[before], side, found)
        if row and col:
            found = meeting(partners, candidates[row - 1, col], SOUTH, found)
        if len(found) > MOST_IN_A_CELL:
            return None
        candidates[row, col] = found
    return candidates


def with_images(problem: Problem, candidates: Candidates, watch: Watch) -> Candidates:
    """The candidates of every turn and flip of the board, together."""
    board, look_of = problem.board, problem.puzzle.look
    images: dict[Cell, dict[Look, None]] = {cell: {} for cell in candidates}
    for cell, looks in watch.each(candidates.items()):
        for pose in board.symmetries:
            there = images[board.moved(cell, pose)]
            for look in looks:
                there[look_of(look.tile, look.poses[0].then(pose))] = None
    return {cell: list(looks) for cell, looks in images.items()}
