"""A user's global constraints mean what OR-Tools' manual says, where CP-SAT 9.15 has bugs."""

import math
import os
from itertools import combinations, product
from random import Random

import pytest
from ortools.sat.python import cp_model

import csp
from csp.base.watch import Watch
from csp.cpsat.runner import ENUMERATING, Runner

HIGHEST = (2, 2, 3, 1, 1, 1)  # of six variables, which each start at 0
SEEDS = int(os.environ.get("CSP_TEST_SEEDS", 12))


class Draw:
    """Draws parts of a model, each with a function that gives its value in an assignment."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.cp = cp_model.CpModel()
        self.variables = [self.cp.new_int_var(0, highest, "") for highest in HIGHEST]

    def several(self, draw):
        parts, meanings = zip(*(draw() for _ in range(self.random.randint(2, 3))), strict=True)
        return list(parts), lambda values: [meaning(values) for meaning in meanings]

    def number(self, factors=(1, -1, 2, -2), offsets=(-1, 0, 2)):
        k, a, b = (self.random.choice(each) for each in (range(3), factors, offsets))
        return a * self.variables[k] + b, lambda values: a * values[k] + b

    def literal(self):
        k = self.random.randrange(3, 6)
        if self.random.random() < 0.5:
            return self.variables[k], lambda values: values[k]
        return ~self.variables[k], lambda values: 1 - values[k]

    def interval(self):
        (start, at), (size, long), (present, is_there) = self.number(), self.size(), self.literal()
        end = self.cp.new_int_var(-20, 20, "")
        self.cp.add(end == start + size)
        interval = self.cp.new_optional_interval_var(start, size, end, present, "")
        return interval, lambda v: (at(v), at(v) + long(v)) if is_there(v) else None

    def size(self):
        return self.number([0, 1], [0, 1])


def division(draw):
    (x, fx), (y, fy) = draw.number(), draw.number()
    z, fz = draw.number(*draw.random.choice([([1, 2], [1, 2]), ([-1], [-1, -2])]))
    return draw.cp.add_division_equality(x, y, z), lambda v: fx(v) == int(fy(v) / fz(v))


def modulo(draw):
    (x, fx), (y, fy), (z, fz) = draw.number(), draw.number(), draw.number([1, 2], [1, 2])
    return draw.cp.add_modulo_equality(x, y, z), lambda v: fx(v) == math.fmod(fy(v), fz(v))


def multiplication(draw):
    (x, fx), (ys, fys) = draw.number(), draw.several(draw.number)
    return draw.cp.add_multiplication_equality(x, ys), lambda v: fx(v) == math.prod(fys(v))


def automaton(draw):
    word, letters = draw.several(draw.number)
    pairs = draw.random.sample(list(product(range(3), range(-4, 6))), 25)
    steps = {pair: draw.random.randrange(3) for pair in pairs}

    def accepts(values):
        state = 0
        for letter in letters(values):
            state = steps.get((state, letter))
        return state in (0, 1)

    triples = [(*pair, head) for pair, head in steps.items()]
    return draw.cp.add_automaton(word, 0, [0, 1], triples), accepts


def are_apart(*axes):
    boxes = [box for box in zip(*axes, strict=False) if all(box)]
    return all(
        any(a[1] <= b[0] or b[1] <= a[0] for a, b in zip(one, other, strict=True))
        for one, other in combinations(boxes, 2)
    )


def no_overlap(draw):
    xs, fxs = draw.several(draw.interval)
    return draw.cp.add_no_overlap(xs), lambda v: are_apart(fxs(v))


def no_overlap_2d(draw):
    (xs, fxs), (ys, fys) = draw.several(draw.interval), draw.several(draw.interval)
    count = min(len(xs), len(ys))
    return draw.cp.add_no_overlap_2d(xs[:count], ys[:count]), lambda v: are_apart(fxs(v), fys(v))


def cumulative(draw):
    (xs, fxs), (demand, each), (most, room) = draw.several(draw.interval), draw.size(), draw.size()

    def fits(v):
        running = [sum(x[0] <= t < x[1] for x in fxs(v) if x) for t in range(-9, 12)]
        return max(running) * each(v) <= room(v)

    return draw.cp.add_cumulative(xs, [demand] * len(xs), most), fits


def reservoir(draw):
    (times, at), (active, is_on) = draw.several(draw.number), draw.literal()
    changes = [draw.random.randint(-2, 2) for _ in times]

    def keeps_its_level(v):
        events = list(zip(at(v), changes, strict=True)) if is_on(v) else []
        return all(-1 <= sum(by for time, by in events if time <= t) <= 1 for t in range(-9, 12))

    post = draw.cp.add_reservoir_constraint_with_active
    return post(times, changes, [active] * len(times), -1, 1), keeps_its_level


SORTS = (division, modulo, multiplication, automaton)


@pytest.mark.slow
@pytest.mark.parametrize("sort", [*SORTS, no_overlap, no_overlap_2d, cumulative, reservoir])
def test_the_solutions_are_those_of_a_brute_force(sort):
    for seed in range(SEEDS):
        draw = Draw(seed)
        constraint, holds = sort(draw)
        enforcers = [draw.literal() for _ in range(seed % 3)]
        constraint.only_enforce_if([literal for literal, _ in enforcers])
        wanted = [
            values
            for values in product(*(range(highest + 1) for highest in HIGHEST))
            if holds(values) or not all(is_true(values) for _, is_true in enforcers)
        ]
        runner = Runner.tuned(cp_model_presolve=seed % 2 == 0).with_overrides(**ENUMERATING)
        found = [tuple(each.values[:6]) for each in runner.solutions(draw.cp, Watch())]
        assert sorted(found) == wanted, seed


# Each of these models goes wrong in CP-SAT itself, or aborts the process. It gives the variables'
# domains, and is then given a model and those variables. It returns what the constraint means.


def pinned_division():
    def post(cp, x, y, z):
        cp.add_division_equality(-2 * x, x + 2, -z - 2)
        cp.add(2 * z == 0)
        return lambda x, y, z: z == 0 and -2 * x == int((x + 2) / (-z - 2))

    return [range(3), range(3), range(4)], post


def pinned_modulo():
    def post(cp, x):
        cp.add_modulo_equality(-2 * x - 1, 2 - x, 2 * x + 1)
        return lambda x: -2 * x - 1 == math.fmod(2 - x, 2 * x + 1)

    return [range(3)], post


def pinned_product():
    def post(cp, x, y, z, off):
        cp.add_multiplication_equality(2 * x - 1, [-y - 1, x, 2 * z - 1]).only_enforce_if(~off)
        return lambda x, y, z, off: off or 2 * x - 1 == (-y - 1) * x * (2 * z - 1)

    return [range(3), range(3), range(4), range(2)], post


def pinned_automaton():
    steps = {0: {0: 1, 2: 2, -1: 2, 3: 2, 1: 0}, 1: {-1: 1, 3: 2, 2: 2, 0: 2}}
    steps[2] = {3: 0, 2: 1, 1: 1, -1: 0, 0: 2}

    def accepts(x, y):
        state = 0
        for letter in (y, x, y, x):
            state = steps.get(state, {}).get(letter)
        return state in (0, 2)

    def post(cp, x, y):
        triples = [(tail, letter, head) for tail in steps for letter, head in steps[tail].items()]
        cp.add_automaton([y, x, y, x], 0, [2, 0], triples)
        return accepts

    return [range(-1, 3), range(-1, 4)], post


def pinned_cumulative():
    def post(cp, y, z, a, b):
        def task(start, size, present):
            end = cp.new_int_var(-20, 20, "")
            cp.add(end == start + size)
            return cp.new_optional_interval_var(start, size, end, present, "")

        cp.add_cumulative([task(-2 * z - 1, z + 1, b), task(y + 2, 0, a)], [z + 1, z + 1], z)
        cp.add_cumulative([task(-y - 1, z + 1, ~b), task(z + 2, y, a)], [0, 0], z)
        cp.add_bool_or(a, b)
        cp.add_implication(a, b)
        return lambda y, z, a, b: False  # the first task must be present, and does not fit

    return [range(3), range(4), range(2), range(2)], post


def pinned_reservoir():
    def post(cp, zero, one, off, absent):
        add = cp.add_reservoir_constraint_with_active
        add([one, 2 - zero, 1], [1, -1, 2], [~absent, 1, off], 0, 3).only_enforce_if(~off)
        return lambda zero, one, off, absent: off or not absent

    return [[0], [1], range(2), range(2)], post


def pinned_no_overlap():
    def post(cp, x, a, off):
        fixed = cp.new_fixed_size_interval_var
        point = cp.new_optional_fixed_size_interval_var(x, 0, a, "")
        intervals = [fixed(2 * x - 1, 1, ""), point, fixed(x, 1, ""), fixed(2 * off - 1, 2, "")]
        cp.add_no_overlap(intervals).only_enforce_if(~off)
        return lambda x, a, off: off or x == 2

    return [range(1, 3), range(2), range(2)], post


def pinned_no_overlap_2d():
    def post(cp, x, y, z, a, b):
        def extent(start, size, present):
            end = cp.new_int_var(-20, 20, "")
            cp.add(end == start + size)
            return cp.new_optional_interval_var(start, size, end, present, "")

        xs = [extent(2 - z, x + 1, ~b), extent(y, x + 1, ~a)]
        cp.add_no_overlap_2d(xs, [extent(-z, 1, ~a), extent(-2 * y, z, b)])
        return lambda *values: True  # the two boxes are never both present

    return [range(3), range(3), range(4), range(2), range(2)], post


@pytest.mark.parametrize(
    "pinned", [each for name, each in [*globals().items()] if "pinned_" in name]
)
@pytest.mark.parametrize("presolve", [False, True])
def test_a_model_that_cpsat_gets_wrong(pinned, presolve):
    domains, post = pinned()
    cp = cp_model.CpModel()
    variables = [cp.new_int_var(min(domain), max(domain), "") for domain in domains]
    holds = post(cp, *variables)
    runner = Runner.tuned(cp_model_presolve=presolve, num_workers=1)
    listed = runner.with_overrides(**ENUMERATING).solutions(cp, Watch())
    wanted = [values for values in product(*domains) if holds(*values)]
    assert sorted(tuple(each.values[: len(domains)]) for each in listed) == wanted
    assert (runner.first(cp, Watch()) is not None) == bool(wanted)


def test_an_enforced_division_loses_no_layout(small):
    m = csp.Model(small)
    division = m.cp.add_division_equality(2 * m.row(6100), -m.col(5886) - 1, m.turns(7636) + 1)
    division.only_enforce_if(m.flipped(6971))
    assert m.count().total == 5  # CP-SAT by itself finds 4
