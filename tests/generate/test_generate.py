"""Generators, from Python and from the command line."""

import json

import pytest
from support import jigsaw

import csp


@pytest.mark.parametrize("kind", ["jigsaw", "fold", "pieces"])
def test_the_command_is_a_skin_on_the_generator(cli, kind):
    case = getattr(csp.generate, kind)(seed=3)
    assert cli("generate", kind, "--seed", 3).out == case.text
    assert cli("generate", kind, "--seed", 3, "--json").json == json.loads(
        json.dumps(case.to_dict())
    )
    assert csp.parse(case.text) == case.puzzle


@pytest.mark.slow
@pytest.mark.parametrize("size", ["1x4", "3x3", "3x5", "6x6"])
@pytest.mark.parametrize("seed", range(3))
def test_of_an_ambiguous_jigsaws_layouts_the_planted_one_has_most_monsters(size, seed):
    case = jigsaw(size, ambiguous=True, seed=seed)
    assert csp.count(case.puzzle).distinct > 1
    assert csp.count(case.puzzle, rules=[f"monsters at least {case.monsters}"]).distinct == 1
    result = csp.solve(case.puzzle, rules=["most monsters"])
    assert result.part1 == case.part1
    assert result.part2 == case.part2
