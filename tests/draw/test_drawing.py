import io
import re
from itertools import pairwise

import matplotlib
import pytest
from PIL import Image
from support import INPUTS, jigsaw

import csp
from csp.cli import pictures
from csp.draw import boards, palette, plot, terminal

KINDS = ["jigsaw.txt", "fold.txt", "pieces.txt"]


def scene(name, **keywords):
    return csp.solve(csp.read(INPUTS / name), **keywords).scene


def colours(png):
    image = Image.open(io.BytesIO(png)).convert("RGB")
    return {colour for _, colour in image.getcolors(2**24)}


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


def test_monsters_and_mismatches_are_marked(small):
    damaged = csp.solve(csp.read(INPUTS / "jigsaw-damaged.txt"), best=True)
    marks = {palette.MONSTER, palette.BROKEN}
    assert colours(damaged._repr_png_()) & marks == marks
    assert colours(csp.solve(small)._repr_png_()) & marks == {palette.MONSTER}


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
    assert lines.index("") == 48
    assert "\x1b[" in lines[0]


@pytest.mark.parametrize("name", KINDS)
def test_a_narrow_plain_console(name):
    lines = terminal.show(scene(name), terminal.Console(30, colour=False, blocks=False))
    assert 0 < max(map(len, lines)) <= 30
    assert all(line.isascii() and line.isprintable() for line in lines)


def test_the_console_is_asked_what_it_can_do(monkeypatch):
    class Terminal(io.TextIOWrapper):
        def isatty(self):
            return True

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert pictures.console_for(Terminal(io.BytesIO(), "utf-8"))[1:] == (True, True)
    assert pictures.console_for(io.TextIOWrapper(io.BytesIO(), "utf-8"))[1:] == (False, True)
    monkeypatch.setenv("NO_COLOR", "1")
    assert pictures.console_for(Terminal(io.BytesIO(), "cp1252"))[1:] == (False, False)


def test_show_leaves_json_alone(cli):
    run = cli("solve", INPUTS / "fold.txt", "--show", "--json")
    assert run.json["part2"] == "FJAHJGAH"
    assert "\u2588" in run.err


def test_a_colour_whose_name_the_font_lacks_is_drawn_as_its_number():
    def picture(name):
        text = f"a {name} a a\na a a {name}\n"
        return csp.solve(csp.parse(text), rules=["rim free", "no turns"])._repr_png_()

    assert picture("\u8d64") == picture("\u9752") != picture("z")
    assert boards._drawable("gr\u00fcn \u8d64") is None  # noqa: SLF001
    assert boards._drawable("sea green") == "sea green"  # noqa: SLF001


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
