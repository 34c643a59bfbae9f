"""A jigsaw's model or graph as the bytes of a file that other tools read."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx

from csp.api import run_graph
from csp.base.errors import InputError, in_file
from csp.base.watch import Watch
from csp.jigsaw.puzzle.graph import Graph
from csp.model import formulated
from csp.options import Options
from csp.reading import Puzzle

_MODEL_ENDINGS = ("txt", ".pb", ".bin", ".proto", ".protobuf", ".binpb")


def exported(puzzle: Puzzle, options: Options, name: str, watch: Watch) -> bytes:
    """The file's name chooses the format."""
    if name.lower().endswith(".graphml"):
        return _graphml(run_graph(puzzle, options, watch))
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


def _graphml(graph: Graph) -> bytes:
    """An edge's key becomes its id, and the schema wants no two ids alike."""
    numbered: Graph = nx.MultiGraph()
    numbered.add_nodes_from(graph)
    for number, (one, other, edge) in enumerate(graph.edges(data=True)):
        numbered.add_edge(one, other, f"e{number}", **edge)
    nx.write_graphml(numbered, file := BytesIO())
    return file.getvalue()
