"""Two encodings of the cell model in which a cell's choice is one integer."""

from collections import defaultdict
from collections.abc import Iterable

from ortools.sat.python.cp_model import Domain, IntVar

from csp.base.grid import SIDE_NAMES, Cell, Seam
from csp.jigsaw.puzzle.tiles import Label
from csp.jigsaw.solvers.cpsat.variables import Cells


def all_different(model: Cells) -> None:
    number = {tile: k for k, tile in enumerate(model.puzzle.by_id)}
    tiles = [
        model.value(cell, "tile_number", lambda look: number[look.tile])
        for cell in model.board.cells()
    ]
    model.cp.add_all_different(tiles)


def match_by_tables(model: Cells) -> None:
    """A table for each cell, over its choice and its seams' labels; neighbours share a label."""
    labels: dict[Cell, list[tuple[int, IntVar]]] = defaultdict(list)
    exact = _is_exact(model)
    for seam in model.seams:
        ends = [_new_label(model, *seam.ends[0])]
        ends.append(ends[0] if exact else _new_label(model, *seam.ends[1]))
        if not exact:
            model.cp.add_allowed_assignments(ends, _label_pairs(model, seam))
        for (cell, side), label in zip(seam.ends, ends, strict=True):
            labels[cell].append((side, label))
    for cell, columns in labels.items():
        rows = [
            (k, *(model.code(look.sides[side]) for side, _ in columns))
            for k, look in enumerate(model.candidates[cell])
        ]
        model.cp.add_allowed_assignments([model.choice(cell), *(v for _, v in columns)], rows)


def match_by_elements(model: Cells) -> None:
    """Each side's label is an element of an array, indexed by the cell's choice; seams equate."""
    exact = _is_exact(model)
    for seam in model.seams:
        one, other = (model.side(*cell, SIDE_NAMES[side]) for cell, side in seam.ends)
        if exact:
            model.cp.add(one == other)
            model.cp.add_linear_expression_in_domain(one, _domain(model, *seam.ends[0]))
        else:
            model.cp.add_allowed_assignments([one, other], _label_pairs(model, seam))


def _is_exact(model: Cells) -> bool:
    return all(others == {label} for label, others in model.partners.items())


def _labels(model: Cells, cell: Cell, side: int) -> set[Label]:
    """The labels that a cell can show on a seam: those with an edge in the graph."""
    return {look.sides[side] for look in model.candidates[cell]} & model.partners.keys()


def _domain(model: Cells, cell: Cell, side: int) -> Domain:
    return Domain.from_values([model.code(label) for label in _labels(model, cell, side)])


def _new_label(model: Cells, cell: Cell, side: int) -> IntVar:
    codes = [model.code(label) for label in _labels(model, cell, side)]
    return model.new(cell, f"{SIDE_NAMES[side]}_seam", codes)


def _label_pairs(model: Cells, seam: Seam) -> Iterable[tuple[int, int]]:
    one, other = (_labels(model, cell, side) for cell, side in seam.ends)
    return [(model.code(a), model.code(b)) for a in one for b in model.partners[a] & other]
