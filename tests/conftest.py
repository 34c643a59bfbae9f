import io
import itertools
import json
import sys
from contextlib import nullcontext
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings
from support import ROOT

import csp
from csp.cli import main
from csp.jigsaw.rules import builtin  # noqa: F401  (it fills FORMS)
from csp.jigsaw.rules.form import FORMS

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")


class Run(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def objects(self):
        return [json.loads(line) for line in self.out.splitlines()]

    @property
    def json(self):
        [only] = self.objects
        return only


@pytest.fixture
def cli(capsys, monkeypatch):
    """Run the command line in this process, from the project's folder."""
    monkeypatch.chdir(ROOT)
    monkeypatch.delenv("COLUMNS", raising=False)

    def run(*arguments, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        status = main.run([str(argument) for argument in arguments])
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture(autouse=True)
def _forget_rules_that_a_test_defines():
    before = list(FORMS)
    yield
    FORMS[:] = before


@pytest.fixture
def steady_clock(monkeypatch):
    """Time passes by a millisecond whenever it is read, whatever the machine's speed."""
    monkeypatch.setattr("csp.base.watch.monotonic", itertools.count(step=1e-3).__next__)
    monkeypatch.setattr("csp.base.watch.alarm", nullcontext)


@pytest.fixture
def file(tmp_path):
    """Save text or bytes, and give the path."""

    def save(content, name="puzzle.txt"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture(scope="session")
def real():
    return csp.read(ROOT / "inputs/jigsaw.txt")


@pytest.fixture(scope="session")
def small():
    """A 3x3 with one layout:  6100 7636 2556 / 5857 4391 6971 / 5886 3356 2616."""
    return csp.read(ROOT / "inputs/jigsaw-small.txt")


def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent.name == "released":  # those files never change, so they are marked here
            item.add_marker(pytest.mark.slow)
