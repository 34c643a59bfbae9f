"""The flags that several commands share."""

import sys

import pytest
from support import INPUTS

SMALL = INPUTS / "jigsaw-small.txt"


def test_all_of_several_pins_hold(cli, file):
    corner = file("6100 . .\n. . .\n. . .\n", "corner.txt")
    beside = file(". 7636 .\n. . .\n. . .\n", "beside.txt")
    assert "Total: 1\n" in cli("count", SMALL, "--pins", corner, "--pins", beside).out


@pytest.mark.parametrize(
    "arguments",
    [
        f"solve {SMALL.name} --size 2x2 --size 3x3",
        f"solve {SMALL.name} --pattern a --pattern=b",
        f"count {SMALL.name} --encoding joins --encoding table",
        "generate jigsaw --seed 1 --seed 2",
    ],
)
def test_an_option_with_one_value_may_be_given_only_once(cli, arguments):
    run = cli(*arguments.split())
    assert run.status == 2
    assert "takes one value, so give it once" in run.err


def test_a_parameter_may_have_only_one_value(cli):
    run = cli("solve", SMALL, "--param=random_seed=1", "--param=random_seed=2")
    assert (run.status, "two values" in run.err) == (2, True)


def test_a_users_file_can_import_the_modules_beside_it(cli, file):
    file("TILE = 6100\n", "beside_at_load.py")
    file("ROW = 0\n", "beside_later.py")
    rule = "import csp, beside_at_load\n@csp.rule('mine')\ndef mine(board):\n"
    rule += (
        "    import beside_later\n    return board.row(beside_at_load.TILE) == beside_later.ROW\n"
    )
    path_before = list(sys.path)
    assert "Total: 4\n" in cli("count", SMALL, "--load", file(rule, "my.py"), "--rule=mine").out
    assert sys.path == path_before


@pytest.mark.parametrize("command", ["solve --rule=inner_6100", "verify LAYOUT"])
def test_an_image_that_is_not_written_is_said_not_to_be(cli, file, tmp_path, command):
    name, argument = command.split()
    argument = file("6100 7636\n") if argument == "LAYOUT" else argument.replace("_", " ")
    run = cli(name, SMALL, argument, "--image", tmp_path / "sea.png")
    assert "sea.png was not written, because there is no layout to draw" in run.err
    assert not (tmp_path / "sea.png").exists()
