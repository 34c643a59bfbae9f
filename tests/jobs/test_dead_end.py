"""Where greedy went wrong, held to the brute force."""

from functools import cache

import pytest
from draws import draw
from support import INPUTS

import csp
from csp.jigsaw.side_questions import Budget

REPEATED = INPUTS / "jigsaw-repeated.txt"
BOARDS = [(2, 2), (2, 3), (3, 2)]  # the brute force takes seconds on a 3x3


@cache
def stuck_cases():
    """Draws on which greedy gets stuck, with its result."""
    found = []
    for seed in range(150):
        case = draw(f"stuck {seed}", boards=BOARDS, most_rules=0)
        if not {"wrap", "tolerance 1"} & set(case.twin.rules):
            result = csp.solve(case.puzzle, solver="greedy", **case.keywords)
            if result.status == "unknown":
                found.append((case, result))
    return found


@pytest.mark.slow
def test_the_mistake_is_the_first_placement_that_no_layout_shares():
    assert len(stuck_cases()) >= 20
    for case, result in stuck_cases():
        sharing = list(case.twin.layouts())
        rows = enumerate(result.dead_end["laid"])
        laid = {(r, c): tuple(x) for r, row in rows for c, x in enumerate(row) if x}
        mistake = None
        for cell, placement in laid.items():
            if not any(layout[cell] == placement for layout in sharing):
                mistake = cell
                break
            sharing = [layout for layout in sharing if layout[cell] == placement]
        assert result.dead_end["mistake"] == mistake
        if mistake:
            assert tuple(result.dead_end["instead"]) in [layout[mistake] for layout in sharing]
        assert result.dead_end["cell"] == case.twin.cells[len(laid)]


def test_it_is_said_in_words_and_in_json(cli):
    run = cli("solve", REPEATED, "--solver=greedy")
    found = cli("solve", REPEATED, "--solver=greedy", "--json").json["dead_end"]
    assert run.status == 3
    assert "its mistake was at cell 0,0, where it laid 8370r0 because that fitted" in run.out
    assert (found["cell"], found["mistake"]) == ([0, 5], [0, 0])
    assert found["laid"][0][0] == {"tile": 8370, "turns": 0, "flipped": False}
    assert found["laid"][0][5] is None
    assert f"; {found['instead']['tile']}" in run.out


def test_with_no_layout_there_is_no_mistake():
    result = csp.solve(csp.read(INPUTS / "jigsaw-damaged.txt"), solver="greedy", size="6x6")
    assert result.status == "unknown"
    assert (result.dead_end["mistake"], result.dead_end["instead"]) == (None, None)
    assert "no layout on the 6x6 board" in result.reasons[1]


def test_a_mistake_that_is_not_settled_is_not_named(monkeypatch):
    monkeypatch.setattr("csp.jobs.budgets.MISTAKE", Budget("side", 0))
    result = csp.solve(csp.read(REPEATED), solver="greedy")
    assert (result.dead_end["cell"], result.dead_end["mistake"]) == ((0, 5), None)


@pytest.mark.parametrize("solver", ["greedy", "cpsat"])
def test_a_solver_that_is_not_stuck_has_none(small, solver):
    assert csp.solve(small, solver=solver).dead_end is None


def test_without_the_check_no_mistake_is_sought(cli):
    result = cli(
        "solve", "inputs/jigsaw-repeated.txt", "--solver=greedy", "--no-check", "--json"
    ).json
    dead_end = result["dead_end"]
    assert (dead_end["cell"], dead_end["mistake"], dead_end["instead"]) == ([0, 5], None, None)
    assert "mistake" not in result["stats"]["seconds"]
