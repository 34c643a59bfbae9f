"""Growth from a tile, held to the brute force, and on boards that only it can solve."""

import itertools
import math
import os
from concurrent.futures import ThreadPoolExecutor
from random import Random

import naive
import pytest
from draws import Draw, cut_tiles, draw, mirrored, parsed
from support import jigsaw

import csp
from csp.search import growth, solve

SEEDS = range(int(os.environ.get("CSP_TEST_SEEDS", "24")))
BOARDS = [(1, 1), (1, 5), (4, 1), (2, 2), (2, 4), (4, 2), (3, 3), (3, 4)]


@pytest.fixture
def grown(monkeypatch):
    """Grow wherever that is right, whether or not it pays. Gives the list of seeds followed."""
    monkeypatch.setattr(growth, "FEW_SEEDS", math.inf)
    monkeypatch.setattr(solve, "_trial_slices", lambda problem: 0)
    followed, layouts = [], growth.Growth.layouts

    def noting(self, seed):
        followed.append(seed)
        return layouts(self, seed)

    monkeypatch.setattr(growth.Growth, "layouts", noting)
    return followed


def narrow_tiles(seed):
    """A puzzle with chance matches, and perhaps with twins, symmetric tiles or no layout."""
    random = Random(seed)
    rows, cols = BOARDS[seed % len(BOARDS)]
    is_torus = random.random() < 0.2
    while True:
        squares = cut_tiles(random, rows, cols, is_torus, step=3 + rows * cols // 4)
        for change in (mirrored, lambda _, squares=squares: random.choice(squares)):
            if random.random() < 0.3:
                squares[-1] = change(squares[-1])
        tiles = {id: naive.posed(x, *random.choice(naive.POSES)) for id, x in enumerate(squares, 1)}
        twin = naive.Puzzle(tiles, rows, cols, ["wrap"] * is_torus)
        if len(list(itertools.islice(twin.layouts(), 301))) <= 300:
            return Draw(parsed(tiles, coloured=False), twin)


def listed(case, **keywords):
    count = csp.count(case.puzzle, solver="search", layouts=True, **case.keywords, **keywords)
    assert count.complete
    return sorted(sorted(naive.laid(layout).items()) for layout in count.layouts)


def by_brute_force(case):
    return sorted(sorted(layout.items()) for layout in case.twin.layouts())


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_growth_finds_the_layouts_that_brute_force_finds(seed, grown, monkeypatch):
    case = narrow_tiles(seed)
    expected = by_brute_force(case)
    for seed_side in (1, 2, 9):  # a small seed leaves the bands more to do
        monkeypatch.setattr(growth, "SEED_SIDE", seed_side)
        assert listed(case) == expected
    with ThreadPoolExecutor(2) as pool:
        assert listed(case, executor=pool, workers=2) == expected
    assert grown

    result = csp.solve(case.puzzle, solver="search", check=False, **case.keywords)
    assert result.status == ("solved" if expected else "infeasible")
    if expected:
        assert result.unique == (case.twin.count()[1] == 1)


@pytest.mark.slow
@pytest.mark.parametrize("seed", SEEDS)
def test_under_rules_growth_is_right_or_is_not_used(seed, grown):
    case = draw(f"growth {seed}")
    assert listed(case) == by_brute_force(case)


def test_growth_obeys_a_rule_that_only_some_images_meet(grown):
    case = jigsaw("4x4", tile_size=7, edges="repeated")
    corner = csp.solve(case.puzzle, solver="search", check=False).layout[0][0]
    grown.clear()
    keywords = {"size": "4x4", "rules": [f"pin {corner.tile} at 3,0"]}
    ours, other = (csp.count(case.puzzle, solver=name, **keywords) for name in ("search", "cpsat"))
    assert ours.total == other.total > 0
    assert grown


def crowded(size, **more):
    return jigsaw(size, tile_size=8, edges="repeated", seed=1, **more)


@pytest.mark.slow
@pytest.mark.parametrize("size", ["20x20", "10x40"])
def test_a_crowded_board_is_solved_with_no_graph_and_no_model(size):
    case = crowded(size)
    result = csp.solve(case.puzzle)
    assert (result.part1, result.part2) == (case.part1, case.part2)
    assert result.solver == "search"
    assert result.unique == (csp.count(case.puzzle).distinct == 1)
    assert not {"graph", "model", "pruning"} & result.stats.keys()


@pytest.mark.slow
def test_a_damaged_crowded_board_is_refuted_and_strips_are_left_open():
    puzzle = crowded("20x20", damage=1).puzzle
    on_its_board = csp.solve(puzzle, size="20x20")
    assert on_its_board.status == "infeasible"
    assert "the graph shows" not in str(on_its_board.reasons)  # chance matches hide the corners
    on_any_board = csp.solve(puzzle)
    assert on_any_board.status == "unknown"
    assert "on the 20x20 board, but some boards were not ruled out (2x200, 1x400)" in str(
        on_any_board.reasons
    )
