"""The `table` and `element` encodings of the cell model, in which a cell's choice is one integer.

`cells.py` pairs `all_different` with one of the two `match_by_` functions to make each encoder.
A *choice* is an index into the cell's candidates. A label's *code* is the integer that CP-SAT is
given for it: the label itself, or its rank if labels are too large.
"""

from collections import defaultdict

from ortools.sat.python.cp_model import Domain, IntVar

from csp.base.grid import SIDE_NAMES, Cell, Seam
from csp.cpsat.cells_variables import Cells
from csp.cpsat.ledger import Family
from csp.jigsaw.tiles import Label

TILE_NUMBER = Family("r{}c{}_tile_number", "The position in the file of the cell's tile, from 0.")
SEAM = Family("r{}c{}_{}_seam", "The label on the seam at that side of the cell.")


def all_different(model: Cells) -> None:
    # Number the tiles by their position in the file, since an id may be too large for CP-SAT.
    number = {tile: position for position, tile in enumerate(model.puzzle.by_id)}
    tiles = [
        model.value(cell, lambda look: number[look.tile], TILE_NUMBER)
        for cell in model.board.cells()
    ]
    model.cp.add_all_different(tiles)


def match_by_tables(model: Cells) -> None:
    """Give each cell a table of (choice, labels). Neighbours share the label variable of a seam.

    If a label can fit a different label, the seam has two variables and a table of fitting pairs.
    """
    labels: dict[Cell, dict[int, IntVar]] = defaultdict(dict)  # by cell, and then by side
    is_exact = _only_equal_labels_fit(model)
    for seam in model.seams:
        (cell, side), (other, facing) = seam.ends
        here = _new_label(model, cell, side)
        if is_exact:
            there = here
        else:
            there = _new_label(model, other, facing)
            model.cp.add_allowed_assignments([here, there], _label_pairs(model, seam))
        labels[cell][side] = here
        labels[other][facing] = there
    for cell, by_side in labels.items():
        table = [
            [choice, *(model.code(look.sides[side]) for side in by_side)]
            for choice, look in enumerate(model.candidates[cell])
        ]
        model.cp.add_allowed_assignments([model.choice(cell), *by_side.values()], table)


def match_by_elements(model: Cells) -> None:
    """Define each side's label as `labels[choice]`, and make the two labels of each seam fit."""
    is_exact = _only_equal_labels_fit(model)
    for seam in model.seams:
        (cell, side), (other, facing) = seam.ends
        here = model.side(*cell, SIDE_NAMES[side])
        there = model.side(*other, SIDE_NAMES[facing])
        if is_exact:
            model.cp.add(here == there)
            codes = [model.code(label) for label in _labels(model, cell, side)]
            model.cp.add_linear_expression_in_domain(here, Domain.from_values(codes))
        else:
            model.cp.add_allowed_assignments([here, there], _label_pairs(model, seam))


def _only_equal_labels_fit(model: Cells) -> bool:
    """Whether each label fits only itself. A tolerance or the `halves` rule can make this false."""
    return all(others == {label} for label, others in model.partners.items())


def _labels(model: Cells, cell: Cell, side: int) -> set[Label]:
    """The labels that a cell can show on a side, less those that have no edge in the graph."""
    return {look.sides[side] for look in model.candidates[cell]} & model.partners.keys()


def _new_label(model: Cells, cell: Cell, side: int) -> IntVar:
    codes = [model.code(label) for label in _labels(model, cell, side)]
    return model.new(codes, SEAM, *cell, SIDE_NAMES[side])


def _label_pairs(model: Cells, seam: Seam) -> list[tuple[int, int]]:
    here, there = (_labels(model, cell, side) for cell, side in seam.ends)
    return [
        (model.code(label), model.code(partner))
        for label in here
        for partner in model.partners[label] & there
    ]
