"""How many seconds a job may spend on each side task. Its own time limit caps them all."""

from typing import NamedTuple


class Budget(NamedTuple):
    seconds: float
    per_cell: float = 0.0  # a large board gets this many seconds for each cell, if that is more

    def on(self, cells: int) -> float:
        return max(self.seconds, self.per_cell * cells)


# The checker of a solve. This need only suffice for an easy puzzle, since any layout is verified.
CHECK = Budget(3.0, per_cell=0.002)
# The same, where the checker either finishes at once or takes very long.
UNLIKELY_CHECK = Budget(0.3, per_cell=0.002)
# The checker of a count. It gets as long as the count took, if that is more.
RECOUNT = Budget(1.0)
# Seeking a second layout, and then choosing by the monsters, in a model that may be slow to build.
AMBIGUITY = Budget(5.0, per_cell=0.005)
# Finding greedy's mistake. A 12x12 with repeated sides takes about a second.
MISTAKE = Budget(5.0)
# Deciding one board, if the job has no time limit. A long thin one can take for ever to refute.
BOARD = Budget(10.0)
# One solve with fewer rules, which may be far harder. Twice the job's time, if that is more.
CONFLICT_TRIAL = Budget(10.0)
# One solve under a stricter tolerance.
STRICTER_TOLERANCE = Budget(30.0)
# Listing an ambiguous puzzle's other layouts, to see whether one gives a user's answer.
OTHER_ANSWERS = Budget(10.0)
# Listing the layouts that a player's picture is compared with.
OTHER_PICTURES = Budget(3.0, per_cell=0.002)
# Solving a puzzle to draw its graph, since `csp export` has no time limit.
GRAPH_PICTURE = Budget(10.0)
