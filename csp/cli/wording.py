"""Reports as lines of plain text."""

from collections.abc import Iterable, Iterator
from typing import Any

from csp.base.errors import plural
from csp.base.grid import by_cell
from csp.base.scenes import Mosaic
from csp.cli.console import screen_width, table
from csp.result import Count, Possible, Report, Result, Verdict

NOTHING_TO_DECIDE = "pruning left CP-SAT nothing to decide"
_RULES_SHOWN = 6
_CHECKS = {
    "agrees": "{} agrees",
    "other-layout": "{} finds another valid layout",
    "stuck": "the layout is verified; {} could not finish",
    "skipped": "skipped",
    "disagrees": "FAILED",
}


def result_lines(result: Result, all_folds: bool = True) -> Iterator[str]:
    if result.part1 is not None and result.status != "disagreement":
        yield from (
            _fold_lines(result, all_folds) if result.puzzle == "fold" else _layout_lines(result)
        )
    yield from outcome_lines(result)
    if result.solver:
        yield from _setting_lines(result)
        if (result.status, result.check) != ("infeasible", "stuck"):  # a proof needs no second
            yield f"Check: {_CHECKS[result.check].format(result.checker)}"
    yield from mine_lines(result)


def mine_lines(result: Result) -> Iterator[str]:
    return (f"Your answer: {remark}." for remark in result.remarks)


def count_lines(count: Count) -> Iterator[str]:
    if count.solver and count.status != "disagreement" and not count.cause:
        more = "" if count.complete else "at least "
        yield f"Total: {more}{count.total}"
        yield f"Distinct: {more}{count.distinct}"
        if count.essential != count.distinct:
            yield f"Essential: {more}{count.essential}, if identical tiles are not told apart"
        yield f"Complete: {'yes' if count.complete else 'no, the count is incomplete'}"
    yield from outcome_lines(count)
    if count.solver:
        yield from _setting_lines(count)


def possible_lines(report: Possible) -> Iterator[str]:
    if report.tiles and report.status not in ("infeasible", "disagreement"):
        yield from table([[_cell(tiles, report.complete) for tiles in row] for row in report.tiles])
        cells = by_cell(report.tiles)
        unforced = {cell: ids for cell, ids in cells.items() if len(ids) > 1 or not report.complete}
        if report.complete:
            yield f"Forced: {len(cells) - len(unforced):,} of {plural(len(cells), 'cell')}"
        for (row, col), ids in unforced.items():
            yield f"  {row},{col}: {' '.join(map(str, ids))}{'' if report.complete else ' ...'}"
    if report.hint:
        yield f"Hint: {report.hint}"
    yield from outcome_lines(report)
    if report.solver:
        yield from _setting_lines(report)


def _cell(tiles: list[int], is_complete: bool) -> str:
    """The tile that is forced, or how many can lie there."""
    if not is_complete:
        return f"({len(tiles)}+)"
    return str(tiles[0]) if len(tiles) == 1 else f"({len(tiles)})"


def verdict_lines(verdict: Verdict) -> Iterator[str]:
    if verdict.valid:
        yield "The layout is valid."
        yield from (f"Unmet: {preference}" for preference in verdict.unmet or ())
    elif verdict.faults:
        yield f"The layout has {plural(len(verdict.faults), 'fault')}:"
        yield from _indented(verdict.faults)
    else:
        yield from outcome_lines(verdict)


def outcome_lines(report: Report) -> Iterator[str]:
    """Why there is no answer, or why it is incomplete."""
    if report.status == "infeasible":
        if report.cause:
            yield f"{report.cause[0].upper()}{report.cause[1:]}."
        yield f"No layout exists on the {_size(report)} board."
        if report.conflict:
            these = (
                "This rule cannot hold"
                if len(report.conflict) == 1
                else "These cannot hold together"
            )
            yield f"{these}, given the default rules:" if report.default_rules else f"{these}:"
            yield from _indented(report.conflict)
    elif report.status == "interrupted":
        yield "Interrupted: this result is incomplete."
    elif report.status in ("unknown", "disagreement"):
        yield "Undecided:" if report.status == "unknown" else "The solvers disagree:"
    else:
        return
    yield from (f"  - {reason}" for reason in report.reasons if reason != report.cause)


def second_answer(result: Result) -> list[str]:
    """Part 2; where a fold's letters cannot be read, its picture or an account of it."""
    return [str(result.part2)] if result.part2 is not None else result.picture or result.reasons


def stats_lines(report: Report) -> Iterator[str]:
    stats = report.stats
    if "strategy" in stats:
        yield f"Strategy: {stats['strategy']}"
    if "once" in (census := stats.get("census", {})):
        yield (
            "Census: {once} edge values once, {twice} twice, {more} more often; "
            "{corner} corner, {border} border and {inner} inner tiles, {other} other"
        ).format_map(census)
    elif census:
        yield f"Sides of each colour: {', '.join(f'{k}:{n}' for k, n in census['colours'].items())}"
    for name in ("sheet", "graph", "model", "search"):
        if stats.get(name):
            yield f"{name.title()}: {_figures(stats[name])}"
    if stats.get("pruning"):
        left = ", ".join(f"{step} {count:,}" for step, count in stats["pruning"].items())
        what = "Edges" if report.encoding == "joins" else "Candidates"
        yield f"{what} left after pruning: {left}"
    if stats.get("nothing_to_decide"):
        yield f"Note: {NOTHING_TO_DECIDE}."
    if "seconds" in stats:
        yield f"Seconds: {', '.join(f'{phase} {s:.3f}' for phase, s in stats['seconds'].items())}"


def _fold_lines(result: Result, all_folds: bool) -> Iterator[str]:
    yield f"Part 1: {result.part1}"
    picture, unread = result.picture or [], "the picture below"
    is_the_answer = all_folds and result.part2 is None
    if not picture:
        unread = "; ".join(result.reasons)
    elif len(picture[0]) > screen_width() and not is_the_answer:
        picture, unread = [], f"a picture {len(picture[0]):,} wide, which --part 2 prints"
    yield f"Part 2: {result.part2 or unread}"
    yield from picture
    yield f"Dots after each fold: {' '.join(map(str, result.dots or ()))}"


def _layout_lines(result: Result) -> Iterator[str]:
    yield f"Part 1: {result.part1}"
    if result.part2 is not None:
        yield f"Part 2: {result.part2}"
    yield f"Corners: {' '.join(map(str, result.corners or ()))}"
    if result.sightings is not None:
        yield f"Monsters: {result.monsters}, in a picture with {result.filled} #"
    yield from _goal_lines(result)
    if isinstance(result.scene, Mosaic):
        seams = result.scene.seams
        yield f"Score: {seams - (result.mismatches or 0):,} of {plural(seams, 'seam')} matched"
    if result.mismatches:
        proof = (
            "the fewest possible"
            if result.bound == result.mismatches
            else f"not proved fewest (lower bound {result.bound})"
        )
        yield f"Mismatched seams: {result.mismatches}, {proof}"
        yield from _indented(map(str, result.broken or ()))
    if result.link:
        yield f"Link: {result.link}"


def _goal_lines(result: Result) -> Iterator[str]:
    proof = "proved best" if result.optimal else "not proved best"
    if result.unmet:
        yield f"Unmet preferences, {proof}:"
        yield from _indented(result.unmet)
    elif result.unmet is not None:
        yield "Every preference is kept."
    elif result.merit:
        yield f"Most monsters: {proof}"
    if result.objective is not None:
        bound = result.objective_bound
        gap = ""
        if bound is not None and not result.optimal:
            gap = f", {proof} (bound {bound:.15g}, gap {abs(bound - result.objective):.15g})"
        yield f"Objective: {result.objective:.15g}{gap}"


def _setting_lines(report: Report) -> Iterator[str]:
    for title, rules in (("Default rules", report.default_rules), ("Rules", report.rules)):
        if rules:
            more = f"; and {len(rules) - _RULES_SHOWN:,} more" if rules[_RULES_SHOWN:] else ""
            yield f"{title}: {'; '.join(rules[:_RULES_SHOWN])}{more}"
    encoding = f" ({report.encoding})" if report.encoding and "cpsat" in str(report.solver) else ""
    board = f", on the {_size(report)} board" if report.size and report.puzzle != "fold" else ""
    yield f"Solver: {report.solver}{encoding}{board}"


def _size(report: Report) -> str:
    return "x".join(map(str, report.size or ()))


def _figures(figures: dict[str, Any]) -> str:
    return ", ".join(f"{value:,} {name}" for name, value in figures.items())


def _indented(lines: Iterable[str]) -> Iterator[str]:
    return (f"  {line}" for line in lines)
