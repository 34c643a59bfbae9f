"""Poses, looks, the graph and the hunt, each beside a naive twin."""

import itertools

import naive
import pytest
from draws import draw
from hypothesis import given
from hypothesis import strategies as st

import csp
from csp.base.grid import AS_GIVEN, POSES, SIDE_NAMES, SIDES, Size, posed
from csp.base.watch import Watch
from csp.jigsaw.fit import Fit
from csp.jigsaw.monsters import hunt
from csp.jigsaw.tiles import Jigsaw, Piece, Tile

four_halves = st.lists(st.sampled_from([-3, -2, -1, 1, 2, 3]), min_size=4, max_size=4)


def pictures_of(height, width):
    rows = st.text("#.", min_size=width, max_size=width)
    return st.lists(rows, min_size=height, max_size=height)


@st.composite
def pictures(draw, most=8):
    sizes = st.integers(1, most)
    return draw(pictures_of(height=draw(sizes), width=draw(sizes)))


@given(pictures())
def test_posing_a_picture(picture):
    for pose in POSES:
        pixels = tuple(tuple(row) for row in posed(picture, pose))
        assert pixels == naive.posed(picture, *pose)


def test_poses_compose_and_move_cells():
    picture = ["abc", "def"]
    for first, second in itertools.product(POSES, repeat=2):
        assert posed(posed(picture, first), second) == posed(picture, first.then(second))
        assert first.then(first.inverse()) == AS_GIVEN
        row, col = Size(2, 3).moved((0, 1), first)
        assert posed(picture, first)[row][col] == "b"


@given(pictures_of(3, 3) | pictures_of(4, 4))
def test_the_looks_of_a_tile(rows):
    tile = Tile(1, rows)
    puzzle = Jigsaw((tile,))
    assert len(puzzle.looks) == len({naive.posed(rows, *pose) for pose in POSES})
    for pose in POSES:
        readings = ["".join(pixels) for pixels in naive.edges(naive.posed(rows, *pose))]
        digits = [reading.replace("#", "1").replace(".", "0") for reading in readings]
        assert list(tile.readings_in(pose)) == readings
        assert list(puzzle.look(1, pose).sides) == [int(each, 2) for each in digits]


@given(four_halves)
def test_the_looks_of_a_piece(colours):
    piece = Piece(1, colours)
    puzzle = Jigsaw((piece,))
    for pose in POSES:
        square = naive.posed(naive.piece(*colours), *pose)
        shown = tuple(colour for _, colour, _ in naive.edges(square))
        assert piece.readings_in(pose) == shown
        assert puzzle.look(1, pose).sides == shown


@given(st.lists(four_halves, min_size=1, max_size=3))
def test_unmatched_halves(all_colours):
    pieces = tuple(Piece(id, colours) for id, colours in enumerate(all_colours))
    unmatched = Jigsaw(pieces).unmatched_halves
    for piece in pieces:
        elsewhere = {half for other in pieces if other is not piece for half in other.readings}
        assert unmatched[piece.id] == [s for s in SIDES if -piece.readings[s] not in elsewhere]


@given(st.sets(st.integers(0, 127)), st.integers(0, 9))
def test_near_labels(labels, tolerance):
    def near(label):
        return sorted(other for other in labels if (label ^ other).bit_count() <= tolerance)

    partners = Fit(tile_width=7, tolerance=tolerance).partners(labels, Watch())
    assert partners == {label: near(label) for label in labels}


def way_to_meet(twin, one, other):
    """How two sides meet, if they do. Both are read clockwise."""
    alike = naive.differing(twin.wanted(one), other[::-1]) <= twin.tolerance
    mirrored = naive.differing(twin.wanted(one), other) <= twin.tolerance
    if alike and mirrored:
        return "either"
    if alike:
        return "alike"
    if mirrored:
        return "mirrored"
    return None


def naive_edges(twin):
    """Compare every side with every other."""
    sides = []
    for tile, rows in twin.tiles.items():
        for side, name in enumerate(SIDE_NAMES):
            side_on_top = naive.posed(rows, turns=-side % 4, flipped=False)
            sides.append((tile, name, side_on_top[0]))
    edges = []
    for one, another in itertools.combinations(sides, 2):
        tile, side, reading = one
        other, other_side, other_reading = another
        way = way_to_meet(twin, reading, other_reading)
        if way and tile != other:
            edges.append((tile, side, other, other_side, way))
    return edges


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_the_adjacency_graph(seed):
    case = draw(f"graph {seed}")
    graph = csp.graph(case.puzzle, tolerance=case.twin.tolerance)
    edges = [
        (edge["tile"], edge["side"], edge["other"], edge["other_side"], edge["way"])
        for _, _, edge in graph.edges(data=True)
    ]
    assert sorted(edges) == sorted(naive_edges(case.twin))


@given(pictures(), pictures(most=3).filter(lambda rows: "#" in "".join(rows)))
def test_hunting(picture, monster):
    assert max(each.rank for each in hunt(picture, monster)) == naive.hunt(picture, monster)
