"""Code that looks like a table, in a form that no reader knows. It is listed, and not read."""

import re
from itertools import groupby

from enumsmith.importer import tables
from enumsmith.importer.syntax.found import FoundFunction, Left, Remark
from enumsmith.importer.tables import FoundTable

_NAME = r"(?:\w+ :: )*[A-Za-z_]\w*"
# Over tokens joined by spaces, with S for each string literal.
_ROWS = re.compile(
    rf"case {_NAME} : (?:{{ )?return (?:[^;{{}}?]{{0,60}} )?(?:S [^;?]{{0,30}}|[\w :]{{1,60}} );"
    rf"|== {_NAME} (?:\) )?\? [\w :]{{1,60}} :"
    rf"|, S [^;{{}}]{{0,30}}\) (?:{{ )?return (?!true|false|null|NULL){_NAME} ;"
    rf"|if \( \w+ & {_NAME} \) (?:{{ )?[^;{{}}]{{0,60}} S "
)


def read(function: FoundFunction) -> FoundTable | None:
    words: list[str] = []
    for origin, run in groupby(function.body, lambda token: token.origin):
        own = ["S" if token.is_string else token.text for token in run]
        words += [origin.name] if origin and "S" not in own else own
    outline = " ".join(words)
    if len(_ROWS.findall(outline)) < 2:
        return None
    table = tables.of_function(function)
    table.doubt = Remark(
        function.at, "it looks like a table, but its form is not one that can be read"
    )
    table.frame = Left(*table.doubt)
    return table
