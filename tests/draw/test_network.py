"""The picture of the adjacency graph."""

from itertools import combinations

import pytest
from PIL import Image
from support import INPUTS, identical_tiles, jigsaw, torus

import csp
from csp.base.grid import OPPOSITE, SIDES, STEPS, by_cell, size_of
from csp.cli import export
from csp.draw import images, palette
from csp.jigsaw.side_questions import Budget

SMALL = INPUTS / "jigsaw-small.txt"
REPEATED = INPUTS / "jigsaw-repeated.txt"
DAMAGED = INPUTS / "jigsaw-damaged.txt"


@pytest.fixture
def drawn(cli, tmp_path, monkeypatch):
    """Export a picture to `graph.png`, and give the scene that was drawn."""
    scenes = []
    png = images.png

    def recording_png(scene):
        scenes.append(scene)
        return png(scene)

    def draw(*arguments):
        assert cli("export", *arguments, "-o", tmp_path / "graph.png").status == 0
        return scenes[-1]

    monkeypatch.setattr(images, "png", recording_png)
    return draw


def colours(path):
    with Image.open(path) as image:
        above_the_legend = image.crop((0, 0, image.width, image.width))
        return {colour for _, colour in above_the_legend.getcolors(maxcolors=2**16)}


def fit(one, other, tolerance=0):
    """Whether two sides fit, either way round."""
    if not isinstance(one, str):
        return one == other
    differences = [sum(map(str.__ne__, one, reading)) for reading in (other, other[::-1])]
    return min(differences) <= tolerance


def naive_edges(puzzle, tolerance):
    pairs = combinations(puzzle.tiles, 2)
    return sum(
        fit(a, b, tolerance) for one, other in pairs for a in one.readings for b in other.readings
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("path", "flags", "tolerance", "seams"),
    [
        (REPEATED, [], 0, 60),
        (INPUTS / "pieces.txt", [], 0, 40),
        (SMALL, ["--size", "2x2"], 0, 4),
        (DAMAGED, ["--rule", "tolerance 1"], 1, 60),
    ],
)
def test_every_edge_is_a_seam_or_a_chance(drawn, path, flags, tolerance, seams):
    puzzle = csp.read(path)
    network = drawn(path, *flags)
    assert len(network.seams) == seams
    assert len(network.others) == naive_edges(puzzle, tolerance) - seams
    assert len(set(network.places.values())) == len(puzzle.tiles)
    for one, other in network.seams:
        row, col = network.places[one.tile]
        down, right = STEPS[one.facing]
        assert network.places[other.tile] == (row + down, col + right)
        assert other.facing == OPPOSITE[one.facing]


def test_edges_end_at_the_sides_that_fit_in_the_solved_layout(drawn, tmp_path):
    puzzle = csp.read(REPEATED)
    laid = by_cell(csp.solve(puzzle).layout)
    network = drawn(REPEATED)
    assert network.places == {placement.tile: cell for cell, placement in laid.items()}
    shown = {each.tile: puzzle.by_id[each.tile].readings_in(each.pose) for each in laid.values()}
    for one, other in network.seams + network.others:
        assert fit(shown[one.tile][one.facing], shown[other.tile][other.facing])
    assert {palette.SEAM, palette.CHANCE} <= colours(tmp_path / "graph.png")


def test_of_sixteen_edges_between_two_tiles_one_is_the_seam(drawn, file):
    network = drawn(file(identical_tiles(2)))
    assert (len(network.seams), len(network.others)) == (1, 15)


@pytest.mark.parametrize("side", [2, 3])
def test_on_a_torus_every_side_has_a_seam(drawn, file, side):
    network = drawn(file(torus(side)), "--rule", "wrap")
    ends = sorted(end for seam in network.seams for end in seam)
    assert ends == [(tile, facing) for tile in sorted(network.places) for facing in SIDES]


@pytest.mark.parametrize("size", ["1x1", "1x5", "5x1"])
def test_odd_boards_keep_their_shape(drawn, file, size):
    network = drawn(file(jigsaw(size).text), "--size", size)
    board = size_of(csp.solve(jigsaw(size).puzzle, size=size).layout)
    assert sorted(network.places.values()) == list(board.cells())


@pytest.mark.parametrize(
    ("arguments", "why"),
    [
        ([DAMAGED], "no layout exists on the 6x6 board."),
        ([SMALL, "--rule", "wrap"], "no layout exists on the 3x3 board under the rules in force."),
        ([SMALL, "--without", "seams_match", "--no-prune"], "is not a valid layout."),
    ],
)
def test_without_a_layout_no_edge_is_a_seam(drawn, tmp_path, arguments, why):
    network = drawn(*arguments)
    puzzle = csp.read(arguments[0])
    assert network.remarks[0].endswith(why)
    assert not network.laid
    assert len(network.others) == naive_edges(puzzle, 0)
    assert len(set(network.places.values())) == len(puzzle.tiles)
    assert colours(tmp_path / "graph.png").isdisjoint({palette.SEAM, palette.CHANCE})


def test_running_out_of_time_proves_nothing(drawn, monkeypatch):
    monkeypatch.setattr("csp.jobs.budgets.GRAPH_PICTURE", Budget("side", 0))
    [remark] = drawn(REPEATED).remarks
    assert remark.endswith("the solver did not finish, so a layout may still exist.")


@pytest.mark.parametrize(
    ("tiles", "flags", "limit"),
    [(2501, [], "tiles"), (30, [], "edges"), (101, ["--size", "1x101"], "rows or columns")],
)
def test_a_graph_too_large_is_refused_unsolved(
    cli, file, tmp_path, monkeypatch, tiles, flags, limit
):
    monkeypatch.delattr(export, "run_solve")
    run = cli("export", file(identical_tiles(tiles)), *flags, "-o", tmp_path / "graph.png")
    assert run.status == 2
    assert f"past the limit on {limit} in a picture of the graph" in run.err
    assert not (tmp_path / "graph.png").exists()
