"""Build the CP-SAT model that a solve would build, for `csp.Model` and `csp export`."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from csp.base.watch import Watch
from csp.jobs.boards import choose_board
from csp.jobs.dispatch import Dispatcher
from csp.jobs.request import Request

if TYPE_CHECKING:
    from csp.cpsat.formulation import Formulation


def model_for(request: Request, watch: Watch, match_seams: bool = True) -> Formulation:
    """The model, unsolved. With `match_seams` false, it allows seams to mismatch."""
    problem = request.problem_on(choose_board(request, watch).board)
    problem = replace(problem, match_seams=match_seams)
    if problem.why_judged:
        raise problem.why_judged.refused("a csp.Model or an export")
    dispatcher = Dispatcher(replace(request.options, solver="cpsat"))
    strategy = dispatcher.strategy(problem, watch)
    for warning in strategy.warnings:
        watch.warn(warning)
    return dispatcher.cpsat(strategy, watch).model(problem, watch)
