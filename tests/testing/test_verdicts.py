"""`csp test` gives the site's verdict on programs as people write them, and a true diagnosis."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from support import CSP, needs_posix

import csp
from csp import testing

pytestmark = needs_posix

PROGRAMS = Path(__file__).parent / "programs"
PYTHON = [sys.executable, "-S"]
RIGHT = {
    "jigsaw": "needs-blank-line needs-no-newline only-12x12 not-the-rim separators",
    "fold": "right needs-no-newline x-ink emoji ansi digits lists label-on-first-row",
}


def verdict(cli, kind, variant, *flags):
    return cli("test", kind, *flags, "--", *PYTHON, PROGRAMS / f"{kind}.py", variant)


@pytest.mark.parametrize(("kind", "variant"), [(k, x) for k in RIGHT for x in RIGHT[k].split()])
def test_a_right_program_passes(cli, kind, variant):
    run = verdict(cli, kind, variant)
    assert run.status == 0, run.out
    assert run.out.count("ends in no newline") == (variant == "needs-no-newline")


@pytest.mark.parametrize(
    ("kind", "variant", "slip", "most_lines"),
    [
        ("jigsaw", "skips-after-a-body", "skipped past a false body", 108),
        ("jigsaw", "one-regex", "over the whole picture", 432),
        ("jigsaw", "three-turns", "no monster was found", 108),
        ("jigsaw", "int32", "32 bits", 108),
        ("jigsaw", "labels-swapped", "swapped", 108),
        ("jigsaw", "debug-line", "15 too high for 1 missed monster", 432),
        ("fold", "short-in-y", "sized from its dots", 130),
        ("fold", "upside-down", "upside down", 130),
    ],
)
def test_a_wrong_program_fails_by_its_slip_on_a_small_input(cli, kind, variant, slip, most_lines):
    run = verdict(cli, kind, variant)
    cases, _, smallest = run.out.partition("The smallest failing input: ")
    assert run.status == 1
    assert slip in cases
    assert slip in smallest or variant == "debug-line"
    assert "flip" not in run.out
    path = Path(smallest.splitlines()[0])
    assert len(path.read_text().splitlines()) <= most_lines or variant == "debug-line"


def test_other_cases_tell_slips_apart_and_a_sheet_shrinks_to_a_few_dots(cli):
    run = cli("test", "fold", "--part", 1, "--", *PYTHON, "inputs/experiments/my_fold.py")
    assert "sized from its dots" in run.out
    assert "counted twice" not in run.out
    smallest = run.out.partition("The smallest failing input: ")[2].splitlines()[0]
    assert len(csp.read(smallest).dots) <= 3


def test_all_says_whether_a_real_input_could_show_a_failure(cli):
    lines = verdict(cli, "jigsaw", "not-the-rim", "--all").out
    assert "FAIL  monsters-on-the-rim" in lines
    assert lines.count("FAIL") == lines.count("no real input is like this one")
    assert "a real input could show this" in verdict(cli, "fold", "short-in-y", "--all").out


def test_the_note_is_in_the_json(cli):
    assert "no newline" in verdict(cli, "fold", "needs-no-newline", "--json").objects[0]["note"]
    assert verdict(cli, "fold", "right", "--json").objects[0]["note"] is None


def test_a_fixed_name(cli, tmp_path, monkeypatch):
    (tmp_path / "data").mkdir()
    (own := tmp_path / "data/day13.txt").write_text(testing.cases("fold")[-3].text)
    (tmp_path / "mine.py").write_text((PROGRAMS / "fold.py").read_text())
    before = own.stat()
    monkeypatch.chdir(tmp_path / "data")
    assert (
        cli(
            "test", "fold", "--as", "data/day13.txt", "--", *PYTHON, "../mine.py", "fixed-name"
        ).status
        == 0
    )
    monkeypatch.chdir(tmp_path)
    command = ["--", *PYTHON, "mine.py", "fixed-name"]
    assert cli("test", "fold", "--as", "data/day13.txt", *command).status == 0
    assert own.stat() == before
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["data", "day13.txt", "mine.py"]
    assert "seems not to read our input; give --as" in cli("test", "fold", *command).out
    own.unlink()
    assert "--as" in cli("test", "fold", "--json", *command).objects[0]["hint"]


@pytest.mark.parametrize("name", ["/input.txt", "../input.txt", "a/../../b", ".", ""])
def test_a_name_outside_the_folder_is_refused(cli, name):
    assert cli("test", "fold", "--as", name, "--", "true").status == 2


@pytest.mark.parametrize(
    ("errors", "why"),
    [
        (
            "a.js:3\nx.y\n  ^\n\nTypeError: no y\n    at a.js:3\n\nNode.js v20.1.0",
            "TypeError: no y'",
        ),
        (
            "thread 'main' panicked at a.rs:2:5:\nno dots\nnote: run with RUST_BACKTRACE=1",
            "no dots",
        ),
        ("Illegal division by zero at a.pl line 4.", "a.pl line 4"),
    ],
)
def test_a_crash_is_followed_by_why_and_by_no_guess(cli, errors, why):
    run = cli("test", "fold", "--", *PYTHON, "-c", f"open(0).read(); raise SystemExit({errors!r})")
    assert why in run.out
    assert not any(word in run.out for word in ("Node.js", "note:", "slip", "built to", "--as"))


@pytest.mark.parametrize("number", [signal.SIGTERM, getattr(signal, "SIGHUP", 1), signal.SIGINT])
def test_a_signal_ends_the_program_too(tmp_path, number):
    os.mkfifo(pipe := tmp_path / "pipe")
    command = [
        *CSP,
        "test",
        "fold",
        "--time-limit=999",
        "--",
        "sh",
        "-c",
        f"exec >{pipe}; sleep 60; echo survived",
    ]
    with subprocess.Popen(
        command, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    ) as ours:
        with pipe.open() as held:
            ours.send_signal(number)
            assert held.read() == ""  # the end comes only when the writer is gone
        assert ours.wait() == 128 + number
