"""What a job returns. Its attributes are the keys of the JSON, and its `str` is what we print.

The reports of the jobs other than a solve are in `tallies.py` and `verdicts.py`.
"""

from csp.result.report import DECIDED, AnyReport, Check, Report, Status, plain, warned
from csp.result.solves import DeadEnd, Result

__all__ = [
    "DECIDED",
    "AnyReport",
    "Check",
    "DeadEnd",
    "Report",
    "Result",
    "Status",
    "plain",
    "warned",
]
