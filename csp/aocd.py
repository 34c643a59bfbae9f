"""The entry point for the `aoc` runner of advent-of-code-data."""

from csp.api import parse, solve
from csp.base.errors import InputError

DAYS = {(2020, 20): "jigsaw", (2021, 13): "fold"}


def answers(year: int, day: int, data: str) -> tuple[int | None, int | str | None]:
    """Give the answers to parts 1 and 2. A missing answer is None, which the runner marks wrong."""
    if (year, day) not in DAYS:
        return None, None
    puzzle = parse(data)
    if puzzle.kind != DAYS[year, day]:
        raise InputError(f"{year} day {day} is a {DAYS[year, day]}, and this input is not")
    result = solve(puzzle)
    return (result.part1, result.part2) if result.status == "solved" else (None, None)
