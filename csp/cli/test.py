"""`csp test`."""

import json
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from tempfile import mkdtemp

import click

from csp.base.errors import plural
from csp.cli import flags as shared
from csp.cli.console import say
from csp.cli.files import write_whole
from csp.options import seconds


@click.command()
@click.argument("kind", type=click.Choice(["jigsaw", "fold"]))
@click.argument("command", metavar="-- COMMAND...", nargs=-1, required=True)
@click.option("--all", "every", is_flag=True, help="Also the cases that real inputs never are.")
@click.option("--part", type=click.Choice(["1", "2"]), help="Ask for that part alone.")
@click.option(
    "--time-limit", type=float, metavar="SECONDS", default=10.0, help="Default: 10 a case."
)
@shared.as_json
def test(
    kind: str,
    command: tuple[str, ...],
    every: bool,
    part: str | None,
    time_limit: float,
    as_json: bool,
) -> int:
    """Run your own program on cases built to find its bug.

    In COMMAND, {} stands for the input file; without it, the input is standard input. A part
    passes if its answer is a whole word of the output. A run may print up to 1 MiB.

    \b
    Examples:
      csp test jigsaw -- python day20.py {}
      csp test fold --all --part 1 -- ./day13
    """
    from csp.testing.assertion import checkpoint_lines, marker_for
    from csp.testing.catalogue import cases
    from csp.testing.programs import try_program

    chosen = [case for case in cases(kind) if case.fair or every]
    parts, folder, saved = [int(part)] if part else [1, 2], cache(_new_folder), list[Path]()
    for case in chosen:
        marker = marker_for(case)
        fault, slip = try_program(command, case, marker, parts, seconds(time_limit))
        row = {"case": case.name, "fair": case.fair, "passed": not fault}
        row |= {"expected": marker.checkpoints(), "hint": None}
        lines = [f"pass  {case.name}"]
        if fault:
            saved.append(folder() / f"{case.name}.txt")
            write_whole(str(saved[-1]), case.text.encode())
            purpose = f"the case is built to show this: {case.purpose}"
            row |= {"hint": slip or f"{fault}; {purpose}", "input": str(saved[-1])}
            details = [*checkpoint_lines(marker), f"likely slip: {slip}" if slip else purpose]
            lines = [f"FAIL  {case.name}: {fault}", *(f"      {line}" for line in details)]
        say([json.dumps(row)] if as_json else lines)
    if not as_json:
        say(_summary(len(chosen), saved))
    return 1 if saved else 0


def _new_folder() -> Path:
    return Path(mkdtemp(prefix="csp-test-"))


def _summary(cases: int, failing: list[Path]) -> Iterator[str]:
    yield f"{cases - len(failing)} of {plural(cases, 'case')} passed."
    if failing:
        yield f"The smallest failing input: {min(failing, key=lambda path: path.stat().st_size)}"
