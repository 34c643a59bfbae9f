"""The model on the graph's edges."""

import pytest
from support import jigsaw, torus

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


@pytest.mark.slow
@pytest.mark.parametrize(
    "planted", [jigsaw("12x12", edges="repeated"), jigsaw("41x41")], ids=["dense", "huge"]
)
def test_the_cell_model_is_the_default_where_it_is_quicker(planted):
    assert csp.solve(planted.puzzle, solver="cpsat", check=False).encoding == "onehot"


@pytest.mark.slow
def test_a_torus():
    result = csp.solve(csp.parse(torus(12)), rules=["wrap"], solver="cpsat", check=False)
    assert result.encoding == "joins"
    assert result.unique is False


def test_a_small_board_out_of_many_tiles():
    count = csp.count(jigsaw("6x6").puzzle, size="3x4", solver="cpsat")
    assert count.encoding == "joins"
    assert count.distinct == 2 * 4 * 3


@pytest.mark.slow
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
