"""The items `traits` and `generic`, compiled and run."""

import json
import random

import pytest
from support.tools import WARNINGS, compiler, need_libcxx, need_sanitizers, run, thorough

OUTPUTS = "outputs:\n  enumsmith.hpp: {emit: generic}\n  $header.enums.hpp: {emit: traits}\n"
FAMILIES = ["gcc", "clang"]


def generate(project, header, keys="", scan="a.hpp"):
    project.write("a.hpp", "#pragma once\n" + header + "\n")
    return project.generate(f"version: 1\nscan: {scan}\n{keys}\n{OUTPUTS}")


def holds(project, *conditions, before="", flags=(), families=FAMILIES):
    lines = ['#include "a.enums.hpp"', "using namespace enumsmith;", before]
    lines += [f"static_assert({condition});" for condition in conditions]
    project.write("m.cpp", "\n".join(lines) + "\n")
    for family in families:
        project.compile("-fsyntax-only", *flags, "m.cpp", family=family)


def first_error(project, code):
    project.write("m.cpp", code)
    done = [project.compile("-fsyntax-only", "m.cpp", family=f, check=False) for f in FAMILIES]
    return [next(line for line in one.stderr.splitlines() if "error" in line) for one in done]


# Prints all that the templates say of an enum, and then answers each number and text.
REPORT = """
template <class E> void report(std::initializer_list<long long> numbers,
                               std::initializer_list<std::string_view> texts) {
  static_assert(enum_names<E>().size() == enum_count<E>());
  const auto show = [](std::optional<E> found) {
    if (found) std::printf("%lld\\n", static_cast<long long>(*found)); else std::puts("none");
  };
  std::size_t place = 0;
  for (const auto& [value, name] : enum_entries<E>()) {
    if (value != enum_values<E>()[place] || value != enum_value<E>(place)) std::abort();
    if (name != enum_names<E>()[place] || enum_index(value) != place++) std::abort();
    std::printf("%lld=%s\\n", static_cast<long long>(value), name.data());
  }
  for (const long long number : numbers) {
    const auto value = static_cast<E>(number);
    show(enum_cast<E>(number));
    if (enum_name(value).size() != std::strlen(enum_name(value).data())) std::abort();
    std::printf("%s %d\\n", enum_name(value).data(), enum_contains(value));
  }
  for (const std::string_view text : texts) {
    const std::vector<char> exact(text.begin(), text.end());  // With no NUL after it.
    show(enum_cast<E>({exact.data(), exact.size()}));
    show(enum_cast<E>({exact.data(), exact.size()}, case_insensitive));
  }
}
"""


class RandomEnum:
    """A header's enum with its schema entry, and what the templates must say of it."""

    def __init__(self, name, chance):
        self.name = name
        size = chance.choice([1, 3, 8, 9, 40])
        spread = chance.choice([1, 1, 3, 100_000])
        numbers = [n * spread for n in range(size)]
        start = chance.choice([0, 0, -3, 1000])
        numbers = [number + start for number in numbers]
        if chance.random() < 0.5:
            chance.shuffle(numbers)
        numbers += chance.sample(numbers, chance.choice([0, 0, 1]))
        is_hidden, has_ifs = chance.random() < 0.25, chance.random() < 0.25
        words = ["Red", "RED", "", "a|b", "grün", "x" * 40] if chance.random() < 0.4 else []
        self.lines, self.members, self.labels, self.spellings = [], {}, {}, []
        for place, number in enumerate(numbers):
            identifier = label = f"M{place}{'x' * chance.randrange(12)}"
            details, is_alias = {}, number in numbers[:place]
            if words and chance.random() < 0.3:
                label = details["label"] = chance.choice(words)
            elif chance.random() < 0.1:
                label, details["unlabelled"] = None, True
            if chance.random() < 0.1:
                details["accept"] = [f"also{place}"]
            line = f"{identifier} = {number}{' * int(sizeof(char))' * is_hidden},"
            test = chance.choice(["ON", "OFF", None, None]) if has_ifs and not is_alias else None
            self.lines.append(f"#ifdef {test}\n{line}\n#endif" if test else line)
            self.members[identifier] = details
            if test != "OFF":
                self.labels.setdefault(number, label or "")
                texts = [label, *details.get("accept", [])]
                self.spellings += [(number, text) for text in texts if text is not None]
        self.numbers = [*numbers, start - 1, max(numbers) + 1, 2, 2**31 - 1, -(2**31)]
        texts = [*self.members, *(text for _, text in self.spellings), "", "red", "M"]
        self.texts = [*texts, *(text.swapcase() for text in texts), texts[0] + "x"]

    def call(self):
        texts = ", ".join(json.dumps(text, ensure_ascii=False) for text in self.texts)
        return f"report<{self.name}>({{{str(self.numbers)[1:-1]}}}, {{{texts}}});"

    def expected(self):
        lines = [f"{number}={self.labels[number]}" for number in sorted(self.labels)]
        for number in self.numbers:
            is_member = number in self.labels
            lines += [number if is_member else "none"]
            lines += [f"{self.labels.get(number, '')} {int(is_member)}"]
        for text in self.texts:
            for fold in (str.encode, lambda one: one.encode().lower()):
                matching = (n for n, own in self.spellings if fold(own) == fold(text))
                lines.append(min(matching, default="none"))
        return "".join(f"{line}\n" for line in lines)


@pytest.mark.parametrize(
    ("seed", "family", "goal"),
    [(1, "gcc", "speed"), (2, "clang", "speed"), thorough(3, "clang", "review")],
)
def test_random_enums_agree_with_a_model(project, seed, family, goal):
    chance = random.Random(seed)
    enums = [RandomEnum(f"E{number}", chance) for number in range(24)]
    header = "".join("enum class %s {\n%s\n};\n" % (e.name, "\n".join(e.lines)) for e in enums)  # noqa: UP031
    entries = json.dumps({enum.name: {"members": enum.members} for enum in enums})
    generate(project, header, f"optimize: {goal}\nenums: {entries}")
    includes = "".join(f"#include <{name}>\n" for name in ("cstdio", "cstring", "vector"))
    start = f'{includes}#include "a.enums.hpp"\nusing namespace enumsmith;\n'
    main = "int main() {\n" + "\n".join(enum.call() for enum in enums) + "}\n"
    flags = ["-DON", *need_sanitizers(compiler(family, "c99"))]
    printed = project.execute((start + REPORT + main).encode(), *flags, family=family)
    assert printed == "".join(enum.expected() for enum in enums)


def test_a_number_is_tested_before_it_is_narrowed(project):
    header = """
        enum class Byte : unsigned char { One = 1, Top = 255 };
        enum class Huge : unsigned long long { Top = ~0ull };
        enum class Low : long long { Bottom = -9223372036854775807 - 1, Minus = -1 };
        enum class Truth : bool { No, Yes };
        enum Plain { A, B };
    """
    generate(project, header)
    holds(
        project,
        "enum_cast<Byte>(255) == Byte::Top && !enum_cast<Byte>(257) && !enum_cast<Byte>(-1)",
        "enum_cast<Huge>(~0ull) == Huge::Top && !enum_cast<Huge>(-1) && !enum_cast<Low>(~0ull)",
        "enum_cast<Low>(static_cast<signed char>(-1)) && enum_index(Low::Minus) == 1u",
        "enum_cast<Truth>(1) == Truth::Yes && !enum_cast<Truth>(2) && !enum_contains<Truth>(-1)",
        "enum_cast<Plain>(0) == A && !enum_cast<Plain>(1000) && enum_cast<Byte>(B) == Byte::One",
        "enum_contains<Plain>(B) && enum_contains(B) && enum_contains<Plain>(1)",
        "enum_contains<const Plain&>(B) && enum_count<const Plain&>() == 2",
        'enum_name<B>() == "B" && enum_contains<Plain>("b", case_insensitive)',
    )


def test_what_holds_for_any_type(project):
    generate(project, "enum class Known { A };")
    holds(
        project,
        "is_scoped_enum_v<Other> && !is_unscoped_enum_v<Other> && is_unscoped_enum_v<Loose>",
        "!is_scoped_enum_v<int> && !is_unscoped_enum_v<int> && !is_scoped_enum_v<void>",
        "std::is_same_v<underlying_type_t<const Other>, signed char>",
        "has_traits_v<const Known> && !has_traits_v<Other> && !has_traits_v<int>",
        "enum_integer(~Other::A) == -2 && enum_integer(Other::A | Other::B) == 3",
        "(Other::A & Other::B) == Other{} && (Other::A ^ Other::A) == Other{}",
        "~Truth::Yes == Truth::No && assigned() == Other::B",
        "std::is_same_v<decltype(enum_values<Known>()), const std::array<Known, 1>&>",
        before="""
            using namespace bitwise_operators;
            enum class Other : signed char { A = 1, B = 2 };
            enum class Truth : bool { No, Yes };
            enum Loose { L };
            constexpr Other assigned() { Other o{}; ((o |= Other::A) ^= Other{3}) &= Other::B; return o; }
        """,  # noqa: E501
    )


@pytest.mark.parametrize("family", FAMILIES)
def test_flags_are_their_single_bits(project, family):
    header = """
        enum class Mode : signed char { None = 0, Run = 4, Read = 1, Both = 5, Get = Read, Top = -128 };
        enum Wide : unsigned long long { LOW = 1, HIGH = 1ull << 63 };
    """  # noqa: E501
    generate(project, header, "enums: {Mode: {flags: true}}")
    main = """
        #include <cstdio>
        #include "a.enums.hpp"
        using namespace enumsmith;
        static_assert(enum_flags_cast<Mode>("Run|Get|Top") == Mode{-123});
        static_assert(enum_flags_cast<Mode>("run|READ", case_insensitive) == Mode::Both);
        static_assert(enum_name(Mode::Both) == "Both" && enum_cast<Mode>("None") == Mode::None);
        static_assert(!enum_cast<Mode>("Run|Read") && enum_count<Mode>() == 5);
        int main() {
          for (const int bits : {0, 1, 5, 7, -123})
            std::printf("[%s]", enum_flags_name(static_cast<Mode>(bits)).c_str());
          std::printf("%s", enum_flags_name(static_cast<Wide>(HIGH | LOW)).c_str());
          for (const char* text : {"", "None", "Both", "Run|", "|Run", "Run | Read", "4"})
            if (enum_flags_cast<Mode>(text)) return 1;
        }
    """
    assert project.execute(main, family=family) == "[][Read][Read|Run][][Read|Run|Top]LOW|HIGH"


def test_an_array_has_one_cell_for_each_member(project):
    generate(project, "enum Gear { FAST = 90, SLOW = -1, ALSO = FAST };")
    main = """
        #include <cstdio>
        #include <stdexcept>
        #include "a.enums.hpp"
        constexpr enumsmith::containers::array<Gear, int> speeds{{{1, 2}}};
        static_assert(speeds[SLOW] == 1 && speeds.at(FAST) == 2 && sizeof speeds == 2 * sizeof(int));
        int main() {
          auto copy = speeds;
          copy[FAST] = 5;
          try { copy.at(Gear(3)) = 9; } catch (const std::out_of_range&) { std::printf("!"); }
          for (const int speed : copy) std::printf("%d", speed + (copy == speeds));
        }
    """  # noqa: E501
    assert project.execute(main) == "!15"
    use = '#include "a.enums.hpp"\nenumsmith::containers::array<Gear, int> a;\nint n = a[0];'
    assert all("m.cpp:3" in line for line in first_error(project, use))


@pytest.mark.parametrize(
    "use",
    [
        "enum_name(Odd::A)",
        'enum_cast<Odd>("A")',
        "enum_cast<Odd>(1)",
        "enum_values<Odd>()",
        "enum_count<Odd>()",
        "enum_index(Odd::A)",
        "enum_type_name<Odd>()",
        "enum_flags_name(Odd::A)",
        "containers::array<Odd, int>()",
    ],
)
def test_the_first_error_for_an_unknown_enum_says_what_to_include(project, use):
    generate(project, "enum class Known { A };")
    code = f'#include "enumsmith.hpp"\nenum class Odd {{ A }};\nauto x = enumsmith::{use};\n'
    for line in first_error(project, code):
        assert "#include" in line
        assert "<header>.enums.hpp" in line


def test_odd_enums_and_odd_neighbours(project):
    header = """
        enum Words { value, type, row, add, text, list, name, label, traits, generic, E, T };
        enum class Bound { Count };
        enum class Maybe {
        #ifdef ABSENT
          There,
        #endif
        };
        namespace { enum class Local { Here }; }
        namespace n { inline namespace v1 { struct S { enum In { A [[deprecated]] }; }; } }
        typedef enum { TD } td_t;
        enum stat { OK };
        int stat(int);
        namespace n { enum class Twin { Own }; int enum_name(Twin); int widen(Twin); }
        #define slots
        #define emit
        #define min(a, b) a
        #define I 1
    """
    generate(project, header, scan="{paths: a.hpp, sentinels: Count}")
    holds(
        project,
        'enum_name(::type) == "type" && enum_cast<Words>("add") == ::add',
        'enum_count<Bound>() == 0 && enum_name(Bound::Count).empty() && !enum_cast<Bound>("Count")',
        "enum_values<Maybe>().empty() && !enum_cast<Maybe>(0) && !enum_index(Maybe{})",
        'enum_name(Local::Here) == "Here" && enum_type_name<n::S::In>() == "In"',
        'enum_names<n::S::In>()[0] == "A" && enum_type_name<td_t>() == "td_t"',
        'enum_name(OK) == "OK" && enum_index(n::Twin::Own) == 0u',
        flags=["-include", "array", "-include", "string", "-include", "optional"],
    )


def test_two_libraries_meet_in_one_file(project):
    for name, options in [("one", "{}"), ("two", "{}"), ("three", "{namespace: my::magic}")]:
        schema = f"""
            version: 1
            namespace: {name}
            enums: {{Kind: {{values: [{name.upper()}]}}}}
            outputs:
              enumsmith.hpp: {{emit: [generic: {options}]}}
              kind.hpp: {{emit: [enum, traits]}}
        """
        assert project.generate(schema, f"{name}/s.yaml").err == ""
    main = """
        #include <cstdio>
        #include "one/kind.hpp"
        #include "two/kind.hpp"
        #include "three/kind.hpp"
        int main() {
          using namespace enumsmith;
          using namespace my::magic;
          std::printf("%s %s", enum_name(three::Kind{}).data(),
                      my::magic::enum_name(two::Kind{}).data());
        }
    """
    assert project.execute(main) == "THREE TWO"


def test_traits_and_generic_may_come_from_two_schemas_in_any_order(project):
    project.generate("version: 1\noutputs: {g.hpp: {emit: [generic: {namespace: m}]}}", "g.yaml")
    project.write("a.h", "#pragma once\n#define ERR_A 1\nenum tone { LOW };\n")
    family = "enums: {err: {kind: constants, names: ERR_*}}"
    project.generate(f"version: 1\nscan: a.h\n{family}\noutputs: {{t.hpp: {{emit: traits}}}}")
    for first, second in ("gt", "tg"):
        includes = f'#include "{first}.hpp"\n#include "{second}.hpp"\n'
        project.write(
            "m.cpp", includes + 'int enumsmith;\nstatic_assert(m::enum_name(LOW) == "LOW");'
        )
        project.compile("-fsyntax-only", "m.cpp")


@pytest.mark.parametrize("output", ["all.hpp: {", "all.cpp: {header: all.hpp, "])
def test_traits_beside_other_items(project, output):
    members = ", ".join(f"Member{number}" for number in range(20))
    project.write("a.hpp", f"#pragma once\nnamespace n {{ enum class Big {{ {members} }}; }}\n")
    items = "generic, traits, values, to_string, from_string, ostream"
    project.generate(f"version: 1\nscan: a.hpp\noutputs:\n  {output}emit: [{items}]}}")
    assert project.read("all.hpp").count('"Member7') == 1
    main = """
        #include <iostream>
        #include "all.hpp"
        int main() { std::cout << enumsmith::enum_name(*n::big_from_string("Member7")) << n::Big{}; }
    """  # noqa: E501
    sources = ["all.cpp"] * ("cpp" in output)
    assert project.execute(main, *sources) == "Member7Member0"


@pytest.mark.thorough
def test_thousands_of_members_stay_within_the_compilers_limits(project):
    numbers = random.Random(0).sample(range(100_000), 5000)
    members = ", ".join(f"A_RATHER_LONG_NAME_{n} = {n}" for n in numbers)
    generate(project, f"enum class Big {{ {members} }};")
    lowest = f"A_RATHER_LONG_NAME_{min(numbers)}"
    holds(
        project,
        f'enum_names<Big>()[0] == "{lowest}" && enum_index(Big({max(numbers)})) == 4999u',
        f'enum_cast<Big>("{lowest}") == enum_entries<Big>()[0].first',
        f'enum_name(Big::{lowest}) == "{lowest}"',
    )


@pytest.mark.parametrize("standard", ["c++20", "c++2b"])
def test_later_standards_and_another_library(project, standard):
    generate(project, "enum class Few { A, B = 5 };\nenum Many { A, B, C, D, F, G, H, J, K };")
    holds(project, 'enum_cast<Many>("k", case_insensitive) == K && enum_name(Few::B) == "B"')
    flags = [*WARNINGS, "-fno-exceptions", "-fno-rtti", f"-std={standard}", "-fsyntax-only"]
    for command in (need_libcxx(), [compiler("gcc", standard)]):
        run([*command, *flags, "m.cpp"], cwd=project.root)


def test_a_stale_output_does_not_compile(project):
    generate(project, "enum class Level { Info };")
    project.edit("a.hpp", "Info", "Info, Warn")
    assert all("Warn" in line for line in first_error(project, '#include "a.enums.hpp"\n'))


@pytest.mark.parametrize(
    ("keys", "output", "said"),
    [
        ("language: c++14", "t.hpp: {emit: traits}", "needs C++17"),
        ("language: c", "t.h: {emit: generic}", "needs C++17"),
        ("", "t.cpp: {emit: generic}", "is for a header"),
        ("", "t.hpp: {emit: [generic: {for: Level}]}", "'for' cannot apply"),
        ("", "t.hpp: {emit: [generic: {namespace: a.b}]}", "is no namespace"),
        ("", "t.hpp: {emit: traits}\n  u.hpp: {emit: traits}", "emit it once"),
    ],
)
def test_refusals(project, keys, output, said):
    project.write("a.h", "enum Level { INFO };")
    assert said in project.refuse(f"version: 1\n{keys}\nscan: a.h\noutputs:\n  {output}\n")


def test_an_enum_of_a_source_file_gets_its_traits_from_a_fragment(project):
    members = ", ".join(f"M{number}" for number in range(12))
    main = f"""
        #include <cstdint>
        #include <cstdio>
        #include "enumsmith.hpp"
        enum class Step {{ {members} }};
        #include "main.inc"
        int main() {{ std::puts(enumsmith::enum_name(*enumsmith::enum_cast<Step>("M7")).data()); }}
    """
    project.write("main.cpp", main)
    outputs = "{enumsmith.hpp: {emit: generic}, $header.inc: {emit: traits}}"
    project.generate(f"version: 1\nscan: main.cpp\noutputs: {outputs}")
    for family in FAMILIES:
        assert project.execute(main, family=family) == "M7\n"


@pytest.mark.parametrize(
    ("items", "said"),
    [
        ("traits, generic: {namespace: mine}", "namespace 'enumsmith'"),
        ("generic", "traits<E>"),
    ],
)
def test_compat_sees_what_generic_callers_lose(project, items, said):
    schema = "version: 1\nenums: {E: {values: [A]}}\noutputs: {e.hpp: {emit: [enum, %s]}}"
    project.write("old.yaml", schema % "traits, generic")
    project.write("new.yaml", schema % items)
    result = project.run("compat", "old.yaml", "new.yaml")
    assert result.status == 1 and said in result.out


def test_traits_that_are_included_in_a_namespace_do_not_compile(project):
    generate(project, "enum class Level { Info };")
    code = '#include "a.hpp"\n#include "enumsmith.hpp"\nnamespace n {\n#include "a.enums.hpp"\n}\n'
    project.write("m.cpp", code)
    for family in FAMILIES:
        done = project.compile("-fsyntax-only", "m.cpp", family=family, check=False)
        assert done.returncode and "include_this_outside_any_namespace" in done.stderr
