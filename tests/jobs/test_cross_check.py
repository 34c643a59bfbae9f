"""Deliberately wrong solvers, to show that the verifier and the cross-check catch them."""

from random import Random

import naive
import pytest
from support import INPUTS, identical_tiles, python, tile_file

import csp
from csp.base.grid import Placement
from csp.cpsat.build import post_constraints
from csp.cpsat.solve import CpSat
from csp.fold import solve as folding
from csp.jigsaw import monsters, reference
from csp.jigsaw.answer import Answer
from csp.jigsaw.greedy import Greedy
from csp.jobs import display as pictures
from csp.jobs import reporting as report
from csp.search.solve import Search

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
    assert csp.solve(puzzle, solver="cpsat").check == check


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


@pytest.mark.slow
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


@pytest.fixture
def hunt_that_misses_a_monster(monkeypatch):
    right = monsters.hunt

    def wrong(*arguments):
        hunts = right(*arguments)
        return [each._replace(roughness=each.roughness + 15) for each in hunts]

    monkeypatch.setattr(monsters, "hunt", wrong)
    monkeypatch.setattr(pictures, "hunt", wrong)


@pytest.mark.usefixtures("hunt_that_misses_a_monster")
@pytest.mark.parametrize(
    "flags", [[], ["--solver=greedy"], ["--rule=corner 6100"], ["--best"], ["--part=2"]]
)
def test_a_wrong_part_2_is_never_printed(cli, flags):
    run = cli("solve", SMALL, *flags)
    assert run.status == 4
    assert "Part 2" not in run.out
    assert "part 2 was worked out as" in run.out + run.err


@pytest.mark.usefixtures("hunt_that_misses_a_monster")
def test_compare_holds_the_solvers_to_greedys_own_answers(small):
    runs = csp.compare(small, ["cpsat", "greedy"], ["joins"])
    assert [(run.part2, run.check) for run in runs] == [(150, "disagrees"), (135, "disagrees")]


def test_a_wrong_part_1_is_caught(monkeypatch, small):
    monkeypatch.setattr(report, "corner_ids", lambda layout: [1, 2, 3, 4])
    assert "part 1 was worked out as 24" in csp.solve(small).reasons[0]


@pytest.mark.parametrize("seed", range(12))
def test_the_references_answers_are_those_of_the_naive_twin(seed):
    random = Random(seed)
    tiles = {id: ["".join(random.choices("##.", k=6)) for _ in range(6)] for id in range(2, 8)}
    twin = naive.Puzzle(tiles, 2, 3)
    layout = [[(2 + 3 * r + c, *random.choice(naive.POSES)) for c in range(3)] for r in range(2)]
    monster = random.choice([("#.#", ".##"), ("##",), (".#", "..", "#.")])
    parts = reference.parts_of(
        csp.parse(tile_file(tiles)), [[Placement(*x) for x in row] for row in layout], monster
    )
    assert parts.part1 == 2 * 4 * 5 * 7
    assert (parts.monsters, parts.part2) == naive.hunt(twin.picture(naive.laid(layout)), monster)


@pytest.fixture
def top():
    csp.rule("top TILE")(lambda board, tile: board.row(tile) == 0)
    return ["top 6100"]


@pytest.mark.slow
@pytest.mark.parametrize("job", [csp.count, csp.possible])
@pytest.mark.parametrize(("solver", "checker"), [("cpsat", "search"), ("search", "cpsat")])
def test_a_count_under_an_own_rule_is_checked(monkeypatch, small, top, job, solver, checker):
    checked = job(small, rules=top, solver=solver)
    assert (checked.status, checked.check, checked.checker) == ("solved", "agrees", checker)
    assert job(small, rules=top, solver=solver, check=False).check == "skipped"
    assert job(small, rules=["corner 6100"], solver=solver).check == "skipped"


@pytest.mark.parametrize("command", ["count", "possible"])
def test_a_model_that_loses_layouts_under_an_own_rule_is_caught(cli, monkeypatch, top, command):

    def lossy(model, *given):
        post_constraints(model, *given)
        model.post(model.col(6100) == 0)

    monkeypatch.setattr("csp.cpsat.solve.post_constraints", lossy)
    found = cli(command, SMALL, "--rule", *top, "--json")
    right_way = cli(command, SMALL, "--rule", *top, "--json", "--solver=search", "--no-check")
    for key in ("status", "solver", "complete", "total", "tiles"):
        assert found.json.get(key) == right_way.json.get(key)
    assert "so they are judged" in found.err


@pytest.mark.parametrize("job", [csp.solve, csp.count, csp.possible])
def test_a_checker_that_cannot_take_the_problem_does_not_cost_the_answer(
    monkeypatch, small, top, job
):
    def refuse(*given):
        raise csp.InputError("CP-SAT rejects the model")

    monkeypatch.setattr("csp.cpsat.solve.post_constraints", refuse)
    found = job(small, rules=top, solver="search")
    assert (found.status, found.check, found.checker) == ("solved", "stuck", "cpsat")


def test_wrongly_read_letters_are_caught(cli, monkeypatch):
    monkeypatch.setattr("csp.fold.letters.read_letters", lambda picture: "FJAHJGAB")
    run = cli("solve", INPUTS / "fold.txt", "--part", "2")
    assert (run.status, run.out) == (4, "")
