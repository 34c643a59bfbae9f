"""Make a Python program that runs in a copy of its project import its own code from that copy.

An editable install leads to the real project, by a `.pth` file or by a finder of its own. So
`launch.py` puts this file on the program's PYTHONPATH, as `sitecustomize.py`. It runs in
the user's Python, which may be older than ours.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location
from typing import Any

PROJECT = "CSP_TEST_PROJECT"  # these environment variables name the real folder and its copy
COPY = "CSP_TEST_COPY"


def in_copy(path: str) -> str:
    """The copy of a file or folder of the project. Any other path stays as it is."""
    project, copy = os.path.join(os.environ[PROJECT], ""), os.path.join(os.environ[COPY], "")
    real = os.path.join(os.path.realpath(path), "")
    is_installed = "site-packages" in real or real.startswith(os.path.dirname(os.__file__))
    if is_installed or not real.startswith(project):
        return path
    place = os.path.normpath(copy + real[len(project) :])
    return place if os.path.exists(place) else path


class FinderInCopy:
    """Asks the other finders for a module, and then takes it from the copy if it is there."""

    def find_spec(self, name: str, path: Any = None, target: Any = None) -> ModuleSpec | None:
        for finder in sys.meta_path:
            if finder is self or not hasattr(finder, "find_spec"):
                continue
            spec = finder.find_spec(name, path, target)
            if spec is None:
                continue
            if not spec.has_location or in_copy(spec.origin or "") == spec.origin:
                return spec
            return spec_from_file_location(name, in_copy(spec.origin or ""))
        return None


def run_the_hidden_sitecustomize() -> None:
    """This file hides any other of its name, on which some builds of Python depend."""
    here = os.path.dirname(__file__)
    spec = PathFinder.find_spec("sitecustomize", [path for path in sys.path if path != here])
    if spec and spec.loader:
        spec.loader.exec_module(module_from_spec(spec))


if __name__ == "sitecustomize":
    run_the_hidden_sitecustomize()
    sys.path[:] = [in_copy(path) for path in sys.path]
    sys.meta_path.insert(0, FinderInCopy())
