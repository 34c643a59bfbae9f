"""Empty cells, and the marks of greedy's mistake and dead end."""

import io

import click
import pytest
from PIL import Image

from csp.base.grid import Placement
from csp.base.scenes import Mark, Mosaic, Sea
from csp.draw import images, palette, terminal

LAYOUT = [[Placement(tile, 0, False) for tile in (1, 2, 3)]]
EMPTY = frozenset({(0, 2)})
SEA = Sea(LAYOUT, [], ["." * 18] * 6, [(0, 0)], [], EMPTY)
MOSAIC = Mosaic(LAYOUT, [], [[(0, 0, 0, 0)] * 3], {0: "0"}, 2, EMPTY)
MARKS = (Mark((0, 0), "mistake"), Mark((0, 2), "dead end"))
BOTH_IN_ONE = (Mark((0, 1), "mistake"), Mark((0, 1), "dead end"))
PLAIN = terminal.Console(80, colour=False, blocks=False)


def cells(scene):
    """The pictures of the three cells."""
    image = Image.open(io.BytesIO(images.png(scene)))
    size = image.width // 3
    return [image.crop((col * size, 0, (col + 1) * size, size)) for col in range(3)]


def cells_with(colour, scene):
    """The columns of the cells in which a colour covers more than a seam's line would."""
    counts = [{each: count for count, each in cell.getcolors(1000)} for cell in cells(scene)]
    return [col for col, count in enumerate(counts) if count.get(colour, 0) > 2000]


@pytest.mark.parametrize("scene", [SEA, MOSAIC], ids=["sea", "mosaic"])
def test_each_mark_is_painted_in_its_cell(scene):
    assert cells_with(palette.EMPTY, scene) == [2]
    for marks, mistake, dead_end in [
        ((), [], []),
        (MARKS, [0], [2]),
        (MARKS[1:], [], [2]),
        (BOTH_IN_ONE, [1], [1]),
    ]:
        assert cells_with(palette.MISTAKE, scene._replace(marks=marks)) == mistake
        assert cells_with(palette.DEAD_END, scene._replace(marks=marks)) == dead_end


def test_a_marked_sea_needs_no_colour():
    assert terminal.show(SEA._replace(marks=MARKS), PLAIN) == [
        "!!!!!!      XXXXXX",
        "!    !      X////X",
        "!!!!!!      XXXXXX",
        "",
        "! mistake at cell 0,0   X dead end at cell 0,2   / empty",
        "",
        "!1r0  2r0   X.",
    ]


def test_a_marked_mosaic_needs_no_colour():
    assert terminal.show(MOSAIC._replace(marks=BOTH_IN_ONE), PLAIN) == [
        "  0   ! 0 !",
        "0[1]0 0[2]0   .",
        "  0   X 0 X",
        "",
        "! mistake at cell 0,1   X dead end at cell 0,1   . empty",
    ]


def test_an_unmarked_grid_has_no_signs():
    assert terminal.show(SEA, PLAIN) == [*["            //////"] * 3, "", "1r0 2r0   ."]


def test_colour_keeps_the_signs():
    console = terminal.Console(80, colour=True, blocks=True)
    lines = terminal.show(SEA._replace(marks=MARKS), console)
    assert click.unstyle(lines[1]).replace("\N{UPPER HALF BLOCK}", " ") == "!    !      X////X"
