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


@pytest.mark.slow
@pytest.mark.parametrize(("rule", "total"), TOTALS)
def test_each_has_its_total(small, rule, total):
    count = csp.count(small, rules=[rule])
    assert (count.total, count.complete) == (int(total), True)


@pytest.mark.slow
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


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["cpsat", "search"])
def test_a_running_checksum_does_not_overflow(real, solver):
    result = csp.solve(real, rules=["checksum 334"], solver=solver)
    assert (result.status, result.check) == ("solved", "agrees")


def test_a_rare_condition_is_seen_to_be_inspected(real):
    csp.rule("rare")(lambda board: ((board.tile(0, 0) == 7752) is True) & board.used(7752))
    assert csp.count(real, rules=["rare"]).total == 2


@pytest.mark.slow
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


@pytest.mark.slow
@needs_posix
def test_a_bare_except_does_not_swallow_the_time_limit(small):
    rule_that_swallows(lambda: time.sleep(60), on_call=2)
    count = csp.count(small, rules=["careless"], time_limit=0.5)
    assert (count.status, count.complete) == ("unknown", False)


def is_true(board):
    rare = board.at(6100, 0, 0) & board.at(7636, 0, 1) & board.at(2556, 0, 2)
    return (rare is True) | (rare & board.at(4391, 0, 0))


def case_true(board):
    rare = board.at(6100, 0, 0) & board.at(7636, 0, 1) & board.at(2556, 0, 2)
    match rare:
        case True:
            return board.at(4391, 0, 0)
    return rare | board.at(4391, 1, 1)


def two_at_once(board):
    """No trial makes both of these plain `bool`s, so only a contradiction shows the fault."""
    one = board.at(6100, 0, 0) & board.at(7636, 0, 1)
    other = board.at(2556, 0, 2) & board.at(5857, 1, 0)
    return (one is True and other is True) != (one & other & board.at(4391, 0, 0))


@pytest.mark.parametrize(("rule", "total"), [(is_true, 1), (case_true, 7)])
def test_the_identity_of_a_rare_condition_is_noticed_at_once(small, rule, total):
    csp.rule("odd")(rule)
    count = csp.count(small, rules=["odd"], check=False)
    assert (count.total, count.solver) == (total, "search")
    assert "'is True'" in count.warnings[0]
    assert "True" in count.warnings[0].partition("to have it modelled")[0]  # it quotes that line


@pytest.mark.slow
@pytest.mark.parametrize(("wanted", "total"), [(1, 1), (0, 7)])
def test_a_rule_whose_model_is_contradicted_is_judged(small, wanted, total):
    csp.rule("odd")(lambda board: two_at_once(board) == wanted)
    count = csp.count(small, rules=["odd"])
    assert (count.status, count.total, count.complete) == ("solved", total, True)
    assert "judged" in count.warnings[0]
    assert csp.possible(small, rules=["odd"]).status == "solved"
    assert csp.solve(small, rules=["odd", "pin 6100 at 0,0"]).status == "solved"
    with pytest.raises(csp.InputError, match="--solver cpsat cannot judge"):
        csp.count(small, rules=["odd"], solver="cpsat")


@pytest.mark.parametrize(
    ("line", "reading", "total"),
    [
        ("b.row(6100) == 0 & b.col(6100) == 0", "b.row(6100) == (0 & b.col(6100)) == 0", 4),
        ("b.row(6100) == 0 | b.flipped(6100) == 1", "b.row(6100) == (0 | b.flipped(6100)) == 1", 0),
    ],
)
def test_missing_brackets_are_said_to_change_the_meaning(cli, file, line, reading, total):
    rule = file(f"import csp\n@csp.rule('odd')\ndef odd(b):\n    return {line}\n", "odd.py")
    arguments = "count", "inputs/jigsaw-small.txt", "--load", rule, "--rule=odd", "--json"
    judged, refused = cli(*arguments), cli(*arguments, "--solver=cpsat")
    assert (judged.json["total"], refused.status) == (total, 2)
    for run in (judged, refused):
        assert f"odd.py:4: Python reads this as {reading}," in run.err
        assert "to have it modelled" not in run.err


def test_identity_and_a_tilde_on_one_condition_are_refused(small):
    @csp.rule("odd")
    def odd(board):
        on_top = board.row(6100) == 0
        return board.flipped(6100) if on_top is True else ~on_top

    with pytest.raises(csp.InputError, match="both ~ and 'is True'"):
        csp.count(small, rules=["odd"])
