"""What version 1.4.0 (commit 0c828f6) added to those promises. These tests never change.

They use only public names, flags, JSON keys, exit statuses and the files in `stored-1.4/`, which
that version read.
"""

import json
import re
import runpy
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import csp

STORED = Path(__file__).parent / "stored-1.4"
PICTURE = (STORED / "picture.txt").read_text().split()
COLUMNS = "variant seed tiles tile_size edges deterministic_s"


def run(*arguments, cwd=STORED, stdin=None):
    command = [sys.executable, "-m", "csp", *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, input=stdin)


@pytest.fixture
def tiles():
    return csp.read(STORED / "tiles.txt")


@pytest.fixture
def case():
    return csp.generate.jigsaw(size="4x4", seed=1)


def test_a_stored_picture_is_right(tiles):
    verdict = csp.verify(tiles, STORED / "picture.txt")
    assert verdict
    assert verdict.monsters == len(verdict.sightings) == csp.solve(tiles).monsters


def test_a_picture_may_lie_any_way_up_among_other_lines():
    printed = "\n".join(["The sea:", *PICTURE[::-1], "Part 2: 135"])
    verified = run("verify", "tiles.txt", "-", "--json", stdin=printed)
    assert (verified.returncode, json.loads(verified.stdout)["valid"]) == (0, True)


def test_a_wrong_picture_names_its_tile(tiles):
    top = [flipped[:8] + row[8:] for flipped, row in zip(PICTURE[7::-1], PICTURE, strict=False)]
    verdict = csp.verify(tiles, top + PICTURE[8:])
    assert not verdict
    assert len(verdict.faults) == 1
    assert "6100" in verdict.faults[0]
    assert verdict.hint


def test_a_comparison_is_a_whole_test(case):
    assert csp.compare(case, ["greedy", "cpsat", lambda text: (case.part1, case.part2)])
    assert not csp.compare(case, ["greedy", lambda text: (None, case.part2 + 1)])
    hard = csp.generate.jigsaw(size="6x6", tile_size=8, edges="repeated", seed=1)
    runs = csp.compare(hard, ["greedy", "search"])
    assert (bool(runs), len(runs), runs[0].check) == (False, 2, "stuck")


def test_a_comparison_of_several_puzzles_has_rows(case, tiles):
    rows = csp.compare([case, tiles], ["greedy", "cpsat"], ["onehot"]).rows()
    assert [(row["solver"], row["tiles"]) for row in rows] == [
        (solver, count) for count in (16, 9) for solver in ("greedy", "cpsat")
    ]
    assert list(rows[0])[20:26] == COLUMNS.split()


def test_a_stored_model_borrows_our_solver(tiles):
    own_model = runpy.run_path(STORED / "own_model.py")["plain_model"]
    runs = csp.compare(tiles, [own_model, "greedy"], seeds=2)
    assert runs
    assert (runs[0].part2, runs.rows()[0]["conflicts"] >= 0) == (135, True)
    loaded = run("compare", "tiles.txt", "--load=own_model.py", "--solver=cpsat,plain_model")
    assert loaded.returncode == 0


def test_a_function_that_loops_is_stopped(case):
    def loops(text):
        while True:
            pass

    runs = csp.compare(case, ["greedy", loops], each=0.5)
    assert (bool(runs), runs[1].check) == (False, "stuck")


def test_stored_constraints_on_the_edges_of_a_dense_graph(tiles):
    assert csp.count(tiles, encoding="joins", constraints=STORED / "constraints.py").total == 4
    hard = csp.generate.jigsaw(size="4x4", tile_size=7, edges="repeated", seed=1)
    model = csp.Model(hard.puzzle, encoding="joins", prune=False)
    result = model.solve()
    assert sum(result.value(model.joined[edge]) for edge in model.graph.edges(keys=True)) == 24


def test_dimacs_names_our_variables(tmp_path):
    assert run("export", "tiles.txt", "--no-prune", "-o", tmp_path / "m.cnf").returncode == 0
    text = (tmp_path / "m.cnf").read_text()
    assert re.search(r"(?m)^p cnf \d+ \d+$", text)
    assert re.search(r"(?m)^c .*r0c1_tile6100_turns1_flipped", text)
    assert run("export", "tiles.txt", "-o", tmp_path / "m.lp").returncode == 2


def test_a_file_of_pieces_may_have_comments():
    assert csp.count(csp.read(STORED / "pieces.txt"), rules=["rim free"]).total == 4


def test_greedys_mistake_is_sought_only_with_the_check():
    hard = csp.generate.jigsaw(size="6x6", tile_size=8, edges="repeated", seed=1)
    dead_end = csp.solve(hard.puzzle, solver="greedy", check=False).to_dict()["dead_end"]
    assert (dead_end["mistake"], dead_end["instead"]) == (None, None)


def test_a_large_jigsaw_with_chance_matches():
    hard = csp.generate.jigsaw(size="30x30", edges="repeated", seed=1)
    result = csp.solve(hard.puzzle)
    assert (result.part1, result.part2) == (hard.part1, hard.part2)


def test_the_earlier_content_of_a_file_is_kept(tmp_path):
    project = tmp_path / "project"
    project.mkdir()
    shutil.copy(STORED / "overwrites.py", project)
    (project / "notes.txt").write_text("mine")
    program = [sys.executable, "-S", "overwrites.py"]
    tested = run("test", "fold", "--part=1", "--", *program, cwd=project)
    named = map(Path, re.findall(r"\S*[/\\][^\s,;]*[^\s,;.]", tested.stdout + tested.stderr))
    files = [file for path in named for file in (path, path / "notes.txt") if file.is_file()]
    assert "mine" in [file.read_text() for file in files]
