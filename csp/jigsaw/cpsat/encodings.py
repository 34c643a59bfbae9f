"""Three ways to say "each tile at most once" and "every seam matches"."""

from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable

from ortools.sat.python.cp_model import Domain, IntVar

from csp.grid import SIDE_NAMES, Cell, Seam
from csp.jigsaw.cpsat.variables import Variables
from csp.jigsaw.tiles import Label, Look


class Encoding(ABC):
    """A formulation. Write `match`; override `assign` too for another way to use tiles once."""

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    def assign(self, model: Variables) -> None:
        """Let no tile lie in two cells."""
        number = {tile: k for k, tile in enumerate(model.puzzle.by_id)}
        tiles = [
            model.value(cell, "tile_number", lambda look: number[look.tile])
            for cell in model.board.cells()
        ]
        model.cp.add_all_different(tiles)

    @abstractmethod
    def match(self, model: Variables) -> None:
        """Let the two sides of each of `model.seams` show labels that are `model.partners`."""


class OneHot(Encoding):
    """A Boolean for each candidate. A seam goes through one for each label, not through pairs."""

    def assign(self, model: Variables) -> None:
        places: dict[int, list[IntVar]] = {tile: [] for tile in model.puzzle.by_id}
        for cell in model.board.cells():
            for look, literal in model.literals(cell).items():
                places[look.tile].append(literal)
        spares = len(places) > model.board.area
        once = model.cp.add_at_most_one if spares else model.cp.add_exactly_one
        for literals in places.values():
            once(literals)

    def match(self, model: Variables) -> None:
        join = self._share_label if _is_exact(model) else self._answer_label
        for seam in model.seams:
            join(model, seam)

    def _share_label(self, model: Variables, seam: Seam) -> None:
        one, other = (_showing(model, cell, side) for cell, side in seam.ends)
        here, there = model.literals(seam.first), model.literals(seam.second)
        shared = [label for label in one if label in other and label in model.partners]
        for label in shared:
            shown = model.shows(seam.first, one.pop(label), _label_name(model, *seam[:2], label))
            model.cp.add_exactly_one([~shown, *map(there.__getitem__, other.pop(label))])
        for literals, unanswered in ((here, one), (there, other)):
            if unanswered:
                model.cp.add_bool_and(
                    [~literals[x] for looks in unanswered.values() for x in looks]
                )

    def _answer_label(self, model: Variables, seam: Seam) -> None:
        one, other = (label_literals(model, cell, side) for cell, side in seam.ends)
        for here, there in ((one, other), (other, one)):
            for label, shown in here.items():
                answers = [there[k] for k in model.partners.get(label, ()) if k in there]
                model.cp.add_bool_or([~shown, *answers])


class Table(Encoding):
    """A table for each cell, over its choice and its seams' labels; neighbours share a label."""

    def match(self, model: Variables) -> None:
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


class Element(Encoding):
    """Each side's label is an element of an array, indexed by the cell's choice; seams equate."""

    def match(self, model: Variables) -> None:
        exact = _is_exact(model)
        for seam in model.seams:
            one, other = (model.side(*cell, SIDE_NAMES[side]) for cell, side in seam.ends)
            if exact:
                model.cp.add(one == other)
                model.cp.add_linear_expression_in_domain(one, _domain(model, *seam.ends[0]))
            else:
                model.cp.add_allowed_assignments([one, other], _label_pairs(model, seam))


ENCODINGS: dict[str, Encoding] = {kind().name: kind() for kind in (OneHot, Table, Element)}


def label_literals(model: Variables, cell: Cell, side: int) -> dict[Label, IntVar]:
    """For each label that a cell can show on a side, a literal that it does."""
    return {
        label: model.shows(cell, looks, _label_name(model, cell, side, label))
        for label, looks in _showing(model, cell, side).items()
    }


def _showing(model: Variables, cell: Cell, side: int) -> dict[Label, list[Look]]:
    showing: dict[Label, list[Look]] = {}
    for look in model.candidates[cell]:
        showing.setdefault(look.sides[side], []).append(look)
    return showing


def _label_name(model: Variables, cell: Cell, side: int, label: Label) -> str:
    return f"r{cell[0]}c{cell[1]}_{SIDE_NAMES[side]}_is_{model.code(label)}"


def _is_exact(model: Variables) -> bool:
    return all(others == {label} for label, others in model.partners.items())


def _labels(model: Variables, cell: Cell, side: int) -> set[Label]:
    """The labels that a cell can show on a seam: those with an edge in the graph."""
    return {look.sides[side] for look in model.candidates[cell]} & model.partners.keys()


def _domain(model: Variables, cell: Cell, side: int) -> Domain:
    return Domain.from_values([model.code(label) for label in _labels(model, cell, side)])


def _new_label(model: Variables, cell: Cell, side: int) -> IntVar:
    codes = [model.code(label) for label in _labels(model, cell, side)]
    return model.new(cell, f"{SIDE_NAMES[side]}_seam", codes)


def _label_pairs(model: Variables, seam: Seam) -> Iterable[tuple[int, int]]:
    one, other = (_labels(model, cell, side) for cell, side in seam.ends)
    return [(model.code(a), model.code(b)) for a in one for b in model.partners[a] & other]
