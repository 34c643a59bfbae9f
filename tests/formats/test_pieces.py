import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import ids, pieces

import csp
from csp.jigsaw.solvers.search import parallel

PLANTED = pieces("3x4", colours=9, seed=1)
HEADER, *LINES = PLANTED.text.splitlines()
COLOURS = [[int(word) for word in line.split()] for line in LINES]


def listing(*lines):
    return "\n".join(lines) + "\n"


@pytest.mark.parametrize(
    "text",
    [
        listing(HEADER, *LINES),
        listing(*LINES),
        listing("c made for a test", "c", HEADER, *LINES),
        json.dumps({"n": 3, "m": 4, "pieces": COLOURS}, indent=1),
    ],
    ids=["header", "no header", "comments", "JSON"],
)
def test_formats(text):
    result = csp.solve(csp.parse(text))
    assert result.part1 == PLANTED.part1
    assert result.part2 is None
    assert result.size == (3, 4)
    assert result.solver == "search"
    assert result.default_rules == ["no flips", "rim 0"]


def test_a_one_number_header_is_a_square():
    _, *lines = pieces("3x3").text.splitlines()
    assert csp.solve(csp.parse(listing("3", *lines))).size == (3, 3)


def test_without_a_header_the_frame_gives_the_board():
    _, *lines = pieces("2x8").text.splitlines()
    assert csp.solve(csp.parse(listing(*lines))).size == (2, 8)


def test_a_link_reads_back_as_the_solved_board():
    solved = csp.parse(csp.solve(PLANTED.puzzle).link)
    as_linked = [
        [{"tile": 4 * r + c + 1, "turns": 0, "flipped": False} for c in range(4)] for r in range(3)
    ]
    assert csp.verify(solved, as_linked).valid
    assert csp.solve(pieces("6x6", colours=40).puzzle).link is None


def test_tetravex_pins_and_never_turns():
    # North, west, east, south: piece 2 lies west of 1, 4 west of 3, and 2 above 4.
    puzzle = csp.parse(listing("0215", "9826", "5430", "6747"))
    result = csp.solve(puzzle)
    assert ids(result.layout) == [[2, 1], [4, 3]]
    assert result.default_rules == ["no flips", "no turns", "rim free"]
    pinned = csp.parse(listing("0215 @", "9826", "5430", "6747"))
    assert csp.solve(pinned).status == "infeasible"
    assert csp.solve(pinned, default_rules=False).status == "solved"


@pytest.mark.parametrize("order", ["NSWE", "NSEW", "NEWS"])
def test_sides_in_another_order_are_not_called_infeasible(cli, file, order):
    lines = (" ".join(str(piece["NESW".index(side)]) for side in order) for piece in COLOURS)
    path = file(listing(HEADER, *lines))
    run = cli("solve", path)
    assert run.status == 2
    assert "--sides" in run.err
    assert cli("solve", path, "--sides", order, "--part", "1").out == f"{PLANTED.part1}\n"


def test_a_users_rule_replaces_the_formats():
    assert csp.solve(PLANTED.puzzle, rules=["rim free"]).default_rules == ["no flips"]


def test_own_constraints_go_to_cpsat():
    result = csp.solve(PLANTED.puzzle, constraints=lambda model: model.cp.add(model.row(1) >= 0))
    assert result.solver == "cpsat"
    assert result.status == "solved"


def test_a_rule_that_spans_cells_is_solved_by_cpsat_and_counted_by_search():
    rules = [f"adjacent {PLANTED.layout[1][1].tile} {PLANTED.layout[1][2].tile}"]
    reports = [job(PLANTED.puzzle, rules=rules) for job in (csp.solve, csp.count)]
    assert [(r.solver, r.status) for r in reports] == [("cpsat", "solved"), ("search", "solved")]


def test_odd_colours_are_named():
    lines = [*LINES[:-1], " ".join(str(c and 77 + k) for k, c in enumerate(COLOURS[-1]))]
    result = csp.solve(csp.parse(listing(HEADER, *lines)))
    assert result.status == "infeasible"
    assert "odd number of sides" in result.reasons[0]


def test_workers_and_executors_count_the_same():
    puzzle = pieces("6x6", colours=8, seed=3).puzzle

    class Counting(ThreadPoolExecutor):
        tasks = 0

        def submit(self, *arguments):
            self.tasks += 1
            return super().submit(*arguments)

    with Counting(2) as pool:
        counts = [
            csp.count(puzzle, **way)
            for way in ({}, {"workers": 2}, {"executor": pool, "workers": 2})
        ]
        assert pool.submit(int).result() == 0  # still the caller's to use
    assert pool.tasks > 1
    assert len({(count.total, count.distinct, count.complete) for count in counts}) == 1
    assert counts[0].total == 4 * counts[0].distinct > 0


@pytest.mark.parametrize("seed", range(4))
def test_search_and_cpsat_count_the_same(seed):
    puzzle = pieces("4x4", colours=6, seed=seed).puzzle
    one, other = (csp.count(puzzle, solver=solver) for solver in ("search", "cpsat"))
    assert one.total == other.total
    assert one.distinct == other.distinct
    assert one.total >= 4


def test_windows_gets_no_larger_a_pool_than_it_allows(monkeypatch):
    monkeypatch.setattr(parallel, "ProcessPoolExecutor", lambda workers, **_: workers)
    monkeypatch.setattr(parallel.sys, "platform", "win32")
    assert parallel.own_pool(100) == 61
