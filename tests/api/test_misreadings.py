"""A model is never misread, and nothing that a user gives is dropped."""

import sys

import pytest
from ortools.sat.python import cp_model
from support import INPUTS

import csp

SMALL = INPUTS / "jigsaw-small.txt"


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


@pytest.mark.parametrize("gather", [list, all])
def test_a_rule_that_uses_up_an_iterator_is_refused(small, gather):
    tiles = map(int, ["6100", "2616"])
    csp.rule("all on top")(lambda board: gather(board.row(tile) == 0 for tile in tiles))
    with pytest.raises(csp.InputError, match="did something else the second time"):
        csp.count(small, rules=["all on top"])


def test_a_tile_must_be_a_number(small):
    model = csp.Model(small)
    with pytest.raises(csp.InputError, match="a tile must be a number"):
        model.turns(model.tile(0, 0))


def test_a_function_is_no_name_of_a_rule(small):
    def my_function(board):
        return True

    with pytest.raises(csp.InputError, match=r"function my_function; put @csp\.rule"):
        csp.solve(small, rules=[my_function])


def test_an_encodings_super_match_posts_the_seams(small):
    class More(csp.Encoding):
        def match(self, model):
            super().match(model)

    assert csp.count(small, encoding=More(), prune=False).total == 8


@pytest.mark.parametrize("wrapped", [lambda c: c, lambda c: [c], lambda c: (None, [c])])
def test_a_condition_that_an_encoding_returns_is_refused(small, wrapped):
    class Returning(csp.Encoding):
        def match(self, model):
            return wrapped(model.tile(0, 0) == 6100)

    with pytest.raises(csp.InputError, match="returned or yielded a condition"):
        csp.count(small, encoding=Returning())


def test_an_encoding_that_loses_every_layout_proves_nothing_where_greedy_is_stuck():
    class Never(csp.Encoding):
        def match(self, model):
            model.cp.add_bool_or([])

    result = csp.solve(csp.read(INPUTS / "jigsaw-repeated.txt"), encoding=Never())
    assert (result.status, result.checker) == ("disagreement", "search")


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


def test_all_of_several_pins_hold(cli, file):
    corner = file("6100 . .\n. . .\n. . .\n", "corner.txt")
    beside = file(". 7636 .\n. . .\n. . .\n", "beside.txt")
    assert "Total: 1\n" in cli("count", SMALL, "--pins", corner, "--pins", beside).out


@pytest.mark.parametrize(
    "arguments",
    [
        f"solve {SMALL.name} --size 2x2 --size 3x3",
        f"solve {SMALL.name} --pattern a --pattern=b",
        f"count {SMALL.name} --encoding joins --encoding table",
        "generate jigsaw --seed 1 --seed 2",
    ],
)
def test_an_option_with_one_value_may_be_given_only_once(cli, arguments):
    run = cli(*arguments.split())
    assert run.status == 2
    assert "takes one value, so give it once" in run.err


def test_a_parameter_may_have_only_one_value(cli):
    run = cli("solve", SMALL, "--param=random_seed=1", "--param=random_seed=2")
    assert (run.status, "two values" in run.err) == (2, True)


def test_none_means_the_default(small):
    nothing = dict.fromkeys(csp.options.Keywords.__annotations__)
    result = csp.solve(small, **nothing)
    assert (result.check, bool(result.stats["pruning"])) == ("agrees", True)
    assert csp.solve(csp.read(INPUTS / "pieces.txt"), **nothing).default_rules != []


def test_a_users_file_can_import_the_modules_beside_it(cli, file):
    file("TILE = 6100\n", "beside_at_load.py")
    file("ROW = 0\n", "beside_later.py")
    rule = "import csp, beside_at_load\n@csp.rule('mine')\ndef mine(board):\n"
    rule += (
        "    import beside_later\n    return board.row(beside_at_load.TILE) == beside_later.ROW\n"
    )
    path_before = list(sys.path)
    assert "Total: 4\n" in cli("count", SMALL, "--load", file(rule, "my.py"), "--rule=mine").out
    assert sys.path == path_before


@pytest.mark.parametrize("command", ["solve --rule=inner_6100", "verify LAYOUT"])
def test_an_image_that_is_not_written_is_said_not_to_be(cli, file, tmp_path, command):
    name, argument = command.split()
    argument = file("6100 7636\n") if argument == "LAYOUT" else argument.replace("_", " ")
    run = cli(name, SMALL, argument, "--image", tmp_path / "sea.png")
    assert "sea.png was not written, because there is no layout to draw" in run.err
    assert not (tmp_path / "sea.png").exists()


@pytest.mark.parametrize(
    "wrapped", [lambda x: x, lambda x: ~x, lambda x: [[x]], lambda x: iter([x])]
)
def test_a_boolean_that_an_encoding_returns_is_refused(small, wrapped):
    class Pinning(csp.Encoding):
        def match(self, model):
            super().match(model)
            return wrapped(model.at(6100, 0, 0))

    with pytest.raises(csp.InputError, match=r"not posted; give it to model\.require"):
        csp.count(small, encoding=Pinning())
