"""Other people's headers: how a schema names them, and what it says of many enums at once."""

import json

import pytest
from support.messages import assert_reported

UMBRELLA = (
    '#pragma once\n#define KIT_INSIDE\n#define BASE 40\n#include "kit/a.h"\n#undef KIT_INSIDE\n'
)
REFUSES = '#ifndef KIT_INSIDE\n#error "Include <kit.h>, and not this file"\n#endif\n'


def schema(scan, enums="", output="n.hpp: {emit: [to_string, from_string]}"):
    entries = f"enums: {{{enums}}}\n" if enums else ""
    return f"version: 1\nscan: {{{scan}}}\n{entries}outputs:\n  {output}\n"


def dumped(project, *options):
    result = project.run("dump", *options, "s.yaml")
    assert result.status == 0, result.err
    return {enum["name"]: enum for enum in json.loads(result.out)["enums"]}


def labels(project):
    return {name: [m["label"] for m in enum["members"]] for name, enum in dumped(project).items()}


@pytest.fixture
def kit(project):
    project.write("sdk/kit.h", UMBRELLA)
    project.write("sdk/kit/a.h", REFUSES + "enum Gear { SLOW = BASE, FAST };\n")
    return project


def test_the_output_is_the_same_wherever_the_library_lies(kit, scan):
    kit.write("s.yaml", schema("paths: <kit/*.h>, through: <kit.h>"))
    assert_reported(kit.run("generate", "s.yaml").err, "s.yaml:2:15 <kit/*.h> -I")
    assert kit.run("generate", "-I", "sdk", "s.yaml").status == 0
    scan.holds('is(FAST, "FAST")', flags=["-isystem", "sdk"])
    (kit.root / "sdk").rename(kit.root / "elsewhere")
    assert kit.run("check", "-I", "absent", "-I", "elsewhere", "s.yaml").status == 0
    # The umbrella's macro gives the numbers.
    assert [m["value"] for m in dumped(kit, "-Ielsewhere")["Gear"]["members"]] == [40, 41]
    folders = kit.run("outputs", "--include-dirs", "-Ielsewhere", "s.yaml").out
    assert folders == f"{kit.root.as_posix()}/elsewhere\n"
    kit.edit("elsewhere/kit/a.h", "FAST", "FAST, TOP")
    assert "generate -I elsewhere s.yaml" in kit.run("check", "-Ielsewhere", "s.yaml").out


def test_every_command_that_reads_a_schema_takes_more_folders(kit):
    kit.write("s.yaml", schema("paths: <kit/a.h>, through: <kit.h>") + "regions: list.txt\n")
    kit.write("list.txt", "# enumsmith: check Gear\nSLOW FAST\n# enumsmith: end\n")
    kit.git("init", "-q")
    assert kit.run("generate", "-Isdk", "s.yaml").status == 0
    kit.git("add", ".")
    kit.git("commit", "-qm", "First")
    commands = ["hook", "hook --check", "compat --since HEAD", "outputs", "mark list.txt -o"]
    for command in map(str.split, commands):
        assert kit.run(*command, "s.yaml").status == 2
        assert kit.run(*command, "s.yaml", "-Isdk").status == 0


def test_a_folder_of_the_command_line_never_names_a_header(project):
    project.write("inc/lib/a.hpp", "#include <codes.h>\nenum Gear { CODES };\n")
    project.write("sdk/codes.h", "#define CODES SLOW, FAST\n")
    project.write("s.yaml", schema("paths: inc"))
    assert project.run("generate", "-Iinc", "-Isdk", "s.yaml").status == 0
    assert '#include "inc/lib/a.hpp"' in project.read("n.hpp")
    assert "Gear" in project.read("n.hpp") and "case FAST" in project.read("n.hpp")


def test_the_first_include_folder_wins(project):
    project.write("one/lib/a.h", "enum A { NEW };")
    project.write("two/lib/a.h", "enum A { OLD };")
    project.write("two/lib/b.h", "enum B { MORE };")
    project.write("two/lib/c.h", "enum C { LEFT };")
    project.write("s.yaml", schema("paths: <lib>, include_dirs: [one, two], exclude: <lib/c.h>"))
    assert labels(project) == {"A": ["NEW"], "B": ["MORE"]}


def test_headers_that_the_umbrella_includes_in_some_builds_or_in_none(kit, scan):
    more = '#ifdef WIN\n#include "kit/win.h"\n#include "kit/once.h"\n#endif\n'
    kit.write("sdk/kit.h", UMBRELLA + more)
    kit.write("sdk/kit/win.h", "#ifndef WIN_H\n#define WIN_H\nenum Win { PANE };\n#endif\n")
    kit.write("sdk/kit/once.h", "#pragma once\nenum Once { ONLY };\n")
    kit.write("sdk/kit/extra.h", "#pragma once\nenum Extra { MORE };\n")
    said = kit.generate(schema("paths: sdk/kit, through: sdk/kit.h")).err
    assert "'through: [sdk/kit.h, sdk/kit/extra.h]'" in said and "MORE" not in kit.read("n.hpp")
    assert "extra.h" in kit.refuse(schema("paths: sdk/kit, through: sdk/kit.h, only: Extra"))
    kit.generate(schema("paths: sdk/kit, through: [sdk/kit.h, sdk/kit/extra.h]"))
    scan.holds('is(SLOW, "SLOW") && is(MORE, "MORE")')
    scan.holds('is(PANE, "PANE") && is(ONLY, "ONLY")', flags=["-DWIN"])


def test_parts_that_the_umbrella_includes_by_a_macro(kit, scan):
    kit.edit("sdk/kit.h", '#include "kit/a.h"', '#define PART "kit/a.h"\n#include PART')
    kit.write("sdk/kit/extra.h", "#pragma once\nenum Extra { MORE };\n")
    assert kit.generate(schema("paths: sdk/kit, through: sdk/kit.h")).err == ""
    scan.holds('is(SLOW, "SLOW") && is(MORE, "MORE")')


def test_a_part_of_a_header_with_a_guard_of_its_own(scan):
    more = "#if defined(MORE) && !defined(A_H_MORE)\n#define A_H_MORE\nenum E { A };\n#endif\n"
    scan.generate(more + "enum Always { B };\n")
    scan.holds('is(B, "B")')
    scan.holds('is(A, "A")', flags=["-DMORE"])


def test_a_fixed_type_in_some_builds(scan):
    scan.generate("enum E\n#ifdef NEW\n : unsigned char\n#else\n#endif\n{ A, B };\n")
    for flags in ([], ["-DNEW"]):
        scan.holds('is(B, "B")', flags=flags)


def test_a_macro_for_the_keyword_alone(scan):
    macro = "#ifdef DOC\n#define ENUM\n#else\n#define ENUM enum\n#endif\nenum E { A };\n"
    scan.generate(macro + "ENUM E f(ENUM E e, ENUM E* other);\n")
    assert "may declare an enum" in scan.refuse(macro + "ENUM Hidden { B };\n")


def test_a_condition_that_the_umbrella_takes_back(kit):
    kit.write("sdk/kit/a.h", "enum Gear { SLOW,\n#ifdef KIT_INSIDE\nFAST\n#endif\n};\n")
    said = kit.refuse(schema("paths: sdk/kit, through: sdk/kit.h"))
    assert_reported(said, "sdk/kit/a.h:2:1 KIT_INSIDE later")


@pytest.mark.parametrize(
    ("keys", "cure"),
    [
        ("paths: sdk/kit", "through: sdk/kit.h"),
        ("paths: sdk", "through: sdk/kit.h"),
        ("paths: <kit>, include_dirs: sdk", "through: <kit.h>"),
    ],
)
def test_parts_that_refuse_to_be_included(kit, scan, keys, cure):
    kit.write("sdk/kit/b.h", REFUSES + "enum Cog { TOOTH };\n")
    kit.edit("sdk/kit.h", "#undef", '#include "kit/b.h"\n#undef')
    said = kit.refuse(schema(keys))
    assert said.count("error:") == 1
    assert_reported(said, f"sdk/kit/a.h:2:1 1 {cure}")
    kit.generate(schema(f"{keys}, {cure}"))
    scan.holds('is(TOOTH, "TOOTH")', flags=["-Isdk"])


@pytest.mark.parametrize(
    ("test", "is_warned"),
    [
        ('#ifndef CONFIG_H\n#error "include config.h first"', True),
        ('#if !defined(KIT_INSIDE) && !defined(KIT_BUILD)\n#error "include kit.h"', True),
        ('#ifndef __GNUC__\n#error "include this only with gcc"', False),
        ('#ifdef OLD\n#error "include kit.h"', False),
    ],
)
def test_an_error_directive_that_a_build_may_get_past(kit, test, is_warned):
    kit.write("sdk/config.h", "#define CONFIG_H\n")
    kit.write("sdk/kit/a.h", f"{test}\n#endif\nenum Gear {{ SLOW }};\n")
    assert ("through" in kit.generate(schema("paths: sdk/kit")).err) == is_warned


@pytest.mark.parametrize("only", ["", ", only: Gear", ", only: 'G*'"])
def test_an_enum_of_a_header_that_is_only_included(kit, only):
    said = kit.refuse(schema(f"paths: <kit.h>, include_dirs: sdk{only}"))
    assert "'paths: [<kit.h>, <kit/a.h>]' and 'through: <kit.h>'" in said


def test_one_cause_is_told_once_with_its_cure(project, scan):
    names = [f"E{number}" for number in range(60)]
    hidden = "".join(f"enum {name} {{ MORE({name}) }};\n" for name in names)
    project.write("a.hpp", hidden + "enum Old { O };\nenum Fine { F };\n")
    said = project.refuse(schema("paths: a.hpp, skip: Old"))
    assert said.count("error:") == 1
    assert_reported(said, "a.hpp:1:11 59 defines:")
    cure = said.rpartition("'skip")[2].rstrip("'\n")
    project.generate(schema(f"paths: a.hpp, skip{cure}"))
    assert list(labels(project)) == ["Fine"]


def test_two_versions_of_a_header_are_one_error(project):
    for version in "12":
        project.write(f"inc/v{version}.h", f"enum A {{ A{version} }};\nenum B {{ B{version} }};\n")
    said = project.refuse(schema("paths: inc"))
    assert said.count("error:") == 1
    assert "'exclude: inc/v2.h'" in said


def test_bounds_that_macros_redefine_are_one_error(project):
    text = "enum {0} {{ {0}_A, {0}_TOP }};\n#define {0}_TOP ({0}_TOP - 1)\n"
    project.write("a.hpp", text.format("X") + text.format("Y"))
    said = project.refuse(schema("paths: a.hpp"))
    assert said.count("error:") == 1
    assert "'sentinels: [X_TOP, Y_TOP]'" in said


def test_enumerators_that_macros_repeat(scan):
    members = ", ".join(f"M{number}" for number in range(10))
    macros = "#define ONE 1\n#define M1 ONE + 0\n#define M2 (1 << 1)\n"
    scan.generate(f"enum E {{ {members} }};\n{macros}", emit="to_string, from_string, traits")
    scan.holds(
        'is(E(M2), "M2") && e_from_string("M2") == E(2)', "std::is_same_v<decltype(M2), int>"
    )


def test_a_list_of_enumerators_for_each_platform(scan):
    scan.project.write("win.h", "#define OWN PIPE, \\\n  POLL,\n")
    scan.project.write("unix.h", "#define OWN /* none */\n")
    header = '#ifdef WIN\n#include "win.h"\n#else\n#include "unix.h"\n#endif\n'
    scan.generate(header + "enum Kind { READ, OWN LAST };\n#undef OWN\n")
    scan.holds('is(Kind(1), "LAST") && !kind_from_string("PIPE")')
    scan.holds('is(Kind(2), "POLL") && is(LAST, "LAST")', flags=["-DWIN"])
    assert "'WIN'" in scan.refuse(header + "#undef WIN\nenum Kind { READ, OWN LAST };\n")


def test_the_prefix_that_is_the_name_of_the_enum(project):
    header = """
        typedef enum { VK_FORMAT_R8, VK_FORMATTED, VK_FORMAT_, OTHER } VkFormat;
        typedef enum { SDL_PIXELFORMAT_RGB, SDL_PIXEL_FORMAT_RGB = SDL_PIXELFORMAT_RGB } SDL_PixelFormat;
        struct Box { enum lid_t { Lid__open, LID_SHUT }; };
    """  # noqa: E501
    project.write("a.hpp", header)
    assert project.generate(schema("paths: a.hpp, prefix: $name")).err == ""
    assert labels(project) == {
        "VkFormat": ["R8", "VK_FORMATTED", "VK_FORMAT_", "OTHER"],
        "SDL_PixelFormat": ["RGB"],
        "lid_t": ["open", "SHUT"],
    }
    listed = "Own: {prefix: $name, values: [A]}"
    assert "write the prefix out" in project.refuse(schema("paths: a.hpp", listed))


def test_patterns_give_keys_to_many_enums(project):
    header = """
        enum AFlagBits { A_ONE = 1, A_MAX };
        enum BFlagBits { B_ONE = 1 };
        enum CFlagBits { C_ONE = 1 }; // enumsmith: {labels: PascalCase}
        enum DFlagBits { D_ONE = 1 };
        enum Plain { P_ONE };
        #define ERR_ONE 1
    """
    project.write("a.hpp", header)
    enums = """
        DFlagBits: {flags: false, labels: word}, "*": {labels: lowercase, prefix: A_},
        "*FlagBits": {flags: true, sentinels: "*_MAX"}, "B*": {labels: kebab-case},
        err: {kind: constants, names: ERR_*}"""
    assert project.generate(schema("paths: a.hpp", enums)).err == ""
    assert list(labels(project).values()) == [
        [label] for label in ("one", "b-one", "COne", "D_ONE", "p_one", "one")
    ]
    assert [name[0] for name, enum in dumped(project).items() if enum["flags"]] == [*"ABC"]


@pytest.mark.parametrize(
    ("enums", "said"), [('"*Flgs": {flags: true}', "*Flgs"), ('"*": {flgs: true}', "'flags'")]
)
def test_a_wrong_pattern_is_one_error(project, enums, said):
    project.write("a.hpp", "enum AFlags { A };\nenum BFlags { B };\n")
    told = project.refuse(schema("paths: a.hpp", enums))
    assert said in told and told.count("error:") == 1


def test_a_pattern_puts_no_enum_in_use(project):
    project.write("a.hpp", "enum Good { A };\nenum Bad { MORE(B) };\n")
    output = "n.hpp: {emit: [to_string: {for: Good}]}"
    project.generate(schema("paths: a.hpp", '"*": {labels: lowercase}', output))
    assert '"a"' in project.read("n.hpp")


def test_short_names(scan):
    items = "to_string: {name: '${short_name}Name'}, x_macro: {name: EACH_$short_name}"
    scan.generate("namespace n { struct Box { enum LidKind_t { Open }; }; }", emit=items)
    scan.holds("n::LidKind_tName(n::Box::Open)[0] == 'O'")
    assert "#define EACH_LidKind_t(" in scan.project.read("n.hpp")
    assert dumped(scan.project)["LidKind_t"]["snake_name"] == "box_lid_kind"


def test_a_stand_in_for_attributes_hides_no_deprecation(scan):
    stand_in = "#ifndef __GNUC__\n#define __attribute__(x)\n#endif\n"
    scan.generate(stand_in + "enum E { A, B __attribute__((deprecated)) = 2 };\n")
    scan.holds('is(E(2), "B")')
