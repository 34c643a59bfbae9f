"""A rule means what Python says that it means on a finished layout, whichever solver runs."""

import os
import sys

import numpy as np
import pytest
from ortools.sat.python.cp_model import BoundedLinearExpression
from support import ENCODINGS, INPUTS

import csp

SMALL = INPUTS / "jigsaw-small.txt"
SEEDS = range(int(os.environ.get("CSP_TEST_SEEDS", "30")))
A, B = 6100, 5857

# The totals on the 3x3 board, and on a 2x2 with five tiles spare.
MODELLED = {
    "(board.row(A) == 0) == (board.row(B) == 0)": (6, 24),
    "~(board.row(A) == 0)": (4, 28),
    "~(0.5 > board.row(A))": (4, 4),
    "~(True & (board.row(A) == 0))": (4, 28),
    "(board.row(A) == 0) | (board.col(A) == 0)": (6, 6),
    "board.flipped(A) ^ (board.col(B) == 1)": (4, 8),
    "abs(board.row(A) - board.row(B)) == 1": (4, 8),
    "(board.row(A) + board.col(B)) % 3 == 1": (3, 20),
    "board.row(A) // 2 == -1": (0, 24),
    "np.int64(1) * board.row(A) * board.col(A) >= np.int64(1)": (2, 26),
    "sum(board.row(t) == 0 for t in board.tiles if t > 5000) >= 2": (4, 6),
    "board.max(board.row(A), board.col(A)) == 1": (0, 6),
    "isinstance(board.row(A), int) & (board.row(A) < 0.5)": (4, 28),
    "board.row(A) < float('inf')": (8, 32),
    "np.sum([board.row(A) == 0, board.col(A) == 0]) == 1": (4, 4),
    "np.dot([2, 1], [board.row(A) == 0, board.col(A) == 0]) == 2": (2, 2),
}
JUDGED = {
    "board.row(B) in {0, 2}": (4, 8),
    "board.row(A) == 0 and board.col(A) == 0": (2, 2),
    "board.flipped(A) if board.row(A) == 0 else True": (6, 30),
    "0 <= board.row(B) < board.col(B)": (4, 4),
    "max(board.row(A), board.col(A)) == 1": (0, 6),
    "str(board.tile(0, 0)).startswith('2')": (4, 4),
    "board.row(board.tile(0, 0)) == 0": (8, 32),
    "f'{board.row(A):d}' == '0' and ~(board.col(A) + 1 == 1)": (2, 2),
    "isinstance(__import__('json').dumps(board.row(A)), str)": (8, 32),
    "board.at(A, 0, 0) + board.at(B, 0, 0)": (2, 6),
}


def mine(body):
    csp.rule("mine")(eval(f"lambda board: {body}", {"A": A, "B": B, "np": np}))
    return ["mine"]


def loaded(file, body):
    path = file(f"import csp\n@csp.rule('mine')\ndef mine(board):\n    return {body}\n", "my.py")
    return path, ["--load", path, "--rule", "mine"]


@pytest.mark.slow
@pytest.mark.parametrize("body", MODELLED)
def test_a_model_rule_holds_under_every_solver(small, body):
    for way in [*({"encoding": name} for name in ENCODINGS), {"solver": "search"}]:
        counts = [csp.count(small, rules=mine(body), size=size, **way) for size in (3, 2)]
        assert tuple(count.total for count in counts) == MODELLED[body], way
        assert counts[0].warnings == []


@pytest.mark.parametrize("body", JUDGED)
def test_a_judged_rule_just_works(small, body):
    counts = [csp.count(small, rules=mine(body), size=size) for size in (3, 2)]
    assert tuple(count.total for count in counts) == JUDGED[body]
    assert ["judged on finished layouts" in each for each in counts[0].warnings] == [True]
    with pytest.raises(csp.InputError, match="needs a value"):
        csp.count(small, rules=["mine"], solver="cpsat")


def test_numpys_sum_of_two_rare_conditions_is_an_or(real):
    """Both hold in so few arbitrary layouts that trying some of those would never show it."""
    rare = "np.array([board.at(7752, 0, 0)]) + np.array([board.at(3207, 11, 11)])"
    count = csp.count(real, rules=mine(f"({rare})[0] == 1"), check=False)
    assert count.total == 2


def test_the_warning_says_how_to_have_the_rule_modelled(small):
    [warning] = csp.count(small, rules=mine("board.row(A) == 0 & board.col(A) == 0")).warnings
    assert "each in brackets" in warning


@pytest.mark.parametrize("command", ["solve", "count", "possible", "compare"])
def test_the_output_says_once_which_line_is_judged(cli, file, command):
    path, flags = loaded(file, "board.row(6100) in {0, 1}")
    run = cli(command, SMALL, *flags)
    assert run.status == 0
    assert run.err.count(f"{path}:4: this needs a value") == 1


@pytest.mark.parametrize(
    ("command", "body", "advice"),
    [
        ("solve --solver cpsat", "board.row(6100) == 0 or board.col(6100) == 0", "(a) | (b)"),
        ("solve --best", "0 <= board.row(6100) <= 1", "(a < b) & (b < c)"),
        ("count --encoding joins", "board.row(6100) in {0, 2}", "board.any_of(x == v"),
        ("export -o /dev/null", "max(board.row(6100), 1) == 1", "board.max"),
        ("solve --solver cpsat", "board.row(6100) ** 2 == 4", "x * x for x ** 2"),
        ("solve --solver cpsat", "[5, 0, 1][board.row(6100)] == 1", "for values[x]"),
        ("solve --solver cpsat", "{0: 5, 1: 0, 2: 1}[board.row(6100)] == 1", "for values[x]"),
        ("solve --solver cpsat", "__import__('numpy').eye(3)[board.row(6100), 0]", "values[x]"),
        ("solve --solver cpsat", "board.row(board.tile(0, 0)) == 0", "a plain number for each"),
        ("solve --solver cpsat", "board.tile(0, 0) * 2**50 > 0", "too large for CP-SAT"),
        ("solve --solver cpsat", "__import__('json').dumps(board.row(6100)) == '0'", "write it"),
    ],
)
def test_where_only_cpsat_may_run_the_error_says_what_to_write(cli, file, command, body, advice):
    path, flags = loaded(file, body)
    run = cli(*command.split(), SMALL, *flags)
    assert run.status == 2
    assert run.err.startswith(f"{path}:4: ")
    assert advice in run.err
    assert ("x in values" in run.err) == (" in {" in body)
    assert "TypeError" not in run.err


def test_a_model_refuses_a_judged_rule(small):
    rules = mine("board.row(A) in {0, 2}")
    with pytest.raises(csp.InputError, match="needs a value"):
        csp.Model(small, rules=rules)
    with pytest.raises(csp.InputError, match="needs a value"):
        csp.Model(small).holds("mine")


def test_a_judged_rule_in_logic_conflicts_and_verify(small):
    mine("board.row(A) in {0, 1}")
    csp.rule("outer")(lambda board: ~board.holds("mine"))
    assert csp.count(small, rules=["not mine or 6100 in column 0"]).total == 6
    assert csp.count(small, rules=["outer"]).total == 4
    assert csp.solve(small, rules=["prefer not mine"]).unmet == []
    rules = ["corner 2556", "mine", "6100 in row 2"]
    assert csp.solve(small, rules=rules).conflict == rules[1:]
    ids = [[each.tile for each in row] for row in csp.solve(small).layout]
    assert csp.verify(small, ids, rules=["mine"])
    assert csp.verify(small, ids[::-1], rules=["mine"]).faults == ["broken rule: mine"]


def test_no_except_clause_hides_the_need_for_a_value(small):
    @csp.rule("careful")
    def careful(board):
        try:
            return board.row(A) in {0, 1}
        except BaseException:
            return False

    assert csp.count(small, rules=["careful"]).total == 4


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("board.row(6100)", 2, "this gave 2"),
        ("~(board.row(6100) in {0})", 2, "write 'not'"),
        ("board.any_of(~(board.row(6100) in {0}))", 4, "write 'not'"),
        ("4 // board.row(6100) == 2", 4, "ZeroDivisionError"),
        ("board.row(6100, 1) == 2", 4, "TypeError"),
        ("{'top': board.row(6100) == 0}", 2, "must return conditions"),
    ],
)
def test_a_slip_is_an_error_at_its_line(cli, file, body, line, cause):
    """A wrong result is shown at the rule's first line."""
    path, flags = loaded(file, body)
    run = cli("count", SMALL, *flags)
    assert run.status == 2
    assert run.err.startswith(f"{path}:{line}: ")
    assert cause in run.err


def test_the_callers_program_is_left_alone(small):
    def state():
        return sys.stdout, BoundedLinearExpression.__bool__

    seen = []
    csp.rule("spy")(lambda board: seen.append(state()) or True)
    csp.solve(small, rules=["spy"])
    assert seen
    assert all(each == state() for each in seen)


def test_greedy_tries_the_images_of_its_layout(small):
    for row, col in ((0, 0), (0, 2), (2, 0), (2, 2)):
        result = csp.solve(small, solver="greedy", rules=[f"pin 6100 at {row},{col}"])
        assert (result.layout[row][col].tile, result.check) == (6100, "agrees")
    assert csp.solve(small, solver="greedy", rules=["inner 6100"]).status == "unknown"
    runs = csp.compare(small, rules=mine("board.row(A) in {2}"))
    assert [(x.solver, x.check) for x in runs] == [("search", "agrees"), ("greedy", "agrees")]


@pytest.mark.parametrize("rule", ["wrap", "tolerance 1", "most monsters", "prefer corner 6100"])
def test_greedy_refuses_what_no_image_can_give(small, rule):
    with pytest.raises(csp.InputError, match=f"cannot obey the rule '{rule}'"):
        csp.solve(small, solver="greedy", rules=[rule])
