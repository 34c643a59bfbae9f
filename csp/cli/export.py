"""`csp export`."""

from typing import Any

import click

from csp.base.watch import Watch, uninterrupted
from csp.cli import flags as shared
from csp.cli.files import check_output, write_whole
from csp.cli.jobs import Command
from csp.cli.wording import outcome_lines
from csp.options import Options
from csp.reading import Puzzle
from csp.result import Report


@click.command()
@click.argument("file", type=shared.PATH)
@shared.file_option("-o", "--output", metavar="MODEL", required=True, help="The file to write.")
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

    def work(puzzle: Puzzle, options: Options, watch: Watch) -> Report:
        check_output(output, [file, *shared.inputs_of(flags)])
        watch.enter("build")
        with uninterrupted():
            from csp.export import exported
        write_whole(output, exported(puzzle, options, output, watch))
        return Report(file=file, status="solved", warnings=[*puzzle.warnings, *watch.warnings])

    command = Command(flags)
    report = command.attempt(Report, file, work)
    return command.deliver(report, outcome_lines(report))
