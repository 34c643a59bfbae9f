"""The pruning steps that `--prune` names, and the facts that they draw from the adjacency graph.

For the cell model, the functions in `STEPS` drop candidates from cells. The steps of `joins`, which
drop edges and poses, are in `edges.py`.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from csp.base import limits
from csp.base.grid import AS_GIVEN, EAST, NORTH, OPPOSITE, SIDES, SOUTH, WEST, Pose
from csp.base.watch import Watch, Work
from csp.cpsat.prune.arcs import Candidates, consistent, meeting
from csp.cpsat.prune.blocks import Array, Blocks, Pairs, closed_blocks, fitting_pairs
from csp.cpsat.prune.chains import looks_by_cell
from csp.cpsat.prune.corner import grown, with_images
from csp.jigsaw.graph import Edge, Partners, adjacency_graph, edges_of, partners
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import SymmetryBreaker
from csp.jigsaw.tiles import Look

MOST_ENTRIES = 4_000_000  # the most domain values given to arc consistency; this many take seconds
DENSE = 30  # graph edges per tile side; above this, nearly any four looks form a block
# With more blocks than the looser of these two limits, they prune the cells by less than they cost.
MOST_FALSE_BLOCKS = 60_000  # in excess of one for each look, which is about how many are true
MOST_BLOCKS_PER_LOOK = 8  # a 40x40 with random 10-pixel sides has 6

Idle = dict[str, str]  # for each step that could not run, the reason

NO_SYMMETRY = (AS_GIVEN,)
_CORNER_DID_IT = "the step corner has done its work"
TOO_MANY_BLOCKS = "this board has no blocks, or too many form by chance"
_UNPRUNED_CANDIDATES = limits.CANDIDATES._replace(advice="leave pruning on")


class Adjacency:
    """A problem's adjacency graph, and the facts that the pruning steps draw from it.

    Each fact is computed lazily and cached. The facts ignore the user's rules, except for settings,
    so solves under different rules can share them, as when a set of conflicting rules is minimised.
    """

    def __init__(self, problem: Problem, watch: Watch) -> None:
        watch.enter("graph")
        self.problem = problem.without_users_rules()
        self.watch = watch
        self.graph = adjacency_graph(problem.puzzle, problem.fit, watch)
        self._edge_count = self.graph.number_of_edges()
        watch.figures["graph"] = {"tiles": len(self.graph), "edges": self._edge_count}

    @cached_property
    def partners(self) -> Partners:
        """For each label, the labels that it may meet across a seam."""
        problem = self.problem
        found = partners(self.graph, problem.puzzle, self.watch)
        tiles_meet_themselves = problem.wrap and min(problem.board) == 1
        if tiles_meet_themselves:
            self._add_partners_within_tiles(found)
        return found

    @cached_property
    def from_a_corner(self) -> Candidates | None:
        """Candidates that cover one image of every layout; None if `corner.py` does not apply."""
        return grown(self.problem, self.partners, self.watch)

    @cached_property
    def from_any_corner(self) -> Candidates | None:
        """Candidates that cover all images of every layout; None if `corner.py` does not apply."""
        if self.from_a_corner is None:
            return None
        return with_images(self.problem, self.from_a_corner, self.watch)

    @cached_property
    def one_way_edges(self) -> list[Edge]:
        """The graph's edges, in which one that goes `either` way stands once for each way."""
        return [one_way for edge in edges_of(self.graph) for one_way in edge.each_way()]

    @cached_property
    def blocks(self) -> Blocks | None:
        """All the puzzle's blocks, unless they are too many to say what a cell can hold."""
        looks = len(self.problem.puzzle.looks)
        return self.blocks_up_to(max(looks + MOST_FALSE_BLOCKS, looks * MOST_BLOCKS_PER_LOOK))

    def blocks_up_to(self, most: int) -> Blocks | None:
        """All the puzzle's blocks; None on a board of one cell, or if there are too many."""
        puzzle, board = self.problem.puzzle, self.problem.board
        is_dense = self._edge_count > DENSE * len(SIDES) * len(puzzle.tiles)
        if board.area == 1 or is_dense:
            return None
        east, south = self._allowed_pairs(EAST), self._allowed_pairs(SOUTH)
        return closed_blocks(east, south, puzzle, board, most, self.watch)

    @cached_property
    def in_blocks(self) -> Candidates | None:
        """The looks that some block can put in each cell; None without `blocks`, or if too many."""
        if self.blocks is None:
            return None
        found = looks_by_cell(self.blocks, self.problem.board, MOST_ENTRIES, self.watch)
        if found is None:
            return None
        looks = self.problem.puzzle.looks
        candidates = {}
        for cell, positions in found.items():
            candidates[cell] = [looks[position] for position in positions.tolist()]
        return candidates

    def _add_partners_within_tiles(self, found: Partners) -> None:
        """On a torus one cell thick, a tile meets its own far side. The graph has no such edge."""
        for look in self.problem.puzzle.looks:
            for side in (NORTH, WEST):
                near = look.sides[side]
                far = look.sides[OPPOSITE[side]]
                if self.problem.fit.misfit(near, far) == 0:
                    found.setdefault(near, set()).add(far)

    def _allowed_pairs(self, side: int) -> Pairs:
        """The pairs that fit, and that the default rules allow, with the second look on `side`."""
        pairs = fitting_pairs(self.one_way_edges, self.problem.puzzle, side)
        if not self.problem.defaults:
            return pairs
        as_first = self._allowed_with_a_neighbour(side)
        as_second = self._allowed_with_a_neighbour(OPPOSITE[side])
        return pairs.only(as_first[pairs.first] & as_second[pairs.second])

    def _allowed_with_a_neighbour(self, side: int) -> Array:
        """For each look, whether it is allowed in some cell that has a neighbour on `side`."""
        looks: set[Look] = set()
        for cell in self.problem.zones.values():  # one cell stands for each zone
            is_on_rim = self.problem.board.rim(cell)[side]
            if not is_on_rim:
                looks.update(self.problem.allowed(cell))
        return np.array([look in looks for look in self.problem.puzzle.looks])


def adjacency_of(problem: Problem, known: dict[Hashable, Adjacency], watch: Watch) -> Adjacency:
    """The problem's graph, which is built only if it is not among the `known` ones."""
    key = problem.board, problem.fit, problem.wrap
    if key not in known:
        known[key] = Adjacency(problem, watch)
    known[key].watch = watch  # a known one has an earlier solve's deadline
    return known[key]


def size(candidates: Candidates) -> int:
    """How many candidates all the cells have together."""
    return sum(len(looks) for looks in candidates.values())


# The steps of the cell model.


def pruned_candidates(
    problem: Problem,
    adjacency: Adjacency | None,
    steps: Sequence[str],
    watch: Watch,
    idle: Idle,
    keeps_images: bool = False,
) -> Candidates:
    """Each cell's candidates. They cover one image of every layout, or with `keeps_images` all."""
    idle.update(barred(problem, steps))
    if not problem.may_prune_by_rules:
        problem = problem.without_users_rules()
    everything = dict.fromkeys(problem.board.cells(), problem.puzzle.looks)
    if not steps:
        _UNPRUNED_CANDIDATES.check(size(everything))
    if adjacency is None or not problem.match_seams:  # then the graph rules nothing out
        return _allowed(problem, everything, watch) if "rules" in steps else everything

    watch.enter("prune")
    pruning = _Pruning(everything, NO_SYMMETRY if keeps_images else problem.symmetries)
    left = {}
    for name in steps:
        try:
            pruning = STEPS[name](problem, adjacency, pruning)
        except _CannotRunError as error:
            idle.setdefault(name, str(error))
        left[name] = size(pruning.candidates)
    if not keeps_images:
        watch.figures["pruning"] = left
    return pruning.candidates


def barred(problem: Problem, steps: Sequence[str]) -> Idle:
    """The steps that cannot run on this problem, whatever its tiles are."""
    barred = {}
    if not problem.match_seams:
        barred = dict.fromkeys(("corner", "blocks", "arcs"), "seams need not match")
    if problem.symmetries == NO_SYMMETRY:
        barred["anchor"] = "a rule, a start or your own code may tell a layout from its images"
    if not problem.may_prune_by_rules:
        barred["rules"] = "under own constraints, rules must stay in the model"
    return {step: why for step, why in barred.items() if step in steps}


class _CannotRunError(Exception):
    """A step does not apply to these tiles. The message says why."""


class _Pruning(NamedTuple):
    """What one step hands on to the next."""

    candidates: Candidates
    symmetries: tuple[Pose, ...]  # the symmetries that are not yet broken
    is_grown: bool = False  # whether the candidates were grown from a corner


def _grow_from_a_corner(problem: Problem, adjacency: Adjacency, before: _Pruning) -> _Pruning:
    """Grow the candidates outward from a corner tile, if `corner.py` applies to the puzzle.

    Putting that tile at the top left breaks all the board's symmetries. So if only some may be
    broken, or none, the images of the grown candidates are kept too.
    """
    breaks_all = before.symmetries == problem.board.symmetries
    grown = adjacency.from_a_corner if breaks_all else adjacency.from_any_corner
    if grown is None:
        raise _CannotRunError("no tile is sure to lie in a corner, or chance matches multiply")
    return _Pruning(grown, NO_SYMMETRY if breaks_all else before.symmetries, is_grown=True)


def _keep_closed_blocks(problem: Problem, adjacency: Adjacency, before: _Pruning) -> _Pruning:
    """Keep the looks that some block can put in each cell."""
    if before.is_grown:
        raise _CannotRunError(_CORNER_DID_IT)
    if adjacency.in_blocks is None:
        raise _CannotRunError(TOO_MANY_BLOCKS)
    return before._replace(candidates=adjacency.in_blocks)


def _apply_local_rules(problem: Problem, adjacency: Adjacency, before: _Pruning) -> _Pruning:
    if not problem.all_rules:
        return before
    return before._replace(candidates=_allowed(problem, before.candidates, adjacency.watch))


def _allowed(problem: Problem, candidates: Candidates, watch: Watch) -> Candidates:
    allowed = {}
    for cell, looks in watch.ticking(candidates.items()):
        if looks is problem.puzzle.looks:  # the full domain, whose answer the problem caches
            allowed[cell] = problem.allowed(cell)
        else:
            allowed[cell] = problem.allowed_of(cell, looks)
    return allowed


def _break_symmetry(problem: Problem, adjacency: Adjacency, before: _Pruning) -> _Pruning:
    """Break symmetry on the tile that has the fewest candidates. A count adds the images back."""
    if before.symmetries == NO_SYMMETRY:
        raise _CannotRunError(_CORNER_DID_IT)  # `barred` has any other reason
    _refuse_if_vast(before.candidates)
    candidate_counts = Counter(look.tile for looks in before.candidates.values() for look in looks)
    tiles = sorted(candidate_counts, key=lambda tile: candidate_counts[tile])
    breaker = SymmetryBreaker(tiles, problem.twins, problem.board, before.symmetries)
    kept = {
        cell: [look for look in looks if breaker.keeps(look, cell)]
        for cell, looks in before.candidates.items()
    }
    return _Pruning(kept, NO_SYMMETRY)


def _make_arcs_consistent(problem: Problem, adjacency: Adjacency, before: _Pruning) -> _Pruning:
    _refuse_if_vast(before.candidates)
    adjacency.watch.spend(Work.PRUNED_CANDIDATE * size(before.candidates))
    revise = partial(meeting, adjacency.partners)
    kept = consistent(before.candidates, revise, problem.board, adjacency.watch, problem.wrap)
    return before._replace(candidates=kept)


def _refuse_if_vast(candidates: Candidates) -> None:
    """Raise the model's size error early, if pruning would be slow and unlikely to avoid it."""
    if size(candidates) > MOST_ENTRIES:  # which is far above the model's limit, so the check raises
        limits.CANDIDATES.check(size(candidates))


STEPS: dict[str, Callable[[Problem, Adjacency, _Pruning], _Pruning]] = {
    "corner": _grow_from_a_corner,
    "blocks": _keep_closed_blocks,
    "rules": _apply_local_rules,
    "anchor": _break_symmetry,
    "arcs": _make_arcs_consistent,
}
