"""Prune for the model that a strategy names, and build it."""

from functools import partial

from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.edges import on_closed_blocks, with_one_pose_fixed
from csp.jigsaw.prune.steps import Pruner
from csp.jigsaw.puzzle.graph import edges_of
from csp.jigsaw.solvers.cpsat import cells, joins
from csp.jigsaw.solvers.cpsat.formulation import Formulation
from csp.jigsaw.solvers.cpsat.placements import Placements
from csp.jigsaw.solvers.cpsat.variables import Cells
from csp.jigsaw.solvers.interface import Strategy


def build(problem: Problem, strategy: Strategy, pruner: Pruner, watch: Watch) -> Formulation:
    if strategy.encoding != "joins" or problem.own_encoding:
        return _on_cells(problem, strategy, pruner, watch)
    if problem.match_seams:
        model = joins.formulate(placements(problem, pruner, watch))
    else:
        candidates, looks = partial(pruner.candidates, problem, watch), problem.puzzle.looks_of
        model = joins.formulate(Placements(problem, [], looks, {}, candidates, watch))
    if strategy.branching == "first cell":
        model.branch_on_the_first_cell()
    return model


def _on_cells(problem: Problem, strategy: Strategy, pruner: Pruner, watch: Watch) -> Cells:
    encoder = problem.own_encoding or cells.ENCODERS[strategy.encoding]
    candidates = pruner.candidates(problem, watch)
    partners = pruner.adjacency(problem, watch).partners if problem.match_seams else {}
    watch.enter("build")
    twins = problem.twins if encoder is cells.ONE_HOT else None
    model = cells.formulate(Cells(problem, candidates, partners, watch, twins), encoder)
    if strategy.branching == "growing square":
        cells.branch_from_a_corner(model)
    if model.open_choices() <= 0 and not problem.own:
        watch.figures["nothing_to_decide"] = True
    if model.open_choices() <= 0 and problem.own_encoding:
        watch.warn(f"pruning left {encoder.name} nothing to decide; test it with prune=False")
    return model


def placements(problem: Problem, pruner: Pruner, watch: Watch) -> Placements:
    """The variables for `joins`, after the pruning steps that it has."""
    adjacency = pruner.adjacency(problem, watch)
    watch.enter("prune")
    edges, looks, left = edges_of(adjacency.graph), problem.puzzle.looks_of, {}
    pins = {}
    if "blocks" in pruner.steps and problem.match_seams:
        edges = on_closed_blocks(problem, adjacency, edges)
        left["blocks"] = len(edges)
    if "rules" in pruner.steps and problem.may_prune_by_rules:
        pins, left["rules"] = {tile: cell for cell, tile in problem.pinned.items()}, len(edges)
    if "anchor" in pruner.steps:
        looks, left["anchor"] = with_one_pose_fixed(problem, adjacency), len(edges)
    watch.figures["pruning"] = left
    watch.enter("build")
    # Symmetry is broken already, so cells must keep every image.
    return Placements(
        problem, edges, looks, pins, lambda: pruner.with_all_images(problem, watch), watch
    )
