"""Names that a platform's headers define as macros."""

from enumsmith.diagnostics import Report, quote
from enumsmith.model import Enum

# Only names that people choose for enumerators; <windows.h> has tens of thousands more.
_DEFINED_BY = {
    "<windows.h>": """
        ABSOLUTE ALTERNATE APIENTRY CALLBACK CDECL CONST DELETE DIFFERENCE ERROR ERROR_SUCCESS
        FALSE FAR IGNORE IN INFINITE MAX_PATH NEAR NO_ERROR NOERROR OPAQUE OPTIONAL OUT
        PASCAL PURE READ_CONTROL RELATIVE S_FALSE S_OK STRICT SYNCHRONIZE THIS TRANSPARENT TRUE
        VOID WAIT_FAILED WAIT_TIMEOUT WINAPI WINDING cdecl far interface near pascal""",
    "the C library": """
        BIG_ENDIAN BUFSIZ BYTE_ORDER EOF INFINITY LITTLE_ENDIAN NAN NULL errno stderr stdin
        stdout""",
    "gcc, in its default mode,": "linux unix",
}
_MACROS = {name: owner for owner, names in _DEFINED_BY.items() for name in names.split()}


def owner(name: str) -> str | None:
    return _MACROS.get(name)


def warn(enum: Enum, allowed: tuple[str, ...], report: Report) -> None:
    for member in enum.members:
        name = member.identifier
        if name in _MACROS and name not in allowed:
            report.warning(
                member.at,
                f"{_MACROS[name]} defines {quote(name)} as a macro, which would break the enum",
                "give the enum a 'prefix', or the member an 'identifier'; "
                f"to keep the name, add 'allow_macros: [{name}]' to the enum",
            )
