"""What each kind of C text in a schema may hold. A rule gives the problem and its fix, or None."""

import re
from string import Template

from enumsmith.diagnostics import did_you_mean
from enumsmith.naming import is_identifier
from enumsmith.schema.shapes import Problem
from enumsmith.targets.c.language import wraps
from enumsmith.targets.c.language.syntax import CPP_KEYWORDS

PLACEHOLDERS = ("type", "name", "input", "column")


def namespace(text: str) -> Problem | None:
    if not text:
        return None
    for part in text.split("::"):
        if not is_identifier(part):
            return "is no namespace", "write identifiers joined by '::', as in a::b"
        if part in CPP_KEYWORDS:
            return f"holds the keyword '{part}'", None
    return None


def code(text: str) -> Problem | None:
    return None if text.strip() else ("is empty", "leave the key out")


def condition(text: str) -> Problem | None:
    text = text.strip()
    if text.startswith("#"):
        return "is a directive", "give the condition alone, as in defined(X)"
    if re.search(r"[\n\r]|//|/\*|\\$", text) or text.count("(") != text.count(")"):
        return "is no condition", "write one line with balanced brackets and no comment"
    return code(text)


def found_code(text: str, placeholder: str = "value") -> Problem | None:
    if "return" not in text or not re.search(rf"\$\{{?{placeholder}\b", text):
        return (
            f"must use ${placeholder}, and then return",
            f"as in: *out = ${placeholder}; return 0;",
        )
    return template(text, (*PLACEHOLDERS, placeholder))


def unknown_code(text: str) -> Problem | None:
    return template(text, (*PLACEHOLDERS, "choices"))


def wrap(text: str) -> Problem | None:
    if problem := template(text, (*PLACEHOLDERS, "text")):
        return problem
    marked = Template(text).safe_substitute(text="\0")
    bare = wraps.without_literals(marked)
    if "\0" not in marked:
        return "must use $text", "it stands for the string literal, as in _($text)"
    if bare.count("\0") != marked.count("\0") or '"' in bare.replace('""', ""):
        hint = '$text brings its own quotes; to add to it, write "[" $text "]"'
        return "has $text in a literal or a comment, or a quote that is not closed", hint
    for prefix in re.findall(r"(\w+)\0", bare):
        if prefix not in wraps.PREFIXES:
            return (
                f"puts '{prefix}' on the literal",
                "a prefix is L, u, U or u8; a call needs (...)",
            )
    is_balanced = all(bare.count(left) == bare.count(right) for left, right in ("()", "[]", "{}"))
    if re.search(r"^\s*return\b|;\s*$", bare) or not is_balanced:
        return "is no expression", "balance its brackets, and write no 'return' or ';'"
    return None


def template(text: str, known: tuple[str, ...] = PLACEHOLDERS) -> Problem | None:
    hint = "use $type, $name, $input or $column, with braces as in ${name}_str; $$ is a dollar sign"
    for found in Template.pattern.finditer(text):
        name = found["named"] or found["braced"]
        if name and name not in known:
            near = None if "_" in name else did_you_mean(f"${name}", (f"${p}" for p in known))
            return f"holds the unknown placeholder '${name}'", near or hint
        if found["invalid"] is not None:
            return "holds a '$' that starts no placeholder", hint
    return code(text)


def include(text: str) -> Problem | None:
    if not re.fullmatch(r'<[^<>"\n\r]+>|"[^<>"\n\r]+"|[^<>"#\n\r]+', text):
        return "is no header name", "write a/b.h or <a/b.h>"
    return None
