"""Imports point one way, type-only ones included. The contracts are in pyproject.toml."""

import ast

from importlinter.cli import lint_imports
from support import ROOT

MODULES = sorted((ROOT / "csp").rglob("*.py"))


def test_imports_point_down(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert lint_imports(no_cache=True) == 0


def test_no_module_imports_a_private_name():
    imported = [
        (path.name, alias.name)
        for path in MODULES
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]
    assert [(module, name) for module, name in imported if name.startswith("_")] == []
