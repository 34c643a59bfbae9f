"""`csp export`."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from csp.api import run_graph
from csp.base.errors import InputError, in_file
from csp.base.signals import uninterrupted
from csp.base.watch import Watch
from csp.cli import flags as shared
from csp.cli.files import check_output, write_whole
from csp.cli.jobs import Command
from csp.options import Options
from csp.reading import Puzzle
from csp.result import Report

_MODEL_ENDINGS = ("txt", ".pb", ".bin", ".proto", ".protobuf", ".binpb")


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
        if output.lower().endswith(".graphml"):
            write_whole(output, _graphml(puzzle, options, watch))
        else:
            write_whole(output, _model(puzzle, options, output, watch))
        return Report(file=file, status="solved", warnings=[*puzzle.warnings, *watch.warnings])

    command = Command(flags)
    report = command.attempt(Report, file, work)
    return command.deliver(report, report.lines())


def _model(puzzle: Puzzle, options: Options, name: str, watch: Watch) -> bytes:
    with uninterrupted():
        from csp.model import formulated
    if Path(name).suffix and not name.lower().endswith(_MODEL_ENDINGS):
        watch.warn(f"{name} holds CP-SAT's binary protobuf, whatever its name suggests; see --help")
    with in_file(puzzle.name):
        model = formulated(puzzle, options)
    model.set_objective()
    watch.warnings += model.watch.warnings
    with TemporaryDirectory() as folder:  # OR-Tools writes only to a path
        path = Path(folder, "model.txt" if name.lower().endswith("txt") else "model.pb")
        if not model.cp.export_to_file(str(path)):
            raise InputError("OR-Tools could not write the model", name)
        return path.read_bytes()


def _graphml(puzzle: Puzzle, options: Options, watch: Watch) -> bytes:
    """An edge's key becomes its id, and the schema wants no two ids alike."""
    import networkx as nx

    graph = run_graph(puzzle, options, watch)
    numbered = nx.create_empty_copy(graph)
    for number, (one, other, edge) in enumerate(graph.edges(data=True)):
        numbered.add_edge(one, other, f"e{number}", **edge)
    nx.write_graphml(numbered, file := BytesIO())
    return file.getvalue()
