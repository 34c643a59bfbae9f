"""A user's constraints are all posted, and they answer back by name."""

import pytest
from support import ENCODINGS, INPUTS, pieces

import csp

SMALL = INPUTS / "jigsaw-small.txt"


@pytest.mark.slow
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


def constraints_file(file, name, statement):
    return file(f"def constrain(model):\n    model.cp.{statement}\n", name)


def test_all_of_several_constraints_hold(cli, file, small):
    top = constraints_file(file, "top.py", "add(model.row(6100) == 0)")
    left = constraints_file(file, "left.py", "add(model.col(6100) == 0)")
    assert "Total: 2\n" in cli("count", SMALL, "--constraints", top, "--constraints", left).out
    assert csp.count(small, constraints=[top, lambda model: model.col(6100) == 0]).total == 2


def test_a_second_objective_does_not_replace_the_first(file, small):
    low = constraints_file(file, "low.py", "maximize(model.row(6100))")
    right = constraints_file(file, "right.py", "maximize(model.col(6100))")
    with pytest.raises(csp.InputError, match="two of the own constraints set an objective"):
        csp.solve(small, constraints=[low, right])


def test_own_constraints_are_named_in_a_conflict(small):
    model = csp.Model(small, rules=["inner 4391", "pin 6100 at 0,0"])
    model.cp.add(model.row(6100) == 2)
    assert model.solve().conflict == ["pin 6100 at 0,0", "own constraints"]


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        ("def constrain(model):\n    pass\n    1 / 0\n", 3, "ZeroDivisionError"),
        ("\ndef constrain(model)\n", 2, "SyntaxError"),
        ("def constrain(model):\n    model.at(1, 0, 0)\n", 2, "there is no tile 1"),
        ("def constrain(model):\n    model.tile(9, 9)\n", 2, "off the 3x3 board"),
        ("def constrain(model):\n    model.side(0, 0, 'up')\n", 2, "a side is one of"),
        ("\n\ndef constrain():\n    pass\n", 3, "TypeError"),
        ("import sys\nsys.exit(0)\n", 2, "SystemExit"),
        ("x = 1\n", 1, "no function"),
    ],
)
def test_an_error_is_shown_at_the_users_line(cli, file, code, line, cause):
    path = file(code, "mine.py")
    run = cli("solve", SMALL, "--constraints", path)
    assert run.status == 2
    assert run.err.startswith(f"{path}:{line}: ")
    assert cause in run.err


def test_a_users_print_does_not_spoil_the_json(cli, file):
    path = file("def constrain(model):\n    print('hello')\n", "mine.py")
    assert cli("solve", SMALL, "--constraints", path, "--json").json["check"] == "skipped"


def test_an_assumption_is_one_of_the_own_constraints(small):
    model = csp.Model(small, rules=["corner 6100"])
    model.cp.add_assumption(model.at(4391, 0, 0))  # that tile lies in the middle
    assert model.solve().conflict == ["own constraints"]


def test_a_later_assumption_does_not_spoil_an_earlier_result(small):
    model = csp.Model(small)
    result = model.solve()
    model.cp.add_assumption(model.at(4391, 0, 0))
    assert result.value(model.row(4391)) == 1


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
