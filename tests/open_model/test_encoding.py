"""A user's encoding is used, is verified, and gets the blame for what it loses."""

import runpy

import pytest
from support import INPUTS

import csp

SMALL = INPUTS / "jigsaw-small.txt"
SUPPORTS = INPUTS / "experiments" / "supports.py"


class Lossy(runpy.run_path(SUPPORTS)["Supports"]):
    def match(self, model):
        super().match(model)
        model.cp.add(model.flipped(6100) == 1)
        model.cp.new_int_var(0, 10**6, "free")


@pytest.mark.slow
@pytest.mark.parametrize("prune", [True, False])
def test_an_encoding_that_loses_layouts_is_seen_to(small, prune):
    count = csp.count(small, encoding=Lossy(), prune=prune, layouts=True)
    assert (count.total, count.complete) == (4, True)
    assert csp.solve(small, encoding=Lossy(), prune=prune).layout in count.layouts


def test_an_encoding_that_loses_every_layout_is_named(small):
    class Barren(csp.Encoding):
        def match(self, model):
            model.cp.add_bool_or([])

    assert "barren encoding" in csp.count(small, encoding=Barren()).reasons[0]
    assert "barren encoding" in csp.solve(small, encoding=Barren()).reasons[0]


@pytest.mark.parametrize("command", ["solve", "count", "possible", "compare", "export"])
def test_a_loaded_encoding_works_in_each_command(cli, command):
    run = cli(*command.split(), SMALL, "--load", SUPPORTS, "--encoding", "supports")
    assert run.status == 0
    assert "supports" in run.out


@pytest.mark.parametrize(
    ("name", "says"),
    [("Mine", "my.py:4: ZeroDivisionError"), ("Table", "rename yours"), ("Other", "joins, other")],
)
def test_a_loaded_encodings_faults(cli, file, name, says):
    code = f"import csp\nclass {name}(csp.Encoding):\n    def match(self, model):\n        1 / 0\n"
    wanted = "table" if name == "Table" else "mine"
    run = cli("solve", SMALL, "--load", file(code, "my.py"), "--encoding", wanted)
    assert run.status == 2
    assert says in run.err


def test_an_encodings_super_match_posts_the_seams(small):
    class More(csp.Encoding):
        def match(self, model):
            super().match(model)

    assert csp.count(small, encoding=More(), prune=False).total == 8


@pytest.mark.parametrize("wrapped", [lambda c: c, lambda c: [c], lambda c: (None, [c])])
def test_a_condition_that_an_encoding_returns_is_refused(small, wrapped):
    class Returning(csp.Encoding):
        def match(self, model):
            return wrapped(model.tile(0, 0) == 6100)

    with pytest.raises(csp.InputError, match="returned or yielded a condition"):
        csp.count(small, encoding=Returning())


def test_an_encoding_that_loses_every_layout_proves_nothing_where_greedy_is_stuck():
    class Never(csp.Encoding):
        def match(self, model):
            model.cp.add_bool_or([])

    result = csp.solve(csp.read(INPUTS / "jigsaw-repeated.txt"), encoding=Never())
    assert (result.status, result.checker) == ("disagreement", "search")


@pytest.mark.parametrize(
    "wrapped", [lambda x: x, lambda x: ~x, lambda x: [[x]], lambda x: iter([x])]
)
def test_a_boolean_that_an_encoding_returns_is_refused(small, wrapped):
    class Pinning(csp.Encoding):
        def match(self, model):
            super().match(model)
            return wrapped(model.at(6100, 0, 0))

    with pytest.raises(csp.InputError, match=r"not posted; give it to model\.require"):
        csp.count(small, encoding=Pinning())


def test_an_own_encoding_is_used_and_is_verified(small):
    class Careless(csp.Encoding):
        def match(self, model):
            model.cp.add(model.tile(0, 0) == 4391)

    result = csp.solve(small, encoding=Careless(), prune=False)
    assert result.encoding == "careless"
    assert result.status == "disagreement"
    assert result.reasons[0] == "the careless encoding admits a solution that is no layout"
