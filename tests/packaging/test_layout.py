"""Imports in uq_lib point one way, and each outside one is declared."""

import ast
import graphlib
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[2]
MODULES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): path
    for path in (ROOT / "uq_lib").rglob("*.py")
}


def imports(module):
    """Wherever they stand: at the top, in a function or for the type checker."""
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in MODULES else node.module for name in names)


IMPORTS = {module: set(imports(module)) for module in MODULES}


def part(module):
    return ".".join(module.split(".")[:2])


def test_no_imports_run_in_a_circle():
    parts = {}
    for module, imported in IMPORTS.items():
        parts.setdefault(part(module), set()).update({*map(part, imported)} - {part(module)})
    for graph in (IMPORTS, parts):
        assert set(graphlib.TopologicalSorter(graph).static_order()) >= set(graph)


def test_only_the_top_imports_the_audit_or_the_migrations():
    above = {"uq_lib.auditing", "uq_lib._migrations"}
    users = {part(module) for module in MODULES if above & {*map(part, IMPORTS[module])}}
    assert users == above | {"uq_lib", "uq_lib.__main__"}


def test_every_outside_import_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    extras = [project["optional-dependencies"][name] for name in ("torch", "notebooks")]
    declared = {re.match(r"[\w-]+", line)[0] for line in sum(extras, project["dependencies"])}
    outside = {name.split(".")[0] for names in IMPORTS.values() for name in names}
    distributions = packages_distributions()
    for name in outside - sys.stdlib_module_names - {"uq_lib"}:
        assert distributions[name][0].lower().replace("_", "-") in declared
