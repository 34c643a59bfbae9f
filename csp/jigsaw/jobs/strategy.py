"""How a job runs. Every such choice is made here, from the problem and the options alone."""

from typing import Literal

from csp.base.errors import InputError
from csp.jigsaw.problem import Problem
from csp.jigsaw.rules import builtin
from csp.jigsaw.solvers.interface import Strategy
from csp.options import PRUNING_STEPS, SOLVERS, Options

SMALL_BOARD = 12  # cells, up to which any problem is quickly solved whole and as it is posed
LISTED_A_CELL = 10  # a torus has 8 layouts a cell, and listing 10 costs about one solve
JOINS_STEPS = ("blocks", "rules", "anchor")
# Edges a tile. A clean board has under 2, and a torus 2. Tiles with random 10-pixel edges have 4,
# and there the cell model is ten times as fast.
SPARSE = 2.5
SPARSE_WITH_NO_CORNER = 5  # where nothing can grow from a corner, the cell model is far slower
HUGE = 1_600  # tiles, a 40x40; past it `joins` takes seconds longer than the pruned cell model
# The share of tiles that have a twin. Our branching wins at 0.06, and CP-SAT's own from 0.3 up.
MANY_TWINS = 0.2
MOSTLY_TWINS = 0.5  # from here up, CP-SAT seldom needs more than a second
# Deterministic seconds, each about two real ones. On pieces CP-SAT succeeds soon or not at all.
CPSAT_RUN = {"jigsaw": 3.0, "pieces": 0.3}
SEARCH_RUN, SHORT_SEARCH_RUN = 400, 70  # slices, of which a hundred take about a second


def strategy_for(problem: Problem, options: Options, counting: bool = False) -> Strategy:
    """Raises `InputError` if the options ask a solver for what it cannot do."""
    _refuse_the_impossible(problem, options, counting)
    solvers, why_these = _solvers(problem, options, counting)
    reason = f"{' and '.join(solvers)}{' in turn' * (len(solvers) > 1)}, because {why_these}"
    encoding = ""
    if "cpsat" in solvers:
        encoding, why_this = _encoding(problem, options)
        reason += f"; the {encoding} encoding, because {why_this}"
    steps = PRUNING_STEPS if options.prune is True else options.prune or ()
    is_as_posed = not steps or problem.board.area <= SMALL_BOARD
    tries_closer = problem.match_seams and not (is_as_posed or problem.own or problem.has_goals)
    # Modelling the monsters in every place that a tile could have costs more than a short list.
    hunts = problem.rules_of(builtin.most_monsters) and not _for_cpsat_alone(problem, options)
    lists = not is_as_posed and (counting or (hunts and "cpsat" in solvers))
    suits_cpsat = not counting and _share_of_twins(problem) > MOSTLY_TWINS
    search_run = SHORT_SEARCH_RUN if suits_cpsat else SEARCH_RUN
    return Strategy(
        solvers=solvers,
        first_runs={"cpsat": CPSAT_RUN[problem.puzzle.kind], "search": search_run},
        encoding=encoding,
        pruning=tuple(step for step in PRUNING_STEPS if step in steps),
        branching=_branching(problem, encoding),
        # It doubles the time of `joins`, is slow on unpruned candidates, and may set a start aside.
        presolve=encoding != "joins" and bool(steps) and not problem.start,
        closer_fits=(0, 1)[: problem.fit.tolerance] if tries_closer else (),
        most_listed=LISTED_A_CELL * problem.board.area // len(problem.symmetries) if lists else 0,
        best=_best(problem, options),
        checkers={name: each for name in solvers if (each := _checker(name, problem, options))},
        reason=f"{reason}.",
        warnings=_warnings(problem, options, counting, solvers[0], encoding),
    )


def _solvers(problem: Problem, options: Options, counting: bool) -> tuple[tuple[str, ...], str]:
    if problem.own or options.best:
        return ("cpsat",), f"only it can take {_for_cpsat_alone(problem, options)}"
    if options.solver:
        return (options.solver,), "you named it"
    if problem.judged:
        return ("search",), "a rule needs values, which only a finished layout has"
    if options.tunes_cpsat or (options.start is not None and not counting):
        return ("cpsat",), f"only it can take {_for_cpsat_alone(problem, options)}"
    if problem.has_goals:
        return ("cpsat",), "it can optimise"
    if problem.puzzle.kind == "jigsaw":
        return ("cpsat", "search"), "the graph of pixel tiles leaves CP-SAT little to decide"
    # Judging late costs a count nothing, but a solve could meet many layouts before one obeys.
    if not (counting or all(rule.is_local for rule in problem.rules)):
        return ("cpsat", "search"), "the search can judge a rule that spans cells only at the end"
    return ("search", "cpsat"), "colours leave much to search, at which the search is quicker"


def _encoding(problem: Problem, options: Options) -> tuple[str, str]:
    if options.encoding:
        return getattr(options.encoding, "name", str(options.encoding)), "you named it"
    if problem.own:
        return "onehot", "own constraints may use its variables"
    if _steps_beyond_joins(options):
        return "onehot", "you named a pruning step that joins lacks"
    if not problem.fit.pixels or problem.fit.tolerance:
        return "onehot", "a side may fit many others"
    tiles, has_corners = problem.puzzle.tiles, not (problem.wrap or problem.has_spares)
    asks_about_cells = any(rule.form.asks_about_cells for rule in problem.all_rules)
    if has_corners and problem.match_seams and asks_about_cells:
        return "onehot", "a rule may ask what a cell holds"
    if has_corners and len(tiles) > HUGE:
        return "onehot", "the board is huge"
    edges_a_tile = sum(n * (n - 1) // 2 for n in problem.puzzle.shapes.values()) / len(tiles)
    is_sparse = edges_a_tile <= (SPARSE if has_corners else SPARSE_WITH_NO_CORNER)
    density = f"{'sparse' if is_sparse else 'dense'}, at {edges_a_tile:.1f} edges a tile"
    return "joins" if is_sparse else "onehot", f"the graph is {density}"


def _branching(problem: Problem, encoding: str) -> Literal["first cell", "growing square"] | None:
    if problem.has_goals or not problem.is_stated_by_rules:
        return None
    if encoding == "joins":
        return "first cell" if problem.has_spares and problem.match_seams else None
    if problem.fit.pixels:
        return None
    merges_twins = encoding == "onehot" and _share_of_twins(problem) > MANY_TWINS
    return None if merges_twins else "growing square"


def _share_of_twins(problem: Problem) -> float:
    return 0 if problem.fit.pixels else len(problem.twins.kind_of) / len(problem.puzzle.tiles)


def _best(
    problem: Problem, options: Options
) -> Literal["whole board", "neighbourhoods", "start only"] | None:
    if not options.best:
        return None
    if problem.is_misread and options.time_limit is None and problem.board.area > SMALL_BOARD:
        return "start only"
    is_whole = problem.board.area <= SMALL_BOARD or not options.prune
    return "whole board" if is_whole else "neighbourhoods"


def _checker(solver: str, problem: Problem, options: Options) -> str | None:
    if problem.own or options.best or not options.check:
        return None
    if solver != "greedy" and not problem.rules:
        return "greedy"
    if not problem.judged:
        return "search" if solver == "cpsat" else "cpsat"
    if solver == "greedy":
        return "search"
    return None if beyond_greedy(problem) else "greedy"


def able_solvers(problem: Problem, options: Options) -> list[str]:
    if options.best or options.constraints is not None:
        return ["cpsat"]
    unable = {"cpsat": problem.judged and not options.tunes_cpsat, "greedy": beyond_greedy(problem)}
    return [name for name in SOLVERS if not unable.get(name)]


def beyond_greedy(problem: Problem) -> list[str]:
    """The rules that greedy cannot obey by turning or flipping its layout."""
    seams = (builtin.wrap, builtin.tolerance)
    return [rule.text for rule in problem.rules if rule.form in seams or rule.form.goal]


def _for_cpsat_alone(problem: Problem, options: Options) -> str | None:
    asked = {
        "a csp.Model, own constraints or an export": problem.own,
        "--best": options.best,
        "--encoding": options.encoding,
        "--param": options.params,
        "--log": options.log,
        "a choice of pruning": options.prune is not True,
        "--start": options.start is not None,
    }
    return next((what for what, given in asked.items() if given), None)


def _refuse_the_impossible(problem: Problem, options: Options, counting: bool) -> None:
    if options.solver == "direct":
        raise InputError(f"the direct solver is for folds; choose from {', '.join(SOLVERS)}")
    asked = {
        **{f"obey the rule '{text}'": True for text in beyond_greedy(problem)},
        "find every layout": counting,
        "do --best": options.best,
        "obey own constraints": problem.own,
    }
    for what, given in asked.items():
        if given and options.solver == "greedy":
            raise InputError(f"the greedy solver cannot {what}; leave --solver out")
    if options.best and counting:
        raise InputError("--best looks for one layout, so only solve can do it")
    if options.best and problem.has_goals:
        goal = next(rule.text for rule in problem.rules if rule.form.goal)
        raise InputError(f"--best has its own objective, so it cannot obey '{goal}'")
    is_named = options.solver and not (problem.own or options.best)
    who = f"--solver {options.solver}" if is_named else _for_cpsat_alone(problem, options)
    if (line := problem.judged) and who and (options.solver == "cpsat" or not is_named):
        raise line.refused(who)


def _steps_beyond_joins(options: Options) -> list[str]:
    named = () if isinstance(options.prune, bool) else options.prune
    return sorted(set(named).difference(JOINS_STEPS))


def _warnings(
    problem: Problem, options: Options, counting: bool, solver: str, encoding: str
) -> tuple[str, ...]:
    """Of options that do less than they seem to, and of a rule that is not modelled."""
    lacking, line = _steps_beyond_joins(options), problem.judged
    notes = {
        "--folds has no effect on tiles": options.folds is not None,
        "--start is a hint for CP-SAT's solve, and has no effect here": (
            options.start is not None and (counting or solver != "cpsat")
        ),
        "--pattern has no effect on pieces": options.pattern and not problem.fit.pixels,
        f"tuning CP-SAT has no effect on the {solver} solver": (
            options.tunes_cpsat and solver != "cpsat"
        ),
        f"own constraints and --best go to CP-SAT, not to the {options.solver} solver": (
            options.solver not in (None, solver)
        ),
        f"joins has no pruning step {', '.join(lacking)}": lacking and encoding == "joins",
    }
    warnings = [note for note, applies in notes.items() if applies]
    return (*warnings, line.warning()) if line else tuple(warnings)
