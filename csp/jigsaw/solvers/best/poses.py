"""Find poses for tiles whose cells are given, so that as few seams as can be are broken."""

from contextlib import suppress
from dataclasses import replace

from csp.base.errors import StuckError
from csp.base.grid import Cell, Layout, Seam
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.puzzle.tiles import Look
from csp.jigsaw.solvers.best.neighbourhood import mismatch_cost
from csp.jigsaw.solvers.cpsat.cells import ONE_HOT, formulate
from csp.jigsaw.solvers.cpsat.runner import Runner
from csp.jigsaw.solvers.cpsat.variables import Cells

EFFORT = 0.2  # deterministic seconds; a shuffled 12x12 is proved in a tenth of it
# Which pixels differ tells something of a few damaged seams. Weighing many takes seconds.
MOST_WEIGHED_SEAMS = 12


def best_poses(
    problem: Problem, looks: dict[Cell, list[Look]], placed: set[Cell], watch: Watch
) -> Layout:
    """Under the rules, if they can hold. Only the seams between `placed` cells count."""
    problem = replace(problem, match_seams=False, own=None, own_encoding=None)
    settings = tuple(rule for rule in problem.all_rules if rule.form.is_setting)
    allowed = {cell: problem.allowed_of(cell, each) or each for cell, each in looks.items()}
    tries = [(problem, looks)] if len(placed) == len(looks) and not problem.judged else []
    tries.append((replace(problem, rules=settings, defaults=()), allowed))
    seams = [seam for seam in problem.seams if seam.first in placed and seam.second in placed]
    hopeless = [seam for seam in seams if not _can_match(problem, seam, looks)]
    weighed = hopeless if len(hopeless) <= MOST_WEIGHED_SEAMS else []
    runner = Runner.tuned(None, None, num_workers=1, cp_model_presolve=False)
    for each, candidates in tries:
        model = formulate(Cells(each, candidates, {}, watch), ONE_HOT)
        if found := runner.first(model.cp, watch):
            model.cp.minimize(mismatch_cost(model, seams, weighed))
            brief = runner.with_overrides(optimize_with_core=True, max_deterministic_time=EFFORT)
            with suppress(StuckError):
                for better in brief.solutions(model.cp, watch):
                    found = better
            return model.decode(found.values)
    raise AssertionError("with no rules, any poses are a solution")


def _can_match(problem: Problem, seam: Seam, looks: dict[Cell, list[Look]]) -> bool:
    one, other = ({look.sides[side] for look in looks[cell]} for cell, side in seam.ends)
    return any(not problem.fit.misfit(a, b) for a in one for b in other)
