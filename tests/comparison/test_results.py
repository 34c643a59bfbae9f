"""A comparison is true or false, says why in one line, and gives its rows to pandas."""

import csv
import re
import subprocess
import sys

import pandas as pd
import pytest
from support import INPUTS, jigsaw, pieces

import csp

CASE = jigsaw("3x3", seed=1)
REPEATED = csp.read(INPUTS / "jigsaw-repeated.txt")


def right(text):
    return CASE.part1, CASE.part2


def wrong(text):
    return CASE.part1, 1


def crashing(text):
    return {}["corner"]


def forgetful(text):
    pass


class Barren(csp.Encoding):
    def match(self, model):
        model.require([model.at(CASE.layout[1][1].tile, 0, 0)])


def test_agreement_is_true():
    runs = csp.compare(CASE, ["greedy", "cpsat", right])
    assert runs
    assert repr(runs) == "<Comparison of 6 runs, which all agree>"


def test_runs_that_all_prove_no_layout_agree():
    assert csp.compare(jigsaw("3x3", damage=1), ["cpsat", "search"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("puzzle", "solvers", "keywords", "says", "cell"),
    [
        (
            CASE,
            ["greedy", "cpsat", wrong],
            {},
            "wrong: part 2 is 1, and cpsat has 117",
            "disagrees",
        ),
        (CASE, ["greedy", crashing], {}, "KeyError: 'corner' (test_results.py, line", "crashed"),
        (CASE, ["greedy", forgetful], {}, "forgetful: it says that no layout exists", "disputed"),
        (CASE, ["cpsat"], {"encodings": [Barren()]}, "a bug in the barren encoding", "disputed"),
        (REPEATED, ["greedy", "search"], {}, "greedy: stuck at cell 0,5", "dead end"),
        (CASE, ["search"], {"each": 1e-6}, "search: time ran out", "timed out"),
        (
            csp.read(INPUTS / "jigsaw-hard.txt"),
            ["cpsat"],
            {
                "encoding": "joins",
                "without": "joins_form_blocks",
                "params": {"max_number_of_conflicts": 5},
            },
            "cpsat joins: CP-SAT stopped at the limit on conflicts",
            "conflict limit",
        ),
    ],
)
def test_anything_else_is_false_and_says_why(puzzle, solvers, keywords, says, cell):
    runs = csp.compare(puzzle, solvers, **keywords)
    assert not runs
    assert says in repr(runs)
    assert len(repr(runs)) <= 240
    assert cell in str(runs).split("\n\n")[0]
    assert cell in str(csp.compare(puzzle, solvers, seeds=2, **keywords))


def test_a_crash_disagrees_and_shows_in_the_table():
    runs = csp.compare(CASE, ["greedy", crashing])
    assert (runs[1].status, runs[1].check) == ("error", "disagrees")
    assert "crashing raised KeyError: 'corner'" in str(runs)


@pytest.mark.slow
def test_pytest_shows_why(tmp_path):
    (tmp_path / "test_mine.py").write_text(
        "import csp\n"
        "def test_it():\n"
        "    case = csp.generate.jigsaw('3x3', seed=1)\n"
        "    assert csp.compare(case, ['greedy', 'search', lambda text: (None, 1)])\n"
    )
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider"]
    printed = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True).stdout
    assert "assert <Comparison of 3 runs: <lambda>: part 2 is 1, and search has 117>" in printed


def test_a_sweep_is_one_call():
    cases = [jigsaw("2x2", tile_size=width, edges="repeated", seed=width) for width in (4, 7)]
    cases += [pieces("2x3"), csp.generate.fold(text="HI")]
    table = pd.DataFrame(csp.compare(cases, ["greedy", "cpsat"], ["onehot"]).rows())
    assert list(table.file[::2]) == [case.name for case in cases]
    assert list(table.columns[-4:]) == ["tiles", "tile_size", "edges", "deterministic_s"]
    assert list(table.tile_size[:4]) == [4, 4, 7, 7]
    edges = [csp.graph(case.puzzle).number_of_edges() for case in cases[:3]]
    assert list(table.edges[:6:2]) == list(table.edges[1:6:2]) == edges
    for column in ("total_s", "conflicts", "deterministic_s", "tiles"):
        assert pd.api.types.is_numeric_dtype(table[column])


def test_edges_are_counted_under_halves_and_a_tolerance(small):
    cards = csp.read(INPUTS / "experiments/cards.csv")
    assert csp.compare(cards, ["search"]).rows()[0]["edges"] == csp.graph(cards).number_of_edges()
    [row] = csp.compare(small, ["search"], rules="tolerance 1").rows()
    assert row["edges"] == csp.graph(small, tolerance=1).number_of_edges()


def test_the_rows_are_the_csvs_without_its_escapes(cli, small):
    run = cli("compare", INPUTS / "jigsaw-small.txt", "--variant=--no-prune", "--csv")
    _, in_csv = csv.DictReader(run.out.splitlines())
    _, row = csp.compare(small, variants={"--no-prune": {"prune": False}}).rows()
    assert list(row) == list(in_csv)
    assert (row["variant"], in_csv["variant"]) == ("--no-prune", "'--no-prune")


def test_a_sweep_gives_each_kind_of_warning_once(cli, file):
    files = [file(jigsaw("2x2", seed=seed).text, f"{seed}.txt") for seed in range(5)]
    [warning] = cli("compare", *files, "--solver=greedy,search").err.splitlines()
    assert "no monster is seen" in warning
    assert "(10 of 10 runs" in warning


def test_different_cases_never_share_a_file():
    ways = [{}, {"tile_size": 12}, {"edges": "repeated"}, {"repeats": 1}, {"damage": 1}]
    cases = [csp.generate.jigsaw("3x3", **way) for way in [*ways, {"tile_size": 10}]]
    cases += [csp.generate.fold("HI", dots=30), csp.generate.pieces("2x2", frame_colours=1)]
    cases += [csp.generate.fold("HI", folds=folds) for folds in (2, 3)]
    assert [row["file"] for row in csp.compare(cases, ["greedy"]).rows()] == [
        "jigsaw-3x3-seed-0",
        "jigsaw-3x3-tile-size-12-seed-0",
        "jigsaw-3x3-edges-repeated-seed-0",
        "jigsaw-3x3-repeats-1-seed-0",
        "jigsaw-3x3-damage-1-seed-0",
        "jigsaw-3x3-seed-0",
        "fold-HI-dots-30-seed-0",
        "pieces-2x2-frame-colours-1-seed-0",
        "fold-HI-seed-0",
        "fold-HI-seed-0 #2",
    ]


def test_a_dead_end_is_not_a_time():
    runs = csp.compare([CASE, REPEATED], ["greedy"])
    assert re.search(r"1 of 2 .* ([\d.]+) \(\1 to \1\)$", str(runs).splitlines()[1])
    assert "greedy: dead end 1. Its figures are from 1 of its 2 runs." in str(runs)


def test_on_a_fold_the_solver_that_stands_in_is_introduced():
    sheet = csp.generate.fold("HI")
    runs = csp.compare(sheet, ["cpsat", lambda text: (None, "HO")])
    assert repr(runs).endswith("and direct has HI. On a fold, direct runs in place of cpsat>")
    assert "On a fold, direct runs in place of cpsat." in str(runs)
    assert "in place of" not in str(csp.compare(sheet))


def test_a_run_that_nothing_checked_is_not_said_to_agree():
    assert repr(csp.compare(CASE, ["greedy"])) == "<Comparison of 1 run, which finished unchecked>"


def test_an_oblong_that_is_turned_is_the_same_layout():
    case = jigsaw("2x3", seed=1)
    turned = csp.solve(case.puzzle, size="3x2").layout
    assert csp.compare(case, ["greedy", lambda text: turned])[1].check == "agrees"


def test_an_exception_that_cannot_be_written_is_still_reported():
    def unspeakable(_):
        raise ValueError(10**5000)

    assert "raised ValueError" in csp.compare(CASE, ["greedy", unspeakable])[1].error
    csp.rule("unspeakable")(unspeakable)
    with pytest.raises(csp.InputError, match="ValueError"):
        csp.solve(CASE.puzzle, rules=["unspeakable"])


def test_a_repeated_comparison_is_as_false_as_it_was():
    runs = csp.compare(CASE, ["greedy", wrong])
    assert (bool(runs * 2), bool(2 * runs), len(runs * 2)) == (False, False, 4)


def test_bare_ids_are_marked_in_their_best_poses():
    puzzle, goal = csp.read(INPUTS / "jigsaw-ambiguous.txt"), ["most monsters"]
    best = csp.solve(puzzle, rules=goal)
    ids = [[laid.tile for laid in row] for row in best.layout]
    runs = csp.compare(puzzle, ["cpsat", lambda text: ids], ["joins"], rules=goal)
    assert (bool(runs), runs[1].part2) == (True, best.part2)
