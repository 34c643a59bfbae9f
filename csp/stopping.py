"""Run a job so that stopping it loses nothing.

A job is a generator. Each report it yields is the one to give if it were stopped right then.
"""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from csp.base.errors import StuckError
from csp.base.watch import OutOfTime, Watch
from csp.result import AnyReport, Report, warned

OUT_OF_TIME = "time ran out"


class Interrupted(KeyboardInterrupt):
    """Ctrl-C, carrying the best layout or the count so far."""

    def __init__(self, report: Report) -> None:
        super().__init__()
        self.report = report


def last_of(steps: Generator[AnyReport], report: AnyReport, watch: Watch) -> AnyReport:
    try:
        with closing(steps):
            for step in steps:
                report = step
    except (OutOfTime, StuckError) as stop:
        if report.status == "unknown":
            report = replace(report, reasons=[str(stop) or OUT_OF_TIME])
    except KeyboardInterrupt:
        raise Interrupted(replace(report, status="interrupted", stats=watch.stats())) from None
    return replace(warned(report, *watch.warnings), stats=watch.stats())
