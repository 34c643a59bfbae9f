"""The benchmark. Both sides of each ratio are measured in this one run."""

import argparse
import compileall
import math
import os
import platform
from collections.abc import Callable
from contextlib import chdir
from importlib.metadata import version
from pathlib import Path
from random import Random
from statistics import median
from tempfile import TemporaryDirectory

from measuring import Run, csp, heading, in_turns, once, python, ratio, ratio_heading, row

HERE = Path(__file__).resolve().parent
JIGSAW, FOLD = (HERE.parent / "inputs" / name for name in ("jigsaw.txt", "fold.txt"))
SMALL = HERE.parent / "inputs" / "jigsaw-small.txt"
PLAIN_MODEL = HERE.parent / "inputs" / "experiments" / "plain_model.py"
PUBLISHED = Path(os.environ.get("CSP_TEST_CASES", HERE / "no such folder"), "pieces")
REPORTED = HERE.parent / "tests" / "reported"
ORDINARY = csp("solve", JIGSAW)
ANY_OUTCOME = (0, 1, 3)
REFUSED = 2  # the status of a model that is too large to build
CUT_OFF = "10"  # seconds, for a solver that may not finish
SEEDS = range(1, 6)
FRONTIER_LIMIT = 30  # seconds
# For each way of solving and each tile size: the largest square that is solved, and larger ones.
FRONTIER = {
    "--solver=search": {
        5: (6, 7),
        6: (12, 13),
        7: (21, 23),
        8: (38, 40),
        9: (65, 70),
        10: (105, 115),
    },
    "--encoding=joins": {
        5: (6, 7),
        6: (11, 12),
        7: (18, 19),
        8: (30, 32),
        9: (42, 46),
        10: (50, 55),
    },
    "--encoding=table --no-prune": {
        width: range(least, 21) for width, least in enumerate((6, 9, 12, 14, 12, 14), 5)
    },
}
UNTUNED = [
    *("--param=linearization_level=1", "--param=cp_model_probing_level=2"),
    *("--param=symmetry_level=2", "--param=use_sat_inprocessing=true"),
    "--param=max_presolve_iterations=3",
]

OWN_CONSTRAINTS = """
def constrain(model):
    first, second, third = (tile.id for tile in model.puzzle.tiles[:3])
    model.cp.add(model.row(first) <= model.row(second))
    model.cp.maximize(model.row(third) + model.tile(0, 0))
"""

LONG_SUM = """
def constrain(model):
    rows = [model.row(tile.id) for tile in model.puzzle.tiles]
    model.require(sum(rows[k % len(rows)] for k in range(50_000)) >= 0)
"""

Works = dict[str, list[str | Path]]  # by name, the arguments of `csp`

_scratch = TemporaryDirectory()


def generated(arguments: str) -> Path:
    path = Path(_scratch.name, arguments)
    if not path.exists():
        once(csp("generate", *arguments.split(), "-o", path))
    return path


def pins(path: Path, count: int) -> list[str]:
    """Rules that pin tiles where they do lie."""
    layout = once(csp("solve", path, "--json")).json["layout"]
    return [f"--rule=pin {layout[k][2 * k]['tile']} at {k},{2 * k}" for k in range(1, count + 1)]


def every_pin(path: Path, share: int = 1) -> str:
    """A flag that pins every tile, or one row of tiles in so many."""
    layout = once(csp("solve", path, "--json")).json["layout"]
    rules = Path(_scratch.name, f"pins {share}")
    cells = ((r, c, each) for r, row in enumerate(layout) for c, each in enumerate(row))
    rules.write_text(
        "".join(f"pin {x['tile']} at {r},{c}\n" for r, c, x in cells if r % share == 0)
    )
    return f"--rules={rules}"


def torus(side: int, width: int = 20) -> Path:
    random, step, path = Random(0), width - 1, Path(_scratch.name, f"torus {side} {width}")
    sheet = ["".join(random.choices("#.", k=side * step)) * 2 for _ in range(side * step)] * 2
    corners = [(r * step, c * step) for r in range(side) for c in range(side)]
    tiles = [[row[x : x + width] for row in sheet[y : y + width]] for y, x in corners]
    random.shuffle(tiles)
    path.write_text("".join(f"Tile {k}:\n" + "\n".join(x) + "\n\n" for k, x in enumerate(tiles, 1)))
    return path


def everyday() -> None:
    ratio_heading()
    imports = python("-c", "import networkx, ortools.sat.python.cp_model")
    ours, base = in_turns(ORDINARY, imports, rounds=15)
    ratio("`csp solve`, 12x12", ours, "importing networkx and `cp_model`", base, 1.15)
    ours, base = in_turns(ORDINARY, python(PLAIN_MODEL, JIGSAW), rounds=5)
    ratio("`csp solve`, 12x12", ours, "`plain_model.py`, which a user would write", base)
    ours, base = in_turns(csp("solve", FOLD), python("-c", "import click"), rounds=31)
    ratio("`csp solve`, fold", ours, "importing click, as any such command must", base, 3)
    seconds = once(python(HERE / "in_process.py", JIGSAW, FOLD)).json
    for work, other, most in (
        ("joins", "onehot", 5),
        ("onehot", "peer jigsaw", 40),
        ("joins --no-prune", "onehot --no-prune", 0.1),
        ("greedy", "peer jigsaw", None),
        ("fold", "peer fold", 20),
    ):
        against = "the peer" if other.startswith("peer") else f"`{other}`"
        ratio(f"in process: `{work}`", Run(seconds[work]), against, Run(seconds[other]), most)


def large() -> None:
    ratio_heading()
    small, big = (generated(f"jigsaw --size {size}") for size in ("32x32", "100x100"))
    base, plain, repeats, pinned = in_turns(
        csp("solve", small),
        csp("solve", big),
        csp("solve", generated("jigsaw --size 100x100 --repeats 20")),
        csp("solve", big, *pins(big, 1)),
    )
    ratio("100x100", plain, "32x32", base, 13)
    ratio("100x100, 20 edges repeated", repeats, "100x100", plain)
    ratio("100x100, one pin", pinned, "100x100", plain)
    for side in (100, 200):
        solve = csp("solve", path := generated(f"jigsaw --size {side}x{side}"), "--json")
        picture = saved("picture", "\n".join(once(solve).json["picture"]))
        ours, base = in_turns(csp("verify", path, picture), solve)
        ratio(f"`verify` a {side}x{side}'s picture", ours, "its solve", base, 1.5)
    sheets = (generated(f"fold --text FJAHJGAH --folds 24 --dots {10**n}") for n in (5, 6))
    base, million = in_turns(*(csp("solve", sheet) for sheet in sheets))
    ratio("1,000,000 dots, 24 folds", million, "100,000 dots", base, 13)


def against_ordinary(works: Works, most: float | None) -> None:
    for work, arguments in works.items():
        ours, base = in_turns(csp(*arguments), ORDINARY, statuses=(0, 1))
        ratio(work, ours, "ordinary", base, most)


def unfriendly() -> None:
    ratio_heading()
    five = pins(JIGSAW, 5)
    clashing = [*five[:4], five[4].replace("at 5,", "at 6,")]
    pinned: Works = {
        "five pins: solve": ["solve", JIGSAW, *five],
        "five pins: count": ["count", JIGSAW, *five],
        "five pins: explain": ["solve", JIGSAW, *clashing],
    }
    against_ordinary(pinned, 3)
    works: Works = {}
    for width in (10, 9, 8, 7):
        path = generated(f"jigsaw --edges repeated --tile-size {width}")
        works[f"repeated edges, {width} wide"] = ["solve", path]
    ambiguous = generated("jigsaw --ambiguous --seed 1")
    works["two layouts, chosen by their monsters"] = ["solve", ambiguous]
    against_ordinary(works, 10)
    damaged = generated("jigsaw --damage 8 --seed 2")
    against_ordinary(
        {"`tolerance 1`, 8 damaged seams": ["solve", damaged, "--rule=tolerance 1"]}, 3
    )
    proof = once(csp("solve", damaged, "--best", "--json")).json
    assert proof["bound"] == proof["mismatches"]
    against_ordinary({"`--best`, 8 damaged seams, proved": ["solve", damaged, "--best"]}, 5)
    narrow = generated("jigsaw --edges repeated --tile-size 7")
    against_ordinary({"`most monsters`, 7 wide": ["solve", narrow, "--rule=most monsters"]}, 3)


def saved(name: str, text: str) -> Path:
    (path := Path(_scratch.name, name)).write_text(text)
    return path


def own_rule(body: str) -> list[str]:
    code = f"import csp\ncsp.rule('mine')(lambda board: {body})\n"
    return [f"--load={saved(f'rule {abs(hash(body))}.py', code)}", "--rule=mine"]


def questions() -> None:
    ratio_heading()
    rules = {
        "an arithmetic rule": "(board.row(7752) * board.col(2269) + board.tile(0, 0)) % 3 != 1",
        "a judged rule": "board.row(7752) in {0, 2} and str(board.tile(0, 0)) > '3'",
    }
    against_ordinary({f"count under {x}": ["count", JIGSAW, *own_rule(rules[x])] for x in rules}, 2)
    ordered = [JIGSAW, *own_rule("board.tile(0, 0) < board.tile(0, 11)")]
    wide, narrow = ([torus(12, width), "--rule=wrap"] for width in (20, 10))
    for work, command, puzzle in (
        ("`possible` on a torus", ["possible"], wide),
        ("the same, 10 wide", ["possible"], narrow),
        ("`possible` under an own rule", ["possible"], ordered),
        ("`most monsters` on a torus, proved", ["solve", "--rule=most monsters"], wide),
        ("the same, 10 wide", ["solve", "--rule=most monsters"], narrow),
    ):
        # A count would be no steady baseline, since it may be spared the import of OR-Tools.
        ours, base = in_turns(csp(*command, *puzzle, "--json"), ORDINARY)
        assert ours.json.get("complete") or ours.json["optimal"]
        ratio(work, ours, "ordinary", base, 3)

    layout = once(csp("solve", JIGSAW, "--json")).json["layout"]
    swapped = [each["tile"] for row in layout for each in row]
    swapped[13], swapped[100] = swapped[100], swapped[13]
    for order, ids in (("two swapped", swapped), ("shuffled", Random(0).sample(swapped, 144))):
        grid = saved(
            order, "\n".join(" ".join(map(str, ids[k : k + 12])) for k in range(0, 144, 12))
        )
        works: Works = {
            f"`verify` bare ids, {order}": ["verify", JIGSAW, grid],
            f"`--start` from bare ids, {order}": ["solve", JIGSAW, f"--start={grid}"],
        }
        against_ordinary(works, 2)
    loose = [JIGSAW, "--rule=tolerance 1"]
    works = {
        "`tolerance 1`: count": ["count", *loose],
        "`tolerance 1`: `most monsters`": ["solve", *loose, "--rule=most monsters"],
        "`tolerance 1`: a preference": ["solve", *loose, "--rule=prefer inner 7752"],
        "`tolerance 1`: a rule that cannot hold": ["solve", *loose, "--rule=inner 7752"],
    }
    against_ordinary(works, 3)
    # This program takes no time, but it reads its input, so it is given every case and ending.
    against_ordinary({f"`csp test {x}`": ["test", x, "--", "cksum"] for x in ("jigsaw", "fold")}, 3)
    summing = f"--constraints={saved('sum.py', LONG_SUM)}"
    against_ordinary({"a `sum` of 50,000 members": ["solve", SMALL, summing]}, 2)
    cost_of_copying()


def cluttered_project() -> Path:
    """A folder with 5 GB of build output and downloads, in 40,000 files.

    They are sparse, which stands for files in the system's cache: a copy writes every byte.
    """
    project = Path(_scratch.name, "cluttered")
    for name, folders, files, size in (
        ("downloads", 1, 4, 2**30),
        ("build", 100, 300, 40_000),
        ("node_modules", 500, 20, 5_000),
    ):
        for k in range(folders):
            folder = project / name / str(k)
            folder.mkdir(parents=True)
            for number in range(files):
                with (folder / f"{number}.bin").open("wb") as file:
                    file.truncate(size)
    return project


def cost_of_copying() -> None:
    """What `--as` costs in a cluttered folder, beyond the same test with no copy."""
    with chdir(cluttered_project()):
        copying, plain, base = in_turns(
            csp("test", "fold", "--as=input.txt", "--", "cksum", "input.txt"),
            csp("test", "fold", "--", "cksum", "{}"),
            ORDINARY,
            statuses=(0, 1),
        )
    ratio("`csp test`, keeping what it can of 5 GB", plain, "ordinary", base)
    extra = Run(copying.seconds - plain.seconds, copying.mebibytes)
    ratio("`csp test --as`: the copy, from a folder of 5 GB", extra, "ordinary", base, 2)


def boards() -> None:
    ratio_heading()
    big = generated("jigsaw --size 32x32")
    unusual: Works = {
        "a 32x32 torus under `wrap`": ["solve", torus(32), "--rule=wrap"],
        "16x16 out of a 32x32's tiles": ["solve", big, "--size=16x16"],
        "count 6x6 out of a 12x12's tiles": ["count", JIGSAW, "--size=6x6"],
    }
    against_ordinary(unusual, 10)
    windows = [JIGSAW, "--size=3x3"]
    against_ordinary({"count the 3x3 windows of a 12x12": ["count", *windows]}, 2)
    code = (
        "import csp\ncsp.objective('ids')(lambda b: sum(b.tile(k // 3, k % 3) for k in range(9)))"
    )
    goal = [f"--load={saved('objective.py', code)}", "--rule=maximize ids"]
    assert once(csp("solve", *windows, *goal, "--json")).json["optimal"]
    against_ordinary({"the window with the greatest sum of ids": ["solve", *windows, *goal]}, 3)
    pinned: Works = {
        f"32x32, {1024 // share:,} pins, by {solver}": ["solve", big, flag, f"--solver={solver}"]
        for share, flag in ((8, every_pin(big, 8)), (1, every_pin(big)))
        for solver in ("cpsat", "search")
    }
    against_ordinary(pinned, 3)


def crowded(size: str, width: int, seed: int, damage: int = 0) -> Path:
    flags = f"--size {size} --tile-size {width} --edges repeated --damage {damage}"
    return generated(f"jigsaw {flags} --seed {seed}")


def over_seeds(works: list[list[str | Path]], status: int = 0) -> tuple[Run, Run]:
    """The median time of some works, with the peak memory of all; and an ordinary solve's."""
    runs, ordinary = [], []
    for arguments in works:
        runs.append(once(csp(*arguments), (status,)))
        ordinary.append(once(ORDINARY))
    ours = Run(median(x.seconds for x in runs), max(x.mebibytes for x in runs))
    return ours, Run(median(x.seconds for x in ordinary))


def chance_matches() -> None:
    ratio_heading()
    for verb, size, width, most in (
        ("solve", "20x20", 8, 3),
        ("solve", "30x30", 8, 5),
        ("solve", "50x50", 10, 5),
        ("solve", "50x50", 9, 6),
        ("solve", "70x70", 10, 8),
        ("solve", "40x60", 10, 8),
        ("count", "50x50", 10, 8),
        ("solve", "100x100", 12, 12),
        ("solve", "100x100", 10, 30),
        ("solve", "20x20", 7, 30),
    ):
        ours, base = over_seeds([[verb, crowded(size, width, seed)] for seed in SEEDS])
        ratio(f"{verb} {size}, {width} wide", ours, "ordinary", base, most)
    damaged = [crowded("50x50", 10, seed, damage=1) for seed in SEEDS]
    ours, base = over_seeds([["solve", path, "--size=50x50"] for path in damaged], status=1)
    ratio("refute a damaged 50x50, 10 wide", ours, "ordinary", base, 5)


def by_joins() -> None:
    ratio_heading()
    for size, width, most in (
        *(("8x8", 6, 4), ("12x12", 7, 4), ("9x16", 7, 4), ("20x20", 9, 4), ("30x30", 10, 5)),
        *(("20x20", 8, 8), ("30x30", 9, 15), ("10x10", 6, 25), ("16x16", 7, 25), ("50x50", 10, 25)),
    ):
        works = [["solve", crowded(size, width, seed), "--encoding=joins"] for seed in SEEDS]
        ours, base = over_seeds(works)
        ratio(f"`joins`: {size}, {width} wide", ours, "ordinary", base, most)

    own = saved("own.py", OWN_CONSTRAINTS)
    for work, arguments, damage in (
        ("count", ["count"], 0),
        ("refute a damaged one", ["solve", "--size=12x12"], 1),
        ("`--no-prune`", ["solve", "--no-prune"], 0),
        ("own constraints and objective", ["solve", f"--constraints={own}"], 0),
    ):
        paths = [crowded("12x12", 7, seed, damage) for seed in SEEDS]
        ours, base = over_seeds([[*arguments, x, "--encoding=joins"] for x in paths], status=damage)
        ratio(f"`joins`, 12x12, 7 wide: {work}", ours, "ordinary", base, 8)

    for size, width in (("6x6", 8), ("12x12", 8), ("12x12", 10), ("20x20", 10), ("24x24", 9)):
        works = [["solve", crowded(size, width, seed)] for seed in SEEDS]
        assert once(csp(*works[0], "--json")).json["encoding"] == "joins"
        ours, base = over_seeds(works)
        ratio(f"by default, CP-SAT: {size}, {width} wide", ours, "ordinary", base, 2.5)


def frontier() -> None:
    """For each way and width, squares up to the first on which some seed is not solved."""
    heading("Way", "Width", "Board", f"Solved in {FRONTIER_LIMIT} s", "Median", "Peak MiB")
    for way, sides_by_width in FRONTIER.items():
        flags = [*way.split(), "--json", "--no-check", f"--time-limit={FRONTIER_LIMIT}"]
        for width, sides in sides_by_width.items():
            for side in sides:
                runs = []
                for seed in SEEDS[:3]:
                    path = crowded(f"{side}x{side}", width, seed)
                    runs.append(once(csp("solve", path, *flags), (*ANY_OUTCOME, REFUSED)))
                    if not (is_solved := runs[-1].json["status"] == "solved"):
                        break
                middle = Run(median(run.seconds for run in runs)) if is_solved else ""
                peak = f"{max(run.mebibytes for run in runs):.0f}"
                outcome = "all 3" if is_solved else runs[-1].json.get("error", "no")
                row(way, width, f"{side}x{side}", outcome, middle, peak)
                if not is_solved:
                    break


def few_colours() -> None:
    heading("Board (colours, of them for the frame)", "Within 4", "Within 10", "Median", "Worst")
    for size, colours, frame in ((8, 9, 4), (9, 8, 3), (11, 7, 3), (12, 6, 2), (14, 10, 7)):
        ordinary = in_turns(ORDINARY, rounds=5)[0].seconds
        flags = f"pieces --size {size}x{size} --colours {colours} --frame-colours {frame}"
        paths = [generated(f"{flags} --seed {seed}") for seed in range(1, 21)]
        limit = f"--time-limit={10 * ordinary}"
        runs = [once(csp("solve", path, "--json", limit), ANY_OUTCOME) for path in paths]
        ratios = [x.seconds / ordinary if x.json["status"] == "solved" else math.inf for x in runs]
        within = (f"{sum(x <= most for x in ratios)} of {len(runs)}" for most in (4, 10))
        shown = (f"{x:.1f}" if x <= 10 else "over 10" for x in (median(ratios), max(ratios)))
        row(f"{size}x{size} ({colours}, {frame})", *within, *shown)


def piece_works() -> Works:
    many = generated("pieces --size 16x16 --colours 48 --frame-colours 4")
    works: Works = {
        "count a 10x10 with 24 colours": ["count", generated("pieces --size 10x10 --colours 24")],
        "solve a 16x16 with 48 colours": ["solve", many],
    }
    for work in ("count many-colours-12x12", "solve tetravex-s6-01", "solve owen-07x07"):
        command, name = work.split()
        if (path := PUBLISHED / f"{name}.txt").exists():
            works[work] = [command, path]
    return works


def pieces() -> None:
    ratio_heading()
    against_ordinary(piece_works(), 10)
    against_ordinary({"solve few-colours-6x12": ["solve", REPORTED / "few-colours-6x12.txt"]}, 10)
    if (path := PUBLISHED / "owen-06x06.txt").exists():
        ours, base = in_turns(csp("count", path, "--json"), python(HERE / "backtracking.py", path))
        assert ours.json["distinct"] == base.json
        ratio(f"count owen-06x06 ({base.json})", ours, "plain backtracking", base, 1 / 6)


def job_time(*arguments: str | Path) -> str:
    """The job's own clock, less imports; or how far it had come at the cut-off."""
    result = once(csp(*arguments, "--json", "--time-limit", CUT_OFF), ANY_OUTCOME).json
    seconds = result["stats"].get("seconds", {})
    if result["status"] != "unknown":
        return str(Run(seconds["total"] - seconds.get("import", 0)))
    if seconds["total"] < float(CUT_OFF):
        return "stuck"
    return f"over {CUT_OFF} s" + (f" ({result['distinct']} found)" if "total" in result else "")


def solvers() -> None:
    ways = {
        "greedy": ["--solver=greedy"],
        "search": ["--solver=search"],
        **{name: [f"--encoding={name}"] for name in ("joins", "onehot", "table", "element")},
        "onehot, untuned": ["--encoding=onehot", *UNTUNED],
    }
    works: Works = {
        "solve a 12x12": ["solve", JIGSAW],
        "the same, `--no-prune`": ["solve", JIGSAW, "--no-prune"],
        "repeated edges, 7 wide": ["solve", generated("jigsaw --edges repeated --tile-size 7")],
        **piece_works(),
    }
    heading("Work", *ways)
    for work, arguments in works.items():
        solving, pruning = arguments[0] == "solve", "--no-prune" not in arguments
        able = {"greedy": solving and pruning, "search": pruning}
        flags = [*arguments, *["--no-check"] * solving]
        times = (job_time(*flags, *ways[name]) if able.get(name, True) else "" for name in ways)
        row(work, *times)


def hard() -> None:
    heading("Work", "Outcome", "Time", "Peak memory")
    run = once(csp("solve", PUBLISHED / "owen-16x16.txt", "--best", "--time-limit=50", "--json"))
    seams = f"{480 - run.json['mismatches']} of 480 seams"
    row("`--best --time-limit 50`, owen-16x16", seams, run, f"{run.mebibytes:.0f} MiB")
    flags = ["--solver=search", "--workers=2", "--time-limit=60", "--json"]
    run = once(csp("solve", PUBLISHED / "owen-08x08.txt", *flags), ANY_OUTCOME)
    speed = run.json["stats"]["search"]["nodes"] / run.seconds / 1e6
    outcome = f"{run.json['status']}, at {speed:.0f} million nodes a second"
    row("solve owen-08x08, `--workers 2`", outcome, run, f"{run.mebibytes:.0f} MiB a process")


PARTS: dict[str, Callable[[], None]] = {
    part.__name__: part
    for part in (
        *(everyday, large, unfriendly, questions, boards, chance_matches, by_joins, frontier),
        *(pieces, few_colours, solvers, hard),
    )
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=f"some of {', '.join(PARTS)}; default: all")
    chosen = parser.parse_args().parts or list(PARTS)
    if unknown := set(chosen) - PARTS.keys():
        parser.error(f"no such part: {', '.join(unknown)}")
    print(
        f"Python {platform.python_version()}, OR-Tools {version('ortools')}, {os.cpu_count()} cores"
    )
    if not PUBLISHED.is_dir():
        print("CSP_TEST_CASES names no folder, so the published puzzles are left out")
        chosen = [name for name in chosen if name != "hard"]
    compileall.compile_dir(HERE.parent / "csp", quiet=1)  # as installing a wheel does
    for name in chosen:
        PARTS[name]()
    _scratch.cleanup()
