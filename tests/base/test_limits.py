"""Past a limit the refusal names it, and comes before the memory is spent."""

import subprocess
import sys

import pytest
from support import CSP, identical_tiles, jigsaw

import csp

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs an address-space limit")


def capped(*arguments):
    command = ["bash", "-c", f'ulimit -v {4 * 2**20}; exec "$@"', "bash", *CSP, *arguments]
    return subprocess.run(command, capture_output=True, text=True, timeout=100)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("digits in a number", lambda: f"1,{'9' * 5000}\nfold along x=3\n"),
        ("digits in a number", lambda: f"Tile {'9' * 5000}:\n...\n...\n...\n"),
        ("folds", lambda: "0,0\n" + "fold along x=3\n" * 501),
        ("dots", lambda: "0,0\n" * 2_500_001 + "fold along x=3\n"),
        ("tiles", lambda: identical_tiles(40_001)),
        ("tile size", lambda: "Tile 1:\n" + ("." * 501 + "\n") * 501),
        ("a colour's number", lambda: "0 0 0 10000\n"),
        ("lines in a file", lambda: "\n" * 6_000_001),
    ],
)
def test_readers(name, text):
    with pytest.raises(csp.InputError, match=f"past the limit on {name}"):
        csp.parse(text())


@linux_only
def test_an_endless_input():
    run = capped("solve", "/dev/zero")
    assert run.returncode == 2
    assert "limit on file size" in run.stderr


@pytest.mark.slow
@linux_only
def test_no_prune_on_a_large_board(file):
    run = capped("solve", file(jigsaw("100x100").text), "--no-prune")
    assert run.returncode == 2
    assert "limit on model size" in run.stderr


@pytest.mark.slow
@linux_only
def test_a_model_too_large_is_refused_or_left_to_the_search(file):
    path = file(identical_tiles(900))
    refused = capped("solve", path, "--solver", "cpsat")
    assert refused.returncode == 2
    assert "limit on model size" in refused.stderr
    assert "pruning" not in refused.stderr
    assert "Solver: search" in capped("solve", path, "--no-check").stdout
