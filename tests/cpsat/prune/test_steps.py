"""Pruning can be seen and switched, and its clever parts match their naive twins."""

import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INPUTS

import csp
from csp.base.grid import EAST, SIDES, WEST, Size
from csp.base.watch import Watch
from csp.cpsat.prune.blocks import (
    Blocks,
    TooManyMatchesError,
    matching_positions,
    nested_ranges,
    reach,
)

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
    blocks = Blocks(Size(1, 2), np.array([lefts, rights]), overlaps)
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
