"""LLVM's form `return StringSwitch<E>(text).Case("a", A).Default(B);`."""

from enumsmith.diagnostics import quote
from enumsmith.importer import tables
from enumsmith.importer.forms import comparisons, parts
from enumsmith.importer.forms.comparisons import Comparison
from enumsmith.importer.syntax import arrays, copying, functions, statements
from enumsmith.importer.syntax.found import FoundFunction, Remark
from enumsmith.importer.syntax.statements import Statements, tokens_of
from enumsmith.importer.syntax.tokens import Tokens, call, path, spell, split, texts
from enumsmith.importer.tables import FoundTable, Frame


def read(function: FoundFunction, block: Statements, index: int) -> FoundTable | None:
    statement = block[index]
    if statement.kind != "return" or "StringSwitch" not in statement.words[:4]:
        return None
    calls = [call(part) for part in split(statement.head, ".")]
    if sum(map(bool, calls)) < 2:
        return None
    opening, *steps = filter(None, calls)
    table = tables.of_function(function, statement.tokens[0])
    table.parses, table.embedded = True, block is not function.statements
    table.type = next(iter(arrays.template_arguments(opening[0])), [])
    fallback: Tokens = []
    for step in steps:
        callee, (*labels, value) = step
        name, cells = parts.key(function, value), [parts.cell(function, label) for label in labels]
        is_case = texts(callee) in (["Case"], ["Cases"]) and all(
            c and c.form == "text" for c in cells
        )
        if texts(callee) == ["Default"] and step is steps[-1]:
            fallback = value
        elif is_case and name and path(value) and None not in calls:
            table.rows += [parts.row(function.file, function.guards, value, name, c) for c in cells]
        else:
            table.doubt = Remark(
                function.file.at(callee[0]), f"the step {quote(spell(callee))} is no plain case"
            )
    table.mentioned = statements.mentions([*tokens_of(block[:index]), *fallback])

    def recognise() -> Frame:
        at = statement.tokens[0]
        if functions.bare_type(table.type) != functions.bare_type(function.returns):
            raise function.left(at, "its StringSwitch is not of the type that it returns")
        if not (fallback and parts.is_pure(fallback)) or block[index + 1 :]:
            raise function.left(at, "its 'Default' is no plain value, and is evaluated every time")
        if any(token.guards != function.guards for token in (at, *fallback)):
            raise function.left(at, "the table is under an #if inside the function")
        copying.check_stable(
            function, (token for token in statement.head if not token.origin or token.is_string)
        )
        text, size = comparisons.input_of(function, Comparison(opening[1][0], (), "object"))
        unknown = f"return {copying.code(function, fallback)};"
        return Frame(text, copying.run(function, block[:index]), None, unknown, size=size)

    return tables.attempt(table, recognise) if table.rows or table.doubt else None
