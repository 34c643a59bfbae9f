"""A rule means what Python says that it means on a finished layout, whichever solver runs."""

import os
import sys
from random import Random

import naive
import numpy as np
import pytest
from draws import draw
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
    ],
)
def test_where_only_cpsat_may_run_the_error_says_what_to_write(cli, file, command, body, advice):
    path, flags = loaded(file, body)
    run = cli(*command.split(), SMALL, *flags)
    assert run.status == 2
    assert run.err.startswith(f"{path}:4: ")
    assert advice in run.err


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
    ("body", "cause"),
    [
        ("board.row(6100)", "this gave 2"),
        ("~(board.row(6100) in {0})", "write 'not'"),
        ("board.any_of(~(board.row(6100) in {0}))", "write 'not'"),
        ("4 // board.row(6100) == 2", "ZeroDivisionError"),
        ("board.row(6100, 1) == 2", "TypeError"),
    ],
)
def test_a_slip_is_an_error_at_its_line(cli, file, body, cause):
    path, flags = loaded(file, body)
    run = cli("count", SMALL, *flags)
    assert run.status == 2
    assert run.err.startswith(f"{path}:4: ")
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


class PlainBoard:
    """Plain integers and Booleans. For these, `~` is written `not`."""

    max, min = max, min

    def __init__(self, laid):
        self.laid, self.where = laid, {key[0]: (*cell, *key[1:]) for cell, key in laid.items()}

    def tile(self, row, col):
        return self.laid[row, col][0]

    def __getattr__(self, name):
        index = ("row", "col", "turns", "flipped").index(name)
        return lambda tile: self.where.get(tile, (-1, -1, 0, False))[index]


def number(random, tiles, depth):
    def part():
        return number(random, tiles, depth - 1)

    if depth <= 0:
        member = f"board.{random.choice(['row', 'col', 'turns'])}({random.choice(tiles)})"
        return random.choice([member] * 4 + ["board.tile(0, 0)", f"({random.randint(-3, 3)})"])
    divisor = random.choice(["2", "3", "(-2)", f"(abs({part()}) + 1)", f"(-1 - abs({part()}))"])
    return random.choice(
        [
            f"({part()} {random.choice('+-*')} {part()})",
            f"({part()} {random.choice(['//', '%'])} {divisor})",
            f"{random.choice(['abs', '-', '+'])}({part()})",
            f"board.{random.choice(['max', 'min'])}({part()}, {part()})",
            f"({part()} * {condition(random, tiles, depth - 1)})",
            f"board.max({part()}, {condition(random, tiles, depth - 1)})",
            f"sum([{part()}, {condition(random, tiles, depth - 1)}])",
        ]
    )


def condition(random, tiles, depth):
    compare = random.choice(["==", "!=", "<", "<=", ">", ">="])
    value = f"({number(random, tiles, depth)} + board.row({random.choice(tiles)}))"
    other = random.choice([number(random, tiles, depth - 1), "0.5", "-0.5", "1.0"])
    choices = [f"({value} {compare} {other})", f"({other} {compare} {value})"]
    if depth <= 0:
        return random.choice([*choices, f"board.flipped({random.choice(tiles)})"])
    a, b = (condition(random, tiles, depth - 1) for _ in range(2))
    logic = random.choice(["&", "|", "^", "==", "!="])
    return random.choice([*choices, f"({a} {logic} {b})", f"(~{a})", f"(~(True {logic} {b}))"])


@pytest.mark.parametrize("seed", SEEDS)
def test_random_expressions_mean_what_python_says(seed):
    random = Random(seed)
    cases = (draw(f"plain {seed} {k}", [(1, 2), (2, 2), (1, 3)], most_rules=0) for k in range(99))
    case = next(each for each in cases if len(each.twin.tiles) > len(each.twin.cells))
    layouts = list(case.twin.layouts())
    for _ in range(4):
        body = condition(random, list(case.twin.tiles), 2)
        holds = eval(f"lambda board: {body.replace('~', 'not ')}")
        expected = [each for each in layouts if holds(PlainBoard(each))]
        keywords = case.keywords | {"rules": [*case.twin.rules, *mine(body)], "layouts": True}
        for way in ({"encoding": "joins"}, {"encoding": "onehot"}, {"solver": "search"}):
            found = csp.count(case.puzzle, **keywords, **way)
            assert found.complete
            assert found.total == len(expected), (body, way)
            assert all(naive.laid(each) in expected for each in found.layouts)
        if "~(True" not in body and "5 " not in body and "1.0 " not in body:
            mine(f"bool(board.row({layouts[0][0, 0][0]}) + 9) and {body}")  # the same, but judged
            assert csp.count(case.puzzle, **keywords).total == len(expected), body
