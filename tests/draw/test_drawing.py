"""Scenes in the terminal and as picture files, and the plot of a sweep."""

import io
import re
from collections import Counter
from itertools import pairwise

import click
import matplotlib
import pytest
from PIL import Image
from support import INPUTS, jigsaw

import csp
from csp.base.grid import Placement
from csp.base.scenes import Sea
from csp.cli import pictures
from csp.draw import palette, plot, terminal

KINDS = ["jigsaw.txt", "fold.txt", "pieces.txt"]


# One tile, with every mix of water, wave and monster in the two halves of a character.
TINY_SEA = Sea(
    layout=[[Placement(7, 1, False)]],
    broken=[],
    picture=["..###.#", ".#.#.##"],
    monster=[(0, 0), (1, 1), (0, 2), (1, 2)],
    sightings=[(0, 4)],
)


def scene(name):
    return csp.solve(csp.read(INPUTS / name)).scene


def colours(png):
    image = Image.open(io.BytesIO(png)).convert("RGB")
    return {colour for _, colour in image.getcolors(maxcolors=2**24)}


@pytest.mark.slow
@pytest.mark.parametrize("name", KINDS)
def test_png(cli, tmp_path, name):
    assert cli("solve", INPUTS / name, "--image", tmp_path / "a.png").status == 0
    with Image.open(tmp_path / "a.png") as image:
        assert image.format == "PNG"
        assert image.width >= 400
    assert csp.solve(csp.read(INPUTS / name))._repr_png_() == (tmp_path / "a.png").read_bytes()


@pytest.mark.parametrize("size", ["1x1", "1x30", "30x1"])
def test_odd_boards_are_wide_enough_too(size):
    png = csp.solve(jigsaw(size).puzzle, size=size)._repr_png_()
    assert Image.open(io.BytesIO(png)).width >= 400


@pytest.mark.slow
def test_monsters_and_mismatches_are_marked(small):
    damaged = csp.solve(csp.read(INPUTS / "jigsaw-damaged.txt"), best=True)
    marks = {palette.MONSTER, palette.BROKEN}
    assert colours(damaged._repr_png_()) & marks == marks
    assert colours(csp.solve(small)._repr_png_()) & marks == {palette.MONSTER}


@pytest.mark.slow
def test_a_gif_has_a_frame_a_fold(cli, tmp_path):
    assert cli("solve", INPUTS / "fold.txt", "--image", tmp_path / "a.gif").status == 0
    with Image.open(tmp_path / "a.gif") as image:
        assert image.n_frames == 13
    assert cli("solve", INPUTS / "jigsaw.txt", "--image", tmp_path / "b.gif").status == 2


def test_no_answer_draws_nothing(cli, tmp_path):
    assert cli("solve", INPUTS / "jigsaw-damaged.txt", "--image", tmp_path / "a.png").status == 1
    assert not list(tmp_path.iterdir())


def test_a_real_sea_takes_two_pixel_rows_a_line():
    lines = terminal.show(scene("jigsaw.txt"), terminal.Console(120, colour=True, blocks=True))
    picture = lines[: lines.index("")]
    assert [click.unstyle(line) for line in picture] == ["\N{UPPER HALF BLOCK}" * 96] * 48


@pytest.mark.parametrize(("blocks", "monster"), [(True, "\u2580\u2584\u2588"), (False, "OOO")])
def test_without_colour_waves_are_dots_and_monsters_are_solid(blocks, monster):
    lines = terminal.show(TINY_SEA, terminal.Console(80, colour=False, blocks=blocks))
    assert lines == [f" .':{monster}", "", "7r1"]


def test_with_colour_the_upper_pixel_is_the_ink_and_the_lower_the_background():
    water, wave = 17, 25  # the terminal's nearest colours
    line, *_ = terminal.show(TINY_SEA, terminal.Console(80, colour=True, blocks=True))
    assert line.startswith(
        click.style("\N{UPPER HALF BLOCK}", fg=water, bg=water)
        + click.style("\N{UPPER HALF BLOCK}", fg=water, bg=wave)
        + click.style("\N{UPPER HALF BLOCK}", fg=wave, bg=water)
    )


def test_a_broken_seam_between_pieces_is_starred():
    verdict = csp.verify(csp.parse("0 1 0 0\n0 0 0 2\n"), "1r0 2r0")
    assert terminal.show(verdict.scene, terminal.Console(80, colour=False, blocks=False)) == [
        "   0       0",
        "0 [1]1* 2*[2]0",
        "   0       0",
    ]


@pytest.mark.parametrize("name", KINDS)
def test_a_narrow_plain_console_loses_nothing(name):
    def marks(lines):
        return Counter("".join(lines).replace(" ", ""))

    narrow = terminal.show(scene(name), terminal.Console(30, colour=False, blocks=False))
    # This is too narrow for a fold's pixels to be doubled.
    wider = terminal.show(scene(name), terminal.Console(70, colour=False, blocks=False))
    assert 0 < max(map(len, narrow)) <= 30
    assert marks(narrow) == marks(wider)
    assert all(line.isascii() and line.isprintable() for line in narrow)


def test_the_console_is_asked_what_it_can_do(monkeypatch):
    class Terminal(io.TextIOWrapper):
        def isatty(self):
            return True

    def abilities(stream_class, encoding):
        console = pictures.console_for(stream_class(io.BytesIO(), encoding))
        return {"colour": console.colour, "blocks": console.blocks}

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert abilities(Terminal, "utf-8") == {"colour": True, "blocks": True}
    assert abilities(io.TextIOWrapper, "utf-8") == {"colour": False, "blocks": True}
    monkeypatch.setenv("NO_COLOR", "1")
    assert abilities(Terminal, "cp1252") == {"colour": False, "blocks": False}


def test_show_leaves_json_alone(cli):
    run = cli("solve", INPUTS / "fold.txt", "--show", "--json")
    assert run.json["part2"] == "FJAHJGAH"
    assert "\u2588" in run.err


def test_a_colour_whose_name_the_font_lacks_is_drawn_as_its_number():
    def picture(name):
        text = f"a,{name},a,a\na,a,a,{name}\n"
        return csp.solve(csp.parse(text), rules=["rim free", "no turns"])._repr_png_()

    red, blue = "\u8d64", "\u9752"  # in Japanese
    assert picture(red) == picture(blue)
    assert picture(f"big {red}") == picture(red)
    assert picture("sea green") != picture("sea blue")


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("times", [[], [0.0], [0.031, 0.032], [1.0], [0.001, 59]], ids=str)
def test_a_plots_time_labels_are_powers_of_ten(times):
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        svg = plot.solved_against_time({"a $\u8d64$": times, "b": []}, 2, "svg").decode()
    axis = svg[svg.index("xtick_1") : svg.index("seconds a run")]
    labels = [
        float(label.replace("\N{MINUS SIGN}", "-"))
        for label in re.findall(r">([^<]+)</text>", axis)
    ]
    assert len(labels) >= 2
    assert all(later == pytest.approx(10 * label) for label, later in pairwise(labels))


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
def test_a_long_label_is_wrapped_and_stays_in_the_plot():
    label = "--without unjoined_sides_face_the_rim " * 4 + "cpsat joins"
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        svg = plot.solved_against_time({label: [0.5]}, 5, "svg").decode()
    texts = re.findall(r">([^<]+)</text>", svg)
    assert " ".join(texts).endswith(f"runs decided {label}: 1 of 5")

    image = Image.open(io.BytesIO(plot.solved_against_time({label: [0.5]}, 5, "png")))
    right_edge = image.convert("RGB").crop((image.width - 2, 0, image.width, image.height))
    assert [colour for _, colour in right_edge.getcolors()] == [palette.WHITE]
