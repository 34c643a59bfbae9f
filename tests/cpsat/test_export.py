"""The model as text, as a protobuf and as a graph."""

import re

import networkx as nx
import pytest
from algebra_reader import holds
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model
from support import ENCODINGS, INPUTS, ids

import csp
from csp.cpsat.algebra import Algebra

SMALL, REPEATED = INPUTS / "jigsaw-small.txt", INPUTS / "jigsaw-repeated.txt"
JOINS = [
    "one_tile_a_cell",
    "joined_tiles_meet",
    "one_join_a_side",
    "every_seam_is_joined",
    "unjoined_sides_face_the_rim",
]
CELLS = ["each_tile_once", "seams_match"]

SMALL = INPUTS / "jigsaw-small.txt"


def sections(text):
    """The lines under each heading of a printed model."""
    blocks = [block.splitlines() for block in text.split("\n\n")]
    return {lines[0].removesuffix(":"): [x.strip() for x in lines[1:]] for lines in blocks}


class TestReading:
    def test_the_export_is_the_model_that_solve_builds(self, cli):
        for flags in ([], ["--encoding=table"], ["--no-prune"], ["--rule=pin 6100 at 0,0"]):
            solved = cli("solve", SMALL, "--json", *flags).json
            printed = cli("export", SMALL, *flags).out
            size = solved["stats"]["model"]
            assert printed.startswith(f"The {solved['encoding']} model of 9 tiles")
            assert f"Variables: {size['variables']:,}\n" in printed
            assert f"Constraints: {size['constraints']:,}\n" in printed
            assert cli("export", SMALL, "-o", "-", *flags).out == printed

    def test_the_export_and_the_stats_both_count_what_a_goal_adds(self, cli):
        goal = "--rule=prefer 6100 in row 1"
        size = cli("solve", SMALL, goal, "--json").json["stats"]["model"]
        text = cli("export", SMALL, goal).out
        assert f"Variables: {size['variables']}\n" in text
        assert f"Constraints: {size['constraints']}\n" in text

    def test_the_summary_fits_a_screen_and_counts_what_follows(self, cli, real):
        pins = [f"--rule=border {tile}" for tile in ids(csp.solve(real).layout)[0]]
        printed = cli("export", INPUTS / "jigsaw.txt", *pins).out
        summary, _, _ = printed.partition("\none_tile_a_cell:")
        assert len(summary.splitlines()) <= 40
        assert max(map(len, summary.splitlines())) <= 100
        for name in ("joined_tiles_meet", "definitions"):
            [count] = re.findall(rf"([\d,]+)  {name} ", summary)
            assert int(count.replace(",", "")) == len(sections(printed)[name])

    @pytest.mark.parametrize("encoding", ENCODINGS)
    def test_a_solution_satisfies_the_text_and_a_spoilt_one_does_not(self, small, encoding):
        csp.rule("mine")(lambda board: abs(board.tile(0, 0) % 7 * board.row(2616) - 3) > 0)
        rules = ["mine", "not adjacent 6100 4391", "monsters at least 1", "flips at most 8"]
        model = csp.Model(small, encoding=encoding, rules=rules)
        model.require(~model.at(6100, 0, 0), name="not first")
        printed = sections(str(model))
        headings = [*(JOINS if encoding == "joins" else CELLS), *rules, "not first", "definitions"]
        lines = [line for heading in headings for line in printed.get(heading, [])]
        assert len(lines) == len(model.cp.proto.constraints)
        assert not any("@" in line for line in printed["variables"])  # each has a name of its own

        solver = cp_model.CpSolver()
        assert solver.solve(model.cp) == cp_model.OPTIMAL
        algebra = Algebra(model.cp)
        values = {algebra.name(k): value for k, value in enumerate(solver.response_proto.solution)}
        assert all(holds(line, values) for line in lines)
        values["r0c0_tile"] += 1
        assert not all(holds(line, values) for line in lines)

    def test_a_users_own_work_is_shown(self, small):
        model = csp.Model(small)
        mine = model.cp.new_int_var(0, 9, "mine")
        model.cp.add(model.row(6100) + 2 * model.col(6100) == mine)
        model.cp.maximize(mine)
        printed = sections(str(model))
        assert printed["own constraints"] == ["tile6100_row + 2 tile6100_col == mine"]
        assert printed["goals, in order of rank"] == ["maximize mine"]
        assert len(repr(model)) < 60

    def test_a_protobufs_constraints_have_their_groups_names(self, cli, tmp_path):
        cli("export", SMALL, "-o", tmp_path / "m.pb", "--rule=corner 6100")
        proto = cp_model_pb2.CpModelProto.FromString((tmp_path / "m.pb").read_bytes())
        names = {constraint.name for constraint in proto.constraints}
        assert names == {*JOINS[:2], "every_seam_is_joined", "corner 6100", "definitions"}


@pytest.fixture(params=ENCODINGS)
def encoding(request):
    return request.param


def test_an_exported_model_solves_in_plain_ortools(cli, tmp_path, encoding):
    text, binary = tmp_path / "model.pb.txt", tmp_path / "model.pb"
    for path in (text, binary):
        assert cli("export", SMALL, "-o", path, "--encoding", encoding).status == 0
    proto = cp_model_pb2.CpModelProto.FromString(binary.read_bytes())
    assert all(variable.name for variable in proto.variables)
    model = cp_model.CpModel()
    assert model.proto.parse_text_format(text.read_text())
    assert len(model.proto.variables) == len(proto.variables)
    assert cp_model.CpSolver().solve(model) == cp_model.OPTIMAL


def test_the_graph_is_exported(cli, tmp_path, real):
    assert cli("export", "inputs/jigsaw.txt", "-o", tmp_path / "g.graphml").status == 0
    for graph in (nx.read_graphml(tmp_path / "g.graphml"), csp.graph(real)):
        assert nx.is_isomorphic(nx.Graph(graph), nx.grid_2d_graph(12, 12))


def test_a_model_with_no_candidate_says_so(cli, tmp_path):
    damaged = "inputs/jigsaw-damaged.txt"
    printed = cli("export", damaged, "--encoding=onehot").out
    of_a_board = cli(
        "export", "tests/reported/no-layout-2x4.txt", "--size=2x4", "--encoding=onehot"
    ).out
    warned = cli("export", damaged, "--encoding=table", "-o", tmp_path / "model.pb").err
    for said in (printed, of_a_board, warned, str(csp.Model(csp.read(damaged)))):
        assert "Pruning left no candidate" in said
        assert "--no-prune" in said


def test_an_export_under_a_misleading_name_gets_a_warning(cli, tmp_path):
    assert "binary protobuf" in cli("export", SMALL, "-o", tmp_path / "m.json").err
    assert cli("export", SMALL, "-o", tmp_path / "m.pb").err == ""


def test_graphml_edges_have_ids_of_their_own(cli, tmp_path):
    cli("export", SMALL, "-o", tmp_path / "g.graphml")
    ids = re.findall(r'<edge .*?id="(.*?)"', (tmp_path / "g.graphml").read_text())
    assert len(set(ids)) == 12
