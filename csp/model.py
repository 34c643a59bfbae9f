"""`csp.Model`: the CP-SAT model of a jigsaw, open to a user's own constraints."""

from dataclasses import replace
from typing import Unpack

from csp.api import as_jigsaw
from csp.errors import InputError
from csp.jigsaw import counting, solving
from csp.jigsaw.counting import Count
from csp.jigsaw.cpsat import own
from csp.jigsaw.cpsat.formulation import Formulation
from csp.jigsaw.cpsat.solver import CpSat
from csp.jigsaw.job import Job
from csp.jigsaw.posing import settled_problem
from csp.options import Keywords, Options
from csp.reading import Puzzle
from csp.result import Result
from csp.watch import Watch

_SHAPING = {"size", "rules", "default_rules", "constraints", "encoding", "prune"}


class Model(Formulation):
    """Add to `model.cp`, the `CpModel` itself, then call `solve` or `count`.

    The model keeps every layout in every orientation, since it cannot know what will be added.
    With `match_seams=False` it is the assignment alone, for writing one's own compatibility.
    """

    def __init__(
        self, puzzle: Puzzle, *, match_seams: bool = True, **keywords: Unpack[Keywords]
    ) -> None:
        self._options = options = _checked(Options(**keywords))
        watch, solver = Watch(), CpSat(options)  # a time limit is for each solve or count
        problem = settled_problem(as_jigsaw(puzzle, "model"), options, watch)
        problem = replace(problem, match_seams=match_seams, has_own_constraints=True)
        super().__init__(problem, *solver.ingredients(problem, watch), solver.encoding, watch)
        if options.constraints is not None:
            own.load(options.constraints)(self)

    def solve(self, **keywords: Unpack[Keywords]) -> Result:
        """Find a layout; the best one, if `cp` has an objective."""
        return solving.solve(self._job(keywords))

    def count(
        self, *, limit: int | None = None, layouts: bool = False, **keywords: Unpack[Keywords]
    ) -> Count:
        """Count layouts. An objective is left out, and helper variables do not multiply them."""
        return counting.count(self._job(keywords), limit, layouts)

    def _job(self, keywords: Keywords) -> Job:
        if late := sorted(_SHAPING & keywords.keys()):
            raise InputError(f"give {', '.join(late)} to csp.Model: the model is already built")
        options = _checked(replace(self._options, **keywords))
        solver = CpSat(options)
        solver.model = self
        return Job(self.puzzle, options, Watch(options.seconds), (self._problem, solver))


def _checked(options: Options) -> Options:
    if options.best or options.solver not in (None, "cpsat"):
        raise InputError("a Model is solved exactly, by CP-SAT; use csp.solve for anything else")
    return options
