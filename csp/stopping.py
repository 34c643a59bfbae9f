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


def last_of(reports: Generator[AnyReport], blank: AnyReport, watch: Watch) -> AnyReport:
    """Run a job for as long as it can go, and give its last report; `blank` if it has none."""
    latest = blank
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
    news = [warning for warning in watch.warnings if warning not in latest.warnings]
    return replace(warned(latest, *news), stats=watch.stats())


def _stopped(report: AnyReport, why: str) -> AnyReport:
    """A report that has decided the puzzle needs no excuse."""
    return replace(report, reasons=[why]) if report.status == "unknown" else report
