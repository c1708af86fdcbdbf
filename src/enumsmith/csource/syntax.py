"""Questions about runs of tokens: brackets, names, calls, casts, attributes and literals."""

import re
from collections.abc import Iterator

from enumsmith.csource.tokens import CLOSERS, OPENERS, Token, Tokens, text_at, texts

_ATTRIBUTES = frozenset({"__attribute__", "__attribute", "__declspec", "alignas", "_Alignas"})
_ATTRIBUTE_STARTS = _ATTRIBUTES | {"["}

ANGLES = {"<": 1, ">": -1, ">>": -2}  # How each changes the depth.

QualifiedName = tuple[str, ...]
_NOT_NAMES = frozenset({"decltype", "noexcept", "throw", "sizeof", "typeof", "requires"})
_TYPE_KEYWORDS = frozenset({"enum", "class", "struct", "union"})
_LITERAL = re.compile(r'(?:u8|[uUL])?(?:"((?:[^"\\]|\\.)*)"|R"([^(]*)\((.*)\)\2")', re.DOTALL)
_ESCAPE = re.compile(rb"\\([0-7]{1,3}|x[0-9a-fA-F]+|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.DOTALL)
_ESCAPED = dict(zip(b"abefnrtv\\'\"?", b"\a\b\x1b\f\n\r\t\v\\'\"?", strict=True))


def closing(tokens: Tokens, index: int) -> int:
    """Where the bracket at `index` closes; past the end if it never does."""
    # Braces are counted alone, so that a stray bracket harms one block at most.
    openers, closers = ("{", "}") if tokens[index].text == "{" else (OPENERS, CLOSERS)
    depth = 0
    for at in range(index, len(tokens)):
        text = tokens[at].text
        if text in openers:
            depth += 1
        elif text in closers:
            depth -= 1
            if not depth:
                return at
    return len(tokens)


def outer(tokens: Tokens, start: int = 0) -> Iterator[int]:
    """The indexes outside all brackets, and those of the opening brackets."""
    while start < len(tokens):
        yield start
        start = (closing(tokens, start) if tokens[start].text in OPENERS else start) + 1


def find(tokens: Tokens, *wanted: str, start: int = 0) -> int | None:
    return next((i for i in outer(tokens, start) if tokens[i].text in wanted), None)


def split(tokens: Tokens, separator: str) -> list[Tokens]:
    cuts = [-1, *(i for i in outer(tokens) if tokens[i].text == separator), len(tokens)]
    return [tokens[cuts[i] + 1 : cuts[i + 1]] for i in range(len(cuts) - 1)]


def enclosed(tokens: Tokens, opener: str) -> bool:
    return text_at(tokens, 0) == opener and closing(tokens, 0) == len(tokens) - 1


def unbracketed(tokens: Tokens) -> Tokens:
    for _ in range(16):
        if not enclosed(tokens, "("):
            break
        tokens = tokens[1:-1]
    return tokens


def path(tokens: Tokens) -> QualifiedName | None:
    """`a::b` as a path, if the tokens are just that."""
    if len(tokens) == 1:
        return (tokens[0].text,) if tokens[0].is_name else None
    tokens = unbracketed(tokens)
    tokens = tokens[1:] if text_at(tokens, 0) == "::" else tokens
    if len(tokens) % 2 == 0 or any(token.text != "::" for token in tokens[1::2]):
        return None
    return tuple(texts(tokens[::2])) if all(token.is_name for token in tokens[::2]) else None


def rooted_path(tokens: Tokens) -> QualifiedName | None:
    """As `path`, but a leading `::` gives an empty first part."""
    name = path(tokens)
    return ("", *name) if name and unbracketed(tokens)[0].text == "::" else name


def last_name(tokens: Tokens) -> Tokens:
    """The `a::b` with which the tokens end, if they end with a name."""
    start = len(tokens) - 1
    while start > 1 and tokens[start - 1].text == "::":
        start -= 2
    return tokens[start:] if tokens and path(tokens[start:]) else []


def call(tokens: Tokens) -> tuple[Tokens, list[Tokens]] | None:
    """What is called, and its arguments, if the tokens end in a call."""
    last = max(outer(tokens), default=0)
    if last and tokens[last].text in ("(", "{") and closing(tokens, last) == len(tokens) - 1:
        return tokens[:last], split(tokens[last + 1 : -1], ",")
    return None


def uncast(tokens: Tokens) -> Tokens:
    """`x`, from `(T)x` or `static_cast<T>(x)`."""
    for _ in range(4):
        if text_at(tokens, 0) not in ("(", "static_cast"):
            break
        tokens = unbracketed(tokens)
        if text_at(tokens, 0) == "static_cast" and (found := call(tokens)):
            if found[0][-1].text != ">" or find(found[0], "(") is not None:
                break
            tokens = found[1][0]
        elif text_at(tokens, 0) == "(" and (rest := tokens[closing(tokens, 0) + 1 :]):
            if not (path(rest) or enclosed(rest, "(")):
                break
            tokens = rest
    return tokens


def after_angles(tokens: Tokens, index: int) -> int:
    """The index after the template brackets that open at `index`."""
    depth = 0
    for at in outer(tokens, index):
        depth += ANGLES.get(tokens[at].text, 0)
        if depth <= 0:
            return at + 1
    return len(tokens)


def has_open_angle(head: Tokens) -> bool:
    """Whether it ends among a template's arguments or parameters."""
    words = texts(head)
    if "<" not in words or "operator" in words:
        return False
    return sum(ANGLES.get(words[index], 0) for index in outer(head)) > 0


def names_in(tokens: Tokens) -> set[str]:
    """Those that stand for themselves, and are no member of something before them."""
    before = ["", *texts(tokens)]
    return {
        t.text for t, b in zip(tokens, before, strict=False) if t.is_name and b not in (".", "->")
    }


def without_attributes(tokens: Tokens) -> list[Token]:
    if _ATTRIBUTE_STARTS.isdisjoint(texts(tokens)):
        return list(tokens)
    kept, index = [], 0
    while index < len(tokens):
        text, following = tokens[index].text, text_at(tokens, index + 1)
        if text == following == "[":
            index = closing(tokens, index)
        elif text in _ATTRIBUTES and following == "(":
            index = closing(tokens, index + 1)
        else:
            kept.append(tokens[index])
        index += 1
    return kept


def without_template_arguments(declaration: Tokens) -> Tokens:
    """Those of the declared type, whose commas part no declarators."""
    first = find(declaration, "<", "=", "(", "{", "[")
    if first is None or declaration[first].text != "<":
        return declaration
    return [*declaration[:first], *declaration[after_angles(declaration, first) :]]


def parameter_list(head: Tokens) -> int | None:
    """The index of its opening bracket, if `head` is a function's."""
    found, index, typed = None, 0, False
    while index < len(head):
        text = head[index].text
        if text == "operator":
            return find(head, "(", start=index + 2)
        if text == "=" or (text == ":" and (found or typed)):
            return None if text == "=" or typed else found
        if text == "<" and index:
            index = after_angles(head, index)
            continue
        if text in _TYPE_KEYWORDS:
            found, typed = None, True
        elif text == "(" and index and head[index - 1].text not in _NOT_NAMES:
            if head[index - 1].is_name and not head[index - 1].looks_like_macro:
                return index
            if not typed or closing(head, index) == len(head) - 1:
                found = found if found and found > 1 else index
        index = (closing(head, index) if text in ("(", "[") else index) + 1
    return found


def without_templates(tokens: Tokens) -> Tokens:
    kept, index = [], 0
    while index < len(tokens):
        if tokens[index].text == "template" and text_at(tokens, index + 1) == "<":
            index = after_angles(tokens, index + 1)
        else:
            kept.append(tokens[index])
            index += 1
    return kept


def unescape(body: str) -> bytes | None:
    def one(found: re.Match[bytes]) -> bytes:
        code = found[1]
        if code[:1] in b"uU" and code[1:]:
            return chr(int(code[1:], 16)).encode()
        if code[:1] in b"x01234567":
            return bytes([int(code[1:], 16) if code[:1] == b"x" else int(code, 8)])
        return b"" if code == b"\n" else bytes([_ESCAPED[code[0]]])

    try:
        return _ESCAPE.sub(one, body.encode(errors="surrogateescape"))
    except (KeyError, ValueError, OverflowError):
        return None


def string_value(tokens: Tokens) -> str | None:
    """Of a string literal, or of several in a row. None too if it is not UTF-8, or holds a NUL."""
    tokens = unbracketed(tokens)
    if len(tokens) > 2 and tokens[-2].text == "+" and (whole := string_value(tokens[:-2])):
        # `#name + 4` drops a prefix.
        skip = int(tokens[-1].text) if re.fullmatch(r"[1-9][0-9]?", tokens[-1].text) else 0
        return whole[skip:] if 0 < skip <= len(whole) and whole[:skip].isascii() else None
    data = b""
    for token in tokens:
        found = _LITERAL.fullmatch(token.text)
        if not found:
            return None
        is_raw = found[1] is None
        part = found[3].encode(errors="surrogateescape") if is_raw else unescape(found[1])
        if part is None:
            return None
        data += part
    text = data.decode(errors="replace")
    return text if tokens and text.encode() == data and "\0" not in text else None
