"""No CP-SAT parameter may produce a false proof."""

import pytest
from ortools.sat.python import cp_model
from support import INPUTS, REPORTED, identical_tiles

import csp

FROZEN = {"fix_variables_to_their_hinted_value": True}

SMALL = INPUTS / "jigsaw-small.txt"


def weighted_ids(model):
    cells = enumerate(model.board.cells(), 1)
    model.cp.maximize(sum(weight * model.tile(*cell) for weight, cell in cells))


@pytest.mark.parametrize("gap", [{"absolute_gap_limit": 1e9}, {"relative_gap_limit": 9.0}])
def test_a_gap_limit_is_no_proof(small, gap):
    result = csp.solve(small, constraints=weighted_ids, prune=False, params=gap)
    assert any("not proved optimal" in warning for warning in result.warnings)


@pytest.mark.parametrize(
    "params",
    [
        {"keep_all_feasible_solutions_in_presolve": False, "symmetry_level": 2},
        {"enumerate_all_solutions": False},
        {"num_workers": 2},
        {"num_search_workers": 2},
        FROZEN,
    ],
)
def test_a_count_refuses_by_name_what_would_lose_layouts(params):
    count = csp.count(csp.parse(identical_tiles(2)), params=params, encoding="onehot")
    assert count.total == 2 * 4 * 4
    assert next(iter(params)) in count.warnings[0]


def test_frozen_hints_do_not_freeze_best():
    puzzle = csp.read(REPORTED / "frozen-hints.txt")
    result = csp.solve(puzzle, best=True, rules=["rim free", "no turns"], params=FROZEN)
    assert result.mismatches == 4


def test_a_frozen_wrong_hint_is_no_proof(small):
    model = csp.Model(small, params=FROZEN)
    model.cp.add_hint(model.at(4391, 0, 0), True)
    assert model.solve().status == "unknown"


def test_a_users_hint_does_not_break_best():
    def hinted(model):
        for cell in model.board.cells():
            for literal in model.literals(cell).values():
                model.cp.add_hint(literal, False)

    result = csp.solve(csp.read(INPUTS / "jigsaw-damaged.txt"), best=True, constraints=hinted)
    assert result.mismatches == 3


@pytest.mark.parametrize("name", ["debug_crash_on_bad_hint", "output_lrat_proof"])
def test_a_parameter_that_crashes_or_writes_files_is_refused(small, name):
    with pytest.raises(csp.InputError, match=name):
        csp.solve(small, params={name: True})


@pytest.mark.parametrize("factor", [3, 7, 49, 1001])
def test_an_integer_objective_is_whole(small, factor):
    model = csp.Model(small)
    model.cp.maximize(factor * model.tile(0, 0) + 1)
    assert model.solve().objective == factor * 6100 + 1


def test_ortools_own_enum_values(small):
    lines = []
    csp.solve(small, params={"search_branching": cp_model.PORTFOLIO_SEARCH}, log=lines.append)
    assert "search_branching: PORTFOLIO_SEARCH" in "\n".join(lines)


def test_parameters_reach_cpsat(cli):
    run = cli("solve", SMALL, "--no-prune", "--param", "max_time_in_seconds=0", "--no-check")
    assert run.status == 3
    assert "did you mean 'random_seed'" in cli("solve", SMALL, "--param", "random_sed=1").err
    assert "is no value" in cli("solve", SMALL, "--param", "random_seed=x").err


def test_the_log_goes_to_standard_error(cli):
    run = cli("solve", SMALL, "--log", "--json")
    assert "CP-SAT solver" in run.err
    assert run.json["status"] == "solved"


def test_a_rejected_model_gets_the_whole_reason(small):
    model = csp.Model(small)
    task = model.cp.new_fixed_size_interval_var(model.row(6100), 1, "task")
    model.cp.add_cumulative([task], [model.row(3356) - 1], 2)
    with pytest.raises(csp.InputError, match=r"Demand must be positive in constraint: cumulative$"):
        model.solve()
