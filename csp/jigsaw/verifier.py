"""Check a layout against the tiles' own pixels. It trusts no solver, graph or side label."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from csp.base.errors import plural
from csp.base.grid import OPPOSITE, SIDE_NAMES, Cell, Layout, Mismatch, size_of
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.tiles import Jigsaw
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.rules.view import LayoutView


class Inspection(NamedTuple):
    faults: list[str]  # of tiles and rules
    broken: list[Mismatch]

    @property
    def all_faults(self) -> list[str]:
        return [*self.faults, *(f"broken seam: {seam}" for seam in self.broken)]

    def against(self, problem: Problem) -> list[str]:
        """The faults that a solver must not have: broken seams only where seams must match."""
        return self.all_faults if problem.match_seams else self.faults


def inspect(problem: Problem, layout: Layout) -> Inspection:
    if faults := _tile_faults(problem, layout):
        return Inspection(faults, [])
    return Inspection(rule_faults(problem, layout), broken_seams(problem, layout))


def faults_but_for_seams(problem: Problem, layout: Layout) -> list[str]:
    return _tile_faults(problem, layout) or rule_faults(problem, layout)


def broken_seams(problem: Problem, layout: Layout) -> list[Mismatch]:
    tiles, fit, broken = problem.puzzle.by_id, problem.fit, []
    edges = [[tiles[each.tile].edges_in(each.pose) for each in row] for row in layout]
    for (r, c), side, (r2, c2) in problem.seams:
        one, other = edges[r][c][side], edges[r2][c2][OPPOSITE[side]]
        if one == (-other if fit.halves else other):
            continue
        pixels = [k for k in range(fit.pixels) if one[k] != other[k]]
        if not fit.pixels or len(pixels) > fit.tolerance:
            seam = Mismatch(
                tiles=(layout[r][c].tile, layout[r2][c2].tile),
                cells=((r, c), (r2, c2)),
                sides=(SIDE_NAMES[side], SIDE_NAMES[OPPOSITE[side]]),
                pixels=pixels,
            )
            broken.append(seam)
    return broken


def broken_rules(problem: Problem, laid: LayoutView) -> list[Rule]:
    return [rule for rule in problem.all_rules if not laid.all_of(rule.conditions(laid))]


def violating_cells(rule: Rule, laid: LayoutView) -> list[Cell]:
    """The cells at fault under a broken local rule."""
    if rule.form.region:
        return [laid.cell_of[tile] for tile in rule.tiles if tile in laid.cell_of]
    rim, looks = laid.board.rim, laid.looks.items()
    return [cell for cell, look in looks if not rule.allows(laid.context, look, rim(cell))]


def rule_faults(problem: Problem, layout: Layout) -> list[str]:
    laid = LayoutView(problem.context, layout)
    return [
        _broken_rule(rule, laid, violating_cells(rule, laid))
        for rule in broken_rules(problem, laid)
    ]


def local_faults(problem: Problem, layout: Layout, cells: Collection[Cell]) -> list[str]:
    """The local rules that are broken in some of the cells."""
    laid = LayoutView(problem.context, layout)
    at_fault = {
        rule: [cell for cell in violating_cells(rule, laid) if cell in cells]
        for rule in broken_rules(problem, laid)
    }
    return [_broken_rule(rule, laid, found) for rule, found in at_fault.items() if found]


def _broken_rule(rule: Rule, laid: LayoutView, cells: list[Cell]) -> str:
    places = (f" (tile {laid.tile(row, col)} at {row},{col})" for row, col in cells)
    return f"broken rule: {rule.text}{next(places, '')}"


def misused_tiles(puzzle: Jigsaw, tiles: Iterable[int]) -> list[str]:
    uses = Counter(tiles)
    return [
        *(f"there is no tile {id}" for id in sorted(uses.keys() - puzzle.by_id.keys())),
        *(f"tile {id} is used {plural(n, 'time')}" for id, n in uses.items() if n > 1),
    ]


def _tile_faults(problem: Problem, layout: Layout) -> list[str]:
    if size_of(layout) != problem.board or len(set(map(len, layout))) > 1:
        return [f"the layout is {size_of(layout)}, but the board is {problem.board}"]
    return misused_tiles(problem.puzzle, [placement.tile for row in layout for placement in row])
