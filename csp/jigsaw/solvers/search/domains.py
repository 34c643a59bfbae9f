"""The looks that the search tries in each cell. Cells of one zone share one list."""

from collections import defaultdict

from csp.base.grid import Cell
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.symmetry import SymmetryBreaker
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
    return _with_symmetry_broken(problem, result)


def _fitting(problem: Problem, cell: Cell, lone: set[tuple[Label, int]]) -> list[Look]:
    """A side that no other tile answers cannot face another cell."""
    looks = problem.allowed(cell)
    for side, neighbour in problem.board.neighbours(cell, problem.wrap):
        if neighbour == cell:
            looks = list(filter(problem.fits_itself, looks))
        elif lone:
            looks = [look for look in looks if (look.sides[side], look.tile) not in lone]
    return looks


def _with_symmetry_broken(problem: Problem, domains: Domains) -> Domains:
    """The corners go to any tiles that fit nowhere else, and one of those is best for this."""
    board, tiles = problem.board, problem.puzzle.by_id
    corners = {problem.zone(cell): cell for cell in board.corners}
    elsewhere = {look.tile for zone in domains.keys() - corners for look in domains[zone]}
    cornered = [] if problem.has_spares else [tile for tile in tiles if tile not in elsewhere]
    if len(cornered) > len(corners):
        return {zone: [] for zone in domains}
    breaker = SymmetryBreaker([*cornered, *tiles], problem.twins, board, problem.symmetries)
    cells = corners if breaker.tile in cornered else {}
    kept = {z: [x for x in looks if breaker.keeps(x, cells.get(z))] for z, looks in domains.items()}
    homes = [zone for zone in cells if any(look.tile == breaker.tile for look in kept[zone])]
    for zone in corners if len(cornered) == len(corners) else ():
        kept[zone] = [look for look in kept[zone] if look.tile in cornered]
    for zone in homes if len(homes) == 1 else ():
        kept[zone] = [look for look in kept[zone] if look.tile == breaker.tile]
    return kept
