"""The pruning steps that `--prune` names, and the facts that they draw from the adjacency graph.

For the cell model, the functions in `STEPS` drop candidates from cells. For `joins`, the functions
at the end of this file drop edges and poses.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np

from csp.base import limits
from csp.base.grid import AS_GIVEN, EAST, NORTH, OPPOSITE, SIDES, SOUTH, WEST, Cell, Pose
from csp.base.watch import Watch
from csp.cpsat.prune.arcs import Candidates, consistent, meeting
from csp.cpsat.prune.blocks import Array, Blocks, closed_blocks, looks_by_cell
from csp.cpsat.prune.corner import grown, with_images
from csp.jigsaw.graph import (
    Edge,
    LookPair,
    Partners,
    adjacency_graph,
    edges_of,
    fitting_pairs,
    partners,
)
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import SymmetryBreaker
from csp.jigsaw.tiles import Look

MOST_ENTRIES = 4_000_000  # the most domain values given to arc consistency; this many take seconds
DENSE = 30  # graph edges per tile side; above this, nearly any four looks form a block

Idle = dict[str, str]  # for each step that could not run, the reason

NO_SYMMETRY = (AS_GIVEN,)
_CORNER_DID_IT = "the step corner has done its work"
_TOO_MANY_BLOCKS = "this board has no blocks, or too many form by chance"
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
    def blocks(self) -> Blocks | None:
        """All the puzzle's blocks; None on a board of one cell, or if they are too many to help."""
        puzzle = self.problem.puzzle
        board = self.problem.board
        is_dense = self._edge_count > DENSE * len(SIDES) * len(puzzle.tiles)
        if board.area == 1 or is_dense:
            return None
        pairs = fitting_pairs(self.graph, puzzle, self.watch)
        east = self._as_array(self._allowed_pairs(pairs[EAST], EAST))
        south = self._as_array(self._allowed_pairs(pairs[SOUTH], SOUTH))
        # The tiles are numbered afresh, because an id may be too large for an array.
        tile_number = {tile: number for number, tile in enumerate(puzzle.by_id)}
        tile_of = np.array([tile_number[look.tile] for look in puzzle.looks])
        return closed_blocks(east, south, tile_of, board)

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

    def _allowed_pairs(self, pairs: list[LookPair], side: int) -> list[LookPair]:
        """The pairs that the default rules allow, with the second look on `side` of the first."""
        if not self.problem.defaults:
            return pairs
        firsts = self._allowed_with_a_neighbour(side)
        seconds = self._allowed_with_a_neighbour(OPPOSITE[side])
        return [(first, second) for first, second in pairs if first in firsts and second in seconds]

    def _allowed_with_a_neighbour(self, side: int) -> set[Look]:
        """The looks that are allowed in at least one cell that has a neighbour on `side`."""
        looks: set[Look] = set()
        for cell in self.problem.zones.values():  # one cell stands for each zone
            is_on_rim = self.problem.board.rim(cell)[side]
            if not is_on_rim:
                looks.update(self.problem.allowed(cell))
        return looks

    def _as_array(self, pairs: list[LookPair]) -> Array:
        """The pairs as an array of shape (2, pairs), holding indices into `puzzle.looks`."""
        position = {look: number for number, look in enumerate(self.problem.puzzle.looks)}
        firsts = [position[first] for first, _ in pairs]
        seconds = [position[second] for _, second in pairs]
        return np.array([firsts, seconds], dtype=int)


def adjacency_of(problem: Problem, known: dict[Hashable, Adjacency], watch: Watch) -> Adjacency:
    """The problem's graph, which is built only if it is not among the `known` ones."""
    key = problem.board, problem.fit, problem.wrap
    if key not in known:
        known[key] = Adjacency(problem, watch)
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
    idle.update(_barred(problem, steps))
    if not problem.may_prune_by_rules:
        problem = problem.without_users_rules()
    everything = dict.fromkeys(problem.board.cells(), problem.puzzle.looks)
    if not steps:
        _UNPRUNED_CANDIDATES.check(size(everything))
    if adjacency is None or not problem.match_seams:  # then the graph rules nothing out
        return _allowed(problem, everything, watch) if "rules" in steps else everything

    watch.enter("prune")
    adjacency.watch = watch  # a known one has an earlier solve's deadline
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


def _barred(problem: Problem, steps: Sequence[str]) -> Idle:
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
        raise _CannotRunError(_TOO_MANY_BLOCKS)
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
        raise _CannotRunError(_CORNER_DID_IT)  # `_barred` has any other reason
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


# The steps of `joins`.


class JoinsDomains(NamedTuple):
    """What pruning leaves of the graph and the tiles."""

    edges: list[Edge]
    looks: dict[int, list[Look]]  # by the tile's id
    pins: dict[int, Cell]  # the cell of each tile that is fixed
    # Works out each cell's candidates, which is needed only if a rule asks about a cell. They keep
    # every image, since breaking symmetry on both `looks` and the cells could lose layouts.
    candidates: Callable[[], Candidates]


def pruned_edges(
    problem: Problem, adjacency: Adjacency | None, steps: Sequence[str], watch: Watch, idle: Idle
) -> JoinsDomains:
    """Run those of the steps that `joins` has. With no graph, there are no edges to join."""
    looks, pins = problem.puzzle.looks_of, {}
    candidates = partial(pruned_candidates, problem, adjacency, steps, watch, {}, keeps_images=True)
    idle.update(_barred(problem, steps))
    if adjacency is None:
        return JoinsDomains([], looks, {}, candidates)

    watch.enter("prune")
    adjacency.watch = watch
    edges = edges_of(adjacency.graph)
    edges_left = watch.figures["pruning"] = {}  # for `--stats`; only `blocks` removes edges
    if "blocks" in steps and problem.match_seams:
        try:
            edges = _on_closed_blocks(problem, adjacency, edges)
        except _CannotRunError as error:
            idle["blocks"] = str(error)
        edges_left["blocks"] = len(edges)
    if "rules" in steps and problem.may_prune_by_rules:
        pins = {tile: cell for cell, tile in problem.pinned.items()}
        edges_left["rules"] = len(edges)
    if "anchor" in steps:
        looks = _with_one_pose_fixed(problem, adjacency)
        edges_left["anchor"] = len(edges)
    return JoinsDomains(edges, looks, pins, candidates)


def _on_closed_blocks(problem: Problem, adjacency: Adjacency, edges: list[Edge]) -> list[Edge]:
    """Keep the edges that lie on a 2x2 block. Every true seam does; a chance match seldom does."""
    has_edges_to_spare = len(edges) > len(problem.seams)
    if not has_edges_to_spare:
        return edges
    # Blocks obey the default rules as if the board had a rim, so they may miss a torus's seams.
    if problem.wrap and problem.defaults:
        raise _CannotRunError("it would miss the seams of a torus")
    if min(problem.board) == 1 or adjacency.blocks is None:
        raise _CannotRunError(_TOO_MANY_BLOCKS)
    looks = problem.puzzle.looks
    on_a_block = set()
    for firsts, direction, seconds in adjacency.blocks.seams():
        for first, second in set(zip(firsts.tolist(), seconds.tolist(), strict=True)):
            ends = _end(looks[first], direction), _end(looks[second], OPPOSITE[direction])
            on_a_block.add(frozenset(ends))
    return [edge for edge in edges if frozenset(edge.ends) in on_a_block]


def _end(look: Look, direction: int) -> tuple[int, int]:
    """A look's tile, and the side of the unposed tile that faces `direction` in that look."""
    return look.tile, look.poses[0].inverse().moves(direction)


def _with_one_pose_fixed(problem: Problem, adjacency: Adjacency) -> dict[int, list[Look]]:
    """Each tile's looks, with symmetry broken on a tile that has many looks and many edges."""
    looks_of, degree = problem.puzzle.looks_of, adjacency.graph.degree
    tiles = sorted(looks_of, key=lambda tile: (-len(looks_of[tile]), -degree[tile]))
    breaker = SymmetryBreaker(tiles, problem.twins, problem.board, problem.symmetries)
    return {
        tile: [look for look in looks if breaker.keeps(look)] for tile, looks in looks_of.items()
    }
