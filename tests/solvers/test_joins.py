"""The model on the graph's edges, and the pruning that can be seen and switched."""

import pytest
from support import INPUTS, jigsaw, torus

import csp
from csp.cpsat import joins


def test_it_is_the_default_for_an_ordinary_jigsaw(real):
    result = csp.solve(real)
    assert result.encoding == "joins"
    assert result.unique is True
    assert "nothing_to_decide" not in result.stats


def test_without_its_seam_constraints_the_default_solve_goes_wrong(real, monkeypatch):
    others = [each for each in joins.CONSTRAINTS if each is not joins.joined_tiles_meet]
    monkeypatch.setattr(joins, "CONSTRAINTS", others)
    result = csp.solve(real)
    assert result.status == "disagreement"
    assert "broken seam" in result.reasons[1]


@pytest.mark.parametrize(
    "planted", [jigsaw("12x12", edges="repeated"), jigsaw("41x41")], ids=["dense", "huge"]
)
def test_the_cell_model_is_the_default_where_it_is_quicker(planted):
    assert csp.solve(planted.puzzle, check=False).encoding == "onehot"


def test_a_torus():
    result = csp.solve(csp.parse(torus(12)), rules=["wrap"], check=False)
    assert result.encoding == "joins"
    assert result.unique is False


def test_a_small_board_out_of_many_tiles():
    count = csp.count(jigsaw("6x6").puzzle, size="3x4", solver="cpsat")
    assert count.encoding == "joins"
    assert count.distinct == 2 * 4 * 3


@pytest.mark.parametrize("solver", ["cpsat", "search"])
def test_every_tile_pinned(solver):
    planted = jigsaw("16x16")
    rows = enumerate(planted.layout)
    pins = [f"pin {each.tile} at {r},{c}" for r, row in rows for c, each in enumerate(row)]
    result = csp.solve(planted.puzzle, rules=pins, solver=solver)
    assert result.layout == planted.layout
    assert result.check == "agrees"


def test_a_member_of_the_cell_model_is_refused_by_name(small):
    with pytest.raises(csp.InputError, match=r"joins has no model\.literals"):
        csp.Model(small, encoding="joins").literals((0, 0))


def test_what_each_step_leaves(small):
    left = csp.solve(small, encoding="onehot", rules=["pin 6100 at 0,0"]).stats["pruning"]
    assert left == {"corner": 72, "blocks": 72, "rules": 60, "anchor": 60, "arcs": 18}


def test_steps_by_name(cli):
    run = cli("solve", INPUTS / "jigsaw-small.txt", "--prune", "arcs,anchor", "--json")
    assert list(run.json["stats"]["pruning"]) == ["anchor", "arcs"]
    run = cli("solve", INPUTS / "jigsaw-small.txt", "--prune", "arc")
    assert "choose from corner, blocks, rules, anchor, arcs" in run.err


def test_a_step_that_joins_lacks_is_named(small):
    result = csp.solve(small, encoding="joins", prune=["arcs"])
    assert result.warnings == ["joins has no pruning step arcs"]


@pytest.mark.parametrize("command", ["solve --stats --encoding onehot", "compare"])
def test_it_is_said_when_pruning_leaves_nothing_to_decide(cli, command):
    assert "nothing to decide" in cli(*command.split(), INPUTS / "jigsaw-small.txt").out


def test_an_own_encoding_with_nothing_to_decide_gets_a_warning(small):
    class Idle(csp.Encoding):
        def match(self, model):
            pass

    pin = "pin 6100 at 0,0 turns 0 unflipped"
    assert "prune=False" in csp.solve(small, encoding=Idle(), rules=[pin]).warnings[0]
