"""What version 1.3.0 (commit 994dbbd) added to those promises. These tests never change.

They use only public names, flags, JSON keys, exit statuses and the files in `stored-1.3/`, which
that version read.
"""

import csv
import hashlib
import json
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import csp
from csp import testing

STORED = Path(__file__).parent / "stored-1.3"
JOINS = (
    "one_tile_a_cell joined_tiles_meet one_join_a_side every_seam_is_joined "
    "unjoined_sides_face_the_rim"
)
COLUMNS = (
    "file solver encoding status part1 part2 check candidates variables constraints graph_s "
    "prune_s build_s solve_s total_s size labels branches conflicts note variant seed"
)


def run(*arguments, cwd=STORED):
    command = [sys.executable, "-m", "csp", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True)


@pytest.fixture
def tiles():
    runpy.run_path(STORED / "goals.py")
    return csp.read(STORED / "tiles.txt")


@pytest.mark.parametrize("form", ["digits", "judged digits"])
def test_a_stored_objective(tiles, form):
    most = csp.solve(tiles, rules=[f"maximize {form} of row 0"])
    assert (most.objective, most.objective_bound, most.optimal) == (18, 18, True)
    assert csp.solve(tiles, rules=[f"minimize {form} of row 0"]).objective == 12


def test_stored_goals_keep_their_rank(tiles):
    result = csp.solve(tiles, rules=STORED / "goals.rules")
    assert (result.unmet, result.objective) == ([], 13)


def test_an_encoding_that_adds_to_ours(tiles):
    encoding = runpy.run_path(STORED / "encoding.py")["Added"]()
    assert csp.count(tiles, encoding=encoding, prune=False).total == 4


def test_all_repeated_constraints_hold(tiles):
    assert csp.count(tiles, constraints=STORED / "constraints.py").total == 4
    both = [STORED / "constraints.py", lambda model: model.row(6100) == 0]
    assert csp.count(tiles, constraints=both).total == 2


def test_a_model_prints_its_named_constraints(tiles):
    assert all(name in str(csp.Model(tiles, encoding="joins")) for name in JOINS.split())
    assert all(name in str(csp.Model(tiles)) for name in ("each_tile_once", "seams_match"))


def test_a_member_has_no_truth_and_no_hash(tiles):
    model = csp.Model(tiles)
    with pytest.raises(TypeError):
        bool(model.row(6100) == 0)
    with pytest.raises(TypeError):
        hash(model.row(6100))
    assert model.row(6100).index != model.col(6100).index


def test_leaving_a_constraint_out(tiles):
    assert csp.count(tiles, without=["every_seam_is_joined"]).total == 8
    assert csp.solve(tiles, without=["joined_tiles_meet"]).status == "disagreement"
    assert csp.Model(tiles, without=["seams_match"], prune=False).solve().status == "disagreement"


@pytest.mark.parametrize(
    ("name", "start"),
    [("g.png", b"\x89PNG"), ("g.graphml", b"<?xml"), ("m.pbtxt", b"variables"), ("m.pb", b"\x12")],
)
def test_exports(tmp_path, name, start):
    assert run("export", "tiles.txt", "-o", tmp_path / name).returncode == 0
    assert (tmp_path / name).read_bytes().startswith(start)


def test_variants_and_seeds(tiles):
    runs = csp.compare(tiles, variants={"unpruned": {"prune": False}}, seeds=2)
    assert isinstance(runs, list)
    assert [(run.variant, run.seed, run.check) for run in runs] == [
        (variant, seed, "agrees") for variant in ("base", "unpruned") for seed in (0, 1)
    ]


def test_the_csv_starts_with_its_columns():
    compared = run("compare", "tiles.txt", "--variant=--no-prune", "--seeds=2", "--each=9", "--csv")
    header, *rows = csv.reader(compared.stdout.splitlines())
    assert header[:22] == COLUMNS.split()
    variants = ("base", "'--no-prune")  # the quote keeps it from being a formula
    assert [row[20:22] for row in rows] == [[variant, s] for variant in variants for s in "01"]


def test_a_function_that_raises_has_the_status_error(tiles):
    runs = csp.compare(tiles, ["greedy", lambda text: 1 / 0])
    assert [run.status for run in runs] == ["solved", "error"]


def test_a_dead_end_names_its_mistake():
    case = csp.generate.jigsaw(size="6x6", tile_size=8, edges="repeated", seed=1)
    result = csp.solve(case.puzzle, solver="greedy")
    dead_end = json.loads(json.dumps(result.to_dict()))["dead_end"]
    assert (result.status, dead_end["cell"], dead_end["mistake"]) == ("unknown", [0, 5], [0, 0])
    assert set(dead_end["instead"]) == {"tile", "turns", "flipped"}
    assert len(dead_end["laid"]) == 6


def test_an_ambiguous_jigsaw_gets_the_most_monsters():
    case = csp.generate.jigsaw(size="3x3", ambiguous=True, seed=1)
    result = csp.solve(case.puzzle)
    assert (result.part2, result.unique, result.optimal) == (117, False, True)


def test_a_count_under_an_own_rule_is_checked(tiles):
    csp.rule("on top TILE")(lambda board, tile: board.row(tile) == 0)
    count = csp.count(tiles, rules=["on top 6100"])
    assert (count.total, count.check, count.checker) == (4, "agrees", "search")


def test_none_is_the_default_and_two_values_are_refused(tiles):
    assert csp.solve(tiles, size=None, rules=None, check=None, seed=None).check == "agrees"
    assert run("solve", "tiles.txt", "--size=3x3", "--size=1x9").returncode == 2


def test_a_result_prints_as_on_the_command_line(tiles):
    assert str(csp.solve(tiles)).startswith("Part 1: 240075964281600\nPart 2: 135\n")


def test_one_part_is_asserted():
    case = testing.cases("fold")[0]
    testing.assert_solves(lambda text: case.part1, case, part=1)
    with pytest.raises(AssertionError):
        testing.assert_solves(lambda text: case.part1 + 1, case, part=1)


def test_a_program_with_a_fixed_file_runs_in_a_copy(tmp_path):
    shutil.copy(STORED / "count_dots.py", tmp_path)
    (tmp_path / "input.txt").write_text("mine")
    program = [sys.executable, "-S", "count_dots.py"]
    tested = run(
        "test", "fold", "--part=1", "--as=input.txt", "--json", "--", *program, cwd=tmp_path
    )
    rows = [json.loads(line) for line in tested.stdout.splitlines()]
    assert (tested.returncode, len(rows)) == (0, 6)
    assert set(rows[0]) >= {"case", "fair", "passed", "expected", "hint", "note"}
    assert (tmp_path / "input.txt").read_text() == "mine"


def test_an_ambiguous_seed_keeps_its_bytes():
    text = csp.generate.jigsaw(size="3x5", ambiguous=True, seed=7).text
    assert hashlib.sha256(text.encode()).hexdigest()[:16] == "a2ca9a83cd56158d"
