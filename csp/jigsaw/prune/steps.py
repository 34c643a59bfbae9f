"""The pruning steps. The cell model's drop candidates; those of `joins` drop edges and poses."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from csp.base import limits
from csp.base.grid import AS_GIVEN, OPPOSITE, Pose
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.prune.adjacency import MOST_ENTRIES, Adjacency
from csp.jigsaw.prune.arcs import Candidates, consistent, meeting
from csp.jigsaw.puzzle.graph import Edge
from csp.jigsaw.puzzle.symmetry import SymmetryBreaker
from csp.jigsaw.puzzle.tiles import Look


class Pruner:
    """The steps that are switched on, and the graphs that they have made so far."""

    def __init__(self, steps: Sequence[str], adjacencies: dict[object, Adjacency]) -> None:
        self.steps, self._adjacencies = steps, adjacencies

    def adjacency(self, problem: Problem, watch: Watch) -> Adjacency:
        key = problem.board, problem.fit, problem.wrap
        if key not in self._adjacencies:
            self._adjacencies[key] = Adjacency(problem, watch)
        self._adjacencies[key].watch = watch  # each try of an explanation has a deadline of its own
        return self._adjacencies[key]

    def candidates(self, problem: Problem, watch: Watch) -> Candidates:
        """Each cell's looks, for at least one image of every layout."""
        return self._pruned(problem, problem.symmetries, watch, watch.figures)

    def with_all_images(self, problem: Problem, watch: Watch) -> Candidates:
        """Each cell's looks, for every layout."""
        return self._pruned(problem, (AS_GIVEN,), watch, {})

    def _pruned(
        self, problem: Problem, symmetries: tuple[Pose, ...], watch: Watch, figures: dict[str, Any]
    ) -> Candidates:
        if not problem.may_prune_by_rules:
            problem = problem.relaxed()
        state = _State(dict.fromkeys(problem.board.cells(), problem.puzzle.looks), symmetries)
        if not self.steps:
            limits.CANDIDATES._replace(advice="leave pruning on").check(size(state.candidates))
        if not problem.match_seams:
            return _allowed(problem, state, watch) if "rules" in self.steps else state.candidates
        adjacency, left = self.adjacency(problem, watch), {}
        watch.enter("prune")
        for name in self.steps:
            state = STEPS[name](problem, adjacency, state)
            left[name] = size(state.candidates)
        figures["pruning"] = left
        return state.candidates


def size(candidates: Candidates) -> int:
    return sum(map(len, candidates.values()))


class _State(NamedTuple):
    candidates: Candidates
    symmetries: tuple[Pose, ...]  # that are still to be broken
    is_grown: bool = False


def _grow_from_a_corner(problem: Problem, adjacency: Adjacency, state: _State) -> _State:
    one_will_do = state.symmetries == problem.board.symmetries
    found = adjacency.from_a_corner if one_will_do else adjacency.from_any_corner
    if found is None:
        return state
    return _State(found, (AS_GIVEN,) if one_will_do else state.symmetries, is_grown=True)


def _keep_closed_blocks(problem: Problem, adjacency: Adjacency, state: _State) -> _State:
    if state.is_grown or adjacency.in_blocks is None:  # growing has done as much
        return state
    return state._replace(candidates=adjacency.in_blocks)


def _apply_local_rules(problem: Problem, adjacency: Adjacency, state: _State) -> _State:
    if not problem.all_rules:
        return state
    return state._replace(candidates=_allowed(problem, state, adjacency.watch))


def _allowed(problem: Problem, state: _State, watch: Watch) -> Candidates:
    everything = problem.puzzle.looks
    return {
        cell: problem.allowed(cell) if looks is everything else problem.allowed_of(cell, looks)
        for cell, looks in watch.each(state.candidates.items())
    }


def _break_symmetry(problem: Problem, adjacency: Adjacency, state: _State) -> _State:
    if len(state.symmetries) == 1:
        return state
    _check_size(state)
    board, candidates = problem.board, state.candidates
    places = Counter(look.tile for looks in candidates.values() for look in looks)
    tiles = sorted(places, key=places.__getitem__)
    keeps = SymmetryBreaker(tiles, problem.twins, board, state.symmetries).keeps
    kept = {cell: [x for x in looks if keeps(x, cell)] for cell, looks in candidates.items()}
    return _State(kept, (AS_GIVEN,))


def _make_arcs_consistent(problem: Problem, adjacency: Adjacency, state: _State) -> _State:
    _check_size(state)
    meets = partial(meeting, adjacency.partners)
    found = consistent(state.candidates, meets, problem.board, adjacency.watch, problem.wrap)
    return state._replace(candidates=found)


def _check_size(state: _State) -> None:
    """Sifting so many would take long, and could hardly bring them under the model's limit."""
    if size(state.candidates) > MOST_ENTRIES:
        limits.CANDIDATES.check(size(state.candidates))


STEPS: dict[str, Callable[[Problem, Adjacency, _State], _State]] = {
    "corner": _grow_from_a_corner,
    "blocks": _keep_closed_blocks,
    "rules": _apply_local_rules,
    "anchor": _break_symmetry,
    "arcs": _make_arcs_consistent,
}


def on_closed_blocks(problem: Problem, adjacency: Adjacency, edges: list[Edge]) -> list[Edge]:
    """Every seam of a layout lies on a closed 2x2 block, and a chance match seldom does."""
    # Blocks obey a format's rules as if the board had a rim, which a torus has not.
    may_mislead = min(problem.board) == 1 or (problem.wrap and problem.defaults)
    if may_mislead or len(edges) <= len(problem.seams) or adjacency.blocks is None:
        return edges
    looks = problem.puzzle.looks
    seams = {
        (looks[a], side, looks[b])
        for first, side, second in adjacency.blocks.seams()
        for a, b in zip(first.tolist(), second.tolist(), strict=True)
    }
    closed = {frozenset([_end(a, side), _end(b, OPPOSITE[side])]) for a, side, b in seams}
    return [edge for edge in edges if frozenset(edge.ends) in closed]


def _end(look: Look, direction: int) -> tuple[int, int]:
    """A tile, and which of its own sides faces that way."""
    return look.tile, look.poses[0].inverse().moves(direction)


def with_one_pose_fixed(problem: Problem, adjacency: Adjacency) -> dict[int, list[Look]]:
    """Each tile's looks, with symmetry broken on a tile that has many edges."""
    looks_of, degree = problem.puzzle.looks_of, adjacency.graph.degree
    tiles = sorted(looks_of, key=lambda tile: (-len(looks_of[tile]), -degree[tile]))
    keeps = SymmetryBreaker(tiles, problem.twins, problem.board, problem.symmetries).keeps
    return {tile: list(filter(keeps, looks)) for tile, looks in looks_of.items()}
