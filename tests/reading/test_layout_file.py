"""Layouts as they are written: for `verify`, `--pins` and `--start`."""

import numpy as np
import pytest
from support import CASES, ENCODINGS, INPUTS, REPORTED, ids, jigsaw, needs_cases, pieces

import csp
from csp.base.grid import Placement

SMALL = INPUTS / "jigsaw-small.txt"
BARE = "6100 7636 2556\n5857 4391 6971\n5886 3356 2616\n"
FRAMED = REPORTED / "id-column.txt"
PARTIAL = REPORTED / "partial-link.txt"
ONE_BAD_SEAM = REPORTED / "link-one-bad-seam.txt"


@pytest.mark.parametrize(
    ("puzzle", "command"),
    [
        (SMALL, "solve --show"),
        (SMALL, "count --list --limit 1"),
        (SMALL, "solve --json"),
        (INPUTS / "pieces.txt", "solve"),
        (INPUTS / "pieces.txt", "solve --show"),
    ],
)
def test_our_own_output_reads_back(cli, file, puzzle, command):
    output = file(cli(*command.split(), puzzle).out)
    assert cli("verify", puzzle, output).out == "The layout is valid.\n"


@pytest.mark.parametrize(
    "form",
    [str, lambda text: text.replace(" ", ","), lambda text: np.loadtxt(text.splitlines(), int)],
    ids=["spaces", "commas", "NumPy"],
)
def test_poses_are_sought_for_bare_ids(small, form):
    assert csp.verify(small, form(BARE)).layout == csp.solve(small).layout


@needs_cases
def test_the_grid_that_the_puzzles_text_shows(cli):
    run = cli("verify", CASES / "public/jigsaw-example.txt", CASES / "reported/id-grid.txt")
    assert run.status == 0


def test_wrong_bare_ids_have_only_their_own_seams_named(small):
    corners_swapped = "2616 7636 2556\n5857 4391 6971\n5886 3356 6100\n"
    verdict = csp.verify(small, corners_swapped)
    assert verdict.mismatches == 4
    assert all({6100, 2616} & set(seam.tiles) for seam in verdict.broken)


def test_a_shuffled_grid_of_bare_ids_is_invalid_and_not_unknown(monkeypatch):
    monkeypatch.setattr("csp.extras.best.poses.EFFORT", 0.001)
    puzzle = csp.generate.jigsaw(size=6).puzzle
    in_file_order = np.reshape(list(puzzle.by_id), (6, 6))
    verdict = csp.verify(puzzle, in_file_order)
    assert verdict.status == "infeasible"
    assert verdict.mismatches > 30


@pytest.mark.parametrize(
    ("grid", "faults"),
    [
        (BARE.replace("4391", "."), ["cell 1,1 is empty"]),
        (BARE.replace("4391", "6100"), ["tile 6100 is used 2 times"]),
        (BARE.replace("4391", "7"), ["there is no tile 7"]),
    ],
)
def test_faults_of_a_grid(small, grid, faults):
    assert csp.verify(small, grid).faults == faults


def test_a_mistyped_grid_gets_its_line(cli, file):
    path = file(BARE.replace("4391", "4391r7"))
    assert cli("verify", SMALL, path).err.startswith(f"{path}:2: expected a row")


def test_a_partial_link_is_judged_and_completed(cli):
    verdict = cli("verify", FRAMED, PARTIAL, "--json").json
    assert verdict["faults"] == ["cell 1,1 is empty", "cell 1,2 is empty"]
    assert cli("count", FRAMED, "--pins", PARTIAL, "--json").json["total"] == 1


def test_a_link_alone_is_judged_as_it_lies(cli, tmp_path):
    run = cli("verify", ONE_BAD_SEAM, "--show", "--image", tmp_path / "a.png")
    assert run.status == 1
    assert "tile 15 at 1,2 (east) and tile 16 at 1,3 (west)" in run.out
    assert run.out.count("*") == 2
    assert (tmp_path / "a.png").exists()


def test_pins_are_rules_and_give_the_board():
    case = jigsaw("3x5")
    tall = csp.solve(case.puzzle, size="5x3").layout
    assert csp.solve(case.puzzle, pins=ids(tall)).layout == tall
    inner_tile = tall[1][1].tile
    assert csp.solve(case.puzzle, pins=[[inner_tile]]).conflict == [f"pin {inner_tile} at 0,0"]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_valid_start_is_the_layout_that_is_given(encoding):
    case = pieces("4x4", colours=3)
    assert csp.solve(case.puzzle, start=case.layout, encoding=encoding).layout == case.layout


def test_a_solver_that_takes_no_start_says_so(small):
    [warning] = csp.solve(small, start=BARE, solver="search").warnings
    assert "--start" in warning


@pytest.mark.slow
def test_best_never_gives_worse_than_a_links_own_board(steady_clock):
    result = csp.solve(csp.read(ONE_BAD_SEAM), best=True, time_limit=2)
    assert result.mismatches == 1
    assert result.solver == "start"


@pytest.mark.slow
def test_best_goes_on_from_its_own_output(steady_clock):
    puzzle = pieces("10x10", colours=12).puzzle
    first = csp.solve(puzzle, best=True, time_limit=2)
    again = csp.solve(puzzle, best=True, time_limit=1, start=first.link, seed=1)
    assert again.mismatches <= first.mismatches


def test_a_start_against_the_rules_is_only_a_hint(small):
    result = csp.solve(small, best=True, start=BARE, rules=["pin 6100 at 2,2"])
    assert result.mismatches == 0
    assert "only a hint" in result.warnings[0]


class TestQuietOutput:
    def test_a_wide_picture_that_is_not_the_answer(self, cli):
        assert len(cli("solve", INPUTS / "fold.txt", "--folds", 1).out) < 500
        assert len(cli("solve", INPUTS / "fold.txt", "--folds", 1, "--part", 2).out) > 500_000

    def test_a_wide_board_and_its_score(self, cli, file):
        out = cli("solve", file(pieces("12x12", colours=40).text)).out
        assert "Score: 264 of 264 seams matched" in out
        assert "--show draws it" in out

    def test_many_pins(self, cli, file):
        assert "; and 3 more\n" in cli("solve", SMALL, "--pins", file(BARE)).out

    def test_count_offers_only_solvers_that_count(self, cli):
        assert "[cpsat|search]" in cli("count", "--help").out


@pytest.mark.parametrize(("flipped", "shown"), [(False, "6100r4"), (True, "6100f4")])
def test_a_placement_with_too_many_turns_is_quoted_as_given(small, flipped, shown):
    with pytest.raises(csp.InputError, match=f"turns from 0 to 3: '{shown}'"):
        csp.verify(small, [[Placement(6100, 4, flipped)]])
