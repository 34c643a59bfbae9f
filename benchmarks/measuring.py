"""Run commands for their time and peak memory, and print Markdown tables.

This process imports nothing large, since a child's peak memory starts from its parent's.
"""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryFile
from time import perf_counter
from typing import Any, NamedTuple

Command = Sequence[str | Path]

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # `csp` does, so its baselines should too

_RSS_UNIT = 1 if sys.platform == "darwin" else 1024


class Run(NamedTuple):
    seconds: float
    mebibytes: float | None = None
    output: str = ""

    @property
    def json(self) -> Any:
        return json.loads(self.output)

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s" if self.seconds >= 0.5 else f"{self.seconds * 1e3:.3g} ms"


def python(*arguments: str | Path) -> Command:
    return [sys.executable, *arguments]


def csp(*arguments: str | Path) -> Command:
    return python("-m", "csp", *arguments)


def once(command: Command, statuses: Sequence[int] = (0,)) -> Run:
    """A run that ends in another status is a failure, never a figure."""
    with TemporaryFile("w+") as output:
        start = perf_counter()
        process = subprocess.Popen(command, stdout=output, stderr=subprocess.DEVNULL)
        _, status, usage = os.wait4(process.pid, 0)
        seconds, process.returncode = perf_counter() - start, os.waitstatus_to_exitcode(status)
        if process.returncode not in statuses:
            raise subprocess.CalledProcessError(process.returncode, command)
        output.seek(0)
        return Run(seconds, usage.ru_maxrss * _RSS_UNIT / 2**20, output.read())


def in_turns(*commands: Command, rounds: int = 3, statuses: Sequence[int] = (0,)) -> list[Run]:
    """Each command's median run. They take turns, so that a noisy moment falls on all alike."""
    runs = [[once(command, statuses) for command in commands] for _ in range(rounds)]
    return [sorted(each)[rounds // 2] for each in zip(*runs, strict=True)]


def heading(*names: str) -> None:
    print()
    row(*names)
    row(*["---"] * len(names))


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def ratio_heading() -> None:
    heading("Work", "Time", "Against", "Ratio", "Target", "Peak MiB")


def ratio(work: str, run: Run, against: str, base: Run, most: float | None = None) -> None:
    value = run.seconds / base.seconds
    target = "" if most is None else f"{most:.3g}{', missed' * (value > most)}"
    memory = "" if run.mebibytes is None else f"{run.mebibytes:.0f}"
    row(work, run, against, f"{value:,.{2 if value < 10 else 0}f}", target, memory)
