"""The model on the graph's edges."""

import os
from random import Random

import naive
import pytest
from draws import Draw, cut_tiles, mirrored, parsed
from support import jigsaw, torus

import csp
from csp.cpsat import joins


def test_it_is_the_default_for_an_ordinary_jigsaw(real):
    result = csp.solve(real)
    assert result.encoding == "joins"
    assert result.unique is True
    assert "nothing_to_decide" not in result.stats


def test_without_its_seam_constraints_the_default_solve_goes_wrong(real, monkeypatch):
    others = [each for each in joins.CONSTRAINTS if each is not joins.joined_tiles_meet]
    monkeypatch.setattr(joins, "CONSTRAINTS", others)
    result = csp.solve(real)
    assert result.status == "disagreement"
    assert "broken seam" in result.reasons[1]


def test_a_real_input_has_no_depth_and_no_block(real):
    summary = str(csp.Model(real, encoding="joins")).split("\n\n")[1]
    assert [word in summary for word in ("_place", "_depth", "block_")] == [True, False, False]


def test_the_export_explains_every_variable():
    puzzle = jigsaw("3x4", tile_size=4, edges="repeated").puzzle
    model = csp.Model(puzzle, size="3x4", encoding="joins")
    summary = str(model).split("\n\n")[1]
    assert all(
        word in summary for word in ("_depth", "_on_rim", "_sideways", "block_1", "either way")
    )
    assert "yourself" not in summary


@pytest.mark.slow
@pytest.mark.parametrize(("size", "width"), [("8x8", 6), ("7x11", 7), ("16x16", 8)])
def test_cpsat_itself_solves_a_board_of_chance_matches(size, width):
    planted = jigsaw(size, tile_size=width, edges="repeated", seed=1)
    few = {"max_number_of_conflicts": 3000}
    result = csp.solve(planted.puzzle, size=size, encoding="joins", prune=False, params=few)
    assert (result.part1, result.solver, result.checker) == (planted.part1, "cpsat", "search")


@pytest.mark.slow
def test_a_cell_model_that_is_too_large_points_to_joins():
    puzzle = jigsaw("16x16", tile_size=7, edges="repeated").puzzle
    with pytest.raises(csp.InputError, match="with --encoding joins"):
        csp.solve(puzzle, encoding="onehot")
    hopeless = jigsaw("16x16", tile_size=6, edges="repeated").puzzle  # it has too many blocks
    with pytest.raises(csp.InputError, match=r"\(400,000\)$"):
        csp.solve(hopeless, encoding="onehot")


def crowded(seed):
    """A small puzzle with edges to spare, as `csp` and the brute force take it."""
    random = Random(seed)
    while True:
        rows, cols = random.choice([(1, 5), (2, 3), (4, 2), (3, 3), (3, 4), (4, 3)])
        is_torus = min(rows, cols) > 1 and random.random() < 0.15
        squares = cut_tiles(random, rows, cols, is_torus, step=random.choice([4, 5]))
        if random.random() < 0.2:  # twins, with palindromic sides
            squares = [mirrored(square) for square in squares]
            squares[-1] = squares[0] if rows == 1 else squares[-1]
        if random.random() < 0.25 and not is_torus:  # spares
            squares += [squares[0], *cut_tiles(random, 1, 1, False, len(squares[0]) - 1)]
        tiles = {id: naive.posed(x, *random.choice(naive.POSES)) for id, x in enumerate(squares, 1)}
        rule = random.choice(["corner 1", "not 2 in row 0", "apart 1 3", "flips at most 5"])
        rules = ["wrap"] * is_torus + [rule] * (random.random() < 0.4)
        twin = naive.Puzzle(tiles, rows, cols, rules)
        case = Draw(parsed(tiles, coloured=False), twin)
        has_chance_matches = csp.graph(case.puzzle).number_of_edges() > 2 * len(tiles)
        few = csp.count(case.puzzle, **case.keywords, solver="search", limit=200).total < 200
        if has_chance_matches and few:
            return case


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("CSP_TEST_SEEDS", "12"))))
def test_depths_and_blocks_lose_no_layout_and_invent_none(seed):
    case = crowded(seed)
    expected = case.twin.count()
    names = [each.__name__ for each in joins.CONSTRAINTS if each is not joins.joined_tiles_meet]
    for without in [[], *([name] for name in names)]:
        prune = Random(f"{seed} {without}").random() < 0.5
        count = csp.count(
            case.puzzle, **case.keywords, encoding="joins", without=without, prune=prune
        )
        # With spares or on a torus, nothing else says that the board is covered just once.
        may_break = without and (
            "wrap" in case.twin.rules or len(case.twin.tiles) > len(case.twin.cells)
        )
        if not (may_break and count.status == "disagreement"):
            assert (count.total, count.distinct, count.complete) == (*expected, True), without
    model = csp.Model(case.puzzle, **case.keywords, encoding="joins")
    assert model.count().total == expected[0]


@pytest.mark.slow
def test_a_torus():
    result = csp.solve(csp.parse(torus(12)), rules=["wrap"], solver="cpsat", check=False)
    assert result.encoding == "joins"
    assert result.unique is False


def test_a_small_board_out_of_many_tiles():
    count = csp.count(jigsaw("6x6").puzzle, size="3x4", solver="cpsat")
    assert count.encoding == "joins"
    assert count.distinct == 2 * 4 * 3


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["cpsat", "search"])
def test_every_tile_pinned(solver):
    planted = jigsaw("16x16")
    rows = enumerate(planted.layout)
    pins = [f"pin {each.tile} at {r},{c}" for r, row in rows for c, each in enumerate(row)]
    result = csp.solve(planted.puzzle, rules=pins, solver=solver)
    assert result.layout == planted.layout
    assert result.check == "agrees"


def test_a_member_of_the_cell_model_is_refused_by_name(small):
    with pytest.raises(csp.InputError, match=r"joins has no model\.literals"):
        csp.Model(small, encoding="joins").literals((0, 0))
