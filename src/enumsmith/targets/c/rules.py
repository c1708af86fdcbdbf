"""What each kind of C text in a schema may hold. A rule gives the fault and its fix, or None."""

import re
from string import Template

from enumsmith.diagnostics import did_you_mean
from enumsmith.model.naming import is_identifier
from enumsmith.schema.shapes import Fault
from enumsmith.targets.c.syntax import CPP_KEYWORDS

PLACEHOLDERS = ("type", "name", "input", "column")


def namespace(text: str) -> Fault | None:
    if not text:
        return None
    for part in text.split("::"):
        if not is_identifier(part):
            return "is no namespace", "write identifiers joined by '::', as in a::b"
        if part in CPP_KEYWORDS:
            return f"holds the keyword '{part}'", None
    return None


def code(text: str) -> Fault | None:
    return None if text.strip() else ("is empty", "leave the key out")


def condition(text: str) -> Fault | None:
    text = text.strip()
    if text.startswith("#"):
        return "is a directive", "give the condition alone, as in defined(X)"
    if re.search(r"[\n\r]|//|/\*|\\$", text) or text.count("(") != text.count(")"):
        return "is no condition", "write one line with balanced brackets and no comment"
    return code(text)


def handover(text: str, placeholder: str = "value") -> Fault | None:
    if "return" not in text or not re.search(rf"\$\{{?{placeholder}\b", text):
        return (
            f"must use ${placeholder}, and then return",
            f"as in: *out = ${placeholder}; return 0;",
        )
    return template(text, (*PLACEHOLDERS, placeholder))


def unknown_code(text: str) -> Fault | None:
    return template(text, (*PLACEHOLDERS, "choices"))


def template(text: str, known: tuple[str, ...] = PLACEHOLDERS) -> Fault | None:
    hint = "use $type, $name, $input or $column, with braces as in ${name}_str; $$ is a dollar sign"
    for found in Template.pattern.finditer(text):
        name = found["named"] or found["braced"]
        if name and name not in known:
            near = None if "_" in name else did_you_mean(f"${name}", (f"${p}" for p in known))
            return f"holds the unknown placeholder '${name}'", near or hint
        if found["invalid"] is not None:
            return "holds a '$' that starts no placeholder", hint
    return code(text)


def include(text: str) -> Fault | None:
    if not re.fullmatch(r'<[^<>"\n\r]+>|"[^<>"\n\r]+"|[^<>"#\n\r]+', text):
        return "is no header name", "write a/b.h or <a/b.h>"
    return None
