"""Each cell of a spreadsheet stays in its column."""

import csv
import io
from itertools import combinations, product

import pytest
from support import REPORTED

import csp

IDS = [[6100, 7636, 2556], [5857, 4391, 6971], [5886, 3356, 2616]]
PIECES = [[0, 1, 2, 0], [0, 0, 3, 1], [2, 4, 0, 0], [3, 0, 0, 4]]
SIDES = ["top", "right", "bottom", "left"]


def saved(rows, delimiter, **more):
    file = io.StringIO()
    csv.writer(file, delimiter=delimiter, **more).writerows(rows)
    return file.getvalue()


def test_the_reported_files(small):
    assert csp.count(small, pins=REPORTED / "pins-empty-cells.tsv").total == 1
    for name in ("pandas-index.tsv", "quoted-comma.csv"):
        assert csp.count(csp.read(REPORTED / name)).total == 4
    assert list(csp.read(REPORTED / "pandas-index.tsv").by_id) == [0, 1, 2, 3]


@pytest.mark.slow
@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_any_cells_of_a_layout_may_be_empty(small, delimiter, quoting):
    cells = list(product(range(3), repeat=2))
    subsets = [kept for size in range(1, 10) for kept in combinations(cells, size)]
    for kept in subsets[::7]:  # a sample, to keep the test quick
        rows = [["", "", ""] for _ in range(3)]
        for row, col in kept:
            rows[row][col] = IDS[row][col]
        pins = saved(rows, delimiter, quoting=quoting)
        result = csp.solve(small, pins=pins, solver="greedy", check=False)
        assert result.rules == [f"pin {IDS[row][col]} at {row},{col}" for row, col in kept]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda text: "\t" + text.replace("\n", "\n\t"),
        lambda text: text.replace("\r", "\t\t\r"),
        lambda text: "\t\t\n" + text.replace("\n", "\n\t\t\n"),
        lambda text: "\t" + text.replace("\t", " ").replace("\n", "\n\t"),
    ],
    ids=["indented", "trailing", "spaced", "indented with spaces between"],
)
def test_a_margin_is_no_part_of_the_board(small, spoil):
    assert csp.verify(small, spoil(saved(IDS, "\t")))
    assert csp.count(csp.parse(spoil(saved([[2, 2], *PIECES], "\t")))).total == 4


def test_an_editor_may_drop_the_tabs_at_the_end_of_a_row(small):
    assert csp.count(small, pins="6100\n\t4391\n\t\t2616\n").total == 2


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize("note", ["torn, faded", "a; b; c", "1, 2", 'say "hi"', "two\nlines", ""])
@pytest.mark.parametrize("column", [0, 4])
def test_a_note_may_hold_anything(delimiter, note, column):
    rows = [list(row) for row in [SIDES, *PIECES]]
    for row, cell in zip(rows, ["note", note, "whole", "", "whole"], strict=True):
        row.insert(column, cell)
    puzzle = csp.parse(saved(rows, delimiter))
    assert [list(tile.sides) for tile in puzzle.tiles] == PIECES


@pytest.mark.parametrize("delimiter", ",\t")
@pytest.mark.parametrize("header", [SIDES, range(4)])
def test_an_index_from_pandas(delimiter, header):
    rows = [["", *header], *([k, *piece] for k, piece in enumerate(PIECES))]
    puzzle = csp.parse(saved(rows, delimiter))
    assert {tile.id: list(tile.sides) for tile in puzzle.tiles} == dict(enumerate(PIECES))


def test_pandas_writes_ids_beside_an_empty_cell_as_decimals(small):
    assert csp.count(small, pins=",7636.0,2556\n5857.0,,6971\n,,2616\n").total == 1
