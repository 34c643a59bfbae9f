"""`verify` on the picture that a player's program printed. Pictures are built by `naive`."""

import itertools
import os
import re

import naive
import numpy as np
import pytest
from draws import draw
from hypothesis import given
from hypothesis import strategies as st
from support import INPUTS, identical_tiles, jigsaw, tile_file

import csp
from csp.base.grid import covered, filled
from csp.jigsaw.monsters import SEA_MONSTER
from csp.jigsaw.side_questions import Budget

CASE = jigsaw("5x5", monsters=3, seed=1)
INSIDE = slice(1, 9)
UPSIDE_DOWN, MIRRORED = (2, True), (0, True)


def tiles_of(case=CASE):
    """The planted layout as rows of (id, pixels)."""
    rows = {tile.id: tile.rows for tile in case.puzzle.tiles}
    return [[(x.tile, naive.posed(rows[x.tile], *x.pose)) for x in row] for row in case.layout]


def printed(board, rows=INSIDE, cols=INSIDE, gap=""):
    lines = []
    for band in board:
        cut = [[line[cols] for line in pixels[rows]] for _, pixels in band]
        lines += [gap.join(map("".join, parts)) for parts in zip(*cut, strict=True)]
        lines += [""] * bool(gap)
    return lines


def spoilt(cells, pose, board=None):
    board = board or tiles_of()
    for row, col in cells:
        id, pixels = board[row][col]
        board[row][col] = id, naive.posed(pixels, *pose)
    return board


def faults(lines, case=CASE):
    verdict = csp.verify(case.puzzle, "\n".join(lines))
    assert (verdict.valid, verdict.status) == (False, "infeasible")
    return verdict.faults


def id_at(row, col):
    return CASE.layout[row][col].tile


RIGHT = printed(tiles_of())
FOLLOW = {
    "turn it a quarter turn clockwise": (1, False),
    "turn it half round": (2, False),
    "turn it a quarter turn anticlockwise": (3, False),
    "flip it left to right": MIRRORED,
    "flip it top to bottom": UPSIDE_DOWN,
}


@pytest.mark.parametrize("pose", naive.POSES)
def test_doing_as_we_say_shows_the_monsters_where_we_say(pose):
    picture = naive.posed(RIGHT, *pose)
    verdict = csp.verify(CASE.puzzle, picture)
    assert verdict.valid
    assert (verdict.monsters, "the hunt" in verdict.hint) == (3, True)
    _, _, how, where, *_ = str(verdict).splitlines()
    for step in re.findall("|".join(FOLLOW), how):
        picture = naive.posed(picture, *FOLLOW[step])
    places = [map(int, place) for place in re.findall(r"(\d+),(\d+)", where)]
    assert len(places) == 3
    for top, left in places:
        for line, row in zip(naive.MONSTER, picture[top : top + 3], strict=True):
            assert all(row[left + k] == "#" for k, pixel in enumerate(line) if pixel == "#")
    assert f"of which {CASE.part2} belong" in str(verdict)


GAPPED = printed(tiles_of(), gap=" ")
BORDERED = printed(tiles_of(), slice(10), slice(10), gap=" ")
STYLES = {
    "gaps": printed(tiles_of(), gap=" "),
    "bars": [line or "-" * 44 for line in printed(tiles_of(), gap=" | ")],
    "logs": ["Loading...", "Tile 1:", *RIGHT[:2], "", "Joined:", *RIGHT, "Part 2: 7", "..."],
    "rules": ["#" * 70, *RIGHT, "#" * 70],
    "label": [f"picture = {RIGHT[0]}", *RIGHT[1:]],
    "numbered": [f"{k:3} {row}" for k, row in enumerate(RIGHT)],
    "spaced": [" ".join(row) for row in RIGHT],
    "lists": [str(list(row)) for row in RIGHT],
    "coloured": [row.replace("#", "\x1b[31m#\x1b[0m") for row in RIGHT],
    "after one with borders": [*BORDERED, *printed(tiles_of(), gap=" ")],
    "twice": [*RIGHT, "", *RIGHT[::-1]],
    "after clearing the screen": [f"\x1b[2J\x1b[H{RIGHT[0]}", *RIGHT[1:]],
    "lists of each tile's row": [str(row.split()) for row in printed(tiles_of(), gap=" ") if row],
    "after a tile": [*CASE.puzzle.tiles[0].rows, "", *RIGHT],
    "a list on one line": [f"rows: {RIGHT}"],
    "lists on one line": [str([list(row) for row in RIGHT])],
    "before the monster": [*RIGHT, "", *naive.MONSTER],
    "below its ids": [*(" ".join(str(x.tile) for x in row) for row in CASE.layout), *RIGHT],
}


@pytest.mark.parametrize("style", STYLES)
def test_a_picture_is_found_however_it_was_printed(style):
    assert csp.verify(CASE.puzzle, "\r\n".join(STYLES[style]))


def test_a_picture_may_be_rows_or_an_array():
    assert csp.verify(CASE.puzzle, RIGHT)
    assert csp.verify(CASE.puzzle, np.array([list(row) for row in RIGHT]))


def test_of_several_pictures_the_last_is_taken_and_that_is_said():
    verdict = csp.verify(CASE.puzzle, "\n".join([*RIGHT, "", *BORDERED]))
    assert not verdict
    assert verdict.warnings == ["<layout>:42: there are 2 pictures, and we took the last"]


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        ([RIGHT[0].replace("#", "X", 1), *RIGHT[1:]], ":1: with the stray 'X'"),
        ([row.replace(".", "~") for row in RIGHT], ":1: .* not in # and ~"),
        ([row.replace("#", "1").replace(".", "0") for row in RIGHT], "not in 0 and 1"),
        ([str(np.array([list(row) for row in RIGHT]))], "NumPy has left most"),
        ([CASE.text], "holds the tiles one by one"),
        ([row.replace(".", " ") for row in RIGHT], "needs a . for water"),
        (["Part 2: 17"], "or of a picture"),
        (["", " "], "is empty"),
    ],
)
def test_other_characters_are_refused_and_not_diagnosed(lines, says):
    with pytest.raises(csp.InputError, match=says):
        csp.verify(CASE.puzzle, "\n".join(lines))


DOUBTFUL = {
    "after a word": ([f"image {RIGHT[0]}", *RIGHT[1:]], 1),
    "before a word": ([*RIGHT[:-1], f"{RIGHT[-1]}Part 2: 7"], 40),
    "beside a rule": (["#" * 40, *RIGHT], 1),
    "in a frame": (["#" * 42, *(f"#{row}#" for row in RIGHT), "#" * 42], 1),
    "with rules between": ([row or "#" * 40 for row in GAPPED[:-1]], 9),
    "above dots": ([*RIGHT, "." * 40], 41),
    "wrapped": ([part for row in RIGHT for part in (row[:18], row[18:])], 2),
    "wrapped evenly": ([part for row in RIGHT for part in (row[:20], row[20:])], 1),
    "after a smaller picture": ([*(row[:24] for row in RIGHT[:24]), *RIGHT], 25),
    "twice with no gap": ([*RIGHT, *RIGHT[::-1]], 1),
    "ragged": ([*RIGHT[:5], RIGHT[5][2:], *RIGHT[6:]], 6),
    "split by a log": ([*RIGHT[:30], "still going", *RIGHT[30:]], 32),
    "split by a blank": ([*RIGHT[:30], "", *RIGHT[30:]], 32),
    "with a heading on each band": ([row or "Next band" for row in GAPPED], 1),
    "with more rows after a gap": ([*RIGHT, "", *RIGHT[-8:]], 42),
    "with one more tile": ([*GAPPED, *(row[:8] for row in RIGHT[:8])], 46),
}


@pytest.mark.parametrize("style", DOUBTFUL)
def test_a_line_that_may_be_part_of_the_picture_is_named(style):
    lines, number = DOUBTFUL[style]
    with pytest.raises(csp.InputError, match=f":{number}: .*on lines of its own"):
        csp.verify(CASE.puzzle, "\n".join(lines))


def test_an_array_of_numbers_is_refused_by_name():
    with pytest.raises(csp.InputError, match="not in 0 and 1"):
        csp.verify(CASE.puzzle, np.array([list(row) for row in RIGHT]) == "#")


def test_answers_alone_are_not_taken_for_a_small_board():
    assert faults([str(CASE.part1), str(CASE.part2)])[0].startswith("it holds no picture")


def test_ids_of_two_digits_are_still_a_layout():
    ids = [1111, 1112, 1121, 1122]
    puzzle = csp.parse(tile_file(dict.fromkeys(ids, ("...",) * 3)))
    assert csp.verify(puzzle, " ".join(map(str, ids))).layout


def marked(places):
    pixels = [list(row) for row in RIGHT]
    for row, col in places:
        pixels[row][col] = "O"
    return pixels


def test_marks_are_held_to_the_monsters():
    first, *others = csp.verify(CASE.puzzle, RIGHT).scene.sightings
    scene = csp.verify(CASE.puzzle, RIGHT).scene._replace(sightings=others)
    verdict = csp.verify(CASE.puzzle, marked(scene.monster_pixels()))
    assert verdict.valid
    assert "miss 1 monster, as printed at: {},{}".format(*first) in str(verdict)


def test_a_mark_on_water_is_blamed_on_the_hunt():
    col = RIGHT[3].index(".")
    verdict = csp.verify(CASE.puzzle, marked([(3, col)]))
    assert verdict.faults == [f"1 of your O's cover water, the first at 3,{col}"]
    assert "in the hunt" in verdict.hint


@pytest.mark.parametrize("kept", [INSIDE, slice(10)])
def test_marks_in_every_tile_are_the_fault_of_none(kept):
    lines = printed(spoilt([(3, 0)], UPSIDE_DOWN), kept, kept)
    lines[3::8] = ["O" * len(lines[0])] * len(lines[3::8])
    *_, flipped, marks = found = faults(lines)
    assert (f"tile {id_at(3, 0)} at 3,0" in flipped, "O's cover water" in marks) == (True, True)
    assert len(found) == (2 if kept == INSIDE else 3)


WORDS = ["", "quarter turn clockwise", "half round", "quarter turn anticlockwise"]
WORDS += ["left to right", "top right to bottom left", "upside down", "transposed"]


@pytest.mark.slow
@given(st.integers(0, 4), st.integers(0, 4), st.integers(1, 7), st.sampled_from(naive.POSES))
def test_one_tile_in_a_wrong_pose_is_named_in_the_players_terms(row, col, wrong, whole):
    board = naive.posed(tiles_of(), *whole)
    board = [[(id, naive.posed(pixels, *whole)) for id, pixels in band] for band in board]
    [fault] = faults(printed(spoilt([(row, col)], naive.POSES[wrong], board)))
    assert fault.startswith(f"tile {board[row][col][0]} at {row},{col} (pixel rows {8 * row} to")
    assert WORDS[wrong] in fault


@pytest.mark.parametrize(
    ("cells", "says"),
    [
        ([(r, 4) for r in range(5)], "every tile of tile column 4 is upside down"),
        ([(r, c) for r in (1, 2, 4) for c in range(5)], "every tile of tile rows 1 to 2, 4 is"),
        ([(0, 1), (3, 3)], "each of 2 tiles is upside down"),
    ],
)
def test_a_shared_fault_is_said_once_with_its_ids(cells, says):
    [fault] = faults(printed(spoilt(cells, UPSIDE_DOWN)))
    assert fault.startswith(says)
    assert all(str(id_at(*cell)) in fault for cell in cells)


def test_a_fault_of_the_whole_board_is_said_once():
    every = [(r, c) for r in range(5) for c in range(5)]
    assert faults(printed(spoilt(every, (3, True)))) == [
        "every tile is transposed (rows for columns)"
    ]
    rows = {tile.id: tile.rows for tile in CASE.puzzle.tiles}
    [fault] = faults(printed([[(id, rows[id]) for id, _ in band] for band in tiles_of()]))
    assert "all lie as they do in the file" in fault


def test_tiles_out_of_place():
    board = tiles_of()
    board[0][1], board[2][3] = board[2][3], board[0][1]
    [fault] = faults(printed(board))
    assert f"{id_at(2, 3)} belongs at 2,3, and {id_at(0, 1)} at 0,1" in fault

    board = tiles_of()
    board[1].reverse()
    board[3], board[4] = board[4], board[3]
    assert [fault.split(":")[0] for fault in faults(printed(board))] == [
        "the tiles of tile row 1 are in reverse order",
        "every tile of tile row 3 belongs in tile row 4",
        "every tile of tile row 4 belongs in tile row 3",
    ]


@pytest.mark.parametrize(
    ("rows", "cols", "says"),
    [
        (slice(10), slice(10), "the tiles lie rightly, but their borders are still on"),
        (INSIDE, slice(8), "in the wrong place: it keeps its rows 1 to 8 and columns 0 to 7"),
        (slice(1, 8), slice(1, 8), "it keeps its rows 1 to 7 and columns 1 to 7"),
        (INSIDE, slice(10), "it keeps its rows 1 to 8 and columns 0 to 9"),
    ],
)
def test_a_wrong_cut_is_said_once(rows, cols, says):
    [fault] = faults(printed(tiles_of(), rows, cols))
    assert says in fault


def test_two_faults_are_both_named():
    cut, pose = faults(printed(spoilt([(1, 2)], MIRRORED), slice(10), slice(10)))
    assert cut == "the tiles' borders are still on"
    assert pose.startswith(f"tile {id_at(1, 2)} at 1,2 (pixel rows 10 to 19 and columns 20 to 29)")


WHOLE = printed(tiles_of(), slice(10), slice(10))


@pytest.mark.parametrize(
    ("lines", "says"),
    [
        (RIGHT[:-8], "only rows 0 to 31 and columns 0 to 39 of the 40x40 picture"),
        (["." * 42, *(f".{row}." for row in RIGHT), "." * 42], "rows 1 to 40 and columns 1 to 40"),
        ([row[1:-1] for row in WHOLE[1:-1]], "the borders between them are still on"),
        ([*GAPPED, *GAPPED[-9:]], "rows 0 to 39 and columns 0 to 39 are the right picture"),
    ],
)
def test_a_wrong_size(lines, says):
    found = faults(lines)
    assert found[0].startswith("the size is wrong")
    assert says in found[-1]


def test_blank_and_blotted_tiles():
    board = tiles_of()
    board[2][2] = 0, ["." * 10] * 10
    lines = printed(board)
    lines[1] = ".#"[lines[1][0] == "."] + lines[1][1:]
    blot, blank = faults(lines)
    assert (str(id_at(0, 0)) in blot, "row 1 and column 0" in blot) == (True, True)
    assert (str(id_at(2, 2)) in blank, "only water" in blank) == (True, True)


def test_a_blank_tile_is_missing_however_few_pixels_it_lacks():
    board = tiles_of()
    row, col = min(
        itertools.product(range(5), repeat=2),
        key=lambda at: "".join(printed([[board[at[0]][at[1]]]])).count("#"),
    )
    board[row][col] = 0, ["." * 10] * 10
    [fault] = faults(printed(board))
    assert "only water" in fault


def test_where_little_is_ours_nothing_is_guessed():
    [foreign] = faults(printed(tiles_of(jigsaw("5x5", seed=2))))
    assert "in only 0 of its 25 cells" in foreign
    in_file_order = [(tile.id, tile.rows) for tile in CASE.puzzle.tiles]
    [shuffled] = faults(printed([in_file_order[k : k + 5] for k in range(0, 25, 5)]))
    assert "it has tiles, but" in shuffled
    assert not re.search(r"\d{4}", foreign + shuffled)


def test_an_oblong_may_lie_either_way():
    case = jigsaw("3x5", seed=2)
    board = naive.posed(tiles_of(case), 1, False)
    board = [[(id, naive.posed(pixels, 1, False)) for id, pixels in band] for band in board]
    assert csp.verify(case.puzzle, printed(board, gap=" "), size="3x5")
    [fault] = faults(printed(spoilt([(4, 0)], MIRRORED, board)), case)
    assert fault.startswith(f"tile {board[4][0][0]} at 4,0")


def test_every_layout_of_an_ambiguous_jigsaw_is_rightly_assembled():
    puzzle = csp.read(INPUTS / "jigsaw-ambiguous.txt")
    twin = naive.Puzzle({tile.id: tile.rows for tile in puzzle.tiles}, 3, 3)
    layouts = csp.count(puzzle, layouts=True, solver="search").layouts
    verdicts = [csp.verify(puzzle, twin.picture(naive.laid(layout))) for layout in layouts[::3]]
    assert all(verdicts)
    most = max(verdict.monsters for verdict in verdicts)
    assert min(verdict.monsters for verdict in verdicts) < most
    for verdict in verdicts:  # the hunt is not blamed for monsters that the picture lacks
        assert ("another way too" in verdict.hint) == (verdict.monsters < most)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("CSP_TEST_SEEDS", "10"))))
def test_a_picture_is_valid_just_if_brute_force_has_it(seed):
    draws = (draw(f"picture {seed} {k}") for k in itertools.count())
    case = next(each for each in draws if each.puzzle.kind == "jigsaw")
    twin = case.twin
    right = {naive.posed(twin.picture(x), *pose) for x in twin.layouts() for pose in naive.POSES}
    settings = [rule for rule in twin.rules if rule in ("wrap", "tolerance 1")]
    for layout in list(case.under(settings).twin.layouts())[:4]:
        picture = twin.picture(layout)
        for tried in (picture, [picture[-1], *picture[:-1]]):
            if "#" in "".join(tried) and len(tried) > 1:
                verdict = csp.verify(case.puzzle, tried, **case.keywords)
                assert verdict.valid == (naive.posed(tried, 0, False) in right)
                assert verdict.valid or verdict.faults


@pytest.mark.slow
def test_twins_are_not_tried_in_every_order():
    puzzle = csp.parse(identical_tiles(36))
    picture = ["##" * 6, "#." * 6] * 6
    assert csp.verify(puzzle, picture)


def test_the_command(cli, tmp_path):
    (tmp_path / "tiles.txt").write_text(CASE.text)
    (tmp_path / "wrong.txt").write_text("\n".join(printed(spoilt([(1, 1)], MIRRORED))))
    (tmp_path / "right.txt").write_text("\n".join(RIGHT))
    right = cli("verify", tmp_path / "tiles.txt", tmp_path / "right.txt", "--json")
    assert (right.status, right.json["valid"], len(right.json["sightings"])) == (0, True, 3)
    image = tmp_path / "wrong.png"
    wrong = cli("verify", tmp_path / "tiles.txt", tmp_path / "wrong.txt", "--image", image)
    assert (wrong.status, image.exists()) == (1, True)
    assert "in joining the tiles" in wrong.out


@pytest.mark.slow
def test_a_wrong_picture_of_a_puzzle_that_is_too_hard_is_still_wrong(monkeypatch):
    monkeypatch.setattr("csp.jobs.budgets.OTHER_PICTURES", Budget("layouts", 0.1))
    case = csp.generate.jigsaw("13x13", tile_size=6, edges="repeated", seed=1)
    verdict = csp.verify(case.puzzle, ["#" * 52] * 52, time_limit=30)
    assert verdict.status == "infeasible"
    assert "no layout's picture" in verdict.faults[0]


def test_a_picture_that_time_leaves_undecided_has_the_status_3(cli, file, small):
    picture = file("\n".join(csp.solve(small).picture))
    assert cli("verify", "inputs/jigsaw-small.txt", picture, "--time-limit=1e-9").status == 3


def with_one_pixel_wrong(case, row, col):
    inside = slice(1, case.puzzle.tile_width - 1)
    lines = [list(line) for line in printed(tiles_of(case), inside, inside)]
    lines[row][col] = ".#"[lines[row][col] == "."]
    return "\n".join(map("".join, lines))


@pytest.mark.parametrize("size", ["1x8", "2x8"])
def test_one_wrong_pixel_is_one_fault_whatever_else_it_resembles(size):
    """These have two layouts each, and patches so small that some equal another tile by chance."""
    case = jigsaw(size, tile_size=6, edges="repeated", seed=2)
    for row, col in itertools.product(range(4), range(0, 32, 3)):
        [fault] = csp.verify(case.puzzle, with_one_pixel_wrong(case, row, col), size=size).faults
        assert "is there, with 1 wrong pixel, " in fault


def test_tiny_tiles_are_not_blamed_against_just_some_of_their_layouts():
    case = jigsaw("5x5", tile_size=4, edges="repeated", seed=1)
    [fault] = csp.verify(case.puzzle, with_one_pixel_wrong(case, 0, 0), size="5x5").faults
    assert "could not tell where it differs" in fault


@pytest.mark.parametrize("ink", ["\N{FULL BLOCK}.", "#~", "10"])
def test_an_earlier_picture_is_not_judged_for_a_last_one_in_other_characters(ink):
    last = [row.translate(str.maketrans("#.", ink)) for row in RIGHT]
    with pytest.raises(csp.InputError, match=f":{len(RIGHT) + 2}: .*other characters"):
        csp.verify(CASE.puzzle, "\n".join([*sorted(RIGHT), "final:", *last]))
    assert csp.verify(CASE.puzzle, "\n".join([*last, "final:", *RIGHT]))


@pytest.mark.parametrize("monsters", [15, 45])
def test_monsters_that_were_rubbed_out_are_no_fault_of_the_joining(monsters):
    case = jigsaw(monsters=monsters, seed=1)
    result = csp.solve(case.puzzle)
    lines = [list(row) for row in result.picture]
    for row, col in covered(filled(SEA_MONSTER), result.sightings):
        lines[row][col] = "."
    verdict = csp.verify(case.puzzle, lines)
    assert not verdict
    assert verdict.hint.startswith("the tiles lie rightly")


@pytest.mark.parametrize("seed", range(8))
def test_small_tiles_that_are_only_moved_are_neither_missing_nor_spoilt(seed):
    """Some of these patches are symmetric, or blank, or are shown by several tiles."""
    case, inside = jigsaw("7x7", tile_size=6, edges="repeated", seed=seed), slice(1, 5)
    first, second, *rest = tiles_of(case)
    swapped = " ".join(faults(printed([second, first, *rest], inside, inside), case))
    assert not re.search("missing|wrong pixel|mirrored|turned|upside down|transposed", swapped)
    rolled = " ".join(faults(printed([second, *rest, first], inside, inside), case))
    assert "recognise a tile" not in rolled
