"""The model in DIMACS means to a real SAT solver what it means to the brute force."""

import os
import re

import pytest
from draws import BOARDS, draw
from pysat.formula import CNF
from pysat.solvers import Cadical153
from support import INPUTS, jigsaw

import csp

SMALL = INPUTS / "jigsaw-small.txt"
CANDIDATE = re.compile(r"c (\d+) r(\d+)c(\d+)_tile(\d+)_turns(\d)(_flipped)?$")


@pytest.fixture
def export(cli, tmp_path):
    def run(*arguments):
        return cli("export", *arguments, "-o", tmp_path / "model.cnf"), tmp_path / "model.cnf"

    return run


def layouts_of(path):
    """Every solution of a file, decoded through its comment lines."""
    formula = CNF(from_file=path)
    assert f"p cnf {formula.nv} {len(formula.clauses)}\n" in path.read_text()
    named = [match.groups() for line in formula.comments if (match := CANDIDATE.match(line))]
    with Cadical153(bootstrap_with=formula) as solver:
        for solution in solver.enum_models():
            true = set(solution)
            rows = {}
            for number, row, _, tile, turns, flipped in named:
                if int(number) in true:
                    placement = {"tile": int(tile), "turns": int(turns), "flipped": bool(flipped)}
                    rows.setdefault(row, []).append(placement)
            yield list(rows.values())


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("CSP_TEST_SEEDS", 30))))
def test_it_has_the_layouts_of_the_brute_force(export, file, seed):
    case = draw(f"dimacs {seed}", boards=BOARDS[:-1])
    needs_integers = re.compile("same row|rising|monsters")
    case = case.under([rule for rule in case.twin.rules if not needs_integers.search(rule)])
    flags = [f"--rule={rule}" for rule in case.twin.rules]
    flags += [f"--size={case.twin.rows}x{case.twin.cols}", "--no-default-rules"]
    puzzle = file(str(case.puzzle))
    total, _ = case.twin.count()

    run, path = export(puzzle, *flags, "--no-prune")
    assert run.status == 0, run.err
    layouts = list(layouts_of(path))
    assert len(layouts) == total
    assert all(csp.verify(case.puzzle, layout, **case.keywords) for layout in layouts[:5])

    _, path = export(puzzle, *flags)  # pruning keeps some image of every layout
    assert any(layouts_of(path)) == (total > 0)


@pytest.mark.parametrize(
    ("rule", "total"), [("pin 6100 at 0,0", 2), ("pin 4391 at 0,0", 0), ("flips at most 4", 4)]
)
def test_rules_on_the_small_sample(export, rule, total):
    _, path = export(SMALL, "--rule", rule, "--no-prune")
    assert len(list(layouts_of(path))) == total


def test_tiles_with_no_layout_give_clauses_with_no_solution(export):
    run, path = export(INPUTS / "jigsaw-damaged.txt")
    assert "Pruning left no candidate" in run.err
    assert list(layouts_of(path)) == []


@pytest.mark.slow
def test_its_size_grows_in_step_with_the_models(export, file):
    per_candidate = []
    for side in (2, 5):
        puzzle = file(jigsaw(size=side).text)
        _, path = export(puzzle, "--no-prune", f"--rule=flips at most {side}")
        per_candidate.append(len(CNF(from_file=path).clauses) / (8 * side**4))
    assert per_candidate[1] < 1.5 * per_candidate[0]


@pytest.mark.parametrize(
    ("flags", "named"),
    [
        (["--encoding=joins"], "one_tile_a_cell"),
        (["--encoding=table", "--no-prune"], "each_tile_once"),
        (["--rule=monsters at least 1"], "'monsters at least 1'"),
        (["--rule=prefer corner 6100"], "'prefer corner 6100'"),
        (["--load", INPUTS / "experiments/same_row.py", "--rule=same row 6100 2556"], "'same row"),
    ],
)
def test_what_is_not_boolean_is_refused_by_name(export, flags, named):
    run, path = export(SMALL, *flags)
    assert (run.status, path.exists()) == (2, False)
    assert named in run.err


@pytest.mark.parametrize("suffix", ["mzn", "fzn", "lp", "MPS", "smt2", "opb", "wcnf"])
def test_another_solvers_format_is_refused(cli, tmp_path, suffix):
    run = cli("export", SMALL, "-o", tmp_path / f"model.{suffix}")
    assert (run.status, list(tmp_path.iterdir())) == (2, [])


def test_the_user_hears_when_pruning_has_solved_the_puzzle(export):
    advice = "--no-prune gives it real work"
    run, path = export(SMALL)
    assert advice in run.err
    assert "c A variable named like r0c1_tile2684_turns1_flipped is true if" in path.read_text()
    assert advice not in export(SMALL, "--no-prune")[0].err
    assert advice not in export(SMALL, "--prune=blocks")[0].err
    assert advice not in export(INPUTS / "jigsaw-damaged.txt")[0].err


@pytest.mark.parametrize(("flags", "total"), [([], 1), (["--no-prune"], 8)])
def test_a_comment_says_when_symmetry_is_broken(export, flags, total):
    _, path = export(SMALL, *flags)
    assert len(list(layouts_of(path))) == total
    assert ("c Symmetry is broken" in path.read_text()) == (total == 1)


def test_an_unused_integer_multiplies_no_solution(export, file):
    code = file('def constrain(model):\n    model.cp.new_int_var(0, 5, "spare")\n', "own.py")
    _, path = export(SMALL, "--constraints", code)
    assert len(list(layouts_of(path))) == 8
    assert "spare" not in path.read_text()
