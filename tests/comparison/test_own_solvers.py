"""A user's function as a solver in a comparison."""

import csv
import itertools
import re
import runpy
from functools import partial

import pytest
from ortools.sat.python.cp_model import CpModel
from PIL import Image
from support import INPUTS, REPORTED, jigsaw, pieces

import csp
from csp.api import run_solve
from csp.testing import assert_solves

CASE = jigsaw("3x3", seed=1)


def run_of(solver, puzzle=CASE.puzzle, **keywords):
    return csp.compare(puzzle, [solver], **keywords)[0]


def test_a_users_run_changes_none_of_ours():
    def mine(text):
        return 1, 2

    def broken(text):
        raise KeyError("oops")

    runs = csp.compare(CASE.puzzle, [mine, "cpsat", broken, "greedy"], ["joins"])
    assert [run.solver for run in runs] == ["mine", "cpsat", "broken", "greedy"]
    assert [run.check for run in runs] == ["disagrees", "agrees", "disagrees", "agrees"]
    assert runs[2].status == "error"
    assert "KeyError" in runs[2].error


@pytest.mark.parametrize(
    "returned", [(CASE.part1, CASE.part2), [str(CASE.part1), None], (None, CASE.part2), CASE.layout]
)
def test_what_a_right_solver_may_return(returned):
    assert run_of(lambda text: returned).check == "agrees"


def test_a_layout_is_verified():
    run = run_of(lambda text: CASE.layout[::-1])
    assert run.check == "disagrees"
    assert "broken seam" in run.reasons[0]


@pytest.mark.parametrize("returned", [5, (1, 2, 3)])
def test_anything_else_is_an_error(returned):
    assert run_of(lambda text: returned).status == "error"


def test_on_an_ambiguous_puzzle_any_layouts_answers_are_right():
    puzzle = csp.read(REPORTED / "monsters-choose-3x6.txt")
    checks = [run_of(lambda text, n=n: (None, n), puzzle).check for n in (46, 61, 76, 77)]
    assert sorted(checks[:3]) == ["agrees", "other-layout", "other-layout"]
    assert checks[3] == "disagrees"


def test_without_a_proof_an_answer_is_not_called_wrong(monkeypatch):
    monkeypatch.setattr("csp.marking.marker.MOST_LAYOUTS", 5)
    assert run_of(lambda text: (7, None), pieces("4x4", colours=3).puzzle).status == "unknown"


@pytest.mark.slow
def test_each_limits_a_users_function_too():
    def endless(text):
        while text:
            pass

    assert run_of(endless, each=0.5).reasons == ["time ran out"]


@pytest.mark.slow
def test_a_sweeps_rows_and_plot(cli, file, tmp_path, steady_clock):
    files = INPUTS / "jigsaw-small.txt", file(pieces("12x12", colours=12).text)
    flags = "--each", 0.5, "--encoding", "onehot", "--csv", "--image", tmp_path / "plot.png"
    rows = list(csv.DictReader(cli("compare", *files, *flags).out.splitlines()))
    assert [row["note"] for row in rows[3:]] == ["time ran out", "time ran out", "dead end"]
    assert rows[3]["size"] == "12x12"
    assert rows[3]["labels"] == "13"
    assert rows[0]["branches"] == rows[0]["conflicts"] == "0"
    with Image.open(tmp_path / "plot.png") as plot:
        assert plot.format == "PNG"


@pytest.mark.parametrize("ticks", [1, 3, 10, 30, 100, 300, 1000, 3000])
def test_time_may_run_out_at_any_moment(ticks, monkeypatch):
    """The clock goes one second forward each time that it is read."""
    puzzle = csp.read(INPUTS / "jigsaw-ambiguous.txt")
    solvers = ["search", lambda text: (1, 2), lambda text: [[1, 2, 3]] * 3]
    monkeypatch.setattr("csp.base.watch.monotonic", itertools.count().__next__)
    for rules in (["no turns or no flips"], []):
        ours, wrong, no_layout = csp.compare(puzzle, solvers, rules=rules, time_limit=ticks)
        if ours.status == "unknown":
            assert ours.reasons == ["time ran out"]
        elif not rules:
            assert ours.part2 in (117, 132)
        # Whenever time runs out, a wrong answer is never called right, and nothing is an error.
        assert {wrong.status, no_layout.status} <= {"unknown", "disagreement"}


PLAIN_MODEL = INPUTS / "experiments/plain_model.py"
plain_model = runpy.run_path(PLAIN_MODEL)["plain_model"]
HARD = csp.read(INPUTS / "jigsaw-repeated.txt")  # too hard for `plain_model`


def test_an_own_model_is_a_peer_on_the_command_line(cli):
    flags = "--load", PLAIN_MODEL, "--solver=cpsat,plain_model", "--encoding=joins", "--seeds=2"
    run = cli("compare", INPUTS / "jigsaw-small.txt", *flags)
    assert run.status == 0
    assert re.search(r"plain_model +2 of 2 +agrees +\d+ \(", run.out)
    assert "plain_model" in cli("compare", "-", *flags[:2], "--solver=plain", stdin=b"1 1 1 1").err


def test_its_solver_is_set_up_as_ours_is():
    seen = []

    def mine(text, solver):
        seen.append(solver.parameters)
        return plain_model(text, solver)

    variants = {"two": {"workers": 2}, "unpruned": {"prune": False}}
    params = {"symmetry_level": 1}
    runs = csp.compare(CASE, [mine], variants=variants, seed=7, params=params, each=30)
    assert [run.solver for run in runs] == ["mine", "mine", "cpsat"]
    assert [(x.random_seed, x.symmetry_level, x.num_workers) for x in seen] == [
        (7, 1, 1),
        (7, 1, 2),
    ]
    assert all(0 < x.max_time_in_seconds <= 30 and x.linearization_level == 0 for x in seen)


@pytest.mark.slow
def test_a_seed_varies_its_search():
    case = csp.generate.jigsaw("3x3", tile_size=6, edges="repeated", seed=1)
    rows = csp.compare(case, [plain_model], seeds=3).rows()
    assert len({(row["branches"], row["conflicts"]) for row in rows}) == 3
    assert all(row["variables"] > 100 and row["deterministic_s"] > 0 for row in rows)


@pytest.mark.slow
def test_its_limits_are_told_from_a_crash():
    def careless(text, solver):
        return plain_model(text, solver)[0]  # this raises if the solver has stopped at a limit

    [timed] = csp.compare(HARD, [careless], each=0.5)
    [limited] = csp.compare(HARD, [careless], params={"max_number_of_conflicts": 10})
    assert (timed.status, timed.reasons) == ("unknown", ["time ran out"])
    assert "limit on conflicts" in limited.reasons[0]


def test_its_model_may_have_no_solution():
    assert csp.compare(csp.generate.jigsaw("3x3", damage=1), ["search", plain_model])

    def barren(text, solver):
        return plain_model(csp.generate.jigsaw("3x3", damage=1).text, solver)

    assert "no layout exists (as None does), and search has" in repr(
        csp.compare(CASE, ["search", barren])
    )


def test_a_solver_parameter_with_a_value_of_its_own_is_left_alone():
    def mine(text, solver="greedy"):
        return csp.solve(csp.parse(text), solver=solver, check=False).layout

    assert csp.compare(CASE, [mine, partial(mine, solver="search")])


def test_its_solver_has_presolve_only_if_ours_may():
    def presolves(*encodings, **keywords):
        seen = []

        def mine(text, solver):
            seen.append(solver.parameters.cp_model_presolve)
            return CASE.layout

        runs = csp.compare(CASE, ["cpsat", mine] if encodings else [mine], encodings, **keywords)
        return seen, "lend is set up likewise" in " ".join(str(runs).split())

    assert presolves() == presolves("onehot", "joins") == ([True], False)
    assert presolves(prune=False) == presolves("onehot", prune=False) == ([False], False)
    assert presolves("joins") == ([False], True)
    assert presolves("onehot", variants={"raw": {"prune": False}}) == ([False], True)
    assert presolves(prune=False, params={"cp_model_presolve": True}) == ([True], False)


def test_every_function_runs_before_a_solve_that_only_marks_it(monkeypatch):
    events = []

    def solve(*arguments):
        events.append("ours")
        return run_solve(*arguments)

    def mine(text):
        events.append("mine")
        return CASE.part1, CASE.part2

    monkeypatch.setattr("csp.comparison.running.run_solve", solve)
    assert csp.compare(CASE, [mine], seeds=2, time_limit=600)
    assert events == ["mine", "mine", "ours"]


def test_we_solve_nothing_for_a_function_with_no_answer(monkeypatch):
    monkeypatch.setattr("csp.comparison.running.run_solve", None)  # a solve would raise TypeError
    runs = csp.compare(CASE, [lambda text: 1 / 0, lambda text: 5])
    assert [run.status for run in runs] == ["error", "error"]


def test_a_function_that_never_ends_leaves_time_to_mark_another(monkeypatch):
    now = [0]

    def endless(text, solver):
        now[0] += solver.parameters.max_time_in_seconds + 1

    monkeypatch.setattr("csp.base.watch.monotonic", lambda: now[0])
    runs = csp.compare(CASE, [lambda text: CASE.layout, endless], time_limit=600)
    assert [run.check for run in runs] == ["agrees", "stuck"]


def test_namesakes_have_rows_of_their_own():
    def f(text, k):
        return None, CASE.part2 * k

    def greedy(text):
        return None, 1

    solvers = [partial(f, k=1), partial(f, k=2), lambda text: (0, 0), lambda text: 1 / 0, greedy]
    runs = csp.compare(CASE, ["greedy", *solvers])
    names = ["greedy", "f(k=1)", "f(k=2)", "<lambda> #1", "<lambda> #2", "your greedy"]
    assert [row["solver"] for row in runs.rows()] == names
    assert [line.split("  ")[0] for line in str(runs).splitlines()[1:7]] == names
    assert "f(k=2): part 2 is 234" in repr(runs)
    assert runs[4].error.startswith("<lambda> #2 raised")
    assert run_of(partial(f, k=1)).solver == "f"


SHEET = csp.generate.fold("HI", dots=2000)  # its part 1 has four digits
THOUSANDTHS = SHEET.part1 / 1000


@pytest.mark.parametrize("answer", [float(SHEET.part1), f"{SHEET.part1:,}", f" {SHEET.part1}.0\n"])
def test_a_number_is_read_by_its_value(answer):
    run = run_of(lambda text: (answer, "hi"), SHEET)
    assert (run.check, run.part1, run.part2) == ("agrees", SHEET.part1, "HI")


@pytest.mark.parametrize(
    "answer", [THOUSANDTHS, f"{THOUSANDTHS:.3f}", SHEET.part1 + 0.5, float("nan"), float("inf")]
)
def test_a_fraction_is_never_right(answer):
    assert f"part 1 is {answer} (not whole)" in run_of(lambda text: (answer, None), SHEET).fault
    with pytest.raises(AssertionError, match="not whole"):
        assert_solves(lambda text: answer, SHEET, part=1)


@pytest.mark.parametrize(
    ("case", "returned", "says"),
    [
        (SHEET, None, "must return (part1, part2), not None>"),
        (SHEET, [[1], [2], [3]], "must return (part1, part2), not [[1], [2], [3]]>"),
        (SHEET, "#.#\n###", "not 2 lines of text>"),
        (CASE, None, "it says that no layout exists (as None does), and greedy has"),
        (CASE, 117, "not 117; put None for a part that it does not attempt>"),
        (CASE, "117", "not '117'; put None"),
        (CASE, "", "not an empty string>"),
        (CASE, (1, 2, 3), "not (1, 2, 3)>"),
        (CASE, [[1], [2, 3], []], "not [[1], [2, 3], []]: a layout needs rows of one length"),
        (SHEET, (None, ""), "part 2 is an empty string, and"),
        (SHEET, (None, "ho"), "part 2 is 'ho', and"),
        (SHEET, (None, "\n".join(csp.solve(SHEET.puzzle).picture[::-1])), "part 2 is a drawing"),
    ],
)
def test_a_bad_value_is_put_in_plain_words(case, returned, says):
    runs = csp.compare(case, ["greedy", lambda text: returned])
    assert says in repr(runs)
    assert "\\n" not in str(runs)


@pytest.mark.parametrize("returns", [lambda solver, x: None, lambda solver, x: 1 / 0])
def test_an_invalid_model_gets_cp_sats_reason(returns):
    def mine(text, solver):
        model = CpModel()
        x = model.new_int_var(1, 0, "x")
        solver.solve(model)
        return returns(solver, x)

    assert re.match("mine has an invalid model: .*domain", run_of(mine).error)
    with pytest.raises(AssertionError, match=r"invalid model: .*domain"):
        assert_solves(mine, CASE)


def test_only_compare_takes_a_function(cli):
    with pytest.raises(csp.InputError, match=r"give it to csp\.compare"):
        csp.solve(CASE.puzzle, solver=plain_model)
    run = cli("solve", INPUTS / "jigsaw-small.txt", "--solver=plain_model", "--load", PLAIN_MODEL)
    assert (run.status, "use csp compare" in run.err) == (2, True)
    flags = "--load", PLAIN_MODEL, "--variant=--solver plain_model"
    assert "name it outside the variant" in cli("compare", INPUTS / "jigsaw-small.txt", *flags).err


@pytest.mark.parametrize(("excess", "check"), [(0, "agrees"), (1, "stuck")])
def test_a_right_answer_stands_though_its_solver_stopped_at_a_limit(excess, check):
    case = csp.generate.jigsaw("3x3")

    def falls_back(text, solver):
        solver.parameters.stop_after_presolve = True
        plain_model(text, solver)
        assert solver.why_stopped
        return case.part1, case.part2 + excess

    assert csp.compare(case, ["greedy", falls_back])[1].check == check


def test_an_exception_after_a_limit_is_still_told():
    def crashes_later(text, solver):
        solver.parameters.stop_after_presolve = True
        plain_model(text, solver)
        raise KeyError("corner")

    run = csp.compare(CASE, ["greedy", crashes_later])[1]
    assert (run.check, "KeyError" in run.error) == ("stuck", True)
