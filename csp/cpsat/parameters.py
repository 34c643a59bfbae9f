"""CP-SAT's parameters: our tuned defaults, the values that we must enforce, and a user's values.

`runner.py` combines them. Some values make CP-SAT report false results, so they are overridden or
refused.
"""

import difflib
import re
from collections.abc import Mapping
from typing import Any

from ortools.sat.python.cp_model import CpModel
from ortools.sat.python.cp_model_helper import SatParameters

from csp.base.errors import InputError, excerpt
from csp.base.signals import uninterrupted

IN_RANDOM_ORDER = SatParameters.IN_RANDOM_ORDER  # a value for `preferred_variable_order`

# These models are clauses and little else, so the LP and most simplification only cost time.
TUNED: dict[str, object] = {
    "linearization_level": 0,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
    "max_presolve_iterations": 1,
    # With the default of either, CP-SAT would ignore very small differences in the objective.
    "absolute_gap_limit": 0,
    "mip_wanted_precision": 0,
}
# We handle Ctrl-C and the log ourselves.
EMBEDDED = {"catch_sigint_signal": False, "log_to_stdout": False}
# `UNFROZEN` keeps a hint from fixing variables, and `ENUMERATING` is for listing every solution.
# With other values for these parameters, CP-SAT loses solutions but still reports a full search.
UNFROZEN = {"fix_variables_to_their_hinted_value": False}
ENUMERATING = UNFROZEN | {
    "enumerate_all_solutions": True,
    "keep_all_feasible_solutions_in_presolve": True,
    "use_optional_variables": False,
    "num_workers": 1,
    "num_search_workers": 1,
}
# A parameter whose name has one of these prefixes can abort the process, write files, or report an
# incomplete solution or a false bound.
_REFUSED = (
    "debug_",
    "output_",
    "disable_constraint_expansion",
    "instantiate_all_variables",
    "mip_compute_true_objective_bound",
)

# Presolve loses solutions, and still reports success, if a variable in a product can be 2**26, or
# if a coefficient is near 2**32. It also makes new coefficients by multiplying, so the product of a
# coefficient and a bound is limited too. Each limit is a quarter of the number that fails.
SAFE_NUMBER = 2**24
SAFE_PRODUCT = 2**30
_INFINITE = 2**62  # CP-SAT writes "no bound" as a number above this


def is_safe_to_presolve(cp: CpModel) -> bool:
    """Whether the model's numbers are small enough for presolve to be trusted.

    The numbers are read from the model's text format, which covers every kind of constraint.
    """
    if cp.proto.has_floating_point_objective():  # CP-SAT scales it up to large integers
        return False
    text = str(cp.proto)
    coefficient = _largest("coeffs", text)
    bound = max(_largest("domain", text), _largest("offset", text))
    return max(coefficient, bound) < SAFE_NUMBER and coefficient * bound < SAFE_PRODUCT


def _largest(field: str, text: str) -> int:
    """The largest finite absolute value of a protobuf field in a model's text."""
    sizes = map(int, set(re.findall(rf"{field}: -?(\d+)", text)))
    return max((size for size in sizes if size < _INFINITE), default=1)


def parsed(params: Mapping[str, object]) -> Any:
    """A user's parameters as a protobuf message. Raises `InputError` for a bad or refused one."""
    # These are imported late, because they are slow to import and OR-Tools does not load them.
    with uninterrupted():
        from google.protobuf import text_format
        from ortools.sat import sat_parameters_pb2

    message = sat_parameters_pb2.SatParameters()
    known = message.DESCRIPTOR.fields_by_name
    for name, given in params.items():
        if name not in known:
            [nearest] = difflib.get_close_matches(str(name), list(known), n=1, cutoff=0)
            cause = f"CP-SAT has no parameter {excerpt(str(name))}; did you mean '{nearest}'?"
            raise InputError(cause)
        value = str(getattr(given, "name", given))  # an OR-Tools enum value is written as its name
        is_text = known[name].type == known[name].TYPE_STRING
        needs_quotes = is_text and not value.startswith(("'", '"', "["))
        try:
            text_format.Merge(f"{name}: {repr(value) if needs_quotes else value}", message)
        except (text_format.ParseError, ValueError):
            raise InputError(f"{excerpt(value)} is no value for CP-SAT's {name}") from None
    for field, value in message.ListFields():
        if field.name.startswith(_REFUSED) and value != field.default_value:
            raise InputError(f"CP-SAT's {field.name} is refused: no answer could then be trusted")
    return message
