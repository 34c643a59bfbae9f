"""A seed reorders the model, and the encodings differ."""

import pytest
from support import CELL_ENCODINGS, ENCODINGS, INPUTS

import csp

SMALL, REPEATED = INPUTS / "jigsaw-small.txt", INPUTS / "jigsaw-repeated.txt"

SMALL = INPUTS / "jigsaw-small.txt"


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["joins", "onehot"])
def test_a_seed_varies_the_search(encoding):
    puzzle = csp.read(INPUTS / "jigsaw-hard.txt")
    keywords = {"encoding": encoding, "prune": ["blocks"], "check": False}
    results = [csp.solve(puzzle, seed=seed, **keywords) for seed in range(4)]
    assert {result.part2 for result in results} == {159}
    assert len({result.stats["search"]["branches"] for result in results}) > 1


def test_a_seed_varies_the_search_of_a_model_that_is_already_built():
    model = csp.Model(csp.read(REPEATED), encoding="joins")
    assert len({model.solve(seed=seed).stats["search"]["branches"] for seed in range(3)}) > 1


@pytest.fixture(params=ENCODINGS)
def encoding(request):
    return request.param


def test_the_encodings_differ(small):
    def kinds(name):
        text = str(csp.Model(small, encoding=name).cp.proto)
        return {kind for kind in ("table {", "all_diff {", "exactly_one {") if kind in text}

    assert [kinds(name) for name in CELL_ENCODINGS] == [
        {"exactly_one {"},
        {"table {", "all_diff {"},
        {"all_diff {"},
    ]


@pytest.mark.parametrize("encoding", CELL_ENCODINGS)
def test_no_prune_offers_every_look_everywhere(small, encoding):
    result = csp.solve(small, encoding=encoding, prune=False)
    assert result.stats["model"]["candidates"] == 9 * 9 * 8
    assert result.part2 == 135
