"""A question of our own has a budget of work, and says "undecided" in one way."""

import pytest
from support import jigsaw

from csp.base.errors import InputError, LimitError, StuckError
from csp.base.grid import Size
from csp.base.watch import OutOfTime, Watch
from csp.jigsaw.problem import Problem
from csp.jigsaw.side_questions import Budget, Undecided, ask, has_layout
from csp.jobs.dispatch import side_solver


def test_undecided_cannot_be_taken_for_no():
    with pytest.raises(TypeError):
        bool(Undecided())


@pytest.mark.parametrize("stop", [OutOfTime(), StuckError(), LimitError("x"), InputError("x")])
def test_whatever_stops_a_question_leaves_it_undecided(stop):
    def question(watch):
        raise stop

    assert isinstance(ask(question, Budget("side"), Watch()), Undecided)


@pytest.mark.slow
@pytest.mark.parametrize("solver", ["search", "cpsat"])
def test_a_budget_ends_at_the_same_point_whatever_the_clock_says(solver, request):
    problem = Problem(jigsaw("7x7", tile_size=5, edges="repeated", seed=1).puzzle, Size(7, 7))

    def work_done():
        watch = Watch()
        answer = has_layout(side_solver(solver), problem, Budget("side", 0.9), watch)
        assert isinstance(answer, Undecided)
        watch.tick()  # the job itself goes on
        return watch.work_done

    first = work_done()
    request.getfixturevalue("steady_clock")
    assert 0.9 <= first == work_done() < 1.2


def test_a_question_within_a_question_cannot_outspend_it():
    def spends(watch):
        while True:
            watch.spend(1)
            watch.tick()

    job = Watch()
    ask(lambda outer: ask(spends, Budget("inner", 100), outer), Budget("outer", 3), job)
    assert job.work_done == 3
