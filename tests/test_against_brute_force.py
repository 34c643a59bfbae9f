"""Every solver, encoding and pruning step, held to an enumerator that prunes nothing."""

import os
from concurrent.futures import ThreadPoolExecutor
from random import Random

import naive
import pytest
from draws import BOARDS, draw, draw_tiles, parsed
from support import ENCODINGS

import csp
from csp.cpsat.prune.steps import STEPS as CELL_STEPS
from csp.jobs import strategy
from csp.jobs.strategy import JOINS_STEPS
from csp.search import parallel, tree
from csp.search import solve as search

pytestmark = pytest.mark.slow

SEEDS = range(int(os.environ.get("CSP_TEST_SEEDS", "20")))
WAYS = [*({"encoding": name} for name in ENCODINGS), {"solver": "search"}]


@pytest.fixture(params=[12, 0], ids=["as posed", "as on a large board"])
def routes(request, monkeypatch):
    """Larger boards take short cuts, which brute force can follow only on small ones."""
    monkeypatch.setattr(strategy, "SMALL_BOARD", request.param)
    return request.param


def counted(count):
    assert count.complete
    return count.total, count.distinct


@pytest.mark.parametrize("seed", SEEDS)
def test_every_way_of_counting_agrees(seed):
    case = draw(seed)
    ways = [{"encoding": name, "prune": prune} for name in ENCODINGS for prune in (True, False)]
    expected = case.twin.count()
    for way in [*ways, {"solver": "search"}]:
        assert counted(csp.count(case.puzzle, **case.keywords, **way)) == expected, way
    assert csp.count(case.puzzle, **case.keywords).essential == case.twin.essential()
    model = csp.Model(case.puzzle, encoding=ENCODINGS[seed % 4], **case.keywords)
    assert counted(model.count(workers=2)) == expected


@pytest.mark.parametrize("seed", SEEDS)
def test_each_pruning_step_alone_loses_nothing(seed):
    case = draw(f"steps {seed}", boards=BOARDS[:-1])
    expected = case.twin.count()
    for encoding, steps in (("onehot", CELL_STEPS), ("joins", JOINS_STEPS)):
        for step in steps:
            count = csp.count(case.puzzle, encoding=encoding, prune=[step], **case.keywords)
            assert counted(count) == expected, (encoding, step)
            assert list(count.stats["pruning"]) == [step]


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_solvers_that_take_many_short_turns_count_the_same(seed, monkeypatch):
    monkeypatch.setattr(strategy, "CPSAT_TURN", {"jigsaw": 1e-5, "pieces": 1e-5})
    monkeypatch.setattr(strategy, "SEARCH_TURN", 0.4)
    monkeypatch.setattr(tree, "SLICE_EFFORT", 1000)
    case = draw(f"turns {seed}")
    assert counted(csp.count(case.puzzle, **case.keywords)) == case.twin.count()


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_a_shared_search_lists_the_same_layouts(seed, monkeypatch):
    monkeypatch.setattr(parallel, "TASK_SECONDS", 0)  # so that even these trees are split often
    monkeypatch.setattr(tree, "SLICE_EFFORT", 3000)
    monkeypatch.setattr(tree, "BATCH", 5)
    case = draw(f"shared {seed}")
    with ThreadPoolExecutor(3) as pool:
        keywords = {"solver": "search", "executor": pool, "workers": 3, **case.keywords}
        listed = csp.count(case.puzzle, layouts=True, **keywords).layouts
    found = sorted(sorted(naive.laid(layout).items()) for layout in listed)
    assert found == sorted(sorted(layout.items()) for layout in case.twin.layouts())


@pytest.mark.parametrize("seed", SEEDS)
def test_solve_gives_a_true_layout_or_a_minimal_conflict(seed, routes):
    case = draw(f"solve {seed}", most_rules=5)
    layouts, (_, distinct) = list(case.twin.layouts()), case.twin.count()
    for way in ({"encoding": ENCODINGS[seed % 4]}, {"solver": "search"}):
        result = csp.solve(case.puzzle, **case.keywords, **way)
        if layouts:
            assert result.status == "solved"
            assert naive.laid(result.layout) in layouts
            assert result.check != "disagrees"
            assert result.unique == (distinct == 1) or (result.unique is None and not routes)
            continue
        assert result.status == "infeasible"
        slack = [rule for rule in case.twin.rules if rule.startswith("tolerance")]
        assert not any(case.under(slack + result.conflict).twin.layouts())
        for dropped in result.conflict:
            others = [rule for rule in result.conflict if rule != dropped]
            assert any(case.under(slack + others).twin.layouts()), dropped


@pytest.mark.parametrize("seed", SEEDS)
def test_goals_are_met_as_well_as_can_be(seed, monkeypatch):
    case = draw(f"goals {seed}", most_rules=1, goals=True)
    merits = [case.twin.merit(layout) for layout in case.twin.layouts()]
    monkeypatch.setattr(strategy, "SMALL_BOARD", 0)
    monkeypatch.setattr(strategy, "LISTED_PER_CELL", [2, 99][seed % 2])
    for way in [*WAYS, {}]:
        result = csp.solve(case.puzzle, check=False, **case.keywords, **way)
        assert result.status == ("solved" if merits else "infeasible"), way
        if merits:
            laid = naive.laid(result.layout)
            assert case.twin.merit(laid) == max(merits), way
            wishes = [rule for rule in case.twin.rules if rule.startswith("prefer")]
            assert (result.unmet or []) == [x for x in wishes if not case.twin.holds(x[7:-9], laid)]


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_possible_tiles_are_those_of_the_layouts(seed, routes, monkeypatch):
    monkeypatch.setattr(strategy, "LISTED_PER_CELL", [2, 99][seed % 4 // 2])
    case = draw(f"possible {seed}", most_rules=2, goals=seed % 4 == 0)
    twin, layouts = case.twin, list(case.twin.layouts())
    expected = [
        [sorted({layout[r, c][0] for layout in layouts}) for c in range(twin.cols)]
        for r in range(twin.rows)
    ]
    for way in WAYS:
        found = csp.possible(case.puzzle, prune=seed % 3 > 0, **case.keywords, **way)
        assert found.tiles == expected, way
        assert found.complete


@pytest.mark.parametrize("seed", SEEDS)
def test_with_no_size_the_board_is_the_squarest_that_the_tiles_fill(seed):
    tiles = draw_tiles(f"unsized {seed}")
    boards = [(rows, len(tiles) // rows) for rows in (2, 1) if len(tiles) % rows == 0]
    filled = [board for board in boards if any(naive.Puzzle(tiles, *board).layouts())]
    count = csp.count(parsed(tiles, False), solver=["cpsat", "search"][seed % 2])
    assert count.size == filled[0]
    assert counted(count) == naive.Puzzle(tiles, *filled[0]).count()


@pytest.mark.parametrize("seed", SEEDS[::2])
def test_a_search_that_restarts_is_still_exact(seed, monkeypatch):
    monkeypatch.setattr(search, "RESTART_ABOVE_NODES", -1)
    monkeypatch.setattr(search, "RESTART_BATCH", 1)
    monkeypatch.setattr(search, "_trial_slices", lambda problem: 0)
    monkeypatch.setattr(tree, "SLICE_EFFORT", 3000)
    case = draw(f"restarts {seed}")
    layouts = list(case.twin.layouts())
    result = csp.solve(case.puzzle, solver="search", check=False, **case.keywords)
    assert naive.laid(result.layout) in layouts if layouts else result.status == "infeasible"


@pytest.mark.parametrize("seed", SEEDS[::4])
def test_best_on_a_damaged_board_claims_only_what_is_true(seed, routes, monkeypatch):
    monkeypatch.setattr("csp.extras.best.solve.BEAM_SHARE", 0)  # or pieces use all of it
    random, shape = Random(seed), [(2, 2), (2, 3), (1, 5)][seed % 3]
    case = draw(f"damaged {seed}", boards=[shape], most_rules=2)
    spoilt = {id: [list(row) for row in rows] for id, rows in case.twin.tiles.items()}
    for rows in random.sample(list(spoilt.values()), 2):
        rows[0][1] = {"#": ".", ".": "#"}.get(rows[0][1], 8)
    case = case.with_tiles(spoilt)
    result = csp.solve(case.puzzle, best=True, time_limit=1e6, **case.keywords)
    if result.status == "infeasible":
        assert not any(case.twin.layouts(most_broken=1))
        return
    laid = naive.laid(result.layout)
    assert all(case.twin.holds(rule, laid) for rule in case.twin.rules)
    assert len(case.twin.mismatches(laid)) == result.mismatches >= result.bound
    assert result.bound == result.mismatches or not routes
    assert not any(case.twin.layouts(most_broken=min(result.bound, 3) - 1))


@pytest.mark.parametrize("seed", SEEDS[::3])
def test_best_is_the_true_optimum_of_a_small_board(seed):
    case = draw(f"best {seed}", boards=[(1, 2), (1, 3), (3, 1)], most_rules=2)
    # Tiles cut from different sheets seldom match.
    random = Random(seed)
    spoilt = {id: [list(row) for row in rows] for id, rows in case.twin.tiles.items()}
    for rows in spoilt.values():
        for row, col in ((0, 1), (1, 0), (1, -1), (-1, 1)):
            rows[row][col] = random.choice("#." if rows[0][0] else range(1, 9))
    case = case.with_tiles(spoilt)
    scores = [case.twin.mismatches(x) for x in case.twin.layouts(most_broken=99)]
    result = csp.solve(case.puzzle, best=True, **case.keywords)
    if not scores:
        assert result.status == "infeasible"
        return
    got = case.twin.mismatches(naive.laid(result.layout))
    assert (len(got), sum(got)) == min((len(score), sum(score)) for score in scores)
    assert result.mismatches == result.bound == len(got)


@pytest.mark.parametrize("seed", SEEDS)
def test_the_verifier_agrees_on_any_layout(seed):
    case, random = draw(f"verify {seed}"), Random(seed)
    twin = case.twin
    tiles = random.sample([*twin.tiles], len(twin.cells))
    keys = [twin.plainest[tile, *random.choice(naive.POSES)] for tile in tiles]
    laid = dict(zip(twin.cells, keys, strict=True))
    names = ("tile", "turns", "flipped")
    rows = [
        [dict(zip(names, laid[r, c], strict=True)) for c in range(twin.cols)]
        for r in range(twin.rows)
    ]
    verdict = csp.verify(case.puzzle, rows, **case.keywords)
    broken_rules = [rule for rule in twin.rules if not twin.holds(rule, laid)]
    assert verdict.mismatches == len(twin.mismatches(laid))
    assert len(verdict.faults) == verdict.mismatches + len(broken_rules)
