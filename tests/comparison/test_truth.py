"""`assert csp.compare(...)` is true just when all is right."""

from dataclasses import replace

import numpy as np
import pytest
from ortools.sat.python import cp_model
from support import INPUTS, REPORTED, jigsaw

import csp
from csp.jobs import boards

SMALL = csp.read(INPUTS / "jigsaw-small.txt")
AMBIGUOUS = csp.read(INPUTS / "jigsaw-ambiguous.txt")
DAMAGED = jigsaw("3x3", damage=1).puzzle


def returning(value):
    return lambda text: value


def verdicts(puzzle, **keywords):
    """For each layout that the tiles have: whether it passes, and whether its answers do."""
    found = []
    for layout in csp.count(puzzle, layouts=True).layouts:
        result = csp.solve(puzzle, pins=layout)
        values = [layout, (result.part1, result.part2)]
        runs = csp.compare(puzzle, ["cpsat", *map(returning, values)], ["joins"], **keywords)
        found.append((result, bool(runs[:2]), bool(runs[::2])))
    return found


@pytest.mark.slow
def test_a_layout_and_its_answers_lose_on_the_monsters_together():
    for result, by_layout, by_answers in verdicts(AMBIGUOUS, rules=["most monsters"]):
        assert by_layout == by_answers == (result.part2 == 117)


def on_top(model):
    model.require(model.row(6100) == 0)


@pytest.mark.slow
@pytest.mark.parametrize(
    "keywords",
    [
        {"rules": ["prefer 6100 in row 0"]},
        {"constraints": on_top},
        {"constraints": lambda model: model.prefer(model.row(6100) == 0)},
        {"constraints": lambda model: model.cp.minimize(model.row(6100))},
        {"constraints": lambda model: model.cp.maximize(-0.5 * model.row(6100))},
    ],
)
def test_a_layout_must_do_as_well_as_ours(keywords):
    for result, by_layout, by_answers in verdicts(SMALL, **keywords):
        assert by_layout == (6100 in [laid.tile for laid in result.layout[0]])
        assert by_answers  # every image has the same answers


@pytest.mark.parametrize("as_json", [False, True])
def test_a_result_needs_the_parts_of_its_layout(as_json):
    def passes(result):
        return bool(csp.compare(SMALL, [returning(result.to_dict() if as_json else result)]))

    right = csp.solve(SMALL)
    assert passes(right)
    assert not passes(replace(right, part2=right.part2 + 1))
    assert not passes(replace(right, part1=1))


def test_a_slice_is_a_comparison():
    runs = csp.compare(SMALL, ["greedy", "search", returning((1, 2))])
    assert [bool(each) for each in (runs[:], runs[1:], runs[:2], runs.copy(), runs + runs[:1])] == [
        *(False, False, True, False, False)
    ]


def test_a_variant_that_loses_every_layout_fails():
    variants = {"none": {"constraints": lambda model: model.row(6100) == 1}}
    runs = csp.compare(SMALL, variants=variants)
    assert not runs
    assert "with none: it has no layout, and the base has one" in repr(runs)
    assert [run.check for run in runs] == ["skipped", "skipped"]


def test_under_best_a_layout_must_be_as_good_as_ours():
    best = csp.solve(DAMAGED, best=True)
    assert csp.compare(
        DAMAGED, ["cpsat", returning(best.layout), returning(best)], ["joins"], best=True
    )
    worse = [best.layout[1], best.layout[0], best.layout[2]]
    assert "broken seams" in repr(csp.compare(DAMAGED, [returning(worse)], best=True))


@pytest.mark.parametrize("nothing", [None, csp.solve(DAMAGED)])
def test_a_function_may_find_no_layout(nothing):
    assert csp.compare(DAMAGED, ["search", returning(nothing)])
    assert not csp.compare(SMALL, ["search", returning(nothing)])


def test_a_layout_on_a_board_that_chance_fills_is_wrong():
    puzzle = csp.read(REPORTED / "damaged-2x4-fills-a-strip.txt")
    strip = csp.solve(puzzle, size="1x8")
    for value in (strip.layout, (strip.part1, strip.part2)):
        assert not csp.compare(puzzle, ["search", returning(value)])


@pytest.mark.parametrize("as_rows", [list, tuple, np.array, lambda rows: list(np.array(rows))])
def test_a_drawing_may_be_rows_of_booleans(as_rows):
    case = csp.generate.fold(text="HI")
    rows = [[pixel == "#" for pixel in row] for row in csp.solve(case.puzzle).picture]
    assert csp.compare(case, ["direct", returning((case.part1, as_rows(rows)))])
    assert not csp.compare(case, ["direct", returning((case.part1, as_rows(rows[1:])))])


@pytest.mark.parametrize("name", ["num_search_workers", "num_workers"])
@pytest.mark.parametrize("params", [{}, {"num_search_workers": 1}])
def test_the_lent_solver_takes_its_workers_and_its_log(name, params, capsys):
    def mine(text, solver):
        setattr(solver.parameters, name, 2)
        solver.parameters.log_search_progress = True
        assert solver.solve(cp_model.CpModel()) == cp_model.OPTIMAL
        return None, 135

    assert csp.compare(SMALL, ["greedy", mine], params=params)
    assert "Starting CP-SAT solver" in capsys.readouterr().out


def test_different_valid_answers_are_not_said_to_agree():
    runs = csp.compare(AMBIGUOUS, [returning((None, 117)), returning((None, 132))])
    assert runs
    assert repr(runs) == "<Comparison of 2 runs, which are all valid, but give different answers>"


HUGE = 10**5000


@pytest.mark.parametrize(
    "value", [HUGE, (HUGE, None), (None, -HUGE), (None, [HUGE]), [[HUGE] * 3] * 3], ids=range(5)
)
@pytest.mark.parametrize("puzzle", [SMALL, csp.generate.fold(text="HI")], ids=["jigsaw", "fold"])
def test_a_huge_number_is_just_wrong(puzzle, value):
    runs = csp.compare(puzzle, ["greedy", returning(value)])
    assert not runs
    assert "thousands of digits" in repr(runs)
    assert str(runs)
    assert runs[1].to_dict()


@pytest.mark.slow
def test_each_variant_has_one_row_over_unlike_puzzles():
    dense = jigsaw("9x9", tile_size=6, edges="repeated", seed=1)
    puzzles = [SMALL, csp.read(INPUTS / "pieces.txt"), dense]
    table = str(
        csp.compare(puzzles, variants={"own": {"constraints": lambda model: None}}, each=0.3)
    )
    rows, notes = table.split("\n\n")
    assert [row.split()[0] for row in rows.splitlines()] == ["variant", "base", "own"]
    assert notes.count("For equal terms") == 1


def test_a_limit_on_conflicts_leaves_one_line_a_row():
    puzzles = [SMALL, *[csp.read(INPUTS / "jigsaw-hard.txt")] * 2]
    variants = {"--without joins_form_blocks": {"without": "joins_form_blocks"}}
    runs = csp.compare(puzzles, variants=variants, params={"max_number_of_conflicts": 50})
    rows, notes = str(runs).split("\n\n")
    assert len(rows.splitlines()) == 3
    assert "2 runs stopped at the limit on conflicts" in notes


@pytest.mark.parametrize("is_a_case", [False, True])
def test_the_board_is_chosen_once_and_a_case_knows_it(is_a_case, monkeypatch):
    glanced, glance = [], boards.fills_at_a_glance
    monkeypatch.setattr(
        boards, "fills_at_a_glance", lambda *given: glanced.append(given) or glance(*given)
    )
    case = jigsaw("3x3")
    variants = {"own": {"constraints": lambda model: None}}
    runs = csp.compare(case if is_a_case else case.puzzle, variants=variants, seeds=2)
    assert len(glanced) == (0 if is_a_case else 1)
    assert [run.stats["seconds"].get("size") for run in runs] == [None] * 4


def test_a_folds_result_needs_its_picture():
    sheet = csp.read(INPUTS / "fold.txt")
    once = csp.solve(sheet, folds=1)
    assert not csp.compare(sheet, ["direct", returning(once)])
    for value in (once, (once.part1, once.picture)):
        assert csp.compare(sheet, ["direct", returning(value)], folds=1)


def test_a_board_that_was_passed_over_is_named():
    puzzle = csp.read(REPORTED / "damaged-2x4-fills-a-strip.txt")
    runs = csp.compare(puzzle, ["search", returning((8787909, None))])
    assert "the 2x4 board has no layout" in repr(runs)
    assert "give --size 1x8" in str(runs)


def test_a_function_that_a_variant_cannot_reach_is_said_to_be_left_out():
    variants = {"pinned": {"rules": ["pin 6100 at 0,0"]}}
    assert "not run in" in str(csp.compare(SMALL, [returning((None, 135))], variants=variants))
