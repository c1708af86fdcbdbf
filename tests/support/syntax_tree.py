"""The enum definitions that clang finds, from its dump of the syntax tree."""

import re
from dataclasses import dataclass, field

_NODE = re.compile(r"^([ |`-]*)(\w+) (0x\w+)(.*)", re.MULTILINE)
_FILE = re.compile(r"[< ](/[^:<>]+):\d+:\d+")
_PLACES = re.compile(r".*?<.*?> \S+ ?(?:implicit |used |referenced )*")
_SCOPES = {"TranslationUnitDecl", "LinkageSpecDecl", "NamespaceDecl", "RecordDecl", "CXXRecordDecl"}


@dataclass
class Definition:
    file: str
    names: set  # Its tag and its typedef names.
    enumerators: list = field(default_factory=list)


@dataclass
class _Scope:
    is_reachable: bool
    is_public: bool = True
    enum: Definition | None = None


def nameable_enums(project, source, standard, flags=()):
    """Those with a name and members, that are public and stand in no function or template."""
    flags = ["-w", "-fsyntax-only", "-Xclang", "-ast-dump", *flags]
    dump = project.compile(source, standard=standard, family="clang", flags=flags).stdout
    enums, stack, file = {}, [], None
    for margin, kind, address, rest in _NODE.findall(dump):
        # A place names its file only if that differs from the last one printed.
        file = [file, *_FILE.findall(rest.partition("'")[0])][-1]
        del stack[len(margin) // 2 :]
        around = stack[-1] if stack else _Scope(True)
        is_reachable = around.is_reachable and around.is_public
        words = _PLACES.sub("", rest.partition("'")[0], count=1).split()
        node = _Scope(is_reachable and kind in _SCOPES)
        if kind == "AccessSpecDecl":
            around.is_public = words == ["public"]
        elif kind == "CXXRecordDecl":
            node.is_public = "class" not in words
            node.is_reachable &= words[-2:-1] not in (["struct"], ["class"], ["union"])
        elif kind == "EnumDecl" and is_reachable:
            node.enum = enums[address] = Definition(file, set(words) - {"class", "struct"})
        elif kind == "EnumConstantDecl" and around.enum:
            around.enum.enumerators.append(words[-1])
        elif kind == "TypedefDecl":
            typedef = words[-1]
        elif kind == "Enum" and address in enums:
            enums[address].names.add(typedef)
        stack.append(node)
    return [enum for enum in enums.values() if enum.names and enum.enumerators]
