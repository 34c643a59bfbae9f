"""Identical tiles are one kind, and solvers take turns."""

import pytest
from support import REPORTED, identical_tiles, pieces

import csp


def test_a_kind_has_one_set_of_candidates():
    result = csp.solve(csp.parse(identical_tiles(4)), encoding="onehot", prune=False)
    assert result.stats["model"]["candidates"] == 4 * 4


@pytest.mark.parametrize("solver", ["cpsat", "search"])
def test_counts_and_rules_still_speak_of_ids(solver):
    puzzle = csp.parse(identical_tiles(3))
    assert csp.count(puzzle, solver=solver).total == 6 * 4**3
    assert csp.count(puzzle, solver=solver, rules=["pin 2 at 0,0"]).total == 2 * 4**3


def test_the_solver_that_answered_is_named_and_is_the_same_each_time(monkeypatch):
    monkeypatch.setattr("csp.jigsaw.jobs.strategy.SHORT_SEARCH_TURN", 3)
    puzzle = csp.read(REPORTED / "few-colours-6x12.txt")
    first, second = csp.solve(puzzle), csp.solve(puzzle)
    assert first.solver == "cpsat"
    assert first.stats["search"]["nodes"] > 0
    assert first.layout == second.layout


def test_an_easy_set_of_pieces_never_reaches_cpsat():
    result = csp.solve(pieces("5x5").puzzle)
    assert result.solver == "search"
    assert "model" not in result.stats
