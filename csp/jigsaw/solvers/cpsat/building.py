"""Choose the model for a problem, prune for it, and build it."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from csp.base.lazy import load
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune import edges as edge_steps
from csp.jigsaw.prune.steps import Pruner
from csp.jigsaw.puzzle.graph import edges_of
from csp.jigsaw.puzzle.tiles import shape_of
from csp.jigsaw.solvers.cpsat import cells, joins
from csp.jigsaw.solvers.cpsat.encoding import Encoding
from csp.jigsaw.solvers.cpsat.formulation import Formulation
from csp.jigsaw.solvers.cpsat.placements import Placements
from csp.jigsaw.solvers.cpsat.variables import Cells
from csp.jigsaw.solvers.table import ENCODINGS

# A clean board has under 2 edges a tile, and a torus 2. Tiles with random 10-pixel edges have 4,
# and there the cell model is ten times as fast.
SPARSE = 2.5
SPARSE_WITH_NO_CORNER = 5  # where nothing can grow from a corner, the cell model is far slower
HUGE = 1_600  # tiles, a 40x40; past it `joins` takes seconds longer than the pruned cell model
# The share of tiles that have a twin. Our cell order wins at 0.06, and CP-SAT's own from 0.3 up.
MANY_TWINS = 0.2


def default_encoding(problem: Problem, steps: Sequence[str] | None) -> str:
    if problem.own:
        return "onehot"
    if steps and not set(steps) <= set(edge_steps.STEPS):
        return "onehot"
    if not problem.fit.pixels or problem.fit.tolerance:
        return "onehot"
    tiles = problem.puzzle.tiles
    sides = Counter(shape_of(edge) for tile in tiles for edge in tile.edges)
    edges_a_tile = sum(n * (n - 1) // 2 for n in sides.values()) / len(tiles)
    if problem.wrap or problem.has_spares:
        return "joins" if edges_a_tile <= SPARSE_WITH_NO_CORNER else "onehot"
    if problem.match_seams and any(rule.form.asks_about_cells for rule in problem.all_rules):
        return "onehot"
    return "joins" if edges_a_tile <= SPARSE and len(tiles) <= HUGE else "onehot"


def build(problem: Problem, encoding: str | Encoding, pruner: Pruner, watch: Watch) -> Formulation:
    chosen: Any = load(ENCODINGS[encoding]) if isinstance(encoding, str) else encoding
    if chosen is joins.formulate:
        return _on_edges(problem, pruner, watch)
    model = _on_cells(problem, chosen() if isinstance(encoding, str) else chosen, pruner, watch)
    if model.open_choices() <= 0 and not problem.own:
        watch.figures["nothing_to_decide"] = True
    if model.open_choices() <= 0 and not isinstance(encoding, str):
        watch.warn(f"pruning left {encoding.name} nothing to decide; test it with prune=False")
    return model


def _on_cells(problem: Problem, encoding: Encoding, pruner: Pruner, watch: Watch) -> Cells:
    candidates = pruner.candidates(problem, watch)
    partners = pruner.adjacency(problem, watch).partners if problem.match_seams else {}
    watch.enter("build")
    twins = problem.twins if type(encoding) is cells.OneHot else None
    model = cells.formulate(Cells(problem, candidates, partners, watch, twins), encoding)
    has_many_twins = len(model.twins.kind_of) > MANY_TWINS * len(problem.puzzle.tiles)
    if not (problem.fit.pixels or has_many_twins or problem.own or problem.has_goals):
        cells.branch_from_a_corner(model)
    return model


def _on_edges(problem: Problem, pruner: Pruner, watch: Watch) -> Placements:
    if problem.match_seams:
        model = placements(problem, pruner, watch)
    else:
        model = Placements(
            problem,
            [],
            problem.puzzle.looks_of,
            {},
            lambda: pruner.candidates(problem, watch),
            watch,
        )
    joins.formulate(model)
    if problem.has_spares and problem.match_seams and not (problem.own or problem.has_goals):
        model.branch_on_the_first_cell()
    return model


def placements(problem: Problem, pruner: Pruner, watch: Watch) -> Placements:
    """The variables for `joins`, after the pruning steps that it has."""
    adjacency = pruner.adjacency(problem, watch)
    watch.enter("prune")
    edges, looks, left = edges_of(adjacency.graph), problem.puzzle.looks_of, {}
    pins = {}
    if "blocks" in pruner.steps and problem.match_seams:
        edges = edge_steps.on_closed_blocks(problem, adjacency, edges)
        left["blocks"] = len(edges)
    if "rules" in pruner.steps and not problem.own:  # an explanation cannot undo pruning
        pins, left["rules"] = {tile: cell for cell, tile in problem.pinned.items()}, len(edges)
    if "anchor" in pruner.steps:
        looks, left["anchor"] = edge_steps.anchored(problem, adjacency), len(edges)
    watch.figures["pruning"] = left
    watch.enter("build")
    # The anchor above has broken the symmetry already, so cells must keep every image.
    return Placements(problem, edges, looks, pins, lambda: pruner.unanchored(problem, watch), watch)
