"""The search's domains: the looks that it may try in each cell, after cheap deductions.

Cells that allow the same looks form a zone, such as the cells along the north rim. Even a large
board has few zones, so `plan.py` gets one domain for each zone and not for each cell.

A *lone* side fits no side of another tile, so it must face the rim. A *cornered* tile is in no
domain but the corners', so it must lie in a corner.
"""

from collections import defaultdict
from collections.abc import Collection, Hashable

from csp.base.grid import NORTH, Cell
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import SymmetryBreaker
from csp.jigsaw.tiles import Label, Look

Zone = Hashable  # as `Problem.zone` gives it
Domains = dict[Zone, list[Look]]
LoneSides = set[tuple[Label, int]]  # the label and the tile's id of each lone side


def narrowed_domains(problem: Problem, partners: dict[Label, list[Label]], watch: Watch) -> Domains:
    """Each zone's domain. Symmetry may be broken, but some image of every layout remains."""
    zones = problem.zones.items()
    if not problem.match_seams:  # as under `--best`, where even a lone side may face a neighbour
        return {zone: problem.allowed(cell) for zone, cell in watch.ticking(zones)}
    lone = _lone_sides(problem.puzzle.looks, partners)
    domains = {zone: _fitting_looks(problem, cell, lone) for zone, cell in watch.ticking(zones)}
    return _with_corners_settled(problem, domains)


def _lone_sides(looks: list[Look], partners: dict[Label, list[Label]]) -> LoneSides:
    """The sides that fit no side of another tile, and so can only face the rim."""
    tiles_showing = defaultdict(set)
    for look in looks:  # every side of a tile is the north side of one of its looks
        tiles_showing[look.sides[NORTH]].add(look.tile)

    lone = set()
    for label, others in partners.items():
        tiles_that_fit: set[int] = set()
        for other in others:
            tiles_that_fit |= tiles_showing[other]
        for tile in tiles_showing[label]:
            if tiles_that_fit <= {tile}:  # none, or only the tile itself
                lone.add((label, tile))
    return lone


def _fitting_looks(problem: Problem, cell: Cell, lone: LoneSides) -> list[Look]:
    """The looks that the rules allow in a cell, and in which no lone side faces a neighbour."""
    looks = problem.allowed(cell)
    for side, neighbour in problem.board.neighbours(cell, problem.wrap):
        if neighbour == cell:  # a torus one cell thick
            looks = [look for look in looks if problem.fits_itself(look)]
        elif lone:
            looks = [look for look in looks if (look.sides[side], look.tile) not in lone]
    return looks


def _with_corners_settled(problem: Problem, domains: Domains) -> Domains:
    """Give the corners to the tiles that fit nowhere else, and break the board's symmetry."""
    corners = {problem.zone(cell): cell for cell in problem.board.corners}  # each is a whole zone
    cornered = _cornered_tiles(problem, domains, corners)
    # More cornered tiles than corners is infeasible. Exactly as many take up all the corners.
    if len(cornered) > len(corners):
        return {zone: [] for zone in domains}
    if len(cornered) == len(corners):
        domains = _reserved(domains, corners, cornered)

    # A cornered tile is the best to break symmetry on, since that may fix its cell too.
    preferred_tiles = [*cornered, *problem.puzzle.by_id]
    breaker = SymmetryBreaker(preferred_tiles, problem.twins, problem.board, problem.symmetries)
    if breaker.tile in cornered:
        return _broken_by_corner(domains, corners, breaker)
    return _broken_by_pose(domains, breaker)


def _cornered_tiles(problem: Problem, domains: Domains, corners: Collection[Zone]) -> list[int]:
    """The tiles that must lie in a corner. With spares none must, since any may be left out."""
    if problem.has_spares:
        return []
    fit_elsewhere: set[int] = set()
    for zone, looks in domains.items():
        if zone not in corners:
            fit_elsewhere.update(look.tile for look in looks)
    return [tile for tile in problem.puzzle.by_id if tile not in fit_elsewhere]


def _reserved(domains: Domains, zones: Collection[Zone], tiles: Collection[int]) -> Domains:
    """A copy of the domains in which the given zones allow only the given tiles."""
    reserved = dict(domains)
    for zone in zones:
        reserved[zone] = [look for look in domains[zone] if look.tile in tiles]
    return reserved


def _broken_by_pose(domains: Domains, breaker: SymmetryBreaker) -> Domains:
    """Break symmetry on one tile's pose only, since a zone does not identify the tile's cell."""
    kept = {}
    for zone, looks in domains.items():
        kept[zone] = [look for look in looks if breaker.keeps(look)]
    return kept


def _broken_by_corner(
    domains: Domains, corners: dict[Zone, Cell], breaker: SymmetryBreaker
) -> Domains:
    """Break symmetry on a cornered tile. If only one corner then allows the tile, fix it there."""
    kept = dict(domains)
    homes = []
    for zone, cell in corners.items():
        kept[zone] = [look for look in domains[zone] if breaker.keeps(look, cell)]
        if any(look.tile == breaker.tile for look in kept[zone]):
            homes.append(zone)
    if len(homes) == 1:
        [home] = homes
        kept[home] = [look for look in kept[home] if look.tile == breaker.tile]
    return kept
