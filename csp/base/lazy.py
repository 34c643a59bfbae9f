"""Tables name their entries as text, so that a fold and `--help` never pay for OR-Tools."""

from importlib import import_module
from typing import Any

from csp.base.watch import uninterrupted


def load(address: str) -> Any:
    """What `package.module` or `package.module:name` names."""
    module, _, name = address.partition(":")
    with uninterrupted():
        return getattr(import_module(module), name) if name else import_module(module)
