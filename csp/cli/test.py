"""`csp test`."""

import signal
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any

import click

from csp.base.errors import plural
from csp.base.signals import STOPPING, handling
from csp.cli import flags as shared
from csp.cli.console import say, say_json
from csp.generate.catalogue import cases
from csp.marking.output import without_noise
from csp.options import seconds
from csp.testing.assertion import checkpoint_lines
from csp.testing.programs import Program
from csp.testing.trials import Outcome, Trial

_DEAF = (
    "it prints the same for every case, so it seems not to read our input; "
    "give --as NAME if it opens a fixed file, or {} in the command if it takes a path"
)


@click.command()
@click.argument("kind", type=click.Choice(["jigsaw", "fold"]))
@click.argument("command", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option("--all", "every", is_flag=True, help="Also the cases that real inputs never are.")
@click.option("--as", "name", metavar="NAME", help="The fixed file that your program opens.")
@click.option("--part", type=click.Choice(["1", "2"]), help="Ask for that part alone.")
@click.option("--time-limit", type=float, metavar="SECONDS", default=10, help="Default: 10 a case.")
@shared.as_json
def test(kind: str, command: tuple[str, ...], **flags: Any) -> int:
    """Run your own program on cases built to find its bug.

    In COMMAND, {} stands for the input file. Without it or --as, the input is standard input.

    \b
    Examples:
      csp test jigsaw -- python day20.py {}
      csp test fold --as input.txt --part 1 -- ./day13
    """
    parts, limit = [int(flags["part"])] if flags["part"] else [1, 2], seconds(flags["time_limit"])
    outcomes, folder = list[Outcome](), cache(lambda: Path(mkdtemp(prefix="csp-test-")))

    def saved(outcome: Outcome, name: str) -> str:
        (path := folder() / f"{name}.txt").write_bytes(outcome.text.encode())
        return str(path)

    fatal = [number for number in STOPPING if signal.getsignal(number) is signal.SIG_DFL]
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch, handling(fatal, _leave):
        trial = Trial(Program(command, flags["name"], limit, Path(scratch)), parts)
        for case in (case for case in cases(kind) if case.fair or flags["every"]):
            outcomes.append(trial.outcome(case))
            if not flags["as_json"]:
                say(_lines(outcomes, flags["every"]))
        failures = {each.case.name: saved(each, each.case.name) for each in outcomes if each.faults}
        runs = {(without_noise(each.run.output), *each.run.faults) for each in outcomes}
        is_deaf = len(runs) == 1 and bool(failures) and outcomes[0].run.may_be_deaf
        if flags["as_json"]:
            for each in outcomes:
                say_json(_row(each, trial.note, is_deaf, failures.get(each.case.name)))
            return 1 if failures else 0
        say([f"{len(outcomes) - len(failures)} of {plural(len(outcomes), 'case')} passed."])
        say(f"Note: {note}." for note in (trial.note, is_deaf and _DEAF) if note)
        if failures and not is_deaf:
            first = min(
                (x for x in outcomes if x.faults), key=lambda x: (not x.case.fair, not x.slips)
            )
            smallest = trial.smallest(first)
            say([f"The smallest failing input: {saved(smallest, 'smallest')}"])
            say(f"      {line}" for line in smallest.faults if smallest is not first)
    return 1 if failures else 0


def _lines(outcomes: list[Outcome], says_if_real: bool) -> list[str]:
    """About the last outcome."""
    last = outcomes[-1]
    if not last.faults:
        return [f"pass  {last.case.name}"]
    fault, *details = last.faults
    details += [] if last.run.faults else checkpoint_lines(last.marker)
    if says_if_real:
        is_real = last.case.fair or any(x.case.fair and x.slips & last.slips for x in outcomes)
        details.append(
            "a real input could show this" if is_real else "no real input is like this one"
        )
    return [f"FAIL  {last.case.name}: {fault}", *(f"      {line}" for line in details)]


def _row(outcome: Outcome, note: str | None, is_deaf: bool, path: str | None) -> dict[str, object]:
    case, faults = outcome.case, outcome.faults
    hint = "\n".join([_DEAF, *faults] if is_deaf else faults) if faults else None
    row = {"case": case.name, "fair": case.fair, "passed": not hint, "hint": hint, "note": note}
    return row | {"expected": outcome.marker.checkpoints()} | ({"input": path} if path else {})


def _leave(number: int, _: object) -> None:
    """The program is in a session of its own, so it ends only if we live to end it."""
    raise click.exceptions.Exit(128 + number)
