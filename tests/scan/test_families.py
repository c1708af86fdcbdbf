"""Families of constants that `scan` finds by a pattern."""

import json

import pytest

ERRORS = """
    #ifndef ERR_H
    #define ERR_H 1
    #include "base.h"
    #define ERR_DISK 1 /* disk */
    #define ERR_NET (1 << 1)
    #define ERR_WIRE ERR_NET
    enum { ERR_LATE = BASE, OTHER };
    static const int STEP = 1, ERR_FAR = ERR_LATE + STEP;
    #ifdef RADIO
    #define ERR_RADIO (-4)
    #endif
    #define ERR_DOMAIN "kit"
    #define ERR_NAME ERR_DOMAIN
    #define ERR_RATE 0.5
    #define ERR_NULL ((void*)0)
    #define ERR_API
    #define ERR_CLEAR do {} while (0)
    #define ERR_TYPE unsigned int
    struct failure { const int ERR_FIELD; };
    #define ERR_OF(x) (x)
    #define ERR_SCRATCH 77
    #undef ERR_SCRATCH
    enum named { ERR_NAMED };
    extern const char* const ERR_TEXT;
    extern const int ERR_TABLE[2];
    int ERR_COUNT(const int n);
    #endif
"""


def schema(keys="", scan="a.h", output="n.h", language="c", names="ERR_*"):
    return f"""
        version: 1
        language: {language}
        scan: {scan}
        enums: {{code: {{kind: constants, names: "{names}", {keys}}}}}
        outputs: {{{output}: {{emit: [to_string: {{for: code}}, from_string: {{for: code}}]}}}}
    """


def members(project):
    result = project.run("dump", "s.yaml")
    assert result.status == 0, result.err
    [family] = [enum for enum in json.loads(result.out)["enums"] if enum["name"] == "code"]
    return {member["word"]: member["value"] for member in family["members"]}


@pytest.mark.parametrize(("language", "standard"), [("c", "c99"), ("c++17", "c++17")])
def test_macros_enumerators_and_variables(project, language, standard):
    project.write("a.h", ERRORS)
    project.write("base.h", "#define BASE 9\n#define ERR_NOT_SCANNED 5\n")
    project.generate(schema("labels: lowercase", "{paths: a.h, prefix: E}", language=language))
    expected = {"DISK": 1, "NET": 2, "LATE": 9, "FAR": 10, "RADIO": -4}
    assert list(members(project).items()) == list(expected.items())
    main = """
        #include <stdio.h>
        #include "n.h"
        int main(void) {
          printf("%s %s %s", code_to_string(ERR_WIRE), code_to_string(10), code_to_string(-4));
        }
    """
    assert project.execute(main, "-DRADIO", standard=standard) == "net far radio"
    assert project.execute(main, standard=standard) == "net far <unknown>"


@pytest.mark.parametrize(
    "unknown",
    [
        "#define ERR_B EAGAIN",
        "#ifndef ERR_B\n#define ERR_B 7\n#endif",
        "#ifdef X\n#define ERR_B 7\n#else\n#define ERR_B 8\n#endif",
        "#define ERR_B ((int)sizeof(char*))",
        "enum { ERR_B = EAGAIN };",
        '#define ERR_B ((int)sizeof("abc"))',
    ],
)
def test_a_number_that_is_not_known_loses_no_member(project, unknown):
    project.write("a.h", f"#include <errno.h>\n#define ERR_A 1\n{unknown}\n")
    project.generate(schema())
    assert members(project) == {"A": None, "B": None}
    main = '#include <stdio.h>\n#include "n.h"\nint main(void) { puts(code_to_string(ERR_B)); }'
    assert project.execute(main, standard="c99") == "B\n"


def test_members_from_several_headers_an_x_macro_and_a_namespace(project):
    project.write("inc/a.hpp", "namespace net {\nconstexpr long long kErrFar{1LL << 40};\n}\n")
    project.write("inc/b.hpp", '#include "list.def"\nnamespace net { enum { LIST(ONE) }; }\n')
    project.write("inc/list.def", "#define ONE(x) kE##x,\n#define LIST(X) X(rrUp) X(rrDown)\n")
    project.generate(schema(scan="inc", output="n.hpp", language="c++17", names="kErr*"))
    assert members(project) == {"Far": 2**40, "Up": 0, "Down": 1}
    main = '#include <cstdio>\n#include "n.hpp"\nint main() { std::puts(net::code_to_string(1)); }'
    assert project.execute(main) == "Down\n"


def test_a_macro_with_no_brackets_or_under_the_default_of_another(project):
    project.write(
        "a.h", "#define ERR_RW 4|8\n#ifndef ERR_C\n#define ERR_C 1\n#define ERR_D 2\n#endif\n"
    )
    project.generate(schema("sentinels: ERR_C"))
    assert members(project) == {"RW": 12, "D": 2}
    main = '#include <stdio.h>\n#include "n.h"\nint main(void) { printf("%s %s", S(12), S(2)); }'
    assert project.execute(main, "-DS=code_to_string", standard="c99") == "RW D"
    assert (
        project.execute(main, "-DS=code_to_string", "-DERR_C=5", standard="c99") == "RW <unknown>"
    )


def test_which_variables_are_integers(project):
    project.write(
        "a.h",
        """
        enum class Kind : int { One };
        constexpr int ERR_A(-3);
        constexpr int ERR_B(ERR_A + 1);
        constexpr std::underlying_type_t<Kind> ERR_C = 4;
        constexpr HRESULT ERR_D = 5;
        constexpr Pair ERR_PAIR{1, 2};
        constexpr int ERR_CALL(int n);
        constexpr Kind ERR_KIND = Kind::One;
        constexpr std::chrono::seconds ERR_WAIT{5};
        """,
    )
    project.write("s.yaml", schema(language="c++17"))
    assert list(members(project)) == ["A", "B", "C", "D"]


def test_variables_give_the_type(project):
    project.write("a.h", "static const unsigned ERR_A = 1;\n#define ERR_B 2\n")
    project.generate(schema())
    main = '#include <stdio.h>\n#include "n.h"\nint main(void) { puts(code_to_string(ERR_A)); }'
    assert project.execute(main, standard="c99") == "A\n"


def test_comments_give_labels(project):
    project.write("a.h", "#define ERR_A 1 // first\n/** second */\n#define ERR_B 2\n")
    project.generate(schema("labels: comment"))
    main = '#include <stdio.h>\n#include "n.h"\nint main(void) { printf("%s %s", S(1), S(2)); }'
    assert project.execute(main, "-DS=code_to_string", standard="c99") == "first second"


def test_the_compiler_notices_a_changed_number(project):
    project.write("a.h", "".join(f"#define ERR_M{n} {n}\n" for n in range(20)))
    project.generate(schema())
    project.edit("a.h", "ERR_M7 7", "ERR_M7 70")
    project.write("m.c", '#include "n.h"\n')
    assert "ERR_M7" in project.compile("-c", "m.c", standard="c99", check=False).stderr


@pytest.mark.parametrize(
    ("header", "names", "said"),
    [
        ("#define ERR_A 1", "ERR_A", "has no '*'"),
        ('#define ERR_A "a"', "ERR_*", "no integer constant"),
        ("enum { ERR_A, MORE(X) };", "ERR_*", "may hide members"),
        ("struct S { static const int ERR_A = 1; };", "ERR_*", "stand in a class"),
        ("#define ERR_A 1\nenum { ERR_LIST(X) };", "ERR_*", "may hide members"),
        ("#if ON\nconst int ERR_A = 1;\n#endif\n#define ON 0", "ERR_*", "changed later"),
    ],
)
def test_errors(project, header, names, said):
    project.write("a.h", header + "\n")
    assert said in project.refuse(schema(names=names, language="c++17"))


def test_a_marker_names_one_by_its_pattern(project):
    project.write("a.h", ERRORS)
    project.write("base.h", "#define BASE 9\n")
    marker = """generate ERR_* {row: '"{{ label }}": {{ value }},'}"""
    project.write("t.py", f"# enumsmith: {marker}\n# enumsmith: end\n")
    project.generate("{version: 1, scan: a.h, regions: t.py}")
    assert '"DISK": 1,\n"NET": 2,\n"LATE": 9,\n"FAR": 10,\n"RADIO": -4,\n#' in project.read("t.py")
    entry = '{code: {kind: constants, names: "ERR_*", labels: lowercase}}'
    project.generate(f"{{version: 1, scan: a.h, regions: t.py, enums: {entry}}}")
    assert '"disk": 1,' in project.read("t.py")


def test_an_exception_hides_no_constant_that_shares_its_number(project):
    project.write("a.h", "#define OPT_VERSION 2\n#define OPT_READ 1\n#define OPT_WRITE 2\n")
    marker = "generate OPT_* {except: VERSION, row: '{{ word }},'}"
    project.write("t.py", f"# enumsmith: {marker}\n# enumsmith: end\n")
    project.generate("{version: 1, scan: a.h, regions: t.py}")
    assert "}\nREAD,\nWRITE,\n#" in project.read("t.py")
