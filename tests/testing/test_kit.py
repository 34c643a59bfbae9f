"""The kit finds each slip, and `--mine` names it."""

import os
import sys
from functools import partial
from itertools import combinations
from pathlib import Path

import pytest
from hypothesis import find, given, settings
from support import INPUTS, REPORTED, needs_posix
from testing import slipped

import csp
from csp import testing
from csp.jigsaw.puzzle.monsters import SEA_MONSTER, best_hunt, joined
from csp.jigsaw.solvers.cpsat.solver import CpSat

SLIPS = [
    ("jigsaw", "overlap", "monsters-overlap", "monsters overlap"),
    ("jigsaw", "unflipped", "", "8 orientations"),
    ("jigsaw", "last line", "monsters-on-the-rim", "last row or column"),
    ("jigsaw", "one a row", "two-in-a-row", "share a row"),
    ("jigsaw", "borders", "monster-across-seams", "borders"),
    ("jigsaw", "reversed", "reversed-edges", "in reverse"),
    ("fold", "all folds", "several-folds", "every fold"),
    ("fold", "coinciding", "dots-coincide", "counted twice"),
    ("fold", "swapped", "first-fold-along-y", "swapped"),
    ("fold", "sized", "dots-stop-short", "sized from its dots"),
    ("fold", "middle", "far-from-the-middle", "middle"),
]
JIGSAWS = testing.cases("jigsaw")


def script(code):
    return ["--", sys.executable, "-S", "-c", code]


@pytest.mark.parametrize("kind", ["jigsaw", "fold"])
def test_the_solvers_are_right_but_for_their_slips(kind):
    for case in testing.cases(kind):
        if case.fair:
            testing.assert_solves(getattr(slipped, kind), case)


@pytest.mark.parametrize(("kind", "slip", "name", "words"), SLIPS)
def test_a_slip_is_caught_by_its_case_and_named(cli, file, kind, slip, name, words):
    solver = partial(getattr(slipped, kind), slip=slip)
    [(case, wrong), *_] = [
        (case, answer)
        for case in testing.cases(kind)
        if name in case.name and (name or case.fair)
        for answer in solver(case.text)
        if answer not in (case.part1, case.part2, None)
    ]
    with pytest.raises(AssertionError, match=f"likely slip: .*{words}"):
        testing.assert_solves(solver, case)
    mine = cli("solve", file(case.text), "--mine", wrong, "--json").json["mine"]
    assert mine["right"] is False
    assert words in mine["hint"]


@pytest.mark.parametrize("case", JIGSAWS, ids=lambda case: case.name)
def test_a_case_has_one_layout_which_is_the_planted_one(case):
    assert csp.count(case.puzzle).distinct == 1
    assert csp.verify(case.puzzle, case.layout)


@pytest.mark.parametrize(
    "case", [case for case in JIGSAWS if case.fair], ids=lambda case: case.name
)
def test_a_fair_jigsaw_could_be_a_real_input(case):
    result = csp.solve(case.puzzle, solver="greedy", check=False)
    assert (result.size, result.warnings) == ((12, 12), [])
    assert 15 <= result.monsters <= 43
    assert all(1000 <= id <= 9999 for id in case.puzzle.by_id)
    assert_keep_apart(result)
    assert len({row for row, _ in result.sightings}) < result.monsters


def assert_keep_apart(result):
    side = len(result.picture)
    assert all(0 < row < side - 3 and 0 < col < side - 20 for row, col in result.sightings)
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


def test_sheets_shrink_to_a_handful_of_dots():
    least = find(testing.sheets(), lambda case: case.part1 < len(case.puzzle.dots))
    assert len(least.puzzle.dots) <= 11


def test_a_function_may_expect_any_ending():
    case = testing.cases("fold")[0]
    testing.assert_solves(lambda text: (case.part1 * text[-1].isdigit(), None), case)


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

    def test_both_answers_are_marked(self, cli):
        flags = ["solve", INPUTS / "jigsaw.txt", "--mine", 243291355454808, "--mine"]
        assert cli(*flags, 1896, "--json").json["mine"] == {"right": True, "hint": None}
        assert cli(*flags, 1896).out.count("is right for part") == 2
        assert cli(*flags, 27, "--json").json["mine"]["hint"].startswith("the count of monsters")

    @pytest.mark.parametrize(
        ("answer", "says"),
        [
            (243291355454808 % 2**32, "32 bits"),
            (7752 + 2269 + 4313 + 3207, "added"),
            (1896 + 26 * 15, "15 too high for each of 26 missed monsters"),
        ],
    )
    def test_more_slips(self, cli, answer, says):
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
        monkeypatch.setattr("csp.marking.marker.SECONDS", 1e6)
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
        [case] = [case for case in JIGSAWS if case.name == "monsters-overlap"]
        assert "monsters overlap" in cli("solve", file(case.text), "--mine", 1).err

    @pytest.mark.parametrize("answer", [46, 61, 76])
    def test_any_layouts_answer_is_right(self, cli, answer):
        run = cli("solve", REPORTED / "monsters-choose-3x6.txt", "--mine", answer, "--json")
        assert run.json["mine"]["right"] is True


@needs_posix
class TestPrograms:
    def test_the_rust_extension_passes_part_1(self, cli):
        pytest.importorskip("advent_of_code")
        for kind, day in (("jigsaw", "2020, 20"), ("fold", "2021, 13")):
            code = f"import advent_of_code as a; print(a.solve({day}, 1, open(0).read().strip()))"
            run = cli("test", kind, "--part", 1, "--", sys.executable, "-c", code)
            assert run.status == 0, run.out

    def test_a_wrong_program_gets_checkpoints_a_slip_and_its_input(self, cli):
        code = "import sys; print(open(sys.argv[1]).read().count(','))"
        run = cli("test", "fold", "--json", *script(code), "{}")
        first, case = run.objects[0], testing.cases("fold")[0]
        assert run.status == 1
        assert first["passed"] is False
        assert first["expected"]["dots"][0] == case.part1
        assert "counted twice" in first["hint"]
        assert Path(first["input"]).read_text() == case.text

    def test_a_picture_passes_for_the_letters(self, cli):
        rows = csp.solve(testing.cases("fold")[0].puzzle).picture
        drawn = "\n".join(row.replace("#", "\u2588\u2588").replace(".", "  ") for row in rows)
        run = cli("test", "fold", "--part", 2, "--json", *script(f"print({drawn!r})"))
        assert [each["passed"] for each in run.objects[:2]] == [True, False]

    @pytest.mark.parametrize(
        ("code", "fault"),
        [
            ("raise SystemExit('no luck')", "status 1, saying 'no luck'"),
            ("while True: print('x' * 999)", "more than 1,048,576 bytes"),
            ("import time; time.sleep(99)", "did not end within 0.3 s; --time-limit"),
        ],
    )
    def test_a_program_that_misbehaves_fails(self, cli, code, fault):
        run = cli("test", "fold", "--time-limit", 0.3 if "sleep" in code else 30, *script(code))
        assert run.status == 1
        assert fault in run.out

    def test_no_process_is_left_behind(self, cli, tmp_path):
        os.mkfifo(pipe := tmp_path / "pipe")
        held = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
        cli("test", "fold", "--", "sh", "-c", f"exec 3>{pipe}; sleep 999 &")
        os.set_blocking(held, True)
        assert os.read(held, 1) == b""  # the end comes only when every writer is gone
        os.close(held)

    def test_a_missing_program_is_bad_input(self, cli):
        assert cli("test", "fold", "--", "no-such-program").status == 2
