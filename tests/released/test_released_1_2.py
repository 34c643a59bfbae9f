"""What version 1.2.0 (commit 8008ef4) added to those promises. These tests never change.

They use only public names, flags, JSON keys, exit statuses and the files in `stored-1.2/`, which
that version read.
"""

import json
import runpy
import subprocess
import sys
from pathlib import Path

import pytest
from ortools.sat.python import cp_model

import csp

STORED = Path(__file__).parent / "stored-1.2"
TYPES = "Board Case Count Encoding InputError Jigsaw Model Possible Puzzle Result Sheet Verdict"


def run(*arguments):
    command = [sys.executable, "-m", "csp", *arguments]
    return subprocess.run(command, cwd=STORED, capture_output=True, text=True)


@pytest.fixture
def tiles():
    runpy.run_path(STORED / "rules.py")
    return csp.read(STORED / "tiles.txt")


def test_public_types(tiles):
    assert set(TYPES.split()) <= set(csp.__all__)
    assert isinstance(tiles, csp.Jigsaw)
    assert isinstance(csp.generate.fold().puzzle, csp.Sheet)
    assert isinstance(csp.generate.fold(), csp.Case)
    assert isinstance(csp.possible(tiles), csp.Possible)


@pytest.mark.parametrize("way", [{"encoding": "joins"}, {"solver": "cpsat"}, {"solver": "search"}])
def test_stored_rules_with_arithmetic_and_logic(tiles, way):
    assert csp.count(tiles, rules=["arithmetic 6100 5857"], **way).total == 3
    assert csp.count(tiles, rules=["logic 6100 5857"], **way).total == 2


def test_a_stored_rule_that_is_judged(tiles):
    count = csp.count(tiles, rules=["judged 5857"])
    assert (count.total, count.solver) == (4, "search")
    assert "rules.py:17: " in count.warnings[0]
    with pytest.raises(csp.InputError, match=r"rules\.py:17: "):
        csp.count(tiles, rules=["judged 5857"], solver="cpsat")


def test_a_stored_encoding_is_loaded_by_its_name():
    counted = run("count", "tiles.txt", "--load=encoding.py", "--encoding=equal", "--json")
    found = json.loads(counted.stdout)
    assert (found["total"], found["encoding"]) == (8, "equal")


def test_stored_constraints_that_yield(tiles):
    assert csp.count(tiles, constraints=STORED / "constraints.py").total == 2
    assert csp.count(tiles, constraints=str(STORED / "constraints.py")).total == 2


def test_the_graphs_edges_in_a_model(tiles):
    model = csp.Model(tiles, size="2x2", encoding="joins")
    model.require(~model.joined[edge] for edge in model.graph.edges(6100, keys=True))
    assert model.count().distinct == 3
    assert model.tiles == [tile.id for tile in tiles.tiles]
    assert isinstance(model.cp, cp_model.CpModel)


def test_a_decision_strategy_is_followed(tiles):
    model = csp.Model(tiles)
    first, lowest = cp_model.CHOOSE_FIRST, cp_model.SELECT_MIN_VALUE
    model.cp.add_decision_strategy([model.tile(0, 0)], first, lowest)
    assert model.solve().layout[0][0].tile == 2556


def test_greedy_turns_its_layout_to_obey_a_rule(tiles):
    result = csp.solve(tiles, solver="greedy", rules=["pin 6100 at 2,2"])
    assert (result.layout[2][2].tile, result.check, result.checker) == (6100, "agrees", "cpsat")


def test_the_strategy_is_a_sentence(tiles):
    assert csp.solve(tiles).stats["strategy"].endswith(".")


def test_both_answers_are_marked():
    solved = run("solve", "tiles.txt", "--json", "--mine=135", "--mine=165")
    mine = json.loads(solved.stdout)["mine"]
    assert mine["right"] is False
    assert isinstance(mine["hint"], str)


def test_a_test_has_a_note_on_the_ending():
    tested = run("test", "fold", "--json", "--", sys.executable, "-S", "-c", "pass")
    assert "note" in json.loads(tested.stdout.splitlines()[0])
