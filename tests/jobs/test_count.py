"""Counting layouts."""

import pytest
from support import INPUTS

import csp

SMALL = INPUTS / "jigsaw-small.txt"


@pytest.mark.parametrize("workers", [1, 4])
def test_counting(real, workers):
    count = csp.count(real, workers=workers, layouts=True)
    assert count.total == 8
    assert count.distinct == 1
    assert count.complete is True
    assert len(count.layouts) == 8


def test_counting_up_to_a_limit(cli):
    run = cli("count", SMALL, "--limit", 3, "--list", "--json")
    assert run.status == 0
    assert run.json["total"] == 3
    assert run.json["complete"] is False
    assert len(run.json["layouts"]) == 3
    assert cli("count", SMALL, "--rule", "no flips").status == 1
