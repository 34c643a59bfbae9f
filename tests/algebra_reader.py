"""Evaluates the printed algebra of a CP-SAT model, and shares no code with the printer.

A line is rewritten as a Python expression, in which each word of the algebra is a function below.
"""

import math
import re
from collections import namedtuple
from functools import cache
from itertools import combinations

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
WORD = r"""[^\s\d'"@()\[\]{},.=<>!*+-][^\s'"@()\[\]{},.=<>!*+-]*+"""
# A word that is followed by one `=` names an argument.
NAME = re.compile(rf"(?:{QUOTED}|{WORD}(?!=))(?:@\d+)?|@\d+")
KEYWORDS = {"and", "or", "not", "in", "if", "on"}

REWRITES = [
    (r"(\d) (v\d+)", r"\1 * \2"),
    (r"(-?\d+)\.\.(-?\d+)", r"range(\1, \2 + 1)"),
    (r"\{(.*?)\}", r"Set(\1)"),
    (r"(\[[^]]*\])\[([^]]*)\]", r"element(\1, \2)"),
    (r"(-?\d+) -> (-?\d+) on (-?\d+)", r"((\1, \3), \2)"),
    (r"(-?\d+) -> (-?\d+) if ([^,)]+)", r"Arc(\1, \2, \3)"),
    (r"(-?\d+) -> (-?\d+)", r"Arc(\1, \2, true)"),
    (r" if ([^,)]+)", r" if \1 else None"),
    (r"^(.*) => (.*)$", r"not (\1) or (\2)"),
]


def holds(line: str, values: dict[str, int]) -> bool:
    """Whether a constraint or a declaration is true. `values` is keyed by the printed names."""
    return not line or bool(value_of(line, values))


def value_of(text, values):
    code, names = translate(text)
    variables = {alias: values[name] for name, alias in names.items()}
    return eval(code, NAMESPACE, variables)


@cache
def translate(text):
    """The text as Python code, and the alias that each variable has in it."""
    aliases = {}

    def alias(match):
        name = match.group()
        if name in KEYWORDS or name in MEANINGS:
            return name
        return aliases.setdefault(name, f"v{len(aliases)}")

    source = NAME.sub(alias, text)
    for pattern, replacement in REWRITES:
        source = re.sub(pattern, replacement, source)
    return compile(source, "<algebra>", "eval"), aliases


class Set:
    """A set of numbers, ranges or tuples."""

    def __init__(self, *items):
        self.ranges = [item for item in items if isinstance(item, range)]
        self.items = set(items)

    def __contains__(self, value):
        return value in self.items or any(value in each for each in self.ranges)


class Interval(namedtuple("Interval", "start size end demand", defaults=[0])):
    """As a constraint, it says that its numbers agree."""

    def __bool__(self):
        return self.size >= 0 and self.start + self.size == self.end


Arc = namedtuple("Arc", "tail head taken")
Event = namedtuple("Event", "time change")


def present(items):
    return [item for item in items if item is not None]


def trunc_div(a, b):
    quotient = abs(a) // abs(b)
    return quotient if (a < 0) == (b < 0) else -quotient


def element(items, index):
    return items[index] if 0 <= index < len(items) else None


def inverse(forwards, backwards):
    return all(element(backwards, image) == at for at, image in enumerate(forwards))


def automaton(word, start, final, transitions):
    state = start
    for label in word:
        state = dict(transitions).get((state, label))
    return state in final


def nodes_of(arcs):
    return {arc.tail for arc in arcs} | {arc.head for arc in arcs}


def passes_once(arcs, node):
    leaving = [arc for arc in arcs if arc.taken and arc.tail == node]
    entering = [arc for arc in arcs if arc.taken and arc.head == node]
    return len(leaving) == len(entering) == 1


def moves_of(arcs):
    """The arcs that are taken, but for the loops, which skip their nodes."""
    return [arc for arc in arcs if arc.taken and arc.tail != arc.head]


def all_reached(moves, start):
    reached = {start}
    for _ in moves:
        reached |= {move.head for move in moves if move.tail in reached}
    return nodes_of(moves) <= reached


def circuit(*arcs):
    if not all(passes_once(arcs, node) for node in nodes_of(arcs)):
        return False
    moves = moves_of(arcs)
    return not moves or all_reached(moves, moves[0].tail)


def routes(*arcs):
    depot = 0
    if not all(passes_once(arcs, node) for node in nodes_of(arcs) - {depot}):
        return False
    return all_reached(moves_of(arcs), depot)


def apart(a, b):
    return a.end <= b.start or b.end <= a.start


def no_overlap(*intervals):
    return all(apart(a, b) for a, b in combinations(present(intervals), 2))


def no_overlap_2d(*boxes):
    pairs = combinations([box for box in boxes if None not in box], 2)
    return all(apart(ax, bx) or apart(ay, by) for (ax, ay), (bx, by) in pairs)


def cumulative(*tasks, capacity):
    tasks = present(tasks)
    loads = [
        sum(task.demand for task in tasks if task.start <= other.start < task.end)
        for other in tasks
    ]
    return max([0, *loads]) <= capacity


def reservoir(*events, min_level=-math.inf, max_level=math.inf):
    events = present(events)
    levels = [sum(event.change for event in events if event.time <= now.time) for now in events]
    return all(min_level <= level <= max_level for level in [0, *levels])


MEANINGS = {
    "true": True,
    "false": False,
    "xor": lambda *literals: sum(literals) % 2 == 1,
    "at_most_one": lambda *literals: sum(literals) <= 1,
    "exactly_one": lambda *literals: sum(literals) == 1,
    "max": lambda *numbers: max(numbers),
    "min": lambda *numbers: min(numbers),
    "abs": abs,
    "trunc_div": trunc_div,
    "trunc_mod": lambda a, b: a - b * trunc_div(a, b),
    "all_different": lambda *numbers: len(set(numbers)) == len(numbers),
    "inverse": inverse,
    "automaton": automaton,
    "circuit": circuit,
    "routes": routes,
    "interval": Interval,
    "task": Interval,
    "event": Event,
    "no_overlap": no_overlap,
    "no_overlap_2d": no_overlap_2d,
    "cumulative": cumulative,
    "reservoir": reservoir,
    "dummy": lambda *numbers: True,
}
NAMESPACE = {**MEANINGS, "Set": Set, "Arc": Arc, "element": element}
