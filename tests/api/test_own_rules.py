"""A user's rule is one function, and own constraints answer back."""

import pytest
from support import ENCODINGS, INPUTS, pieces

import csp

SMALL = INPUTS / "jigsaw-small.txt"
LOAD = ["--load", INPUTS / "experiments" / "same_row.py"]


@pytest.mark.parametrize("command", ["solve", "count", "possible", "compare"])
def test_a_loaded_rule_works_in_each_command(cli, command):
    assert cli(command, SMALL, *LOAD, "--rule", "same row 6100 2556").status == 0
    assert cli(command, SMALL, *LOAD, "--rule", "same row 6100 2616").status == 1


def test_a_loaded_rule_is_verified_exported_and_listed(cli, file, tmp_path):
    layout = file(cli("solve", SMALL, "--json").out)
    run = cli("verify", SMALL, layout, *LOAD, "--rule", "same row 6100 5886")
    assert "broken rule: same row 6100 5886" in run.out
    cli("export", SMALL, "-o", tmp_path / "m.txt", *LOAD, "--rule", "same row 6100 5886")
    assert "rule: same row 6100 5886" in (tmp_path / "m.txt").read_text()
    assert "The two tiles lie in one row." in cli("rules", *LOAD).out


def test_a_rule_that_returns_nothing_is_an_error(small):
    csp.rule("forgetful")(lambda board: None)
    with pytest.raises(csp.InputError, match="must return conditions"):
        csp.count(small, rules=["forgetful"], solver="search")


@pytest.mark.parametrize("way", [{"encoding": name} for name in ENCODINGS] + [{"solver": "search"}])
def test_literals_mean_the_same_in_the_model_and_on_a_layout(small, way):
    @csp.rule("mine TILE")
    def mine(board, tile):
        yield ~board.at(tile, 0, 0)
        yield board.any_of(board.holds(f"{tile} in row 0"), board.turns(tile) > 3)
        yield board.monsters() == 2

    assert csp.count(small, rules=["mine 6100"], **way).total == 2


def test_defining_a_form_again_replaces_it(small):
    csp.rule("top TILE")(lambda board, tile: board.row(tile) == 1)
    csp.rule("top ID")(lambda board, tile: board.row(tile) == 0)
    assert csp.count(small, rules=["top 6100"]).total == 4


@pytest.mark.parametrize("form", ["corner ID", "pin A at B,C", "not corner A", "a A or b", "A B"])
def test_a_form_that_would_hide_a_built_in_one_is_refused(form):
    with pytest.raises(csp.InputError, match="form"):
        csp.rule(form)


def test_the_function_must_take_the_forms_arguments():
    with pytest.raises(csp.InputError, match=r"must take \(board, tile\)"):
        csp.rule("top TILE")(lambda board: True)


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_conflict_lists_just_the_named_constraints_at_fault(small, encoding):
    model = csp.Model(small, encoding=encoding, rules=["corner 2616"])
    model.cp.add(model.row(4391) == 1)
    model.require(model.row(6100) == 0, name="top")
    model.require([model.col(6100) == 0], name="left")
    model.require(model.row(2616) == 0, name="opposite on top")
    assert model.solve().conflict == ["top", "opposite on top"]


def test_unnamed_constraints_are_listed_only_if_at_fault(small):
    def constrain(model):
        model.require(model.row(6100) == 0, name="top")
        model.cp.add(model.row(2616) == 0)

    assert csp.solve(small, constraints=constrain).conflict == ["top", "own constraints"]


def test_own_preferences_weigh_in_with_typed_ones_before_an_objective(small):
    model = csp.Model(small, rules=["prefer 6100 in row 0 weight 2"])
    model.prefer(model.row(6100) == 2, weight=3, name="bottom")
    model.prefer(model.row(6100) == 1, name="middle")
    model.cp.maximize(model.col(6100) - 5 * model.row(6100))
    result = model.solve()
    assert result.unmet == ["prefer 6100 in row 0 weight 2", "middle"]
    assert result.objective == result.objective_bound == -8
    assert model.count().total == 8


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_values_are_those_of_the_layout_that_is_given(small, encoding):
    model = csp.Model(small, encoding=encoding)
    doubled = model.cp.new_int_var(0, 20_000, "doubled")
    model.cp.add(doubled == 2 * model.tile(0, 0))
    result = model.solve()
    model.cp.add(model.row(4391) == 0)  # too late to matter
    assert result.value(doubled + 1) == 2 * 6100 + 1
    assert result.value(model.tile(2, 2)) == result.layout[2][2].tile
    assert result.value(model.monsters()) == 2
    assert result.value(model.row(6100) == 0) is True
    assert result.value(~model.pixel(0, 0)) == (result.picture[0][0] == ".")


def test_an_expression_of_another_model_is_refused(small):
    with pytest.raises(csp.InputError, match="another model"):
        csp.Model(small).solve().value(csp.Model(small).row(6100) == 0)


def test_a_result_with_no_model_has_no_values(small):
    with pytest.raises(csp.InputError, match="have expressions"):
        csp.solve(small).value(1)


def test_the_gap_is_shown_when_the_solve_stops_short(cli, file):
    code = "def constrain(model):\n    model.cp.maximize(model.tile(1, 1) + model.tile(0, 1))\n"
    path = file(pieces("4x4", colours=3).text)
    stop = ["--param", "stop_after_first_solution=true", "--no-prune"]
    assert (
        "not proved best (bound "
        in cli("solve", path, "--constraints", file(code, "c.py"), *stop).out
    )
