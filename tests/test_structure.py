"""The shape that docs/architecture.md describes."""

import ast
import re
import sys
from importlib import import_module

import pytest
from support.checkout import SMALLEST
from support.tools import ROOT, run

from enumsmith import targets
from enumsmith.targets.c import items
from enumsmith.targets.c.nodes import Code

PACKAGE = ROOT / "src/enumsmith"
TREES = {path: ast.parse(path.read_text(encoding="utf-8")) for path in PACKAGE.rglob("*.py")}
# In each package, a part may import only those of earlier layers.
LAYERS = {
    "enumsmith": [
        "diagnostics",
        "parallel naming",
        "model",
        "lookup workspace",
        "csource",
        "lists",
        "schema",
        "targets",
        "compat regions",
        "pipeline",
        "tables",
        "adopt audit",
        "cli",
        "__main__",
    ],
    "enumsmith.targets": ["jinja python_names target", "c", "data python sandbox", "template"],
    "enumsmith.targets.c": [
        "syntax",
        "clang_format nodes signatures",
        "builder",
        "functions lookup_tables options render",
        "by_text drift symbols",
        "by_value plan",
        "clashes flags",
        "items",
        "target",
    ],
    "enumsmith.targets.c.items": ["base", " ".join(items.ITEMS)],
    "enumsmith.tables": [
        "prefilter preprocessor statements",
        "reader",
        "table",
        "array_lookups code_tables source_tree",
        "array_tables",
        "search",
    ],
}


def nodes(tree, kind):
    return [node for node in ast.walk(tree) if isinstance(node, kind)]


def imported_names(tree):
    names = [f"{n.module}.{alias.name}" for n in nodes(tree, ast.ImportFrom) for alias in n.names]
    return names + [alias.name for node in nodes(tree, ast.Import) for alias in node.names]


@pytest.mark.parametrize("package", LAYERS)
def test_imports_go_one_way(package):
    layer = {part: n for n, parts in enumerate(LAYERS[package]) for part in parts.split()}

    def part_of(name):
        part = name.removeprefix(f"{package}.").split(".")[0]
        return part if name.startswith(f"{package}.") and not part.startswith("__") else None

    backwards = []
    for path, tree in TREES.items():
        if own := part_of(".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)):
            others = set(map(part_of, imported_names(tree))) - {None, own}
            backwards += [(path.name, part) for part in others if layer[part] >= layer[own]]
    assert backwards == []


def test_the_c_reader_starts_no_compiler():
    trees = [tree for path, tree in TREES.items() if path.parent.name == "csource"]
    assert trees
    assert not [n for tree in trees for n in imported_names(tree) if n.startswith("subprocess")]


def test_generate_loads_only_what_it_uses(project):
    project.write("s.yaml", SMALLEST)
    code = "import sys, enumsmith.cli as c; c.main(['generate', 's.yaml']); print(*sys.modules)"
    loaded = set(run([sys.executable, "-c", code], cwd=project.root).stdout.split())
    assert "enumsmith.targets.c.items.to_string" in loaded
    unused = ["csource", "tables", "audit", "adopt", "targets.c.items.binding", "targets.data"]
    assert [name for name in unused if f"enumsmith.{name}" in loaded] == []
    assert "jinja2.sandbox" not in loaded


def test_only_its_own_module_names_an_item():
    classes = set(items.ITEMS.values())
    strangers = [
        path.name
        for path, tree in TREES.items()
        if path.parent.name != "items" and classes & {node.id for node in nodes(tree, ast.Name)}
    ]
    assert strangers == []


def test_lookups_and_items_learn_numbers_only_through_their_site():
    """The site notes each one, so that the file asserts it. The others define or check them."""
    readers = {
        path.name
        for path, tree in TREES.items()
        if path.is_relative_to(PACKAGE / "targets/c")
        for node in nodes(tree, ast.Attribute)
        if node.attr in ("number", "canonical") and not ast.unparse(node.value).endswith("site")
    }
    assert readers == {"builder.py", "drift.py", "enum.py", "syntax.py", "target.py"}


def descendants(base):
    return [each for child in base.__subclasses__() for each in (child, *descendants(child))]


def test_each_piece_of_code_has_a_macro_and_each_macro_a_piece():
    for path in (PACKAGE / "targets/c/items").glob("[a-z]*.py"):  # They define the other pieces.
        import_module(f"{items.__name__}.{path.stem}")
    assert targets.ALL
    pieces = {(c.template, c.__name__) for c in descendants(Code) if hasattr(c, "template")}
    folder = ROOT / "templates/c"
    macros = {
        (path.relative_to(folder).as_posix(), name)
        for path in folder.rglob("*.j2")
        for name in re.findall(r"{% macro ([A-Z]\w*)", path.read_text(encoding="utf-8"))
    }
    assert pieces == macros
