"""Variants, seeds and the table."""

import csv
import math

import pytest
from support import INPUTS

import csp
from csp.comparison import running
from csp.comparison.results import Comparison

SMALL, REPEATED = INPUTS / "jigsaw-small.txt", INPUTS / "jigsaw-repeated.txt"
NO_RIM = "--without unjoined_sides_face_the_rim"
EXPERIMENT = [REPEATED, SMALL, "--encoding=joins", "--variant", NO_RIM, "--variant", "--no-prune"]


def test_each_variant_is_one_run_and_base_comes_first(small):
    variants = {"unpruned": {"prune": False}, "by search": {"solver": "search"}}
    runs = csp.compare(small, variants=variants, seeds=2)
    assert [(run.variant, run.seed, run.solver, run.encoding) for run in runs] == [
        ("base", 0, "cpsat", "joins"),
        ("base", 1, "cpsat", "joins"),
        ("unpruned", 0, "cpsat", "joins"),
        ("unpruned", 1, "cpsat", "joins"),
        ("by search", 0, "search", None),
        ("by search", 1, "search", None),
    ]
    assert {run.check for run in runs} == {"agrees"}
    assert (csp.solve(small).variant, csp.solve(small).seed) == (None, None)


def test_a_variant_is_added_to_the_commands_own_options(cli):
    flags = "--rule=corner 6100", "--encodings=table,element", "--param=random_seed=1"
    variants = "--variant", "--rule 'no flips'", "--variant", "--encoding joins"
    runs = cli("compare", SMALL, *flags, *variants, "--json").objects
    assert [run["encoding"] for run in runs] == ["table", "element", "table", "element", "joins"]
    assert runs[2]["rules"] == ["corner 6100", "no flips"]


def test_other_rules_are_another_problem(cli):
    run = cli("compare", SMALL, "--seeds=2", "--variant", "--rule 'inner 6100'")
    assert run.status == 0
    assert "disagrees" not in run.out
    assert "its rules differ" in run.out


@pytest.mark.slow
def test_the_table_has_a_row_for_each_variant_and_the_csv_for_each_run(cli, tmp_path):
    run = cli("compare", *EXPERIMENT, "--seeds=3", "--image", tmp_path / "worth.svg")
    header, base, no_rim, unpruned, *_ = run.out.splitlines()
    assert header.split() == ["variant", "solved", "check", "conflicts", "seconds"]
    assert all("6 of 6" in row for row in (base, no_rim, unpruned))
    assert no_rim.startswith(NO_RIM)
    assert "no-prune: 6 of 6" in (tmp_path / "worth.svg").read_text()

    rows = list(csv.DictReader(cli("compare", *EXPERIMENT, "--seeds=3", "--csv").out.splitlines()))
    assert list(rows[0])[-6:-4] == ["variant", "seed"]
    assert [row["seed"] for row in rows] == ["0", "1", "2"] * 6
    assert rows[3]["variant"] == f"'{NO_RIM}"  # or a spreadsheet would take it for a formula
    most = max(int(row["conflicts"]) for row in rows if "prune" in row["variant"])
    assert f"(0 to {most:,})" in unpruned


@pytest.mark.slow
@pytest.mark.parametrize("more", [[], ["--seeds=2"], ["--variant", f"{NO_RIM} {'--log ' * 30}"]])
def test_the_table_fits_100_columns(cli, more):
    out = cli("compare", INPUTS / "jigsaw.txt", *more).out
    assert max(map(len, out.splitlines())) <= 100
    assert out.count("nothing to decide") == (0 if "--variant" in more else 1)


@pytest.mark.parametrize(
    ("seconds", "shown"),
    [
        ([1, 2, math.inf], "2.000 (1.000 to limit)"),
        ([1, math.inf, math.inf], "limit (1.000 to limit)"),
        ([1, math.inf], "limit (1.000 to limit)"),
    ],
)
def test_a_time_out_stays_in_the_median(seconds, shown):
    def run(spent):
        fields = {"series": ("base", "search"), "solver": "search"}
        if spent == math.inf:
            stats = {"seconds": {"total": 0.5}}
            return csp.Result(status="unknown", reasons=["time ran out"], stats=stats, **fields)
        return csp.Result(status="solved", stats={"seconds": {"total": spent}}, **fields)

    assert shown in str(Comparison(map(run, seconds)))


@pytest.mark.parametrize(
    ("variant", "says"),
    [
        ("--size 2x2", "it cannot hold --size"),
        ("--without nothing", "no constraint 'nothing'"),
        ("--without seams_match", "the joins encoding has no constraint"),
        ("--rule corner 6100", "put a rule's words in quotes"),
        ("--rule 'corner 6100'", "jigsaw-repeated.txt: rule 'corner 6100': there is no tile"),
        ("--rule 'corner", "a quote is not closed"),
        ("--param nonsense=1", "no parameter 'nonsense'"),
        ("--solver greedy --rule wrap", "greedy solver cannot"),
        ("--constraints missing.py", "no such file"),
        ("--seed 3", "cannot go with --seed"),
        ("", "holds no option"),
    ],
)
def test_a_bad_variant_is_refused_before_any_run(cli, monkeypatch, variant, says):
    monkeypatch.setattr(running, "run_solve", None)  # a run would raise TypeError
    run = cli("compare", SMALL, REPEATED, "--encoding=joins", "--seeds=2", "--variant", variant)
    assert (run.status, run.out) == (2, "")
    assert run.err.startswith("variant ")
    assert says in run.err


@pytest.mark.parametrize("variants", [{"base": {}}, {"a": {"size": 2}}, {"a": "--no-prune"}, ["a"]])
def test_bad_variants_from_python(small, variants):
    with pytest.raises(csp.InputError, match="variant"):
        csp.compare(small, variants=variants)


def test_ctrl_c_keeps_the_finished_rows(cli, monkeypatch):
    solve = running.run_solve

    def interrupted_at_the_third(puzzle, options, watch):
        if options.seed == 2:
            raise KeyboardInterrupt
        return solve(puzzle, options, watch)

    monkeypatch.setattr(running, "run_solve", interrupted_at_the_third)
    run = cli("compare", SMALL, SMALL, "--solver=search", "--seeds=5")
    assert run.status == 130
    assert "2 of 2" in run.out
    assert "Interrupted" in run.out


def test_one_run_of_a_comparison_prints_who_checked_it(small):
    def mine(text):
        return None, 135

    runs = csp.compare(small, ["search", "greedy", mine])
    last_lines = [str(run).splitlines()[-1] for run in runs]
    checkers = ["greedy", "search"]
    assert last_lines[:2] == [f"Check: {checker} agrees" for checker in checkers]
    assert last_lines[2] == "Check: our own solve agrees"


@pytest.mark.parametrize("seeds", [1, 2])
def test_an_encoding_that_loses_every_layout_is_blamed_alone(small, seeds):
    class Dead(csp.Encoding):
        def match(self, model):
            model.cp.add_bool_or([])

    runs = csp.compare(small, ["cpsat", "search"], [Dead(), "joins"], seeds=seeds)
    verdicts = {(run.encoding, run.check) for run in runs}
    assert verdicts == {("dead", "disagrees"), ("joins", "agrees"), (None, "agrees")}
    assert "a bug in the dead encoding" in runs[0].reasons[0]
    assert "a bug in csp" not in str(runs)


def test_a_run_that_timed_out_claims_no_layout(real):
    [run] = csp.compare(real, ["cpsat"], ["table"], prune=False, each=0.01)
    assert run.check == "stuck"
    assert "verified" not in str(run)


def test_so_do_a_verdict_and_a_comparison(small):
    verdict, runs = csp.verify(small, csp.solve(small)), csp.compare(small)
    assert (str(verdict), repr(verdict)) == ("The layout is valid.", "<Verdict: valid>")
    assert str(runs).startswith("solver  ")
    assert repr(runs) == "<Comparison of 6 runs, which all agree>"


def test_no_layout_is_not_counted_as_solved(cli):
    variant = "--rule 'pin 4391 at 0,0'"
    run = cli("compare", "inputs/jigsaw-small.txt", "--variant", variant, "--seeds=2")
    _, base, refuted, *_ = run.out.splitlines()
    assert "2 of 2 " in base
    assert "0 of 2 (2 no layout) " in refuted
