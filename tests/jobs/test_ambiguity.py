"""An ambiguous jigsaw gets the layout with the most monsters."""

from random import Random

import pytest
from support import INPUTS, REPORTED, jigsaw, tile_file

import csp
from csp.jobs import ambiguity

AMBIGUOUS = INPUTS / "jigsaw-ambiguous.txt"


def test_the_sample_gets_the_puzzles_answer_and_says_how(cli):
    run = cli("solve", AMBIGUOUS)
    assert "Part 2: 117\n" in run.out
    assert "Most monsters: proved best\n" in run.out
    assert "from the layout with the most monsters" in run.err
    assert "no monster" not in run.err


@pytest.mark.slow
@pytest.mark.parametrize("check", [True, False])
@pytest.mark.parametrize("seed", range(10))
def test_generated_puzzles_get_their_planted_answers(seed, check):
    planted = jigsaw("3x4", ambiguous=True, seed=seed)
    result = csp.solve(planted.puzzle, check=check)
    assert (result.part2, result.monsters) == (planted.part2, planted.monsters)
    assert (result.unique, result.optimal, result.rules) == (False, True, [])


def test_cpsat_takes_over_where_the_list_is_too_long(monkeypatch):
    monkeypatch.setattr(ambiguity, "LISTED_LAYOUTS", 1)
    result = csp.solve(csp.read(REPORTED / "monsters-choose-3x6.txt"), size="3x6")
    assert (result.monsters, result.part2, result.optimal) == (3, 46, True)


def test_a_choice_that_is_not_proved_is_not_called_so(monkeypatch, small):
    monkeypatch.setattr(ambiguity, "LISTED_LAYOUTS", 9)
    assert csp.solve(small, size="1x2").optimal  # its picture has no room for a monster
    result = csp.solve(small, size="1x2", pattern="###\n###")  # it has 12 distinct layouts
    assert result.optimal is False
    assert result.warnings[-1].endswith("that we found, and a longer search may find another")


def test_the_rules_still_hold():
    puzzle = csp.read(AMBIGUOUS)
    assert csp.solve(puzzle, rules=["not monsters at least 1"]).part2 == 132


@pytest.mark.parametrize("named", [{"solver": "cpsat"}, {"encoding": "joins"}])
def test_a_named_solver_gives_its_own_first_layout(named):
    result = csp.solve(jigsaw("3x3", ambiguous=True, seed=2).puzzle, **named)
    assert (result.part2, result.optimal) == (110, None)  # the planted layout has 95


def test_a_puzzle_with_one_layout_pays_nothing(real):
    assert "monsters" not in csp.solve(real).stats["seconds"]


def test_another_layouts_answer_is_not_passed_off_as_the_puzzles(cli):
    assert "but the puzzle means the one with the most" in cli("solve", AMBIGUOUS, "--mine=132").out


def test_too_many_windows_are_not_sampled_for_their_monsters(monkeypatch, small):
    """With room to list fewer layouts than there are tiles, no choice is claimed."""
    monkeypatch.setattr(ambiguity, "LISTED_LAYOUTS", 8)
    result = csp.solve(small, size="2x2")
    assert (result.unique, result.optimal) == (False, None)
    assert any("chooses among them" in warning for warning in result.warnings)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_a_short_cut_does_not_forget_the_second_layout(seed):
    case = jigsaw(size="3x5", ambiguous=True, seed=seed)
    result = csp.solve(case.puzzle, rules=["tolerance 1"], check=False)
    assert (result.part2, result.unique) == (case.part2, False)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_nor_does_the_short_cut_for_damaged_tiles(seed):
    case = jigsaw(size="3x5", ambiguous=True, seed=seed)
    lines = case.text.split("\n")
    for row in (1, 10):  # the top and bottom of the first tile
        lines[row] = lines[row][:4] + "#."[lines[row][4] == "#"] + lines[row][5:]
    result = csp.solve(csp.parse("\n".join(lines)), rules=["tolerance 1"], check=False)
    assert (result.part2, result.unique) == (case.part2, False)


@pytest.mark.slow
def test_a_solve_that_is_cut_short_never_passes_off_the_wrong_picture(steady_clock):
    case = jigsaw(size="3x3", ambiguous=True, seed=2)
    results = [csp.solve(case.puzzle, time_limit=step / 200) for step in range(1, 60)]
    wrong = [result for result in results if result.part2 not in (None, case.part2)]
    assert wrong
    assert all("another" in " ".join(result.warnings) for result in wrong)


def test_best_warns_of_a_second_layout():
    assert csp.solve(jigsaw(size="5x5", ambiguous=True, seed=1).puzzle, best=True).unique is False


@pytest.mark.slow
def test_damage_does_not_hide_the_second_layout_of_a_real_size_jigsaw():
    case = csp.generate.jigsaw(ambiguous=True, seed=2)
    tiles = {tile.id: list(tile.rows) for tile in case.puzzle.tiles}
    random = Random(2)
    for id in random.sample(sorted(tiles), 3):
        top, col = tiles[id][0], random.randint(2, 7)
        tiles[id][0] = top[:col] + ".#"[top[col] == "."] + top[col + 1 :]
    result = csp.solve(csp.parse(tile_file(tiles)), rules=["tolerance 1"], check=False)
    assert (result.part2, result.unique) == (case.part2, False)
