"""Names that are ours to choose, kept clear of the user's."""

from collections.abc import Callable, Iterable
from collections.abc import Set as AbstractSet
from itertools import count


def _first_free(name: str, is_taken: Callable[[str], bool]) -> str:
    if not is_taken(name):
        return name
    return next(free for n in count(2) if not is_taken(free := f"{name}{n}"))


class Locals:
    """Parameters and variables. `local["size"]` is `size`, unless that would hide something."""

    def __init__(self, *taken: AbstractSet[str]) -> None:
        self.taken = taken

    def __getitem__(self, name: str) -> str:
        return _first_free(name, self.hides)

    def hides(self, name: str) -> bool:
        return any(name in names for names in self.taken)

    def avoiding(self, names: AbstractSet[str]) -> "Locals":
        return Locals(*self.taken, names)


class Names:
    """Helpers and tables, each unique among all the outputs of a schema."""

    def __init__(self, visible: Iterable[str]) -> None:
        self.local = Locals(frozenset(visible))
        self.used: set[str] = set()

    def fresh(self, name: str) -> str:
        name = _first_free(name, lambda n: n in self.used or self.local.hides(n))
        self.used.add(name)
        return name
