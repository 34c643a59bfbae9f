"""The kit finds each slip, and `--mine` names it."""

import os
import sys
from functools import partial
from pathlib import Path

import pytest
from support import INPUTS, REPORTED, needs_posix
from testing import slipped

import csp
from csp import testing

SLIPS = [
    ("jigsaw", "overlap", "monsters-overlap", "monsters overlap"),
    ("jigsaw", "unflipped", "way-round", "flipped"),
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
    [(case, wrong)] = [
        (case, answer)
        for case in testing.cases(kind)
        if name in case.name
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


def test_the_first_case_is_of_real_size_and_fair_ones_are_as_promised():
    assert len(JIGSAWS[0].puzzle.tiles) == 144
    assert len(testing.cases("fold")[0].puzzle.folds) == 12
    assert [case.fair for case in JIGSAWS] == [True] * 8 + [False] * 7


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
            ("import time; time.sleep(99)", "did not end within 0.3 s"),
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
