"""Each clever algorithm beside a naive twin."""

import itertools

import naive
import numpy as np
import pytest
from draws import draw
from hypothesis import given
from hypothesis import strategies as st

import csp
from csp.base.grid import EAST, POSES, SIDE_NAMES, Size, posed
from csp.base.watch import Watch
from csp.fold.direct import transform
from csp.fold.reference import strip_by_strip
from csp.fold.sheet import CreaseError, Fold
from csp.jigsaw.prune.blocks import Blocks
from csp.jigsaw.prune.chains import reach
from csp.jigsaw.puzzle.fit import Fit
from csp.jigsaw.puzzle.monsters import hunt
from csp.jigsaw.puzzle.tiles import Jigsaw, Tile


@st.composite
def pictures(draw, most=8, square=False):
    width = draw(st.integers(3 if square else 1, most))
    height = width if square else draw(st.integers(1, most))
    return draw(
        st.lists(st.text("#.", min_size=width, max_size=width), min_size=height, max_size=height)
    )


@given(pictures())
def test_posing_a_picture(picture):
    for pose in POSES:
        assert tuple(map(tuple, posed(picture, pose))) == naive.posed(picture, *pose)


def test_poses_compose_and_move_cells():
    picture = ["abc", "def"]
    for first, second in itertools.product(POSES, repeat=2):
        assert posed(posed(picture, first), second) == posed(picture, first.then(second))
        assert first.then(first.inverse()) == POSES[0]
        row, col = Size(2, 3).moved((0, 1), first)
        assert posed(picture, first)[row][col] == "b"


@given(pictures(most=4, square=True))
def test_the_looks_of_a_tile(rows):
    looks = Jigsaw((Tile(1, rows),)).looks
    assert len(looks) == len({naive.posed(rows, *pose) for pose in naive.POSES})
    for look in looks:
        for pose in look.poses:
            edges = map("".join, naive.edges(naive.posed(rows, *pose)))
            assert look.sides == tuple(int(e.replace("#", "1").replace(".", "0"), 2) for e in edges)


@given(pictures(), pictures(most=3).filter(lambda rows: "#" in "".join(rows)))
def test_hunting(picture, monster):
    assert max(each.merit for each in hunt(picture, monster)) == naive.hunt(picture, monster)


@given(
    st.lists(st.tuples(st.integers(-5, 40), st.integers(-5, 40)), min_size=1, max_size=12),
    st.lists(st.builds(Fold, st.sampled_from("xy"), st.integers(-9, 30)), min_size=1, max_size=6),
    st.booleans(),
)
def test_the_direct_transform(dots, folds, clear_of_lines):
    if clear_of_lines:  # odd stays odd, and the lines are even
        dots = [(x | 1, y | 1) for x, y in dots]
        folds = [Fold(axis, at & ~1) for axis, at in folds]

    def outcome(solver):
        try:
            return solver(dots, folds, Watch())
        except CreaseError:
            return "on a line"

    assert outcome(transform) == outcome(strip_by_strip)


@given(st.sets(st.integers(0, 127)), st.integers(0, 9))
def test_near_labels(labels, tolerance):
    wanted = {a: sorted(b for b in labels if (a ^ b).bit_count() <= tolerance) for a in labels}
    assert Fit(7, tolerance).partners(labels, Watch()) == wanted


@given(st.lists(st.tuples(st.integers(0, 6), st.integers(0, 6)), max_size=8))
def test_the_reach_of_blocks(links):
    def chain(head):
        heads, length = {head}, 0
        while heads := {b for a, b in links if a in heads}:
            length += 1
            if length > len(links):
                return 99
        return length

    sides = np.array([(0, head, 0, tail) for tail, head in links], int).reshape(-1, 4).T
    assert list(reach(Blocks(Size(1, 2), sides[::-2], sides), EAST, 99, Watch())) == [
        chain(head) for _, head in links
    ]


@pytest.mark.parametrize("seed", range(20))
def test_the_adjacency_graph(seed):
    case = draw(f"graph {seed}")
    tolerance, wanted = case.twin.tolerance, {}
    clockwise = {
        (id, SIDE_NAMES[side]): naive.posed(rows, -side % 4, False)[0]
        for id, rows in case.twin.tiles.items()
        for side in range(4)
    }
    for (a, one), (b, other) in itertools.combinations(clockwise.items(), 2):
        alike, mirrored = (
            naive.differing(case.twin.wanted(one), x) <= tolerance for x in (other[::-1], other)
        )
        if a[0] != b[0] and (alike or mirrored):
            wanted[*a, *b] = "either" if alike and mirrored else "alike" if alike else "mirrored"
    edges = [edge for _, _, edge in csp.graph(case.puzzle, tolerance=tolerance).edges(data=True)]
    assert {(e["tile"], e["side"], e["other"], e["other_side"]): e["way"] for e in edges} == wanted
    assert len(edges) == len(wanted)
