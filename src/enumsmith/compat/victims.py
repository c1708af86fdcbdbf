"""Whom a change breaks."""

from enumsmith.diagnostics import Diagnostic, Position

NUMBERS, STRINGS, CALLERS = "stored numbers", "stored strings", "callers"


def breaking(at: Position, message: str, *victims: str, hint: str | None = None) -> Diagnostic:
    return Diagnostic(at, f"{message} [breaks {', '.join(victims)}]", hint)
