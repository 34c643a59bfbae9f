"""Choose how a problem is solved: by which solvers, in which encoding, with which short cuts.

`dispatch.py` runs the `Strategy` that this file returns. A request that no solver can meet raises
`InputError`, and an option that would have no effect gets a warning. The *density* of the adjacency
graph is its number of edges per tile.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from csp.base.errors import InputError, excerpt
from csp.base.signals import uninterrupted
from csp.cpsat.settings import Branching, Settings
from csp.extras.best import BestScope
from csp.jigsaw.problem import Aid, Problem
from csp.jigsaw.rules import builtin
from csp.options import PRUNING_STEPS, SOLVERS, Options

SMALL_BOARD = 12  # cells; up to this size, any problem is quick to solve with no short cut
# How many layouts to enumerate per cell. A torus has 8 per cell, and enumerating 10 costs about as
# much as one solve.
LISTED_PER_CELL = 10
CLEAN = 2.5  # the greatest density of a board with hardly a chance match; a torus with none has 2
# Up to this density and this many tiles, a solve by `joins` takes at most about 2.5 times as long
# as that of a real input. A 12x12 of random 7-pixel sides has a density of 19.
CROWDED = 21
MANY_TILES = 600
# On a crowded board the search is quicker. Above this many tiles, CP-SAT's turns never paid.
FEW_TILES = 100
# These two are thresholds on the share of pieces that have a twin. Our branching order wins at a
# share of 0.06, and CP-SAT's default wins from 0.3 up.
MANY_TWINS = 0.2
MOSTLY_TWINS = 0.5  # from here up, CP-SAT seldom needs more than a second
# CP-SAT's first turn, in deterministic seconds, each of which is about two real seconds. On pieces,
# CP-SAT succeeds soon or not at all.
CPSAT_TURN = {"jigsaw": 3.0, "pieces": 0.3}
# The search's first turn, in slices, of which a hundred take about a second.
SEARCH_TURN = 400
SHORT_SEARCH_TURN = 70  # used when most tiles are twins, which suits CP-SAT

JOINS_STEPS = ("blocks", "rules", "anchor")  # the pruning steps that the `joins` encoding has


@dataclass(frozen=True, kw_only=True)
class Strategy:
    """How a problem is to be solved."""

    solvers: tuple[str, ...]  # two or more form a portfolio, and take turns in this order
    first_turns: Mapping[str, float]  # the effort of each solver's first turn in a portfolio
    cpsat: Settings
    stricter_tolerances: tuple[int, ...]  # to try before the real one, in pixels that may differ
    layouts_to_list: int  # first enumerate up to this many layouts, in case there are no more
    best_scope: BestScope | None  # how much of the board `--best` optimises; None without `--best`
    # For each solver that may answer, those that cross-check it, in turn until one finishes.
    checkers: Mapping[str, tuple[str, ...]]
    reason: str  # a sentence that tells the user why this strategy was chosen
    warnings: tuple[str, ...]


def strategy_for(problem: Problem, options: Options, counting: bool = False) -> Strategy:
    """Choose the strategy. Raises `InputError` if the options ask what a solver cannot do."""
    refuse_the_impossible(problem, options, counting)
    solvers, why_these = _solvers(problem, options, counting)
    who = solvers[0] if len(solvers) == 1 else f"{' and '.join(solvers)} in turn"
    reason = f"{who}, because {why_these}"
    encoding = ""
    if "cpsat" in solvers:
        encoding, why_this = _encoding(problem, options)
        reason += f"; the {encoding} encoding, because {why_this}"
    return Strategy(
        solvers=solvers,
        first_turns=_first_turns(problem, counting),
        cpsat=Settings(
            encoding=encoding,
            pruning=_pruning(options),
            names_its_steps=not isinstance(options.prune, bool),
            branching=_branching(problem, encoding),
            presolve=_presolve(problem, options, encoding),
            params=options.params,
            log=options.log,
            workers=options.workers,
            seed=options.seed,
        ),
        stricter_tolerances=_stricter_tolerances(problem, options),
        layouts_to_list=_layouts_to_list(problem, options, counting, solvers),
        best_scope=_best_scope(problem, options),
        checkers=_checkers(problem, options, counting),
        reason=f"{reason}.",
        warnings=tuple(warnings_for(problem, options, counting, solvers, encoding)),
    )


def _solvers(problem: Problem, options: Options, counting: bool) -> tuple[tuple[str, ...], str]:
    """The solvers, and the reason for them."""
    only_cpsat = ("cpsat",), f"only it can take {for_cpsat_alone(problem, options)}"
    if problem.own_constraints or options.best:
        return only_cpsat
    if options.solver:
        return (options.solver,), "you named it"
    if problem.why_judged:
        return ("search",), "a rule needs values, which only a finished layout has"
    is_hinted = options.start is not None and not counting
    if options.tunes_cpsat or is_hinted:
        return only_cpsat
    if is_beyond_cpsat(problem):
        return ("search",), "so many sides fit by chance that it is far quicker than CP-SAT"
    suits_cpsat = problem.fit.tolerance or _is_quick_for_cpsat(problem, counting)
    if problem.has_goals and (suits_cpsat or not problem.puzzle.has_pixels):
        return ("cpsat",), "it can optimise"
    if problem.has_goals:
        return ("search", "cpsat"), "the layouts may be so few that the search can list them all"
    if suits_cpsat:
        return ("cpsat", "search"), "CP-SAT is quick on such a graph"
    # The search checks a non-local rule only on finished layouts. A count visits them all anyway,
    # but a solve might reject many layouts before one obeys the rule.
    has_spanning_rule = not all(rule.is_local for rule in problem.rules)
    if has_spanning_rule and not counting:
        return ("cpsat", "search"), "the search can judge a rule that spans cells only at the end"
    if problem.puzzle.has_pixels:
        return ("search", "cpsat"), "the search is quicker on such a graph"
    return ("search", "cpsat"), "colours leave much to search, at which the search is quicker"


def _encoding(problem: Problem, options: Options) -> tuple[str, str]:
    """CP-SAT's encoding, and the reason for it."""
    if options.without:
        return encoding_to_cut(options), "it has what you left out"
    if options.encoding_name:
        return options.encoding_name, "you named it"
    if problem.own_constraints:
        return "onehot", "own constraints may use its variables"
    if steps_beyond_joins(options):
        return "onehot", "you named a pruning step that joins lacks"
    if not problem.puzzle.has_pixels or problem.fit.tolerance:
        return "onehot", "a side may fit many others"

    density = _density(problem)
    if not problem.match_seams:  # then no constraint of `joins` can rule a chance match out
        if density <= CLEAN or not _has_corners(problem):
            return "joins", "it can count the seams that match"
        return "onehot", "seams need not match, and many sides fit by chance"
    if fits_like_colours(problem):
        return "onehot", "sides are so alike that they fit like colours"
    if density > CROWDED:
        return "joins", "too many sides fit by chance to prune the cells"
    if not _has_corners(problem):
        return "joins", "pruning has no corner to start from"
    if any(rule.form.asks_about_cells for rule in problem.all_rules):
        return "onehot", "a rule may ask what a cell holds"
    if len(problem.puzzle.tiles) > MANY_TILES:
        return "onehot", "the board is huge"
    return "joins", f"the graph has {density:.1f} edges a tile"


def is_beyond_cpsat(problem: Problem) -> bool:
    """Whether the census shows that the search would finish before CP-SAT's model was built."""
    puzzle = problem.puzzle
    if not puzzle.has_pixels or problem.fit.tolerance or not problem.match_seams:
        return False
    return len(puzzle.tiles) > FEW_TILES and _density(problem) > CROWDED


def fits_like_colours(problem: Problem) -> bool:
    """Whether more than one look fits any two neighbours, so that false patches never die out."""
    return _density(problem) ** 2 / (16 * len(problem.puzzle.tiles)) > 1


def _is_quick_for_cpsat(problem: Problem, counting: bool) -> bool:
    if not problem.puzzle.has_pixels:
        return False
    if _has_corners(problem) and _density(problem) <= CLEAN:
        return True
    # A torus or a window has a layout for each tile, which the search lists far sooner.
    if not _has_corners(problem) and (counting or problem.has_goals):
        return False
    return len(problem.puzzle.tiles) <= MANY_TILES and _density(problem) <= CROWDED


def _has_corners(problem: Problem) -> bool:
    """Whether the puzzle's own corner tiles must lie in the board's corners."""
    return not problem.wrap and not problem.has_spares


def _density(problem: Problem) -> float:
    """The graph's edges per tile, estimated without building it: two equal sides make an edge."""
    puzzle = problem.puzzle
    edges = sum(alike * (alike - 1) // 2 for alike in puzzle.side_counts.values())
    return edges / len(puzzle.tiles)


def _first_turns(problem: Problem, counting: bool) -> dict[str, float]:
    suits_cpsat = not counting and _share_of_twins(problem) > MOSTLY_TWINS
    return {
        "cpsat": CPSAT_TURN[problem.puzzle.kind],
        "search": SHORT_SEARCH_TURN if suits_cpsat else SEARCH_TURN,
    }


def _pruning(options: Options) -> tuple[str, ...]:
    """The steps to use, in the order in which they run."""
    if isinstance(options.prune, bool):
        return PRUNING_STEPS if options.prune else ()
    return tuple(step for step in PRUNING_STEPS if step in options.prune)


def _branching(problem: Problem, encoding: str) -> Branching | None:
    """The order in which CP-SAT is told to branch, or None to leave that to CP-SAT."""
    if problem.has_goals or not problem.is_stated_by_rules or Aid.BRANCHING in problem.withheld:
        return None
    if encoding == "joins":
        return "one tile first" if problem.match_seams else None
    if problem.puzzle.has_pixels:
        return None
    # Only `onehot` lets twins share variables.
    merges_many_twins = encoding == "onehot" and _share_of_twins(problem) > MANY_TWINS
    return None if merges_many_twins else "growing square"


def _share_of_twins(problem: Problem) -> float:
    """The share of pieces that have a twin. For pixel tiles, twins are too rare to look for."""
    if problem.puzzle.has_pixels:
        return 0
    return len(problem.twins.kind_of) / len(problem.puzzle.tiles)


def _presolve(problem: Problem, options: Options, encoding: str) -> bool:
    if encoding == "joins":  # presolve doubles the time
        return False
    if not options.prune:  # presolve is slow on unpruned domains
        return False
    if problem.start:  # presolve may discard the hint
        return False
    return Aid.PRESOLVE not in problem.withheld


def _takes_short_cuts(problem: Problem, options: Options) -> bool:
    """`--no-prune` switches off the short cuts too, and a small board needs none."""
    is_allowed = bool(options.prune) and Aid.SHORT_CUTS not in problem.withheld
    return is_allowed and problem.board.area > SMALL_BOARD


def _stricter_tolerances(problem: Problem, options: Options) -> tuple[int, ...]:
    """The stricter tolerances to try first. Their layouts are valid too, and far easier to find."""
    if not _takes_short_cuts(problem, options) or not problem.match_seams:
        return ()
    # A user's changed model must be solved as it is, and a stricter optimum may not be the best.
    if problem.own_constraints or problem.left_out or problem.has_goals:
        return ()
    return tuple(pixels for pixels in (0, 1) if pixels < problem.fit.tolerance)


def _layouts_to_list(
    problem: Problem, options: Options, counting: bool, solvers: tuple[str, ...]
) -> int:
    """How many layouts to enumerate first. If there are no more, the answer is among them."""
    if solvers == ("search", "cpsat") and problem.has_goals:
        return LISTED_PER_CELL * len(problem.puzzle.tiles)  # any tile may start a window or torus
    if not _takes_short_cuts(problem, options):
        return 0
    # Only one layout is listed of each set of symmetric images.
    most = LISTED_PER_CELL * problem.board.area // len(problem.symmetries)
    if counting:
        return most
    if "cpsat" not in solvers or for_cpsat_alone(problem, options):
        return 0
    # Modelling the monsters in every place that a tile could have costs more than a short list.
    return most if problem.rules_of(builtin.most_monsters) else 0


def _best_scope(problem: Problem, options: Options) -> BestScope | None:
    """How much `--best` tries to improve its first layout, or None without `--best`."""
    if not options.best:
        return None
    if problem.board.area <= SMALL_BOARD:
        return "whole board"
    # If the file seems miscopied, the board is only a guess, so spend time on it only if asked to.
    if problem.is_misread and options.time_limit is None:
        return "start only"
    return "neighbourhoods" if options.prune else "whole board"


def _checkers(problem: Problem, options: Options, counting: bool) -> dict[str, tuple[str, ...]]:
    """For each solver, the others that can check it."""
    if not options.runs_a_checker or problem.own_constraints or options.best:
        return {}
    greedy, search, cpsat = ("greedy",), ("search",), ("cpsat",)
    if is_beyond_cpsat(problem):
        by_greedy = {} if counting or beyond_greedy(problem) else {"search": greedy}
        return {"cpsat": search, "greedy": search, **by_greedy}
    each_other: dict[str, tuple[str, ...]] = {"cpsat": search, "search": cpsat}
    if counting:
        # The tests check the built-in rules by brute force, so only a user's rule needs a recount.
        has_own_rule = any(rule.form.is_own for rule in problem.rules)
        return each_other if has_own_rule and not problem.why_judged else {}
    if not problem.rules:
        # An own encoding may have lost every layout, which only the search is sure to notice.
        needs_search = problem.puzzle.has_pixels or problem.own_encoding
        return {
            "cpsat": greedy + search if needs_search else greedy,
            "search": greedy,
            "greedy": cpsat,
        }
    if not problem.why_judged:  # CP-SAT cannot take a judged rule
        return {**each_other, "greedy": cpsat}
    if not beyond_greedy(problem):
        return {"search": greedy, "greedy": search}
    return {}


# What each solver can do.


def able_solvers(problem: Problem, options: Options) -> list[str]:
    """The solvers that a comparison runs if the user names none."""
    if options.best or options.constraints or options.without:
        return ["cpsat"]
    able = list(SOLVERS)
    # CP-SAT cannot run a judged rule. A user who gave options for CP-SAT should see it refuse.
    if problem.why_judged and not options.tunes_cpsat:
        able.remove("cpsat")
    if beyond_greedy(problem):
        able.remove("greedy")
    return able


def beyond_greedy(problem: Problem) -> list[str]:
    """The rules that greedy refuses, since it obeys a rule only by choosing a layout's image."""
    seam_settings = (builtin.wrap, builtin.tolerance)
    return [rule.text for rule in problem.rules if rule.form in seam_settings or rule.form.goal]


def for_cpsat_alone(problem: Problem, options: Options) -> str | None:
    """The first thing asked for that only CP-SAT can give, in a user's words."""
    if problem.own_constraints:
        return "a csp.Model or own constraints"
    if options.best:
        return "--best"
    if options.without:
        return "--without"
    if options.encoding:
        return "--encoding"
    if options.params:
        return "--param"
    if options.log:
        return "--log"
    if options.prune is not True:
        return "a choice of pruning"
    if options.start is not None:
        return "--start"
    return None


def steps_beyond_joins(options: Options) -> list[str]:
    """The pruning steps that the user named and that `joins` lacks."""
    if isinstance(options.prune, bool):
        return []
    return sorted(set(options.prune).difference(JOINS_STEPS))


def refuse_the_impossible(problem: Problem, options: Options, counting: bool) -> None:
    """Raise `InputError` if no solver that the options allow can do the job."""
    if options.solver == "direct":
        raise InputError(f"the direct solver is for folds; choose from {', '.join(SOLVERS)}")
    if options.solver == "greedy":
        task = _too_much_for_greedy(problem, options, counting)
        if task:
            raise InputError(f"the greedy solver cannot {task}; leave --solver out")
    if options.without and options.solver not in (None, "cpsat"):
        cause = f"the {options.solver} solver has no constraints to leave out"
        raise InputError(f"--without is for CP-SAT's model; {cause}")
    if options.without and options.best:
        raise InputError("--best has a model of its own, so it cannot go with --without")
    if options.best and counting:
        raise InputError("--best looks for one layout, so only solve can do it")
    if options.best and problem.has_goals:
        goal = next(rule.text for rule in problem.rules if rule.form.goal)
        raise InputError(f"--best has its own objective, so it cannot obey '{goal}'")
    if problem.why_judged:
        demand = _demand_for_cpsat(problem, options)
        if demand:
            raise problem.why_judged.refused(demand)


def _too_much_for_greedy(problem: Problem, options: Options, counting: bool) -> str | None:
    """The first task that greedy cannot do, worded to follow "the greedy solver cannot"."""
    if rules := beyond_greedy(problem):
        return f"obey the rule '{rules[0]}'"
    if counting:
        return "find every layout"
    if options.best:
        return "do --best"
    if problem.own_constraints:
        return "obey own constraints"
    return None


def _demand_for_cpsat(problem: Problem, options: Options) -> str | None:
    """The option that forces the use of CP-SAT, in a user's words, or None."""
    named_solver_is_ignored = problem.own_constraints or options.best
    if options.solver is None or named_solver_is_ignored:
        return for_cpsat_alone(problem, options)
    return "--solver cpsat" if options.solver == "cpsat" else None


def warnings_for(
    problem: Problem, options: Options, counting: bool, solvers: tuple[str, ...], encoding: str
) -> list[str]:
    """Warnings about options that have no effect, and about a rule that is not modelled."""
    solver = solvers[0]
    warnings = []
    if options.folds is not None:
        warnings.append("--folds has no effect on tiles")
    takes_a_hint = solver == "cpsat" and not counting
    if options.start is not None and not takes_a_hint:
        warnings.append("--start is a hint for CP-SAT's solve, and has no effect here")
    if options.pattern and not problem.puzzle.has_pixels:
        warnings.append("--pattern has no effect on pieces")
    if options.tunes_cpsat and solver != "cpsat":
        warnings.append(f"tuning CP-SAT has no effect on the {solver} solver")
    named = options.solver
    if named is not None and named != solver:
        warnings.append(f"own constraints and --best go to CP-SAT, not to the {named} solver")
    if encoding == "joins" and steps_beyond_joins(options):
        warnings.append(f"joins has no pruning step {', '.join(steps_beyond_joins(options))}")
    if problem.why_judged:
        warnings.append(problem.why_judged.warning())
    return warnings


def encoding_to_cut(options: Options) -> str:
    """The encoding from which `--without` removes constraints. It must have all that are named.

    If the user named no encoding, the first constraint in `--without` decides the encoding.
    """
    with uninterrupted():
        from csp.cpsat.build import constraint_names  # loads OR-Tools

    encoding = options.encoding_name
    if encoding is None:  # `onehot` stands for the cell model, in any of its encodings
        encoding = "onehot" if options.without[0] in constraint_names("onehot") else "joins"
    names = constraint_names(encoding)
    for name in options.without:
        if name not in names:
            raise InputError(
                f"the {encoding} encoding has no constraint {excerpt(name)}; "
                f"joins has {', '.join(constraint_names('joins'))}; "
                f"the other encodings have {', '.join(constraint_names('onehot'))}"
            )
    return encoding
