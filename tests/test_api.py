"""The public functions: their keywords, their help, their types and their refusals."""

import inspect
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from support import INPUTS, ROOT, pieces

import csp

SMALL = INPUTS / "jigsaw-small.txt"


def test_a_verdict_is_false_unless_valid(small):
    layout = csp.solve(small).layout
    assert csp.verify(small, layout)
    assert not csp.verify(small, layout[::-1])


def test_pieces_have_no_graph_under_a_tolerance():
    with pytest.raises(csp.InputError, match="no pixels"):
        csp.graph(pieces("2x2").puzzle, tolerance=1)


@pytest.mark.parametrize(
    "keywords", [{"prune": "none"}, {"check": "no"}, {"time_limit": "5"}, {"encoding": 3}], ids=str
)
def test_a_value_of_the_wrong_kind_is_refused(small, keywords):
    with pytest.raises(csp.InputError):
        csp.solve(small, **keywords)


@pytest.mark.parametrize("name", ["rules", "pattern", "constraints", "params", "log"])
@pytest.mark.parametrize("value", [5, [5]])
def test_a_value_of_the_wrong_type_is_refused(small, name, value):
    with pytest.raises(csp.InputError):
        csp.solve(small, **{name: value})


@pytest.mark.parametrize("path", [SMALL, str(SMALL)])
@pytest.mark.parametrize("function", [csp.parse, csp.solve, csp.count, csp.compare, csp.Model])
def test_a_path_is_no_puzzle(function, path):
    with pytest.raises(csp.InputError, match=r"csp\.read"):
        function(path)


@pytest.mark.parametrize(
    "keywords",
    [
        {"seed": None},
        {"rules": None},
        {"params": None},
        {"size": 3},
        {"size": np.array([3, 3]), "seed": np.int64(1), "workers": np.int32(1)},
    ],
    ids=str,
)
def test_ordinary_values_work(small, keywords):
    assert csp.solve(small, **keywords).part2 == 135


def test_numpy_integers_in_a_limit_and_a_layout(small):
    assert csp.count(small, limit=np.int64(3)).total == 3
    layout = csp.solve(small).to_dict()["layout"]
    layout[0][0]["tile"] = np.int64(layout[0][0]["tile"])
    assert csp.verify(small, layout)


def test_log_true_goes_to_standard_error(small, capsys):
    csp.solve(small, log=True)
    assert "CP-SAT solver" in capsys.readouterr().err


def test_a_pattern_as_a_list_of_rows(small):
    assert csp.solve(small, pattern=[" #", "###"]).monsters == 7


def test_none_means_the_default(small):
    nothing = dict.fromkeys(csp.options.Keywords.__annotations__)
    result = csp.solve(small, **nothing)
    assert (result.check, bool(result.stats["pruning"])) == ("agrees", True)
    assert csp.solve(csp.read(INPUTS / "pieces.txt"), **nothing).default_rules != []


def public_functions():
    names = [(csp, name) for name in csp.__all__]
    names += [(each, name) for each in (csp.generate, csp.testing) for name in each.__all__]
    names += [(each, name) for each in (csp.Model, csp.Encoding, csp.Result) for name in dir(each)]
    found = [getattr(home, name) for home, name in names if not name.startswith("_")]
    return [each for each in [*found, csp.Model.__init__] if inspect.isfunction(each)]


@pytest.mark.parametrize("function", public_functions(), ids=lambda each: each.__qualname__)
def test_help_names_every_argument(function):
    """It must stand in backticks or lead a row of a table, so that no chance word will do."""
    names = set(inspect.signature(function).parameters) - {"self", "keywords"}
    quoted = set(re.findall(r"`(\w+)`", function.__doc__))
    tabled = set(re.findall(r"(?m)^ *(\w+)  ", function.__doc__))
    assert names - quoted - tabled == set()


@pytest.mark.parametrize(
    ("function", "listed", "unlisted"),
    [
        (csp.solve, set(csp.options.Keywords.__annotations__), set()),
        (csp.count, {"rules", "check", "without"}, {"best", "start", "folds"}),
        (csp.verify, {"rules", "size"}, {"solver", "encoding", "best", "seed"}),
        (csp.Model.__init__, {"rules", "without"}, {"solver", "best", "folds", "check"}),
        (csp.Model.solve, {"time_limit", "params"}, {"rules", "encoding", "solver"}),
    ],
)
def test_help_lists_just_the_keywords_that_apply(function, listed, unlisted):
    _, _, table = function.__doc__.partition("These keywords")
    keywords = set(re.findall(r"(?m)^(\w+)  ", table))
    assert listed <= keywords
    assert unlisted.isdisjoint(keywords)


def test_the_types_are_exported(small):
    assert isinstance(small, csp.Jigsaw)
    assert csp.Puzzle == csp.Jigsaw | csp.Sheet
    assert isinstance(csp.generate.fold(), csp.Case)
    assert isinstance(csp.possible(small), csp.Possible)
    csp.rule("typed")(lambda board: isinstance(board, csp.Board))
    assert csp.count(small, rules=["typed"]).total == 8


@pytest.mark.slow
def test_a_users_script_passes_mypy(tmp_path):
    script = Path(__file__).with_name("typed_script.py")
    flags = ["--strict", "--follow-imports=silent", f"--cache-dir={tmp_path}"]
    command = [sys.executable, "-m", "mypy", *flags, script]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
