"""The kit finds each slip, and `--mine` names it."""

import re
from functools import partial
from itertools import combinations

import pytest
from hypothesis import find, given, settings
from support import INPUTS, REPORTED
from testing import slipped

import csp
from csp import testing
from csp.base.grid import EAST, NORTH, SOUTH, WEST
from csp.cpsat.solve import CpSat
from csp.jigsaw.monsters import SEA_MONSTER, best_hunt, hunt, joined
from csp.jigsaw.side_questions import Budget

SLIPS = [
    ("jigsaw", "overlap", "monsters-overlap", "monsters overlap"),
    ("jigsaw", "unflipped", "one-way-round", "no monster was found"),
    ("jigsaw", "reversed", "reversed-edges", "in reverse"),
    ("fold", "all folds", "several-folds", "every fold"),
    ("fold", "swapped", "first-fold-along-y", "swapped"),
    ("fold", "sized", "dots-stop-short", "sized from its dots"),
    ("fold", "middle", "far-from-the-middle", "middle"),
]
JIGSAWS = testing.cases("jigsaw")
FAIR_JIGSAWS = [case for case in JIGSAWS if case.fair]


def case_named(kind, name):
    [case] = [case for case in testing.cases(kind) if case.name == name]
    return case


@pytest.mark.slow
@pytest.mark.parametrize("kind", ["jigsaw", "fold"])
def test_the_solvers_are_right_but_for_their_slips(kind):
    for case in testing.cases(kind):
        if case.fair:
            testing.assert_solves(getattr(slipped, kind), case)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "slip", "name", "words"), SLIPS)
def test_a_slip_is_caught_by_its_case_and_named(cli, file, kind, slip, name, words):
    solver = partial(getattr(slipped, kind), slip=slip)
    case = case_named(kind, name)
    wrong = next(each for each in solver(case.text) if each not in (case.part1, case.part2))
    with pytest.raises(AssertionError, match=f"way.*: .*{words}"):
        testing.assert_solves(solver, case)
    mine = cli("solve", file(case.text), "--mine", wrong, "--json").json["mine"]
    assert mine["right"] is False
    assert words in mine["hint"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("slip", "name"),
    [
        ("last line", "monsters-on-the-rim"),
        ("one a row", "two-in-a-row"),
        ("borders", "monster-across-seams"),
    ],
)
def test_one_number_is_not_blamed_on_the_scan_or_the_assembly(cli, file, slip, name):
    case = case_named("jigsaw", name)
    with pytest.raises(AssertionError, match="too high") as caught:
        testing.assert_solves(partial(slipped.jigsaw, slip=slip), case)
    said = cli("solve", file(case.text), "--mine", slipped.jigsaw(case.text, slip)[1]).out
    assert "way to get" not in said + str(caught.value)
    assert "csp verify" in said


@pytest.mark.slow
@pytest.mark.parametrize("case", JIGSAWS, ids=lambda case: case.name)
def test_a_case_has_one_layout_which_is_the_planted_one(case):
    assert csp.count(case.puzzle).distinct == 1
    assert csp.verify(case.puzzle, case.layout)


@pytest.mark.parametrize("case", FAIR_JIGSAWS, ids=lambda case: case.name)
def test_a_fair_jigsaw_could_be_a_real_input(case):
    result = csp.solve(case.puzzle, solver="greedy", check=False)
    assert (result.size, result.warnings) == ((12, 12), [])
    assert 15 <= result.monsters <= 43
    assert all(1000 <= id <= 9999 for id in case.puzzle.by_id)
    assert_keep_apart(result)
    rows, cols = zip(*result.sightings, strict=True)
    assert len(set(rows)) < result.monsters
    assert (min(rows), max(rows), min(cols), max(cols)) == (1, 91, 1, 74)
    headless = hunt(result.picture, SEA_MONSTER[1:])
    assert sum(len(each.sightings) for each in headless) == result.monsters


@pytest.mark.parametrize("which", range(4))
def test_whichever_corner_a_program_starts_from_it_meets_all_four_ways(which):
    ways = set()
    for case in FAIR_JIGSAWS:
        corners = [sides for sides in case.puzzle.unmatched.values() if len(sides) == 2]
        ways.add(tuple(corners[which]))
    assert ways == {(NORTH, EAST), (EAST, SOUTH), (SOUTH, WEST), (NORTH, WEST)}


def assert_keep_apart(result):
    side = len(result.picture)
    assert all(0 < row < side - 4 and 0 < col < side - 21 for row, col in result.sightings)
    for (row, col), (other_row, other_col) in combinations(result.sightings, 2):
        assert abs(row - other_row) >= 3 or abs(col - other_col) >= 20


def test_eight_cases_differ_only_in_how_their_sea_stands():
    posed = JIGSAWS[1:9]
    assert all(case.layout == posed[0].layout for case in posed)
    assert len({tuple((x.id, x.sides) for x in case.puzzle.tiles) for case in posed}) == 1
    assert len({best_hunt(joined(x.puzzle, x.layout), SEA_MONSTER).pose for x in posed}) == 8


def test_a_fair_sheet_could_be_a_real_input():
    sheets = [case.puzzle for case in testing.cases("fold") if case.fair]
    assert {sheet.folds for sheet in sheets} == {csp.read(INPUTS / "fold.txt").folds}
    assert all(715 <= len(set(sheet.dots)) == len(sheet.dots) <= 974 for sheet in sheets)
    reach = {tuple(map(max, zip(*sheet.dots, strict=True))) for sheet in sheets}
    assert reach == {(1310, 894), (1309, 894), (1310, 893), (1309, 891)}


@settings(max_examples=20)
@given(testing.jigsaws(max_side=7))
def test_drawn_monsters_keep_apart_and_off_the_rim(case):
    result = csp.solve(case.puzzle, solver="greedy", check=False)
    assert (result.part1, result.part2) == (case.part1, case.part2)
    assert_keep_apart(result)


@pytest.mark.slow
def test_sheets_shrink_to_a_handful_of_dots():
    least = find(testing.sheets(), lambda case: case.part1 < len(case.puzzle.dots))
    assert len(least.puzzle.dots) <= 11


class TestAssertSolves:
    CASE = testing.cases("fold")[0]

    def test_a_function_may_expect_any_ending(self):
        def picky(text):
            if text.endswith("\n"):
                raise ValueError("an empty line")
            return self.CASE.part1, None

        testing.assert_solves(picky, self.CASE)

    def test_the_error_that_came_furthest_is_shown_with_its_place(self):
        def picky_and_broken(text):
            if text.endswith("\n"):
                raise ValueError("an empty line")
            raise KeyError("no such fold")

        with pytest.raises(AssertionError, match=r"no such fold'\) at test_kit.py, line \d+"):
            testing.assert_solves(picky_and_broken, self.CASE)

    def test_one_part_alone(self):
        picture = csp.solve(self.CASE.puzzle).picture
        testing.assert_solves(lambda text: 749, self.CASE, part=1)
        testing.assert_solves(lambda text: "PAPERCUE", self.CASE, part=2)
        testing.assert_solves(lambda text: picture, self.CASE, part=2)
        with pytest.raises(AssertionError, match="part 2: expected PAPERCUE, got '749'"):
            testing.assert_solves(lambda text: 749, self.CASE, part=2)

    @pytest.mark.parametrize(
        ("returned", "part", "advice"),
        [(749, None, "give part=1"), ((749, None), 1, "answer alone"), (None, 2, "answer alone")],
    )
    def test_a_value_of_the_wrong_shape_is_explained(self, returned, part, advice):
        with pytest.raises(AssertionError, match=advice):
            testing.assert_solves(lambda text: returned, self.CASE, part=part)

    @pytest.mark.parametrize(
        ("arguments", "cause"),
        [
            ((CASE, len), "first argument is of type Case"),
            ((len, CASE.text), "second argument is of type str"),
            ((len, CASE.puzzle), "second argument is of type Sheet"),
            ((len, [CASE]), "second argument is of type list"),
            ((len, CASE, 3), "part must be 1 or 2"),
            ((len, CASE, True), "part must be 1 or 2"),
            ((len, csp.generate.pieces(2), 2), "no part 2"),
        ],
    )
    def test_a_wrong_argument_is_explained(self, arguments, cause):
        with pytest.raises(csp.InputError, match=cause):
            testing.assert_solves(*arguments)

    @pytest.mark.parametrize("name", ["real-size", "past-zero"])
    def test_it_says_when_no_real_input_is_like_the_case(self, name):
        with pytest.raises(AssertionError) as caught:
            testing.assert_solves(lambda text: (1, None), case_named("fold", name))
        assert ("no real input" in str(caught.value)) == (name == "past-zero")


class TestMine:
    @pytest.mark.parametrize(
        ("name", "answer", "says"),
        [
            ("jigsaw-small.txt", "135", "is right for part 2"),
            ("jigsaw-small.txt", "240,075,964,281,600", "is right for part 1"),
            ("jigsaw-small.txt", "134", "no known slip gives it"),
            ("fold.txt", "fjahjgah", "is right for part 2"),
        ],
    )
    def test_what_it_says(self, cli, name, answer, says):
        assert says in cli("solve", INPUTS / name, "--mine", answer).out

    def test_a_wrong_part_2_points_to_verify_once(self, cli, file):
        path = file((INPUTS / "jigsaw-small.txt").read_text(), "my input.txt")
        said = cli("solve", path, "--mine", 150, "--mine", 151).out
        [command] = re.findall("`(.*)`", said)
        assert command.replace('"', "'") == f"csp verify '{path}' picture.txt"

    @pytest.mark.parametrize(
        ("name", "answer"),
        [("jigsaw-small.txt", 135), ("jigsaw-small.txt", 10**14), ("fold.txt", 5)],
    )
    def test_nothing_else_points_to_verify(self, cli, name, answer):
        assert "verify" not in cli("solve", INPUTS / name, "--mine", answer).out

    @pytest.mark.slow
    def test_both_answers_are_marked(self, cli):
        flags = ["solve", INPUTS / "jigsaw.txt", "--mine", 243291355454808, "--mine"]
        assert cli(*flags, 1896, "--json").json["mine"] == {"right": True, "hint": None}
        assert cli(*flags, 1896).out.count("is right for part") == 2
        assert "the count of monsters" in cli(*flags, 27, "--json").json["mine"]["hint"]

    @pytest.mark.slow
    @pytest.mark.parametrize(
        ("answer", "says"),
        [
            (243291355454808 % 2**32, "32 bits"),
            (7752 + 2269 + 4313 + 3207, "added"),
            (1896 + 26 * 15, "is 390 too high, as if 26 monsters were missed.\n"),
            (1896 - 15, "is 15 too low, as if one monster too many was counted.\n"),
            (2301, "405 too high, as if 27 monsters were missed. One way to get that: no monster"),
            (1897, "for part 2, 1897 is 1 too high, and no known slip gives it"),
        ],
    )
    def test_the_fact_comes_first_and_a_slip_is_only_offered(self, cli, answer, says):
        assert says in cli("solve", INPUTS / "jigsaw.txt", "--mine", answer).out

    def test_a_layout_that_is_just_as_good_gives_a_right_answer(self, cli):
        flags = ["solve", INPUTS / "jigsaw-ambiguous.txt", "--json", "--mine"]
        for answer in (117, 132):
            assert cli(*flags, answer, "--rule", "prefer not no turns").json["mine"]["right"]
        assert not cli(*flags, 132, "--rule", "most monsters").json["mine"]["right"]

    def test_it_keeps_to_the_time_limit(self, cli, file, monkeypatch):
        def count(puzzle, options, watch, *_, **__):
            limits.append(watch.remaining)
            return csp.Count(status="unknown")

        limits = []
        monkeypatch.setattr("csp.jobs.budgets.OTHER_ANSWERS", Budget("side"))
        monkeypatch.setattr("csp.marking.marker.run_count", count)
        run = cli("solve", INPUTS / "jigsaw-ambiguous.txt", "--mine", 1, "--time-limit", 600)
        assert limits[0] < 600
        assert "could not rule out" in run.err

    def test_ctrl_c_while_it_marks(self, cli, monkeypatch):
        def pressed(*_):
            raise KeyboardInterrupt

        monkeypatch.setattr(CpSat, "layouts", pressed)
        run = cli("solve", INPUTS / "jigsaw-ambiguous.txt", "--mine", 1)
        assert run.status == 130
        assert "Part 2: " in run.out

    def test_it_never_guesses(self, cli):
        run = cli("solve", INPUTS / "jigsaw-small.txt", "--mine", 134, "--json")
        assert run.json["mine"] == {"right": False, "hint": None}

    def test_it_says_when_monsters_overlap(self, cli, file):
        case = case_named("jigsaw", "monsters-overlap")
        assert "monsters overlap" in cli("solve", file(case.text), "--mine", 1).err

    @pytest.mark.parametrize("answer", [46, 61, 76])
    def test_any_layouts_answer_is_right(self, cli, answer):
        run = cli("solve", REPORTED / "monsters-choose-3x6.txt", "--mine", answer, "--json")
        assert run.json["mine"]["right"] is True


@pytest.mark.slow
def test_a_generated_jigsaw_is_fair_just_if_it_could_be_real():
    cases = [csp.generate.jigsaw(monsters=15, seed=seed) for seed in range(25)]
    for case in cases:
        picture = joined(case.puzzle, case.layout)
        rows, cols = zip(*best_hunt(picture, SEA_MONSTER).sightings, strict=True)
        is_off_the_rim = min(*rows, *cols) >= 1 and max(rows) <= 91 and max(cols) <= 74
        bodies = sum(len(each.sightings) for each in hunt(picture, SEA_MONSTER[1:]))
        assert case.fair == (is_off_the_rim and bodies == 15)
    assert any(case.fair for case in cases)
    for spoilt in ({"damage": 1}, {"repeats": 1}, {"ambiguous": True}, {"tile_size": 11}):
        assert not any(csp.generate.jigsaw(monsters=15, seed=k, **spoilt).fair for k in range(9))
    assert not csp.generate.jigsaw("3x3").fair
    assert not csp.generate.jigsaw(seed=2020).fair


def test_a_generated_sheet_is_fair_only_with_real_folds_letters_and_dots():
    assert csp.generate.fold("PAPERCUE").fair
    assert not csp.generate.fold("HI").fair
    assert not csp.generate.fold("PAPERCUE", folds=3).fair
    assert not csp.generate.fold("YYYYYYYY").fair
    assert not any(csp.generate.fold("PAPERCUE", dots=dots).fair for dots in (102, 5000))
