"""Imports point one way, type-only ones included. The contracts are in pyproject.toml."""

import ast

import grimp
import networkx as nx
import pytest
from importlinter.cli import lint_imports
from support import ROOT

MODULES = sorted((ROOT / "csp").rglob("*.py"))


def test_imports_point_down(monkeypatch):
    monkeypatch.chdir(ROOT)
    assert lint_imports(no_cache=True) == 0


@pytest.mark.slow
def test_no_module_imports_a_private_name():
    imported = [
        (path.name, alias.name)
        for path in MODULES
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    ]
    assert [(module, name) for module, name in imported if name.startswith("_")] == []


def unguarded_imports(node, is_late=False):
    """The lines of the imports in functions that Ctrl-C could leave half done."""
    guard = ast.unparse(node.items[0]) if isinstance(node, ast.With) else ""
    if guard.endswith(("importing()", "uninterrupted()")):
        return
    if is_late and isinstance(node, ast.Import | ast.ImportFrom):
        yield node.lineno
    for child in ast.iter_child_nodes(node):
        yield from unguarded_imports(child, is_late or isinstance(node, ast.FunctionDef))


@pytest.mark.slow
def test_every_late_import_is_guarded():
    library = [path for path in MODULES if path.name != "__main__.py"]  # that one ends the process
    trees = {path: ast.parse(path.read_text(encoding="utf-8")) for path in library}
    assert [(name, line) for name in trees for line in unguarded_imports(trees[name])] == []


def test_no_import_is_circular():
    imports = grimp.build_graph("csp", exclude_type_checking_imports=True, cache_dir=None)
    graph = nx.DiGraph(
        (module, imported)
        for module in imports.modules - {"csp"}  # which imports its names lazily
        for imported in imports.find_modules_directly_imported_by(module)
    )
    assert list(nx.simple_cycles(graph)) == []
