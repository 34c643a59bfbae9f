"""What version 1.1.0 (commit e6ef50b) added to those promises. These tests never change.

They use only public names, flags, JSON keys, exit statuses, seeds, the names of cases and the files
in `stored-1.1/`, which that version wrote or read.
"""

import hashlib
import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given, settings

import csp
from csp import generate, testing

STORED = Path(__file__).parent / "stored-1.1"
IDS = [[6100, 7636, 2556], [5857, 4391, 6971], [5886, 3356, 2616]]

PROBLEM = "--size --rule --rules --pins --load --pattern --no-default-rules --sides"
MODEL = "--encoding --constraints --no-prune --prune"
RUNNING = "--param --log --time-limit --workers --seed --json --solver"
FLAGS = {
    "solve": f"{PROBLEM} {MODEL} --mine --start",
    "count": f"{PROBLEM} {MODEL}",
    "possible": f"{PROBLEM} {MODEL} {RUNNING} --stats",
    "verify": f"{PROBLEM} --show --image",
    "compare": f"{PROBLEM} {MODEL} --each --image",
    "export": f"{PROBLEM} {MODEL}",
    "test": "--all --part --time-limit --json",
    "rules": "--load",
    "generate jigsaw": "--ambiguous --json",
}
CASES = {
    "jigsaw": """real-size one-way-round the-other-way-round reversed-edges monster-across-seams
        monsters-on-the-rim two-in-a-row monsters-overlap rectangle one-row wide-tiles no-monster
        short-ids long-ids repeated-edges""",
    "fold": """real-size several-folds dots-coincide first-fold-along-y dots-stop-short
        far-from-the-middle past-zero huge-sheet""",
}
MEMBERS = """board puzzle rows cols tile side at beside row col turns flipped used pixel monsters
    holds all_of any_of candidates seams partners literals choice shows value new homes code cp
    require prefer solve count"""


def run(*arguments):
    command = [sys.executable, "-m", "csp", *arguments]
    return subprocess.run(command, cwd=STORED, capture_output=True, text=True)


@pytest.fixture(scope="module")
def tiles():
    return csp.read(STORED / "tiles.txt")


def test_public_names(tiles):
    assert {"generate", "possible", "rule", "testing"} <= set(csp.__all__)
    assert {"Case", "fold", "jigsaw", "pieces"} <= set(generate.__all__)
    assert {"assert_solves", "cases", "jigsaws", "sheets"} <= set(testing.__all__)
    model = csp.Model(tiles)
    assert [name for name in MEMBERS.split() if not hasattr(model, name)] == []


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    offered = run(*command.split(), "--help").stdout.replace(",", " ").split()
    assert set(FLAGS[command].split()) <= set(offered)


def test_a_seed_keeps_its_bytes():
    cases = [
        generate.jigsaw("3x3", ambiguous=True, seed=1),
        generate.jigsaw(4, seed=2, monsters=1),
        generate.fold("HI", folds=3, seed=4),
        generate.pieces("3x4", colours=5, seed=6),
    ]
    assert {x.name: hashlib.sha256(repr(x.to_dict()).encode()).hexdigest()[:16] for x in cases} == {
        "jigsaw-3x3-seed-1": "b72edf8a6c1461e7",
        "jigsaw-4x4-seed-2": "353c2f8a3d123a8e",
        "fold-HI-seed-4": "0c7f1a2ef1b6920f",
        "pieces-3x4-seed-6": "6b9d6bd97cce1518",
    }


@pytest.mark.parametrize("kind", CASES)
def test_the_names_of_cases(kind):
    cases = testing.cases(kind)
    assert set(CASES[kind].split()) <= {case.name for case in cases}
    assert cases[0].name == "real-size"
    assert cases[0].fair is True
    testing.assert_solves(lambda text: (cases[0].part1, cases[0].part2), cases[0])
    with pytest.raises(AssertionError):
        testing.assert_solves(lambda text: (0, None), cases[0])


def test_the_keywords_of_the_strategies():
    @settings(max_examples=10, derandomize=True, database=None, deadline=None)
    @given(testing.jigsaws(max_side=4), testing.sheets(max_letters=2, max_folds=3))
    def check(jigsaw, sheet):
        assert 9 <= len(jigsaw.puzzle.tiles) <= 16
        assert 1 <= len(sheet.part2) <= 2
        assert 1 <= len(sheet.puzzle.folds) <= 3

    check()


@pytest.mark.parametrize("way", [{"encoding": "joins"}, {"solver": "cpsat"}, {"solver": "search"}])
def test_stored_python_rules(tiles, way):
    runpy.run_path(STORED / "rules.py")
    rules = ["same row 6100 2556", "every member 6100", "off the top 5857"]
    assert [csp.count(tiles, rules=[rule], **way).total for rule in rules] == [4, 6, 6]


def test_a_loaded_file():
    assert run("count", "tiles.txt", "--load=rules.py", "--rule=same row 6100 2616").returncode == 1
    assert "The two tiles lie in one row." in run("rules", "--load=rules.py").stdout


def test_stored_rules_and_constraints(tiles):
    result = csp.solve(tiles, rules=STORED / "every.rules")
    assert result.corners == [6100, 2556, 5886, 2616]
    assert (result.unmet, result.optimal) == (["prefer 2616 in row 0 weight 3"], True)
    result = csp.solve(tiles, constraints=STORED / "constraints.py")
    assert (result.corners, result.unmet) == ([2556, 6100, 2616, 5886], ["opposite on top"])


@pytest.mark.parametrize("name", ["layout.json", "grid.txt", "ids.csv"])
def test_stored_layouts(tiles, name):
    verdict = csp.verify(tiles, STORED / name)
    assert verdict.valid
    assert [[each.tile for each in row] for row in verdict.layout] == IDS
    assert csp.solve(tiles, start=STORED / name).part2 == 135


def test_stored_pins_and_cards(tiles):
    assert csp.count(tiles, pins=STORED / "pins.txt").total == 2
    count = csp.count(csp.read(STORED / "cards.csv"))
    assert (count.total, count.distinct, count.essential) == (4, 1, 1)


def test_the_json_of_a_solve():
    stored = json.loads((STORED / "layout.json").read_text())
    found = json.loads(run("solve", "tiles.txt", "--json", "--mine=135").stdout)
    assert found["mine"] == {"right": True, "hint": None}
    for key in stored.keys() - {"stats", "mine"}:
        assert found[key] == stored[key], key


def test_the_json_of_other_jobs(tiles):
    assert csp.possible(tiles).to_dict().keys() >= {"tiles", "complete", "hint"}
    assert csp.verify(tiles, IDS).to_dict().keys() >= {"layout", "unmet"}
    tested = run("test", "fold", "--json", "--", sys.executable, "-S", "-c", "pass")
    first = json.loads(tested.stdout.splitlines()[0])
    assert first.keys() >= {"case", "fair", "passed", "expected", "hint", "input"}
    assert tested.returncode == 1


def test_what_a_result_and_a_puzzle_show(tiles):
    model = csp.Model(tiles, encoding="joins", prune=["blocks"])
    model.cp.maximize(model.row(6100))
    result = model.solve()
    assert result.value(model.row(6100)) == result.objective_bound == 2
    tile = tiles.by_id[6100]
    assert (tiles.kind, tile.id, tile.sides[0]) == ("jigsaw", 6100, tile.rows[0])
    [ours, own] = csp.compare(tiles, ["greedy", lambda text: (None, 135)], each=60)
    assert ours.status == own.status == "solved"
