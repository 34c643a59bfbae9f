"""Greedy and CP-SAT on the testing kit's cases. Copy this file, and put in your own solver."""

import pytest
from hypothesis import given, settings

import csp
from csp import testing

CASES = [*testing.cases("jigsaw"), *testing.cases("fold")]
FAIR_CASES = [case for case in CASES if case.fair]  # those that are like real inputs


def mine(text):
    """Your own solver goes here. It returns `(part1, part2)`, or a layout."""
    result = csp.solve(csp.parse(text), check=False)
    return result.part1, result.part2


@pytest.mark.slow
@pytest.mark.parametrize("case", FAIR_CASES, ids=lambda case: case.name)
def test_greedy_and_cpsat_agree(case):
    assert csp.compare(case, ["greedy", "cpsat", mine])


@pytest.mark.slow
@settings(max_examples=25, deadline=None, derandomize=True)
@given(testing.jigsaws() | testing.sheets())
def test_they_agree_on_random_cases(case):
    assert csp.compare(case, ["greedy", "cpsat", mine])


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_mine_finds_the_planted_answers(case):
    assert mine(case.text) == (case.part1, case.part2)
