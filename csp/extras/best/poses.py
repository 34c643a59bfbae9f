"""Choose poses for tiles whose cells are given, so that as few seams as possible are mismatched.

`jobs/completion.py` uses this to complete a user's layout that leaves poses out.
"""

from contextlib import suppress
from dataclasses import replace

from csp.base.errors import StuckError
from csp.base.grid import Cell, Layout, Seam
from csp.base.watch import Watch
from csp.cpsat.cells import ONE_HOT, formulate
from csp.cpsat.cells_variables import CellModel
from csp.cpsat.runner import Runner
from csp.extras.best.costs import mismatch_cost
from csp.jigsaw.problem import Problem
from csp.jigsaw.tiles import Look

EFFORT = 0.2  # deterministic seconds; a shuffled 12x12 is proved optimal in a tenth of that
# The objective also counts the differing pixels of seams that cannot match, if there are at most
# this many. The count helps to pose tiles at a few damaged seams, but takes seconds for many.
MOST_WEIGHED_SEAMS = 12


def best_poses(
    problem: Problem, looks: dict[Cell, list[Look]], placed: set[Cell], watch: Watch
) -> Layout:
    """Choose one of its `looks` for each cell. Only the seams between `placed` cells count."""
    problem = replace(problem.as_we_model_it(), match_seams=False, own_constraints=None)
    seams = [seam for seam in problem.seams if seam.first in placed and seam.second in placed]

    # First try to obey all the rules. That needs a full layout, and rules that CP-SAT can model.
    is_full = len(placed) == len(looks)
    if is_full and not problem.why_judged:
        layout = _fewest_broken(problem, looks, seams, _hopeless(problem, seams, looks), watch)
        if layout:
            return layout

    # Otherwise obey only the local rules, and ignore even those in a cell where they allow no look.
    # The settings stay, since they define what a seam is and when it fits.
    allowed = {
        cell: problem.allowed_of(cell, choices) or choices for cell, choices in looks.items()
    }
    settings = tuple(rule for rule in problem.all_rules if rule.form.is_setting)
    without_rules = replace(problem, rules=settings, defaults=())
    layout = _fewest_broken(without_rules, allowed, seams, _hopeless(problem, seams, looks), watch)
    assert layout, "with no rules, any poses are a solution"
    return layout


def _fewest_broken(
    problem: Problem,
    looks: dict[Cell, list[Look]],
    seams: list[Seam],
    hopeless: list[Seam],
    watch: Watch,
) -> Layout | None:
    """The layout with the fewest mismatches that a brief solve finds; None if it is infeasible."""
    model = formulate(CellModel(problem, looks, partners={}, watch=watch), ONE_HOT)
    runner = Runner.tuned(num_workers=1, cp_model_presolve=False)
    best = runner.first(model.cp, watch)
    if best is None:
        return None
    by_pixel = hopeless if len(hopeless) <= MOST_WEIGHED_SEAMS else []
    model.cp.minimize(mismatch_cost(model, seams, by_pixel))
    brief = runner.with_overrides(optimize_with_core=True, max_deterministic_time=EFFORT)
    with suppress(StuckError):
        for better in brief.solutions(model.cp, watch):
            best = better
    return model.decode(best.values)


def _hopeless(problem: Problem, seams: list[Seam], looks: dict[Cell, list[Look]]) -> list[Seam]:
    """The seams that are broken whatever the poses."""

    def can_match(seam: Seam) -> bool:
        (cell, side), (other, facing) = seam.ends
        here = {look.sides[side] for look in looks[cell]}
        there = {look.sides[facing] for look in looks[other]}
        return any(not problem.fit.misfit(label, across) for label in here for across in there)

    return [seam for seam in seams if not can_match(seam)]
