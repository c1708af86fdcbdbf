"""An output with `$header` in its name, which stands for one output for each scanned header."""

from enumsmith.model import is_per_header

__all__ = ["is_per_header"]
