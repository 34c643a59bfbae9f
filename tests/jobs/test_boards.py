"""A board that we guessed proves nothing, and nor does a rim that we assumed."""

import pytest
from support import REPORTED, identical_tiles, jigsaw, pieces, tile_file

import csp
from csp.extras.best import starts as best
from csp.jigsaw.side_questions import Budget, Undecided, has_layout
from csp.jobs import boards
from csp.jobs.miscopy import wrong_number_of_tiles

DAMAGED = REPORTED / "damaged-2x8.txt"
TETRAVEX = ["--sides", "WNES", "--rule", "rim free", "--rule", "no turns"]


@pytest.mark.slow
@pytest.mark.parametrize("rules", [[], ["rim free"]])
def test_a_board_too_hard_for_a_short_search_goes_to_the_real_solver(rules):
    planted = jigsaw("16x25", tile_size=9, edges="repeated", seed=1)
    result = csp.solve(planted.puzzle, rules=rules, check=False)
    assert result.size == (16, 25)
    assert result.part1 == planted.part1


@pytest.mark.slow
@pytest.mark.parametrize("job", [csp.solve, csp.count])
def test_while_a_board_is_undecided_the_status_is_unknown(job, monkeypatch):
    # One spoilt pixel rules out the square, and nothing can soon rule out the long thin boards.
    planted = jigsaw("8x8", tile_size=7, edges="repeated", damage=3, seed=2)
    monkeypatch.setattr(boards, "GLANCED_CELLS", 0)
    monkeypatch.setattr(
        "csp.jobs.budgets.BOARD", dict.fromkeys(["search", "cpsat"], Budget("size", 0))
    )
    report = job(planted.puzzle)
    assert report.status == "unknown"
    assert report.conflict is None
    assert "some boards were not ruled out (" in report.reasons[0]
    assert "1x64" in report.reasons[0]


def test_a_damaged_rectangle_gets_the_board_that_it_fits_best(cli):
    result = cli("solve", DAMAGED, "--best", "--json").json
    assert result["size"] == [2, 8]
    assert result["mismatches"] == 1
    assert result["part1"] == 5443975164770532
    assert cli("solve", DAMAGED, "--rule", "tolerance 1", "--part", 1).out == "5443975164770532\n"
    assert cli("solve", DAMAGED).out.startswith("No layout exists on the 2x8 board.")


@pytest.mark.slow
@pytest.mark.parametrize("size", ["1x8", "2x2", "2x6", "3x12", "4x9", "6x6", "9x16"])
@pytest.mark.parametrize("damage", [1, 2])
def test_any_damaged_rectangle_keeps_its_shape(size, damage):
    result = csp.solve(jigsaw(size, damage=damage).puzzle, best=True)
    assert str(result.size) == size
    assert result.mismatches == damage


def test_a_thin_board_does_not_win_a_tie_by_having_fewer_seams():
    planted = jigsaw("2x2", damage=3, seed=0)  # one seam matches, as it would on a 1x4
    result = csp.solve(planted.puzzle, best=True)
    assert (result.size, result.part1) == ((2, 2), planted.part1)
    assert "the 2x2 board is a guess" in " ".join(result.warnings)


def test_best_gives_a_layout_when_there_is_no_time_to_try_every_board(monkeypatch):
    planted = jigsaw("3x12", damage=5, seed=70)
    monkeypatch.setattr("csp.jobs.budgets.CLOSEST_FIT", Budget("size", 0))
    result = csp.solve(planted.puzzle, best=True)
    assert result.part1 == planted.part1
    assert "the 3x12 board is a guess" in " ".join(result.warnings)


@pytest.mark.slow
@pytest.mark.parametrize("size", ["12x12", "3x5"])
def test_best_is_not_advised_where_a_tile_is_missing(size):
    planted = jigsaw(size)
    lost = planted.layout[1][1].tile
    tiles = {tile.id: tile.rows for tile in planted.puzzle.tiles if tile.id != lost}
    reasons = " ".join(csp.solve(csp.parse(tile_file(tiles))).reasons)
    assert "--best" not in reasons
    assert "--size" in reasons


def test_a_proof_is_not_followed_by_doubt(cli):
    assert "Check: search agrees" in cli("solve", DAMAGED).out
    assert "Check:" not in cli("solve", DAMAGED, "--solver=search").out


@pytest.mark.parametrize(
    "name", ["tetravex-spaced.txt", "tetravex-opposite-zeros.txt", "wang-header.txt"]
)
@pytest.mark.parametrize("command", ["solve", "count"])
def test_zeros_that_make_no_frame_are_refused(cli, name, command):
    run = cli(command, REPORTED / name)
    assert run.status == 2
    for words in ("assumed", '--rule "rim free"', "no turns", "rim N", "--sides"):
        assert words in run.err


@pytest.mark.parametrize("name", ["tetravex-spaced.txt", "tetravex-opposite-zeros.txt"])
def test_the_flags_that_the_refusal_names_read_the_file(cli, name):
    assert cli("count", REPORTED / name, *TETRAVEX, "--json").json["total"] == 1


def test_no_order_of_sides_is_suggested_where_none_would_help(cli):
    run = cli("solve", REPORTED / "macmahon-24.txt")
    assert run.status == 2
    assert "--sides" not in run.err


def test_an_explicit_order_of_sides_is_believed(cli, file):
    run = cli("solve", file(pieces("3x3").text), "--sides", "NSWE")
    assert run.status == 2
    assert "--sides" not in run.err


def test_unframed_pieces_are_tried_on_other_boards():
    column = csp.parse("1 2 3 4\n3 5 6 7\n6 8 9 10\n9 11 12 13\n")
    assert csp.solve(column, rules=["rim free", "no turns"]).size == (4, 1)


def test_a_strip_of_pieces_that_only_chance_allows_gets_a_warning():
    strip = csp.parse("7 2 8 1\n7 3 8 2\n7 4 8 3\n7 5 8 4\n")
    count = csp.count(strip, rules=["rim free", "no turns"])
    assert count.size == (1, 4)
    assert "no layout was found on the 2x2 board" in count.warnings[0]


def test_a_conflict_on_an_oblong_board_that_we_chose_names_the_other_way_up():
    planted = jigsaw("3x5")
    result = csp.solve(planted.puzzle, rules=[f"inner {planted.layout[0][0].tile}"])
    assert "--size 5x3" in result.reasons[0]


def miscopied(file, size, lost=0, copied=0):
    planted = jigsaw(size, seed=3)
    tiles = {tile.id: tile.rows for tile in planted.puzzle.tiles[lost:]}
    return file(tile_file(tiles | {7: tiles[max(tiles)][::-1]} if copied else tiles)), max(tiles)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "lost", "copied", "says"),
    [
        (12, 1, 0, "The file is one tile short of a 12x12."),
        (12, 2, 0, "The file is 2 tiles short of a 12x12."),
        (3, 1, 0, "The file is one tile short of a 3x3."),
        ("4x7", 1, 0, "The file is one tile short of a 4x7."),
        (12, 0, 1, "Tiles {} and 7 are the same; the file is one tile more than a 12x12."),
        (12, 1, 1, "Tiles {} and 7 are the same."),
        (12, 2, 1, "Tiles {} and 7 are the same."),  # which is not just one tile short
    ],
)
def test_a_slip_in_copying_comes_first(cli, file, size, lost, copied, says):
    path, original = miscopied(file, size, lost, copied)
    for command in ("solve", "count"):
        run = cli(command, path)
        assert (run.status, run.out.splitlines()[0]) == (1, says.format(original))


def test_no_slip_is_named_where_the_rules_or_damage_are_to_blame(cli, file):
    assert cli("solve", file(jigsaw("3x5", damage=1).text)).out.startswith("No layout")
    twins = file(identical_tiles(4))
    assert cli("solve", twins, "--rule", "inner 1").out.startswith("No layout")


@pytest.mark.slow
def test_best_says_the_slip_before_it_starts_and_stops_at_its_start(cli, file, monkeypatch, capsys):
    said, assemble = [], best.assemble
    monkeypatch.setattr(
        best, "assemble", lambda *given: said.append(capsys.readouterr().err) or assemble(*given)
    )
    run = cli("solve", miscopied(file, 12, lost=1)[0], "--best", "--json")
    assert "one tile short of a 12x12" in said[0]
    assert "one tile short" not in run.err
    assert run.json["status"] == "partial"
    assert "beam" not in run.json["stats"]["seconds"]


@pytest.mark.parametrize("flags", ["", "--rule=rim free", "--size=3x3"])
def test_every_message_says_that_the_first_line_may_be_a_header(cli, flags):
    run = cli("solve", REPORTED / "header-of-four.txt", *filter(None, [flags]))
    assert run.err.count("line 1 is read as a piece, but may be a header") == 1


def test_a_first_piece_of_a_whole_frame_is_no_header():
    assert csp.parse("0 0 1 3\n0 0 2 1\n0 0 4 2\n0 0 3 4\n").warnings == ()


def test_another_order_of_sides_is_named_if_it_gives_a_layout(cli):
    flags = [REPORTED / "tetravex-no-header.txt", *TETRAVEX[2:]]
    run = cli("solve", *flags)
    assert run.status == 1
    assert "--sides NWES" in run.out.splitlines()[0]
    assert "--size" not in run.out
    assert cli("count", *flags, "--sides", "NWES", "--json").json["total"] == 1
    assert "--sides" not in cli("solve", *flags, "--sides", "NESW").out


@pytest.mark.slow
def test_a_damaged_oblong_is_found_under_a_tolerance_and_by_best():
    puzzle = csp.read(REPORTED / "damaged-oblong.txt")
    tolerant, best = csp.solve(puzzle, rules=["tolerance 1"]), csp.solve(puzzle, best=True)
    assert (tolerant.size, tolerant.part1) == ((2, 8), 1387856924370)
    assert (best.size, best.mismatches) == ((2, 8), 3)


@pytest.mark.slow
@pytest.mark.parametrize(("size", "seed"), [("2x6", 2), ("2x8", 0), ("3x8", 1), ("2x12", 3)])
def test_heavy_damage_hides_no_board_and_fakes_no_lost_tile(size, seed):
    planted = jigsaw(size, damage=4, seed=seed)
    assert csp.solve(planted.puzzle, rules=["tolerance 1"]).part1 == planted.part1
    assert str(csp.solve(planted.puzzle, best=True).size) == size
    assert "the file is" not in " ".join(csp.solve(planted.puzzle).reasons)


def test_under_a_tolerance_a_board_that_is_not_refuted_leaves_the_status_unknown(monkeypatch):
    tiles = {tile.id: tile.rows for tile in jigsaw("2x2").puzzle.tiles}
    tiles[min(tiles)] = ["#" * 10] * 10
    puzzle = csp.parse(tile_file(tiles))
    assert csp.solve(puzzle, rules=["tolerance 1"]).status == "infeasible"

    monkeypatch.setattr(boards, "has_layout", lambda *given: Undecided())
    result = csp.solve(puzzle, rules=["tolerance 1"])
    assert result.status == "unknown"
    assert "some boards were not ruled out" in result.reasons[0]


# A thinner board that chance fills.


@pytest.mark.parametrize("command", ["solve", "count", "possible"])
def test_a_damaged_board_is_not_solved_as_a_strip(cli, command):
    run = cli(command, REPORTED / "damaged-2x4-fills-a-strip.txt")
    assert run.status == 1
    for words in ("No layout exists on the 2x4", "--best", "--size 1x8"):
        assert words in run.out


def test_the_flags_that_are_named_give_each_board():
    puzzle = csp.read(REPORTED / "damaged-2x4-fills-a-strip.txt")
    assert csp.solve(puzzle, size="1x8").part1 == 8787909
    assert csp.solve(puzzle, best=True).size == (2, 4)


@pytest.mark.slow
@pytest.mark.parametrize("keywords", [{}, {"best": True}, {"constraints": lambda model: None}])
def test_no_damaged_square_of_narrow_tiles_becomes_a_strip(keywords):
    for seed in range(30):
        puzzle = jigsaw("3x3", tile_size=6, edges="repeated", damage=1, seed=seed).puzzle
        assert csp.solve(puzzle, **keywords).size == (3, 3), seed


@pytest.mark.slow
@pytest.mark.parametrize("is_lost", [True, False])
def test_nor_does_one_with_a_lost_or_a_repeated_tile(is_lost):
    tiles = {
        tile.id: tile.rows for tile in jigsaw("6x6", tile_size=6, edges="repeated").puzzle.tiles
    }
    rows = tiles.pop(min(tiles))
    result = csp.solve(csp.parse(tile_file(tiles if is_lost else tiles | {1: rows, 2: rows})))
    assert result.status == ("infeasible" if is_lost else "unknown")
    assert f"--size 1x{35 if is_lost else 37}" in " ".join(result.reasons)


@pytest.mark.parametrize(("size", "width"), [("1x8", 10), ("1x13", 8), ("2x8", 6), ("3x7", 6)])
def test_a_true_strip_or_oblong_is_still_solved(size, width):
    result = csp.solve(jigsaw(size, tile_size=width, edges="repeated").puzzle)
    assert (result.status, str(result.size)) == ("solved", size)


def test_a_thinner_board_waits_for_a_squarer_one(monkeypatch):
    def cannot_decide_two_rows(solver, problem, budget, watch):
        return (
            Undecided() if problem.board.rows == 2 else has_layout(solver, problem, budget, watch)
        )

    monkeypatch.setattr(boards, "has_layout", cannot_decide_two_rows)
    result = csp.solve(jigsaw("1x12", tile_size=7, edges="repeated", seed=2).puzzle)
    assert result.status == "unknown"
    assert all(board in " ".join(result.reasons) for board in ("2x6", "--size 1x12"))


@pytest.mark.slow
def test_a_time_limit_changes_no_board():
    puzzle = jigsaw("2x6", tile_size=5, edges="repeated", seed=1).puzzle
    results = [csp.solve(puzzle, time_limit=0.005 * 2**step, check=False) for step in range(9)]
    assert {result.size for result in results if result.status != "unknown"} <= {(2, 6)}


@pytest.mark.slow
def test_a_hard_puzzle_is_not_solved_to_choose_the_board_of_a_model(monkeypatch):
    monkeypatch.setattr(boards, "_fills", lambda *given: pytest.fail("a board was solved"))
    puzzle = jigsaw("7x7", tile_size=5, edges="repeated", seed=1).puzzle
    assert csp.Model(puzzle, encoding="joins").rows == 7


def test_a_model_on_a_wrong_guess_proves_nothing_of_other_boards(monkeypatch):
    monkeypatch.setattr("csp.jobs.budgets.GLANCE", Budget("size", 0))
    puzzle = jigsaw("2x8", tile_size=6, edges="repeated").puzzle
    for result in (csp.Model(puzzle).solve(), csp.solve(puzzle, constraints=lambda model: None)):
        assert (result.status, result.size) == ("unknown", (4, 4))
        assert "2x8" in result.reasons[0]


@pytest.mark.parametrize("size", ["1x5", "2x4", "3x5"])
def test_a_chance_match_does_not_make_a_whole_file_seem_miscopied(size):
    for seed in range(200):
        damaged = jigsaw(size, tile_size=8, edges="repeated", damage=1, seed=seed)
        assert wrong_number_of_tiles(damaged.puzzle) is None, seed
