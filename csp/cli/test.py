"""`csp test`."""

import json
from pathlib import Path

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
    from tempfile import mkdtemp

    from csp.testing.assertion import checkpoint_lines, marker_for
    from csp.testing.catalogue import cases
    from csp.testing.programs import try_program

    chosen = [case for case in cases(kind) if case.fair or every]
    parts, folder, saved = [int(part)] if part else [1, 2], None, list[Path]()
    for case in chosen:
        marker = marker_for(case)
        fault, slip = try_program(command, case, marker, parts, seconds(time_limit))
        row = {"case": case.name, "fair": case.fair, "passed": not fault}
        row |= {"expected": marker.checkpoints(), "hint": fault and (slip or f"{fault}")}
        lines = [f"{'FAIL' if fault else 'pass'}  {case.name}{f': {fault}' if fault else ''}"]
        if fault:
            folder = folder or Path(mkdtemp(prefix="csp-test-"))
            saved.append(folder / f"{case.name}.txt")
            write_whole(str(saved[-1]), case.text.encode())
            row["input"] = str(saved[-1])
            why = (
                f"likely slip: {slip}"
                if slip
                else f"the case is built to show this: {case.purpose}"
            )
            lines += [f"      {line}" for line in (*checkpoint_lines(marker), why)]
        say([json.dumps(row)] if as_json else lines)
    if not as_json:
        say([f"{len(chosen) - len(saved)} of {plural(len(chosen), 'case')} passed."])
        if saved:
            say([f"The smallest failing input: {min(saved, key=lambda x: x.stat().st_size)}"])
    return 1 if saved else 0
