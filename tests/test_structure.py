"""The shape that docs/architecture.md describes."""

import ast
import re
from collections import Counter

from support.tools import ROOT

from enumsmith import targets
from enumsmith.targets.c.code import Code
from enumsmith.targets.c.items import ITEMS

PACKAGE = ROOT / "src/enumsmith"
TREES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}
# Each part may import only those before it.
LAYERS = [
    *[
        "diagnostics",
        "parallel",
        "model",
        "lookup",
        "schema",
        "workspace",
        "targets",
        "compat",
        "pipeline",
    ],
    *["importer", "cli", "__main__"],
]


def nodes(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def imported_parts(tree):
    for node in nodes(tree, ast.ImportFrom):
        if node.module == "enumsmith":
            yield from (alias.name for alias in node.names if alias.name in LAYERS)
        elif node.module.startswith("enumsmith."):
            yield node.module.split(".")[1]


def test_imports_go_one_way():
    backwards = []
    for path, tree in TREES.items():
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for part in imported_parts(tree):
            if LAYERS.index(part) > LAYERS.index(own):
                backwards.append((path.name, part))
    assert backwards == []


def test_no_class_name_means_two_things():
    names = Counter(node.name for tree in TREES.values() for node in nodes(tree, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []


def test_only_its_own_module_names_an_item():
    classes = {item.__name__ for item in ITEMS.values()}
    strangers = [
        path.name
        for path, tree in TREES.items()
        if path.parent.name != "items" and classes & {node.id for node in nodes(tree, ast.Name)}
    ]
    assert strangers == []


def descendants(base):
    return [each for child in base.__subclasses__() for each in (child, *descendants(child))]


def test_each_piece_of_code_has_a_macro_and_each_macro_a_piece():
    assert targets.ALL  # Importing it defines every piece.
    pieces = {(c.template, c.__name__) for c in descendants(Code) if hasattr(c, "template")}
    folder = ROOT / "templates/c"
    macros = {
        (path.relative_to(folder).as_posix(), name)
        for path in folder.rglob("*.j2")
        for name in re.findall(r"{% macro ([A-Z]\w*)", path.read_text(encoding="utf-8"))
    }
    assert pieces == macros
