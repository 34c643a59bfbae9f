"""`csp test` gives the site's verdict on programs as people write them, and a true diagnosis."""

import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import CSP, ROOT, needs_posix

import csp
from csp import testing
from csp.base.watch import Watch
from csp.testing.answers import Finding
from csp.testing.expectations import marker_for
from csp.testing.programs import Execution
from csp.testing.trials import Outcome, slip_lines

pytestmark = needs_posix

PROGRAMS = Path(__file__).parent / "programs"
PYTHON = [sys.executable, "-S"]
RIGHT = [
    ("jigsaw", "needs-blank-line"),
    ("jigsaw", "needs-no-newline"),
    ("jigsaw", "not-the-rim"),
    ("fold", "right"),
    ("fold", "needs-no-newline"),
    ("fold", "x-ink"),
    ("fold", "emoji"),
    ("fold", "ansi"),
    ("fold", "digits"),
    ("fold", "lists"),
    ("fold", "label-on-first-row"),
]
# A script that starts with this has the input in `text`, and part 1 of the fold in `count`.
COUNTING = (PROGRAMS / "count.py").read_text().removesuffix("print(count)\n")


def script(code):
    return ["--", *PYTHON, "-c", code]


def smallest_input(run):
    return Path(re.search("The smallest failing input: (.*)", run.out)[1])


def verdict(cli, kind, variant, *flags):
    return cli("test", kind, *flags, "--", *PYTHON, PROGRAMS / f"{kind}.py", variant)


@pytest.mark.slow
@pytest.mark.parametrize(("kind", "variant"), RIGHT)
def test_a_right_program_passes(cli, kind, variant):
    run = verdict(cli, kind, variant)
    assert run.status == 0, run.out
    assert run.out.count("ends in no newline") == (variant == "needs-no-newline")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "variant", "slip", "most_lines"),
    [
        ("jigsaw", "skips-after-a-body", "skipped past a false body", 108),
        ("jigsaw", "one-regex", "over the whole picture", 432),
        ("jigsaw", "three-turns", "no monster was found", 108),
        ("jigsaw", "int32", "32 bits", 108),
        ("jigsaw", "labels-swapped", "swapped", 108),
        ("fold", "short-in-y", "sized from its dots", 130),
        ("fold", "upside-down", "upside down", 130),
    ],
)
def test_a_wrong_program_fails_by_its_slip_on_a_small_input(cli, kind, variant, slip, most_lines):
    run = verdict(cli, kind, variant)
    assert run.status == 1
    assert re.search(f"likely slip: .*{slip}", run.out)
    assert run.out.count("FAIL") == 1
    assert len(smallest_input(run).read_text().splitlines()) <= most_lines


@pytest.mark.slow
def test_a_slip_that_other_cases_speak_against_is_not_named(cli):
    run = verdict(cli, "jigsaw", "debug-line")
    assert "which is 15 too high, as if one monster was missed" in run.out
    assert "12 more cases failed like real-size" in run.out
    assert "slip" not in run.out
    assert "way to get" not in run.out
    [path] = re.findall(r"`csp verify (\S+) picture.txt`", run.out)
    assert csp.read(path).tiles == testing.cases("jigsaw")[0].puzzle.tiles


def test_a_slip_that_one_case_shows_is_not_called_likely():
    case = testing.cases("fold")[0]
    wrong = {1: csp.solve(case.puzzle).dots[-1]}
    found = {part: Finding(is_right=False, given=given) for part, given in wrong.items()}
    outcome = Outcome(case, case.text, marker_for(case), Execution("", "", None, True), found)
    lines = "\n".join(slip_lines(outcome, [outcome]))
    assert "one way to get that: every fold was applied" in lines
    assert "likely" not in lines


@pytest.mark.slow
def test_a_slip_is_found_among_the_counts_after_every_fold(cli):
    code = (ROOT / "inputs/experiments/my_fold.py").read_text() + "print(500, 400, 300)"
    run = cli("test", "fold", "--part", 1, *script(code))
    assert "expected 708, got 852" in run.out
    assert "likely slip: the sheet was sized" in run.out


@pytest.mark.slow
def test_other_cases_tell_slips_apart_and_a_sheet_shrinks_to_a_few_dots(cli):
    run = cli("test", "fold", "--part", 1, "--", *PYTHON, "inputs/experiments/my_fold.py")
    assert "sized from its dots" in run.out
    assert "number of dots" not in run.out
    assert len(csp.read(smallest_input(run)).dots) <= 3


@pytest.mark.slow
def test_all_says_whether_a_real_input_could_show_a_failure(cli):
    lines = verdict(cli, "jigsaw", "not-the-rim", "--all").out
    assert "FAIL  monsters-on-the-rim" in lines
    assert lines.count("FAIL") == lines.count("no real input is like this one")
    assert "a real input could show this" in verdict(cli, "fold", "short-in-y", "--all").out


@pytest.mark.slow
def test_the_note_is_in_the_json(cli):
    assert "no newline" in verdict(cli, "fold", "needs-no-newline", "--json").objects[0]["note"]
    assert verdict(cli, "fold", "right", "--json").objects[0]["note"] is None


@pytest.mark.slow
def test_the_rust_extension_passes_part_1(cli):
    pytest.importorskip("advent_of_code")
    for kind, day in (("jigsaw", "2020, 20"), ("fold", "2021, 13")):
        code = f"import advent_of_code as a; print(a.solve({day}, 1, open(0).read().strip()))"
        run = cli("test", kind, "--part", 1, "--", sys.executable, "-c", code)
        assert run.status == 0, run.out


@pytest.mark.slow
def test_a_wrong_program_gets_checkpoints_a_hint_and_its_input(cli):
    code = "import sys; print(open(sys.argv[1]).read().count(','))"
    run = cli("test", "fold", "--json", *script(code), "{}")
    first, case = run.objects[0], testing.cases("fold")[0]
    assert run.status == 1
    assert first["passed"] is False
    assert first["expected"]["dots"][0] == case.part1
    assert "just the number of dots in the input" in first["hint"]
    assert not re.search("slip|twice|way to get|bear", first["hint"])
    assert Path(first["input"]).read_text() == case.text


def test_a_picture_passes_for_the_letters(cli):
    rows = csp.solve(testing.cases("fold")[0].puzzle).picture
    drawn = "\n".join(row.replace("#", "\u2588\u2588").replace(".", "  ") for row in rows)
    run = cli("test", "fold", "--part", 2, "--json", *script(f"input(); print({drawn!r})"))
    assert [each["passed"] for each in run.objects[:2]] == [True, False]


@pytest.mark.slow
def test_a_program_may_print_the_whole_sheet(cli):
    code = COUNTING + "print(('.' * 1311 + '\\n') * 895, count)"
    assert cli("test", "fold", "--part", 1, *script(code)).status == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("code", "fault"),
    [
        ("raise SystemExit('no luck')", "status 1, saying 'no luck'"),
        ("while True: print('x' * 999)", "more than 1 MiB"),
        ("import time; time.sleep(99)", "did not end within 0.2 s; --time-limit"),
    ],
)
def test_a_program_that_misbehaves_fails(cli, monkeypatch, code, fault):
    monkeypatch.setattr("csp.testing.programs.MOST_OUTPUT_MIB", 1)
    run = cli("test", "fold", "--time-limit", 0.2 if "sleep" in code else 30, *script(code))
    assert run.status == 1
    assert run.out.count(fault) == 1


def test_a_missing_program_is_bad_input(cli):
    assert cli("test", "fold", "--", "no-such-program").status == 2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("later", "fault"),
    [
        ("raise SystemExit('no corner')", "saying 'no corner'"),
        ("raise KeyError('no corner')", "at mine.py, line 3, saying 'KeyError"),
        ("import time; time.sleep(99)", "did not end within"),
    ],
)
def test_the_failure_that_got_furthest_is_shown(cli, monkeypatch, file, later, fault):
    monkeypatch.setattr("csp.cli.test.cases", lambda kind: testing.cases(kind)[:2])
    program = file(f"text = open(0).read()\nassert text[-1].isdigit(), 'picky'\n{later}", "mine.py")
    run = cli("test", "fold", "--time-limit", 1 if "sleep" in later else 30, "--", *PYTHON, program)
    assert fault in run.out
    assert "picky" not in run.out


@pytest.mark.slow
def test_a_first_run_that_times_out_is_quoted_and_is_the_last(cli, tmp_path):
    runs = tmp_path / "runs"
    command = f"echo run >> {runs}; printf 'Compiling \\a day13' >&2; sleep 99"
    run = cli("test", "fold", "--time-limit=1", "--", "sh", "-c", command)
    assert run.status == 1
    assert run.out.count("did not end within 1 s") == run.out.count("Compiling") == 1
    assert "\a" not in run.out
    assert "the other cases were not run" in run.out
    assert runs.read_text() == "run\n"


@pytest.mark.slow
@pytest.mark.parametrize(("flags", "first", "later"), [([], 60, 10), (["--time-limit=30"], 30, 30)])
def test_the_first_run_has_a_minute_unless_a_limit_is_given(cli, monkeypatch, flags, first, later):
    limits = []
    monkeypatch.setattr("csp.testing.programs.Watch", lambda s: limits.append(s) or Watch(s))
    cli("test", "fold", "--part=1", *flags, *script(COUNTING + "print(count)"))
    assert limits == [first] + [later] * 5


@pytest.mark.slow
def test_another_ending_has_the_minute_too(cli, monkeypatch):
    limits = []
    monkeypatch.setattr("csp.testing.programs.Watch", lambda s: limits.append(s) or Watch(s))
    cli("test", "fold", "--part=1", *script(COUNTING + "assert text[-1].isdigit(); print(count)"))
    assert limits == [60] * 3 + [10] * 5


@pytest.mark.slow
def test_a_program_that_hangs_on_one_ending_gets_another(cli):
    code = COUNTING + "import time; time.sleep(99 * text.endswith('\\n')); print(count)"
    run = cli("test", "fold", "--part=1", "--time-limit=1", *script(code))
    assert run.status == 0
    assert "needs a file that ends in no newline" in run.out


@pytest.mark.slow
@pytest.mark.parametrize(
    ("variant", "status", "said"),
    [
        ("answer-in-a-sentence", 0, "--all adds 4 harder cases"),
        ("bitmap", 0, "6 of 6"),
        ("right-number-in-an-aside", 1, "we took 624 from 'Part 1: 624 (it was 749 a"),
        ("stray-row", 1, "more than 6 rows"),
        ("upside-down-blocks", 1, "likely slip: the picture is upside down"),
        ("logs-and-counts-last", 1, "likely slip: every fold was applied"),
    ],
)
def test_a_program_that_prints_more_than_its_answers(cli, variant, status, said):
    run = cli("test", "fold", "--", *PYTHON, PROGRAMS / "chatty.py", variant)
    assert (run.status, run.out.count(said)) == (status, 1)
    assert ("--all" in run.out) == (status == 0)
    assert "verify" not in run.out


@pytest.mark.slow
def test_a_case_is_on_standard_input_in_a_copy_too(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    run = cli("test", "fold", "--part=1", "--as=in.txt", *script(COUNTING + "print(count)"))
    assert run.status == 0


@pytest.mark.slow
def test_a_pass_on_one_of_several_numbers_shows_the_line_once(cli):
    program = script(COUNTING + "print('left', count); print('moved', 300)")
    run = cli("test", "fold", "--part=1", *program)
    assert run.status == 0
    assert re.findall("we took .*", run.out) == ["we took 749 from 'left 749'."]
    assert "'left 749'" in cli("test", "fold", "--part=1", "--json", *program).objects[0]["note"]


@pytest.mark.slow
def test_a_program_that_opens_a_file_of_its_own_is_told_so_at_once(cli):
    run = verdict(cli, "fold", "fixed-name")
    assert run.status == 1
    assert "give --as NAME" in run.out
    assert "several-folds" not in run.out
    assert "give --as NAME" in verdict(cli, "fold", "fixed-name", "--json").json["hint"]


@pytest.mark.slow
@pytest.mark.parametrize("reading", ["open(0).read()", "open(sys.argv[1]).read()"])
def test_a_constant_answer_does_not_show_that_the_input_was_ignored(cli, reading):
    path = ["{}"] if "argv" in reading else []
    run = cli("test", "fold", *script(f"import sys; {reading}; print(0)"), *path)
    assert "0 of 6 cases passed" in run.out
    assert "--as" not in run.out


def test_no_process_is_left_behind(cli, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    cli("test", "fold", "--", "sh", "-c", f"exec 3>{pipe}; sleep 999 & echo started >&3")
    os.set_blocking(reader, True)
    with open(reader) as held:
        assert "started" in held.read()  # the reading ends only when every writer is gone


@pytest.mark.slow
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP", "SIGINT"])
def test_a_signal_ends_the_program_and_removes_the_copy(tmp_path, name):
    number = getattr(signal, name)
    pipe, project, scratch = tmp_path / "pipe", tmp_path / "project", tmp_path / "scratch"
    os.mkfifo(pipe)
    project.mkdir()
    scratch.mkdir()
    program = ["sh", "-c", f"exec >{pipe}; sleep 60; echo survived"]
    with subprocess.Popen(
        [*CSP, "test", "fold", "--as=input.txt", "--time-limit=999", "--", *program],
        cwd=project,
        env=os.environ | {"TMPDIR": str(scratch)},
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as ours:
        with pipe.open() as held:
            assert list(scratch.iterdir()) != []
            ours.send_signal(number)
            assert held.read() == ""  # the end comes only when the writer is gone
        assert ours.wait() == 128 + number
    assert list(scratch.iterdir()) == []


@pytest.mark.parametrize(
    "printing",
    [
        "print('-- Part 1 --'); print('after fold 1:', count, 'dots'); print('Part 1:', {})",
        "print('Part 1'); print(count); print('Answer:', {})",
        "print('[part 1] fold 1 leaves', count); print('Part 1:', {})",
    ],
)
@pytest.mark.parametrize(("answer", "status"), [("count", 0), ("count - 9", 1)])
def test_a_stated_answer_outweighs_a_log_under_the_same_label(cli, printing, answer, status):
    run = cli("test", "fold", "--part=1", *script(COUNTING + printing.format(answer)))
    assert run.status == status, run.out
