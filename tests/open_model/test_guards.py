"""What OR-Tools would silently misread is refused."""

import numpy as np
import pytest
from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import LinearExpr

import csp


@pytest.mark.parametrize(
    "expression",
    [
        "a in {0, 2}",
        "a in [0, 2]",
        "a + 1 in {0, 2}",
        "a != b and c",
        "a == b or c",
        "a == b == 0",
        "0 <= a < 2",
        "a - b == 0 or c",
        "mine == a or c",
        "mine - a == 0 or c",
        "~c == ~model.flipped(5857) or c",
        "not c",
        "max(a, b)",
        "(a == 0) & (b == 0)",
        "c | (b == 0)",
        "True ^ c",
        "~(a == 0)",
    ],
)
def test_pythons_logic_raises_an_error_that_says_what_to_write(small, expression):
    model = csp.Model(small)
    names = {"model": model, "mine": model.cp.new_int_var(0, 2, "mine")}
    names |= {"a": model.row(6100), "b": model.col(6100), "c": model.flipped(6100)}
    with pytest.raises(TypeError, match=r"write model\.a(ll|ny)_of"):
        eval(expression, names)


def test_members_work_in_every_sort_of_constraint(small):
    model = csp.Model(small)
    cp, row, col, flipped = model.cp, model.row(6100), model.col(6100), model.flipped(6100)
    mine = cp.new_int_var(0, 9, "mine")
    cp.add_element(row, [1, 5, 3], mine)
    cp.add(mine - row == 1).only_enforce_if(~flipped)
    cp.add(2 - row == 2 - col).OnlyEnforceIf([model.used(6100)])
    cp.add_abs_equality(cp.new_int_var(0, 2, "distance"), row - col)
    cp.add_no_overlap([cp.new_interval_var(row, 1, row + 1, "a")])
    cp.add_allowed_assignments([row, col], ((k, k) for k in range(3)))
    cp.AddAllDifferent(x for x in (row, model.row(2616)))
    cp.add_hint(~flipped, True)
    cp.add_decision_strategy([row], cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
    assert model.count().total == 4
    assert {row.index: "row"}[model.row(6100).index] == "row"


@pytest.mark.parametrize("name", ["north", "tile", "tile_number"])
def test_a_users_name_never_gives_one_of_our_variables(small, name):
    model = csp.Model(small, encoding="element")
    model.side(0, 0, "north"), model.tile(0, 0)
    model.cp.add(model.value((0, 0), name, lambda look: look.tile % 1000) == 100)
    assert model.count().total == 2
    assert model.solve().value(model.side(0, 0, "north")) != 100


def test_one_name_with_two_functions_gives_two_variables(small):
    model = csp.Model(small)
    model.cp.add(model.value((0, 0), "x", lambda look: look.tile) == 6100)
    model.cp.add(model.value((0, 0), "x", lambda look: look.turns) == 0)
    assert model.count().total == 1


@pytest.mark.parametrize(
    "statement",
    [
        "model.cp.add(other.row(6100) == 0)",
        "model.cp.Add(model.row(6100) + other.col(6100) == 0)",
        "model.cp.add_bool_or([~other.flipped(6100)])",
        "model.cp.add_all_different(each.row(6100) for each in (model, other))",
        "model.cp.add(model.row(6100) == 0).only_enforce_if(other.flipped(6100))",
        "model.cp.maximize(other.row(6100))",
        "model.require(other.row(6100) == 0)",
        "model.require(other.flipped(6100), name='mine')",
        "model.prefer(other.flipped(6100))",
        "model.max(other.row(6100), 1)",
    ],
)
def test_a_member_of_another_model_is_refused(small, statement):
    with pytest.raises(csp.InputError, match="belongs to another model"):
        exec(statement, {"model": csp.Model(small), "other": csp.Model(small)})


def test_a_variable_that_was_made_after_the_solve_has_no_value(small):
    model = csp.Model(small)
    result = model.solve()
    late = model.cp.new_int_var(0, 9, "late")
    model.cp.add(late == model.row(6100) + 5)
    assert result.value(model.row(2616)) == 2
    for expression in (late, late + model.row(6100), model.all_of(late == 0)):
        with pytest.raises(csp.InputError, match="made after the solve"):
            result.value(expression)


def test_a_second_condition_is_not_taken_for_a_name(small):
    model = csp.Model(small)
    on_top = [model.row(6100) == 0, model.row(2616) == 0]
    with pytest.raises(csp.InputError, match="put several conditions in one list"):
        model.require(*on_top)
    with pytest.raises(csp.InputError, match="weight"):
        model.prefer(*on_top)
    model.require(on_top)
    assert model.count().total == 0


def test_a_tile_must_be_a_number(small):
    model = csp.Model(small)
    with pytest.raises(csp.InputError, match="a tile must be a number"):
        model.turns(model.tile(0, 0))


def test_an_expression_of_another_model_is_refused(small):
    with pytest.raises(csp.InputError, match="another model"):
        csp.Model(small).solve().value(csp.Model(small).row(6100) == 0)


def test_a_long_sum_is_neither_walked_for_each_term_nor_nested_deeply(small, monkeypatch):
    model = csp.Model(small)
    row = model.row(6100)
    monkeypatch.setattr(LinearExpr, "is_integer", lambda self: pytest.fail("it was walked"))
    total = sum(row if k % 2 else 1 - row for k in range(60_000)) - np.uint8(3) + row
    monkeypatch.undo()
    assert str(total)  # which crashes the process if each term is a level deeper
    model.require(total == 30_000 - 3 + 2)
    assert model.count().total == 4
    with pytest.raises(TypeError):
        bool(total == 0)
