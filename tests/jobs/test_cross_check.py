"""Deliberately wrong solvers, to show that the verifier and the cross-check catch them."""

import pytest
from support import INPUTS, identical_tiles, python

import csp
from csp.fold import solving as folding
from csp.jigsaw.solvers.cpsat.solver import CpSat
from csp.jigsaw.solvers.greedy import Greedy
from csp.jigsaw.solvers.interface import Answer
from csp.jigsaw.solvers.search.solver import Search

SMALL = INPUTS / "jigsaw-small.txt"


def claiming(layout, **claims):
    def solve(self, problem, watch, first_turn=None):
        if layout:
            yield Answer(layout, type(self).__name__.lower(), **claims)

    return solve


def swapped(layout):
    return [layout[1], layout[0], layout[2]]


def repeated(layout):
    return [layout[0]] * 3


@pytest.mark.parametrize("check", [[], ["--no-check"]])
@pytest.mark.parametrize(("spoil", "fault"), [(swapped, "broken seam"), (repeated, "3 times")])
def test_the_verifier_stops_a_wrong_layout(cli, monkeypatch, small, spoil, fault, check):
    monkeypatch.setattr(CpSat, "solve", claiming(spoil(csp.solve(small).layout)))
    run = cli("solve", SMALL, *check)
    assert run.status == 4
    assert fault in run.out
    assert "Part 1" not in run.out


def test_the_verifier_stops_a_solver_that_ignores_a_rule(monkeypatch, small):
    monkeypatch.setattr(CpSat, "solve", claiming(csp.solve(small).layout))
    result = csp.solve(small, rules=["inner 6100"])
    assert result.status == "disagreement"
    assert result.layout is None


@pytest.mark.parametrize("wrong", [CpSat, Greedy])
def test_a_false_proof_is_contradicted(cli, monkeypatch, wrong):
    monkeypatch.setattr(wrong, "solve", claiming(None))
    run = cli("solve", SMALL, "--json")
    assert run.status == 4
    assert run.json["status"] == "disagreement"
    assert run.json["check"] == "disagrees"


@pytest.mark.parametrize(("unique", "check"), [(None, "other-layout"), (True, "disagrees")])
def test_a_second_valid_layout(monkeypatch, unique, check):
    puzzle = csp.parse(identical_tiles(4))
    first = csp.solve(puzzle, solver="greedy", check=False).layout
    monkeypatch.setattr(CpSat, "solve", claiming([first[0][::-1], first[1]], unique=unique))
    assert csp.solve(puzzle).check == check


def test_a_wrong_fold_is_caught(cli, monkeypatch):
    right = folding.SOLVERS["direct"]
    monkeypatch.setitem(folding.SOLVERS, "direct", lambda dots, *rest: right(dots[9:], *rest))
    run = cli("solve", INPUTS / "fold.txt", "--part", "1")
    assert run.status == 4
    assert run.out == ""


def test_compare_shows_a_contradiction(cli, monkeypatch):
    monkeypatch.setattr(Search, "solve", claiming(None))
    assert cli("compare", SMALL).status == 4


def test_a_wrong_layout_is_not_counted(monkeypatch, small):
    wrong = swapped(csp.solve(small).layout)
    monkeypatch.setattr(
        CpSat, "layouts", lambda *_: (answer for answer in [Answer(wrong, "cpsat")])
    )
    assert csp.count(small).status == "disagreement"


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        ("--help", "ortools networkx numpy PIL"),
        ("solve inputs/fold.txt", "ortools networkx numpy PIL"),
        ("solve inputs/jigsaw.txt --solver greedy --no-check", "ortools networkx numpy PIL"),
        ("solve inputs/pieces.txt", "ortools networkx PIL"),
        ("solve inputs/jigsaw.txt", "PIL"),
    ],
)
def test_a_run_imports_only_what_it_uses(arguments, unwanted):
    code = f"""
import sys
from csp.cli.main import run
print(run({arguments.split()}), [name for name in {unwanted.split()} if name in sys.modules])
"""
    assert python(code).splitlines()[-1] == "0 []"


def test_naming_one_of_our_encodings_leaves_the_import_to_the_solver():
    code = """
import sys
from csp.cli.flags import encoding_named
print(encoding_named([], "table"), "ortools" in sys.modules)
"""
    assert python(code).split() == ["table", "False"]


@pytest.mark.parametrize(("wrong", "solver"), [(CpSat, "cpsat"), (Search, "search")])
def test_under_rules_the_exact_solvers_check_each_other(monkeypatch, small, wrong, solver):
    assert csp.solve(small, rules=["corner 6100"], solver=solver).check == "agrees"
    assert csp.solve(small, rules=["inner 6100"], solver=solver).check == "agrees"
    monkeypatch.setattr(wrong, "solve", claiming(None))
    assert csp.solve(small, rules=["corner 6100"], solver=solver).status == "disagreement"
