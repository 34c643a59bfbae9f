"""The built-in rules."""

import os
from pathlib import Path

import pytest
from support import ENCODINGS, INPUTS, ids, jigsaw, needs_posix, pieces

import csp
from csp.jigsaw.rules.builtin import most_monsters, rim_free
from csp.jigsaw.rules.form import FORMS
from csp.jigsaw.rules.syntax import read_rule

WAYS = [*({"encoding": name} for name in ENCODINGS), {"prune": False}, {"solver": "search"}]
SMALL = INPUTS / "jigsaw-small.txt"

# Two pieces side by side: as given, 2 lies east of 1, and they do not close into a ring.
PAIR = "1 2 3 4\n5 6 7 2\n"
RING = "1 2 1 3\n4 3 4 2\n"
DAMAGED = jigsaw("2x2", damage=1).puzzle


def puzzle_of(source):
    return (
        csp.read(SMALL)
        if source is None
        else csp.parse(source)
        if isinstance(source, str)
        else source
    )


# Each rule, on a puzzle and beside other rules: first where it can hold, then where it cannot.
TRIALS = [
    ((None, "pin 6100 at 2,2"), (None, "pin 6100 at 0,1")),
    ((None, "pin 6100 at 0,0 turns 0 unflipped"), (None, "pin 6100 at 0,0 turns 1 unflipped")),
    ((None, "ban 6100 at 0,0"), (None, "ban 4391 at 1,1")),
    ((None, "corner 6100"), (None, "corner 7636")),
    ((None, "border 6100", "border 7636"), (None, "border 4391")),
    ((None, "inner 4391"), (None, "inner 7636")),
    ((None, "adjacent 6100 7636"), (None, "adjacent 6100 4391")),
    ((None, "apart 6100 4391"), (None, "apart 6100 7636")),
    ((None, "6100 in row 2"), (None, "6100 in row 1")),
    ((None, "6100 in column 2"), (None, "6100 in column 1")),
    ((None, "6100 left of 7636"), (None, "6100 left of 7636", "6100 in column 2")),
    ((None, "6100 above 7636"), (None, "6100 above 7636", "6100 in row 2")),
    ((None, "monsters at least 2"), (None, "monsters at least 3")),
    ((PAIR, "no flips"), (None, "no flips")),
    ((PAIR, "no turns"), (None, "no turns")),
    ((None, "flips at most 3"), (None, "flips at most 2")),
    ((None, "rim unmatched"), (RING, "rim unmatched")),
    ((pieces("2x3").puzzle, "rim 0"), (pieces("2x3").puzzle, "rim 1")),
    ((pieces("2x3").puzzle, "outline 0"), (pieces("2x3").puzzle, "outline 1")),
    (("1 2 3 4\n5 6 7 -2\n", "halves"), ("1 2 -1 4\n5 6 7 2\n", "halves")),
    ((RING, "wrap"), (PAIR, "wrap")),
    ((DAMAGED, "tolerance 1"), (DAMAGED, "tolerance 0")),
]


@pytest.mark.slow
@pytest.mark.parametrize("way", WAYS, ids=str)
@pytest.mark.parametrize("trial", TRIALS, ids=lambda trial: trial[0][1])
def test_each_rule_can_hold_and_can_fail(trial, way):
    statuses = [
        csp.solve(puzzle_of(source), rules=rules, default_rules=False, **way).status
        for source, *rules in trial
    ]
    assert statuses == ["solved", "infeasible"]


def test_rim_free_lifts_the_frame():
    puzzle = csp.parse("0 1 0 0\n0 0 0 2\n")  # colour 0 must lie on the seam
    assert csp.solve(puzzle).status == "infeasible"
    assert csp.solve(puzzle, rules=["rim free"]).status == "solved"


def test_every_rule_has_a_trial():
    tried = {read_rule(good[1], puzzle_of(good[0])).rule.form for good, _ in TRIALS}
    assert tried == set(FORMS) - {rim_free, most_monsters}


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("corne 6100", "did you mean 'corner 6100'"),
        ("pin 6100 0 0", "did you mean 'pin 6100 at 0,0'"),
        ("no flip", "did you mean 'no flips'"),
        ("corner 6101", "there is no tile 6101 (did you mean 'corner 6100'"),
        ("pin 6100 at 3,-1", "did you mean 'pin 6100 at 2,0'"),
        ("pin 6100 at 0,0 turns 5", "did you mean 'turns 1'"),
        ("tolerance -1", "did you mean 'tolerance 0'"),
        ("adjacent 6100 6100", "two different tiles"),
        ("rim 0", "did you mean 'rim unmatched'"),
    ],
)
def test_a_faulty_rule_gets_the_nearest_valid_form(cli, file, rule, advice):
    rules = file(f"# a comment\n\n{rule}  # another\n", "my.rules")
    run = cli("solve", SMALL, "--rules", rules)
    assert run.status == 2
    assert run.err.startswith(f"{rules}:3: ")
    assert advice in run.err


@needs_posix
def test_rules_from_a_pipe_are_obeyed(small):
    read, write = os.pipe()
    os.write(write, b"inner 6100\n")
    os.close(write)
    assert csp.solve(small, rules=Path(f"/dev/fd/{read}")).conflict == ["inner 6100"]
    os.close(read)


def test_a_torus_has_no_rim(small):
    with pytest.raises(csp.InputError, match="no rim"):
        csp.solve(small, rules=["wrap", "rim unmatched"])


def test_under_rules_the_search_checks_cpsat(small):
    assert csp.solve(small, rules=["corner 6100"]).checker == "search"


@pytest.mark.slow
@pytest.mark.parametrize("cell", [(0, 0), (0, 11), (11, 0), (11, 11)])
def test_a_corner_tile_can_be_pinned_to_any_corner(real, cell):
    result = csp.solve(real, rules=[f"pin 7752 at {cell[0]},{cell[1]}"])
    assert ids(result.layout)[cell[0]][cell[1]] == 7752
    assert result.part2 == 1896


@pytest.mark.slow
def test_a_conflict_is_minimal_and_as_typed(real):
    rules = ["corner 2269", "Pin  7752 at 0, 0", "border 4313", "pin 3207 at 0,11", "corner 3207"]
    for result in (csp.solve(real, rules=rules), csp.count(real, rules=rules)):
        assert result.status == "infeasible"
        assert result.conflict == ["Pin  7752 at 0, 0", "pin 3207 at 0,11"]


def test_rules_are_not_blamed_for_broken_tiles():
    tile = DAMAGED.tiles[0].id
    assert csp.solve(DAMAGED, rules=[f"corner {tile}"]).conflict == []


@pytest.mark.slow
@pytest.mark.parametrize(("damage", "tolerance"), [(0, 3), (2, 2)])
def test_a_wide_tolerance_finds_the_closest_fit(damage, tolerance):
    planted = jigsaw("5x5", damage=damage)
    result = csp.solve(planted.puzzle, rules=[f"tolerance {tolerance}"], check=False)
    assert result.part1 == planted.part1
    assert result.part2 == planted.part2
    assert result.unique is not True


def test_spare_tiles(small):
    count = csp.count(small, size="2x2")
    assert count.total == 32
    assert count.distinct == 4
    assert csp.count(small, size="2x2", rules=["border 6100"]).distinct == 1
    assert csp.count(small, size="2x2", rules=["apart 6100 4391"]).distinct == 4


@pytest.mark.parametrize(
    "rule",
    [
        "never corner 6100",
        "not no corner 6100",
        "noncorner 6100",
        "ban 6100 at 0,0 turns 1",
        "unpin 6100 at 0,0",
        "flips at least 3",
        "flips",
        "do flips",
        "corner 6100 7636",
    ],
)
def test_a_rule_with_another_meaning_is_never_suggested(small, rule):
    with pytest.raises(csp.InputError, match="the forms are: pin TILE") as caught:
        csp.solve(small, rules=[rule])
    assert "did you mean" not in str(caught.value)


def test_an_unknown_rule_gets_advice_on_and_and_on_load(small):
    with pytest.raises(csp.InputError, match=r"give the rules separately; .* --load its file"):
        csp.solve(small, rules=["corner 6100 and corner 2616"])
