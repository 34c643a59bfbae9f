"""One file's job from flags to a report, whatever goes wrong, and the report's exit status."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

from csp.cli.console import complain, progress, say
from csp.cli.flags import Flags, options_from
from csp.errors import InputError
from csp.options import Options
from csp.reading import Puzzle, read_puzzle
from csp.result import AnyReport, Report
from csp.stopping import OUT_OF_TIME, Interrupted
from csp.text import from_file
from csp.watch import OutOfTime, Watch

EXIT_STATUS = {
    "solved": 0,
    "partial": 0,
    "infeasible": 1,
    "error": 2,
    "unknown": 3,
    "disagreement": 4,
    "interrupted": 130,
}


def attempt(
    kind: type[AnyReport],
    file: str,
    flags: Flags,
    work: Callable[[Puzzle, Options, Watch], AnyReport],
) -> AnyReport:
    failed = kind(file=file, status="error")
    try:
        watch = Watch(
            Options(time_limit=flags.get("time_limit"), best=flags.get("best", False)).seconds
        )
        with progress(file, watch, wanted=not flags.get("show_log")):
            watch.enter("read")
            with watch.enforced():
                options = options_from(flags)
                puzzle = read_puzzle(from_file(file), flags["sides"])
            failed = replace(failed, puzzle=puzzle.kind)
            watch.enter("prepare")
            return work(puzzle, options, watch)
    except InputError as error:
        return replace(failed, error=str(error))
    except MemoryError:
        return replace(failed, error=str(InputError("ran out of memory", file)))
    except OutOfTime:
        return replace(failed, status="unknown", reasons=[OUT_OF_TIME])
    except Interrupted as stop:
        return cast(AnyReport, stop.report)
    except KeyboardInterrupt:
        return replace(failed, status="interrupted")


def deliver(report: Report, as_json: bool, lines: Callable[[], list[str]]) -> int:
    """Print a report, its warnings and any error, and return its exit status."""
    for warning in report.warnings:
        place = "" if warning.startswith(f"{report.file}:") else f"{report.file}: "
        complain(f"warning: {place}{warning}")
    if report.error is not None:
        complain(report.error)
    if as_json:
        import json

        say([json.dumps(report.to_dict())])
    elif report.error is None:
        say(lines())
    return EXIT_STATUS[report.status]
