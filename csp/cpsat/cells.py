"""The jigsaw as a CP-SAT model that chooses a look for each cell.

The model has two constraints, `each_tile_once` and `seams_match`. An `Encoder` is a pair of
functions that post them. Under `onehot` a cell is a Boolean for each of its candidates. Under
`table` and `element` it is one integer, its *choice*, which is an index into those candidates.
`cells_variables.py` defines the variables.

A new constraint of this model goes in this file, as a function that `constraints` lists.
"""

from collections import defaultdict

from ortools.sat.python.cp_model import (
    CHOOSE_FIRST,
    SELECT_MAX_VALUE,
    SELECT_MIN_VALUE,
    Domain,
    IntVar,
    LinearExpr,
)

from csp.base.grid import SIDE_NAMES, Cell, Seam, square_order
from csp.cpsat.cells_variables import CellModel
from csp.cpsat.formulation import NamedConstraint
from csp.cpsat.ledger import Family
from csp.cpsat.settings import Encoder
from csp.jigsaw.tiles import Label, Look

SHOWS = Family("r{}c{}_{}_is_{}", "The cell shows that label on that side.")

TILE_NUMBER = Family("r{}c{}_tile_number", "The position in the file of the cell's tile, from 0.")
SEAM = Family("r{}c{}_{}_seam", "The label on the seam at that side of the cell.")


def constraints(encoder: Encoder) -> list[NamedConstraint]:
    def each_tile_once(model: CellModel) -> None:
        """No tile lies in two cells."""
        encoder.assign(model)

    def seams_match(model: CellModel) -> None:
        """The two sides of each seam show labels that fit."""
        if model.problem.match_seams:
            encoder.match(model)

    return [each_tile_once, seams_match]


def formulate(model: CellModel, encoder: Encoder) -> CellModel:
    model.add_constraints(constraints(encoder))
    # Variables are created on first use, so give a variable to any cell that the encoder skipped.
    for cell in model.board.cells():
        if not model.has_literals(cell):
            model.choice(cell)
    model.add_rules()
    return model


# The `onehot` encoding.


def assign_by_counts(model: CellModel) -> None:
    literals_of: dict[int, list[IntVar]] = {tile: [] for tile in model.puzzle.by_id}
    for cell in model.board.cells():
        for look, literal in model.literals(cell).items():
            literals_of[look.tile].append(literal)
    has_spares = model.problem.has_spares
    for tile, literals in literals_of.items():
        # The first twin of a kind stands for the whole kind, and its other twins have 0 copies.
        copies = model.twins.copies(tile)
        if copies > 1:
            least = 0 if has_spares else copies
            model.cp.add_linear_constraint(LinearExpr.sum(literals), least, copies)
        elif copies == 1 and has_spares:
            model.cp.add_at_most_one(literals)
        elif copies == 1:
            model.cp.add_exactly_one(literals)


def match_by_labels(model: CellModel) -> None:
    """Match each seam through a Boolean for each label, instead of through pairs of looks."""
    for seam in model.seams:
        if model.context.fit.tolerance:
            _some_partner(model, seam)
        else:
            _exact_mates(model, seam)


def _exact_mates(model: CellModel, seam: Seam) -> None:
    """For each label: one cell shows the label if and only if the other cell shows its mate."""
    (cell, side), (other, facing) = seam.ends
    here = _by_label(model, cell, side)
    there = _by_label(model, other, facing)
    literals_here = model.literals(cell)
    literals_there = model.literals(other)
    mate = model.context.fit.mate
    # A label is absent from `partners` if no edge of the adjacency graph has it.
    matchable = [label for label in here if mate(label) in there and label in model.partners]
    for label in matchable:
        shown_here = _shows_label(model, cell, side, label, here.pop(label))
        shown_there = [literals_there[look] for look in there.pop(mate(label))]
        # This is `shown_here == sum(shown_there)`, in the form that CP-SAT propagates fastest.
        model.cp.add_exactly_one([~shown_here, *shown_there])
    # The labels left in `here` and `there` have no mate across the seam, so forbid their looks.
    for literals, unmatched in ((literals_here, here), (literals_there, there)):
        if unmatched:
            forbidden = [look for looks in unmatched.values() for look in looks]
            model.cp.add_bool_and([~literals[look] for look in forbidden])


def _some_partner(model: CellModel, seam: Seam) -> None:
    """For each label: if one cell shows it, the other shows a partner (a label that fits it)."""
    one, other = (label_literals(model, cell, side) for cell, side in seam.ends)
    for here, there in ((one, other), (other, one)):
        for label, shown in here.items():
            partners = model.partners.get(label, ())
            supports = [there[partner] for partner in partners if partner in there]
            model.cp.add_bool_or([~shown, *supports])


def label_literals(model: CellModel, cell: Cell, side: int) -> dict[Label, IntVar]:
    """For each label that a cell can show on a side, a literal that is true if it is shown."""
    return {
        label: _shows_label(model, cell, side, label, looks)
        for label, looks in _by_label(model, cell, side).items()
    }


def _shows_label(
    model: CellModel, cell: Cell, side: int, label: Label, looks: list[Look]
) -> IntVar:
    # The label goes into the variable's name, and can be negative under `halves`.
    label_text = str(model.code(label)).replace("-", "minus_")
    return model.shows(cell, looks, SHOWS, SIDE_NAMES[side], label_text)


def _by_label(model: CellModel, cell: Cell, side: int) -> dict[Label, list[Look]]:
    """A cell's candidates, by the label that they show on a side."""
    looks = defaultdict(list)
    for look in model.candidates[cell]:
        looks[look.sides[side]].append(look)
    return looks


# The `table` and `element` encodings.


def all_different(model: CellModel) -> None:
    # Number the tiles by their position in the file, since an id may be too large for CP-SAT.
    number = {tile: position for position, tile in enumerate(model.puzzle.by_id)}
    tiles = [
        model.value(cell, lambda look: number[look.tile], TILE_NUMBER)
        for cell in model.board.cells()
    ]
    model.cp.add_all_different(tiles)


def match_by_tables(model: CellModel) -> None:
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


def match_by_elements(model: CellModel) -> None:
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


def _only_equal_labels_fit(model: CellModel) -> bool:
    """Whether each label fits only itself. A tolerance or the `halves` rule can make this false."""
    return all(others == {label} for label, others in model.partners.items())


def _labels(model: CellModel, cell: Cell, side: int) -> set[Label]:
    """The labels that a cell can show on a side, less those that have no edge in the graph."""
    return {look.sides[side] for look in model.candidates[cell]} & model.partners.keys()


def _new_label(model: CellModel, cell: Cell, side: int) -> IntVar:
    codes = [model.code(label) for label in _labels(model, cell, side)]
    return model.new(codes, SEAM, *cell, SIDE_NAMES[side])


def _label_pairs(model: CellModel, seam: Seam) -> list[tuple[int, int]]:
    here, there = (_labels(model, cell, side) for cell, side in seam.ends)
    return [
        (model.code(label), model.code(partner))
        for label in here
        for partner in model.partners[label] & there
    ]


# The encodings, by name.

ONE_HOT = Encoder("onehot", assign_by_counts, match_by_labels)
ENCODERS = {
    "onehot": ONE_HOT,
    "table": Encoder("table", all_different, match_by_tables),
    "element": Encoder("element", all_different, match_by_elements),
}


# The order of branching, in any encoding.


def branch_from_a_corner(model: CellModel) -> None:
    """Branch on the cells in a growing square. With few labels, that beats CP-SAT's own order."""
    for cell in square_order(model.board):
        if model.has_literals(cell):
            literals = list(model.literals(cell).values())
            model.cp.add_decision_strategy(literals, CHOOSE_FIRST, SELECT_MAX_VALUE)
        else:
            model.cp.add_decision_strategy([model.choice(cell)], CHOOSE_FIRST, SELECT_MIN_VALUE)
