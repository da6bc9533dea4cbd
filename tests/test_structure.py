"""The shape of the source, where import-linter and ruff cannot hold it."""

import ast
from collections import Counter
from functools import cache
from graphlib import TopologicalSorter
from importlib import import_module

from runs import ROOT

FILES = [
    file
    for top in ("cardcore", "plugins", "tournaments")
    for file in (ROOT / top).glob("**/*.py")
    if "cardcore" in str(file.relative_to(ROOT))
]
NAMED_TUPLE = {"_replace", "_asdict", "_fields", "_make"}
STANDARD_LIBRARY = {"_exit"}


@cache
def nodes(file):
    return list(ast.walk(ast.parse(file.read_text("utf-8"))))


def test_the_built_in_rules_import_public_names_only():
    imports = [
        (node.module if isinstance(node, ast.ImportFrom) else alias.name, alias.name)
        for file in FILES
        if {"cardcore_rules", "cardcore_games"} & {*file.parts}
        for node in nodes(file)
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    ]
    ours = [(module, name) for module, name in imports if module.partition(".")[0] == "cardcore"]
    assert {module for module, _ in ours} == {"cardcore", "cardcore.rulekit"}
    assert [name for module, name in ours if name not in import_module(module).__all__] == []


def defined(file):
    for node in nodes(file):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node.name
        elif isinstance(getattr(node, "ctx", None), ast.Store):
            if isinstance(node, ast.Name):
                yield node.id
            elif isinstance(node, ast.Attribute) and ast.unparse(node.value) == "self":
                yield node.attr


def test_no_package_uses_the_underscore_names_of_another():
    own = {file.parent: NAMED_TUPLE | STANDARD_LIBRARY for file in FILES}
    for file in FILES:
        own[file.parent].update(defined(file))
    foreign = []
    for file in FILES:
        for node in nodes(file):
            outer = isinstance(node, ast.Attribute) and ast.unparse(node.value) != "self"
            names = [node.attr] if outer else []
            names += (
                [alias.name for alias in node.names] if isinstance(node, ast.ImportFrom) else []
            )
            foreign += [
                f"{file.relative_to(ROOT)}: {name}"
                for name in names
                if name.startswith("_") and not name.endswith("_") and name not in own[file.parent]
            ]
    assert foreign == []


def test_every_class_says_what_it_does():
    classes = [(f, node) for f in FILES for node in nodes(f) if isinstance(node, ast.ClassDef)]
    assert [f"{f.name}: {node.name}" for f, node in classes if not ast.get_docstring(node)] == []


def test_no_two_classes_share_a_name():
    names = Counter(node.name for f in FILES for node in nodes(f) if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def run_time_imports(node):
    if isinstance(node, ast.ImportFrom):
        yield from ((f"{node.module}.{alias.name}", node.module) for alias in node.names)
    elif isinstance(node, ast.Import):
        yield from ((alias.name,) for alias in node.names)
    elif not (isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING"):
        for child in ast.iter_child_nodes(node):
            yield from run_time_imports(child)


def test_no_modules_import_each_other_at_run_time():
    def name_of(file):
        path = file.relative_to(ROOT).with_suffix("").as_posix()
        return path[path.index("cardcore") :].removesuffix("/__init__").replace("/", ".")

    modules = {name_of(file): file for file in FILES}
    graph = {
        name: {
            next((n for n in names if n in modules), "")
            for names in run_time_imports(nodes(file)[0])
        }
        for name, file in modules.items()
    }
    assert "cardcore.engine.view" in graph["cardcore.engine.state"]
    # This raises CycleError, which names the modules.
    TopologicalSorter(graph).prepare()
