"""Own constraints, own encodings, parameters and export."""

import networkx as nx
import pytest
from ortools.sat import cp_model_pb2
from ortools.sat.python import cp_model
from support import CELL_ENCODINGS, ENCODINGS, INPUTS, identical_tiles, ids

import csp

SMALL = INPUTS / "jigsaw-small.txt"


@pytest.fixture(params=ENCODINGS)
def encoding(request):
    return request.param


@pytest.mark.parametrize("cell", [(0, 0), (0, 2), (2, 0), (2, 2)])
def test_a_corner_tile_in_any_corner(small, encoding, cell):
    model = csp.Model(small, encoding=encoding)
    model.cp.add(model.at(6100, *cell) == 1)
    result = model.solve()
    assert ids(result.layout)[cell[0]][cell[1]] == 6100
    assert result.part2 == 135
    assert model.count().total == 2


def test_every_expression_means_what_it_says(small, encoding):
    for layout in csp.count(small, layouts=True).layouts:
        model, (tile, turns, flipped) = csp.Model(small, encoding=encoding), layout[0][1]
        model.cp.add(model.turns(tile) == turns)
        model.cp.add(model.flipped(tile) == flipped)
        model.cp.add_bool_and([model.used(tile), ~model.at(4391, 0, 0)])
        model.cp.add(model.row(tile) + 1 == model.col(tile))
        model.cp.add(model.tile(0, 0) == layout[0][0].tile)
        model.cp.add(model.side(0, 0, "east") == model.side(0, 1, "west"))
        assert model.solve().layout == layout


def test_a_spare_is_at_minus_one(small, encoding):
    model = csp.Model(small, size="2x2", encoding=encoding)
    model.cp.add(model.row(6100) + model.col(6100) == -2)
    assert model.count().distinct == 3


def test_an_objective(small, encoding):
    model = csp.Model(small, encoding=encoding)
    model.cp.minimize(model.tile(0, 0))
    result = model.solve()
    assert result.objective == 2556
    assert result.layout[0][0].tile == 2556
    assert result.warnings == []


def test_helpers_objectives_and_workers_do_not_change_a_count(encoding):
    model = csp.Model(csp.parse(identical_tiles(1)), encoding=encoding)
    model.cp.maximize(model.cp.new_int_var(0, 10**6, "free") + model.turns(1))
    model.cp.new_int_var(0, 10**6, "also free")
    count = model.count(workers=4)
    assert count.total == 4
    assert count.distinct == 1
    assert count.complete is True


def test_own_compatibility(small, encoding):
    model = csp.Model(small, match_seams=False, encoding=encoding, size="1x2")
    assert model.solve().status == "solved"
    model.cp.add(model.side(0, 0, "east") == model.side(0, 1, "west"))
    assert model.count().total == csp.count(small, size="1x2").total == 48


def test_own_constraints_are_named_in_a_conflict(small):
    model = csp.Model(small, rules=["inner 4391", "pin 6100 at 0,0"])
    model.cp.add(model.row(6100) == 2)
    assert model.solve().conflict == ["pin 6100 at 0,0", "own constraints"]


def test_an_own_encoding_is_used_and_is_verified(small):
    class Careless(csp.Encoding):
        def match(self, model):
            model.cp.add(model.tile(0, 0) == 4391)

    result = csp.solve(small, encoding=Careless(), prune=False)
    assert result.encoding == "careless"
    assert result.status == "disagreement"
    assert result.reasons[0] == "the careless encoding admits a solution that is no layout"


def test_the_encodings_differ(small):
    def kinds(name):
        text = str(csp.Model(small, encoding=name).cp.proto)
        return {kind for kind in ("table {", "all_diff {", "exactly_one {") if kind in text}

    assert [kinds(name) for name in CELL_ENCODINGS] == [
        {"exactly_one {"},
        {"table {", "all_diff {"},
        {"all_diff {"},
    ]


@pytest.mark.parametrize("encoding", CELL_ENCODINGS)
def test_no_prune_offers_every_look_everywhere(small, encoding):
    result = csp.solve(small, encoding=encoding, prune=False)
    assert result.stats["model"]["candidates"] == 9 * 9 * 8
    assert result.part2 == 135


@pytest.mark.parametrize(
    ("code", "line", "cause"),
    [
        ("def constrain(model):\n    pass\n    1 / 0\n", 3, "ZeroDivisionError"),
        ("\ndef constrain(model)\n", 2, "SyntaxError"),
        ("def constrain(model):\n    model.at(1, 0, 0)\n", 2, "there is no tile 1"),
        ("def constrain(model):\n    model.tile(9, 9)\n", 2, "off the 3x3 board"),
        ("def constrain(model):\n    model.side(0, 0, 'up')\n", 2, "a side is one of"),
        ("\n\ndef constrain():\n    pass\n", 3, "TypeError"),
        ("import sys\nsys.exit(0)\n", 2, "SystemExit"),
        ("x = 1\n", 1, "no function"),
    ],
)
def test_an_error_is_shown_at_the_users_line(cli, file, code, line, cause):
    path = file(code, "mine.py")
    run = cli("solve", SMALL, "--constraints", path)
    assert run.status == 2
    assert run.err.startswith(f"{path}:{line}: ")
    assert cause in run.err


def test_a_users_print_does_not_spoil_the_json(cli, file):
    path = file("def constrain(model):\n    print('hello')\n", "mine.py")
    assert cli("solve", SMALL, "--constraints", path, "--json").json["check"] == "skipped"


def test_parameters_reach_cpsat(cli):
    run = cli("solve", SMALL, "--no-prune", "--param", "max_time_in_seconds=0", "--no-check")
    assert run.status == 3
    assert "did you mean 'random_seed'" in cli("solve", SMALL, "--param", "random_sed=1").err
    assert "is no value" in cli("solve", SMALL, "--param", "random_seed=x").err


def test_the_log_goes_to_standard_error(cli):
    run = cli("solve", SMALL, "--log", "--json")
    assert "CP-SAT solver" in run.err
    assert run.json["status"] == "solved"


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


def test_an_assumption_is_one_of_the_own_constraints(small):
    model = csp.Model(small, rules=["corner 6100"])
    model.cp.add_assumption(model.at(4391, 0, 0))  # that tile lies in the middle
    assert model.solve().conflict == ["own constraints"]


def test_a_later_assumption_does_not_spoil_an_earlier_result(small):
    model = csp.Model(small)
    result = model.solve()
    model.cp.add_assumption(model.at(4391, 0, 0))
    assert result.value(model.row(4391)) == 1


@pytest.mark.parametrize("add", ["add", "Add"])
def test_a_boolean_given_to_add_is_sent_to_require(small, add):
    model = csp.Model(small)
    with pytest.raises(TypeError, match=r"model\.require\(model\.at"):
        getattr(model.cp, add)(model.at(6100, 0, 0))
    model.require(model.at(6100, 0, 0))
    assert model.count().total == 2


@pytest.mark.parametrize("encoding", ["onehot", "table", "element", "joins"])
def test_a_row_plus_one_is_a_divisor(small, encoding):
    model = csp.Model(small, encoding=encoding)
    model.cp.add_division_equality(model.col(6100), 2, model.row(6100) + 1)
    assert model.count().total == 4


def test_a_rejected_model_gets_the_whole_reason(small):
    model = csp.Model(small)
    task = model.cp.new_fixed_size_interval_var(model.row(6100), 1, "task")
    model.cp.add_cumulative([task], [model.row(3356) - 1], 2)
    with pytest.raises(csp.InputError, match=r"Demand must be positive in constraint: cumulative$"):
        model.solve()


def test_a_model_with_no_candidate_says_so(cli, tmp_path):
    damaged = "inputs/jigsaw-damaged.txt"
    printed = cli("export", damaged, "--encoding=onehot").out
    of_a_board = cli("export", "tests/reported/no-layout-2x4.txt", "--size=2x4").out
    warned = cli("export", damaged, "--encoding=table", "-o", tmp_path / "model.pb").err
    for said in (printed, of_a_board, warned, str(csp.Model(csp.read(damaged)))):
        assert "Pruning left no candidate" in said
        assert "--no-prune" in said
