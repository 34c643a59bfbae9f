"""Greedy and CP-SAT on the testing kit's cases. Copy this file, and put in your own solver."""

import pytest
from hypothesis import given, settings

import csp
from csp import testing

CASES = [*testing.cases("jigsaw"), *testing.cases("fold")]


def cpsat(text):
    result = csp.solve(csp.parse(text), check=False)  # a fold gets the direct transform
    return result.part1, result.part2


def greedy(text):
    result = csp.solve(csp.parse(text), solver="greedy", check=False)
    return result.part1, result.part2


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_cpsat_finds_the_planted_answers(case):
    assert cpsat(case.text) == (case.part1, case.part2)


@pytest.mark.slow
@pytest.mark.parametrize("case", [case for case in CASES if case.fair], ids=lambda case: case.name)
def test_greedy_solves_every_fair_case(case):
    testing.assert_solves(greedy, case)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(testing.jigsaws() | testing.sheets())
def test_they_agree(case):
    runs = csp.compare(case.puzzle, ["cpsat", greedy], ["joins"])
    assert runs[0].part1 == case.part1
    assert runs[1].check == "agrees"
