"""What a user does to the model shows in the result, and its members are typed and explained."""

import inspect
import re
import runpy
import subprocess
import sys
from pathlib import Path

import networkx as nx
import pytest
from ortools.sat.python import cp_model
from support import ENCODINGS, INPUTS, ROOT, ids, jigsaw

import csp

SMALL = INPUTS / "jigsaw-small.txt"
SUPPORTS = INPUTS / "experiments" / "supports.py"


class Lossy(runpy.run_path(SUPPORTS)["Supports"]):
    def match(self, model):
        super().match(model)
        model.cp.add(model.flipped(6100) == 1)
        model.cp.new_int_var(0, 10**6, "free")


@pytest.mark.parametrize("prune", [True, False])
def test_an_encoding_that_loses_layouts_is_seen_to(small, prune):
    count = csp.count(small, encoding=Lossy(), prune=prune, layouts=True)
    assert (count.total, count.complete) == (4, True)
    assert csp.solve(small, encoding=Lossy(), prune=prune).layout in count.layouts


def test_an_encoding_that_loses_every_layout_is_named(small):
    class Barren(csp.Encoding):
        def match(self, model):
            model.cp.add_bool_or([])

    assert "barren encoding" in csp.count(small, encoding=Barren()).reasons[0]
    assert "barren encoding" in csp.solve(small, encoding=Barren()).reasons[0]


@pytest.mark.parametrize(
    "command", ["solve", "count", "possible", "compare", "export -o /dev/null"]
)
def test_a_loaded_encoding_works_in_each_command(cli, command):
    run = cli(*command.split(), SMALL, "--load", SUPPORTS, "--encoding", "supports")
    assert run.status == 0
    assert "supports" in run.out or "export" in command


@pytest.mark.parametrize(
    ("name", "says"),
    [("Mine", "my.py:4: ZeroDivisionError"), ("Table", "rename yours"), ("Other", "joins, other")],
)
def test_a_loaded_encodings_faults(cli, file, name, says):
    code = f"import csp\nclass {name}(csp.Encoding):\n    def match(self, model):\n        1 / 0\n"
    wanted = "table" if name == "Table" else "mine"
    run = cli("solve", SMALL, "--load", file(code, "my.py"), "--encoding", wanted)
    assert run.status == 2
    assert says in run.err


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("choice", "tile"), [(cp_model.SELECT_MIN_VALUE, 2556), (cp_model.SELECT_MAX_VALUE, 6100)]
)
def test_a_decision_strategy_is_followed(small, encoding, choice, tile):
    model = csp.Model(small, encoding=encoding)
    model.cp.add_decision_strategy([model.tile(0, 0)], cp_model.CHOOSE_FIRST, choice)
    result = model.solve(params={"search_branching": "FIXED_SEARCH"})
    assert result.layout[0][0].tile == tile


@pytest.mark.parametrize("scale", [1e-3, 1e-6, 1e-9, 1e-15])
@pytest.mark.parametrize("offset", [0, 1])
def test_a_small_objective_is_optimised(small, scale, offset):
    model = csp.Model(small)
    model.cp.maximize(scale * (model.row(6100) + model.col(6100)) + offset * model.used(4391))
    result = model.solve()
    assert result.layout[2][2].tile == 6100
    assert result.optimal


def test_a_plain_bool_gets_a_warning(small):
    def constrain(model):
        return model.cp.new_int_var(0, 2, "mine") in {0, 2}

    assert "constrain returned a plain False" in csp.count(small, constraints=constrain).warnings[0]
    for method in ("require", "prefer"):
        model = csp.Model(small)
        getattr(model, method)(constrain(model))
        assert f"{method} was given a plain False" in model.solve().warnings[0]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_max_min_and_tiles(small, encoding):
    model = csp.Model(small, encoding=encoding, size="2x2")
    assert model.tiles == [tile.id for tile in small.tiles]
    model.cp.add(model.max(model.row(6100), model.col(6100)) == 1)
    assert model.count().total == 6
    model.cp.add(model.min([model.row(6100), model.col(6100), model.row(4391) >= 0]) == 1)
    assert model.count().total == 2


def test_a_user_constrains_the_graphs_edges():
    puzzle = jigsaw("3x3", repeats=3, seed=2).puzzle
    model = csp.Model(puzzle, encoding="joins")
    assert nx.utils.graphs_equal(model.graph, csp.graph(puzzle))
    result = model.solve()
    seams = [edge for edge in model.graph.edges(keys=True) if result.value(model.joined[edge])]
    rows = ids(result.layout)
    lines = [*rows, *zip(*rows, strict=True)]
    assert {frozenset(edge[:2]) for edge in seams} == {
        frozenset(line[k : k + 2]) for line in lines for k in (0, 1)
    }
    assert model.graph.number_of_edges() > len(seams) == 12
    tile, other, key = seams[0]
    model.require(~model.joined[other, tile, key], name="cut")
    assert model.solve().conflict == ["cut"]


def test_other_encodings_refuse_joined(small):
    with pytest.raises(csp.InputError, match=r"model\.joined needs the joins encoding"):
        csp.Model(small).joined  # noqa: B018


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


def test_a_users_script_passes_mypy(tmp_path):
    script = Path(__file__).with_name("typed_script.py")
    flags = ["--strict", "--follow-imports=silent", f"--cache-dir={tmp_path}"]
    command = [sys.executable, "-m", "mypy", *flags, script]
    run = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout
