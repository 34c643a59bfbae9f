"""Beam search, which gives `--best` a starting layout when many sides are alike.

It lays the cells in a fixed order with the exact search's plan and moves (see `search/plan.py`),
but it allows mismatches and never backtracks. After each cell it keeps only the cheapest states, up
to the beam's width.

A state's cost is its mismatches, plus a small penalty for *commonness*: for laying colours of which
many sides are left. Using up the rare colours first leaves fewer different colours, so the
remaining pieces are more likely to match each other.
"""

from typing import NamedTuple

import numpy as np

from csp.base.grid import SIDES, Cell, Layout, square_order
from csp.base.watch import Watch
from csp.jigsaw.problem import Problem
from csp.search.lookup import Array
from csp.search.moves import (
    Moves,
    States,
    after,
    labels_across,
    listed,
    matching_moves,
    traced_back,
    with_free_tiles,
)
from csp.search.orders import row_order
from csp.search.plan import Plan, Planner, SeamSlot, Step

COMMONNESS_COST = 0.15  # mismatches per unit of commonness; scaled down to 0 as the board fills
TIE_NOISE = 1e-3  # far less than a mismatch, so that it does little more than break ties
MISMATCH_ONE_IN = 6  # at each step, the cheapest sixth of a full beam may take a mismatch
LAST_RESORT_STATES = 10  # when few moves are found, this many states may take any free look
# For pieces, the last rows are laid column by column. Each run draws their number from this range.
FEWEST_LAST_ROWS = 3
MOST_LAST_ROWS = 5

# The beam is narrowed to keep within these limits, which bound its memory.
MOST_MOVES = 1_000_000  # moves considered in one step
MOST_ENTRIES = 20_000_000  # entries in `_Beam.stock`, or moves in the trail of all the steps


class _Beam(NamedTuple):
    """The states that are kept after a step, cheapest first.

    Laying a side adds `log(n)` to the state's commonness, where `n` is the stock of that side's
    colour before the move. So the last side of a colour adds `log(1)`, which is 0.
    """

    states: States
    mismatches: Array  # [state]
    commonness: Array  # [state]
    stock: Array  # [state, colour]: how many sides of that colour the unused tiles have


def beam_search(planner: Planner, width: int, seed: int, watch: Watch) -> Layout | None:
    """A layout that obeys the rules on single cells, or None if every state met a dead end."""
    random = np.random.default_rng(seed)
    plan = planner.plan(_order(planner.problem, random))
    return _BeamSearch(planner, plan, width, random).run(watch)


def _order(problem: Problem, random: np.random.Generator) -> list[Cell]:
    """The order in which to lay the cells."""
    board = problem.board
    if problem.puzzle.has_pixels:
        return square_order(board)
    # The last rows go column by column, so that their seams close while many pieces are still left.
    last_rows = int(random.integers(FEWEST_LAST_ROWS, MOST_LAST_ROWS + 1))
    return row_order(board, min(last_rows, board.rows))


class _BeamSearch:
    """One run of the beam through a plan."""

    def __init__(
        self, planner: Planner, plan: Plan, width: int, random: np.random.Generator
    ) -> None:
        self._planner = planner
        self._plan = plan
        self._random = random
        self._colours = _colours(planner.problem, plan)
        self._full_stock = _full_stock(self._colours, planner.tile_of)
        self._width = min(width, self._most_affordable_width())

    def run(self, watch: Watch) -> Layout | None:
        """The layout of the cheapest state that reaches the last cell."""
        beam = _Beam(
            states=States.start(self._plan),
            mismatches=np.zeros(1, np.int32),
            commonness=np.zeros(1, np.float32),
            stock=np.array([self._full_stock], np.int32),
        )
        steps = self._plan.steps
        trail = []  # for each step, the moves that were followed
        for cells_laid, step in enumerate(watch.ticking(steps), start=1):
            moves = self._moves(step, beam.states)
            if moves.size == 0:
                return None
            share_left = 1 - cells_laid / len(steps)
            followed, beam = self._follow_cheapest(beam, step, moves, share_left)
            trail.append(followed)
        cheapest = np.array([0])  # the beam is sorted by cost
        [path] = traced_back(trail, ends=cheapest)
        return self._planner.layout(self._plan, path)

    def _most_affordable_width(self) -> int:
        by_moves = MOST_MOVES // max(self._plan.widest, 1)
        by_entries = MOST_ENTRIES // max(len(self._full_stock), len(self._plan.steps))
        return max(1, min(by_moves, by_entries))

    # Generating the moves.

    def _moves(self, step: Step, states: States) -> Moves:
        """All the moves that match, plus some mismatching moves for the cheapest states."""
        found = [matching_moves(self._plan, step, states)]
        if len(step.closed) > 1:  # only with several seams to close can a look match in part
            found += [self._matching_in_part(seam, step, states) for seam in step.closed]
        has_few_moves = sum(moves.size for moves in found) <= self._width // MISMATCH_ONE_IN
        if step.closed and has_few_moves:
            found.append(self._matching_or_not(step, states))
        return Moves(
            state=np.concatenate([moves.state for moves in found]),
            look=np.concatenate([moves.look for moves in found]),
        )

    def _matching_in_part(self, seam: SeamSlot, step: Step, states: States) -> Moves:
        """For the cheapest states, the moves that match at `seam` but mismatch at another seam."""
        index = self._planner.index(step.cell, sides=(seam.side,))
        affordable = MOST_MOVES // max(index.widest, 1)
        state_count = min(self._width // MISMATCH_ONE_IN, affordable) + 1  # never 0
        keys = states.slots[:state_count, seam.slot].astype(np.intp)
        moves = with_free_tiles(self._plan, states, listed(index, keys))
        return moves[self._new_mismatches(step, states, moves) > 0]

    def _matching_or_not(self, step: Step, states: States) -> Moves:
        """For a few of the cheapest states, every look of every free tile."""
        index = self._planner.index(step.cell, sides=())  # this has all the looks under key 0
        keys = np.zeros(min(states.size, LAST_RESORT_STATES), np.intp)
        return with_free_tiles(self._plan, states, listed(index, keys))

    # Choosing the moves to follow.

    def _follow_cheapest(
        self, beam: _Beam, step: Step, moves: Moves, share_left: float
    ) -> tuple[Moves, _Beam]:
        """The cheapest moves, and the beam they lead to. `share_left` of the board is empty."""
        # Each of these arrays has one entry for each move.
        mismatches = beam.mismatches[moves.state] + self._new_mismatches(step, beam.states, moves)
        commonness = self._commonness_after(beam, moves)
        noise = TIE_NOISE * self._random.random(moves.size)
        costs = mismatches + COMMONNESS_COST * share_left * commonness + noise

        kept = _positions_of_lowest(costs, self._width)
        followed = moves[kept]
        return followed, _Beam(
            states=after(self._plan, step, beam.states, followed),
            mismatches=mismatches[kept],
            # Only differences matter, and small numbers keep their precision.
            commonness=commonness[kept] - commonness[kept[0]],
            stock=self._stock_after(beam, followed),
        )

    def _new_mismatches(self, step: Step, states: States, moves: Moves) -> Array:
        """For each move, how many of the seams that it closes do not match exactly."""
        counts = np.zeros(moves.size, np.int32)
        for seam in step.closed:
            of_neighbour, of_look = labels_across(seam, self._plan, states, moves)
            counts += of_neighbour != of_look
        return counts

    def _commonness_after(self, beam: _Beam, moves: Moves) -> Array:
        """For each move, its state's commonness after the look's four sides are laid."""
        commonness = beam.commonness[moves.state]
        for side in SIDES:
            colours = self._colours[side, moves.look]
            commonness += np.log(beam.stock[moves.state, colours], dtype=np.float32)
        return commonness

    def _stock_after(self, beam: _Beam, moves: Moves) -> Array:
        """For each move, its state's stock with its look's four colours taken out."""
        stock = beam.stock[moves.state]
        each_move = np.arange(moves.size)
        for side in SIDES:
            colours = self._colours[side, moves.look]
            stock[each_move, colours] -= 1
        return stock


def _colours(problem: Problem, plan: Plan) -> Array:
    """The colour of each side, as [side, look].

    For pixel tiles, and under `halves`, a side's number in the plan depends on the pose, so a stock
    of each number cannot be kept. All sides then get colour 0, which gives every state the same
    commonness.
    """
    if not problem.puzzle.has_pixels and not problem.fit.halves:
        return plan.labels
    return np.zeros_like(plan.labels)


def _full_stock(colours: Array, tile_of: Array) -> Array:
    """How many sides have each colour before any tile is laid."""
    _, one_look_of_each_tile = np.unique(tile_of, return_index=True)
    return np.bincount(colours[:, one_look_of_each_tile].ravel())


def _positions_of_lowest(values: Array, count: int) -> Array:
    """The indexes of the `count` lowest values (or of all, if there are fewer), lowest first."""
    if len(values) <= count:
        return np.argsort(values)
    lowest = np.argpartition(values, count)[:count]
    return lowest[np.argsort(values[lowest])]
