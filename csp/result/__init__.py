"""What a job returns. Its attributes are the keys of the JSON, and its `str` is what we print."""

from csp.result.report import DECIDED, AnyReport, Check, Report, Status, plain, warned
from csp.result.solves import DeadEnd, Result
from csp.result.tallies import Count, Possible
from csp.result.verdicts import Verdict

__all__ = [
    "DECIDED",
    "AnyReport",
    "Check",
    "Count",
    "DeadEnd",
    "Possible",
    "Report",
    "Result",
    "Status",
    "Verdict",
    "plain",
    "warned",
]
