"""How one file spells types, enumerators and standard headers."""

from functools import lru_cache
from typing import Literal, NamedTuple, get_args

from enumsmith.model import Enum, IntegerType, Member

Standard = Literal["c", "c++11", "c++14", "c++17", "c++20"]
STANDARDS: tuple[Standard, ...] = get_args(Standard)
DEFAULT_STANDARD: Standard = "c++17"

_BUILT_IN = {
    8: "unsigned char",
    16: "unsigned short",
    32: "unsigned long",
    64: "unsigned long long",
}


class Include(NamedTuple):
    """A library's header, as C++ and C spell it."""

    cpp: str | None
    c: str | None = None
    optional: bool = False  # An item's `if` may be what says that it exists.
    covers: str | None = None  # A header that it makes needless.


STDBOOL = Include(None, "<stdbool.h>")
STDDEF = Include("<cstddef>", "<stddef.h>")
STDINT = Include("<cstdint>", "<stdint.h>")
STDIO = Include("<cstdio>", "<stdio.h>")
STDLIB = Include("<cstdlib>", "<stdlib.h>")
STRING_H = Include("<string.h>", "<string.h>")
IOSFWD = Include("<iosfwd>")
OPTIONAL = Include("<optional>")
STDEXCEPT = Include("<stdexcept>", optional=True)
STRING = Include("<string>")
STRING_VIEW = Include("<string_view>")


class Dialect(NamedTuple):
    standard: Standard
    fragment: bool = False

    @property
    def cpp(self) -> bool:
        return self.standard != "c"

    def at_least(self, standard: Standard) -> bool:
        return STANDARDS.index(self.standard) >= STANDARDS.index(standard)

    @property
    def std(self) -> str:
        return "std::" if self.cpp else ""

    @property
    def size_t(self) -> str:
        return f"{self.std}size_t"

    def struct(self, name: str) -> str:
        return name if self.cpp else f"struct {name}"

    def uint(self, bits: int) -> str:
        """A fragment should not ask its host for <stdint.h>, so its type may have more bits."""
        return _BUILT_IN[bits] if self.fragment else f"{self.std}uint{bits}_t"

    def integer(self, kind: IntegerType) -> str:
        return self.std + kind.name if kind.is_exact_width else kind.name

    def is_like_c(self, enum: Enum) -> bool:
        """Whether the enum's functions have C's names and signatures."""
        return not (self.cpp and enum.is_type)

    def type_of(self, enum: Enum, qualifier: str = "") -> str:
        if not (enum.is_type or enum.owned):
            return self.integer(enum.underlying)
        needs_keyword = _is_hidden(enum) if self.cpp else enum.kind == "enum"
        return ("enum " if needs_keyword else "") + qualifier + enum.name

    def may_turn_negative(self, enum: Enum) -> bool:
        """Under the MSVC ABI, an enum with no fixed type is an int, even if it needs bit 31."""
        is_fixed = (enum.owned and self.cpp) or not enum.is_type
        return (
            not is_fixed
            and enum.underlying.bits == 32
            and any(member.number and member.number.value >= 2**31 for member in enum.members)
        )

    def enumerator(self, enum: Enum, member: Member) -> str:
        scope = enum.name if enum.kind == "class" else enum.name.rpartition("::")[0]
        return f"{scope}::{member.identifier}" if scope else member.identifier

    def header(self, include: Include) -> str | None:
        return include.cpp if self.cpp else include.c


@lru_cache(maxsize=64)
def _is_hidden(enum: Enum) -> bool:
    """Whether something else has its name, as in `enum Tab { Tab, Space }`."""
    if enum.scanned and enum.scanned.may_be_hidden:
        return True
    name = enum.name.rpartition("::")[2]
    return enum.kind == "enum" and any(member.identifier == name for member in enum.members)


def scope(enum: Enum) -> str:
    """What goes before a name of the enum's namespace, in any other."""
    return f"::{enum.namespace}::" if enum.namespace else "::"
