"""Which tiles can lie in each cell."""

from support import INPUTS, pieces

import csp

SMALL = INPUTS / "jigsaw-small.txt"


def test_possible_finishes_on_a_board_with_millions_of_layouts():
    puzzle = pieces("5x5", colours=2, frame_colours=1).puzzle
    found = csp.possible(puzzle)
    assert found.complete
    assert [len(tiles) for tiles in found.tiles[1]] == [12, 9, 9, 9, 12]


def test_the_pin_that_possible_suggests_forces_every_cell(cli):
    pin = cli("possible", SMALL).out.split('"')[1]
    assert "Forced: 9 of 9 cells" in cli("possible", SMALL, "--rule", pin).out


def test_possible_obeys_own_constraints(small):
    found = csp.possible(small, constraints=lambda model: model.at(6100, 0, 0))
    assert found.tiles[0] == [[6100], [5857, 7636], [2556, 5886]]
