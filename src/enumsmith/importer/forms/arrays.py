"""Arrays of labels: in order, with designators, or in pairs with their enumerators."""

from enumsmith.diagnostics import quote
from enumsmith.importer.forms import lookalikes
from enumsmith.importer.syntax import literals
from enumsmith.importer.syntax.found import (
    Array,
    ArrayEntry,
    Extent,
    FoundFile,
    Remark,
    Scope,
    condition,
)
from enumsmith.importer.syntax.literals import Label
from enumsmith.importer.syntax.tokens import (
    Path,
    Tokens,
    call,
    closing,
    enclosed,
    find,
    path,
    split,
    text_at,
    texts,
    uncast,
    without_attributes,
)

_NULLS = (["NULL"], ["nullptr"], ["0"])
_Row = tuple[str, Label | None, Path | None]  # Its form, its label and its enumerator.


def read(file: FoundFile, head: Tokens, body: Tokens, scope: Scope, span: Extent) -> Array | None:
    """`body` is what the braces hold."""
    head = without_attributes(head)
    head = head[: find(head, "=")]
    bracket = find(head, "[")
    name = head[:bracket][-1] if head[:bracket] else None
    if not (name and name.is_name and any(token.is_string for token in body)):
        return None
    if enclosed(body, "{") and "array" in texts(head):
        body = body[1:-1]
    pieces = [piece for piece in split(body, ",") if piece]
    rows = [_row(piece) for piece in pieces]
    forms = [row[0] for row in rows if row and row[1]]
    if len(forms) < 2 or len(forms) * 2 < len(rows):
        lookalikes.note_array(file, name, body, scope.path)
        return None
    form = max(sorted(set(forms)), key=forms.count)
    array = Array(
        file, file.at(name), name.text, scope, span, form, [], head, _size(head), name.guards
    )
    for piece, row in zip(pieces, rows, strict=True):
        _add(array, piece, row)
    return array


def _size(head: Tokens) -> Tokens:
    if (bracket := find(head, "[")) is not None:
        return head[bracket + 1 : closing(head, bracket)]
    words = texts(head)
    if "array" in words and "," in words and ">" in words:
        return head[len(words) - words[::-1].index(",") : len(words) - 1 - words[::-1].index(">")]
    return []


def _add(array: Array, piece: Tokens, row: _Row | None) -> None:
    at = array.file.at(piece[0])
    if row is None or (row[0] != array.form and (row[1] or row[2])):
        remark = Remark(at, f"the entry {quote(' '.join(texts(piece[:12])))} is no plain label")
        array.hidden = array.hidden or remark
        return
    _, label, member = row
    if label:
        array.wrapper = array.wrapper or label.wrapper
        array.obstacle = array.obstacle or (Remark(at, label.obstacle) if label.obstacle else None)
    joined = sum(token.is_string for token in piece) > 1 and not piece[0].made
    own = condition(piece[0].guards[len(array.guards) :])
    array.entries.append(ArrayEntry(at, label.text if label else None, member, own, joined))


def _row(piece: Tokens) -> _Row | None:
    if texts(piece) in _NULLS:
        return "names", None, None
    if label := literals.label(piece):
        return "names", label, None
    if piece[0].text == "[" and text_at(piece, (end := closing(piece, 0)) + 1) == "=":
        label, member = literals.label(piece[end + 2 :]), path(uncast(piece[1:end]))
        return (
            ("designated", label, member)
            if member and (label or texts(piece[end + 2 :]) in _NULLS)
            else None
        )
    if enclosed(piece, "{"):
        return _pair([field for field in split(piece[1:-1], ",") if field])
    found = call(piece)
    return _pair(found[1]) if found and "pair" in found[0][-1].text else None


def _pair(fields: list[Tokens]) -> _Row | None:
    fields = [field[3:] if text_at(field, 0) == "." else field for field in fields]
    labels = [label for field in fields if (label := literals.label(field))]
    if not labels and (not fields or any(texts(field) in _NULLS for field in fields)):
        return "pairs", None, None  # The end mark.
    members = [
        name for field in fields if texts(field) not in _NULLS and (name := path(uncast(field)))
    ]
    if len(fields) == 2 and len(labels) == len(members) == 1:
        return "pairs", labels[0], members[0]
    return None
