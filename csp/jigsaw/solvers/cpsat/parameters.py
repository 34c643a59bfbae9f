"""Check a user's CP-SAT parameters, against the solver's schema and against what we must prove."""

import difflib
from collections.abc import Mapping

from google.protobuf import text_format
from ortools.sat import sat_parameters_pb2

from csp.base.errors import InputError, excerpt

# These can abort the process, write files, or report a half-made solution or a false bound.
_REFUSED = (
    "debug_",
    "output_",
    "disable_constraint_expansion",
    "instantiate_all_variables",
    "mip_compute_true_objective_bound",
)


def parsed(params: Mapping[str, object]) -> sat_parameters_pb2.SatParameters:
    message = sat_parameters_pb2.SatParameters()
    known = message.DESCRIPTOR.fields_by_name
    for name, given in params.items():
        if name not in known:
            nearest = difflib.get_close_matches(str(name), list(known), 1, cutoff=0)[0]
            cause = f"CP-SAT has no parameter {excerpt(str(name))}; did you mean '{nearest}'?"
            raise InputError(cause)
        value = getattr(given, "name", given)  # OR-Tools' enum values go by their names
        is_text = known[name].type == known[name].TYPE_STRING and str(value)[:1] not in "'\"["
        try:
            text_format.Merge(f"{name}: {repr(value) if is_text else value}", message)
        except (text_format.ParseError, ValueError):
            raise InputError(f"{excerpt(str(value))} is no value for CP-SAT's {name}") from None
    for field, value in message.ListFields():
        if field.name.startswith(_REFUSED) and value != field.default_value:
            raise InputError(f"CP-SAT's {field.name} is refused: no answer could then be trusted")
    return message
