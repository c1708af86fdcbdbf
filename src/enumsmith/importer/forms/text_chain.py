"""The form `if (!strcmp(text, "a")) return A; ...`."""

from collections.abc import Iterator

from enumsmith.importer import tables
from enumsmith.importer.forms import chain, comparisons, dispatch, parts, paths
from enumsmith.importer.forms.comparisons import Comparison
from enumsmith.importer.forms.paths import Hole
from enumsmith.importer.syntax import copying, functions, literals, statements
from enumsmith.importer.syntax.directives import INCLUDE
from enumsmith.importer.syntax.found import FoundFunction, Remark
from enumsmith.importer.syntax.statements import Statement, Statements, tokens_of
from enumsmith.importer.syntax.tokens import spell, split, texts, unbracketed, uncast
from enumsmith.importer.tables import FoundRow, FoundTable, Frame

_MOST_AFTER = 3


def _tests(link: Statement) -> list[Comparison]:
    """Each has the literal as its `other`."""
    tests = []
    for term in split(unbracketed(link.head), "||"):
        test = comparisons.read(term)
        if test and not literals.label(test.other):
            test = test.swapped()
        if not (test and literals.label(test.other)):
            return []
        tests.append(test)
    return tests


def read(function: FoundFunction, block: Statements, index: int) -> FoundTable | None:
    if block[index].kind != "if" or not any(token.is_string for token in block[index].head):
        return None
    ifs = chain.run_of_ifs(block, index, lambda link: bool(_tests(link)))
    if ifs is None:
        return None
    is_outermost = block is function.statements
    after = ifs.after if is_outermost else []
    holes = [paths.hole(function, paths.route(link.body, after)) for link in ifs.links]
    holes = [hole if hole and parts.key(function, hole.value) else None for hole in holes]
    model = paths.commonest(holes)
    holes = [hole if hole and model and hole.shape == model.shape else None for hole in holes]
    if model is None or 2 * sum(map(bool, holes)) < len(holes) or sum(map(bool, holes)) < 2:
        return None
    first = _tests(ifs.links[0])[0]
    table = tables.of_function(function, block[index].tokens[0])
    table.parses, table.ignore_case = True, first.folds
    table.embedded = not is_outermost or (len(after) > _MOST_AFTER and bool(model.route.after))
    table.type = function.returns
    if model.target:
        table.type = functions.variable_type(function, model.target[-1].text)
    table.fallback = ifs.unknown.steps
    odd = [link for link, hole in zip(ifs.links, holes, strict=True) if not hole]
    table.mentioned = statements.mentions(tokens_of([*block[:index], *odd, *ifs.unknown.steps]))
    table.changes_input = comparisons.is_changed(function, block[:index], first.subject)
    for link, hole in zip(ifs.links, holes, strict=True):
        if hole:
            table.rows += _rows(function, link, hole)
    rest = ifs.after[:1]
    if rest and (rest[0].kind in ("else if", "macro") or rest[0].words == [INCLUDE]):
        table.doubt = Remark(
            function.file.at(rest[0].tokens[0]), "the chain goes on in another form"
        )
    return tables.attempt(table, lambda: _frame(function, block[:index], ifs, holes, model))


def _rows(function: FoundFunction, link: Statement, hole: Hole) -> Iterator[FoundRow]:
    name = parts.key(function, hole.value)
    assert name
    for test in _tests(link):
        row = parts.row(
            function.file, function.guards, hole.value, name, parts.cell(function, test.other)
        )
        yield row._replace(at=function.file.at(test.other[0]))


def _frame(
    function: FoundFunction,
    before: Statements,
    ifs: chain.Ifs,
    holes: list[Hole | None],
    model: Hole,
) -> Frame:
    first = _tests(ifs.links[0])[0]
    chain.check_ifs(function, ifs, first.subject)
    for link, hole in zip(ifs.links, holes, strict=True):
        if hole is None:
            raise function.left(link.tokens[0], "a step of the chain has logic in it")
        dispatch.check_cell(function, hole)
        if spell(uncast(hole.value)) != spell(unbracketed(hole.value)) and not hole.value[0].origin:
            raise function.left(hole.value[0], "it casts the enumerator that it gives")
        copying.check_stable(function, (t for t in link.head if t.is_string or t.text == "("))
        for test in _tests(link):
            _check_test(function, test, first)
    dispatch.check_guards(function, function.guards, ifs.unknown.own, "its 'else'", inner=True)
    text, size = comparisons.input_of(function, first)
    frame = paths.frame(function, text, before, model, ifs.unknown)
    frame.size, frame.needs_distinct = size, ifs.runs_on
    return frame


def _check_test(function: FoundFunction, test: Comparison, first: Comparison) -> None:
    label = literals.label(test.other)
    if label and label.obstacle:
        raise function.left(test.other[0], label.obstacle)
    if test.stranger:
        comparisons.input_of(function, test)
    if (texts(test.subject), texts(test.size)) != (texts(first.subject), texts(first.size)):
        raise function.left(test.other[0], "the chain compares more than one text")
    if (test.kind, test.folds) != (first.kind, first.folds):
        raise function.left(test.other[0], "the steps of the chain compare in different ways")
