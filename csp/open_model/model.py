"""`csp.Model`: build a puzzle's model, let the user add to it, and solve it."""

from dataclasses import replace
from functools import partial
from typing import Unpack

from csp.base.errors import InputError, in_file, plural, printable
from csp.base.watch import Watch
from csp.cpsat.cells_variables import MONSTERS
from csp.cpsat.export import as_text
from csp.cpsat.formulation import Formulation
from csp.cpsat.settings import OwnCode
from csp.jigsaw.problem import OwnConstraints
from csp.jigsaw.tiles import Jigsaw
from csp.jobs.count import count
from csp.jobs.job import board_for_a_model, model_for
from csp.jobs.request import Request
from csp.jobs.solve import solve
from csp.open_model.hooks import request_with_hooks, title_of
from csp.open_model.members import ModelMembers
from csp.options import Keywords, Options, checked, updated, with_help_on
from csp.reading import Puzzle, as_jigsaw
from csp.result import Result
from csp.result.tallies import Count

# The keywords that shape the model, and those that only say how to run CP-SAT on it.
_SHAPING = ("size", "rules", "default_rules", "constraints", "pins", "encoding", "prune", "without")
_RUNNING = ("pattern", "time_limit", "seed", "params", "log")


class Model(ModelMembers):
    """A puzzle's CP-SAT model. Print it, add to `cp`, and then call `solve` or `count`.

    It has the same members as `csp.Board`, but they give OR-Tools' expressions, which Python's
    `and`, `or`, `if` and `in` cannot take. It breaks no symmetry, so every layout is a solution in
    every orientation.
    """

    @with_help_on(*_SHAPING, *_RUNNING, "start", "workers")
    def __init__(
        self, puzzle: Puzzle, *, match_seams: bool = True, **keywords: Unpack[Keywords]
    ) -> None:
        """Build the model of a `puzzle`. If `match_seams` is False, sides need not fit."""
        options = _for_a_model(checked(keywords))
        jigsaw = as_jigsaw(puzzle, "model")
        request = request_for(jigsaw, options)
        if request.own_constraints is None:
            # The user may add constraints later. Say so now, so that no symmetry is broken.
            request = replace(request, own_constraints=OwnConstraints(title_of(options), names=[]))
        must_match = match_seams is not False  # None means the default
        with in_file(jigsaw.name):
            # The time limit applies to solving the model, and not to building it.
            watch = Watch()
            options = replace(options, chosen=board_for_a_model(request, watch))
            formulation = model_for(replace(request, options=options), watch, must_match)
        formulation.users.open_users_group()  # constraints added from here on count as the user's
        super().__init__(formulation)
        self._options = options

    @with_help_on(*_RUNNING, "start", "workers")
    def solve(self, **keywords: Unpack[Keywords]) -> Result:
        """Give a `Result` with a layout; the best one, if there is an objective."""
        return solve(*self._job(keywords))

    @with_help_on(*_RUNNING)
    def count(
        self, *, limit: int | None = None, layouts: bool = False, **keywords: Unpack[Keywords]
    ) -> Count:
        """Give a `Count` of up to `limit` layouts; with `layouts`, it lists them too.

        Any objective is ignored. Solutions that differ only in helper variables count once.
        """
        return count(*self._job(keywords), limit, layouts)

    def __str__(self) -> str:
        """A summary of the model, and then every constraint in algebra."""
        return "\n".join(printable(line) for line in as_text(self._view))

    def __repr__(self) -> str:
        size = self._view.size()
        variables = plural(size["variables"], "variable")
        return f"<Model of {variables} and {plural(size['constraints'], 'constraint')}>"

    def _job(self, keywords: Keywords) -> tuple[Request, Watch]:
        """Prepare to solve or count this model. Refuse keywords that would change its shape."""
        formulation = self._view  # as `__init__` gave it to `ModelMembers`
        too_late = [name for name in _SHAPING if name in keywords]
        models_monsters = MONSTERS in formulation.ledger.families  # if so, the pattern is built in
        if "pattern" in keywords and models_monsters:
            too_late.append("pattern")
        if too_late:
            raise InputError(f"give {', '.join(too_late)} to csp.Model: the model is already built")
        options = _for_a_model(updated(self._options, keywords))
        own = OwnConstraints(title_of(options), formulation.users.names())
        watch = Watch(options.seconds)
        watch.warnings += formulation.watch.warnings
        return Request(formulation.puzzle, options, own, OwnCode(model=formulation)), watch


class _LentModel(Model):
    """Wraps a formulation that a job has built, to lend it to a user's constraints or encoding."""

    def __init__(self, options: Options, formulation: Formulation) -> None:
        ModelMembers.__init__(self, formulation)  # skips `Model.__init__`, which builds a model
        self._options = replace(options, best=False, solver=None, size=formulation.board)


def request_for(puzzle: Jigsaw, options: Options) -> Request:
    """Make a job's `Request`, with callbacks for the user's constraints and encoding, if any."""
    return request_with_hooks(puzzle, options, partial(_LentModel, options))


def _for_a_model(options: Options) -> Options:
    if options.best or options.solver not in (None, "cpsat"):
        raise InputError("a Model is solved exactly, by CP-SAT; use csp.solve for anything else")
    return options
