"""`csp.rule` makes a rule of one function."""

import pytest
from support import ENCODINGS, INPUTS

import csp

SMALL = INPUTS / "jigsaw-small.txt"
LOAD = ["--load", INPUTS / "experiments" / "same_row.py"]


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.parametrize("gather", [list, all])
def test_a_rule_that_uses_up_an_iterator_is_refused(small, gather):
    tiles = map(int, ["6100", "2616"])
    csp.rule("all on top")(lambda board: gather(board.row(tile) == 0 for tile in tiles))
    with pytest.raises(csp.InputError, match="did something else the second time"):
        csp.count(small, rules=["all on top"])


def test_a_function_is_no_name_of_a_rule(small):
    def my_function(board):
        return True

    with pytest.raises(csp.InputError, match=r"function my_function; put @csp\.rule"):
        csp.solve(small, rules=[my_function])
