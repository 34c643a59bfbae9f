"""Other people's inputs and published puzzles, read from outside the project."""

import json

import pytest
from support import CASES, needs_cases

import csp

pytestmark = needs_cases

EXPECTED = json.loads((CASES / "expected.json").read_text()) if CASES.is_dir() else {}
TOO_HARD = ("pieces/owen-08x08.txt", "pieces/owen-16x16.txt")
EXIT_STATUS = {"solved": 0, "infeasible": 1, "error": 2}


def having(key):
    return [name for name, case in EXPECTED.items() if key in case and name not in TOO_HARD]


@pytest.mark.slow
@pytest.mark.parametrize("name", having("part1"))
def test_answers(cli, name):
    wanted = {k: v for k, v in EXPECTED[name].items() if k not in ("source", "answers")}
    solvers = ["cpsat", "search", "greedy"] if name.startswith("public") else ["cpsat", "search"]
    for solver in solvers:
        run = cli("solve", CASES / name, "--json", "--solver", solver)
        assert run.status == 0
        assert {key: run.json[key] for key in wanted} == wanted
        assert run.json["check"] == "agrees" or not name.startswith("public")


@pytest.mark.slow
@pytest.mark.parametrize("name", having("status"))
def test_statuses(cli, name):
    run, status = cli("solve", CASES / name, "--json"), EXPECTED[name]["status"]
    assert run.json["status"] == status
    assert run.status == EXIT_STATUS[status]


@pytest.mark.slow
@pytest.mark.parametrize("name", having("solvable"))
def test_published_piece_sets(name):
    puzzle = csp.read(CASES / name)
    assert csp.verify(puzzle, csp.solve(puzzle).layout).valid


@pytest.mark.slow
@pytest.mark.parametrize("name", having("count"))
def test_counts(name):
    count = csp.count(csp.read(CASES / name))
    assert {"total": count.total, "distinct": count.distinct} == EXPECTED[name]["count"]
    assert count.complete


@pytest.mark.parametrize("name", having("best"))
def test_best(name):
    result, wanted = csp.solve(csp.read(CASES / name), best=True), EXPECTED[name]["best"]
    assert {key: getattr(result, key) for key in wanted} == wanted
    assert result.bound == result.mismatches


def test_sides_in_another_order(cli):
    path = CASES / "pieces/nswe-04x04.txt"
    run = cli("solve", path)
    assert run.status == 2
    assert "--sides NSWE" in run.err
    assert cli("solve", path, "--sides", "NSWE").status == 0
