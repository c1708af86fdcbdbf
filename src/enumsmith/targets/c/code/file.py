"""A planned file: pieces of code, and the brackets around them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from enumsmith.model import Goal
from enumsmith.targets.c.code.nodes import Code
from enumsmith.targets.c.language.dialect import Dialect
from enumsmith.targets.c.language.names import Locals
from enumsmith.targets.target import PlannedFile


class BlockDelimiters(Code):
    """Code that goes around other code. Its macro marks that code's place with `inside`."""


class Block(NamedTuple):
    bracket: BlockDelimiters
    content: "Sequence[Code | Block]"


@dataclass
class CFile(PlannedFile):
    name: str
    preamble: str | None
    dialect: Dialect
    local: Locals
    content: Sequence[Code | Block]
    expects: list[str]  # The headers that a fragment's host must include.
    formatted: bool
    optimize: Goal
    block_comments: bool

    def comment(self, line: str) -> str:
        return f"/* {line} */" if self.block_comments else f"// {line}"
