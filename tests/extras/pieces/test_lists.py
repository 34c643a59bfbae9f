"""Piece lists as people keep them."""

import re

import pytest
from support import ENCODINGS, REPORTED

import csp

WAYS = [*({"encoding": name} for name in ENCODINGS), {"solver": "search"}]
SIGNED = (REPORTED / "heads-tails-signed.txt").read_text()
ONE_PAIR = "1 2 3 4\n5 6 7 -2\n"  # only 2 and -2 meet
FRAMED = "0 0 3 5\n0 2 3 3\n1 4 0 0\n4 0 5 1\n4 3 0 0\n1 0 3 3\n5 3 0 4\n2 0 0 3\n5 3 1 3\n"


def respelt(head, tail):
    """The signed cards, with `1` and `-1` written in forms such as `{}Head` and `{}Tail`."""
    names = {1: "ant", 2: "bee", 3: "cat", 4: "dog"}

    def respell(match):
        number = int(match.group())
        form = head if number > 0 else tail
        return form.format(names[abs(number)])

    return re.sub(r"\S+", respell, SIGNED)


@pytest.mark.parametrize(
    ("name", "rules", "total"),
    [
        ("heads-tails-signed.txt", [], 12),
        ("heads-tails-words.csv", [], 12),
        ("heads-tails-header.csv", [], 12),
        ("zero-first-line.txt", [], 4),
        ("id-column.txt", [], 4),
        ("width-height.json", [], 4),
        ("puzzle-size-link.txt", [], 4),
        ("rim-is-highest-colour.txt", [], 4),
        ("tetravex-grid.txt", [], 1),
        ("rim-colour-inside.txt", ["no turns", "outline 1"], 1),
        ("letter-colours.txt", ["no turns", "outline X"], 1),
    ],
)
def test_the_reported_files(name, rules, total):
    count = csp.count(csp.read(REPORTED / name), rules=rules)
    assert count.total == total
    assert count.complete


@pytest.mark.slow
def test_macmahons_squares(cli):
    run = cli("solve", REPORTED / "macmahon-24.txt", "--rule", "outline 0", "--no-check")
    assert run.status == 0
    assert "38 of 38 seams matched" in run.out


def test_twin_cards():
    count = csp.count(csp.read(REPORTED / "heads-tails-twin-cards.txt"))
    assert count.total == 120
    assert count.distinct == 30
    assert count.essential == 15


def test_ids_and_colours_are_kept_as_written(cli):
    path = REPORTED / "heads-tails-header.csv"
    assert sorted(csp.read(path).by_id) == list(range(11, 20))
    assert csp.read(path).by_id[11].sides == ("ELK_HEAD", "OWL_TAIL", "ELK_HEAD", "OWL_HEAD")
    assert "ELK_HEAD" in cli("solve", path).out
    unknown_colour = cli("solve", REPORTED / "letter-colours.txt", "--rule", "rim Q")
    assert "there are X, Y, Z" in unknown_colour.err


def test_the_output_says_which_colour_is_the_rim(cli):
    run = cli("solve", REPORTED / "rim-is-highest-colour.txt")
    assert "colour 5 frames the board" in run.err
    assert "rim 5" in run.out


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS, ids=str)
def test_every_solver_follows_halves(way):
    assert csp.count(csp.parse(SIGNED), **way).total == 12


def test_greedy_follows_halves():
    result = csp.solve(csp.parse(ONE_PAIR), solver="greedy")
    assert result.status == "solved"
    assert result.check in ("agrees", "other-layout")


def test_the_graph_follows_halves():
    [(_, _, edge)] = csp.graph(csp.parse(ONE_PAIR)).edges(data=True)
    assert (edge["side"], edge["other_side"]) == ("east", "west")


def test_best_follows_halves():
    assert csp.solve(csp.parse(SIGNED), best=True).mismatches == 0


def test_two_equal_halves_do_not_meet():
    verdict = csp.verify(csp.parse("1 2 -1 4\n5 6 7 2\n"), "1r0 2r0")
    assert verdict.mismatches == 1


@pytest.mark.parametrize(
    ("head", "tail"),
    [("+{}", "-{}"), ("{}+", "{}-"), ("{}Head", "{}Tail"), ("{}_top", "{}_bottom"), ("{}1", "{}2")],
)
def test_ways_to_write_halves(head, tail):
    assert csp.count(csp.parse(respelt(head, tail))).total == 12


def test_marks_that_may_be_no_halves_get_a_warning_that_names_the_flag():
    assert "--no-default-rules" in csp.parse(respelt("{}_dark", "{}_pale")).warnings[0]


def test_plain_colours_have_no_halves():
    with pytest.raises(csp.InputError, match="no halves"):
        csp.solve(csp.parse(FRAMED), rules=["halves"])


@pytest.mark.parametrize(
    "text",
    [
        FRAMED.replace("0", "-1"),
        FRAMED.translate(str.maketrans("012345", "xcabde")),
        "c a comment\nMy own little puzzle\n" + FRAMED.translate(str.maketrans("012345", "XNESWB")),
        "9\n" + FRAMED,
        "".join(f"{line} {k}\n" for k, line in enumerate(FRAMED.splitlines(), 1)),
        "".join(f"{k}: {line}\n" for k, line in enumerate(FRAMED.splitlines(), 1)),
    ],
    ids=["rim -1", "a colour c", "compass letters", "a count", "ids last", "ids with colons"],
)
def test_one_framed_puzzle_in_other_forms(text):
    assert csp.count(csp.parse(text)).total == 4


@pytest.mark.parametrize("text", ["9826 0215\n6747 5430\n", "2 2\n9826\n0215\n5430\n6747\n"])
def test_small_tetravex(text):
    assert csp.solve(csp.parse(text)).size == (2, 2)


def test_a_link_as_the_argument(cli):
    link = (REPORTED / "puzzle-size-link.txt").read_text().strip()
    run = cli("solve", f"{link}#motifs_order=jblackwood", "--json")
    assert run.json["link"].endswith("&motifs_order=jblackwood")
    assert csp.count(csp.read(link)).total == 4


@pytest.mark.parametrize(("head", "tail"), [("{}/head", "{}/TAIL"), ("+{}", "-{}"), ("{}H", "{}T")])
def test_a_first_piece_whose_sides_stand_only_once_is_no_title(head, tail):
    first = " ".join(head.format(name) for name in "abcd")
    second = " ".join(tail.format(name) for name in "efba")
    assert len(csp.parse(f"{first}\n{second}").tiles) == 2


@pytest.mark.parametrize(
    ("right", "wrong", "cause"),
    [
        ("12;", "n/a;", "expected an id"),
        ("12;", "11;", "expected an id"),
        ("2;BEE_HEAD", "2;BEE", "neither"),
    ],
)
def test_a_spoilt_cell_is_named(right, wrong, cause):
    text = (REPORTED / "heads-tails-header.csv").read_text().replace(right, wrong)
    with pytest.raises(csp.InputError, match=f"^<text>:3: .*{cause}"):
        csp.parse(text)


@pytest.mark.parametrize(
    "text",
    [
        (REPORTED / "hash-comments.txt").read_text(),
        "#\n#made by me today\n# 1 by 2\n#\n2 1\n0 7 0 0\n# and one more\n0 0 0 7\n#####\n",
        "2 1 # columns, rows\n0 7 0 0  # the left one\n# 0 5 0 0\n0 0 0 7 #right\n",
        "# a long introduction\n" * 30 + "1,0,7,0,0\n2,0,0,0,7\n",
        "# id north south west east\n1 0 0 0 7\n2 0 0 7 0\n",
        "# north south west east\n0 0 0 7\n0 0 7 0\n",
        "# north south west east\n1 0 0 0 7\n2 0 0 7 0\n",
        "# N S W E\n2 1\n0 0 0 7\n0 0 7 0\n",
        "1 0 7 0 0\n2 0 0 0 7\n#3 0 7 0 7\n#1 is a corner\n#4 4\n#add bad face bed\n",
        '# the "easy" set\n0,7,0,0,# left\n0,0,0,7#1\n"# saved by a spreadsheet",,,\n',
        "0 7 0 0 #5\n0 0 0 7 #9\n",
        "#,north,south,west,east\n1,0,0,0,7\n2,0,0,7,0\n",
    ],
)
def test_comments_that_start_with_a_hash(text):
    puzzle = csp.parse(text)
    assert {tile.id: tile.sides for tile in puzzle.tiles} == {1: (0, 7, 0, 0), 2: (0, 0, 0, 7)}
    assert puzzle.warnings == ()


@pytest.mark.parametrize(("rim", "seam"), [("#", "*"), ("#808080", "#ff0000"), ("x", "#")])
def test_a_hash_may_be_a_colour(rim, seam):
    text = f"# two of them\n{rim} {seam} {rim} {rim}\n{rim} {rim} {rim} {seam}\n"
    assert [tile.sides for tile in csp.parse(text).tiles] == [
        (rim, seam, rim, rim),
        (rim, rim, rim, seam),
    ]


@pytest.mark.parametrize("text", ["# mine\n9826 0215\n6747 5430", "9826 0215 # top\n6747 5430"])
def test_tetravex_may_have_comments(text):
    assert csp.parse(text) == csp.parse("9826 0215\n6747 5430")


def test_four_words_of_comment_are_no_piece():
    assert len(csp.parse("grey red grey grey\ngrey grey grey red\n#my own test set\n").tiles) == 2
