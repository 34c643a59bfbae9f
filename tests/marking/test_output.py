"""Answers count however they are printed, and a label binds."""

import json
from dataclasses import replace

import pytest

import csp
from csp import testing
from csp.marking.output import spells
from csp.testing import answers
from csp.testing.expectations import marker_for

ONE, TWO = 20033377297069, 2084
CASE = testing.cases("fold")[0]
PICTURE = csp.solve(CASE.puzzle).picture
FOLD_MARKER = marker_for(CASE)
SEA_MARKER = marker_for(testing.cases("jigsaw")[0])
JIGSAW_MARKER = replace(SEA_MARKER, result=replace(SEA_MARKER.result, part1=ONE, part2=TWO))


def wrong_answers(output, errors, marker, parts):
    return answers.wrong_answers(answers.findings(output, errors, marker, parts))


def passed(output, errors=""):
    wrong = wrong_answers(output, errors, JIGSAW_MARKER, [1, 2])
    return [1 not in wrong, 2 not in wrong]


def fold_facts(output, part):
    wrong = wrong_answers(output, "", FOLD_MARKER, [part])
    return FOLD_MARKER.facts(part, wrong[part])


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
        f"{ONE}\nPart 1 took: 0.003\n{TWO}\nPart 2 took: 1.003",
        f"{ONE} {TWO}\nPart 1 time (ms): 12\nPart 2 elapsed 0:00:01",
        f"{ONE} {TWO}\nPart 1: 9.5e-05\nPart 2: 0.0\nPart 2 done in 3\npart1_time=4",
        f"part 1-{ONE}\npart 2-{TWO}",
        f"Part 1 of day 20, 2020\n{ONE}\nPart 2 of day 20, 2020\n{TWO}",
        f"Part 1: corners 1951 3079 2971 1171\ntheir product is {ONE}\nPart 2: {TWO} tiles",
        f"{ONE}\nThe answer I found is {TWO}",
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
        (f"debug {ONE} {TWO}\nPart 1 = 98 (3ms)\nPart 2 answer is 99", [False, False]),
        (f"Part 1 gives 98 in 0.25\ndebug {ONE}\nPart 2 -> 99, I hope\n{TWO}", [False, False]),
        (f"day20_part1_answer = {TWO}\nPART_2={ONE}", [False, False]),
        (f"Part 1: {TWO}", [False, False]),
        (f"{ONE}7 {TWO}.5 0.{TWO} -{TWO} x{TWO} {TWO} ms", [False, False]),
    ],
)
def test_wrong_answers(output, parts):
    assert passed(output) == parts


@pytest.mark.parametrize(
    ("output", "errors", "parts"),
    [
        ("", f"{ONE} {TWO}", [True, True]),
        (f"{ONE}", f"{TWO}", [True, True]),
        ("Day 20: read 144 tiles in 3 ms", f"Part 1: {ONE}\nPart 2: {TWO}", [True, True]),
        (f"{ONE} 2099", f"debug {TWO}", [True, False]),
        (f"{ONE} {TWO}", "Part 1: 1\nPart 2: 2", [True, True]),
        (f"{ONE}\n{TWO}", "Part 2: 1500", [True, True]),
        (f"{ONE}\nplaced 1500 pixels", f"Part 2: {TWO}", [True, True]),
        (f"{ONE}\ndebug {TWO}", "Part 2: 2099", [True, False]),
        (f"{ONE}\nPart 2: 0", f"Part 2: {TWO}", [True, True]),
        (f"{ONE}\nPart 2: 0", f"debug {TWO}", [True, False]),
        (f"{ONE}\n2099", f"{TWO}", [True, False]),
        (f"{ONE}\n{SEA_MARKER.result.filled}", f"{TWO}", [True, False]),
        (f"{ONE}\n1", f"{TWO}", [True, True]),
        (f"{ONE}\nPart 2: None", f"{TWO}", [True, False]),
        (f"{ONE}\ndebug {TWO}", "Part 2: None", [True, False]),
    ],
)
def test_the_stream_with_the_likelier_answer_counts(output, errors, parts):
    assert passed(output, errors) == parts


def finding(output, marker=FOLD_MARKER, part=1):
    return answers.findings(output, "", marker, [part])[part]


@pytest.mark.parametrize(
    ("output", "given"),
    [
        ("Part 1: 624 (it was 749 a fold earlier)", 624),
        ("Part 1: 624, down from 749", 624),
        ("Part 1: 0 (it was 749)", 0),
        ("Part 1: 898 dots (749 distinct)", 898),
        ("Part 1:\n624\n749", 624),
        ("Part 1: after 1 fold of 12 there are 749 dots", 749),
        ("Part 1: folding along x=655 leaves 749 of 898", 749),
        ("Part 1: 898 dots on 1311 by 895 become 749", 749),
        ("Part 1 (2021, day 13) [100%]: Some(749)", 749),
        ("== Part 1 ==\nscanned 300 rows\n749 dots", 749),
        ("Part 1: 149 dots overlap, leaving 749", 749),
        ("Part 1, step 300: 749", 749),
        ('{"part1": {"time_ms": 312, "answer": 749}}', 749),
        ("Part 1: 17\nPart 1: 750", 750),
    ],
)
def test_a_labels_answer_is_the_first_number_that_could_be_one(output, given):
    found = finding(output)
    assert (found.given, found.is_right) == (given, given == 749)


@pytest.mark.parametrize(
    ("output", "line"),
    [
        ("749", None),
        ("Day 13: 12 folds, 749 dots in 300 ms", None),
        ("left: 624\nPart 1: 749", None),
        ("left: 749\nleft: 624", "left: 749"),
        ("Part 1: 749, then 624 (3 ms)", "Part 1: 749, then 624 (3 ms)"),
    ],
)
def test_the_line_is_kept_if_another_number_could_be_the_answer(output, line):
    assert finding(output).is_right
    assert finding(output).chosen_line == line


@pytest.mark.parametrize("output", ["dots 749\n{}", "{}\ndots 749", "749\n{}\nPart 2: PAPERCUE"])
@pytest.mark.parametrize(
    "label",
    [
        *("Part 1: None", "Part 1 None (3 ms)", '{"part1": null}', "Part 1 -> ?", "p1=[]"),
        *("The answer to part 1 is unknown", "Part 1: not yet written", "Part 1: \nPart 2:"),
    ],
)
def test_a_label_without_an_answer_fails(output, label):
    assert not finding(output.format(label)).is_right


@pytest.mark.parametrize(
    "output",
    [
        "-- Part 1: Count the dots --\n\nAnswer: 749",
        "Part 1: starting\nPart 1: 749",
        "749\nPart 1 done",
        "749\nPart 1: took 3 ms",
    ],
)
def test_a_title_or_a_timing_is_no_empty_label(output):
    assert finding(output).is_right


@pytest.mark.parametrize("most", [1, 255])
def test_the_header_of_an_image_is_no_answer(most):
    image = f"P2\n40 6\n{most}\n" + drawn(f"{most:3} ", "  0 ")
    assert not wrong_answers(image, "749", FOLD_MARKER, [1, 2])


def test_a_number_from_a_log_comes_with_its_line():
    assert finding("cache size 812\nNone").chosen_line == "cache size 812"


def test_letters_in_a_log_do_not_fill_an_empty_label_but_a_drawing_is_read():
    assert not finding("debug PAPERCUE\nPart 2: None", part=2).is_right
    assert finding(drawn("#", ".") + "\nPart 2: None", part=2).is_right


@pytest.mark.parametrize("answer", [2020, 2021])
@pytest.mark.parametrize(
    "form",
    [
        "{}",
        "Day 20: {}",
        "Part 2: {}\ndebug 2084",
        "Advent of Code 2020\nroughness {}",
        "2020 day 20, part 2: {}",
        "2025-12-20 07:00:01,500 roughness {}",
    ],
)
def test_an_answer_is_not_taken_for_the_year(form, answer):
    assert finding(form.format(answer), JIGSAW_MARKER, part=2).given == answer


@pytest.mark.parametrize(
    "log",
    ["read 898 dots", "fold along x=655", "moved 450 dots\nmoved 371 dots\nmoved 310 dots"],
)
def test_a_log_does_not_hide_the_wrong_answer(log):
    assert finding(f"{log}\nvisible: 102").given == 102


def test_the_end_of_long_output_is_quoted():
    [fact] = fold_facts("at step 5\n" * 500 + "so we have 7 or 9\n" + drawn("#", "."), part=1)
    assert fact.startswith("part 1: expected 749, got '...")
    assert fact.endswith("so we have 7 or 9'")


def test_a_count_that_a_right_program_prints_is_not_taken_for_the_answer():
    counts = f"{len(CASE.puzzle.dots)} 750 {FOLD_MARKER.result.dots[-1]}"
    assert fold_facts(counts, part=1) == [f"part 1: expected 749, got '{counts}'"]


def drawn(ink, paper, between="\n"):
    style = str.maketrans({"#": ink, ".": paper})
    return between.join(row.translate(style) for row in PICTURE)


def in_half_blocks(upper, lower):
    blocks = {"##": "\u2588", "#.": "\u2580", ".#": "\u2584", "..": " "}
    return "".join(blocks[a + b] for a, b in zip(upper, lower, strict=True))


DRAWINGS = {
    "doubled": drawn("\u2588\u2588", "  "),
    "brackets": drawn("[]", "  "),
    "spaced": drawn("# ", ". ", "\n\n"),
    "emoji on spaces": drawn("\U0001f384", "  "),
    "selectors": drawn("\u2b1c\ufe0f", "\u2b1b"),
    "colour alone": drawn("\x1b[47m \x1b[0m", "\x1b[40m \x1b[0m"),
    "truth": str([[x == "#" for x in row] for row in PICTURE]),
    "one list of strings": str(PICTURE).replace(", ", ",\n "),
    "label with no colon": "letters " + drawn("#", "."),
    "label with the ink in it": "Part 1 = 7, part 2: " + drawn("1", "0"),
    "half blocks": "\n".join(map(in_half_blocks, PICTURE[0::2], PICTURE[1::2])),
}


@pytest.mark.parametrize("style", DRAWINGS)
def test_a_drawing_in_any_style(style):
    testing.assert_solves(lambda text: (None, DRAWINGS[style]), CASE)


@pytest.mark.parametrize("row", range(6))
def test_one_wrong_dot_is_marked(row):
    spoilt = list(PICTURE)
    had_a_dot = spoilt[row].endswith("#")
    spoilt[row] = spoilt[row][:-1] + ("." if had_a_dot else "#")
    _, _, *shown = fold_facts("\n".join(spoilt), part=2)
    marks = [line.split()[0] for line in shown]
    assert marks[row] == PICTURE[row][:-1] + ("-" if had_a_dot else "+")
    assert marks[:row] + marks[row + 1 :] == [*PICTURE[:row], *PICTURE[row + 1 :]]


def test_a_wrong_drawing_is_shown_as_it_was_printed():
    smeared = [(row + ".").replace("#.", "##").replace("#", "x") for row in PICTURE]
    headline, _, *shown = fold_facts("\n".join(["749", *smeared]), part=2)
    assert headline.endswith("67 dots too many and none missing")
    assert [line.split()[1] for line in shown] == smeared


def test_a_drawing_that_is_too_tall_is_shown_whole():
    tall = [row[::-1] for row in [*PICTURE, *PICTURE]]
    assert fold_facts("\n".join(tall), part=2)[1:] == tall


@pytest.mark.parametrize(
    ("ink", "paper", "between"),
    [("#", ".", "\n"), ("\u2588\u2588", "  ", "\n"), ("1 ", "0 ", "\n"), ("x", " ", "\n\n")],
)
@pytest.mark.parametrize("form", ["{0}{1}{2}", "{2}{1}{0}"])
def test_a_stray_row_fails_and_is_shown(ink, paper, between, form):
    stray = ink + paper * 2 + ink + paper * (len(PICTURE[0]) - 4)
    output = form.format(drawn(ink, paper, between), between, stray)
    assert fold_facts(output, part=2)[1:] == output.split(between)


@pytest.mark.parametrize(
    "form",
    [
        "{}\n" + "." * 39,
        "#" * 39 + "\n{}\n" + "#" * 39,
        "#...#\n#####\n\n{}\n\n#..#",
        "#..#.#\n" * 13 + "{}",
        "# 749\n{}",
    ],
)
def test_what_lies_near_a_drawing_is_no_stray_row(form):
    assert finding(form.format(drawn("#", ".")), part=2).is_right


def test_a_drawing_in_full_blocks_is_quoted_as_it_was_printed():
    rows = drawn("\u2588", " ").splitlines()[::-1]
    _, heading, *shown = fold_facts("\n".join(rows), part=2)
    assert [line[heading.index("yours") :] for line in shown] == rows


def test_rows_that_we_drew_are_not_called_printed():
    rows = map(in_half_blocks, PICTURE[::-2], PICTURE[-2::-2])
    assert fold_facts("\n".join(rows), part=2)[1].endswith("yours, as we read it")


def test_what_is_no_drawing_to_us_is_shown_too():
    assert fold_facts("#.#\n.#.\n", part=2)[1:] == ["#.#", ".#."]


def test_a_wrong_word_after_the_label_fails_beside_a_right_drawing():
    drawing = "\n".join(PICTURE)
    assert wrong_answers(f"{drawing}\nPart 2: ABCDEFGH", "", FOLD_MARKER, [2]) == {2: ["ABCDEFGH"]}
    for heading in ("PART 2 SOLUTION:", "PART 2 SOLUTION"):
        assert wrong_answers(f"{heading}\n{drawing}", "", FOLD_MARKER, [2]) == {}


def test_letters():
    assert spells("['P', 'A', 'P', 'E', 'R']", "PAPER")
    assert spells("code: paper.", "PAPER")
    assert not spells("PAPERS", "PAPER")


def test_a_drawing_may_be_a_string_in_json_or_a_tuple():
    answers = CASE.part1, "\n".join(PICTURE)
    assert wrong_answers(str(answers), "", FOLD_MARKER, [1, 2]) == {}
    as_json = json.dumps(dict(zip(("part_one", "part_two"), answers, strict=True)))
    assert wrong_answers(as_json, "", FOLD_MARKER, [1, 2]) == {}


def test_what_is_called_the_answer_outweighs_a_trace():
    counts = FOLD_MARKER.result.dots
    trace = "".join(f"folded: {count} dots\n" for count in counts)
    assert wrong_answers(f"{trace}Answer: {counts[-1]}", "", FOLD_MARKER, [1]) == {1: counts[-1]}
    assert wrong_answers(f"{trace}Answer: {counts[0]}", "", FOLD_MARKER, [1]) == {}


def test_blank_rows_around_a_spoilt_drawing_are_not_blamed():
    blank = "." * len(PICTURE[0])
    rows = [blank, *PICTURE[:5], "." + PICTURE[5][1:], blank, blank]
    assert "no dot too many and 1 missing" in fold_facts("\n".join(rows), 2)[0]


def test_several_lines_are_quoted_as_they_were_printed():
    lines = [f"Part 1: {CASE.part1}", "Part 2: ????????", "Done"]
    assert fold_facts("\n".join(lines), 2)[1:] == lines
