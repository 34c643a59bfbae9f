"""The three stages from a graph to a model: prune, make the variables, post the constraints.

Each stage has a branch for the `joins` model and one for the cell model. `solve.py` calls them.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from random import Random
from typing import NamedTuple, TypeVar

from csp.base.errors import LimitError
from csp.base.watch import Watch, Work
from csp.cpsat import cells, joins
from csp.cpsat.cells_variables import CellModel
from csp.cpsat.formulation import Formulation
from csp.cpsat.joins_variables import JoinsModel
from csp.cpsat.prune.arcs import Candidates
from csp.cpsat.prune.edges import MOST_BLOCKS, JoinsDomains, pruned_edges
from csp.cpsat.prune.steps import Adjacency, Idle, pruned_candidates, size
from csp.cpsat.settings import OwnCode, Settings
from csp.jigsaw.graph import Partners
from csp.jigsaw.problem import Aid, Problem
from csp.jigsaw.rules import builtin

T = TypeVar("T")


class CellDomains(NamedTuple):
    """What pruning leaves to the cell model."""

    candidates: Candidates
    partners: Partners
    breaks_symmetry: bool


Domains = JoinsDomains | CellDomains


def prune(problem: Problem, graph: Adjacency | None, settings: Settings, watch: Watch) -> Domains:
    """Run the pruning steps, and warn of each that the user named and that could not run."""
    domains: Domains
    idle: Idle = {}
    if settings.encoding == "joins" and not problem.own_encoding:
        domains = pruned_edges(problem, graph, settings.pruning, watch, idle)
    else:
        candidates = pruned_candidates(problem, graph, settings.pruning, watch, idle)
        ran = [step for step in settings.pruning if step not in idle and graph]
        is_cornered = "corner" in ran and problem.symmetries == problem.board.symmetries
        domains = CellDomains(
            candidates, graph.partners if graph else {}, is_cornered or "anchor" in ran
        )
    if settings.names_its_steps:
        for step, why in idle.items():
            watch.warn(f"the pruning step {step} did not run, because {why}")
    return domains


def make_variables(
    problem: Problem, domains: Domains, settings: Settings, watch: Watch
) -> Formulation:
    watch.enter("build")
    watch.spend(Work.MODEL_PART * _parts_of(domains))  # first, so that a small budget stops here
    if settings.seed:
        domains = _reordered(domains, Random(settings.seed))
    model: Formulation
    if isinstance(domains, JoinsDomains):
        model = JoinsModel(problem, domains, watch)
    else:
        # Twins can share variables only under one-hot's `each_tile_once`, which counts their uses.
        is_one_hot = settings.encoding == "onehot" and not problem.own_encoding
        merges_twins = is_one_hot and "each_tile_once" not in problem.left_out
        twins = problem.twins if merges_twins and Aid.TWINS not in problem.withheld else None
        model = CellModel(problem, domains.candidates, domains.partners, watch, twins)
        model.breaks_symmetry = domains.breaks_symmetry
    model.encoding = settings.encoding
    model.seed = settings.seed
    return model


def post_constraints(model: Formulation, settings: Settings, own_code: OwnCode) -> None:
    """Post the encoding's constraints, the rules, an order of branching and a user's additions."""
    problem = model.problem
    if isinstance(model, JoinsModel):
        model.add_constraints(joins.CONSTRAINTS)
        model.add_rules()
        if settings.branching:
            model.branch_on_one_tile()
    elif isinstance(model, CellModel):
        own_encoder = own_code.encoder if problem.own_encoding else None
        cells.formulate(model, own_encoder or cells.ENCODERS[settings.encoding])
        if settings.branching == "growing square":
            cells.branch_from_a_corner(model)
        if model.open_choices() <= 0:
            _note_that_nothing_is_left(problem, model.watch)
    if problem.own_constraints and own_code.constrain:
        own_code.constrain(model)


@contextmanager
def advising_joins(problem: Problem, graph: Adjacency | None, settings: Settings) -> Iterator[None]:
    """If the cell model is too large, say whether `joins` could be built whole in its place."""
    try:
        yield
    except LimitError as error:
        needs_cells = problem.own_encoding or problem.rules_of(builtin.most_monsters)
        is_for_joins = (
            problem.puzzle.has_pixels and settings.encoding != "joins" and not needs_cells
        )
        if is_for_joins and graph and graph.blocks_up_to(MOST_BLOCKS) is not None:
            raise LimitError(
                f"{error.cause}; with --encoding joins the model is small enough"
            ) from None
        raise


def constraint_names(encoding: str) -> list[str]:
    """The constraint names that `--without` takes. Every encoding but `joins` is a cell model."""
    constraints = joins.CONSTRAINTS if encoding == "joins" else cells.constraints(cells.ONE_HOT)
    return [constraint.__name__ for constraint in constraints]


def _parts_of(domains: Domains) -> int:
    """About how many variables and constraints the model will have."""
    if isinstance(domains, JoinsDomains):
        return 40 * len(domains.looks) + 18 * len(domains.edges) + 3 * len(domains.blocks or ())
    return 3 * size(domains.candidates)


def _note_that_nothing_is_left(problem: Problem, watch: Watch) -> None:
    if not problem.own_constraints:  # those may add variables of their own
        watch.figures["nothing_to_decide"] = True
    if problem.own_encoding:
        watch.warn(
            f"pruning left {problem.own_encoding} nothing to decide; test it with prune=False"
        )
    elif problem.left_out:
        watch.warn(
            "pruning left CP-SAT nothing to decide; to see what --without does, add --no-prune"
        )


def _reordered(domains: Domains, random: Random) -> Domains:
    """Our seed reorders the variables, since CP-SAT's own has no effect on these models."""
    if isinstance(domains, JoinsDomains):
        edges = _shuffled(domains.edges, random)
        return domains._replace(edges=edges, looks=dict(_shuffled(domains.looks.items(), random)))
    candidates = {cell: _shuffled(looks, random) for cell, looks in domains.candidates.items()}
    return domains._replace(candidates=candidates)


def _shuffled(items: Iterable[T], random: Random) -> list[T]:
    shuffled = list(items)
    random.shuffle(shuffled)
    return shuffled
