"""Random rules give the layouts that plain Python says, under every exact solver."""

import copy
import json
import os
from random import Random

import naive
import numpy as np
import pytest
from draws import draw

import csp

SEEDS = range(int(os.environ.get("CSP_TEST_SEEDS", "20")))
WAYS = [{}, {"encoding": "joins"}, {"encoding": "onehot"}, {"solver": "search"}]
LARGE = [2**15, 2**26, 2**28 + 1, 2**31, 2**32 - 1, 2**32, 2**40, 2**54, 2**63, 10**30]


class PlainBoard:
    """Plain integers and Booleans. For these, `~` is written `not`."""

    max = max
    min = min

    def __init__(self, laid):
        self.laid = laid
        self.places = {tile: (*cell, turns, flip) for cell, (tile, turns, flip) in laid.items()}

    def tile(self, row, col):
        return self.laid[row, col][0]

    def row(self, tile):
        return self.place(tile)[0]

    def col(self, tile):
        return self.place(tile)[1]

    def turns(self, tile):
        return self.place(tile)[2]

    def flipped(self, tile):
        return self.place(tile)[3]

    def place(self, tile):
        return self.places.get(tile, (-1, -1, 0, False))


class Writer:
    """Writes random Python expressions about some tiles."""

    def __init__(self, seed, tiles, constants):
        self.random = Random(seed)
        self.tiles = tiles
        self.constants = constants

    def one_of(self, *choices):
        return self.random.choice(choices)

    def member(self, *names):
        return f"board.{self.one_of(*names)}({self.one_of(*self.tiles)})"

    def number(self, depth):
        constant = f"({self.one_of(*self.constants)})"
        if depth <= 0:
            member = self.member("row", "col", "turns")
            return self.one_of(member, member, member, "board.tile(0, 0)", constant)
        a, b = self.number(depth - 1), self.number(depth - 1)
        holds = self.condition(depth - 1)
        divisor = self.one_of("2", "3", "(-2)", f"(abs({b}) + 1)", f"(-1 - abs({b}))")
        return self.one_of(
            f"({a} {self.one_of('+', '-', '*')} {b})",
            f"({a} {self.one_of('+', '*')} {constant})",
            f"({a} {self.one_of('//', '%')} {divisor})",
            f"{self.one_of('abs', '-', '+')}({a})",
            f"board.{self.one_of('max', 'min')}({a}, {b})",
            f"(({holds} + {constant}) * {a})",
            f"board.max({a}, {holds})",
            f"sum([{a}, {holds}])",
        )

    def condition(self, depth):
        compare = self.one_of("==", "!=", "<", "<=", ">", ">=")
        value = f"({self.number(depth)} + {self.member('row')})"
        other = self.one_of(self.number(depth - 1), "0.5", "-0.5", "1.0")
        comparisons = f"({value} {compare} {other})", f"({other} {compare} {value})"
        if depth <= 0:
            return self.one_of(*comparisons, self.member("flipped"))
        a, b = self.condition(depth - 1), self.condition(depth - 1)
        logic = self.one_of("&", "|", "^", "==", "!=")
        return self.one_of(*comparisons, f"({a} {logic} {b})", f"(~{a})", f"(~(True {logic} {b}))")

    def odd_condition(self):
        """One that can tell a term from a number."""
        x, y = self.member("row", "col", "turns"), self.member("row", "col", "turns")
        a, b = f"({x} == {self.one_of(0, 1)})", self.member("flipped")
        odd = self.one_of(
            f"({a} is True)",
            f"({a} is {b})",
            f"({b} is not False)",
            f"matches({a}, {b})",
            f"(type({x}) is int and {a})",
            f"all([{a}] if type({y}) is int else [])",
            f"((np.array([{a}]) + np.array([{b}]))[0] == 1)",
            f"np.isin({x}, [0, 2])",
            f"np.array({a})",
            f"(copy.deepcopy([{x}, {y}])[1] > 0)",
            f"swallowing(lambda: json.dumps({x}) == '1')",
        )
        usual = f"(board.tile(0, 0) {self.one_of('<', '>', '!=')} 2)"
        return self.one_of(odd, f"({odd} | {usual})", f"({odd} & (~{usual}))")


def matches(a, b):
    match a, b:
        case True, False:
            return True
    return False


def swallowing(function):
    try:
        return function()
    except Exception:
        return False


def function_of(body):
    names = {"np": np, "copy": copy, "json": json, "matches": matches, "swallowing": swallowing}
    return eval(f"lambda board: {body}", names)


def case_with_a_spare(seed):
    for attempt in range(99):
        case = draw(f"plain {seed} {attempt}", [(1, 2), (2, 2), (1, 3)], most_rules=0)
        if len(case.twin.tiles) > len(case.twin.cells):
            return case
    raise AssertionError("no draw had a spare")


def check(case, body, may_be_judged):
    holds = function_of(body.replace("~", "not "))
    expected = [each for each in case.twin.layouts() if holds(PlainBoard(each))]
    csp.rule("mine")(function_of(body))
    keywords = case.keywords | {"rules": [*case.twin.rules, "mine"], "check": False}
    is_judged = any("judged" in each for each in csp.count(case.puzzle, **keywords).warnings)
    assert may_be_judged or not is_judged, body
    for way in [{}] if is_judged else WAYS:
        found = csp.count(case.puzzle, layouts=True, **keywords, **way)
        assert found.complete
        assert found.total == len(expected), (body, way)
        assert all(naive.laid(each) in expected for each in found.layouts)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_arithmetic_and_logic_are_modelled(seed):
    case = case_with_a_spare(seed)
    writer = Writer(seed, list(case.twin.tiles), range(-3, 4))
    for _ in range(2):
        check(case, writer.condition(2), may_be_judged=False)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_large_constants_are_modelled_or_judged(seed):
    case = case_with_a_spare(seed)
    writer = Writer(seed, list(case.twin.tiles), [*LARGE, *(-each for each in LARGE), 1, 3])
    for _ in range(3):
        check(case, f"{writer.number(2)} > {writer.number(1)}".replace("~", "not "), True)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_what_can_tell_a_term_from_a_number_means_what_python_says(seed):
    case = case_with_a_spare(seed)
    writer = Writer(seed, list(case.twin.tiles), range(-3, 4))
    for _ in range(3):
        check(case, writer.odd_condition(), may_be_judged=True)
