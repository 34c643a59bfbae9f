"""Check a user's CP-SAT parameters against the solver's own schema."""

import difflib
from collections.abc import Mapping

from google.protobuf import text_format
from ortools.sat import sat_parameters_pb2

from csp.errors import InputError, excerpt


def parameter_text(params: Mapping[str, object]) -> str:
    """The parameters in protobuf's text format, each checked on the way."""
    message = sat_parameters_pb2.SatParameters()
    known = message.DESCRIPTOR.fields_by_name
    for name, value in params.items():
        if name not in known:
            nearest = difflib.get_close_matches(name, list(known), 1, cutoff=0)[0]
            raise InputError(f"CP-SAT has no parameter {excerpt(name)}; did you mean '{nearest}'?")
        is_text = known[name].type == known[name].TYPE_STRING and str(value)[:1] not in "'\"["
        try:
            text_format.Merge(f"{name}: {repr(value) if is_text else value}", message)
        except (text_format.ParseError, ValueError):
            raise InputError(f"{excerpt(str(value))} is no value for CP-SAT's {name}") from None
    return str(message)
