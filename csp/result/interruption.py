"""Run a job so that a timeout or Ctrl-C still gives the result so far.

A job is a generator of reports. Each report is the answer to give if the job stops before the next.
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


def last_of(reports: Generator[AnyReport], empty_report: AnyReport, watch: Watch) -> AnyReport:
    """Run a job until it ends or is stopped. Give its last report, or else `empty_report`."""
    latest = empty_report
    try:
        with closing(reports):
            for report in reports:
                latest = report
    except OutOfTime:
        latest = _stopped(latest, OUT_OF_TIME)
    except StuckError as error:
        latest = _stopped(latest, str(error))
    except KeyboardInterrupt:
        raise Interrupted(replace(latest, status="interrupted", stats=watch.stats())) from None
    new_warnings = [warning for warning in watch.warnings if warning not in latest.warnings]
    return replace(warned(latest, *new_warnings), stats=watch.stats())


def _stopped(report: AnyReport, why: str) -> AnyReport:
    """Record why the job stopped, unless the report already has a definite status."""
    return replace(report, reasons=[why]) if report.status == "unknown" else report
