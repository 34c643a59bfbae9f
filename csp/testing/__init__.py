"""A kit for testing your own solver: named cases, Hypothesis strategies, and an assertion.

For example:

    @pytest.mark.parametrize("case", testing.cases("jigsaw"), ids=lambda case: case.name)
    def test_mine(case):
        testing.assert_solves(mine, case)
"""

from csp.generate.catalogue import cases
from csp.testing.assertion import assert_solves
from csp.testing.for_hypothesis import jigsaws, sheets

__all__ = ["assert_solves", "cases", "jigsaws", "sheets"]
