"""Run a job so that stopping it loses nothing.

A job is a generator. Each report it yields is the one to give if it were stopped right then.
"""

from collections.abc import Generator
from contextlib import closing
from dataclasses import replace

from csp.errors import InputError, StuckError
from csp.result import AnyReport, Report, warned
from csp.watch import OutOfTime, Watch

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
    except InputError as error:
        if error.file is None and report.file is not None:
            raise type(error)(error.cause, report.file) from None
        raise
    return replace(warned(report, *watch.warnings), stats=watch.stats())
