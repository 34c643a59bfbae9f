"""Find poses for tiles whose cells are given, so that as few seams as can be are broken."""

from contextlib import suppress
from dataclasses import replace

from ortools.sat.python.cp_model import LinearExprT

from csp.base.errors import StuckError
from csp.base.grid import Cell, Layout
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.tiles import Look
from csp.jigsaw.rules.form import Rule
from csp.jigsaw.solvers.best.neighbourhood import mismatch_cost
from csp.jigsaw.solvers.cpsat.cells import OneHot, formulate
from csp.jigsaw.solvers.cpsat.runner import Runner, Solution
from csp.jigsaw.solvers.cpsat.variables import Cells

# Deterministic seconds. A few misplaced tiles take far less; a shuffled 12x12 is not done in 20.
EFFORT = 1.0


def best_poses(
    problem: Problem, looks: dict[Cell, list[Look]], placed: set[Cell], watch: Watch
) -> Layout:
    """Under the rules, if they can hold. Only the seams between `placed` cells count.

    If some poses break no seam, they are found. If none do, the search for the best is short.
    """
    problem = replace(problem, match_seams=False, own=None)
    allowed = {cell: problem.allowed_of(cell, each) or each for cell, each in looks.items()}
    tries = [(problem, looks)] if len(placed) == len(looks) else []
    tries.append((replace(problem.unruled(), defaults=_settings(problem)), allowed))
    for each, candidates in tries:
        model = formulate(Cells(each, candidates, {}, watch), OneHot())
        seams = [seam for seam in each.seams if seam.first in placed and seam.second in placed]
        if found := _cheapest(model, mismatch_cost(model, seams), watch):
            return model.decode(found.values)
    raise AssertionError("with no rules, any poses are a solution")


def _cheapest(model: Cells, cost: LinearExprT, watch: Watch) -> Solution | None:
    runner = Runner.tuned(None, None, num_workers=1)
    faultless = model.cp.clone()
    faultless.add(cost == 0)
    if found := runner.first(faultless, watch):
        return found
    if found := runner.first(model.cp, watch):
        model.cp.minimize(cost)
        brief = runner.but(optimize_with_core=True, max_deterministic_time=EFFORT)
        with suppress(StuckError):
            for better in brief.solutions(model.cp, watch):
                found = better
    return found


def _settings(problem: Problem) -> tuple[Rule, ...]:
    return tuple(rule for rule in problem.defaults if rule.form.is_setting)
