"""Generate puzzles whose answers are known ("planted"). The same seed gives the same puzzle.

For example:

    case = csp.generate.jigsaw(size="3x3", seed=1)
    assert csp.solve(case.puzzle).part1 == case.part1
"""

from csp.generate.case import Case
from csp.generate.colourings import pieces
from csp.generate.jigsaws import jigsaw
from csp.generate.sheets import fold

__all__ = ["Case", "fold", "jigsaw", "pieces"]
