"""The looks that the search tries in each cell. Cells of one zone share one list."""

from collections import defaultdict

from csp.base.grid import Cell
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import is_first_of_its_images
from csp.jigsaw.puzzle.tiles import Label, Look

Domains = dict[object, list[Look]]
Near = dict[Label, list[Label]]


def domains(problem: Problem, near: Near, watch: Watch) -> Domains:
    """By `problem.zone`. Of a layout's symmetric images, at least one is kept."""
    zones = problem.zones
    if not problem.match_seams:
        return {zone: problem.allowed(cell) for zone, cell in watch.each(zones.items())}
    owners = defaultdict(set)
    for look in problem.puzzle.looks:
        owners[look.sides[0]].add(look.tile)
    lone: set[tuple[Label, int]] = set()  # a label, and a tile that finds no other to answer it
    for label, others in near.items():
        answering = set().union(*map(owners.__getitem__, others))
        if len(answering) < 2:
            lone.update((label, tile) for tile in owners[label] if answering <= {tile})
    result = {zone: _fitting(problem, cell, lone) for zone, cell in watch.each(zones.items())}
    return result if problem.has_spares else _with_corners_settled(problem, result)


def _fitting(problem: Problem, cell: Cell, lone: set[tuple[Label, int]]) -> list[Look]:
    """A side that no other tile answers cannot face another cell."""
    looks = problem.allowed(cell)
    for side, neighbour in problem.board.neighbours(cell, problem.wrap):
        if neighbour == cell:
            looks = list(filter(problem.fits_itself, looks))
        elif lone:
            looks = [look for look in looks if (look.sides[side], look.tile) not in lone]
    return looks


def _with_corners_settled(problem: Problem, domains: Domains) -> Domains:
    """Give the corners to the tiles that fit nowhere else, and anchor one of them."""
    board = problem.board
    corners = {problem.zone(cell): cell for cell in board.corners}
    elsewhere = {look.tile for zone in domains.keys() - corners for look in domains[zone]}
    cornered = [tile for tile in problem.puzzle.by_id if tile not in elsewhere]
    if len(cornered) > len(corners):
        return {zone: [] for zone in domains}
    if not cornered:
        return domains
    # Twins are laid in order, which already decides between them.
    anchor = next((tile for tile in cornered if tile not in problem.twins.kind_of), None)
    homes = [c for c in board.corners if is_first_of_its_images(board, c, problem.symmetries)]

    def keeps(cell: Cell, tile: int) -> bool:
        if tile == anchor:
            return cell in homes
        is_taken = anchor is not None and homes == [cell]
        return not is_taken and (tile in cornered or len(cornered) < len(corners))

    return domains | {
        zone: [look for look in domains[zone] if keeps(cell, look.tile)]
        for zone, cell in corners.items()
    }
