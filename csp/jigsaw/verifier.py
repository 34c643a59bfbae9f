"""Check a layout against the tiles' own pixels. It trusts no solver, graph or side label."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from csp.base.errors import plural
from csp.base.grid import OPPOSITE, SIDE_NAMES, Cell, Layout, Mismatch, by_cell, size_of
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.rules.view import LayoutView
from csp.jigsaw.tiles import Jigsaw


class Inspection(NamedTuple):
    """All that is wrong with a layout."""

    faults: list[str]  # a message for each wrong size, misused tile or broken rule
    broken: list[Mismatch]  # the seams that do not match

    @property
    def all_faults(self) -> list[str]:
        return [*self.faults, *(f"broken seam: {seam}" for seam in self.broken)]

    def against(self, problem: Problem) -> list[str]:
        """The faults that make a layout invalid. Broken seams count only if seams must match."""
        return self.all_faults if problem.match_seams else self.faults


def inspect(problem: Problem, layout: Layout) -> Inspection:
    if faults := _tile_faults(problem, layout):
        return Inspection(faults, [])
    return Inspection(rule_faults(problem, layout), broken_seams(problem, layout))


def faults_but_for_seams(problem: Problem, layout: Layout) -> list[str]:
    return _tile_faults(problem, layout) or rule_faults(problem, layout)


# Tiles.


def _tile_faults(problem: Problem, layout: Layout) -> list[str]:
    is_ragged = len({len(row) for row in layout}) > 1
    if size_of(layout) != problem.board or is_ragged:
        return [f"the layout is {size_of(layout)}, but the board is {problem.board}"]
    return misused_tiles(problem.puzzle, [placement.tile for row in layout for placement in row])


def misused_tiles(puzzle: Jigsaw, tiles: Iterable[int]) -> list[str]:
    """Name each tile that the puzzle lacks, or that is used more than once."""
    uses = Counter(tiles)
    unknown = sorted(uses.keys() - puzzle.by_id.keys())
    faults = [f"there is no tile {tile}" for tile in unknown]
    for tile, times in uses.items():
        if times > 1:
            faults.append(f"tile {tile} is used {plural(times, 'time')}")
    return faults


# Seams.


def broken_seams(
    problem: Problem, layout: Layout, empty: frozenset[Cell] = frozenset()
) -> list[Mismatch]:
    """The seams that do not match, apart from those of the `empty` cells, which hold dummies."""
    tiles, fit = problem.puzzle.by_id, problem.fit
    laid = by_cell(layout)
    readings = {
        cell: tiles[placement.tile].readings_in(placement.pose) for cell, placement in laid.items()
    }
    broken = []
    for first, side, second in problem.seams:
        one = readings[first][side]
        other = readings[second][OPPOSITE[side]]
        wanted = -other if fit.halves else other
        if one == wanted:
            continue
        differing = [pixel for pixel in range(fit.tile_width) if one[pixel] != other[pixel]]
        # Two different colours are never tolerated.
        is_tolerated = problem.puzzle.has_pixels and len(differing) <= fit.tolerance
        if not is_tolerated and empty.isdisjoint((first, second)):
            seam = Mismatch(
                tiles=(laid[first].tile, laid[second].tile),
                cells=(first, second),
                sides=(SIDE_NAMES[side], SIDE_NAMES[OPPOSITE[side]]),
                pixels=differing,
            )
            broken.append(seam)
    return broken


# Rules.


def broken_rules(problem: Problem, view: LayoutView) -> list[Rule]:
    return [rule for rule in problem.all_rules if not view.all_of(rule.conditions(view))]


def violating_cells(rule: Rule, view: LayoutView) -> list[Cell]:
    """Given a broken rule, the cells that break it. Empty unless the rule is local."""
    if rule.form.region:  # the rule says where its tile may lie, so that tile's cell is at fault
        return [view.cell_of[tile] for tile in rule.tiles if tile in view.cell_of]
    return [
        cell
        for cell, look in view.looks.items()
        if not rule.allows(view.context, look, view.board.rim(cell))
    ]


def rule_faults(problem: Problem, layout: Layout) -> list[str]:
    view = LayoutView(problem.context, layout)
    return [
        _broken_rule(rule, view, violating_cells(rule, view))
        for rule in broken_rules(problem, view)
    ]


def local_faults(problem: Problem, layout: Layout, cells: Collection[Cell]) -> list[str]:
    """A message for each local rule that is broken in at least one of `cells`."""
    view = LayoutView(problem.context, layout)
    faults = []
    for rule in problem.all_rules:
        if rule.is_local and not view.all_of(rule.conditions(view)):
            at_fault = [cell for cell in violating_cells(rule, view) if cell in cells]
            if at_fault:
                faults.append(_broken_rule(rule, view, at_fault))
    return faults


def _broken_rule(rule: Rule, view: LayoutView, at_fault: list[Cell]) -> str:
    if not at_fault:
        return f"broken rule: {rule.text}"
    row, col = at_fault[0]
    return f"broken rule: {rule.text} (tile {view.tile(row, col)} at {row},{col})"
