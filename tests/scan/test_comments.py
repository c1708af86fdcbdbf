"""Which comment is the label of which enumerator."""

import pytest


@pytest.mark.parametrize(
    ("members", "first", "second"),
    [
        ("A, /// the disk is\n     /// full\n  B /// net", "the disk is full", "net"),
        ("A, ///< too hot to\n     ///< go on\n  B ///< cold", "too hot to go on", "cold"),
        ("A, // one\n\t\t// more\n  B // two", "one more", "two"),
        ("A, /* one */\n     /* more */\n  B /* two */", "one more", "two"),
        ("A, ///< one\n#if 0\n  X, ///< dead\n#endif\n  B ///< two", "one", "two"),
        ("A, // one\n  /// two\n  B", "one", "two"),
        ("A, // one\n  // A heading\n  B // two", "one", "two"),
        ("A, // one // NOLINT(some-check)\n  B // two NOLINT", "one", "two"),
        ("/// one\n  A, // NOLINT\n  /// two\n  B // LCOV_EXCL_LINE", "one", "two"),
        ("/// @brief one\n  A,\n  /** \\brief two\n   * \\since 2.0 */\n  B", "one", "two"),
        ("A, /**< one @stable ICU 2.0 */\n  B ///< see @c two", "one", "see two"),
        ("A, ///< by \\f$ \\rho \\f$ alone\n  B ///< two", "by rho alone", "two"),
        ("A, // to a@b.example\n  B // the @sign", "to a@b.example", "the @sign"),
        ("A, ///< unknown @import rule\n  B /// two @see A", "unknown @import rule", "two"),
        ("A, // missing @name field\n  B // two", "missing @name field", "two"),
        ("/** @name Low */\n/** @{ */\n/** one */\nA,\n/** @} */\n/** two */\nB", "one", "two"),
    ],
)
def test_label(scan, members, first, second):
    scan.generate(f"enum E {{\n  {members}\n}};\n", enums="E: {labels: comment}")
    scan.holds(f'is(A, "{first}") && is(B, "{second}")')


@pytest.mark.parametrize(
    "members",
    [
        "A, /// the disk is\n     /// full\n  B",
        "A, // one\n  B // NOLINT",
        "A, // one\n  /// @{\n  B",
        "A, // one\n  B ///< @deprecated Use A.",
        "A, // one\n  /** \\copydoc A */\n  B",
    ],
)
def test_what_is_no_label(scan, members):
    assert "'B' has no label" in scan.refuse(
        f"enum E {{\n  {members}\n}};\n", enums="E: {labels: comment}"
    )
