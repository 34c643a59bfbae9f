import pytest
from support import INPUTS, ids, jigsaw, pieces

import csp
from csp.base.watch import OutOfTime
from csp.extras.best import solve

DAMAGED = INPUTS / "jigsaw-damaged.txt"


def test_a_damaged_jigsaw_is_infeasible_and_then_mended(cli):
    exact, best = cli("solve", DAMAGED), cli("solve", DAMAGED, "--best", "--json")
    assert exact.status == 1
    assert "--best" in exact.out
    wanted = {"status": "partial", "mismatches": 3, "bound": 3, "check": "skipped", "part2": 491}
    assert wanted.items() <= best.json.items()
    assert best.status == 0
    assert "3 mismatched seams" in best.err
    assert [len(seam["pixels"]) for seam in best.json["broken"]] == [1, 1, 1]
    assert cli("solve", DAMAGED, "--best").out.count("differ at pixel") == 3


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_no_worse_than_the_planted_layout(seed):
    planted = jigsaw("12x12", damage=8, seed=seed)
    result = csp.solve(planted.puzzle, best=True)
    assert result.bound <= result.mismatches <= 8
    assert result.part1 == planted.part1
    assert result.part2 == planted.part2


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "damage", "seed"), [("8x8", 3, 2), ("3x5", 1, 16), ("3x5", 1, 902)]
)
def test_a_beam_takes_over_where_repeated_edges_mislead_the_graph(size, damage, seed):
    planted = jigsaw(size, tile_size=7, edges="repeated", damage=damage, seed=seed)
    assert csp.solve(planted.puzzle, best=True, size=size).mismatches <= damage


def test_a_sound_jigsaw_is_simply_solved(small):
    result = csp.solve(small, best=True)
    assert result.status == "solved"
    assert result.mismatches == 0
    assert result.bound == 0
    assert result.part2 == 135


@pytest.mark.slow
def test_rules_are_obeyed_at_a_cost(small, steady_clock):
    result = csp.solve(small, best=True, rules=["pin 4391 at 0,0"], time_limit=30)
    assert result.status == "partial"
    assert ids(result.layout)[0][0] == 4391


def test_own_constraints_are_obeyed():
    def constrain(model):
        model.cp.add(model.tile(0, 0) > model.tile(5, 5))
        model.cp.add(model.tile(0, 5) > model.tile(5, 0))

    result = csp.solve(csp.read(DAMAGED), best=True, constraints=constrain)
    layout = ids(result.layout)
    assert layout[0][0] > layout[5][5]
    assert layout[0][5] > layout[5][0]
    assert result.mismatches == 3


def test_rules_that_cannot_hold_at_all(small):
    rules = ["pin 4391 at 0,0", "corner 6100", "inner 4391"]
    assert csp.solve(small, best=True, rules=rules).conflict == [rules[0], rules[2]]


@pytest.mark.slow
def test_a_hard_board_keeps_its_rim_and_its_pins(steady_clock):
    planted = pieces("10x10", colours=12)
    rules = [f"pin {planted.layout[4][5].tile} at 4,5"]
    result = csp.solve(planted.puzzle, best=True, rules=rules, time_limit=2)
    verdict = csp.verify(planted.puzzle, result.layout, rules=rules)
    assert result.status == "partial"
    assert len(verdict.faults) == verdict.mismatches == result.mismatches < 30


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "damage", "seed"), [("2x9", 5, 212), ("2x12", 4, 3), ("3x6", 6, 22), ("1x14", 2, 3)]
)
def test_parts_that_damage_has_cut_apart_are_joined_where_they_nearly_fit(size, damage, seed):
    case = csp.generate.jigsaw(size=size, damage=damage, seed=seed)
    result = csp.solve(case.puzzle, best=True, size=size)
    assert [len(seam.pixels) for seam in result.broken] == [1] * damage
    assert (result.part1, result.part2) == (case.part1, case.part2)


@pytest.mark.slow
def test_pixels_that_are_not_proved_fewest_are_said_not_to_be():
    case = csp.generate.jigsaw(size="1x14", damage=2, seed=18)
    result = csp.solve(case.puzzle, best=True, size="1x14")
    is_proved = all(len(seam.pixels) == 1 for seam in result.broken)
    is_warned_of = any("fewer differing pixels" in each for each in result.warnings)
    assert is_warned_of != is_proved


def test_a_run_that_is_cut_short_says_that_its_pixels_are_not_proved_fewest(monkeypatch):
    def out_of_time(*_, **__):
        raise OutOfTime

    monkeypatch.setattr(solve, "_with_near_misses", out_of_time)
    case = csp.generate.jigsaw(size="1x14", damage=2, seed=18)
    result = csp.solve(case.puzzle, best=True, size="1x14")
    assert (result.mismatches, result.bound) == (2, 2)
    assert "fewer differing pixels" in result.warnings[-1]
