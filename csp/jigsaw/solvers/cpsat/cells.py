"""The cell model: choose a look for each cell. `formulate` lists its constraints."""

from collections import defaultdict

from ortools.sat.python.cp_model import (
    CHOOSE_FIRST,
    SELECT_MAX_VALUE,
    SELECT_MIN_VALUE,
    IntVar,
    LinearExpr,
)

from csp.base.grid import SIDE_NAMES, Cell, Seam, square_order
from csp.jigsaw.problem import Encoder
from csp.jigsaw.puzzle.tiles import Label, Look
from csp.jigsaw.solvers.cpsat.integers import all_different, match_by_elements, match_by_tables
from csp.jigsaw.solvers.cpsat.variables import Cells, name_of


def formulate(model: Cells, encoder: Encoder) -> Cells:
    encoder.assign(model)  # each tile once
    if model.problem.match_seams:
        encoder.match(model)
    one_look_a_cell(model)
    model.obey_rules()
    return model


def one_look_a_cell(model: Cells) -> None:
    """A cell's variables say so themselves, but an encoding may not have asked for them."""
    for cell, looks in model.candidates.items():
        if not looks:
            model.post(False)
        if not model.has_literals(cell):
            model.choice(cell)


def one_cell_a_tile(model: Cells) -> None:
    places: dict[int, list[IntVar]] = {tile: [] for tile in model.puzzle.by_id}
    for cell in model.board.cells():
        for look, literal in model.literals(cell).items():
            places[look.tile].append(literal)
    has_spares, cp = model.problem.has_spares, model.cp
    for tile, literals in places.items():
        copies = model.twins.copies(tile)
        if copies == 1:
            (cp.add_at_most_one if has_spares else cp.add_exactly_one)(literals)
        elif copies:  # a kind is laid as often as it has tiles
            cp.add_linear_constraint(LinearExpr.sum(literals), 0 if has_spares else copies, copies)


def match_by_labels(model: Cells) -> None:
    """A seam goes through a Boolean for each label, and not through pairs of candidates."""
    seam_matches = _some_partner if model.context.fit.tolerance else _exact_mates
    for seam in model.seams:
        seam_matches(model, seam)


ONE_HOT = Encoder("onehot", one_cell_a_tile, match_by_labels)
ENCODERS = {
    "onehot": ONE_HOT,
    "table": Encoder("table", all_different, match_by_tables),
    "element": Encoder("element", all_different, match_by_elements),
}


def _exact_mates(model: Cells, seam: Seam) -> None:
    """For each label: one cell shows it just when the other shows its mate."""
    (cell, side), (other, facing) = seam.ends
    here, there = _by_label(model, cell, side), _by_label(model, other, facing)
    literals_here, literals_there = model.literals(cell), model.literals(other)
    mate = model.context.fit.mate
    for label in [label for label in here if mate(label) in there and label in model.partners]:
        shown_here = model.shows(cell, here.pop(label), _name(model, cell, side, label))
        shown_there = [literals_there[look] for look in there.pop(mate(label))]
        # This is `shown_here == sum(shown_there)`, in the form that CP-SAT propagates fastest.
        model.cp.add_exactly_one([~shown_here, *shown_there])
    for literals, unanswered in ((literals_here, here), (literals_there, there)):
        if unanswered:
            model.cp.add_bool_and([~literals[x] for looks in unanswered.values() for x in looks])


def _some_partner(model: Cells, seam: Seam) -> None:
    """For each label: if one cell shows it, the other shows one of its partners."""
    one, other = (label_literals(model, cell, side) for cell, side in seam.ends)
    for here, there in ((one, other), (other, one)):
        for label, shown in here.items():
            answers = [there[each] for each in model.partners.get(label, ()) if each in there]
            model.cp.add_bool_or([~shown, *answers])


def label_literals(model: Cells, cell: Cell, side: int) -> dict[Label, IntVar]:
    """For each label that a cell can show on a side, a literal that it does."""
    return {
        label: model.shows(cell, looks, _name(model, cell, side, label))
        for label, looks in _by_label(model, cell, side).items()
    }


def branch_from_a_corner(model: Cells) -> None:
    """With few labels, filling a growing square beats CP-SAT's own order."""
    for cell in square_order(model.board):
        if model.has_literals(cell):
            literals = list(model.literals(cell).values())
            model.cp.add_decision_strategy(literals, CHOOSE_FIRST, SELECT_MAX_VALUE)
        else:
            model.cp.add_decision_strategy([model.choice(cell)], CHOOSE_FIRST, SELECT_MIN_VALUE)


def _by_label(model: Cells, cell: Cell, side: int) -> dict[Label, list[Look]]:
    looks = defaultdict(list)
    for look in model.candidates[cell]:
        looks[look.sides[side]].append(look)
    return looks


def _name(model: Cells, cell: Cell, side: int, label: Label) -> str:
    return f"{name_of(cell)}_{SIDE_NAMES[side]}_is_{model.code(label)}"
