"""`csp export`."""

from typing import Any

import click

from csp.api import as_jigsaw
from csp.cli import flags as shared
from csp.cli.jobs import attempt, deliver
from csp.cli.wording import outcome_lines
from csp.options import Options
from csp.reading import Puzzle
from csp.result import Report
from csp.watch import Watch, uninterrupted


@click.command()
@click.argument("file", type=shared.PATH)
@click.option(
    "-o", "--output", metavar="MODEL", required=True, type=shared.PATH, help="The file to write."
)
@shared.problem
@shared.encoding
@shared.model
def export(file: str, output: str, **flags: Any) -> int:
    """Write the CP-SAT model, or the adjacency graph.

    The model is text if the name ends in txt, and else binary. A name that ends in .graphml gets
    the graph.

    \b
    Examples:
      csp export inputs/jigsaw.txt -o model.pb.txt --encoding table
      csp export inputs/jigsaw.txt -o tiles.graphml
    """
    from csp.cli.files import check_output, write_whole

    def work(puzzle: Puzzle, options: Options, watch: Watch) -> Report:
        check_output(output, [file, *shared.inputs_of(flags)])
        jigsaw = as_jigsaw(puzzle, "export")
        watch.enter("build")
        with uninterrupted():
            from csp import exporting
        write_whole(output, exporting.exported(jigsaw, options, output, watch))
        return Report(file=file, status="solved", warnings=[*puzzle.warnings, *watch.warnings])

    report = attempt(Report, file, flags, work)
    return deliver(report, False, lambda: list(outcome_lines(report)))
