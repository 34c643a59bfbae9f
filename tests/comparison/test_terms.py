"""The rows of a comparison differ only in what the user varied."""

import pytest
from support import INPUTS, jigsaw, pieces

import csp

FIGURES = ("encoding", "candidates", "variables", "constraints", "branches", "conflicts")
PUZZLES = {
    "sparse": (jigsaw("4x4").puzzle, {}),
    "dense": (jigsaw("4x4", tile_size=6, edges="repeated", seed=1).puzzle, {}),
    "pinned": (csp.read(INPUTS / "jigsaw-small.txt"), {"rules": ["pin 6100 at 0,0"]}),
    "tolerant": (jigsaw("4x4").puzzle, {"rules": ["tolerance 1"]}),
    "pieces": (pieces("4x4", colours=6).puzzle, {}),
    "twins": (pieces("4x4", colours=3).puzzle, {}),
}
NOTHING = {"constraints": {"constraints": lambda model: None}, "rule": {"rules": ["anything"]}}


class Same(csp.Encoding):
    def match(self, model):
        super().match(model)


def figures(runs, keys=FIGURES):
    return [[row[key] for key in keys] for row in runs.rows()]


@pytest.mark.slow
@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.parametrize("seed", [0, 1])
def test_an_encoding_that_changes_nothing(name, seed):
    puzzle, keywords = PUZZLES[name]
    runs = csp.compare(puzzle, ["cpsat"], ["onehot", Same()], seed=seed, **keywords)
    ours, theirs = figures(runs, FIGURES[1:])
    assert ours == theirs
    assert "For equal terms, no run has symmetry breaking" in str(runs)


@pytest.mark.slow
@pytest.mark.parametrize("name", PUZZLES)
@pytest.mark.parametrize("way", NOTHING)
def test_code_that_changes_nothing(name, way):
    csp.rule("anything")(lambda board: True)
    puzzle, keywords = PUZZLES[name]
    base, variant = figures(csp.compare(puzzle, variants={way: NOTHING[way]}, **keywords))
    assert base == variant


@pytest.mark.slow
@pytest.mark.parametrize("way", NOTHING)
@pytest.mark.parametrize("encoding", ["joins", "table"])
def test_code_that_changes_nothing_in_an_unpruned_model(way, encoding):
    csp.rule("anything")(lambda board: True)
    puzzle = jigsaw("3x3", tile_size=6, edges="repeated", seed=1).puzzle
    runs = csp.compare(puzzle, None, [encoding], variants={way: NOTHING[way]}, prune=False)
    base, variant = figures(runs)
    assert base == variant
    assert base[-1] > 0


def test_a_variant_that_needs_an_encoding_gives_it_to_the_base(small):
    runs = csp.compare(small, variants={"cut": {"without": "each_tile_once"}})
    assert [run.encoding for run in runs] == ["onehot", "onehot"]
    assert "the encoding is onehot" in " ".join(str(runs).split())


def test_our_own_runs_keep_their_pruning(real):
    runs = csp.compare(real, ["cpsat"], ["onehot", "joins"])
    assert runs.rows()[0]["candidates"] == 144
    assert "equal terms" not in str(runs)


def test_a_named_step_that_one_row_lacks_is_dropped_from_all(small):
    runs = csp.compare(small, ["cpsat"], ["onehot", "joins"], prune="blocks,arcs")
    assert [list(run.stats["pruning"]) for run in runs] == [["blocks"], ["blocks"]]
    assert "no run has the step arcs" in str(runs)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("step", "keywords"),
    [
        ("anchor", {"constraints": lambda model: None}),
        ("anchor", {"encoding": Same()}),
        ("anchor", {"encoding": "joins", "rules": ["pin 6100 at 0,0"]}),
        ("rules", {"constraints": lambda model: None, "rules": ["corner 6100"]}),
        ("corner", {"size": "2x2"}),
        ("blocks", {"prune": "corner,blocks"}),
    ],
)
def test_a_named_step_that_cannot_run_is_said_not_to(small, step, keywords):
    said = f"the pruning step {step} did not run"
    assert any(said in each for each in csp.solve(small, **{"prune": step, **keywords}).warnings)
    unnamed = csp.solve(small, **{**keywords, "prune": True})
    assert not any("did not run" in each for each in unnamed.warnings)


def footer(runs):
    return " ".join(str(runs).partition("\n\n")[2].split())


@pytest.mark.slow
def test_the_footer_claims_only_what_holds_for_every_run(small):
    def mine(text):
        return None, 135

    beside_a_function = csp.compare(small, ["cpsat", mine], ["onehot", Same()])
    assert "none of our runs has symmetry breaking" in footer(beside_a_function)
    variants = {"raw": {"prune": False}, "asks": {"params": {"cp_model_presolve": True}}}
    asked = csp.compare(small, encoding="onehot", variants=variants)
    assert "presolve (unless its parameters ask for it)" in footer(asked)
    variants = {"cut": {"without": "each_tile_once"}, "table": {"encoding": "table"}}
    assert "onehot unless you named another" in footer(csp.compare(small, variants=variants))
    sweep = csp.compare([small, PUZZLES["pieces"][0]], variants={"raw": {"prune": False}})
    assert "On some of the puzzles: For equal terms" in footer(sweep)


def test_encodings_with_one_name_have_rows_of_their_own(small):
    class OneHot(Same):
        pass

    runs = csp.compare(small, ["cpsat"], [Same(), Same(), OneHot(), "onehot"])
    names = ["same #1", "same #2", "your onehot", "onehot"]
    assert [row["encoding"] for row in runs.rows()] == names
    assert all(f"cpsat {name}  " in str(runs) for name in names)
