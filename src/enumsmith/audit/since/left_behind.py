"""The places that named most of an enum's members, and do not name its new one."""

import re
from collections.abc import Iterator
from pathlib import Path

from enumsmith.audit.findings import member_list
from enumsmith.audit.since import code_places, text_places
from enumsmith.audit.since.change import CodeChange
from enumsmith.audit.since.growth import Growth
from enumsmith.audit.since.places import Place
from enumsmith.csource import suffixes
from enumsmith.csource.source_file import MemberDecl
from enumsmith.diagnostics import Diagnostic, Source, quote, warning
from enumsmith.workspace import git

_EXEMPT_PATH = re.compile(
    r"(?:^|[/_.-])(?:change-?logs?|tests?|unittests?|testdata|release[-_]?notes|generated|prebuilt)(?:$|[/_.-])"
    r"|(?:^|/)(?:changes|news|history)(?:$|[/.])|\.(?:patch|diff)$",
    re.IGNORECASE,
)
_GENERATED = re.compile(
    r"(?i)(?:generated|created) (?:by|from|with|file|code)|do not (?:edit|modify)"
)
_SCHEMA = re.compile(r"^outputs\s*:", re.MULTILINE)
_IGNORE = re.compile(r"enumsmith: ?ignore")
_MOST_PATTERNS = 10


def findings(change: CodeChange, growth: Growth, drifts: list[Diagnostic]) -> Iterator[Diagnostic]:
    """A table that has its finding among `drifts` gets no second one."""
    candidates = git.matching(change.top, _patterns(growth))
    code = (change.now(path) for path in candidates if suffixes.is_c_or_cpp(path.name))
    has_similar_enum = any(
        code_places.declares_similar_enum(one.text, growth) for one in code if one
    )
    growth = growth._replace(has_similar_enum=has_similar_enum)
    for path in candidates:
        now, before = change.now(path), change.before(path)
        if not (now and before) or _is_exempt(path.relative_to(change.top), now):
            continue
        behind = [place for place in _places(path, now.text, growth) if _lacking(place, growth)]
        former = _places(path, before.text, growth) if behind and before is not now else behind
        for place in behind:
            is_settled = _IGNORE.search(place.text) or any(
                _is_about(d, now, place, growth) for d in drifts
            )
            if not is_settled and any(_is_unchanged(place, old) for old in former):
                yield _finding(now, place, growth)


def _patterns(growth: Growth) -> list[str]:
    """Of which a place has one, since it lacks at most a quarter of the members.

    Each slows the search, so a large enum gives a sample. Long names match least by chance.
    """
    words = growth.words
    names = sorted(growth.old)
    count = min(len(names) // 4 + 1, _MOST_PATTERNS)
    chosen = (
        max(names[n::count], key=lambda name: len("".join(words[name]))) for n in range(count)
    )
    return [r"[-_\\]*".join(map(re.escape, words[name])) for name in chosen]


def _places(path: Path, text: str, growth: Growth) -> list[Place]:
    if not text_places.may_name_most(text, growth):
        return []
    if not suffixes.is_c_or_cpp(path.name):
        return list(text_places.of(path.name, text, growth))
    found = list(code_places.of(text, growth))
    # Such a file may be a bare list of rows, or no C at all.
    is_list = path.suffix in (".def", ".inc") and not found
    return list(text_places.of(path.name, text, growth)) if is_list else found


def _is_exempt(path: Path, source: Source) -> bool:
    is_schema = path.suffix in (".yaml", ".yml") and _SCHEMA.search(source.text)
    top = "\n".join(source.text[:4096].split("\n")[:20])
    return bool(is_schema or _EXEMPT_PATH.search(path.as_posix()) or _GENERATED.search(top))


def _lacking(place: Place, growth: Growth) -> list[MemberDecl]:
    """Less those of a family, by their first word, that the place has always left out."""
    words = growth.words
    omitted = {words[name][0] for name in growth.old - place.named}
    omitted -= {words[name][0] for name in growth.old & place.named}
    return [m for m in growth.new if m.name not in place.named and words[m.name][0] not in omitted]


def _is_about(drift: Diagnostic, source: Source, place: Place, growth: Growth) -> bool:
    words = set(re.findall(r"\w+", drift.message))
    is_here = drift.at and drift.at.source.name == source.name and place.title in words
    is_told = all(member.name in words for member in _lacking(place, growth))
    return bool(is_here) and is_told and drift.severity == "warning"


def _is_unchanged(place: Place, former: Place) -> bool:
    """Whether it stood so at the base. One that has gained a word may have gained the member."""
    if place.respells and not set(place.text.split()) <= set(former.text.split()):
        return False
    members = [{mention.member for mention in one.mentions} for one in (place, former)]
    return place.title == former.title or members[0] == members[1]


def _finding(source: Source, place: Place, growth: Growth) -> Diagnostic:
    first, named = place.mentions[0], {mention.member for mention in place.mentions}
    lacking = _lacking(place, growth)
    what = quote(place.title) if place.title else "this list"
    count = f"all {len(named)}" if named == growth.old else f"{len(named)} of the {len(growth.old)}"
    enum = quote(growth.enum.title) if growth.enum.name else growth.enum.title
    message = f"{what} names {count} earlier members of {enum}, but not {member_list(lacking)}"
    hint = f"it is new at {lacking[0].at}; if it does not belong here, name it in a comment"
    length = re.compile(r"[\w-]*").match(source.text, first.offset)
    return warning(source.at_offset(first.offset, len(length[0]) if length else 1), message, hint)
