"""The objective of `--best` in the cell model: fewest mismatched seams, then fewest pixels."""

from collections.abc import Collection

from ortools.sat.python.cp_model import IntVar, LinearExpr, LinearExprT

from csp.base.grid import Cell, Seam
from csp.cpsat.cells import label_literals
from csp.cpsat.cells_variables import CellModel
from csp.jigsaw.tiles import Arrangement, Label

# For one side of a cell: each label that the side can show, and a literal that is true if it does.
Shown = dict[Label, IntVar]


def minimise_mismatches(model: CellModel, laid: Arrangement, free: Collection[Cell]) -> None:
    """Minimise the cost of the seams of the `free` cells, which may change. `laid` is the hint."""
    seams = [seam for seam in model.seams if seam.first in free or seam.second in free]
    model.cp.minimize(mismatch_cost(model, seams, by_pixel=seams))
    model.hint(model.cp, {cell: laid[cell] for cell in sorted(free)})


def mismatch_cost(model: CellModel, seams: list[Seam], by_pixel: list[Seam]) -> LinearExprT:
    """The total cost of `seams`. The seams in `by_pixel` also pay for each pixel that differs."""
    pixels_per_side = model.puzzle.tile_width  # 0 for pieces
    weight = len(seams) * pixels_per_side + 1  # so one mismatch outweighs all differing pixels
    counted = set(by_pixel) if pixels_per_side else set()
    return LinearExpr.sum([_cost(model, seam, weight, seam in counted) for seam in seams])


def _cost(model: CellModel, seam: Seam, weight: int, counts_pixels: bool) -> LinearExprT:
    """0 if the seam matches; otherwise `weight`, plus 1 for each pixel that differs.

    Without `counts_pixels` just one pixel is charged, unless one side's label is fixed.
    """
    for cell, _ in seam.ends:
        model.literals(cell)  # create these first, so that the label literals are defined from them
    sides = [label_literals(model, cell, side) for cell, side in seam.ends]
    fewer, more = sorted(sides, key=len)  # by how many labels each side can show
    if len(fewer) == 1:
        [label] = fewer
        return _cost_against(model, label, more, weight)
    is_broken = _is_broken(model, fewer, more)
    if not counts_pixels:
        return (weight + 1) * is_broken
    return weight * is_broken + _differing_pixels(model, fewer, more, is_broken)


def _cost_against(model: CellModel, known: Label, other: Shown, weight: int) -> LinearExprT:
    """The cost of a seam with one fixed label: a constant for each label of the other side."""
    costs = []
    for label in other:
        pixels = model.context.fit.misfit(known, label)
        costs.append(weight + pixels if pixels else 0)
    return LinearExpr.weighted_sum(list(other.values()), costs)


def _is_broken(model: CellModel, one: Shown, other: Shown) -> IntVar:
    """A literal that must be true unless the two sides show labels that fit."""
    cp, fit = model.cp, model.context.fit
    matches = []  # for each label of `one`, a literal that implies that the seam matches on it
    for label, is_shown in one.items():
        fitting = [shown for across, shown in other.items() if not fit.misfit(label, across)]
        if fitting:
            meets = cp.new_bool_var("seam_meets")
            cp.add_implication(meets, is_shown)
            cp.add_bool_or([~meets, *fitting])
            matches.append(meets)
    is_broken = cp.new_bool_var("seam_is_broken")
    cp.add_exactly_one([is_broken, *matches])
    return is_broken


def _differing_pixels(model: CellModel, one: Shown, other: Shown, is_broken: IntVar) -> LinearExpr:
    """An upper bound on the Hamming distance across a broken seam. Minimising makes it exact."""
    cp = model.cp
    differs = [cp.new_bool_var("pixel_differs") for _ in range(model.puzzle.tile_width)]
    for bit, is_different in enumerate(differs):
        here, there = _pixel(one, bit), _pixel(other, bit)
        cp.add(is_different >= here - there).only_enforce_if(is_broken)
        cp.add(is_different >= there - here).only_enforce_if(is_broken)
    cp.add_bool_or([~is_broken, *differs])
    return LinearExpr.sum(differs)


def _pixel(side: Shown, bit: int) -> LinearExpr:
    """1 if the side shows a label in which that bit is set, and otherwise 0."""
    return LinearExpr.sum([is_shown for label, is_shown in side.items() if label & (1 << bit)])
