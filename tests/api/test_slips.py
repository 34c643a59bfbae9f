"""Nothing is dropped in silence, and Python's ordinary slips get a clear error, or work."""

import re

import numpy as np
import pytest
from support import INPUTS, pieces

import csp

SMALL = INPUTS / "jigsaw-small.txt"


def yields_conditions(model):
    yield model.row(6100) == 0
    yield model.col(6100) == 0


@pytest.mark.parametrize(
    ("constrain", "total"),
    [
        (yields_conditions, 2),
        (lambda model: model.row(6100) == 0, 4),
        (lambda model: [model.row(6100) == 0, model.col(6100) == 0], 2),
        (lambda model: model.at(6100, 0, 0), 2),
        (lambda model: ~model.at(6100, 0, 0), 6),
        (lambda model: [model.cp.add(model.row(6100) == 0)], 4),
        (lambda model: False, 0),
    ],
)
def test_returned_conditions_are_posted(small, constrain, total):
    assert csp.count(small, constraints=constrain).total == total


def test_a_returned_value_that_is_no_condition_gets_a_warning(small):
    result = csp.solve(small, constraints=lambda model: model.row(6100))
    assert "no condition" in result.warnings[0]


def test_a_verdict_is_false_unless_valid(small):
    layout = csp.solve(small).layout
    assert csp.verify(small, layout)
    assert not csp.verify(small, layout[::-1])


@pytest.mark.parametrize("name", ["m.cnf", "m.mzn", "m.lp", "m.json"])
def test_an_export_under_another_formats_name_gets_a_warning(cli, tmp_path, name):
    assert "binary protobuf" in cli("export", SMALL, "-o", tmp_path / name).err
    assert cli("export", SMALL, "-o", tmp_path / "m.pb").err == ""


def test_graphml_edges_have_ids_of_their_own(cli, tmp_path):
    cli("export", SMALL, "-o", tmp_path / "g.graphml")
    ids = re.findall(r'<edge .*?id="(.*?)"', (tmp_path / "g.graphml").read_text())
    assert len(set(ids)) == 12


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


@pytest.mark.parametrize(
    "rule",
    [
        "never corner 6100",
        "not no corner 6100",
        "noncorner 6100",
        "ban 6100 at 0,0 turns 1",
        "unpin 6100 at 0,0",
        "flips at least 3",
        "flips",
        "do flips",
        "corner 6100 7636",
    ],
)
def test_a_rule_with_another_meaning_is_never_suggested(small, rule):
    with pytest.raises(csp.InputError, match="the forms are: pin TILE") as caught:
        csp.solve(small, rules=[rule])
    assert "did you mean" not in str(caught.value)


def test_an_unknown_rule_gets_advice_on_and_and_on_load(small):
    with pytest.raises(csp.InputError, match=r"give the rules separately; .* --load its file"):
        csp.solve(small, rules=["corner 6100 and corner 2616"])


def test_a_link_that_the_viewer_would_show_wrongly_gets_a_warning():
    assert "viewer" not in str(csp.solve(pieces("5x5", colours=22).puzzle).warnings)
    assert "no motif" in csp.solve(pieces("5x5", colours=23).puzzle).warnings[0]
    assert "colour 0 on a seam" in csp.solve(csp.parse("1203\n4056\n")).warnings[0]
