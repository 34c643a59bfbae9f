"""Coloured pieces in each format, and the solvers that they go to."""

import json

import pytest
from support import ids, pieces

import csp

PLANTED = pieces("3x4", colours=9, seed=1)
HEADER, *LINES = PLANTED.text.splitlines()
COLOURS = [[int(word) for word in line.split()] for line in LINES]


def listing(*lines):
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        listing(HEADER, *LINES),
        listing(*LINES),
        listing("c made for a test", "c", HEADER, *LINES),
        json.dumps({"n": 3, "m": 4, "pieces": COLOURS}, indent=1),
    ],
    ids=["header", "no header", "comments", "JSON"],
)
def test_formats(text):
    result = csp.solve(csp.parse(text))
    assert result.part1 == PLANTED.part1
    assert result.part2 is None
    assert result.size == (3, 4)
    assert result.solver == "search"
    assert result.default_rules == ["no flips", "rim 0"]


def test_a_one_number_header_is_a_square():
    _, *lines = pieces("3x3").text.splitlines()
    assert csp.solve(csp.parse(listing("3", *lines))).size == (3, 3)


def test_without_a_header_the_frame_gives_the_board():
    _, *lines = pieces("2x8").text.splitlines()
    assert csp.solve(csp.parse(listing(*lines))).size == (2, 8)


def test_a_link_reads_back_as_the_solved_board():
    solved = csp.parse(csp.solve(PLANTED.puzzle).link)
    as_linked = "1r0 2r0 3r0 4r0\n5r0 6r0 7r0 8r0\n9r0 10r0 11r0 12r0\n"
    assert csp.verify(solved, as_linked).valid


def test_there_is_no_link_for_more_colours_than_letters():
    result = csp.solve(pieces("6x6", colours=40).puzzle)
    assert result.status == "solved"
    assert result.link is None


def test_tetravex_pins_and_never_turns():
    # North, west, east, south: piece 2 lies west of 1, 4 west of 3, and 2 above 4.
    puzzle = csp.parse(listing("0215", "9826", "5430", "6747"))
    result = csp.solve(puzzle)
    assert ids(result.layout) == [[2, 1], [4, 3]]
    assert result.default_rules == ["no flips", "no turns", "rim free"]
    pinned = csp.parse(listing("0215 @", "9826", "5430", "6747"))
    assert csp.solve(pinned).status == "infeasible"
    assert csp.solve(pinned, default_rules=False).status == "solved"


@pytest.mark.parametrize("order", ["NSWE", "NSEW", "NEWS"])
def test_sides_in_another_order_are_not_called_infeasible(cli, file, order):
    columns = ["NESW".index(side) for side in order]
    lines = [" ".join(str(piece[column]) for column in columns) for piece in COLOURS]
    path = file(listing(HEADER, *lines))
    run = cli("solve", path)
    assert run.status == 2
    assert "--sides" in run.err
    assert cli("solve", path, "--sides", order, "--part", "1").out == f"{PLANTED.part1}\n"


def test_a_users_rule_replaces_the_formats():
    assert csp.solve(PLANTED.puzzle, rules=["rim free"]).default_rules == ["no flips"]


def test_own_constraints_go_to_cpsat():
    result = csp.solve(PLANTED.puzzle, constraints=lambda model: model.cp.add(model.row(1) >= 0))
    assert result.solver == "cpsat"
    assert result.status == "solved"


def test_a_rule_that_spans_cells_is_solved_by_cpsat_and_counted_by_search():
    rules = [f"adjacent {PLANTED.layout[1][1].tile} {PLANTED.layout[1][2].tile}"]
    result = csp.solve(PLANTED.puzzle, rules=rules)
    assert (result.solver, result.status) == ("cpsat", "solved")
    count = csp.count(PLANTED.puzzle, rules=rules)
    assert (count.solver, count.status) == ("search", "solved")


def test_odd_colours_are_named():
    # The last piece keeps its rim, but its other sides get a colour that no other piece has.
    stranger = " ".join("0" if colour == 0 else "77" for colour in COLOURS[-1])
    result = csp.solve(csp.parse(listing(HEADER, *LINES[:-1], stranger)))
    assert result.status == "infeasible"
    assert "odd number of sides" in result.reasons[0]


def test_a_link_that_the_viewer_would_show_wrongly_gets_a_warning():
    assert "viewer" not in str(csp.solve(pieces("5x5", colours=22).puzzle).warnings)
    assert "no motif" in csp.solve(pieces("5x5", colours=23).puzzle).warnings[0]
    assert "colour 0 on a seam" in csp.solve(csp.parse("1203\n4056\n")).warnings[0]
