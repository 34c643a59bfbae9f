"""Free some cells of a layout, and let CP-SAT lay them again as well as it can."""

from collections.abc import Collection, Generator
from contextlib import closing

from ortools.sat.python.cp_model import LinearExpr, LinearExprT

from csp import limits
from csp.errors import InputError
from csp.grid import Cell, Seam
from csp.jigsaw.best.score import Arrangement, difference
from csp.jigsaw.cpsat.encodings import label_literals
from csp.jigsaw.cpsat.formulation import Formulation, size_of
from csp.jigsaw.cpsat.own import Constrain
from csp.jigsaw.cpsat.solver import CpSat
from csp.jigsaw.problem import Problem
from csp.watch import Watch

MOST_SPARES = 40  # offered to a neighbourhood that is not the whole board


def neighbourhood(
    problem: Problem,
    laid: Arrangement,
    free: Collection[Cell],
    cpsat: CpSat,
    constrain: Constrain | None,
    watch: Watch,
) -> Formulation:
    """A model in which the free cells share their tiles and the spares, and all rules hold."""
    puzzle, on_board = problem.puzzle, {look.tile for look in laid.values()}
    named = {tile for rule in problem.all_rules for tile in rule.tiles}
    spares = sorted(puzzle.by_id.keys() - on_board, key=lambda tile: (tile not in named, tile))
    if len(free) < len(laid):
        del spares[len(named) + MOST_SPARES :]
    tiles = [laid[cell].tile for cell in sorted(free)] + spares
    looks = [look for tile in tiles for look in puzzle.looks_of[tile]]
    limits.CANDIDATES.check(len(free) * len(looks) // 4)  # rules seldom leave fewer than that
    candidates = {
        cell: problem.allowed_of(cell, looks if cell in free else [laid[cell]])
        for cell in watch.each(problem.board.cells())
    }
    model = Formulation(problem, candidates, {}, cpsat.encoding, watch)
    if constrain:
        with watch.enforced():
            constrain(model)
        if model.cp.has_objective():
            raise InputError("--best has its own objective, so own constraints cannot set one")
    watch.figures["model"] = size_of(model)
    return model


def minimise_mismatches(
    model: Formulation, problem: Problem, laid: Arrangement, free: Collection[Cell]
) -> None:
    """Seams first, then pixels; starting from the layout in hand."""
    seams = [seam for seam in problem.seams if seam.first in free or seam.second in free]
    weight = len(seams) * problem.puzzle.tile_size + 1
    model.cp.minimize(LinearExpr.sum([_cost(model, problem, seam, weight) for seam in seams]))
    model.cp.clear_hints()  # type: ignore[no-untyped-call]
    for cell in sorted(free):
        for look, literal in model.literals(cell).items():
            model.cp.add_hint(literal, look is laid[cell])


def arrangements(
    model: Formulation, problem: Problem, cpsat: CpSat, effort: float | None, watch: Watch
) -> Generator[Arrangement]:
    """Ever better solutions. If `effort` runs out before the best is proved, StuckError follows."""
    watch.enter("solve")
    runner = cpsat.runner if effort is None else cpsat.runner.but(max_deterministic_time=effort)
    with closing(runner.solutions(model.cp, watch)) as solutions:
        for solution in solutions:
            yield problem.puzzle.arranged(model.decode(solution.values))


def _cost(model: Formulation, problem: Problem, seam: Seam, weight: int) -> LinearExprT:
    """`weight` if the seam is mismatched, and one more for each pixel that then differs."""
    cp = model.cp
    for cell, _ in seam.ends:
        model.literals(cell)
    one, other = sorted((label_literals(model, *end) for end in seam.ends), key=len)
    if len(one) == 1:  # against a known label, each choice has a known cost
        pixels = [difference(problem, min(one), label) for label in other]
        return LinearExpr.weighted_sum(list(other.values()), [n and n + weight for n in pixels])

    meets = []
    for label, shown in one.items():
        if answers := [x for k, x in other.items() if not difference(problem, label, k)]:
            meets.append(meet := cp.new_bool_var(""))
            cp.add_implication(meet, shown)
            cp.add_bool_or([~meet, *answers])
    broken = cp.new_bool_var("")
    cp.add_exactly_one([broken, *meets])
    if problem.puzzle.kind == "pieces":
        return (weight + 1) * broken

    differs = [cp.new_bool_var("") for _ in range(problem.puzzle.tile_size)]
    for bit, differ in enumerate(differs):
        a, b = (sum(x for label, x in side.items() if label >> bit & 1) for side in (one, other))
        cp.add(differ >= a - b).only_enforce_if(broken)
        cp.add(differ >= b - a).only_enforce_if(broken)
    cp.add_bool_or([~broken, *differs])
    return weight * broken + LinearExpr.sum(differs)
