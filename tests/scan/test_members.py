"""What a schema, or a comment in the header, says about a scanned enum."""

import pytest


def test_each_kind_of_declaration(scan):
    header = """
        #include <cstdint>
        namespace app::log {
        enum class Level : std::uint8_t { Debug, Info = 10, Warn };
        struct Sink { enum Kind { File, Socket }; private: enum class State { Shut }; };
        enum { Nameless };
        }
        using Mode = enum ModeTag { Tcp = -1, Udp = 70000 };
        """
    assert scan.generate(header).err == ""
    scan.holds(
        'app::log::level_from_string("Warn") == app::log::Level(11)',
        'is(app::log::Level(3), "<unknown>")',
        'is(app::log::Sink::Socket, "Socket")',
        'mode_from_string("Udp") == 70000',
    )


def test_prefixes_sentinels_and_aliases(scan):
    scan.generate(
        """
        typedef enum gear_e {
          GEAR_FIRST = 1, GEAR_LOW = 1, GEAR_HIGH, GEAR_TOP = GEAR_HIGH, REVERSE, GEAR_COUNT
        } gear_t;
        enum class Tint { Old, New = Old };
        """,
        scan='{paths: a.hpp, labels: lowercase, sentinels: "*_COUNT"}',
        enums="gear_t: {prefix: GEAR_, sentinels: GEAR_FIRST},"
        "Tint: {labels: word, members: {Old: {same_as: New}}}",
    )
    scan.holds(
        'is(GEAR_FIRST, "low") && is(GEAR_TOP, "high") && is(REVERSE, "reverse")',
        'gear_from_string("top") == GEAR_HIGH',
        '!gear_from_string("first") && !gear_from_string("count")',
        'is(Tint::Old, "New") && tint_from_string("Old") == Tint::New',
    )


def test_a_member_under_an_if_can_stand_for_a_sentinel(scan):
    header = "enum Gear { First = 1,\n#ifdef A\n Low = 1,\n#endif\n Mid = 1, Top };\n"
    scan.generate(header, enums="Gear: {sentinels: First}")
    for flags in ([], ["-DA"]):
        scan.holds('is(First, "Mid")', 'gear_from_string("Mid") == First', flags=flags)


def test_cells_from_both_places(scan):
    scan.generate(
        """
        namespace geo { enum class Unit { Metre, Foot }; }
        // enumsmith: {prefix: OP_, labels: required, row: [label, arity]}
        enum Op {
          OP_ADD,  // enumsmith: [x + y, 2]
          /* enumsmith: {label: -x, arity: 1} */
          OP_NEG,
          OP_MINUS = OP_NEG,
          OP_SQRT, ///< enumsmith: "sqrt(x)"
          OP_COUNT // enumsmith: {sentinel: true}
        };
        enum Hidden { HIDDEN }; // enumsmith: ignore, since it is internal
        enum class Tone { Low }; // enumsmith: {labels: lowercase}
        const char* const s = "// enumsmith: nonsense"; enum class Last { Z };
        """,
        enums="Op: {columns: {arity: int, unit: {type: Unit, default: Metre}},"
        "members: {SQRT: {arity: 1}, OP_ADD: {unit: Foot}}}",
        emit="to_string, from_string, getter",
    )
    assert "HIDDEN" not in scan.project.read("n.hpp")
    scan.holds(
        'is(OP_ADD, "x + y") && is(OP_MINUS, "-x") && is(OP_SQRT, "sqrt(x)")',
        "arity(OP_ADD) == 2 && arity(OP_SQRT) == 1 && unit(OP_ADD) == geo::Unit::Foot",
        '!op_from_string("MINUS") && is(Tone::Low, "low")',
    )


def test_comments_as_labels(scan):
    header = """
        enum Err {
          Ok,     ///< No error
          Disk,   /**< The "disk" is full */
          /// Out of
          /// memory
          Memory,
          Plain,  // Any comment
          Given   // Not this
        };
        """
    scan.generate(header, enums="Err: {labels: comment, members: {Given: this}}")
    scan.holds(
        r'is(Ok, "No error") && is(Disk, "The \"disk\" is full")',
        'is(Memory, "Out of memory") && is(Plain, "Any comment") && is(Given, "this")',
    )


@pytest.mark.parametrize(
    ("members", "entry", "said"),
    [
        ("A, // enumsmith: {lable: x}", "", "a.hpp:2:19: error: unknown key 'lable'"),
        ("A, // enumsmith: {label: x", "", "a.hpp:2:18: error: this is not valid YAML"),
        ("A, // enumsmith: 'x' // why", "", "a.hpp:2:22: error: more text follows"),
        ("A, // enumsmith: x", "", "a.hpp:2:18: error: after 'enumsmith:' comes"),
        ("A, // enumsmith: ignore", "", "'ignore' skips a whole enum"),
        ("A, /* enumsmith: {label:\n x} */", "", "must stand on one line"),
        ("A, B, // enumsmith: 'x'", "", "could be meant for 'A' or 'B'"),
        ("// enumsmith: 'x'\nA, B,", "", "could be meant for 'A' or 'B'"),
        ("A, // enumsmith: {value: 3}", "", "'value' cannot apply"),
        ("A, // enumsmith: 'x'", "members: {A: y}", "'label' is given twice"),
        ("A, // enumsmith: 'x'\nB", "labels: required", "a.hpp:3:1: error: 'B' has no label"),
        ("A,\n///< Of A\nB", "labels: comment", "a.hpp:4:1: error: 'B' has no label"),
        ("// A plain remark\nA", "labels: comment", "'A' has no label"),
        ("A", "columns: {size: int}", "a.hpp:2:1: error: 'A' has no cell"),
        ("Warning", "members: {Warn: w}", "did you mean 'Warning'"),
        ("A, B", "members: {B: {same_as: A}}", "have different numbers"),
        ("A, E_A", "prefix: E_", "both have the word 'A'"),
        ("A = 300", "underlying: uint8_t", "300, which does not fit"),
        ("A", "kind: class", "the header says that"),
        ("A", "namespace: other", "does not stand in this namespace"),
        ("Café", "", "skip: E"),
    ],
)
def test_errors_point_at_the_text(scan, members, entry, said):
    assert said in scan.refuse(f"enum E {{\n{members}\n}};\n", enums=f"E: {{{entry}}}")


def test_a_comment_on_a_line_with_the_enum_and_a_member(scan):
    said = scan.refuse("enum E { A, // enumsmith: {doc: x}\n B };\n")
    assert "could be meant for 'E' or 'A'" in said


def test_a_key_of_the_enum_in_both_places(scan):
    said = scan.refuse("// enumsmith: {prefix: A}\nenum E { AB };\n", enums="E: {prefix: A}")
    assert "s.yaml:4:13: error: 'prefix' is given twice" in said
    assert "a.hpp:1:16" in said


def test_a_label_from_a_comment_is_never_garbled(scan):
    said = scan.refuse(b"enum E {\n A // caf\xe9\n};\n", enums="E: {labels: comment}")
    assert "not valid UTF-8" in said


def test_what_is_probably_a_slip_gets_a_warning(scan):
    header = "// enumsmith: {labels: lowercase}\n/// A doc.\nenum E { E_A, E_COUNT };\n"
    said = scan.generate(header, enums="E: {prefix: E_, sentinels: COUNT}").err
    assert "a.hpp:1:15: warning: this comment is not read" in said
    assert "'COUNT' matches no enumerator" in said


def test_required_labels_of_a_listed_enum(project):
    schema = """
        version: 1
        enums:
          Key: {labels: required, values: [Name: general.name, %s, End: {sentinel: true}]}
        outputs: {k.hpp: {emit: [enum, to_string]}}
        """
    assert "'Size' has no label" in project.refuse(schema % "Size")
    assert "'Title' has no label" in project.refuse(schema % "Title: {same_as: Name}")
    project.generate(schema % "Size: {unlabelled: true}")


def test_keys_for_scanned_enums_are_refused_in_a_listed_one(project):
    schema = "version: 1\nenums: {E: {values: [A], sentinels: A}}\noutputs: {e.hpp: {emit: enum}}"
    assert "is for an enum that 'scan' finds" in project.refuse(schema)
    assert "'enums' or 'scan'" in project.refuse("version: 1\noutputs: {e.hpp: {emit: enum}}")


def test_a_macro_that_may_lead_to_more_members(scan):
    header = "#define MORE 1, B\n#if Q\n#define V %s\n#else\n#define V V\n#endif\nenum E { A = V };"
    assert "'V' may hide members" in scan.refuse(header % "MORE")
    scan.generate(header % "pick(MORE)")


@pytest.mark.parametrize(
    ("own", "shared", "said"),
    [
        ("VLAVE_", "X", "no enumerator of 'valve' starts with 'VLAVE_'"),
        ("VALVE", "X", "write 'VALVE_'"),
        ("VALVE_", "X", None),
        (None, "MOTOR_", None),
    ],
)
def test_a_prefix_that_does_not_fit_gets_a_warning(scan, project, own, shared, said):
    project.write("a.hpp", "enum valve { VALVE_SHUT, VALVE_OPEN, JAMMED };")
    enums = f"valve: {{prefix: {own}}}" if own else ""
    project.write("s.yaml", scan.schema(f"{{paths: a.hpp, prefix: {shared}}}", enums))
    result = project.run("generate", "s.yaml")
    assert result.status == 0
    assert said in result.err if said else not result.err


@pytest.mark.parametrize(
    "keys", [{"enums": "gear_e: {}"}, {"scan": "{paths: a.hpp, only: gear_e}"}]
)
def test_a_tag_leads_to_its_typedef_name(scan, keys):
    assert "write 'gear_t'" in scan.refuse("typedef enum gear_e { LOW } gear_t;", **keys)
