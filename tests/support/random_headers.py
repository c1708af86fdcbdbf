"""Random C and C++ headers that compile in every configuration."""

import itertools
import random

CONFIGURATIONS = [
    ("-Isystem", "-DLEVEL=0"),
    ("-Isystem", "-DLEVEL=1", "-DFAST", "-DBASE=41"),
    ("-Isystem", "-DLEVEL=2", "-DSAFE", "-DCODE(n)=((n) + 9)"),
    ("-Isystem", "-DLEVEL=3", "-DFAST", "-DSAFE"),
]
_IFS = [
    *["#ifdef FAST", "#ifndef FAST", "# ifdef SAFE // or not", "#if LEVEL > 1", "#if LEVEL == 1"],
    *["#if defined(FAST) && \\\n  !defined SAFE", "#if defined FAST || LEVEL /* two */ >= 2"],
    *["#if 0", "#if 1", "#ifdef __cplusplus"],
]
_ELIFS = ["#elif defined(SAFE)", "#elif LEVEL", "#elif 0"]
_LITERALS = ["0", "1", "2", "7", "0x1F", "017", "3u", "5L", "9UL", "4ll", "'a'", "'\\n'", "0b101"]
_WIDE = ["-1", "~0u", "0x7FFFFFFF", "1u << 31", "0x80000000", "-2147483647 - 1", "1ll << 40"]
_TYPES = ["int", "unsigned", "unsigned char", "short", "uint16_t", "int8_t", "int64_t", "uint64_t"]
_UNKNOWN_TYPES = ["uintptr_t", "Word"]
_OPERATORS = ["+", "-", "*", "|", "&", "^", "<", "==", ">=", "&&", "||"]
_COMMON = """#pragma once
#include <stdint.h>
#include <system.h>
#define BIT(n) (1u << (n))
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define PLAIN(name, number) name,
#define NUMBERED(name, number) name = number,
#define DECLARE(name, ...) enum name { __VA_ARGS__ }
#define OPEN(name) namespace name {
#define CLOSE }
#define HIDE private:
#define SHOW public:
#ifdef FAST
#define OLD __attribute__((deprecated))
#define API __attribute__((visibility("default")))
#else
#define OLD
#define API
#endif
#ifdef __cplusplus
#define BEGIN_C extern "C" {
#define END_C }
#else
#define BEGIN_C
#define END_C
#endif
"""
# Only the compiler finds this one. A header that is scanned, but not included, has another LIMIT.
_SYSTEM = """#pragma once
#define LIMIT 11
#ifdef SAFE
typedef unsigned short Word;
#else
typedef unsigned long long Word;
#endif
"""
_DEFAULTS = {
    "BASE": "#ifndef BASE\n#define BASE 4\n@#endif\n",
    "CODE(2)": "#if !defined(CODE)\n#define CODE(n) (n)\n@#endif\n",
    "LIMIT": "",
}
# Each declares @ again, at the start of a namespace or a class.
_HIDING = [
    "static constexpr int @ = 33;",
    "static constexpr int @_first = 1, @ = 34;",
    "static constexpr decltype(1) @{35};",
    "enum { @ = sizeof(char[36]) };",
]
_HIDING_IN_NAMESPACE = [
    "constexpr int @(37);",
    "namespace @_home { enum { @ = 38 }; } using @_home::@;",
    "namespace @_home { enum { @ = 39 }; } using namespace @_home;",
    "#ifdef FAST\nconstexpr int @ = 40;\n#endif",
]
# Each @ becomes a new name.
_NOISE = [
    "/* enum @ { X }; } */",
    "// enum @ { \\\n X }; {",
    'static const char *const @ = "enum E { \\" }; // private:";',
    "static const char @[] = {'{', '\\'', '\"'};",
    "static inline int @(void) { enum Local { X, Y }; if (X) { return '}'; } return Y; }",
    "static inline int @(int x) {\n#ifdef FAST\nif (x) {\n#else\nif (!x) {\n#endif\n} return x; }",
    "int @(int a,\n#ifdef SAFE\nint b);\n#else\nlong b);\n#endif",
    "#define @ enum Unused { X }",
    "#if 0\nit's no code {\n#endif",
    "typedef int (*@)(struct Tag *, int);",
    "enum { @ = 3 };",
]
_CPP_NOISE = [
    'static const char *const @ = R"x(")\nenum E { X };\n#if A\n)x";',
    "static const auto @ = [](int) { enum class Local { X }; return 1'000; };",
    "template <class T, int N = (1 > 2)> T @(T t) { enum Local { X }; return t; }",
    "inline auto @() noexcept -> struct Tag * { enum Local { X }; return nullptr; }",
    "enum class @ : int;",
]
_CLASS_NOISE = [
    "int @ : 3;",
    "int @{1};",
    "int @() const { enum Local { X }; return X ? 1 : 2; }",
    "friend struct @;",
    "template <class T> struct @;",
    "struct { int x; } @;",
    "// public:",
]


class RandomHeaders:
    """`files` has the texts, and `headers` the names of those to scan."""

    def __init__(self, seed, count, cpp):
        self.random, self.cpp, self.counter = random.Random(seed), cpp, itertools.count()
        self.files = {"common.h": _COMMON, "system/system.h": _SYSTEM}
        self.files["unrelated.h"] = "#define LIMIT 12\n"
        self.headers = []
        self.reachable = set()  # The path of each enum that outside code can name.
        self.labels = {}  # Of the enumerators that have a comment.
        for _ in range(count):
            self._header()

    def _name(self, stem):
        return f"{stem}{next(self.counter)}"

    def _pick(self, *choices):
        return self.random.choice(choices)

    def _chance(self, probability):
        return self.random.random() < probability

    def _file(self, text, suffix=".h"):
        self.files[name := self._name("file") + suffix] = text
        return name

    def _header(self):
        self.constants = []  # Small ones, that exist in every configuration.
        body = '#include "common.h"\n' + self._several(self._constant, 0, 3)
        self.outer = self._name("Outer")
        if self.cpp:
            body += f"constexpr int {self.outer} = 6;\n"
            self.constants.append(self.outer)
        if self._chance(0.2):
            self.constants.append(use := self._pick(*_DEFAULTS))
            more = self._pick("", f"#define {self._name('STEP')} 1\n", "int declared(void);\n")
            body += _DEFAULTS[use].replace("@", more)
        body += self._declarations((), True, 0)
        guard = self._name("GUARD")
        guarded = f"#ifndef {guard}\n#define {guard}\n{body}#endif /* {guard} */\n"
        self.headers.append(self._file(self._pick(guarded, f"#pragma once\n{body}")))

    def _several(self, make, least, most):
        return "".join(make() + "\n" for _ in range(self.random.randint(least, most)))

    def _conditional(self, make):
        def branch(line):
            known = list(self.constants)
            text = f"{line}\n{make()}\n"
            self.constants = known
            return text

        lines = [self._pick(*_IFS), *[self._pick(*_ELIFS)] * self._chance(0.2)]
        return "".join(map(branch, lines + ["#else"] * self._chance(0.5))) + "#endif"

    def _constant(self):
        name, one, other = self._name("K"), self._small(), self._small()
        define, redefine = f"#define {name} {one}\n", f"#undef {name}\n#define {name} {other}\n"
        forms = [define, define + redefine, f"enum {{ {name} = {one} }};\n"]
        forms += [f"{self._pick(*_IFS)}\n{define}#else\n{redefine}#endif\n"]
        forms += [f"{define}{self._pick(*_IFS)}\n{redefine}#endif\n"]
        forms += [f'{define}#include "{self._file(redefine)}"\n']
        if self.cpp:
            forms += [f"constexpr {self._pick(*_TYPES)} {name} = {one};\n"]
            forms += [f"static const auto {name}{{{one}}};\n"]
        text = self._pick(*forms)
        self.constants.append(name)
        return self._pick(text, f'#include "{self._file(text)}"')

    def _hiding(self, forms):
        return self._pick(*forms).replace("@", self.outer) + "\n" if self._chance(0.5) else ""

    def _expression(self, depth):
        if depth == 0 or self._chance(0.3):
            if self.constants and self._chance(0.5):
                return self._pick(*self.constants)
            return "sizeof(int)" if self._chance(0.02) else self._pick(*_LITERALS)
        left, right = self._expression(depth - 1), self._expression(depth - 1)
        return self._pick(
            f"({left} {self._pick(*_OPERATORS)} {right})",
            f"({left} {self._pick(*_OPERATORS)} {right} {self._pick('+', '|', '>')} 1)",
            f"({left} {self._pick('/', '%', '>>')} 3)",
            f"({self._pick('-', '~', '!')}{left})",
            f"(({self._pick(*_TYPES[:3], 'int8_t', *_UNKNOWN_TYPES)}){left})",
            f"({left} ? {right} : -2)",
            f"BIT({left} & 3)",
        )

    def _small(self):
        return f"({self._expression(2)} & 63)"

    def _declarations(self, scope, is_public, depth):
        return self._several(lambda: self._declaration(scope, is_public, depth), 1, 3)

    def _declaration(self, scope, is_public, depth):
        kind = self._pick("enum", "enum", "noise", "if", "block", "class") if depth < 3 else "enum"
        if kind == "noise":
            return self._pick(*_NOISE, *_CPP_NOISE * self.cpp).replace("@", self._name("noise"))
        if kind == "if":
            return self._conditional(lambda: self._declarations(scope, is_public, depth + 1))
        if kind == "class":
            return self._class(scope, is_public, depth)
        if kind == "block":
            return self._block(scope, depth)
        return self._enum(scope, is_public)

    def _block(self, scope, depth):
        name = self._name("space")
        linkage = '#ifdef __cplusplus\nextern "C" {\n#endif', "#ifdef __cplusplus\n}\n#endif"
        forms = [(*linkage, ()), ("BEGIN_C", "END_C", ())]
        if self.cpp:
            forms += [(f"namespace {name} {{", "}", (name,)), (f"OPEN({name})", "CLOSE", (name,))]
            forms += [(f"namespace {name}::inner\n{{", "} // namespace", (name, "inner"))]
            forms += [(f"inline namespace {name} {{", "}", ())]
        opening, closing, own = self._pick(*forms)
        known = list(self.constants)
        body = self._hiding([*_HIDING, *_HIDING_IN_NAMESPACE]) if own else ""
        body += self._declarations(scope + own, True, depth + 1)
        self.constants = known
        if self.cpp and not own:
            body = f'extern "C++" {{\n{body}}}\n'  # A template cannot have C linkage.
        return f"{opening}\n{body}{closing}"

    def _class(self, scope, is_public, depth):
        name = self._name("Class")
        if not self.cpp:
            return f"struct {name} {{ int x;\n{self._enum(scope, True, ' field')}\n}};"
        keyword, known, lines = self._pick("struct", "class"), list(self.constants), []
        is_template, is_open = self._chance(0.15), keyword == "struct"
        lines.append(self._hiding(_HIDING))
        for _ in range(self.random.randint(1, 4)):
            if self._chance(0.6):
                lines.append(self._pick("public:", "public :", "SHOW", "private:", "HIDE"))
                is_open = lines[-1][0] in "S" or lines[-1].startswith("public")
            lines.append(self._pick(*_CLASS_NOISE).replace("@", self._name("noise")))
            inside = (*scope, name), is_public and is_open and not is_template
            is_nested = depth < 3 and self._chance(0.2)
            lines.append(self._class(*inside, depth + 1) if is_nested else self._enum(*inside))
        self.constants = known
        head = f"{keyword} {self._pick('', 'API ', 'alignas(8) ')}{name}{self._pick('', ' final')}"
        return f"template <class T{name} = int> " * is_template + "\n".join(
            [head + " {", *lines, "};"]
        )

    def _enum(self, scope, is_public, declarator=""):
        name = self._name("Enum")
        if is_public:
            self.reachable.add((*scope, name))
        if self._chance(0.05):
            return f"DECLARE({name}, {self._name('M')} = 2, {self._name('M')}){declarator};"
        fixed = self._pick(*_TYPES, *_UNKNOWN_TYPES) if self.cpp and self._chance(0.4) else None
        base = f" : {fixed}" if fixed else ""
        forms = [f"enum {name}{base} {{@}}{declarator};"]
        if not declarator:
            forms += [f"typedef enum{base} {{@}} {name};"]
            forms += [f"typedef enum {name}_tag{base}\n{{@}} {name}, *{name}_pointer;"]
        if self.cpp:
            forms += [f"using {name} = enum {name}_tag{base} {{@}};"]
            forms += [f"enum class {name}{base} {{@}};", f"enum struct API {name}{base} {{@}};"]
        form = self._pick(*forms)
        is_scoped = form.startswith(("enum class", "enum struct"))
        fixed = fixed or ("int" if is_scoped else None)

        def definition():
            known = list(self.constants)
            first = self._member(fixed, 2) + "\n"
            rest = self._several(lambda: self._member(fixed, 0), 0, 6)
            self.constants = known if is_scoped else self.constants
            return form.replace("@", f"\n{first}{rest}")

        return self._conditional(definition) if self._chance(0.1) else definition()

    def _member(self, fixed, depth):
        name, other, roll = self._name("M"), self._name("M"), self.random.random()
        if roll < 0.12 and depth < 2:
            return self._conditional(lambda: self._member(fixed, depth + 1))
        if roll < 0.16:
            one, two = self._pick("", " = 3", " = 9"), self._pick("", " = 3")
            return f"{self._pick(*_IFS)}\n{name}{one},\n#else\n{other},\n{name}{two},\n#endif"
        if roll < 0.26:
            return self._list(name, other)
        if roll < 0.36:
            wide = self._pick(*_WIDE, self._expression(2), self._expression(2))
            return f"{name} = {f'({fixed})({wide})' if fixed else wide}, {other} = 20,"
        value = self._pick("", "", "", f" = {self._small()}", f" = {self.random.randrange(60)}")
        if self.constants and self._chance(0.1):
            value = f" = {self._pick(*self.constants)}"
        self.constants.append(name)
        attribute = self._pick(" OLD", *[" [[deprecated]]"] * self.cpp, *[""] * 10)
        return self._commented(name, f"{name}{attribute}{value},")

    def _commented(self, name, line):
        if self._chance(0.5):
            return line
        label = self.labels[name] = self._pick("a, b }", 'the "end"', "it's", "é #if") + f" {name}"
        return self._pick(
            *[f"{line} // {label}", f"{line} /**< {label} */", f"{line[:-1]} /* {label} */,"],
            *[f"/// {label}\n{line}", f"/**\n * {label}\n */\n{line}"],
        )

    def _list(self, name, other):
        """Two members that a macro or another file brings."""
        macro, row = self._name("LIST"), self._pick("PLAIN", "NUMBERED")
        rows = f"ROW({name}, 30)", f"ROW({other}, 32)"
        kind = self._pick("plain", "x", "file", "joined", "varying", "shadowed")
        if kind == "file":
            text = f"{rows[0]}\n{self._pick(*_IFS)}\n{rows[1]}\n#endif\n#undef ROW\n"
            return f'#define ROW(a, b) {row}(a, b)\n#include "{self._file(text, ".def")}"'
        if kind == "joined":
            return f"JOIN(M, {name[1:]}), JOIN({other}, _x),"
        if kind == "varying" and self._chance(0.2):
            choice = f"#define {macro} {name}, {other}\n#else\n#define {macro} {name}"
            return f"#ifdef FAST\n{choice}\n#endif\n{macro},"
        if kind == "shadowed" and self._chance(0.2):
            return f"#if LEVEL > 5\n#define {name}\n#endif\n{name},"
        if kind == "x":
            return f"#define {macro}(ROW) {rows[0]} /* , */ \\\n  {rows[1]}\n{macro}({row})"
        return f"#define {macro} {name}, {other}\n{macro},"
