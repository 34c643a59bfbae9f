"""`csp.Model` and its members."""

import networkx as nx
import pytest
from ortools.sat.python import cp_model
from support import ENCODINGS, identical_tiles, ids, jigsaw

import csp


@pytest.fixture(params=ENCODINGS)
def encoding(request):
    return request.param


@pytest.mark.parametrize("cell", [(0, 0), (0, 2), (2, 0), (2, 2)])
def test_a_corner_tile_in_any_corner(small, encoding, cell):
    model = csp.Model(small, encoding=encoding)
    model.cp.add(model.at(6100, *cell) == 1)
    result = model.solve()
    assert ids(result.layout)[cell[0]][cell[1]] == 6100
    assert result.part2 == 135
    assert model.count().total == 2


@pytest.mark.slow
def test_every_expression_means_what_it_says(small, encoding):
    for layout in csp.count(small, layouts=True).layouts:
        model, (tile, turns, flipped) = csp.Model(small, encoding=encoding), layout[0][1]
        model.cp.add(model.turns(tile) == turns)
        model.cp.add(model.flipped(tile) == flipped)
        model.cp.add_bool_and([model.used(tile), ~model.at(4391, 0, 0)])
        model.cp.add(model.row(tile) + 1 == model.col(tile))
        model.cp.add(model.tile(0, 0) == layout[0][0].tile)
        model.cp.add(model.side(0, 0, "east") == model.side(0, 1, "west"))
        assert model.solve().layout == layout


def test_a_spare_is_at_minus_one(small, encoding):
    model = csp.Model(small, size="2x2", encoding=encoding)
    model.cp.add(model.row(6100) + model.col(6100) == -2)
    assert model.count().distinct == 3


def test_an_objective(small, encoding):
    model = csp.Model(small, encoding=encoding)
    model.cp.minimize(model.tile(0, 0))
    result = model.solve()
    assert result.objective == 2556
    assert result.layout[0][0].tile == 2556
    assert result.warnings == []


def test_helpers_objectives_and_workers_do_not_change_a_count(encoding):
    model = csp.Model(csp.parse(identical_tiles(1)), encoding=encoding)
    model.cp.maximize(model.cp.new_int_var(0, 10**6, "free") + model.turns(1))
    model.cp.new_int_var(0, 10**6, "also free")
    count = model.count(workers=4)
    assert count.total == 4
    assert count.distinct == 1
    assert count.complete is True


@pytest.mark.slow
def test_own_compatibility(small, encoding):
    model = csp.Model(small, match_seams=False, encoding=encoding, size="1x2")
    assert model.solve().status == "solved"
    model.cp.add(model.side(0, 0, "east") == model.side(0, 1, "west"))
    assert model.count().total == csp.count(small, size="1x2").total == 48


@pytest.mark.parametrize("add", ["add", "Add"])
def test_a_boolean_given_to_add_is_sent_to_require(small, add):
    model = csp.Model(small)
    with pytest.raises(TypeError, match=r"model\.require\(model\.at"):
        getattr(model.cp, add)(model.at(6100, 0, 0))
    model.require(model.at(6100, 0, 0))
    assert model.count().total == 2


@pytest.mark.parametrize("encoding", ["onehot", "table", "element", "joins"])
def test_a_row_plus_one_is_a_divisor(small, encoding):
    model = csp.Model(small, encoding=encoding)
    model.cp.add_division_equality(model.col(6100), 2, model.row(6100) + 1)
    assert model.count().total == 4


@pytest.mark.parametrize("encoding", ENCODINGS)
@pytest.mark.parametrize(
    ("choice", "tile"), [(cp_model.SELECT_MIN_VALUE, 2556), (cp_model.SELECT_MAX_VALUE, 6100)]
)
def test_a_decision_strategy_is_followed(small, encoding, choice, tile):
    model = csp.Model(small, encoding=encoding)
    model.cp.add_decision_strategy([model.tile(0, 0)], cp_model.CHOOSE_FIRST, choice)
    result = model.solve(params={"search_branching": "FIXED_SEARCH"})
    assert result.layout[0][0].tile == tile


@pytest.mark.parametrize("scale", [1e-3, 1e-6, 1e-9, 1e-15])
@pytest.mark.parametrize("offset", [0, 1])
def test_a_small_objective_is_optimised(small, scale, offset):
    model = csp.Model(small)
    model.cp.maximize(scale * (model.row(6100) + model.col(6100)) + offset * model.used(4391))
    result = model.solve()
    assert result.layout[2][2].tile == 6100
    assert result.optimal


def test_a_plain_bool_gets_a_warning(small):
    def constrain(model):
        return model.cp.new_int_var(0, 2, "mine") in {0, 2}

    assert "constrain returned a plain False" in csp.count(small, constraints=constrain).warnings[0]
    for method in ("require", "prefer"):
        model = csp.Model(small)
        getattr(model, method)(constrain(model))
        assert f"{method} was given a plain False" in model.solve().warnings[0]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_max_min_and_tiles(small, encoding):
    model = csp.Model(small, encoding=encoding, size="2x2")
    assert model.tiles == [tile.id for tile in small.tiles]
    model.cp.add(model.max(model.row(6100), model.col(6100)) == 1)
    assert model.count().total == 6
    model.cp.add(model.min([model.row(6100), model.col(6100), model.row(4391) >= 0]) == 1)
    assert model.count().total == 2


def test_a_user_constrains_the_graphs_edges():
    puzzle = jigsaw("3x3", repeats=3, seed=2).puzzle
    model = csp.Model(puzzle, encoding="joins")
    assert nx.utils.graphs_equal(model.graph, csp.graph(puzzle))
    result = model.solve()
    seams = [edge for edge in model.graph.edges(keys=True) if result.value(model.joined[edge])]
    rows = ids(result.layout)
    lines = [*rows, *zip(*rows, strict=True)]
    assert {frozenset(edge[:2]) for edge in seams} == {
        frozenset(line[k : k + 2]) for line in lines for k in (0, 1)
    }
    assert model.graph.number_of_edges() > len(seams) == 12
    tile, other, key = seams[0]
    model.require(~model.joined[other, tile, key], name="cut")
    assert model.solve().conflict == ["cut"]


def test_other_encodings_refuse_joined(small):
    with pytest.raises(csp.InputError, match=r"model\.joined needs the joins encoding"):
        csp.Model(small).joined  # noqa: B018


@pytest.mark.parametrize("encoding", ["onehot", "joins"])
def test_any_of_means_or(small, encoding):
    def total(condition):
        model = csp.Model(small, encoding=encoding)
        model.require(condition(model))
        return model.count().total

    assert total(lambda m: m.any_of(m.row(6100) == 0, m.col(6100) == 0)) == 6
    assert total(lambda m: m.any_of(m.row(5857) == row for row in (0, 2))) == 4
    assert total(lambda m: ~m.any_of(m.at(6100, 0, 0), m.at(6100, 2, 2))) == 4
    assert total(lambda m: m.any_of([])) == 0
