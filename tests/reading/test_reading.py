"""Files as people save them, and files that are wrong."""

import codecs
import csv
import io
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import INPUTS, jigsaw, pieces

import csp
from csp.base.text import from_bytes
from csp.fold.sheet import Fold, Sheet
from csp.jigsaw.rules.syntax import read_rules
from csp.reading.layout_file import read_layout
from csp.reading.pattern_file import read_pattern

CLEAN = {
    name: (INPUTS / f"{name}.txt").read_text() for name in ("jigsaw-small", "fold-small", "pieces")
}

ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
SAVED = {
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "byte-order mark": lambda text: codecs.BOM_UTF8 + text.encode(),
    "UTF-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "UTF-16 with no mark": lambda text: text.encode("utf-16-le"),
    "UTF-32": lambda text: text.encode("utf-32"),
    "no final newline": str.rstrip,
    "blank lines around": lambda text: f"\n\n{text}\n\n",
    "trailing spaces": lambda text: text.replace("\n", " \t\n"),
    "indented": lambda text: re.sub("(?m)^", "    ", text),
    "tabs": lambda text: re.sub("(?m)^", "\t", text),
    "non-breaking spaces": lambda text: text.replace("\n", " \n").replace(" ", "\u00a0"),
    "fence": lambda text: f"```text\n{text}```\n",
    "doubled lines": lambda text: text.replace("\n", "\n\n"),
}
TYPED = {
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "upper case": str.upper,
    "lower case": str.lower,
    "spaces around signs": lambda text: re.sub("([,=:])", r" \1 ", text),
    "semicolons": lambda text: text.replace(",", ";"),
    "tabs between": lambda text: text.replace(",", "\t").replace(" ", "\t"),
    "quoted cells": lambda text: re.sub(r"(?m)^(\d+)[, ](\d+)$", r'"\1","\2"', text),
    "trailing empty cells": lambda text: text.replace("\n", ",,\n"),
    "spaces between": lambda text: text.replace(",", " "),
}


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize("form", SAVED | TYPED)
def test_a_puzzle_is_the_same_however_it_is_saved(name, form):
    puzzle = csp.parse((SAVED | TYPED)[form](CLEAN[name]))
    assert puzzle == csp.parse(CLEAN[name])
    assert puzzle.warnings == ()


@pytest.mark.slow
@pytest.mark.parametrize("form", SAVED)
def test_rules_patterns_and_layouts_share_the_text_layer(cli, file, form):
    def saved(text, name):
        return file(SAVED[form](text), name)

    small = INPUTS / "jigsaw-small.txt"
    pattern = " #\n###\n"
    clean = cli("solve", small, "--json", "--rule", "corner 6100", "--pattern", file(pattern))
    rules_file = saved("corner 6100\n", "rules")
    pattern_file = saved(pattern, "pattern")
    run = cli("solve", small, "--json", "--rules", rules_file, "--pattern", pattern_file)
    for key in ("rules", "part2", "monsters"):
        assert run.json[key] == clean.json[key]
    assert cli("verify", small, saved(clean.out, "layout.json")).status == 0


@pytest.mark.parametrize("name", CLEAN)
@pytest.mark.parametrize(
    "title",
    ["--- Day 13: Transparent Origami ---", "My input", "== Day 20", "input.txt", "Day 13, 2021"],
)
def test_a_title_is_skipped_with_a_warning(name, title):
    puzzle = csp.parse(f"{title}\n{CLEAN[name]}")
    assert puzzle == csp.parse(CLEAN[name])
    assert puzzle.warnings == (f"<text>:1: skipped as a title: '{title}'",)


def test_standard_input_and_odd_names(cli, file):
    text = CLEAN["fold-small"]
    assert cli("solve", "-", "--part", "2", stdin=text.encode("utf-16")).out == "CSP\n"
    assert cli("solve", file(text, "mon entrée 13.txt"), "--part", "2").out == "CSP\n"


TILE = "Tile 1:\n#..\n.#.\n..#\n"
FOLD = "\nfold along y=7\n"
# For each fault: the file, the line that is blamed, and a part of the message.
WRONG = {
    "short row": ("Tile 1:\n#..\n.#\n..#\n", 3, "short row"),
    "stray character": ("Tile 1:\n#..\n.o.\n..#\n", 3, "stray character 'o'"),
    "sizes differ": (
        TILE + TILE.replace("1", "2") + "Tile 3:\n" + "....\n" * 4,
        9,
        "differ in size",
    ),
    "repeated id": (TILE + TILE, 5, "repeated id"),
    "cut off": (TILE + "Tile 2:\n#..\n.#", 7, "cut off"),
    "cut off at a header": (TILE + "Tile 2:\n", 5, "cut off"),
    "stray text": (TILE + "\nthanks!\n", 6, "stray text"),
    "missing header": (TILE + "\n#..\n.#.\n..#\n", 6, "header missing"),
    "mistyped first header": ("Tile 1O:\n#..\n.#.\n..#\n", 1, "expected a header"),
    "tiny tile": ("Tile 1:\n#.\n.#\n", 1, "at least 3"),
    "mistyped first dot": ("6,1O\n0,14\n" + FOLD, 1, "'6,1O'"),
    "a word in the first dot": ("6,about 10\n0,14\n" + FOLD, 1, "expected a dot"),
    "a word before the first dot": ("about 6,10\n0,14\n" + FOLD, 1, "expected a dot"),
    "a word after the first dot": ("6 10 first\n0,14\n" + FOLD, 1, "expected a dot"),
    "a word in the first piece": ("0 1 1 about 0\n0 0 1 1\n", 1, "expected a piece"),
    "mistyped dot": ("6,10\n0,,14\n" + FOLD, 2, "expected a dot"),
    "foreign digits": ("6,10\n\u0663,4\n" + FOLD, 2, "expected a dot"),
    "unknown axis": ("6,10\n\nfold along z=7\n", 3, "unknown axis"),
    "dot after the folds": ("6,10\n" + FOLD + "1,1\n", 4, "after the folds"),
    "no dots": (FOLD, 2, "no dots"),
    "no folds": ("6,10\n0,14\n", 2, "no folds"),
    "empty": ("", 1, "is empty"),
    "only blanks": (" \n\n", 1, "is empty"),
    "binary": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 1, "binary"),
    "login": (
        "Puzzle inputs differ by user.  Please log in to get your puzzle input.\n",
        1,
        "log in",
    ),
    "HTML": ("<!DOCTYPE html>\n<html>\n6,10\n", 1, "HTML"),
    "prose": ("hello\nworld\n", 1, "not a puzzle"),
    "header and count": ("2 2\n0 1 1 0\n0 0 1 1\n", 1, "but the file has 2"),
    "three colours": ("0 1 1 0\n0 0 1\n0 1 1 0\n", 2, "four colours"),
    "no colours": (",\x1c\n0 1 0 0\n0 0 0 1\n", 1, "four colours, not 0"),
    "broken JSON": ('{"n": 1,\n"m": }', 2, "not valid JSON"),
    "deep JSON": ('{"n":' + "[" * 100_000, 1, "JSON"),
    "short link": ("#board_w=1&board_h=1&board_edges=abc", 1, "four board_edges letters"),
}


@pytest.mark.parametrize("case", WRONG)
def test_a_wrong_file_gets_its_line_and_cause(cli, file, case):
    content, line, cause = WRONG[case]
    path = file(content)
    run = cli("solve", path, "--json")
    assert run.status == 2
    assert run.json["status"] == "error"
    assert run.json["error"] == run.err.strip()
    assert run.err.startswith(f"{path}:{line}: ")
    assert cause in run.err


def test_one_bad_file_does_not_stop_the_others(cli):
    run = cli("solve", "missing.txt", "inputs", "inputs/fold.txt", "--json")
    assert [each["status"] for each in run.objects] == ["error", "error", "solved"]
    assert run.err == "missing.txt: no such file\ninputs: is a folder, not a file\n"
    assert run.status == 2


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--time-limit 0", "time limit"),
        ("--time-limit nan", "time limit"),
        ("--time-limit inf", "time limit"),
        ("--workers 0", "workers"),
        ("--folds 0", "folds"),
        ("--seed -1", "seed"),
        (f"--seed {2**31}", "seed"),
        ("--size 0x3", "0x3"),
        ("--size 4x4", "4x4"),
        ("--size big", "big"),
        ("--part 3", "--part"),
    ],
)
def test_option_values_out_of_range(cli, option, cause):
    run = cli("solve", INPUTS / "jigsaw-small.txt", *option.split())
    assert run.status == 2
    assert run.out == ""
    assert cause in run.err


ONE_OF_EACH_FORMAT = [
    TILE,
    "6,10\n" + FOLD,
    "1\n0 0 0 0\n",
    "1 -1 1 -1\n",
    'id;top;left;bottom;right\n1;"a/head";a/tail;a/head;a/tail\n',
    '{"n":1,"m":1,"pieces":[[0,0,0,0]]}',
    "1234 @\n",
    "#board_w=1&board_h=1&board_edges=abcd",
    '{"layout": [[{"tile": 1, "turns": 0, "flipped": false}]]}',
    "1r2 .\n",
    "pin 1 at 0,0 turns 1\n",
]


@st.composite
def spoilt_files(draw):
    """A sound file, with noise in place of a few bytes in up to three places."""
    noise = st.binary(max_size=3) | st.text(max_size=2).map(str.encode)
    data = draw(st.sampled_from(ONE_OF_EACH_FORMAT)).encode()
    for _ in range(draw(st.integers(0, 3))):
        start = draw(st.integers(0, len(data)))
        stop = start + draw(st.integers(0, 3))
        data = data[:start] + draw(noise) + data[stop:]
    return data


@pytest.mark.slow
@settings(max_examples=600)
@given(st.binary() | spoilt_files())
def test_any_bytes_give_a_value_or_an_input_error(data):
    puzzle = csp.parse(TILE)
    for reader in (
        csp.parse,
        lambda data: read_layout(from_bytes(data, "f"), puzzle),
        lambda data: read_pattern(from_bytes(data, "f")),
        lambda data: read_rules([from_bytes(data, "f")], puzzle),
    ):
        try:
            outcome = repr(reader(data))
        except csp.InputError as error:
            outcome = str(error)
        assert outcome.isprintable()


@settings(max_examples=40)
@given(st.integers(1, 4), st.integers(1, 4), st.integers(3, 12), st.integers(0, 999))
def test_writing_then_reading_tiles_and_pieces(rows, cols, variety, seed):
    size = (rows, cols)
    for planted in (
        jigsaw(size, tile_size=variety, edges="repeated", seed=seed),
        pieces(size, colours=variety, seed=seed),
    ):
        assert csp.parse(planted.text) == planted.puzzle


@given(
    st.lists(st.tuples(st.integers(), st.integers()), min_size=1),
    st.lists(st.builds(Fold, st.sampled_from("xy"), st.integers()), min_size=1),
)
def test_writing_then_reading_a_sheet(dots, folds):
    sheet = Sheet(tuple(dots), tuple(folds))
    assert csp.parse(str(sheet)) == sheet


# Ways to write the colours 0 to 3, and to head the columns for north, east, south and west.
COLOUR_NAMES = [["0", "1", "2", "3"], ["x", "c", "a", "b"], ["-", "Red", "sea green", "b2"]]
HEADINGS = [["Top", "Right", "Bottom", "Left"], ["N", "E", "S", "W"]]


@pytest.mark.slow
@settings(max_examples=150)
@given(
    board_rows=st.integers(2, 4),
    seed=st.integers(0, 99),
    order=st.permutations(range(4)),
    names=st.sampled_from(COLOUR_NAMES),
    headings=st.sampled_from(HEADINGS),
    has_ids=st.booleans(),
    empty_cells=st.integers(0, 2),
    delimiter=st.sampled_from(",;\t"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_pieces_as_a_spreadsheet_saves_them(
    board_rows, seed, order, names, headings, has_ids, empty_cells, delimiter, quoting
):
    planted = pieces((board_rows, 3), colours=3, seed=seed).puzzle
    file = io.StringIO()
    writer = csv.writer(file, delimiter=delimiter, quoting=quoting)

    def write_row(id, sides):
        cells = [sides[side] for side in order] + [""] * empty_cells
        writer.writerow([id, *cells] if has_ids else cells)

    write_row("id", headings)
    for piece in planted.tiles:
        write_row(piece.id + 10, [names[colour] for colour in piece.sides])

    puzzle = csp.parse(file.getvalue())
    for read, made in zip(puzzle.tiles, planted.tiles, strict=True):
        assert read.id == (made.id + 10 if has_ids else made.id)
        assert [str(side) for side in read.sides] == [names[colour] for colour in made.sides]
    assert puzzle.piece_file.default_rules == ("no flips", f"rim {names[0]}")


@settings(max_examples=100)
@given(
    title=st.sampled_from(["", "Caf\u00e9 \u2013 mine\n"]),
    body=st.sampled_from(list(CLEAN.values())),
    length=st.integers(8, 400),
    encoding=st.sampled_from(ENCODINGS),
)
def test_any_start_of_a_file_is_decoded_as_it_was_written(title, body, length, encoding):
    text = title + body[:length]
    assert from_bytes(text.encode(encoding), "f").lines == text.split("\n")
