"""Folding a sheet by either solver, and reading its letters."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import INPUTS

import csp
from csp.base.watch import Watch
from csp.fold.direct import transform
from csp.fold.letters import GLYPHS
from csp.fold.reference import strip_by_strip
from csp.fold.sheet import CreaseError, Fold

SOLVERS = ["direct", "greedy"]


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("name", "answers"), [("fold.txt", (746, "FJAHJGAH")), ("fold-small.txt", (39, "CSP"))]
)
def test_sample_inputs(name, answers, solver):
    result = csp.solve(csp.read(INPUTS / name), solver=solver)
    assert (result.part1, result.part2) == answers
    assert result.check == "agrees"


@pytest.mark.parametrize("word", [*GLYPHS, "IYI", "".join(GLYPHS)])
def test_every_letter_is_read(word):
    planted = csp.generate.fold(word, folds=5, seed=len(word))
    result = csp.solve(csp.parse(str(planted.puzzle)))
    assert result.part1 == planted.part1
    assert result.part2 == word


@pytest.mark.parametrize("solver", SOLVERS)
@pytest.mark.parametrize(
    ("text", "picture"),
    [
        ("0,0\n9,0\nfold along x=2", ["#....#"]),  # past zero
        ("0,0\n1,1\nfold along y=50", ["#.", ".#"]),  # nothing beyond
        ("0,0\n7,0\nfold along x=4", ["##"]),  # the dots stop short
        (f"0,0\n{2 * 10**30 - 1},1\nfold along x={10**30}", ["#.", ".#"]),
    ],
)
def test_unfriendly_folds(text, picture, solver):
    result = csp.solve(csp.parse(text), solver=solver)
    assert result.picture == picture
    assert result.part1 == 2
    assert result.part2 is None


@pytest.mark.parametrize("solver", SOLVERS)
def test_a_dot_on_a_later_fold_line(cli, file, solver):
    path = file("0,0\n8 , 1\n\nfold along x=5\nfold along x=2\n")
    run = cli("solve", path, "--solver", solver)
    assert run.status == 2
    assert run.err.startswith(f"{path}:2: dot '8 , 1'")
    assert "'fold along x=2' (line 5)" in run.err


@pytest.mark.parametrize("stray", ["1,1", "4,0", "11,3", "0,6"])
def test_one_stray_dot_makes_the_picture_the_answer(cli, file, stray):
    word = csp.solve(csp.generate.fold("HE").puzzle)
    assert word.part2 == "HE"
    dots = "".join(f"{x},{y}\n" for x, y in word.scene.dots)
    path = file(f"{dots}{stray}\nfold along y=20\n")
    result = cli("solve", path, "--json").json
    assert result["part2"] is None
    assert cli("solve", path, "--part", "2").out.splitlines() == result["picture"]


def test_stopping_after_some_folds():
    puzzle = csp.read(INPUTS / "fold.txt")
    assert csp.solve(puzzle, folds=3).dots == csp.solve(puzzle).dots[:3] == [746, 621, 517]


def test_a_picture_too_large_is_described(cli, file):
    run = cli("solve", file(f"0,0\n{10**12},{10**12}\nfold along x={10**13}\n"))
    assert run.status == 0
    assert run.out.startswith("Part 1: 2\nPart 2: the picture is too large to draw")


def test_a_fold_refuses_rules():
    with pytest.raises(csp.InputError, match="no rules"):
        csp.solve(csp.read(INPUTS / "fold.txt"), rules=["no flips"])


@pytest.mark.parametrize(
    ("keywords", "option"),
    [
        ({"solver": "search"}, "--solver search"),
        ({"size": "3x3"}, "--size"),
        ({"pattern": "##"}, "--pattern"),
        ({"best": True}, "--best"),
        ({"start": "1 2"}, "--start"),
        ({"encoding": "table"}, "tuning CP-SAT"),
    ],
)
def test_an_option_for_jigsaws_gets_a_warning(keywords, option):
    result = csp.solve(csp.read(INPUTS / "fold-small.txt"), **keywords)
    assert result.warnings == [f"{option} has no effect on a fold"]
    assert result.part2 == "CSP"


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
