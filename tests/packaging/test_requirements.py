"""The tools import nothing that is installed only because another package needs it."""

import ast
import re
import sys
from importlib.metadata import packages_distributions

from book_tools import ROOT

OURS = {"book_tools", "exercises", "uq_lib"}


def normalised(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def imported(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module.partition(".")[0]


def test_what_the_tools_import_is_pinned():
    pinned = {
        normalised(name)
        for file in ("requirements.txt", "requirements-dev.txt")
        for name in re.findall(r"(?m)^([\w.-]+)==", (ROOT / file).read_text("utf-8"))
    }
    providers = packages_distributions()
    missing = {
        module: path.relative_to(ROOT).as_posix()
        for folder in ("book_tools", "exercises")
        for path in (ROOT / folder).rglob("*.py")
        for module in set(imported(path)) - OURS - sys.stdlib_module_names
        if pinned.isdisjoint(map(normalised, providers.get(module, [])))
    }
    assert missing == {}
