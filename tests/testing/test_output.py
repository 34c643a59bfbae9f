"""Answers count however they are printed, and a label binds."""

import pytest

import csp
from csp import testing
from csp.marking.output import numbers_in, said_for, spells, without_noise

ONE, TWO = 20033377297069, 2084
CASE = testing.cases("fold")[0]
PICTURE = csp.solve(CASE.puzzle).picture


def passed(output):
    texts = (said_for(part, without_noise(output)) for part in (1, 2))
    pairs = zip(texts, (ONE, TWO), strict=True)
    return [any(answer in each for each in numbers_in(text)) for text, answer in pairs]


@pytest.mark.parametrize(
    "output",
    [
        f"{ONE:,} {TWO:,}",
        f"{ONE:_}\n{TWO:_}",
        f"Part 1: {ONE:,}\nPart 2: {TWO:,}".replace(",", " "),
        f"{ONE:,}\n{TWO:,}".replace(",", "."),
        f"{ONE}n {TWO}L",
        f"{ONE}.0\n{TWO}.000000",
        f"2.0033377297069e+13\t{TWO}.",
        f"({ONE},{TWO})",
        f'{{"part1":{ONE},"part2":{TWO}}}',
        f"\x1b[1;32m{ONE}\x1b[0m\x1b[31m{TWO}".replace("\x1b[0m", "\n"),
        f"--- Part One ---\n{ONE}\n--- Part Two ---\n27 monsters\nroughness {TWO}",
        f"Part 1 | Part 2\n{ONE} | {TWO}",
        f"{ONE} (part 1)\n{TWO} (part 2)",
        f"{ONE}\nPart 1: 3 ms\n{TWO}\nPart 2 took 4ms",
        f"Solving part 1 of 144 tiles\nSolving part 2\n{ONE} {TWO}",
        f"Part 1: 20899048083289\nPart 2: 273\nPart 1: {ONE}\nPart 2: {TWO}",
        f"Day 20, part 1: the product is {ONE} (12 ms)\nPart 2: 27 monsters\nso {TWO}",
        f"The answer a program gives is {ONE}, and then {TWO}",
    ],
)
def test_right_answers(output):
    assert passed(output) == [True, True]


@pytest.mark.parametrize(
    ("output", "parts"),
    [
        (f"Part 1: {TWO}\nPart 2: {ONE}", [False, False]),
        (f"part one: it is {TWO}\npart two: it is {ONE}", [False, False]),
        (f"Part 1:\n{TWO}\nPart 2:\n{ONE}", [False, False]),
        (f"p1={TWO} p2={ONE}", [False, False]),
        (f"Part 1: {ONE}\nPart 2: 2099\ndebug {TWO}", [True, False]),
        (f"Part 1: {TWO}", [False, False]),
        (f"{ONE}7 {TWO}.5 0.{TWO} -{TWO} x{TWO} {TWO} ms", [False, False]),
    ],
)
def test_wrong_answers(output, parts):
    assert passed(output) == parts


def drawn(ink, paper, between="\n"):
    return between.join("".join(ink if x == "#" else paper for x in row) for row in PICTURE)


HALVES = {"##": "\u2588", "#.": "\u2580", ".#": "\u2584", "..": " "}
DRAWINGS = {
    "doubled": drawn("\u2588\u2588", "  "),
    "brackets": drawn("[]", "  "),
    "spaced": drawn("# ", ". ", "\n\n"),
    "emoji on spaces": drawn("\U0001f384", "  "),
    "selectors": drawn("\u2b1c\ufe0f", "\u2b1b"),
    "colour alone": drawn("\x1b[47m \x1b[0m", "\x1b[40m \x1b[0m"),
    "truth": str([[x == "#" for x in row] for row in PICTURE]),
    "one list of strings": str(PICTURE).replace(", ", ",\n "),
    "label with the ink in it": "Part 1 = 7, part 2: " + drawn("1", "0"),
    "half blocks": "\n".join(
        "".join(HALVES[a + b] for a, b in zip(*PICTURE[k : k + 2], strict=True)) for k in (0, 2, 4)
    ),
}


@pytest.mark.parametrize("style", DRAWINGS)
def test_a_drawing_in_any_style(style):
    testing.assert_solves(lambda text: (None, DRAWINGS[style]), CASE)


@pytest.mark.parametrize("row", range(6))
def test_one_wrong_dot_is_marked(row):
    spoilt = [
        line[:-1] + "#."[line[-1] == "#"] if k == row else line for k, line in enumerate(PICTURE)
    ]
    with pytest.raises(AssertionError, match=r"ours +yours") as caught:
        testing.assert_solves(lambda text: (None, spoilt), CASE)
    shown = str(caught.value).splitlines()[3:9]
    assert [line[-1] in "+-" for line in shown] == [k == row for k in range(6)]


def test_letters():
    assert spells("['P', 'A', 'P', 'E', 'R']", "PAPER")
    assert spells("code: paper.", "PAPER")
    assert not spells("PAPERS", "PAPER")
