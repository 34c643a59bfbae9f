"""Find poses for tiles whose cells are given, so that as few seams as can be are broken."""

from dataclasses import replace

from csp.base.grid import Cell
from csp.base.watch import Watch
from csp.jigsaw.puzzle.problem import Problem
from csp.jigsaw.puzzle.rule import Rule
from csp.jigsaw.puzzle.tiles import Look
from csp.jigsaw.solvers.best.neighbourhood import mismatch_cost
from csp.jigsaw.solvers.best.score import Arrangement
from csp.jigsaw.solvers.cpsat.cells import OneHot, formulate
from csp.jigsaw.solvers.cpsat.runner import Runner
from csp.jigsaw.solvers.cpsat.variables import Cells

EFFORT = 20.0  # deterministic seconds; a valid 32x32 takes under one


def best_poses(
    problem: Problem, looks: dict[Cell, list[Look]], placed: set[Cell], watch: Watch
) -> Arrangement:
    """Under the rules, if they can hold. Only the seams between `placed` cells count."""
    problem = replace(problem, match_seams=False, own=None)
    allowed = {cell: problem.allowed_of(cell, each) or each for cell, each in looks.items()}
    tries = [(problem, looks)] if len(placed) == len(looks) else []
    tries.append((replace(problem.unruled(), defaults=_settings(problem)), allowed))
    runner = Runner.tuned(None, None, num_workers=1, optimize_with_core=True)
    for each, candidates in tries:
        model = formulate(Cells(each, candidates, {}, watch), OneHot())
        seams = [seam for seam in each.seams if seam.first in placed and seam.second in placed]
        model.cp.minimize(mismatch_cost(model, seams))
        if found := list(runner.but(max_deterministic_time=EFFORT).solutions(model.cp, watch)):
            return problem.puzzle.arranged(model.decode(found[-1].values))
    raise AssertionError("with no rules, any poses are a solution")


def _settings(problem: Problem) -> tuple[Rule, ...]:
    return tuple(rule for rule in problem.defaults if rule.form.is_setting)
