"""Identical tiles are one kind, and solvers take turns."""

from math import factorial

import pytest
from support import REPORTED, identical_tiles, pieces

import csp

LOOKS_A_TILE = 4  # each of the identical tiles is symmetric about a diagonal


def test_a_kind_has_one_set_of_candidates():
    result = csp.solve(csp.parse(identical_tiles(4)), encoding="onehot", prune=False)
    cells = 4
    assert result.stats["model"]["candidates"] == cells * LOOKS_A_TILE


@pytest.mark.parametrize("solver", ["cpsat", "search"])
def test_counts_and_rules_still_speak_of_ids(solver):
    puzzle = csp.parse(identical_tiles(3))
    ways_to_pose = LOOKS_A_TILE**3
    free = csp.count(puzzle, solver=solver)
    assert free.total == factorial(3) * ways_to_pose
    one_pinned = csp.count(puzzle, solver=solver, rules=["pin 2 at 0,0"])
    assert one_pinned.total == factorial(2) * ways_to_pose


@pytest.mark.slow
def test_the_solver_that_answered_is_named_and_is_the_same_each_time(monkeypatch):
    monkeypatch.setattr("csp.jobs.strategy.SHORT_SEARCH_TURN", 3)
    puzzle = csp.read(REPORTED / "few-colours-6x12.txt")
    first = csp.solve(puzzle)
    second = csp.solve(puzzle)
    assert first.solver == "cpsat"
    assert first.stats["search"]["nodes"] > 0
    assert first.layout == second.layout


def test_an_easy_set_of_pieces_never_reaches_cpsat():
    result = csp.solve(pieces("5x5").puzzle)
    assert result.solver == "search"
    assert "model" not in result.stats
