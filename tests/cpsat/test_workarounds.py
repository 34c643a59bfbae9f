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


def at_most_one(draw):
    xs, fxs = draw.several(draw.literal)
    return draw.cp.add_at_most_one(xs), lambda v: sum(fxs(v)) <= 1


def exactly_one(draw):
    xs, fxs = draw.several(draw.literal)
    return draw.cp.add_exactly_one(xs), lambda v: sum(fxs(v)) == 1


def linear(draw):
    (xs, fxs), (y, fy) = draw.several(draw.literal), draw.number()
    return draw.cp.add(sum(xs) != y), lambda v: sum(fxs(v)) != fy(v)


def inverse(draw):
    ks = draw.random.choices(range(6), k=4)
    xs = [draw.variables[k] for k in ks]
    inverses = [0, 1, 0, 1], [1, 0, 1, 0]
    return draw.cp.add_inverse(xs[:2], xs[2:]), lambda v: [v[k] for k in ks] in inverses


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


SORTS = (division, modulo, multiplication, at_most_one, exactly_one, linear, inverse, automaton)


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


@pytest.mark.parametrize("encoding", ["onehot", "joins"])
def test_an_enforced_division_loses_no_layout(small, encoding):
    m = csp.Model(small, encoding=encoding)
    division = m.cp.add_division_equality(m.turns(3356), -m.col(4391), m.row(3356) + 2)
    division.only_enforce_if(m.flipped(2556))
    count = m.count()
    assert (count.total, count.complete) == (5, True)
    assert m.solve().value(m.row(4391) + m.col(6100)) in (1, 3)
