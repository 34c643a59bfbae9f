"""Fold a sheet by one method, check it by the other, and report."""

from collections.abc import Collection, Generator, Iterator, Sequence
from dataclasses import replace
from functools import partial

from csp.base import limits
from csp.base.errors import InputError, plural
from csp.base.scenes import Dot, Paper, Stage
from csp.base.text import from_string
from csp.base.watch import Watch
from csp.fold import direct, letters, reference
from csp.fold.sheet import AXES, CreaseError, Fold, Folded, Sheet
from csp.options import Options
from csp.result import Result
from csp.stopping import last_of

SOLVERS = {"direct": direct.transform, "greedy": reference.strip_by_strip}
CHECKERS = {"direct": "greedy", "greedy": "direct"}


def solve(sheet: Sheet, options: Options, watch: Watch) -> Result:
    solver = "greedy" if options.solver == "greedy" else "direct"
    warnings = [*sheet.warnings, *_unused(options)]
    blank = Result(
        file=sheet.name, puzzle="fold", status="unknown", solver=solver, warnings=warnings
    )
    return last_of(_steps(blank, solver, sheet, options, watch), blank, watch)


def _steps(
    blank: Result, solver: str, sheet: Sheet, options: Options, watch: Watch
) -> Generator[Result]:
    folds = _chosen_folds(sheet, options)
    watch.figures["sheet"] = {"dots": len(sheet.dots), "folds": len(folds)}
    watch.figures["strategy"] = f"{solver}, because a fold leaves nothing to search for."
    watch.enter("solve")
    folded = _fold(solver, sheet, folds, watch)
    if folded is None:
        raise _crease_error(sheet, folds, watch)
    result = _answered(blank, sheet, folds, folded)
    if options.check:
        result = replace(result, checker=CHECKERS[solver])
        yield replace(result, check="stuck")
        watch.enter("check")
        if _fold(CHECKERS[solver], sheet, folds, watch) == folded:
            result = replace(result, check="agrees")
        else:
            reason = "the direct transform and the reference give different dots"
            result = replace(blank, status="disagreement", check="disagrees", reasons=[reason])
    yield result


def _fold(solver: str, sheet: Sheet, folds: Sequence[Fold], watch: Watch) -> Folded | None:
    try:
        with watch.enforced():
            return SOLVERS[solver](sheet.dots, folds, watch)
    except CreaseError:
        return None


def _chosen_folds(sheet: Sheet, options: Options) -> Sequence[Fold]:
    if options.rules or options.constraints or options.pins is not None:
        raise InputError("a fold takes no rules and no own constraints", sheet.name)
    if options.folds is not None and options.folds > len(sheet.folds):
        have = plural(len(sheet.folds), "fold")
        raise InputError(f"--folds {options.folds} is out of range: there are {have}", sheet.name)
    return sheet.folds[: options.folds]


def _unused(options: Options) -> list[str]:
    asked = {
        f"--solver {options.solver}": options.solver not in (None, *SOLVERS),
        "--size": options.size,
        "--pattern": options.pattern,
        "--best": options.best,
        "--start": options.start is not None,
        "tuning CP-SAT": options.tunes_cpsat,
    }
    return [f"{name} has no effect on a fold" for name, given in asked.items() if given]


def _answered(result: Result, sheet: Sheet, folds: Sequence[Fold], folded: Folded) -> Result:
    size = letters.extent(folded.dots)
    fits = size.area <= limits.PICTURE_PIXELS.most
    picture = letters.cropped(folded.dots) if fits else None
    too_large = (
        f"the picture is too large to draw: {plural(len(folded.dots), 'dot')} "
        f"on {size.cols:,} columns by {size.rows:,} rows"
    )
    return replace(
        result,
        status="solved",
        size=size,
        part1=folded.counts[0],
        part2=letters.read_letters(picture) if picture else None,
        picture=picture,
        dots=folded.counts,
        reasons=[] if fits else [too_large],
        warnings=result.warnings if fits else [*result.warnings, too_large],
        scene=Paper(folded.dots, picture, partial(_stages, sheet.dots, folds)),
    )


def _stages(dots: Collection[Dot], folds: Sequence[Fold]) -> Iterator[Stage]:
    dots = set(dots)
    for fold in folds:
        yield Stage(dots, fold)
        dots = direct.fold_once(dots, fold)
    yield Stage(dots, None)


def _crease_error(sheet: Sheet, folds: Sequence[Fold], watch: Watch) -> InputError:
    """Name the first dot on the first fold that has one."""
    text = sheet.text or from_string(str(sheet), None)
    numbers = [number for number, _ in text.numbered()]
    places = [[dot[axis] for dot in sheet.dots] for axis in (0, 1)]
    for k, fold in enumerate(watch.each(folds)):
        axis = AXES.index(fold.axis)
        if fold.at in places[axis]:
            line, fold_line = numbers[places[axis].index(fold.at)], numbers[len(sheet.dots) + k]
            cause = (
                f"dot {text.quote(line)} (line {line}) lands on the line of fold {k + 1}, "
                f"{text.quote(fold_line)} (line {fold_line})"
            )
            return InputError(cause, sheet.name or "<text>", line)
        places[axis] = [fold.at - abs(place - fold.at) for place in places[axis]]
    raise AssertionError("a solver reported a dot on a fold line, and there is none")
