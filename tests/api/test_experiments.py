"""Read the model, take a constraint out, and give it a goal."""

import os
import re
import runpy

import naive
import pytest
from algebra_reader import holds
from draws import BOARDS, draw
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model
from support import ENCODINGS, INPUTS, ids

import csp
from csp.cpsat.algebra import Algebra

SMALL, REPEATED = INPUTS / "jigsaw-small.txt", INPUTS / "jigsaw-repeated.txt"
SEEDS = range(int(os.environ.get("CSP_TEST_SEEDS", "30")))
JOINS = [
    "one_tile_a_cell",
    "joined_tiles_meet",
    "one_join_a_side",
    "every_seam_is_joined",
    "unjoined_sides_face_the_rim",
]
CELLS = ["each_tile_once", "seams_match"]
EXACT_WAYS = [*({"encoding": name} for name in ENCODINGS), {"solver": "search"}, {}]


def sections(text):
    """The lines under each heading of a printed model."""
    blocks = [block.splitlines() for block in text.split("\n\n")]
    return {lines[0].removesuffix(":"): [x.strip() for x in lines[1:]] for lines in blocks}


class TestReading:
    def test_the_export_is_the_model_that_solve_builds(self, cli):
        for flags in ([], ["--encoding=table"], ["--no-prune"], ["--rule=pin 6100 at 0,0"]):
            solved = cli("solve", SMALL, "--json", *flags).json
            printed = cli("export", SMALL, *flags).out
            size = solved["stats"]["model"]
            assert printed.startswith(f"The {solved['encoding']} model of 9 tiles")
            assert f"Variables: {size['variables']:,}\n" in printed
            assert f"Constraints: {size['constraints']:,}\n" in printed
            assert cli("export", SMALL, "-o", "-", *flags).out == printed

    def test_the_export_and_the_stats_both_count_what_a_goal_adds(self, cli):
        goal = "--rule=prefer 6100 in row 1"
        size = cli("solve", SMALL, goal, "--json").json["stats"]["model"]
        text = cli("export", SMALL, goal).out
        assert f"Variables: {size['variables']}\n" in text
        assert f"Constraints: {size['constraints']}\n" in text

    def test_the_summary_fits_a_screen_and_counts_what_follows(self, cli, real):
        pins = [f"--rule=border {tile}" for tile in ids(csp.solve(real).layout)[0]]
        printed = cli("export", INPUTS / "jigsaw.txt", *pins).out
        summary, _, _ = printed.partition("\none_tile_a_cell:")
        assert len(summary.splitlines()) <= 40
        assert max(map(len, summary.splitlines())) <= 100
        for name in ("joined_tiles_meet", "definitions"):
            [count] = re.findall(rf"([\d,]+)  {name} ", summary)
            assert int(count.replace(",", "")) == len(sections(printed)[name])

    @pytest.mark.parametrize("encoding", ENCODINGS)
    def test_a_solution_satisfies_the_text_and_a_spoilt_one_does_not(self, small, encoding):
        csp.rule("mine")(lambda board: abs(board.tile(0, 0) % 7 * board.row(2616) - 3) > 0)
        rules = ["mine", "not adjacent 6100 4391", "monsters at least 1", "flips at most 8"]
        model = csp.Model(small, encoding=encoding, rules=rules)
        model.require(~model.at(6100, 0, 0), name="not first")
        printed = sections(str(model))
        headings = [*(JOINS if encoding == "joins" else CELLS), *rules, "not first", "definitions"]
        lines = [line for heading in headings for line in printed.get(heading, [])]
        assert len(lines) == len(model.cp.proto.constraints)
        assert not any("@" in line for line in printed["variables"])  # each has a name of its own

        solver = cp_model.CpSolver()
        assert solver.solve(model.cp) == cp_model.OPTIMAL
        algebra = Algebra(model.cp)
        values = {algebra.name(k): value for k, value in enumerate(solver.response_proto.solution)}
        assert all(holds(line, values) for line in lines)
        values["r0c0_tile"] += 1
        assert not all(holds(line, values) for line in lines)

    def test_a_users_own_work_is_shown(self, small):
        model = csp.Model(small)
        mine = model.cp.new_int_var(0, 9, "mine")
        model.cp.add(model.row(6100) + 2 * model.col(6100) == mine)
        model.cp.maximize(mine)
        printed = sections(str(model))
        assert printed["own constraints"] == ["tile6100_row + 2 tile6100_col == mine"]
        assert printed["goals, in order of rank"] == ["maximize mine"]
        assert len(repr(model)) < 60

    def test_a_protobufs_constraints_have_their_groups_names(self, cli, tmp_path):
        cli("export", SMALL, "-o", tmp_path / "m.pb", "--rule=corner 6100")
        proto = cp_model_pb2.CpModelProto.FromString((tmp_path / "m.pb").read_bytes())
        names = {constraint.name for constraint in proto.constraints}
        assert names == {*JOINS[:2], "every_seam_is_joined", "corner 6100", "definitions"}


class TestWithout:
    def test_a_redundant_constraint_shows_its_worth(self):
        puzzle = csp.read(REPEATED)
        whole = csp.solve(puzzle, encoding="joins")
        cut = csp.solve(puzzle, without=["unjoined_sides_face_the_rim"])
        assert (cut.encoding, cut.part1, cut.part2) == ("joins", whole.part1, whole.part2)
        assert cut.stats["search"]["conflicts"] > 5 * whole.stats["search"]["conflicts"]

    @pytest.mark.parametrize("command", ["solve", "count", "possible"])
    @pytest.mark.parametrize("name", ["joined_tiles_meet", "seams_match"])
    def test_a_needed_one_gives_a_finding(self, cli, command, name):
        arguments = command, SMALL, "--without", name, "--no-prune"
        run, found = cli(*arguments), cli(*arguments, "--json").json
        assert run.status == 4
        assert run.out.startswith(f"Without {name}, the model admits a solution that is no layout.")
        assert "broken seam" in run.out
        assert "The solution:" in run.out
        assert "bug" not in run.out + run.err
        assert "Total" not in run.out
        assert (found["status"], len(found["layout"])) == ("disagreement", 3)

    def test_the_output_says_what_was_left_out(self, cli):
        run = cli("count", SMALL, "--without=one_join_a_side", "--rule=prefer corner 6100")
        assert "Left out: one_join_a_side; prefer corner 6100\n" in run.out

    def test_it_is_said_if_pruning_hides_the_effect(self, cli):
        assert "add --no-prune" in cli("solve", SMALL, "--without=seams_match").err

    def test_an_empty_cell_is_null_and_can_be_drawn(self, cli, tmp_path):
        flags = "--without=one_tile_a_cell", "--without=joined_tiles_meet"
        run = cli("solve", SMALL, *flags, "--json", "--show", "--image", tmp_path / "a.png")
        assert any(None in row for row in run.json["layout"])
        assert any(reason.endswith("is empty") for reason in run.json["reasons"])
        assert (tmp_path / "a.png").exists()

    @pytest.mark.parametrize(
        ("flags", "says"),
        [
            ("--without=nothing", "joins has one_tile_a_cell, joined_tiles_meet"),
            ("--without=seams_match --encoding=joins", "the other encodings have each_tile_once"),
            ("--without=seams_match --without=one_join_a_side", "no constraint 'one_join_a_side'"),
            ("--without=seams_match --solver=search", "search solver has no constraints"),
            ("--without=seams_match --best", "cannot go with --without"),
        ],
    )
    def test_what_cannot_be_left_out_is_refused(self, cli, flags, says):
        run = cli("solve", SMALL, *flags.split())
        assert run.status == 2
        assert says in run.err

    def test_a_model_and_an_own_encoding_can_lack_one(self, small):
        supports = runpy.run_path(INPUTS / "experiments" / "supports.py")["Supports"]()
        model = csp.Model(small, encoding=supports, without=["seams_match"], prune=False)
        assert "LEFT OUT" in str(model)
        assert model.solve().reasons[0].startswith("without seams_match, the supports encoding")

    @pytest.mark.parametrize("seed", SEEDS)
    def test_no_claim_rests_on_what_was_left_out(self, seed):
        case = draw(f"without {seed}", boards=BOARDS[:-1])  # a 3x3 can take minutes
        layouts = list(case.twin.layouts())
        total, distinct = case.twin.count()
        for name in [*JOINS, *CELLS]:
            keywords = case.keywords | {"without": [name], "prune": seed % 2 == 0, "check": False}
            if name in CELLS:
                keywords["encoding"] = ENCODINGS[seed % 3]
            # Without this one, even a 2x3 can take half a minute.
            may_give_up = name == "unjoined_sides_face_the_rim"
            if may_give_up:
                keywords["params"] = {"max_number_of_conflicts": 20_000}
            count, result = csp.count(case.puzzle, **keywords), csp.solve(case.puzzle, **keywords)
            for report in (count, result):
                if report.status == "disagreement":
                    assert report.reasons[0].startswith(f"without {name}, ")
                    assert report.reasons[1:] != []
            if may_give_up and count.status == "unknown":
                assert not count.complete
                assert count.total <= total
            elif count.status != "disagreement":
                assert (count.total, count.distinct, count.complete) == (total, distinct, True)
            if result.status == "solved":
                assert naive.laid(result.layout) in layouts
                assert result.unique in (None, distinct == 1)
            if result.status == "infeasible":
                assert layouts == []
                assert result.conflict == csp.solve(case.puzzle, **case.keywords).conflict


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

    def test_windows_are_listed_by_the_search(self, real):
        csp.objective("sum")(lambda b: sum(b.tile(r, c) for r in range(3) for c in range(3)))
        grid = ids(csp.solve(real).layout)
        corners = [(top, left) for top in range(10) for left in range(10)]
        sums = [sum(sum(row[c : c + 3]) for row in grid[r : r + 3]) for r, c in corners]
        result = csp.solve(real, size="3x3", rules=["maximize sum"], check=False)
        assert (result.solver, result.objective, result.optimal) == ("search", max(sums), True)
        count = csp.count(real, size="3x3")
        assert (count.solver, count.distinct) == ("search", 100)


@pytest.mark.parametrize("encoding", ["joins", "onehot"])
def test_a_seed_varies_the_search(encoding):
    puzzle = csp.read(REPEATED)
    keywords = {"encoding": encoding, "prune": ["blocks"], "check": False}
    results = [csp.solve(puzzle, seed=seed, **keywords) for seed in range(4)]
    assert {result.part2 for result in results} == {297}
    assert len({result.stats["search"]["branches"] for result in results}) > 1


def test_a_seed_varies_the_search_of_a_model_that_is_already_built():
    model = csp.Model(csp.read(REPEATED), encoding="joins")
    assert len({model.solve(seed=seed).stats["search"]["branches"] for seed in range(3)}) > 1
