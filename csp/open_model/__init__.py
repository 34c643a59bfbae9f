"""`csp.Model` and `csp.Encoding`: the CP-SAT model of a jigsaw, open to a user's own code.

model         `Model`, which builds and solves
members       the variables and constraints that a user can ask for or add
encoding      `Encoding`, the base class of a user's encodings
hooks         runs a user's constraints and encodings on the models that a job builds
guards        refuses Python's `and`, `or` and `in`, and the variables of other models
"""

from csp.open_model.encoding import Encoding, encodings_in
from csp.open_model.model import Model, request_for

__all__ = ["Encoding", "Model", "encodings_in", "request_for"]
