"""Each clever algorithm beside a naive twin."""

import itertools

import naive
import numpy as np
import pytest
from draws import draw
from hypothesis import given
from hypothesis import strategies as st

import csp
from csp.base.grid import AS_GIVEN, EAST, POSES, SIDE_NAMES, SIDES, WEST, Size, posed
from csp.base.watch import Watch
from csp.cpsat.prune.blocks import (
    Blocks,
    TooManyMatchesError,
    matching_positions,
    nested_ranges,
    reach,
)
from csp.extras.search.lookup import Index, NumberSet
from csp.fold.direct import transform
from csp.fold.reference import strip_by_strip
from csp.fold.sheet import CreaseError, Fold
from csp.jigsaw.fit import Fit
from csp.jigsaw.monsters import hunt
from csp.jigsaw.tiles import Jigsaw, Piece, Tile

ENDLESS = 99  # the length of a chain that leads into a cycle

small_numbers = st.lists(st.integers(0, 5), max_size=8)
four_halves = st.lists(st.sampled_from([-3, -2, -1, 1, 2, 3]), min_size=4, max_size=4)


def pictures_of(height, width):
    rows = st.text("#.", min_size=width, max_size=width)
    return st.lists(rows, min_size=height, max_size=height)


@st.composite
def pictures(draw, most=8):
    sizes = st.integers(1, most)
    return draw(pictures_of(height=draw(sizes), width=draw(sizes)))


def as_pairs(two_arrays):
    firsts, seconds = two_arrays
    return list(zip(firsts.tolist(), seconds.tolist(), strict=True))


# Poses and looks.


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


# Sides that fit.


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


@pytest.mark.parametrize("seed", range(20))
def test_the_adjacency_graph(seed):
    case = draw(f"graph {seed}")
    graph = csp.graph(case.puzzle, tolerance=case.twin.tolerance)
    edges = [
        (edge["tile"], edge["side"], edge["other"], edge["other_side"], edge["way"])
        for _, _, edge in graph.edges(data=True)
    ]
    assert sorted(edges) == sorted(naive_edges(case.twin))


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=8))
def test_the_reach_of_blocks(pairs):
    def longest_chain(look):
        ends = {look}
        for length in range(len(pairs) + 1):
            ends = {right for left, right in pairs if left in ends}
            if not ends:
                return length
        return ENDLESS

    lefts = [left for left, _ in pairs]
    rights = [right for _, right in pairs]
    overlaps = np.zeros((len(SIDES), len(pairs)), int)
    overlaps[WEST] = lefts
    overlaps[EAST] = rights
    blocks = Blocks(Size(1, 2), np.array([lefts, rights]), overlaps)
    lengths = reach(blocks, EAST, ENDLESS, Watch())
    assert lengths.tolist() == [longest_chain(right) for right in rights]


# Arrays in place of loops.


@given(small_numbers)
def test_nested_ranges(counts):
    wanted = [(outer, inner) for outer, count in enumerate(counts) for inner in range(count)]
    assert as_pairs(nested_ranges(np.array(counts, int))) == wanted


@given(small_numbers, small_numbers)
def test_matching_positions(left, right):
    positions = itertools.product(range(len(left)), range(len(right)))
    wanted = [(i, j) for i, j in positions if left[i] == right[j]]
    arrays = np.array(left, int), np.array(right, int)
    assert as_pairs(matching_positions(*arrays, most=len(wanted))) == wanted
    with pytest.raises(TooManyMatchesError):
        matching_positions(*arrays, most=len(wanted) - 1)


@given(small_numbers, small_numbers)
def test_looking_up_keys(key_of_look, asked):
    looks = range(len(key_of_look))
    wanted = []
    for position, key in enumerate(asked):
        wanted += [(position, look) for look in looks if key_of_look[look] == key]
    index = Index.of(np.array(looks, int), np.array(key_of_look, int), key_count=6)
    assert as_pairs(index.look_up(np.array(asked, int))) == wanted


def test_a_set_of_numbers_rejects_strangers_that_get_through_its_sieve():
    same_in_the_sieve = 2**30
    members = NumberSet(np.array([9 + same_in_the_sieve, 3]))
    asked = np.array([9, 3, 4, 9 + same_in_the_sieve, 3 + 2 * same_in_the_sieve])
    assert members.positions_of_members(asked).tolist() == [1, 3]


# Monsters and folds.


@given(pictures(), pictures(most=3).filter(lambda rows: "#" in "".join(rows)))
def test_hunting(picture, monster):
    assert max(each.rank for each in hunt(picture, monster)) == naive.hunt(picture, monster)


@given(
    st.lists(st.tuples(st.integers(-5, 40), st.integers(-5, 40)), min_size=1, max_size=12),
    st.lists(st.builds(Fold, st.sampled_from("xy"), st.integers(-9, 30)), min_size=1, max_size=6),
    st.booleans(),
)
def test_the_direct_transform(dots, folds, clear_of_lines):
    if clear_of_lines:  # odd dots stay odd when they are folded along even lines
        dots = [(x - x % 2 + 1, y - y % 2 + 1) for x, y in dots]
        folds = [Fold(axis, at - at % 2) for axis, at in folds]

    def outcome(solver):
        try:
            return solver(dots, folds, Watch())
        except CreaseError:
            return "on a line"

    assert outcome(transform) == outcome(strip_by_strip)
