"""What a name means in a scope, as far as the declarations that were read can tell."""

from enumsmith.importer.syntax.tokens import Path

_MOST_STEPS = 200  # For one name. Aliases and using-directives can form circles.


class Declared:
    """The names of a file and of its headers."""

    def __init__(self) -> None:
        self.paths: set[Path] = set()  # Namespaces, classes, enums and enumerators.
        self.variables: set[Path] = set()  # Constants, arrays and fields.
        self.aliases: dict[Path, Path] = {}  # Each target is as it is written.
        self.borrowed: dict[Path, list[Path]] = {}  # A scope's base classes and using-directives.
        self.functions: set[str] = set()  # Those that have a body.
        self.compared: set[str] = set()  # The words in the parameters of each `operator==`.
        self._steps = 0

    def meaning(self, name: Path, scope: Path) -> Path | None:
        """The full name. Past the last part that is known, the rest stays as it is written."""
        self._steps = _MOST_STEPS
        return self._meaning(name, scope)

    def _meaning(self, name: Path, scope: Path, but: Path | None = None) -> Path | None:
        homes = (scope[:depth] for depth in range(len(scope), -1, -1))
        homes = (home for home in homes if (*home, name[0]) != but)
        firsts = (self._inside(home, name[0], is_scope=len(name) > 1) for home in homes)
        found = next(filter(None, firsts), None)
        for word in name[1:]:
            found = found and (self._inside(found, word, is_scope=True) or (*found, word))
        return found

    def _inside(self, home: Path, word: str, *, is_scope: bool) -> Path | None:
        """A variable does not hide the name of a scope."""
        self._steps -= 1
        own = (*home, word)
        if self._steps < 0:
            return None
        if own in self.paths or (own in self.variables and not is_scope):
            return own
        if own in self.aliases:
            return self._meaning(self.aliases[own], home, but=own)
        # They are set aside, since finding a lender must not need that lender.
        names = self.borrowed.pop(home, [])
        lenders = [lender for name in names if (lender := self._meaning(name, home))]
        lent = (self._inside(lender, word, is_scope=is_scope) for lender in lenders)
        found = next(filter(None, lent), None)
        if names:
            self.borrowed[home] = names
        return found
