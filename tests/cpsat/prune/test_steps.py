"""Pruning can be seen and switched, and its clever parts match their naive twins."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INPUTS

import csp
from csp.base.grid import EAST, NORTH, SIDES, SOUTH, WEST, Size
from csp.base.watch import Watch
from csp.cpsat.prune.blocks import (
    Blocks,
    TooManyMatchesError,
    as_cycles,
    matching_positions,
    nested_ranges,
    within_squares,
)
from csp.cpsat.prune.chains import reach
from csp.cpsat.prune.steps import Adjacency
from csp.jigsaw.problem import Problem

ENDLESS = 99  # the length of a chain that leads into a cycle

small_numbers = st.lists(st.integers(0, 5), max_size=8)


def test_what_each_step_leaves(small):
    left = csp.solve(small, encoding="onehot", rules=["pin 6100 at 0,0"]).stats["pruning"]
    assert left == {"corner": 72, "blocks": 72, "rules": 60, "anchor": 60, "arcs": 18}


def test_steps_by_name(cli):
    run = cli("solve", INPUTS / "jigsaw-small.txt", "--prune", "arcs,anchor", "--json")
    assert list(run.json["stats"]["pruning"]) == ["anchor", "arcs"]
    run = cli("solve", INPUTS / "jigsaw-small.txt", "--prune", "arc")
    assert "choose from corner, blocks, rules, anchor, arcs" in run.err


def test_a_step_that_joins_lacks_is_named(small):
    result = csp.solve(small, encoding="joins", prune=["arcs"])
    assert result.warnings == ["joins has no pruning step arcs"]


@pytest.mark.parametrize("command", ["solve --stats --encoding onehot", "compare"])
def test_it_is_said_when_pruning_leaves_nothing_to_decide(cli, command):
    assert "nothing to decide" in cli(*command.split(), INPUTS / "jigsaw-small.txt").out


def test_an_own_encoding_with_nothing_to_decide_gets_a_warning(small):
    class Idle(csp.Encoding):
        def match(self, model):
            pass

    pin = "pin 6100 at 0,0 turns 0 unflipped"
    assert "prune=False" in csp.solve(small, encoding=Idle(), rules=[pin]).warnings[0]


def naive_squares(puzzle, side):
    """Every square of looks that fit, in which no 2x2 repeats a tile."""
    squares = [[]]
    for cell in range(side * side):
        row, col = divmod(cell, side)
        before = [(row - 1, col - 1), (row - 1, col), (row - 1, col + 1), (row, col - 1)]
        near = [r * side + c for r, c in before if r >= 0 and 0 <= c < side]
        squares = [
            [*laid, look]
            for laid in squares
            for look in puzzle.looks
            if (col == 0 or laid[-1].sides[EAST] == look.sides[WEST])
            and (row == 0 or laid[-side].sides[SOUTH] == look.sides[NORTH])
            and all(laid[each].tile != look.tile for each in near)
        ]
    return squares


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(3))
def test_blocks_and_their_cycles(seed):
    puzzle = csp.generate.jigsaw("3x4", tile_size=5, edges="repeated", seed=seed).puzzle
    graph = Adjacency(Problem(puzzle, Size(3, 4)), Watch())

    def listed(blocks):
        return {tuple(puzzle.looks[look] for look in block) for block in blocks.looks.T}

    assert listed(graph.blocks) == set(map(tuple, naive_squares(puzzle, 2)))
    in_a_square = {
        tuple(square[start + offset] for offset in (0, 1, 3, 4))
        for square in naive_squares(puzzle, 3)
        for start in (0, 1, 3, 4)
    }
    assert listed(within_squares(graph.blocks)) == in_a_square < listed(graph.blocks)
    cycles = as_cycles(graph.blocks, graph.one_way_edges)
    assert 8 * len({frozenset(cycle) for cycle in cycles}) == len(listed(graph.blocks))
    for cycle in cycles:  # round the corner from each end lies a side that another end joins
        sides = {side for end in cycle for side in end.edge.ends}
        assert {side for end in cycle for side in end.next_sides} == sides


def as_pairs(two_arrays):
    firsts, seconds = two_arrays
    return list(zip(firsts.tolist(), seconds.tolist(), strict=True))


@pytest.mark.slow
@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=8))
def test_the_reach_of_blocks(pairs):
    def longest_chain(look):
        ends = {look}
        for length in range(len(pairs) + 1):
            ends = {right for left, right in pairs if left in ends}
            if not ends:
                return length
        return ENDLESS

    lefts = [left for left, _ in pairs]
    rights = [right for _, right in pairs]
    overlaps = np.zeros((len(SIDES), len(pairs)), int)
    overlaps[WEST] = lefts
    overlaps[EAST] = rights
    blocks = Blocks(Size(1, 2), np.array([lefts, rights]), overlaps, ends=None)
    lengths = reach(blocks, EAST, ENDLESS, Watch())
    assert lengths.tolist() == [longest_chain(right) for right in rights]


@pytest.mark.slow
@given(small_numbers)
def test_nested_ranges(counts):
    wanted = [(outer, inner) for outer, count in enumerate(counts) for inner in range(count)]
    assert as_pairs(nested_ranges(np.array(counts, int))) == wanted


@given(small_numbers, small_numbers)
def test_matching_positions(left, right):
    positions = itertools.product(range(len(left)), range(len(right)))
    wanted = [(i, j) for i, j in positions if left[i] == right[j]]
    arrays = np.array(left, int), np.array(right, int)
    assert as_pairs(matching_positions(*arrays, most=len(wanted))) == wanted
    with pytest.raises(TooManyMatchesError):
        matching_positions(*arrays, most=len(wanted) - 1)
