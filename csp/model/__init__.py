"""`csp.Model` and `csp.Encoding`: the CP-SAT model of a jigsaw, open to a user's own code."""

from csp.model.encoding import Encoding, encodings_in
from csp.model.model import Model, request_for

__all__ = ["Encoding", "Model", "encodings_in", "request_for"]
