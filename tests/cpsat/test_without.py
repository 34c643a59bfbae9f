"""Leave a named constraint out of the model."""

import os
import runpy

import naive
import pytest
from draws import BOARDS, draw
from support import ENCODINGS, INPUTS

import csp

SEEDS = range(int(os.environ.get("CSP_TEST_SEEDS", "30")))
JOINS = [
    "one_tile_a_cell",
    "joined_tiles_meet",
    "one_join_a_side",
    "every_seam_is_joined",
    "unjoined_sides_face_the_rim",
    "joins_form_blocks",
]
CELLS = ["each_tile_once", "seams_match"]

SMALL = INPUTS / "jigsaw-small.txt"


class TestWithout:
    def test_a_redundant_constraint_shows_its_worth(self):
        puzzle = csp.read(INPUTS / "jigsaw-hard.txt")
        whole, cut = csp.solve(puzzle), csp.solve(puzzle, without=["joins_form_blocks"])
        assert (cut.encoding, cut.part1, cut.part2) == ("joins", whole.part1, whole.part2)
        assert cut.stats["search"]["conflicts"] > 100 * max(1, whole.stats["search"]["conflicts"])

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

    @pytest.mark.slow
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
