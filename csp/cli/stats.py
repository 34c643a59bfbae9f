"""Format a report's `stats` dictionary as the lines that `--stats` prints."""

from collections.abc import Iterator
from typing import Any

from csp.result import Report
from csp.result.report import NOTHING_TO_DECIDE


def stats_lines(report: Report) -> Iterator[str]:
    stats = report.stats
    if "strategy" in stats:
        yield f"Strategy: {stats['strategy']}"
    if "census" in stats:
        yield _census_line(stats["census"])
    for topic in ("sheet", "graph", "model", "search"):
        if stats.get(topic):
            figures = ", ".join(f"{value:,} {name}" for name, value in stats[topic].items())
            yield f"{topic.title()}: {figures}"
    if stats.get("pruning"):
        left = ", ".join(f"{step} {count:,}" for step, count in stats["pruning"].items())
        what = "Edges" if report.encoding == "joins" else "Candidates"
        yield f"{what} left after pruning: {left}"
    if stats.get("nothing_to_decide"):
        yield f"Note: {NOTHING_TO_DECIDE}."
    if "seconds" in stats:
        phases = ", ".join(f"{phase} {spent:.3f}" for phase, spent in stats["seconds"].items())
        yield f"Seconds: {phases}"


def _census_line(census: dict[str, Any]) -> str:
    """Say how often each colour or edge value occurs; see `csp.jigsaw.census`."""
    if "colours" in census:
        counts = ", ".join(f"{colour}:{sides}" for colour, sides in census["colours"].items())
        return f"Sides of each colour: {counts}"
    return (
        "Census: {once} edge values once, {twice} twice, {more} more often; "
        "by their unmatched sides, {corner} corner, {border} border and {inner} inner tiles, "
        "{other} other"
    ).format_map(census)
