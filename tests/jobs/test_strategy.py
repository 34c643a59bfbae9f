"""How a job's solvers and encoding are chosen."""

import pytest
from support import INPUTS, REPORTED, jigsaw

import csp
from csp.base.limits import parse_size
from csp.jigsaw.problem import Problem
from csp.jobs.strategy import strategy_for
from csp.options import Options

TILES, PIECES = INPUTS / "jigsaw-small.txt", INPUTS / "pieces.txt"


@pytest.mark.parametrize(
    ("path", "flags", "says"),
    [
        (TILES, [], "cpsat and search in turn, because CP-SAT is quick"),
        (TILES, [], "the joins encoding, because the graph has 1.3 edges a tile."),
        (TILES, ["--best"], "cpsat, because only it can take --best;"),
        (TILES, ["--solver=search"], "search, because you named it."),
        (TILES, ["--prune=arcs"], "onehot encoding, because you named a pruning step"),
        (TILES, ["--rule=most monsters"], "cpsat, because it can optimise; the onehot encoding"),
        (TILES, ["--rule=tolerance 1"], "onehot encoding, because a side may fit many"),
        (INPUTS / "jigsaw-repeated.txt", [], "joins encoding, because the graph has 4.4"),
        (INPUTS / "jigsaw-repeated.txt", [], "cpsat and search in turn"),
        (INPUTS / "jigsaw.txt", [], "cpsat and search in turn"),
        (PIECES, [], "search and cpsat in turn"),
        (REPORTED / "id-column.txt", ["--rule=flips at most 0"], "cpsat and search in turn"),
        (INPUTS / "fold.txt", [], "direct, because"),
    ],
)
def test_stats_gives_the_reason(cli, path, flags, says):
    [line] = [x for x in cli("solve", path, "--stats", *flags).out.splitlines() if "Strategy" in x]
    assert says in line


@pytest.mark.slow
@pytest.mark.parametrize(
    ("size", "width", "solvers", "encoding"),
    [
        ("12x12", 8, ("cpsat", "search"), "joins"),
        ("20x20", 10, ("cpsat", "search"), "joins"),
        ("30x30", None, ("cpsat", "search"), "onehot"),
        ("30x30", 10, ("search", "cpsat"), "onehot"),
        ("10x10", 6, ("search", "cpsat"), "joins"),
        ("7x7", 4, ("search", "cpsat"), "onehot"),
        ("20x20", 8, ("search",), ""),
    ],
)
def test_cpsat_goes_first_where_it_is_quick(size, width, solvers, encoding):
    puzzle = jigsaw(size, tile_size=width, edges="repeated" if width else "unique").puzzle
    strategy = strategy_for(Problem(puzzle, parse_size(size)), Options())
    assert (strategy.solvers, strategy.cpsat.encoding) == (solvers, encoding)


def test_every_job_that_solves_has_one(small):
    reports = csp.count(small), csp.possible(small), csp.Model(small).solve()
    assert all("because" in report.stats["strategy"] for report in reports)


def test_a_problems_strategy_is_worked_out_once(monkeypatch, small):
    problems = []

    def noting(problem, *given):
        problems.append(problem)
        return strategy_for(problem, *given)

    monkeypatch.setattr("csp.jobs.dispatch.strategy_for", noting)
    assert csp.solve(small).check == "agrees"
    assert len(problems) == 2  # the solve's, and its checker's
