"""What scripts rely on: output, JSON, files, and the habits of a command line."""

import csv
import json
import os
import subprocess
from importlib.metadata import entry_points, version

import pytest
from support import CSP, ENCODINGS, INPUTS, needs_posix, pieces

import csp

SMALL = "inputs/jigsaw-small.txt"
KEYS = """file puzzle status solver check part1 part2 picture layout unique monsters corners
sightings filled dots mismatches bound conflict warnings stats"""


def test_plain_output(cli):
    run = cli("solve", SMALL)
    assert run.out.splitlines()[:2] == ["Part 1: 240075964281600", "Part 2: 135"]
    assert run.status == 0
    assert run.err == ""
    assert cli("solve", SMALL, "--part", "2").out == "135\n"


def test_json_has_the_same_keys_for_every_outcome(cli):
    files = [SMALL, "inputs/fold.txt", "inputs/pieces.txt", "inputs/jigsaw-damaged.txt", "nothing"]
    run = cli("solve", *files, "--json")
    assert [each["puzzle"] for each in run.objects] == ["jigsaw", "fold", "pieces", "jigsaw", None]
    assert all(set(KEYS.split()) <= each.keys() for each in run.objects)
    assert run.objects[0]["layout"][0][0] == {"tile": 6100, "turns": 0, "flipped": False}
    assert run.status == 2


def test_stats(cli):
    out = cli("solve", "inputs/jigsaw.txt", "--stats").out
    assert "96 edge values once, 528 twice" in out
    assert "4 corner, 40 border and 100 inner" in out


def test_verify_names_each_fault(cli, file):
    result = cli("solve", SMALL, "--json").json
    assert cli("verify", SMALL, file(json.dumps(result))).status == 0
    result["layout"][0][0]["turns"] = 2
    run = cli("verify", SMALL, file(json.dumps(result)), "--rule", "inner 6100")
    assert run.status == 1
    assert run.out.count("broken seam: tile 6100") == 2
    assert run.out.count("rule: inner 6100") == 1
    result["layout"].pop()
    assert "6 cells for 9 tiles" in cli("verify", SMALL, file(json.dumps(result))).out
    assert cli("verify", SMALL, file('{"layout": [[1]]}')).status == 2


class TestCompare:
    def test_an_object_a_run(self, cli):
        run = cli("compare", SMALL, "inputs/fold.txt", "--json")
        assert [(each["solver"], each["encoding"]) for each in run.objects] == [
            *(("cpsat", name) for name in ENCODINGS),
            *(("search", None), ("greedy", None), ("direct", None), ("greedy", None)),
        ]
        assert run.status == 0
        assert {each["check"] for each in run.objects} == {"agrees"}

    @pytest.mark.slow
    def test_a_time_out_is_a_row(self, cli, file):
        run = cli("compare", file(pieces("12x12", colours=12).text), "--time-limit", 1, "--csv")
        assert [row["status"] for row in csv.DictReader(run.out.splitlines())] == ["unknown"] * 6
        assert run.status == 3

    def test_from_python(self, small):
        runs = csp.compare(small, solvers=["cpsat", "greedy"], encodings=["onehot", "table"])
        assert [(run.part2, run.check) for run in runs] == [(135, "agrees")] * 3

    @needs_posix
    @pytest.mark.parametrize("name", ["=1+1", "+x", "@x", " =x", "\t=x"])
    def test_a_file_name_cannot_become_a_formula(self, cli, file, monkeypatch, name):
        monkeypatch.chdir(file((INPUTS / "fold.txt").read_text(), name).parent)
        _, row, _ = csv.reader(cli("compare", name, "--csv").out.splitlines())
        assert row[0][0] in "'\\"


class TestGenerate:
    @pytest.mark.parametrize("kind", ["jigsaw", "fold", "pieces --size 4x4 --colours 20"])
    def test_the_planted_answers_are_the_answers(self, cli, kind):
        made, again, other = (cli("generate", *kind.split(), "--seed", n) for n in (5, 5, 6))
        assert made.out == again.out != other.out
        solved = cli("solve", "-", stdin=made.out.encode())
        parts = [line for line in made.err.splitlines() if line.startswith("Part")]
        assert solved.out.splitlines()[: len(parts)] == parts != []

    @pytest.mark.parametrize(
        "arguments",
        ["jigsaw --tile-size 4", "jigsaw --monsters 999", "fold --text é", "pieces --colours 0"],
    )
    def test_the_impossible_is_refused(self, cli, arguments):
        run = cli("generate", *arguments.split())
        assert run.status == 2
        assert run.out == ""


class TestNothingLost:
    @needs_posix
    def test_an_input_is_never_overwritten(self, cli, file, tmp_path):
        text = (INPUTS / "jigsaw-small.txt").read_text()
        puzzle, rules, link = file(text), file("no flips\n", "r.txt"), tmp_path / "link.png"
        link.symlink_to(puzzle)
        for arguments in (
            ["export", "-o", puzzle],
            ["export", "-o", rules],
            ["solve", "--image", link],
        ):
            run = cli(*arguments, puzzle, "--rules", rules)
            assert run.status == 2
            assert run.out == ""
            assert "one of the inputs" in run.err
        assert puzzle.read_text() == text
        assert rules.read_text() == "no flips\n"

    def test_an_unwritable_path_is_refused_first(self, cli, tmp_path):
        run = cli("solve", SMALL, "--image", tmp_path / "no" / "sea.png")
        assert run.status == 2
        assert run.out == ""
        assert "cannot be written" in run.err

    def test_a_failed_write_leaves_the_old_file(self, cli, file, monkeypatch):
        def full(_):
            raise OSError(28, "No space left on device")

        old = file("old")
        monkeypatch.setattr(os, "fsync", full)
        assert cli("generate", "fold", "-o", old).status == 2
        assert old.read_text() == "old"
        assert list(old.parent.iterdir()) == [old]

    @needs_posix
    @pytest.mark.parametrize("command", ["solve", "compare", "count"])
    def test_control_characters_never_reach_the_terminal(self, cli, file, command):
        for content in ("Tile 1:\n\x1b[2J\n", "title \x1b]0;x\x07\x9b\nTile 1:\n...\n...\n...\n"):
            path = file(content, "a\x1b[31m.txt")
            run = cli(command, path, *[path] * (command != "count"))
            assert (run.out + run.err).replace("\n", "").isprintable()
            assert "\\x1b" in run.err


class TestHabits:
    @pytest.mark.parametrize(
        "command",
        ["", "solve", "count", "verify", "compare", "export", "generate"]
        + [f"generate {kind}" for kind in ("jigsaw", "fold", "pieces")],
    )
    def test_help_has_examples(self, cli, command):
        run = cli(*command.split(), "--help")
        assert run.status == 0
        assert f" csp {command}" in run.out.partition("Examples:")[2]

    def test_version(self, cli):
        assert version("jigsaw-csp") in cli("--version").out

    def test_completion(self):
        asked = {
            "_CSP_COMPLETE": "bash_complete",
            "COMP_WORDS": "csp solve --enc",
            "COMP_CWORD": "2",
        }
        run = subprocess.run(CSP, env=os.environ | asked, capture_output=True, text=True)
        assert run.stdout == "plain,--encoding\n"

    def test_the_advent_of_code_data_entry_point(self):
        [entry] = entry_points(group="adventofcode.user", name="jigsaw-csp")
        answers, fold = entry.load(), (INPUTS / "fold.txt").read_text().strip()
        assert answers(year=2021, day=13, data=fold) == (746, "FJAHJGAH")
        assert answers(2020, 20, (INPUTS / "jigsaw.txt").read_text()) == (243291355454808, 1896)
        assert answers(2019, 1, fold) == (None, None)
