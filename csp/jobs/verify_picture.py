"""Verify a player's joined picture, to tell a fault in the joining from one in the hunt."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from csp.base.errors import plural
from csp.base.grid import (
    AS_GIVEN,
    OPPOSITE,
    POSES,
    Cell,
    Layout,
    Picture,
    Pose,
    Size,
    covered,
    posed,
    size_of,
)
from csp.base.scenes import Sea
from csp.base.watch import Watch
from csp.jigsaw.answer import Answers
from csp.jigsaw.backtracking import fillings
from csp.jigsaw.monsters import Hunt, best_hunt, hunt, inside, joined
from csp.jigsaw.problem import Problem
from csp.jigsaw.side_questions import Undecided, answers_to
from csp.jigsaw.symmetry import image
from csp.jigsaw.tiles import Arrangement, Look
from csp.jigsaw.verifier import broken_seams, inspect
from csp.jobs import budgets
from csp.jobs.boards import choose_board
from csp.jobs.dispatch import at_most, side_solver
from csp.jobs.display import padded
from csp.jobs.patches import FEWEST_PIXELS, Nearest, marks_in, nearest_layout, patches_of
from csp.jobs.picture_faults import little_is_ours, picture_faults, size_faults
from csp.jobs.reporting import with_problem
from csp.jobs.request import Request
from csp.reading.picture_file import Printed
from csp.result import warned
from csp.result.verdicts import Verdict

LISTED_CELLS = 10_000  # in all the layouts that a picture is compared with; about half a second

_IN_THE_JOINING = "the bug comes before the hunt, in joining the tiles"
_IN_THE_MARKS = "the tiles lie rightly, so the bug is in the hunt, or in marking the monsters"
_IN_THE_PIXELS = "the tiles lie rightly, so look for what changes pixels, such as erasing monsters"
_CANNOT_TELL = "it is no layout's picture, but we could not tell where it differs"
_TO_TAKE_A_POSE = {
    Pose(1, False): "turn it a quarter turn clockwise",
    Pose(2, False): "turn it half round",
    Pose(3, False): "turn it a quarter turn anticlockwise",
    Pose(0, True): "flip it left to right",
    Pose(1, True): "flip it left to right, and then turn it a quarter turn clockwise",
    Pose(2, True): "flip it top to bottom",
    Pose(3, True): "flip it left to right, and then turn it a quarter turn anticlockwise",
}


def picture_verdict(request: Request, printed: Printed, template: Verdict, watch: Watch) -> Verdict:
    verdict = warned(replace(template, status="infeasible", subject="picture"), *printed.warnings)
    picture = [row.replace("O", "#") for row in printed.rows]
    breaks_a_rule = None
    for problem, layout, faults in _layouts_with_the_picture(request, picture, watch):
        found = replace(with_problem(verdict, problem), layout=layout, broken=[], mismatches=0)
        if not faults:
            found = replace(found, unmet=problem.unmet(layout))
            return _as_right(found, problem, picture, printed.rows, watch)
        if breaks_a_rule is None:
            breaks_a_rule = replace(found, faults=faults)
    if breaks_a_rule is not None:
        return breaks_a_rule
    return _as_wrong(verdict, request, picture, printed, watch)


# Whether it is some layout's picture. That needs no solve, so it holds for any layout at all.


def _layouts_with_the_picture(
    request: Request, picture: Picture, watch: Watch
) -> Iterator[tuple[Problem, Layout, list[str]]]:
    """Each layout that has the picture some way up, with its problem and the rules it breaks."""
    puzzle, named = request.puzzle, request.options.size
    inner = puzzle.tile_width - 2
    board = Size(len(picture) // inner, len(picture[0]) // inner)
    suits = sorted(board) == sorted(named) if named else board.area == len(puzzle.tiles)
    if not suits or size_of(picture) != (board.rows * inner, board.cols * inner):
        return
    boards = [named] if named else list(dict.fromkeys([board, board.turned]))
    boards = [each for each in boards if request.names_only_cells_of(each)] or boards
    problems = {each: request.problem_on(each) for each in boards}
    for layout in _showing(request.bare_problem_on(board), problems[boards[0]], picture, watch):
        for pose in POSES:  # the rules may hold only for the picture another way up
            turned = image(puzzle, layout, pose)
            if problem := problems.get(size_of(turned)):
                yield problem, turned, inspect(problem, turned).all_faults


def _showing(bare: Problem, ruled: Problem, picture: Picture, watch: Watch) -> Iterator[Layout]:
    """Backtrack over the looks that show each cell's patch. Usually there is just one."""
    looks_with = defaultdict(list)
    for look in watch.ticking(bare.puzzle.looks):
        looks_with[tuple(inside(bare.puzzle, look))].append(look)
    choices = {cell: looks_with[patch] for cell, patch in patches_of(picture, bare.board).items()}
    if not all(choices.values()):
        return

    def fitting(cell: Cell, laid: Arrangement, used: set[int]) -> list[Look]:
        looks = [look for look in choices[cell] if look.tile not in used and bare.fits_itself(look)]
        for side, beyond in bare.board.neighbours(cell, bare.wrap):
            if beyond in laid:
                label = laid[beyond].sides[OPPOSITE[side]]
                looks = [look for look in looks if not bare.fit.misfit(look.sides[side], label)]
        return list({ruled.twins.first(look): look for look in looks}.values())  # one of twins

    for laid in watch.ticking(fillings({}, list(choices), fitting)):
        if len(laid) == len(choices):
            yield bare.layout_of(laid)


def _some_layouts(problem: Problem, watch: Watch) -> tuple[list[Layout], bool]:
    """The layouts that a short search lists, and whether they are all that there are."""
    most = max(2, LISTED_CELLS // problem.board.area)

    def listing(own_watch: Watch) -> Answers:
        return at_most(most, side_solver("search").layouts(problem.without_goals(), own_watch))

    answers = list(answers_to(listing, budgets.OTHER_PICTURES.on(problem.board.area), watch))
    layouts = [each.layout for each in answers if not isinstance(each, Undecided)]
    return layouts, len(layouts) == len(answers)


# A right picture.


def _as_right(
    verdict: Verdict, problem: Problem, picture: Picture, marked: Picture, watch: Watch
) -> Verdict:
    found = best_hunt(picture, problem.monster)
    assert verdict.layout is not None
    layouts, are_all = _some_layouts(problem, watch)
    hunts = (best_hunt(joined(problem.puzzle, layout), problem.monster) for layout in layouts)
    most = max((len(each.sightings) for each in hunts), default=0)
    if most > len(found.sightings):
        hint = (
            f"it is rightly assembled, but the tiles fit together in another way too, which shows "
            f"{plural(most, 'monster')}; the puzzle means the picture with the most"
        )
    elif are_all:
        hint = "if your part 2 is wrong, the bug is in the hunt for monsters or in the final count"
    else:
        hint = (
            "if your part 2 is wrong, the bug is in the hunt for monsters, unless the tiles fit "
            "together in another way that shows more; we could not list every way"
        )
    as_printed = _as_printed(problem, verdict.layout, picture)
    return replace(
        verdict,
        status="solved",
        valid=True,
        monsters=len(found.sightings),
        sightings=found.sightings,
        hint=hint,
        about_monsters=tuple(_about_monsters(found, picture, marked, problem.monster)),
        scene=Sea(as_printed, [], picture, found.shape, found.sightings),
    )


def _as_printed(problem: Problem, layout: Layout, picture: Picture) -> Layout:
    images = (image(problem.puzzle, layout, pose) for pose in POSES)
    return next(each for each in images if joined(problem.puzzle, each) == picture)


def _about_monsters(
    found: Hunt, picture: Picture, marked: Picture, monster: Picture
) -> Iterator[str]:
    filled = "".join(picture).count("#")
    if not found.sightings:
        yield f"It shows no monster whichever way up it is, so part 2 counts all its {filled} #."
        return
    monsters = plural(len(found.sightings), "monster")
    corners = "The row and column of the top left of each, counted from 0"
    turn = found.pose.inverse()
    if turn == AS_GIVEN:
        yield f"It shows {monsters} as it lies, with no turn or flip."
        yield f"{corners}: {_places(found.sightings)}"
    else:
        [upright] = hunt(posed(picture, turn), monster, [AS_GIVEN])
        yield f"To see its {monsters}, {_TO_TAKE_A_POSE[turn]}."
        yield f"{corners}, once you have done so: {_places(upright.sightings)}"
        yield f"The top left of the same monsters as you printed it: {_places(found.sightings)}"
    yield f"It has {filled} #, of which {found.roughness} belong to no monster."

    marks = set(marks_in(marked))
    missed = [at for at in found.sightings if not covered(found.shape, [at]) <= marks]
    if marks and missed:
        yield f"Your O's miss {plural(len(missed), 'monster')}, as printed at: {_places(missed)}"
    if strays := sorted(marks - covered(found.shape, found.sightings)):
        yield f"{len(strays):,} of your O's are on no monster, the first at {_places(strays[:1])}."


def _places(places: list[Cell]) -> str:
    return " ".join(f"{row},{col}" for row, col in places)


# A wrong picture.


def _as_wrong(
    verdict: Verdict, request: Request, picture: Picture, printed: Printed, watch: Watch
) -> Verdict:
    problem = request.bare_problem_on(choose_board(request, watch, may_guess=True).board)
    request.problem_on(problem.board)  # which refuses a board or a rule that does not suit
    verdict = with_problem(verdict, problem)
    layouts, are_all = _some_layouts(problem, watch)
    # Tiny patches resemble some layout by chance, which says nothing unless we have seen them all.
    is_telling = are_all or (problem.puzzle.tile_width - 2) ** 2 >= FEWEST_PIXELS
    near = None
    if layouts and is_telling:
        near = nearest_layout(problem.puzzle, printed.rows, layouts, watch)
    if near and near.is_convincing():
        faults, marks = picture_faults(near), near.marks_on_water()
        hint = _IN_THE_JOINING if faults else _IN_THE_MARKS
        if faults and near.is_only_blotted():
            hint = _IN_THE_PIXELS
        if marks:
            faults.append(
                f"{len(marks):,} of your O's cover water, the first at {_places(marks[:1])}"
            )
        verdict = replace(verdict, scene=_scene(problem, near, picture))
    else:
        faults = size_faults(problem, picture, layouts)
        if faults and printed.doubt:
            raise printed.doubt
        hint = f"if it was made from this file, {_IN_THE_JOINING}"
        if near and (near.seen or not faults):
            faults.append(little_is_ours(near))
        elif are_all and not layouts:
            fault = (
                f"it is no layout's picture, and the tiles have none on the {problem.board} board"
            )
            return replace(verdict, faults=[fault])
    if near and not are_all:
        verdict = warned(verdict, "there may be other layouts, to which the picture is nearer")
    return replace(verdict, faults=faults or [_CANNOT_TELL], hint=hint)


def _scene(problem: Problem, near: Nearest, picture: Picture) -> Sea:
    """The player's own picture, with the ids of its tiles and the seams that are broken."""
    problem = replace(problem, board=near.board)
    layout, unknown = padded(problem, {cell: seen.laid for cell, seen in near.seen.items()})
    broken = broken_seams(problem, layout, unknown)
    return Sea(layout, broken, picture, [], [], unknown)
