"""The mission on one page, which the README points to first."""

import re
import runpy
import subprocess
import sys

import pytest
from ortools.sat.python.cp_model import CpSolver
from support import INPUTS, jigsaw

import csp

FILE = INPUTS / "experiments/plain_model.py"
plain_model = runpy.run_path(FILE)["plain_model"]


@pytest.mark.slow
def test_it_prints_both_answers_of_a_real_input():
    command = [sys.executable, FILE, INPUTS / "jigsaw.txt"]
    printed = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert printed == "Part 1: 243291355454808\nPart 2: 1896\nCheck: greedy agrees\n"


@pytest.mark.parametrize(
    "choices",
    [{"size": "1x1"}, {"size": "2x3"}, {"size": "3x3", "edges": "repeated", "tile_size": 7}],
)
def test_its_layout_is_valid(choices):
    case = jigsaw(**choices, seed=1)
    assert csp.verify(case.puzzle, plain_model(case.text, CpSolver()))


def test_damaged_tiles_get_no_layout():
    assert plain_model(jigsaw(size="3x3", damage=1).text, CpSolver()) is None


def test_it_uses_only_public_names():
    assert set(re.findall(r"\bcsp\.(\w+)", FILE.read_text())) <= set(csp.__all__)
