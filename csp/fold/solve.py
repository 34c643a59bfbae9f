"""Solve a fold puzzle: fold the sheet with one solver, cross-check with the other, and report."""

from collections.abc import Collection, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial

from csp.base import limits
from csp.base.errors import InputError, plural
from csp.base.scenes import Dot, Paper, Stage
from csp.base.watch import Watch
from csp.fold import direct, letters, reference
from csp.fold.sheet import CreaseError, Fold, Folded, Sheet, crease_error
from csp.options import Options
from csp.result import Result
from csp.result.interruption import last_of

# The reference solver is called "greedy" in `--solver`, to match the jigsaw's reference solver.
SOLVERS = {"direct": direct.transform, "greedy": reference.strip_by_strip}
CHECKERS = {"direct": "greedy", "greedy": "direct"}  # which solver cross-checks which


def solve(sheet: Sheet, options: Options, watch: Watch) -> Result:
    """Give the result of folding a sheet, or as much of it as is known when time runs out."""
    solver = "greedy" if options.solver == "greedy" else "direct"
    warnings = list(sheet.warnings)
    for option in _options_for_jigsaws(options):
        warnings.append(f"{option} has no effect on a fold")
    unsolved = Result(
        file=sheet.name,
        puzzle="fold",
        status="unknown",
        solver=solver,
        warnings=warnings,
        is_partly_folded=options.folds is not None,
    )
    return last_of(_reports(unsolved, solver, sheet, options, watch), unsolved, watch)


def _options_for_jigsaws(options: Options) -> list[str]:
    """Name the options that were given, but mean something only for a jigsaw."""
    names = []
    if options.solver is not None and options.solver not in SOLVERS:
        names.append(f"--solver {options.solver}")
    if options.size:
        names.append("--size")
    if options.pattern:
        names.append("--pattern")
    if options.best:
        names.append("--best")
    if options.start is not None:
        names.append("--start")
    if options.tunes_cpsat:
        names.append("tuning CP-SAT")
    return names


def _reports(
    unsolved: Result, solver: str, sheet: Sheet, options: Options, watch: Watch
) -> Generator[Result]:
    """Fold and then cross-check, yielding ever more complete results.

    If the job is stopped, `last_of` returns the result that was yielded last.
    """
    refuse_rules(sheet, options)
    folds = _chosen_folds(sheet, options)
    watch.figures["sheet"] = {"dots": len(sheet.dots), "folds": len(folds)}
    watch.figures["strategy"] = f"{solver}, because a fold leaves nothing to search for."

    watch.enter("solve")
    folded = _fold(solver, sheet, folds, watch)
    if folded is None:
        raise crease_error(sheet, folds, watch)
    result = _answered(unsolved, sheet, folds, folded)
    if not options.runs_a_checker:
        yield result
        return

    checker = CHECKERS[solver]
    yield replace(result, checker=checker, check="stuck")  # in case the check runs out of time
    watch.enter("check")
    disputed = replace(unsolved, status="disagreement", check="disagrees", checker=checker)
    word = None if result.part2 is None else str(result.part2)
    if _fold(checker, sheet, folds, watch) != folded:
        yield replace(disputed, reasons=["the direct transform and the reference give other dots"])
    elif not reference.shows(folded.dots, result.picture, word):
        yield replace(disputed, reasons=["the picture or its letters are not what the dots show"])
    else:
        yield replace(result, checker=checker, check="agrees")


def refuse_rules(sheet: Sheet, options: Options) -> None:
    has_rules = bool(options.rules) or bool(options.pins)  # pins are rules too
    if has_rules or options.constraints:
        raise InputError("a fold takes no rules and no own constraints", sheet.name)


def _chosen_folds(sheet: Sheet, options: Options) -> Sequence[Fold]:
    """Give the sheet's folds: all of them, or under `--folds N` the first N."""
    if options.folds is None:
        return sheet.folds
    if options.folds > len(sheet.folds):
        have = plural(len(sheet.folds), "fold")
        raise InputError(f"--folds {options.folds} is out of range: there are {have}", sheet.name)
    return sheet.folds[: options.folds]


def _fold(solver: str, sheet: Sheet, folds: Sequence[Fold], watch: Watch) -> Folded | None:
    """Run one solver. None means that a dot lies on the line of a fold."""
    try:
        with watch.enforced():
            return SOLVERS[solver](sheet.dots, folds, watch)
    except CreaseError:
        return None


def _answered(unsolved: Result, sheet: Sheet, folds: Sequence[Fold], folded: Folded) -> Result:
    """Fill in the answers. A picture over the size limit is replaced by a warning."""
    size = letters.extent(folded.dots)
    dots_after_fold = folded.counts
    result = replace(
        unsolved, status="solved", size=size, part1=dots_after_fold[0], dots=dots_after_fold
    )
    stages = partial(_stages, sheet.dots, folds)
    if size.area > limits.PICTURE_PIXELS.most:
        too_large = (
            f"the picture is too large to draw: {plural(len(folded.dots), 'dot')} "
            f"on {size.cols:,} columns by {size.rows:,} rows"
        )
        warnings = [*result.warnings, too_large]
        scene = Paper(folded.dots, None, stages)
        return replace(result, reasons=[too_large], warnings=warnings, scene=scene)
    picture = letters.cropped(folded.dots)
    scene = Paper(folded.dots, picture, stages)
    return replace(result, part2=letters.read_letters(picture), picture=picture, scene=scene)


def _stages(dots: Collection[Dot], folds: Sequence[Fold]) -> Iterator[Stage]:
    """Yield the sheet before each fold and after the last, for an animation."""
    dots = set(dots)
    for fold in folds:
        yield Stage(dots, fold)
        dots = direct.fold_once(dots, fold)
    yield Stage(dots, None)
