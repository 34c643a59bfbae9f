"""Solving pixel tiles: the answers, the board, the monsters, and greedy beside CP-SAT."""

from random import Random

import naive
import pytest
from support import INPUTS, identical_tiles, ids, jigsaw, tile_file

import csp

SOLVERS = ["cpsat", "greedy", "search"]


def one_tile(picture):
    """A tile whose picture is these rows, padded to a square."""
    size = max(len(picture), len(picture[0]))
    rows = [f".{row:.<{size}}." for row in ["", *picture, *[""] * (size + 1 - len(picture))]]
    return csp.parse(tile_file({7: rows}))


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("name", "answers"),
    [("jigsaw.txt", (243291355454808, 1896)), ("jigsaw-small.txt", (240075964281600, 135))],
)
def test_sample_inputs(name, answers, solver):
    result = csp.solve(csp.read(INPUTS / name), solver=solver)
    assert (result.part1, result.part2) == answers
    assert result.solver == solver
    assert result.check == "agrees"
    assert result.warnings == []


@pytest.mark.slow
@pytest.mark.parametrize(
    "size", ["1x1", "1x2", "1x7", "2x2", "2x8", "3x5", "4x4", "4x9", "3x12", "12x12"]
)
@pytest.mark.parametrize("seed", range(3))
def test_every_solver_finds_the_planted_answers(size, seed):
    planted = jigsaw(size, seed=seed)
    for solver in SOLVERS:
        result = csp.solve(csp.parse(planted.text), solver=solver)
        assert result.part1 == planted.part1
        assert result.part2 == planted.part2
        assert result.monsters == planted.monsters
        assert result.check == "agrees"
        assert "x".join(map(str, result.size)) == size


@pytest.mark.parametrize("seed", range(8))
def test_scrambling_never_changes_the_answers(seed):
    planted, random = jigsaw("4x5", seed=seed), Random(seed)
    tiles = {
        tile.id: map("".join, naive.posed(tile.rows, *random.choice(naive.POSES)))
        for tile in random.sample(planted.puzzle.tiles, 20)
    }
    puzzle = csp.parse(tile_file(tiles))
    for solver in ("cpsat", "greedy"):
        result = csp.solve(puzzle, solver=solver)
        assert result.part1 == planted.part1
        assert result.part2 == planted.part2


def test_the_evidence_belongs_to_the_layout(small):
    result = csp.solve(small)
    rows = {tile.id: tile.rows for tile in small.tiles}
    bands = [[naive.posed(rows[id], *pose) for id, *pose in row] for row in result.layout]
    picture = [
        "".join("".join(tile[k][1:-1]) for tile in band) for band in bands for k in range(1, 9)
    ]
    assert result.picture == picture
    assert result.filled == "".join(picture).count("#") == result.part2 + 2 * 15
    assert result.corners == [6100, 2556, 5886, 2616]
    assert len(result.sightings) == 2
    for top, left in result.sightings:  # upright
        assert (
            picture[top][left + 18] == picture[top + 1][left] == picture[top + 2][left + 1] == "#"
        )


def test_the_census_of_a_real_size_input(real):
    census = csp.solve(real).stats["census"]
    wanted = {"once": 96, "twice": 528, "corner": 4, "border": 40, "inner": 100}
    assert wanted.items() <= census.items()


def test_greedy_gets_stuck_where_cpsat_does_not():
    puzzle = csp.read(INPUTS / "jigsaw-repeated.txt")
    greedy, cpsat = csp.solve(puzzle, solver="greedy"), csp.solve(puzzle)
    assert greedy.status == "unknown"
    assert greedy.part1 is None
    assert "stuck" in greedy.reasons[0]
    assert cpsat.status == "solved"
    assert (cpsat.solver, cpsat.check, cpsat.checker) == ("cpsat", "agrees", "search")
    assert cpsat.part1 == 468664288028496


@pytest.mark.slow
@pytest.mark.parametrize("width", [10, 9, 8, 7])
def test_repeated_edges_at_real_size(width):
    planted = jigsaw("12x12", tile_size=width, edges="repeated", seed=width)
    assert csp.verify(planted.puzzle, csp.solve(planted.puzzle).layout).valid


@pytest.mark.parametrize("width", [3, 45, 70])
def test_narrow_and_wide_tiles(width):
    planted = jigsaw("2x2", tile_size=width, edges="repeated")
    for run in csp.compare(planted.puzzle, ["cpsat", "search"]):
        assert csp.verify(planted.puzzle, run.layout).valid


def test_huge_ids():
    text = jigsaw("1x2").text.replace("Tile ", f"Tile {'9' * 40}")
    puzzle = csp.parse(text)
    first, second = (tile.id for tile in puzzle.tiles)
    assert {run.part1 for run in csp.compare(puzzle)} == {first * second}


def test_an_ambiguous_puzzle_is_called_so():
    result = csp.solve(csp.parse(identical_tiles(4)))
    assert result.unique is False
    assert any("not be unique" in warning for warning in result.warnings)


def test_the_same_input_gives_the_same_layout():
    text = identical_tiles(6)
    assert csp.solve(csp.parse(text)).layout == csp.solve(csp.parse(text)).layout


def test_a_tall_board_can_be_asked_for():
    planted = jigsaw("3x5")
    for solver in SOLVERS:
        result = csp.solve(planted.puzzle, size="5x3", solver=solver)
        assert len(ids(result.layout)) == 5
        assert result.part2 == planted.part2


class TestNoLayout:
    def reasons(self, tiles):
        result = csp.solve(csp.parse(tile_file(tiles)))
        assert result.status == "infeasible"
        assert result.conflict == []
        assert result.layout is None
        return " ".join(result.reasons)

    def tiles(self, size):
        planted = jigsaw(size)
        return {tile.id: tile.rows for tile in planted.puzzle.tiles}, planted.layout[1][1].tile

    def test_one_tile_short(self):
        tiles, inner = self.tiles("4x4")
        del tiles[inner]
        assert "one tile short of a 4x4" in self.reasons(tiles)

    def test_a_board_of_the_wrong_shape(self, real):
        reasons = csp.solve(real, size="6x24").reasons
        assert "40 border and 100 inner tiles; the board has 4, 52 and 88" in reasons[0]

    def test_a_tile_that_matches_nothing(self):
        tiles, inner = self.tiles("3x3")
        tiles[inner] = ["#" * 10] * 10
        reasons = self.reasons(tiles)
        assert f"tile {inner} matches nothing" in reasons
        assert "too many corners" in reasons
        assert "--best" in reasons


class TestMonsters:
    def test_they_may_share_pixels_and_touch_the_edge(self):
        first, second = ([f"{row:.{side}23}" for row in naive.MONSTER] for side in "<>")
        both = ["".join(map(min, a, b)) for a, b in zip(first, second, strict=True)]
        result = csp.solve(one_tile(both))
        assert result.monsters == 2
        assert result.part2 == 0
        assert result.filled < 30

    def test_none_is_a_warning(self):
        result = csp.solve(one_tile(["#.#"]))
        assert result.monsters == 0
        assert result.part2 == 2
        assert "no monster" in result.warnings[0]

    def test_another_orientation_is_a_warning(self):
        mirrored = [row[::-1] for row in naive.MONSTER]
        result = csp.solve(one_tile([*naive.MONSTER, *mirrored, *mirrored]))
        assert result.monsters == 2
        assert result.part2 == 15
        assert "other orientations" in result.warnings[0]

    def test_a_pattern_keeps_its_own_indentation(self, cli, file):
        puzzle = file(tile_file({1: [".....", "..#..", ".###.", ".#...", "....."]}))
        run = cli("solve", puzzle, "--json", "--pattern", file("    #\r\n   ###\r\n", "t.txt"))
        assert run.json["monsters"] == 1
        assert run.json["part2"] == 1
