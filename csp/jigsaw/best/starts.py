"""Ways to a first good arrangement that obeys the rules."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from csp.errors import LimitError, StuckError
from csp.jigsaw.answer import Answer, Solver, first_answer
from csp.jigsaw.best import regions
from csp.jigsaw.best.assembly import assemble
from csp.jigsaw.best.beam import beam_search
from csp.jigsaw.best.quest import Quest
from csp.jigsaw.best.score import Arrangement, lower_bound, score, sore_cells
from csp.jigsaw.cpsat.candidates import Adjacency
from csp.jigsaw.problem import Problem
from csp.jigsaw.symmetry import image
from csp.watch import OutOfTime, Watch

MOST_OPTIMISED = 24  # cells; more than that are left to the neighbourhoods
EXACT_SHARE = 0.15  # of the time that is left


def assembled_mismatches(problem: Problem, watch: Watch) -> int:
    try:
        blocks = Adjacency(problem, watch).blocks
    except LimitError:
        blocks = None
    layout, _ = assemble(problem, blocks or [], watch)
    return score(problem, problem.puzzle.arranged(layout)).mismatches


def from_graph(quest: Quest) -> Iterator[Answer]:
    problem, watch = quest.problem, quest.watch
    try:
        blocks = quest.cpsat.adjacency(problem.under(()), watch).blocks
    except LimitError:
        blocks = None
    quest.bound = lower_bound(problem, blocks)
    watch.enter("assemble")
    layout, guessed = assemble(problem, blocks or [], watch)
    # Rules may hold for some turns and flips of the board and not for others.
    symmetric = problem.symmetries == problem.board.symmetries
    poses = problem.board.symmetries[: 1 if symmetric else None]
    starts = [problem.puzzle.arranged(image(problem.puzzle, layout, pose)) for pose in poses]
    starts.sort(key=lambda start: len(regions.against_rules(problem, start)))
    if (start := next(filter(quest.is_lawful, starts), None)) is None:
        yield from repaired(quest, starts[0], "cpsat")
        return
    yield from quest.offer(start, "graph")
    free = {cell for cell, look in start.items() if look.tile in guessed}
    free |= sore_cells(problem, start)
    yield from quest.laid_again(start, set(sorted(free)[:MOST_OPTIMISED]), "cpsat")


def from_beam(quest: Quest, width: int) -> Iterator[Answer]:
    problem, watch, layout = quest.problem, quest.watch, None
    quest.bound = max(quest.bound, lower_bound(problem, None))
    watch.enter("beam")
    with suppress(LimitError):
        layout = beam_search(quest.planner, width, quest.random.getrandbits(32), watch)
    if layout is None and not quest.laid:
        layout, _ = assemble(problem, [], watch)
    start = problem.puzzle.arranged(layout) if layout else quest.laid
    if score(problem, start) >= quest.score:
        return
    if quest.is_lawful(start):
        yield from quest.offer(start, "beam")
    else:
        yield from repaired(quest, start, "beam+cpsat")


def from_exact(quest: Quest, solver: Solver) -> Iterator[Answer]:
    """Try for a while for no mismatch at all. A proof that it cannot be raises the bound."""
    problem = replace(quest.problem, match_seams=True)
    watch = quest.watch.aside("exact", EXACT_SHARE * quest.watch.remaining)
    with suppress(OutOfTime, StuckError, LimitError):
        if answer := first_answer(solver, problem, watch):
            yield from quest.offer(problem.puzzle.arranged(answer.layout), answer.solver)
        else:
            quest.bound = 1
            yield quest.answer()


def repaired(quest: Quest, start: Arrangement, solver: str) -> Iterator[Answer]:
    """Free ever more of a start until the rules can hold. Failing on all cells is a proof."""
    if quest.planner.is_hopeless():
        return
    free = regions.against_rules(quest.problem, start)
    while (lawful := quest.made_lawful(start, free)) is None:
        if len(free) == len(start):
            return
        free = regions.widened(quest.problem, free, quest.random)
    yield from quest.offer(lawful, solver)
    if len(free) <= MOST_OPTIMISED:
        yield from quest.laid_again(lawful, free, solver)
