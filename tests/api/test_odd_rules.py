"""Rules that look at their values in odd ways, hold large numbers, or catch every exception."""

import re
import runpy
import signal
import time
from contextlib import suppress
from pathlib import Path

import pytest
from support import needs_posix

import csp

ODD_RULES = Path(__file__).with_name("odd_rules.py")
TOTALS = re.findall(r'@csp.rule\("([a-z ]+)"\)  # (\d)', ODD_RULES.read_text())


@pytest.fixture(autouse=True)
def _define_the_rules():
    runpy.run_path(ODD_RULES)


@pytest.mark.parametrize(("rule", "total"), TOTALS)
def test_each_has_its_total(small, rule, total):
    count = csp.count(small, rules=[rule])
    assert (count.total, count.complete) == (int(total), True)


@pytest.mark.parametrize("rule", ["copied", "yield and return", "bits", "positive"])
def test_these_are_still_modelled(small, rule):
    assert csp.count(small, rules=[rule], solver="cpsat").total == int(dict(TOTALS)[rule])


def test_a_set_is_refused_unless_it_is_plainly_of_conditions(small):
    with pytest.raises(csp.InputError, match=r"write bool\(\.\.\.\) around it"):
        csp.count(small, rules=["a set"])
    csp.rule("both")(lambda board: {board.row(6100) == 0, board.col(6100) == 0})
    assert csp.count(small, rules=["both"]).total == 2


@pytest.mark.parametrize("parts", [("{}", "6100 in row 1"), ("6100 in row 1", "{}")])
def test_a_judged_rule_is_found_on_either_side_of_an_or(small, parts):
    rule = " or ".join(parts).format("outer row 5857")
    assert csp.count(small, rules=[rule]).total == 4
    assert csp.count(small, rules=["5857 in row 0 or outer row 5857"]).total == 4


@pytest.mark.parametrize("solver", ["cpsat", "search"])
def test_a_running_checksum_does_not_overflow(real, solver):
    result = csp.solve(real, rules=["checksum 334"], solver=solver)
    assert (result.status, result.check) == ("solved", "agrees")


def test_a_rare_condition_is_seen_to_be_inspected(real):
    csp.rule("rare")(lambda board: ((board.tile(0, 0) == 7752) is True) & board.used(7752))
    assert csp.count(real, rules=["rare"]).total == 2


def test_a_rule_that_uses_half_of_what_it_makes_is_modelled(real):
    csp.rule("half")(lambda board: board.any_of([board.tile(0, 0) != t for t in board.tiles][:72]))
    assert csp.count(real, rules=["half"], solver="cpsat").total == 8


def test_one_member_may_be_negated_while_another_is_inspected(small):
    csp.rule("mixed")(lambda board: ~(board.row(6100) == 0) & (board.flipped(2556) is True))
    both = ["not 6100 in row 0", "mixed"]
    assert csp.count(small, rules=["mixed"]).total == csp.count(small, rules=both).total == 2


@pytest.mark.parametrize("params", [{}, {"cp_model_presolve": True}])
def test_presolve_does_not_run_on_a_models_large_numbers(small, params):
    model = csp.Model(small)
    factor = model.cp.new_int_var(2**28, 2**28 + 1, "factor")
    product = model.cp.new_int_var(0, 2**50, "product")
    model.cp.add(factor == model.flipped(2616) + 2**28)
    model.cp.add_multiplication_equality(product, [factor, model.tile(2, 0)])
    count = model.count(params=params)
    assert count.total == 8
    assert len(count.warnings) == len(params)


def test_numbers_that_overflow_are_refused_in_words(small):
    model = csp.Model(small)
    model.cp.add(model.tile(0, 0) * 2**60 >= model.tile(0, 1) * 2**60)
    with pytest.raises(csp.InputError, match=r"too large for CP-SAT's 64-bit integers$"):
        model.count()


def test_huge_ids_are_judged():
    puzzle = csp.parse(csp.generate.jigsaw("1x2").text.replace("Tile ", "Tile 1000000000"))
    csp.rule("rising")(lambda board: board.tile(0, 0) < board.tile(0, 1))
    assert csp.count(puzzle, rules=["rising"]).total == 2


def rule_that_swallows(disturb, on_call):
    """Define a rule that is judged, and that is disturbed within its `except` on one call."""
    calls = []

    @csp.rule("careless")
    def careless(board):
        is_placed = board.row(6100) in {0, 1, 2}
        calls.append(board)
        with suppress(BaseException):
            if len(calls) == on_call:
                disturb()
            return is_placed
        return False


@pytest.mark.parametrize("on_call", [1, 2, 9, 20])
def test_a_bare_except_does_not_swallow_ctrl_c(small, on_call):
    rule_that_swallows(lambda: signal.raise_signal(signal.SIGINT), on_call)
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            csp.count(small, rules=["careless"])
    finally:
        signal.signal(signal.SIGINT, usual)


@needs_posix
def test_a_bare_except_does_not_swallow_the_time_limit(small):
    rule_that_swallows(lambda: time.sleep(60), on_call=2)
    count = csp.count(small, rules=["careless"], time_limit=0.5)
    assert (count.status, count.complete) == ("unknown", False)
