"""A jigsaw's model or graph as the bytes of a file that other tools read."""

from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import networkx as nx

from csp.errors import InputError
from csp.jigsaw.graph import Graph, adjacency_graph
from csp.jigsaw.posing import settled_problem
from csp.jigsaw.tiles import Jigsaw
from csp.model import Model
from csp.options import Options
from csp.watch import Watch

_MODEL_ENDINGS = ("txt", ".pb", ".bin", ".proto", ".protobuf", ".binpb")


def exported(puzzle: Jigsaw, options: Options, name: str, watch: Watch) -> bytes:
    """The file's name chooses the format."""
    if name.lower().endswith(".graphml"):
        tolerance = settled_problem(puzzle, options, watch).tolerance
        return _graphml(adjacency_graph(puzzle, tolerance, watch))
    if not name.lower().endswith(_MODEL_ENDINGS):
        watch.warn(f"{name} holds CP-SAT's binary protobuf, whatever its name suggests; see --help")
    model = Model(puzzle, **vars(options))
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
