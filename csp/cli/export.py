"""`csp export`: write the model as text, protobuf or DIMACS, or the graph as PNG or GraphML."""

from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from csp.api import requesting, run_graph, run_solve
from csp.base.errors import InputError, LimitError
from csp.base.watch import Watch
from csp.cli import flags as shared
from csp.cli.command import Command
from csp.cli.files import check_output, write_whole
from csp.jigsaw.problem import Aid
from csp.jigsaw.side_questions import Undecided, ask
from csp.jobs import budgets
from csp.jobs.cross_check import NOT_UNIQUE
from csp.jobs.job import model_for
from csp.options import Options
from csp.reading import Puzzle
from csp.result import Report, Result

# "txt" has no dot, so that it matches both `.txt` and `.pbtxt`.
_PROTOBUF_ENDINGS = ("txt", ".pb", ".bin", ".proto", ".protobuf", ".binpb")
_OTHER_SOLVERS = (".mzn", ".fzn", ".lp", ".mps", ".smt2", ".opb", ".wcnf")


@click.command()
@click.argument("file", type=shared.PATH)
@shared.file_option("-o", "--output", metavar="NAME", default="-", help="The file to write.")
@shared.problem
@shared.encoding
@shared.model
def export(file: str, output: str, **flags: Any) -> int:
    """Show the CP-SAT model that solve builds, or the adjacency graph.

    With no -o, the model is printed for people to read. Otherwise the end of NAME decides.

    \b
      .png      a picture of the graph
      .graphml  the graph, for other programs
      .cnf      the model in DIMACS, for a SAT solver; by default it is onehot
      txt       the model as CP-SAT's protobuf, in its text form
      else      the model as CP-SAT's protobuf, in its binary form

    In DIMACS, the comment "c 7 r0c1_tile2684_turns1_flipped" says that variable 7 is true if row 0,
    column 1 holds tile 2684, flipped from left to right and then turned once clockwise.

    \b
    Examples:
      csp generate jigsaw --size 4x4 --edges repeated -o sample-4x4.txt
      csp export sample-4x4.txt
      csp export sample-4x4.txt -o graph.png
      csp export sample-4x4.txt -o model.pb.txt --encoding table
      csp export sample-4x4.txt -o model.cnf --no-prune
    """
    lines: list[str] = []

    def work(puzzle: Puzzle, options: Options, watch: Watch) -> Report:
        if output == "-":
            lines.extend(_model_text(puzzle, options, watch))
        else:
            check_output(output, [file, *shared.inputs_of(flags)])
            write_whole(output, _contents(output, puzzle, options, watch))
        return Report(file=file, status="solved", warnings=[*puzzle.warnings, *watch.warnings])

    command = Command(flags)
    report = command.attempt(Report, file, work)
    return command.deliver(report, lines if report.status == "solved" else report.lines())


def _contents(name: str, puzzle: Puzzle, options: Options, watch: Watch) -> bytes:
    if name.lower().endswith(".png"):
        return _picture(puzzle, options, watch)
    if name.lower().endswith(".graphml"):
        return _graphml(puzzle, options, watch)
    if name.lower().endswith(".cnf"):
        return _dimacs(puzzle, options, watch)
    if name.lower().endswith(_OTHER_SOLVERS):
        cause = f"we do not write {Path(name).suffix}; choose .cnf for DIMACS, or .pb for CP-SAT"
        raise InputError(cause, name)
    return _protobuf(name, puzzle, options, watch)


def _model_text(puzzle: Puzzle, options: Options, watch: Watch) -> list[str]:
    with watch.importing():  # OR-Tools
        from csp.cpsat.export import as_text
    with requesting(puzzle, options, "model") as request:
        return list(as_text(model_for(request, watch)))


def _dimacs(puzzle: Puzzle, options: Options, watch: Watch) -> bytes:
    with watch.importing():  # OR-Tools
        from csp.cpsat.dimacs import as_dimacs
        from csp.cpsat.export import warn_if_empty

    # Twins keep their own variables, so that a solution names each tile once.
    encoding = options.encoding or "onehot"
    options = replace(options, encoding=encoding, withheld=frozenset([Aid.TWINS]))
    with requesting(puzzle, options, "model") as request:
        model = model_for(request, watch)
        warn_if_empty(model)
        text = "".join(f"{line}\n" for line in as_dimacs(model))
    is_decided = watch.figures.get("nothing_to_decide") and model.size().get("candidates")
    if is_decided and options.prune:
        watch.warn("pruning left a SAT solver nothing to decide; --no-prune gives it real work")
    return text.encode()


def _protobuf(name: str, puzzle: Puzzle, options: Options, watch: Watch) -> bytes:
    with watch.importing():  # OR-Tools
        from csp.cpsat.export import as_proto
    if Path(name).suffix and not name.lower().endswith(_PROTOBUF_ENDINGS):
        watch.warn(f"{name} holds CP-SAT's binary protobuf, whatever its name suggests; see --help")
    with requesting(puzzle, options, "model") as request:
        cp = as_proto(model_for(request, watch))
    with TemporaryDirectory() as folder:  # OR-Tools writes only to a path
        path = Path(folder, "model.txt" if name.lower().endswith("txt") else "model.pb")
        if not cp.export_to_file(str(path)):
            raise InputError("OR-Tools could not write the model", name)
        return path.read_bytes()


def _picture(puzzle: Puzzle, options: Options, watch: Watch) -> bytes:
    with watch.importing():  # Pillow, networkx and NumPy
        from csp.draw.images import png
        from csp.jobs.graph_picture import drawable_graph, network_of
    with requesting(puzzle, options, "make a graph of") as request:
        graph = drawable_graph(request, watch)
        result = _solved_briefly(puzzle, options, watch)
        return png(network_of(request, graph, result))


def _solved_briefly(puzzle: Puzzle, options: Options, watch: Watch) -> Result:
    """Solve the puzzle for the picture. If a limit is hit, the graph is drawn without a layout."""
    question = partial(run_solve, puzzle, replace(options, check=False))
    result = ask(question, budgets.GRAPH_PICTURE, watch)
    if isinstance(result, Undecided):
        if isinstance(result.error, LimitError):
            watch.warn(result.error.cause)
        elif result.error:
            raise result.error
        return Result(status="unknown")
    for warning in result.warnings:
        is_about_answers = warning.startswith(NOT_UNIQUE) or "part 2" in warning
        if not is_about_answers:  # the picture shows no answers
            watch.warn(warning)
    return result


def _graphml(puzzle: Puzzle, options: Options, watch: Watch) -> bytes:
    """The adjacency graph as a GraphML file."""
    with watch.importing():
        import networkx as nx
    graph = run_graph(puzzle, options, watch)
    # networkx writes an edge's key as its id, which must be unique, so give each edge a new key.
    numbered = nx.create_empty_copy(graph)
    for number, (one, other, edge) in enumerate(graph.edges(data=True)):
        numbered.add_edge(one, other, f"e{number}", **edge)
    file = BytesIO()
    nx.write_graphml(numbered, file)
    return file.getvalue()
