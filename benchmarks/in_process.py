"""Time parsing and solving without a process's start-up, beside the peer. Prints JSON."""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from statistics import median
from time import perf_counter

import advent_of_code

import csp

ROUNDS = 40


def medians(works: dict[str, Callable[[], object]], rounds: int) -> dict[str, float]:
    """The works take turns, so that a noisy moment falls on all alike."""
    times: dict[str, list[float]] = {name: [] for name in works}
    for _ in range(rounds):
        for name, work in works.items():
            start = perf_counter()
            work()
            times[name].append(perf_counter() - start)
    return {name: median(each) for name, each in times.items()}


def peer(year: int, day: int, text: str) -> list[str]:
    return [advent_of_code.solve(year, day, part, text) for part in (1, 2)]


def ours(text: str, **keywords: object) -> list[str]:
    result = csp.solve(csp.parse(text), check=False, **keywords)
    return [str(result.part1), str(result.part2)]


if __name__ == "__main__":
    jigsaw, fold = (Path(name).read_text().strip() for name in sys.argv[1:])
    assert ours(jigsaw) == ours(jigsaw, solver="greedy") == peer(2020, 20, jigsaw)
    assert ours(fold) == peer(2021, 13, fold)
    works: dict[str, Callable[[], object]] = {
        "peer jigsaw": lambda: peer(2020, 20, jigsaw),
        "greedy": lambda: ours(jigsaw, solver="greedy"),
        "joins": lambda: ours(jigsaw),
        "joins --no-prune": lambda: ours(jigsaw, encoding="joins", prune=False),
        "onehot": lambda: ours(jigsaw, encoding="onehot"),
        "peer fold": lambda: peer(2021, 13, fold),
        "fold": lambda: ours(fold),
    }
    textbook = {"onehot --no-prune": lambda: ours(jigsaw, encoding="onehot", prune=False)}
    print(json.dumps(medians(works, ROUNDS) | medians(textbook, 1)))
