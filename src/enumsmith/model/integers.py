"""The integer types that an enum's numbers can be held in."""

from typing import NamedTuple


class IntegerType(NamedTuple):
    name: str
    bits: int
    signed: bool

    @property
    def lowest(self) -> int:
        return -(1 << self.bits - 1) if self.signed else 0

    @property
    def highest(self) -> int:
        return (1 << self.bits - self.signed) - 1

    @property
    def mask(self) -> int:
        return (1 << self.bits) - 1

    @property
    def is_exact_width(self) -> bool:
        return self.name.endswith("_t")


# `long` and `size_t` are absent, because their width differs between platforms.
INTEGER_TYPES = {
    name: IntegerType(name, bits, not name.startswith("u"))
    for bits, names in (
        (8, ("int8_t", "uint8_t", "signed char", "unsigned char")),
        (16, ("int16_t", "uint16_t", "short", "unsigned short")),
        (32, ("int32_t", "uint32_t", "int", "unsigned", "unsigned int")),
        (64, ("int64_t", "uint64_t", "long long", "unsigned long long")),
    )
    for name in names
}
# Plain char is signed on some platforms and not on others; only 0..127 fits both.
INTEGER_TYPES["char"] = IntegerType("char", 8, True)


def bits_needed(highest: int) -> int:
    """The width of the narrowest unsigned type that holds `highest`."""
    return next(bits for bits in (8, 16, 32, 64) if highest < 1 << bits)
