"""`not`, `or`, `prefer`, and monsters in the model."""

import pytest
from support import ENCODINGS, INPUTS, REPORTED, ids, pieces

import csp

SMALL = INPUTS / "jigsaw-small.txt"
WAYS = [*({"encoding": name} for name in ENCODINGS), {"solver": "search"}]


@pytest.mark.parametrize(
    ("rule", "total"),
    [
        ("not pin 6100 at 0,0", 6),
        ("not not pin 6100 at 0,0", 2),
        ("pin 6100 at 0,0 OR pin 6100 at 2,2", 4),
        ("not 6100 in row 0 or 6100 in column 0", 6),
        ("prefer inner 6100", 8),
    ],
)
def test_counts(small, rule, total):
    assert csp.count(small, rules=[rule]).total == total


@pytest.mark.parametrize("inner", ["wrap", "tolerance 1", "rim free", "most monsters"])
@pytest.mark.parametrize("outer", ["not {}", "corner 6100 or {}", "prefer {}"])
def test_what_is_no_condition_is_refused_inside(small, outer, inner):
    with pytest.raises(csp.InputError, match=f"'{inner}' is no condition"):
        csp.solve(small, rules=[outer.format(inner)])


@pytest.mark.parametrize(
    ("rule", "advice"),
    [
        ("not corne 6100", "did you mean 'not corner 6100'"),
        ("prefer corner 6101 weight 2", "did you mean 'prefer corner 6100 weight 2'"),
        ("inner 4391 or pin 6100 at 0,3", "did you mean 'inner 4391 or pin 6100 at 0,2'"),
        ("prefer corner 6100 weight 0", "a weight goes from 1"),
    ],
)
def test_advice_keeps_the_rest_of_the_line(small, rule, advice):
    with pytest.raises(csp.InputError, match=advice):
        csp.solve(small, rules=[rule])


def test_a_compound_rule_is_named_in_a_conflict(small):
    rules = ["corner 2616", "inner 6100 or not border 7636"]
    assert csp.solve(small, rules=rules).conflict == rules[1:]


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_the_heavier_preference_is_kept(small, way):
    rules = ["Prefer pin 6100 at 0,0", "prefer pin 6100 at 2,2 weight 2"]
    result = csp.solve(small, rules=rules, **way)
    assert ids(result.layout)[2][2] == 6100
    assert result.unmet == rules[:1]
    assert result.optimal is True
    assert result.check == "agrees"


def test_the_text_says_what_was_dropped(cli):
    out = cli("solve", SMALL, "--rule", "prefer inner 6100").out
    assert "Unmet preferences, proved best:\n  prefer inner 6100\n" in out


def test_best_refuses_a_second_objective(small):
    with pytest.raises(csp.InputError, match="cannot obey 'most monsters'"):
        csp.solve(small, best=True, rules=["most monsters"])


@pytest.mark.parametrize("way", WAYS, ids=str)
def test_the_most_monsters(way):
    puzzle = csp.read(REPORTED / "monsters-choose-3x6.txt")
    result = csp.solve(puzzle, size="3x6", rules=["most monsters"], **way)
    assert result.monsters == 3
    assert result.part2 == 46


def test_the_warning_about_another_layout_suggests_the_most_monsters(cli):
    assert "most monsters" in cli("solve", REPORTED / "monsters-choose-3x6.txt").err


def test_pieces_have_no_monsters():
    with pytest.raises(csp.InputError, match="no picture"):
        csp.solve(pieces("2x2").puzzle, rules=["most monsters"])


def test_an_export_has_the_goals_as_its_objective(cli, tmp_path):
    cli("export", SMALL, "-o", tmp_path / "m.txt", "--rule", "prefer pin 6100 at 0,0")
    assert "objective {" in (tmp_path / "m.txt").read_text()
