"""An encoding is one way to write the cell model's "each tile once" and "seams match"."""

from abc import ABC, abstractmethod

from csp.jigsaw.solvers.cpsat.variables import Cells


class Encoding(ABC):
    """Write `match`. Override `assign` too for another way to use each tile once."""

    @property
    def name(self) -> str:
        return type(self).__name__.lower()

    def assign(self, model: Cells) -> None:
        """Let no tile lie in two cells."""
        number = {tile: k for k, tile in enumerate(model.puzzle.by_id)}
        tiles = [
            model.value(cell, "tile_number", lambda look: number[look.tile])
            for cell in model.board.cells()
        ]
        model.cp.add_all_different(tiles)

    @abstractmethod
    def match(self, model: Cells) -> None:
        """Let the two sides of each of `model.seams` show labels that are `model.partners`."""
