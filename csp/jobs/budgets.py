"""What a job may spend on each question of its own, in work, which is roughly seconds."""

from csp.jigsaw.side_questions import Budget

# The checker of a solve. This need only suffice for an easy puzzle, since any layout is verified.
CHECK = Budget("check", 3.0, per_cell=0.002)
# The same, where the checker either finishes at once or takes very long.
UNLIKELY_CHECK = Budget("check", 0.3, per_cell=0.002)
# The checker of a count. It gets twice what the count took, if that is more.
RECOUNT = Budget("check", 1.0)
# Seeking a second layout, and then choosing by the monsters, in a model that may be slow to build.
SECOND_LAYOUT = Budget("unique", 5.0, per_cell=0.005)
MOST_MONSTERS = SECOND_LAYOUT._replace(phase="monsters")
# Finding greedy's mistake. A 12x12 with repeated sides takes about a second.
MISTAKE = Budget("mistake", 5.0)
# A short search of one board. It is enough to descend the tree a few times.
GLANCE = Budget("size", 0.3, per_cell=0.0012)
# Deciding one board, by each exact solver. A long thin one can take for ever to refute, but if we
# give up there is no answer. The hardest that we have seen CP-SAT refute, a 3x12, took 50.
BOARD = {"search": Budget("size", 5.0, per_cell=0.002), "cpsat": Budget("size", 60.0)}
# Fitting damaged tiles to each board under `--best`. The other half is for the chosen board.
CLOSEST_FIT = Budget("size", share_of_time=0.5)
# One solve with fewer rules, which may be far harder. Twice the job's work, if that is more.
CONFLICT_TRIAL = Budget("explain", 10.0)
# One solve under a stricter tolerance.
STRICTER_TOLERANCE = Budget("stricter", 30.0)
# Posing a layout's tiles without a fault, when each tile's cell is given.
POSES = Budget("poses", 3.0, per_cell=0.005)
# Listing an ambiguous puzzle's other layouts, to see whether one gives a user's answer.
OTHER_ANSWERS = Budget("mark", 10.0)
# Listing the layouts that a player's picture is compared with.
OTHER_PICTURES = Budget("layouts", 3.0, per_cell=0.002)
# Solving a puzzle to draw its graph, since `csp export` has no time limit.
GRAPH_PICTURE = Budget("solve", 10.0)
