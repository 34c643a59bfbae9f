"""From a problem to a model: prune, make the variables, and post the constraints."""

from collections.abc import Iterable
from functools import partial
from random import Random
from typing import TypeVar

from csp.base.watch import Watch
from csp.cpsat import cells, joins
from csp.cpsat.cells_variables import CellModel
from csp.cpsat.formulation import Formulation
from csp.cpsat.joins_variables import JoinsModel
from csp.cpsat.prune.steps import Pruner, on_closed_blocks, with_one_pose_fixed
from csp.jigsaw.answer import Strategy
from csp.jigsaw.graph import edges_of
from csp.jigsaw.problem import Problem

T = TypeVar("T")


def constraint_names(encoding: str) -> list[str]:
    """The constraint names that `--without` takes. Every encoding but `joins` is a cell model."""
    constraints = joins.CONSTRAINTS if encoding == "joins" else cells.constraints(cells.ONE_HOT)
    return [constraint.__name__ for constraint in constraints]


def build(
    problem: Problem, strategy: Strategy, pruner: Pruner, seed: int, watch: Watch
) -> Formulation:
    model: Formulation
    if strategy.encoding != "joins" or problem.own_encoding:
        model = _on_cells(problem, strategy, pruner, seed, watch)
    elif problem.match_seams:
        model = on_edges(problem, pruner, seed, watch)
        if strategy.branching == "first cell":
            model.branch_on_the_first_cell()
    else:  # seams need not match, so the model only assigns tiles to cells and needs no edges
        unjoined = JoinsModel(
            problem,
            edges=[],
            looks=problem.puzzle.looks_of,
            pins={},
            candidates=partial(pruner.candidates, problem, watch),
            watch=watch,
        )
        model = joins.formulate(unjoined)
    model.encoding = strategy.encoding
    model.seed = seed
    return model


def on_edges(problem: Problem, pruner: Pruner, seed: int, watch: Watch) -> JoinsModel:
    """Build the `joins` model, after running the pruning steps that apply to it."""
    adjacency = pruner.adjacency(problem, watch)
    watch.enter("prune")
    edges = edges_of(adjacency.graph)
    looks = problem.puzzle.looks_of
    pins = {}
    edges_left = watch.figures["pruning"] = {}  # for `--stats`; only `blocks` removes edges
    if "blocks" in pruner.steps and problem.match_seams:
        edges = on_closed_blocks(problem, adjacency, edges)
        edges_left["blocks"] = len(edges)
    if "rules" in pruner.steps and problem.may_prune_by_rules:
        pins = {tile: cell for cell, tile in problem.pinned.items()}
        edges_left["rules"] = len(edges)
    if "anchor" in pruner.steps:
        looks = with_one_pose_fixed(problem, adjacency)
        edges_left["anchor"] = len(edges)

    watch.enter("build")
    if seed:
        random = Random(seed)
        edges = _shuffled(edges, random)
        looks = dict(_shuffled(looks.items(), random))
    # These candidates keep every image: `anchor` breaks symmetry on `looks`, and breaking it on the
    # cells too could lose layouts.
    candidates = partial(pruner.with_all_images, problem, watch)
    return joins.formulate(JoinsModel(problem, edges, looks, pins, candidates, watch))


def _on_cells(
    problem: Problem, strategy: Strategy, pruner: Pruner, seed: int, watch: Watch
) -> CellModel:
    encoder = problem.own_encoding or cells.ENCODERS[strategy.encoding]
    candidates = pruner.candidates(problem, watch)
    partners = pruner.adjacency(problem, watch).partners if problem.match_seams else {}

    watch.enter("build")
    if seed:
        random = Random(seed)
        candidates = {cell: _shuffled(looks, random) for cell, looks in candidates.items()}
    # Twins can share variables only under one-hot's `each_tile_once`, which counts a kind's uses.
    merges_twins = encoder is cells.ONE_HOT and "each_tile_once" not in problem.left_out
    twins = problem.twins if merges_twins else None
    model = cells.formulate(CellModel(problem, candidates, partners, watch, twins), encoder)
    if strategy.branching == "growing square":
        cells.branch_from_a_corner(model)

    if model.open_choices() <= 0:
        if not problem.own_constraints:  # those may add variables of their own
            watch.figures["nothing_to_decide"] = True
        if problem.own_encoding:
            watch.warn(f"pruning left {encoder.name} nothing to decide; test it with prune=False")
        elif problem.left_out:
            watch.warn(
                "pruning left CP-SAT nothing to decide; to see what --without does, add --no-prune"
            )
    return model


def _shuffled(items: Iterable[T], random: Random) -> list[T]:
    """A shuffled copy. Our seed reorders the variables, since CP-SAT's own has no effect here."""
    shuffled = list(items)
    random.shuffle(shuffled)
    return shuffled
