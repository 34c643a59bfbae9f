"""The algebra of a model reads well, and has exactly the model's solutions."""

import random
from itertools import product

import pytest
from algebra_reader import MEANINGS, holds, value_of
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model
from ortools.sat.python.cp_model import INT_MAX, INT_MIN, CpModel, Domain

from csp.cpsat.algebra import Algebra

SEEDS = 12
AWKWARD_NAMES = [
    *("", "", "x", "x", "x@2", "@0", "'x'", "a b", "a => b", "1", "2 x", "x[0, 1]", "{"),
    *("not", "if", "true", "max", "start", "element", "v0", "größe"),
    *('it\'s "so"', "back\\", "line\nbreak", "\x1b[2J", "\0", "\u202e", "\u2028"),
]


class Draw:
    """A small random model with awkward names, and random parts for its constraints."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.cp = CpModel()
        self.ints = [self.new_int(self.random.sample(range(-2, 4), 3)) for _ in range(3)]
        self.bools = [self.new_int([0, 1]) for _ in range(2)]

    def new_int(self, values):
        name = self.random.choice(AWKWARD_NAMES)
        return self.cp.new_int_var_from_domain(Domain.from_values(values), name)

    def some(self, make, least=0, most=3):
        return [make() for _ in range(self.random.randint(least, most))]

    def number(self):
        return self.random.randint(-2, 2)

    def literal(self):
        if self.random.random() < 0.15:
            variable = self.new_int([self.random.randint(0, 1)])
        else:
            variable = self.random.choice(self.bools)
        return self.random.choice([variable, ~variable])

    def literals(self):
        return self.some(self.literal)

    def affine(self):
        variable = self.random.choice(self.ints)
        scaled = self.number() * variable + self.number()
        return self.random.choice([variable, variable, -variable, scaled])

    def sum(self):
        constant = self.cp.new_constant(self.number())
        parts = [self.affine(), self.affine(), self.literal(), constant]
        return cp_model.LinearExpr.sum(self.random.sample(parts, self.random.randint(1, 4)))

    def positive(self):
        return self.random.choice([self.random.randint(1, 3), self.random.choice(self.bools) + 1])

    def domain(self):
        spans = self.some(lambda: sorted([self.number(), self.number()]), most=1)
        spans += self.some(lambda: [self.number()] * 2, most=2)
        spans += self.some(lambda: [INT_MIN, self.number() - 2], most=1)
        spans += self.some(lambda: [self.number() + 2, INT_MAX], most=1)
        return Domain.from_intervals(spans)

    def interval(self):
        start = self.affine()
        size = self.random.randint(0, 3)
        if self.random.random() < 0.5:
            return self.cp.new_fixed_size_interval_var(start, size, "")
        return self.cp.new_optional_fixed_size_interval_var(start, size, self.literal(), "")

    def arcs(self):
        """A triangle with some arcs backwards, and perhaps a loop at node 2."""
        pairs = [(0, 1), (1, 2), (2, 0), (1, 0)]
        pairs += self.random.sample([(2, 2), (2, 1), (0, 2)], 2)
        self.bools.append(self.new_int([0, 1]))
        return [(tail, head, self.literal()) for tail, head in pairs]


def post_linear(draw):
    return draw.cp.add_linear_expression_in_domain(draw.sum(), draw.domain())


def post_comparison(draw):
    a, b = draw.sum(), draw.sum()
    return draw.cp.add(draw.random.choice([a < b, a <= b, a == b, a != b, a >= b, a > b]))


def post_division(draw):
    divisor = draw.random.choice([1, -1]) * draw.positive()
    return draw.cp.add_division_equality(draw.affine(), draw.affine(), divisor)


def post_modulo(draw):
    return draw.cp.add_modulo_equality(draw.affine(), draw.affine(), draw.positive() + 1)


def post_product(draw):
    return draw.cp.add_multiplication_equality(draw.affine(), draw.some(draw.affine))


def post_element(draw):
    index = draw.random.choice(draw.ints)
    return draw.cp.add_element(index, draw.some(draw.affine, least=1), draw.affine())


def post_table(draw):
    columns = draw.some(draw.affine, least=1, most=2)
    rows = draw.some(lambda: [draw.number() for _ in columns], most=12)
    add = draw.random.choice([draw.cp.add_allowed_assignments, draw.cp.add_forbidden_assignments])
    return add(columns, rows)


def post_inverse(draw):
    variables = draw.random.sample([*draw.ints[:2], *draw.bools], 4)
    return draw.cp.add_inverse(variables[:2], variables[2:])


def post_automaton(draw):
    steps = draw.random.sample(list(product(range(3), range(-2, 4))), 14)
    transitions = [(state, label, draw.random.randrange(3)) for state, label in steps]
    final = draw.random.sample(range(3), 2)
    return draw.cp.add_automaton(draw.some(draw.affine, least=1), 1, final, transitions)


def post_reservoir(draw):
    times = draw.some(draw.affine, least=2)
    changes = [draw.number() for _ in times]
    low, high = draw.random.choice([(0, 2), (-1, 1), (0, INT_MAX), (INT_MIN, 0)])
    if draw.random.random() < 0.5:
        return draw.cp.add_reservoir_constraint(times, changes, low, high)
    active = [draw.literal() for _ in times]
    return draw.cp.add_reservoir_constraint_with_active(times, changes, active, low, high)


def post_interval(draw):
    start, size, end = draw.random.sample(draw.ints, 3)
    draw.cp.new_optional_interval_var(start, size, end, draw.literal(), "")


def post_no_overlap_2d(draw):
    across = draw.some(draw.interval, least=2)
    return draw.cp.add_no_overlap_2d(across, [draw.interval() for _ in across])


def post_cumulative(draw):
    intervals = draw.some(draw.interval, least=2)
    return draw.cp.add_cumulative(intervals, [draw.positive() for _ in intervals], draw.positive())


POSTERS = {
    "linear": post_linear,
    "comparison": post_comparison,
    "or": lambda draw: draw.cp.add_bool_or(draw.literals()),
    "and": lambda draw: draw.cp.add_bool_and(draw.literals()),
    "xor": lambda draw: draw.cp.add_bool_xor(draw.literals()),
    "at most one": lambda draw: draw.cp.add_at_most_one(draw.literals()),
    "exactly one": lambda draw: draw.cp.add_exactly_one(draw.literals()),
    "division": post_division,
    "modulo": post_modulo,
    "product": post_product,
    "max": lambda draw: draw.cp.add_max_equality(draw.affine(), draw.some(draw.sum, least=1)),
    "min": lambda draw: draw.cp.add_min_equality(draw.affine(), draw.some(draw.sum, least=1)),
    "abs": lambda draw: draw.cp.add_abs_equality(draw.affine(), draw.sum()),
    "all different": lambda draw: draw.cp.add_all_different(draw.some(draw.affine)),
    "element": post_element,
    "table": post_table,
    "inverse": post_inverse,
    "automaton": post_automaton,
    "circuit": lambda draw: draw.cp.add_circuit(draw.arcs()),
    "routes": lambda draw: draw.cp.add_multiple_circuit(draw.arcs()),
    "reservoir": post_reservoir,
    "interval": post_interval,
    "no overlap": lambda draw: draw.cp.add_no_overlap(draw.some(draw.interval, least=2)),
    "no overlap 2d": post_no_overlap_2d,
    "cumulative": post_cumulative,
}


def random_model(kind, seed):
    """A model with one constraint of the kind, which is enforced by literals for odd seeds."""
    draw = Draw(f"{kind} {seed}")
    constraint = POSTERS[kind](draw)
    if constraint is not None and seed % 2 == 1:
        constraint.only_enforce_if(draw.some(draw.literal, least=1, most=2))
    return draw.cp


class Collector(cp_model.CpSolverSolutionCallback):
    def __init__(self):
        super().__init__()
        self.solutions = set()

    def on_solution_callback(self):
        self.solutions.add(tuple(self.response_proto.solution))


def solutions_by_cpsat(cp):
    solver = cp_model.CpSolver()
    solver.parameters.enumerate_all_solutions = True
    solver.parameters.num_workers = 1
    collector = Collector()
    assert solver.solve(cp, collector) in (cp_model.OPTIMAL, cp_model.INFEASIBLE), cp.validate()
    return collector.solutions


def cpsat_accepts(cp, assignment):
    pinned = cp.clone()
    for variable, value in zip(pinned.proto.variables, assignment, strict=True):
        variable.domain.clear()
        variable.domain.extend([value, value])
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    return solver.solve(pinned) == cp_model.OPTIMAL


def lines_of(cp):
    algebra = Algebra(cp)
    return [algebra.constraint(index) for index in range(len(cp.proto.constraints))]


def solutions_by_text(cp):
    algebra = Algebra(cp)
    declarations = {
        algebra.name(index): algebra.declaration(index) for index in range(len(cp.proto.variables))
    }
    domains = [
        [value for value in range(-5, 6) if holds(declaration, {name: value})]
        for name, declaration in declarations.items()
    ]
    lines = lines_of(cp)
    solutions = set()
    for assignment in product(*domains):
        values = dict(zip(declarations, assignment, strict=True))
        if all(holds(line, values) for line in lines):
            solutions.add(assignment)
    return solutions


@pytest.mark.slow
@pytest.mark.parametrize("kind", POSTERS)
def test_the_text_has_exactly_the_solutions_of_the_model(kind):
    for seed in range(SEEDS):
        cp = random_model(kind, seed)
        by_text = solutions_by_text(cp)
        listed = solutions_by_cpsat(cp)
        # CP-SAT 9.15 can miss solutions of an enforced modulo, say, so it is asked about each.
        missed = {each for each in by_text - listed if cpsat_accepts(cp, each)}
        assert by_text == listed | missed, (seed, lines_of(cp))


def test_every_kind_of_constraint_is_drawn():
    oneof = cp_model_pb2.ConstraintProto.DESCRIPTOR.oneofs_by_name["constraint"]
    kinds = {field.name for field in oneof.fields}
    drawn = set()
    for poster in POSTERS:
        cp = random_model(poster, 0)
        for constraint in cp.proto.constraints:
            drawn |= {kind for kind in kinds if getattr(constraint, f"has_{kind}")()}
    assert kinds - drawn == {"dummy_constraint"}  # CP-SAT refuses to solve a model with one


@pytest.mark.parametrize("kind", POSTERS)
def test_printing_leaves_the_model_as_it_was(kind):
    cp = random_model(kind, 1)
    cp.proto.constraints.add()
    before = str(cp.proto)
    algebra = Algebra(cp)
    assert lines_of(cp)[-1] == ""
    assert algebra.objective() is None
    assert algebra.advice() == []
    assert str(cp.proto) == before


class Small:
    """The integers x, y and z, the Booleans a, b and c, and `sure`, which is fixed at 1."""

    def __init__(self):
        self.cp = CpModel()
        self.x, self.y, self.z = (self.cp.new_int_var(0, 9, name) for name in "xyz")
        self.a, self.b, self.c = (self.cp.new_bool_var(name) for name in "abc")
        self.sure = self.cp.new_int_var(1, 1, "sure")

    def x_in(self, *spans):
        self.cp.add_linear_expression_in_domain(self.x, Domain.from_intervals(spans))

    def intervals(self):
        return [
            self.cp.new_interval_var(self.x, 2, self.y, ""),
            self.cp.new_optional_fixed_size_interval_var(self.z, 3, self.a, ""),
        ]


FORMS = {
    "x + 2 y == z": lambda m: m.cp.add(m.x + 2 * m.y - m.z == 0),
    "a and b => x <= 3": lambda m: m.cp.add(m.x <= 3).only_enforce_if(m.a, m.b),
    "x <= 3": lambda m: m.cp.add(m.x <= 3).only_enforce_if(m.sure),
    "not sure => x <= 3": lambda m: m.cp.add(m.x <= 3).only_enforce_if(~m.sure),
    "x >= 3": lambda m: m.cp.add(-m.x <= -3),
    "x + 3 <= y": lambda m: m.cp.add(m.x - m.y <= -3),
    "x < y": lambda m: m.cp.add(m.x < m.y),
    "x > y": lambda m: m.cp.add(m.x > m.y),
    "x != y": lambda m: m.cp.add(m.x != m.y),
    "1 <= x + y <= 4": lambda m: m.cp.add_linear_constraint(m.x + m.y, 1, 4),
    "x in {1, 4, 9}": lambda m: m.x_in([1], [4], [9]),
    "x not in 2..4": lambda m: m.x_in([INT_MIN, 1], [5, INT_MAX]),
    "x <= 1 or x == 5": lambda m: m.x_in([INT_MIN, 1], [5]),
    "x in {1, 3} or x >= 5": lambda m: m.x_in([1], [3], [5, INT_MAX]),
    "a => b or not c": lambda m: m.cp.add_bool_or(m.b, ~m.c).only_enforce_if(m.a),
    "a and b => c": lambda m: m.cp.add_bool_or(~m.a, m.c, ~m.b),
    "not a or not b": lambda m: m.cp.add_bool_or(~m.a, ~m.b),
    "a or false": lambda m: m.cp.add_bool_or(m.a, False),
    "false": lambda m: m.cp.add_bool_or([]),
    "true": lambda m: m.cp.add_bool_and([]),
    "exactly_one(a, not b)": lambda m: m.cp.add_exactly_one(m.a, ~m.b),
    "z == max(x, y)": lambda m: m.cp.add_max_equality(m.z, m.x, m.y),
    "z == min(x, y)": lambda m: m.cp.add_min_equality(m.z, m.x, m.y),
    "3 == min(x, y)": lambda m: m.cp.add_min_equality(3, m.x, m.y),
    "z == abs(x - y)": lambda m: m.cp.add_abs_equality(m.z, m.x - m.y),
    "z == x * (y + 1)": lambda m: m.cp.add_multiplication_equality(m.z, m.x, m.y + 1),
    "z == trunc_div(x, 2)": lambda m: m.cp.add_division_equality(m.z, m.x, 2),
    "z == [y, 3][x]": lambda m: m.cp.add_element(m.x, [m.y, 3], m.z),
    "(x, y) not in {(1, 2)}": lambda m: m.cp.add_forbidden_assignments([m.x, m.y], [(1, 2)]),
    "circuit(0 -> 1 if a, 1 -> 0)": lambda m: m.cp.add_circuit([(0, 1, m.a), (1, 0, True)]),
    "no_overlap(interval(start=x, size=2, end=y), interval(start=z, size=3, end=z + 3) if a)": (
        lambda m: m.cp.add_no_overlap(m.intervals())
    ),
    "reservoir(event(time=x, change=2), min_level=0)": (
        lambda m: m.cp.add_reservoir_constraint([m.x], [2], 0, INT_MAX)
    ),
}


@pytest.mark.parametrize("text", FORMS)
def test_a_constraint_reads_as_a_person_would_write_it(text):
    model = Small()
    FORMS[text](model)
    assert lines_of(model.cp)[-1] == text


@pytest.mark.parametrize(
    ("proto", "text"),
    [
        ("element { index: 0 target: 2 vars: [1, 3] }", "z == [y, a][x]"),
        ("table { vars: [0, 1] values: [1, 2] }", "(x, y) in {(1, 2)}"),
        ("table { negated: true }", "true"),
        ("automaton { vars: [0] }", "automaton([x], start=0, final={}, transitions=[])"),
        ("linear { domain: [1, 1] }", "0 == 1"),
        ("dummy_constraint { vars: [0, -2] }", "dummy(x, -y)"),
        ("enforcement_literal: 3", ""),
    ],
)
def test_a_constraint_that_was_written_straight_into_the_proto(proto, text):
    cp = Small().cp
    cp.proto.constraints.add().parse_text_format(proto)
    assert lines_of(cp) == [text]


def names_for(given):
    cp = CpModel()
    for name in given:
        cp.new_bool_var(name)
    algebra = Algebra(cp)
    return [algebra.name(index) for index in range(len(given))]


def test_only_names_that_could_mislead_are_changed():
    given = ["x", "größe", "a b", "y", "y", "", "or", "a\nb"]
    assert names_for(given) == ["x", "größe", "'a b'", "y@3", "y@4", "@5", "'or'", r"'a\nb'"]


def test_every_name_is_distinct_and_printable_and_reads_back():
    names = names_for([*AWKWARD_NAMES, *MEANINGS])
    values = {name: 100 + index for index, name in enumerate(names)}
    assert len(values) == len(names)
    for name in names:
        assert name.isprintable()
        assert value_of(name, values) == values[name]


@pytest.mark.parametrize(
    ("values", "text"),
    [
        ([0, 1], "x in 0..1"),
        ([7], "x in {7}"),
        ([1, 4, 9], "x in {1, 4, 9}"),
        ([-2, -1, 3, 4, 5], "x in {-2, -1, 3..5}"),
    ],
)
def test_a_declaration(values, text):
    cp = CpModel()
    cp.new_int_var_from_domain(Domain.from_values(values), "x")
    assert Algebra(cp).declaration(0) == text


EXPRESSIONS = {
    "x + 2 y - 3": lambda m: m.x + 2 * m.y - 3,
    "y - x": lambda m: m.y - m.x,
    "-2 x - 1": lambda m: -2 * m.x - 1,
    "1 - a": lambda m: ~m.a,
    "0": lambda m: m.x - m.x,
    "-7": lambda m: -7,
    "9007199254740993 x": lambda m: (2**53 + 1) * m.x,
}


@pytest.mark.parametrize("text", EXPRESSIONS)
def test_an_expression(text):
    model = Small()
    assert Algebra(model.cp).expression(EXPRESSIONS[text](model)) == text


OBJECTIVES = {
    "maximize x + 2 y": lambda m: m.cp.maximize(m.x + 2 * m.y),
    "maximize x - y - 3": lambda m: m.cp.maximize(m.x - m.y - 3),
    "minimize 4 - x": lambda m: m.cp.minimize(4 - m.x),
    "minimize 0.5 x + 1": lambda m: m.cp.minimize(0.5 * m.x + 1),
    "maximize 2 y - 0.25 x": lambda m: m.cp.maximize(2 * m.y - 0.25 * m.x),
    "maximize 9007199254740993 x": lambda m: m.cp.maximize((2**53 + 1) * m.x),
    "maximize 1.5 x - 1": lambda m: m.cp.proto.objective.parse_text_format(
        "vars: 0 coeffs: -3 offset: 2 scaling_factor: -0.5"
    ),
    "minimize x, subject to 2 <= x <= 5": lambda m: m.cp.proto.objective.parse_text_format(
        "vars: 0 coeffs: 1 domain: [2, 5]"
    ),
}


@pytest.mark.parametrize("text", OBJECTIVES)
def test_an_objective(text):
    model = Small()
    OBJECTIVES[text](model)
    assert Algebra(model.cp).objective() == text


def test_advice():
    m = Small()
    m.cp.add_decision_strategy([m.x, ~m.a], cp_model.CHOOSE_FIRST, cp_model.SELECT_MAX_VALUE)
    m.cp.add_hint(m.x, 3)
    m.cp.add_hint(~m.a, True)
    m.cp.add_assumption(~m.b)
    assert Algebra(m.cp).advice() == [
        "search [x, 1 - a]: CHOOSE_FIRST, SELECT_MAX_VALUE",
        "hint x == 3",
        "hint a == 0",
        "assume not b",
    ]


def test_a_long_constraint_is_written_in_full():
    cp = CpModel()
    names = [f"b{index}" for index in range(2000)]
    cp.add_exactly_one(cp.new_bool_var(name) for name in names)
    assert lines_of(cp) == [f"exactly_one({', '.join(names)})"]
