"""The benchmark. Both sides of each ratio are measured in this one run."""

import argparse
import compileall
import os
import platform
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import Run, csp, heading, in_turns, once, python, ratio, ratio_heading, row

HERE = Path(__file__).resolve().parent
JIGSAW, FOLD = (HERE.parent / "inputs" / name for name in ("jigsaw.txt", "fold.txt"))
PUBLISHED = HERE.parent.parent / "shared" / "cases" / "pieces"
ORDINARY = csp("solve", JIGSAW)
ANY_OUTCOME = (0, 1, 3)
CUT_OFF = "30"  # seconds, for a solver that may not finish
UNTUNED = [
    *("--param=linearization_level=1", "--param=cp_model_probing_level=2"),
    *("--param=symmetry_level=2", "--param=use_sat_inprocessing=true"),
    "--param=max_presolve_iterations=3",
]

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


def everyday() -> None:
    ratio_heading()
    imports = python("-c", "import networkx, ortools.sat.python.cp_model")
    ours, base = in_turns(ORDINARY, imports, rounds=15)
    ratio("`csp solve`, 12x12", ours, "importing networkx and `cp_model`", base, 1.3)
    ours, base = in_turns(csp("solve", FOLD), python("-c", "pass"), rounds=31)
    ratio("`csp solve`, fold", ours, "`python -c pass`", base, 6)
    seconds = once(python(HERE / "in_process.py", JIGSAW, FOLD)).json
    for work, name, peer, most in (
        ("CP-SAT", "cpsat", "peer jigsaw", 40),
        ("CP-SAT, `--no-prune`", "no prune", "peer jigsaw", None),
        ("greedy", "greedy", "peer jigsaw", 4),
        ("fold", "fold", "peer fold", 20),
    ):
        ratio(f"in process: {work}", Run(seconds[name]), "the peer", Run(seconds[peer]), most)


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
    sheets = (generated(f"fold --text FJAHJGAH --folds 24 --dots {10**n}") for n in (5, 6))
    base, million = in_turns(*(csp("solve", sheet) for sheet in sheets))
    ratio("1,000,000 dots, 24 folds", million, "100,000 dots", base, 13)


def against_ordinary(works: dict[str, list[str | Path]], most: float) -> None:
    for work, arguments in works.items():
        ours, base = in_turns(csp(*arguments), ORDINARY, statuses=(0, 1))
        ratio(work, ours, "an ordinary solve", base, most)


def unfriendly() -> None:
    ratio_heading()
    five = pins(JIGSAW, 5)
    clashing = [*five[:4], five[4].replace("at 5,", "at 6,")]
    pinned: dict[str, list[str | Path]] = {
        "five pins: solve": ["solve", JIGSAW, *five],
        "five pins: count": ["count", JIGSAW, *five],
        "five pins: explain": ["solve", JIGSAW, *clashing],
    }
    against_ordinary(pinned, 3)
    works: dict[str, list[str | Path]] = {}
    for width in (10, 9, 8, 7):
        path = generated(f"jigsaw --edges repeated --tile-size {width}")
        works[f"repeated edges, {width} wide"] = ["solve", path]
    for seams in (5, 8):
        path = generated(f"jigsaw --damage {seams}")
        works[f"`--best`, {seams} damaged seams"] = ["solve", path, "--best"]
    against_ordinary(works, 10)


def piece_works() -> dict[str, list[str | Path]]:
    many = generated("pieces --size 16x16 --colours 48 --frame-colours 4")
    works: dict[str, list[str | Path]] = {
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
        **{name: [f"--encoding={name}"] for name in ("onehot", "table", "element")},
        "onehot, untuned": UNTUNED,
    }
    works: dict[str, list[str | Path]] = {
        "solve a 12x12": ["solve", JIGSAW],
        "the same, `--no-prune`": ["solve", JIGSAW, "--no-prune"],
        "repeated edges, 7 wide": ["solve", generated("jigsaw --edges repeated --tile-size 7")],
        "count a 5x5 with 6 colours": ["count", generated("pieces --size 5x5 --colours 6")],
        **piece_works(),
    }
    if (path := PUBLISHED / "owen-06x06.txt").exists():
        works["count owen-06x06"] = ["count", path]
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
    flags = ["--workers=2", "--time-limit=600", "--json"]
    run = once(csp("solve", PUBLISHED / "owen-08x08.txt", *flags), ANY_OUTCOME)
    speed = run.json["stats"]["search"]["nodes"] / run.seconds / 1e6
    outcome = f"{run.json['status']}, at {speed:.0f} million nodes a second"
    row("solve owen-08x08, `--workers 2`", outcome, run, f"{run.mebibytes:.0f} MiB a process")


PARTS: dict[str, Callable[[], None]] = {
    part.__name__: part for part in (everyday, large, unfriendly, pieces, solvers, hard)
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
        print("../shared/cases is not present, so the published puzzles are left out")
        chosen = [name for name in chosen if name != "hard"]
    compileall.compile_dir(HERE.parent / "csp", quiet=1)  # as installing a wheel does
    for name in chosen:
        PARTS[name]()
    _scratch.cleanup()
