"""What version 1.0.0 (commit 51b324d) promised. These tests never change.

They use only public names, flags, JSON keys, exit statuses, seeds and the files in `stored/`,
which that version wrote or read.
"""

import csv
import hashlib
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.metadata import entry_points
from pathlib import Path

import networkx as nx
import pytest
from ortools.sat.python import cp_model

import csp

STORED = Path(__file__).parent / "stored"
PART1, PART2 = 240075964281600, 135
IDS = [[6100, 7636, 2556], [5857, 4391, 6971], [5886, 3356, 2616]]

NAMES = "Count Encoding InputError Model Result Verdict compare count graph parse read solve verify"
REPORT = (
    "file puzzle status solver encoding size rules default_rules conflict reasons warnings stats"
)
RESULT = """check part1 part2 picture layout unique monsters corners sightings filled dots
    mismatches bound broken objective link"""
PROBLEM = "--size --rule --rules --no-default-rules --sides"
MODEL = "--encoding --constraints --no-prune"
RUNNING = "--param --log --time-limit --workers --seed --json --solver"
FLAGS = {
    "solve": f"{PROBLEM} {MODEL} {RUNNING} --part --show --image --stats --no-check --best "
    "--pattern --folds",
    "count": f"{PROBLEM} {MODEL} {RUNNING} --limit --list --stats",
    "verify": f"{PROBLEM} --json",
    "compare": f"{PROBLEM} {MODEL} {RUNNING} --solvers --encodings --csv",
    "export": f"{PROBLEM} {MODEL} -o --output",
    "generate jigsaw": "--size --tile-size --monsters --edges --repeats --damage --seed --output",
    "generate fold": "--text --folds --dots --seed --output",
    "generate pieces": "--size --colours --colors --frame-colours --frame-colors --seed --output",
}
# The start of the SHA-256 of standard output and then standard error.
SEEDS = {
    "jigsaw": "e68c6e078e46a497",
    "jigsaw --seed 7 --size 3x5 --monsters 1": "bca868eb022e8cb3",
    "jigsaw --size 6x6 --tile-size 8 --edges repeated --seed 1": "43e479b629c41c9d",
    "jigsaw --size 5x5 --repeats 3 --damage 2 --seed 9": "d2f478a068a95de9",
    "jigsaw --size 20x20": "2dd0371d1d5e51ca",
    "fold": "4aa7f7287ee388fa",
    "fold --text big --folds 5 --dots 200 --seed 3": "8771a960bdf31efa",
    "pieces": "02287970619f74bf",
    "pieces --size 4x7 --colors 9 --frame-colors 2 --seed 5": "b9b0ddfcc037aee7",
    "pieces --size 1x4 --colours 2": "406e455274c7b05e",
}


def run(*arguments):
    command = [sys.executable, "-m", "csp", *map(str, arguments)]
    return subprocess.run(command, cwd=STORED, capture_output=True, text=True)


def json_of(*arguments):
    return json.loads(run(*arguments, "--json").stdout)


def ids(layout):
    return [[placement.tile for placement in row] for row in layout]


@pytest.fixture(scope="module")
def tiles():
    return csp.read(STORED / "tiles.txt")


@pytest.mark.parametrize("name", NAMES.split())
def test_public_names(name):
    assert name in csp.__all__
    assert callable(getattr(csp, name))


@pytest.mark.parametrize("command", FLAGS)
def test_flags(command):
    offered = run(*command.split(), "--help").stdout.replace(",", " ").split()
    assert set(FLAGS[command].split()) <= set(offered)


@pytest.mark.parametrize("arguments", SEEDS)
def test_a_seed_keeps_its_bytes(arguments):
    made = run("generate", *arguments.split())
    digest = hashlib.sha256((made.stdout + made.stderr).encode()).hexdigest()
    assert digest.startswith(SEEDS[arguments])


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        ("solve tiles.txt fold.txt", 0),
        ("solve fold.txt --solver cpsat", 0),
        ("solve damaged.txt", 1),
        ("solve damaged.txt --best", 0),
        ("solve damaged.txt --solver greedy --no-check", 3),
        ("solve missing.txt damaged.txt", 2),
        ("solve tiles.txt --solver direct", 2),
        ("solve tiles.txt --solver greedy --rule=wrap", 2),
        ("count tiles.txt --limit 3", 0),
        ("count damaged.txt", 1),
        ("count fold.txt", 2),
        ("verify tiles.txt layout.json --rules every.rules", 0),
        ("verify tiles.txt layout.json --rule=wrap", 1),
    ],
)
def test_exit_statuses(arguments, status):
    assert run(*arguments.split()).returncode == status


def test_a_bare_answer():
    assert run("solve", "tiles.txt", "--part", "1").stdout == f"{PART1}\n"
    assert run("solve", "fold.txt", "--part", "2").stdout == "CSP\n"


def test_the_json_of_a_solve():
    stored, found = json.loads((STORED / "layout.json").read_text()), json_of("solve", "tiles.txt")
    assert set(stored) == {*REPORT.split(), *RESULT.split()}
    for key in stored.keys() - {"stats", "encoding"}:
        assert found[key] == stored[key], key


def test_the_json_of_other_jobs():
    count = json_of("count", "tiles.txt", "--list")
    assert count.keys() >= {*REPORT.split(), "total", "distinct", "complete", "layouts"}
    assert count["total"] == len(count["layouts"]) == 8
    verdict = json_of("verify", "tiles.txt", "layout.json")
    assert verdict.keys() >= {*REPORT.split(), "valid", "faults", "mismatches", "broken"}
    failure = json_of("solve", "missing.txt")
    assert failure.keys() >= {*REPORT.split(), *RESULT.split(), "error"}
    [seam] = json_of("solve", "damaged.txt", "--best")["broken"]
    assert seam.keys() >= {"tiles", "cells", "sides", "pixels"}


def test_the_columns_of_a_comparison():
    table = run("compare", "tiles.txt", "--solvers", "cpsat,greedy", "--encoding", "table", "--csv")
    header, *rows = csv.reader(table.stdout.splitlines())
    assert ",".join(header).startswith(
        "file,solver,encoding,status,part1,part2,check,candidates,variables,constraints,"
        "graph_s,prune_s,build_s,solve_s,total_s"
    )
    assert [row[1:3] for row in rows] == [["cpsat", "table"], ["greedy", ""]]


@pytest.mark.parametrize("name", ["pieces.txt", "pieces.json"])
def test_stored_pieces(name):
    result = csp.solve(csp.read(STORED / name))
    assert result.part1 == 1080
    assert result.solver == "search"
    assert result.default_rules == ["no flips", "rim 0"]
    assert "board_w=4&board_h=3&board_edges=" in result.link


def test_a_stored_link():
    assert csp.count(csp.read(STORED / "link.txt")).total == 2


def test_stored_tetravex():
    result = csp.solve(csp.read(STORED / "tetravex.txt"))
    assert ids(result.layout) == [[1, 2], [4, 3]]
    assert result.default_rules == ["no flips", "no turns", "rim free", "pin 1 at 0,0"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-32", "cp1252"])
def test_stored_text_encodings(encoding):
    text = "Caf\u00e9 puzzle\r\n" + (STORED / "fold.txt").read_text()
    assert csp.solve(csp.parse(text.encode(encoding))).part2 == "CSP"


def test_stored_rules(tiles):
    result = csp.solve(tiles, rules=STORED / "every.rules")
    assert ids(result.layout) == IDS
    assert len(result.rules) == 11
    assert result.rules[0] == "Pin  6100 at 0, 0 turns 0 unflipped"


def test_stored_constraints_and_pattern():
    result = json_of("solve", "tiles.txt", "--constraints=constraints.py", "--pattern=pattern.txt")
    assert result["objective"] == 2556
    assert result["monsters"] == 7
    assert result["part2"] == 137


def test_every_keyword(tiles):
    lines = []
    result = csp.solve(
        tiles,
        size=(3, 3),
        rules=["corner 6100"],
        default_rules=False,
        constraints=lambda model: model.cp.add(model.row(4391) == 1),
        best=False,
        pattern=None,
        folds=None,
        solver="cpsat",
        check=False,
        time_limit=60,
        workers=2,
        seed=3,
        encoding="element",
        prune=False,
        params={"linearization_level": 0},
        log=lines.append,
    )
    assert result.part2 == PART2
    assert result.to_dict()["encoding"] == "element"
    assert lines


def test_the_functions(tiles):
    with ThreadPoolExecutor(2) as pool:
        count = csp.count(tiles, solver="search", executor=pool, limit=99, layouts=True)
    assert isinstance(count, csp.Count)
    assert count.total == 8
    assert csp.verify(tiles, count.layouts[0]).valid
    assert csp.solve(tiles, rules="inner 6100\ncorner 2556").conflict == ["inner 6100"]
    assert csp.solve(csp.read(STORED / "fold.txt"), folds=1).dots == [39]
    assert csp.solve(tiles)._repr_png_().startswith(b"\x89PNG")
    runs = csp.compare(tiles, solvers=["cpsat", "greedy"], encodings=["onehot", "table"])
    assert [each.check for each in runs] == ["agrees"] * 3
    assert csp.parse((STORED / "pieces.txt").read_text(), sides="ESWN").kind == "pieces"


def test_an_input_error():
    with pytest.raises(csp.InputError, match=r"^<text>:3: ") as caught:
        csp.parse("Tile 1:\n#..\n.#\n..#\n")
    assert isinstance(caught.value, ValueError)


def test_the_graph(tiles):
    graph = csp.graph(tiles, tolerance=0)
    assert isinstance(graph, nx.MultiGraph)
    assert graph.number_of_edges() == 12
    assert graph[6100][7636][0].keys() == {"tile", "side", "other", "other_side", "way"}


@pytest.mark.parametrize("encoding", ["onehot", "table", "element"])
def test_the_model(tiles, encoding):
    model = csp.Model(tiles, encoding=encoding)
    assert isinstance(model.cp, cp_model.CpModel)
    model.cp.add_bool_and([model.at(6100, 0, 0), model.used(4391), ~model.flipped(6100)])
    model.cp.add(model.beside(7636, 0, 0) == 1)
    model.cp.add(model.side(0, 0, "east") == model.side(0, 1, "west"))
    model.cp.add(model.row(2616) + model.turns(6100) == model.board.rows - 1)
    model.cp.maximize(model.col(2616) + model.tile(1, 1))
    assert model.count(limit=5, layouts=True).total == 1
    result = model.solve(time_limit=60)
    assert ids(result.layout) == IDS
    assert result.objective == 4393
    model.cp.add(model.row(6100) == 1)
    assert model.solve().conflict == ["own constraints"]


def test_the_assignment_alone(tiles):
    model = csp.Model(tiles, size="1x2", match_seams=False)
    model.cp.add(model.at(6100, 0, 0) == 1)
    assert model.count().total == 8 * 64


def test_an_own_encoding(tiles):
    class Supports(csp.Encoding):
        def assign(self, model):
            for tile in model.puzzle.by_id:
                homes = model.homes(tile).items()
                model.cp.add_exactly_one(model.shows(cell, looks) for cell, looks in homes)

        def match(self, model):
            for seam in model.seams:
                (cell, side), (other, facing) = seam.ends
                beyond = model.literals(other)
                for look, literal in model.literals(cell).items():
                    labels = model.partners.get(look.sides[side], ())
                    fits = [x for each, x in beyond.items() if each.sides[facing] in labels]
                    model.cp.add_bool_or([~literal, *fits])
            north = model.value((0, 0), "north", lambda look: model.code(look.sides[0]))
            model.cp.add(north == model.side(0, 0, "north"))
            place = model.new((0, 0), "place", range(len(model.candidates[0, 0])))
            model.cp.add(place == model.choice((0, 0)))

    result = csp.solve(tiles, encoding=Supports(), prune=False)
    assert result.encoding == "supports"
    assert result.part1 == PART1


def test_an_export(tmp_path):
    upgrade = "--encoding=onehot", "--no-prune"  # the step that the changelog gives for 1.3.0
    assert run("export", "tiles.txt", "-o", tmp_path / "model.txt", *upgrade).returncode == 0
    model = cp_model.CpModel()
    assert model.proto.parse_text_format((tmp_path / "model.txt").read_text())
    assert "r0c0_tile6100_turns0" in [variable.name for variable in model.proto.variables]
    assert run("export", "tiles.txt", "-o", tmp_path / "tiles.graphml").returncode == 0
    assert nx.read_graphml(tmp_path / "tiles.graphml").number_of_edges() == 12


def test_the_plugin_for_the_aoc_runner():
    [entry] = entry_points(group="adventofcode.user", name="jigsaw-csp")
    data = (STORED / "tiles.txt").read_text()
    assert entry.load()(year=2020, day=20, data=data) == (PART1, PART2)
