"""A user's objective is a goal for both exact solvers."""

import os

import naive
import pytest
from draws import draw
from support import ENCODINGS, ids

import csp

SEEDS = range(int(os.environ.get("CSP_TEST_SEEDS", "30")))
EXACT_WAYS = [*({"encoding": name} for name in ENCODINGS), {"solver": "search"}, {}]


class TestObjectives:
    @pytest.fixture(autouse=True)
    def _define_objectives(self):
        @csp.objective("weight of row ROW")
        def weight(board, row):
            """The sum of the last digits."""
            return sum(board.tile(row, col) % 10 for col in range(board.cols))

        csp.objective("spread")(lambda b: abs(b.row(1) - b.col(2)) * 3 + b.tile(0, 0) // 2 % 3)
        csp.objective("digits")(lambda board: str(board.tile(0, 0)).count("6"))

    @pytest.mark.parametrize("way", EXACT_WAYS)
    @pytest.mark.parametrize(("verb", "best"), [("maximize", 18), ("minimise", 12)])
    def test_a_goal_is_met_under_every_exact_solver(self, small, way, verb, best):
        result = csp.solve(small, rules=[f"{verb} weight of row 0"], **way)
        assert (result.objective, result.objective_bound, result.optimal) == (best, best, True)
        assert sum(tile % 10 for tile in ids(result.layout)[0]) == best
        assert result.check == "agrees"

    @pytest.mark.slow
    @pytest.mark.parametrize("seed", SEEDS[::2])
    def test_it_comes_after_the_other_goals_as_the_brute_force_has_it(self, seed):
        case = draw(f"objective {seed}", boards=[(1, 3), (2, 2), (2, 3)], most_rules=0, goals=True)

        def merit(laid):
            places = {tile: cell for cell, (tile, _, _) in laid.items()}
            (row, _), (_, col) = (places.get(tile, (-1, -1)) for tile in (1, 2))
            return case.twin.merit(laid), abs(row - col) * 3 + laid[0, 0][0] // 2 % 3

        best = max(merit(laid) for laid in case.twin.layouts())
        keywords = case.keywords | {"rules": [*case.twin.rules, "maximize spread"], "check": False}
        for way in ({"encoding": "joins"}, {"solver": "search"}, {}):
            result = csp.solve(case.puzzle, **keywords, **way)
            assert merit(naive.laid(result.layout)) == best
            assert result.objective == best[1]

    def test_one_that_needs_a_value_is_judged(self, small):
        result = csp.solve(small, rules=["maximize digits"])
        assert (result.solver, result.objective, result.optimal) == ("search", 2, True)
        assert "judged" in result.warnings[0]

    def test_a_count_leaves_it_out_and_a_model_takes_it(self, small):
        rules = ["minimize weight of row 0"]
        assert csp.count(small, rules=rules).total == 8
        model = csp.Model(small, rules=rules)
        assert model.solve().objective == 12
        assert "\n  minimize remainder_1 + " in str(model)
        model.cp.maximize(model.row(6100))
        with pytest.raises(csp.InputError, match="only one objective"):
            model.solve()

    @pytest.mark.parametrize(
        ("rules", "says"),
        [
            (["maximize digits", "minimize spread"], "only one objective"),
            (["digits"], "put maximize or minimize before it"),
            (["maximize wieght of row 0"], "did you mean 'maximize weight of row 0'"),
            (["not maximize digits"], "is no condition"),
            (["maximize half"], "must return a whole number, and this gave 0.5"),
        ],
    )
    def test_a_slip_is_named(self, small, rules, says):
        csp.objective("half")(lambda board: 0.5)
        with pytest.raises(csp.InputError, match=says):
            csp.solve(small, rules=rules)

    @pytest.mark.slow
    def test_windows_are_listed_by_the_search(self, real):
        csp.objective("sum")(lambda b: sum(b.tile(r, c) for r in range(3) for c in range(3)))
        grid = ids(csp.solve(real).layout)
        corners = [(top, left) for top in range(10) for left in range(10)]
        sums = [sum(sum(row[c : c + 3]) for row in grid[r : r + 3]) for r, c in corners]
        result = csp.solve(real, size="3x3", rules=["maximize sum"], check=False)
        assert (result.solver, result.objective, result.optimal) == ("search", max(sums), True)
        count = csp.count(real, size="3x3")
        assert (count.solver, count.distinct) == ("search", 100)
