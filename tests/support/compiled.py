"""Generates enums with their whole API, compiles them, and lets a test call the functions."""

import json
import subprocess

from support.tools import WARNINGS, compiler, need_sanitizers, run

DRIVER = r"""
INCLUDES
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef __cplusplus
#include <sstream>
#include <string>
#define PARSE(stem, text, size, out) from_string(text, size, out)
#define VALID(stem, value) is_valid(value)
#define PLAIN(stem, value) show(to_string(value))
#define FLAGS(stem, value) show(to_string(value).c_str())
#define STREAM(value) { std::ostringstream os_; os_ << value; show(os_.str().c_str()); }
#else
#define PARSE(stem, text, size, out) stem##_from_string(text, size, &out)
#define VALID(stem, value) stem##_is_valid(value)
#define PLAIN(stem, value) show(stem##_to_string(value))
#define FLAGS(stem, value) { \
  const size_t length_ = stem##_to_string(value, NULL, 0); \
  char* exact_ = (char*)malloc(length_ + 1); \
  if (stem##_to_string(value, exact_, length_ + 1) != length_) abort(); \
  show(exact_); \
  free(exact_); }
#define STREAM(value) abort();
#endif

static void show(const char* text_) {
  for (; *text_; ++text_) printf("%02x", (unsigned char)*text_);
}

#define SERVE(Type, stem, PRINT) { \
  Type value_ = (Type)number_; \
  if (call_ == 'p') { PRINT(stem, value_); } \
  if (call_ == 'o') STREAM(value_) \
  if (call_ == 'v') printf("%d", VALID(stem, value_)); \
  if (call_ == 'l') \
    for (size_t i_ = 0; i_ < stem##_values_count; ++i_) \
      printf("%llu ", (unsigned long long)stem##_values[i_]); \
  if (call_ == 's') { \
    const int parsed_ = PARSE(stem, text_, size_, value_); \
    printf("%d %llu", parsed_, (unsigned long long)value_); } \
  break; }

int main(void) {
  int which_;
  char call_;
  unsigned long long number_;
  size_t size_;
  while (scanf("%d %c %llu %zu", &which_, &call_, &number_, &size_) == 4) {
    /* Of the exact size and with no NUL, so that a read past the text is caught. */
    char* text_ = size_ ? (char*)malloc(size_) : NULL;
    for (size_t at_ = 0; at_ < size_; ++at_) {
      unsigned byte_;
      if (scanf("%2x", &byte_) != 1) abort();
      text_[at_] = (char)byte_;
    }
    switch (which_) { CASES }
    free(text_);
    puts("");
    fflush(stdout);
  }
  return 0;
}
"""
UNTOUCHED = 93


class Enum:
    """Numbers go in as any integer, and come back as the enum's type holds them."""

    def __init__(self, process, which, keys):
        self.process, self.which = process, which
        kind = keys.get("underlying", "unsigned" if keys.get("flags") else "int")
        self.bits = int("".join(filter(str.isdigit, kind)) or 32)
        self.signed = not (kind.startswith("u") or keys.get("flags"))

    def _call(self, call, number=0, text=b""):
        print(
            self.which,
            call,
            number % 2**64,
            len(text),
            text.hex(),
            file=self.process.stdin,
            flush=True,
        )
        answer = self.process.stdout.readline()
        assert answer.endswith("\n"), self.process.stderr.read()
        return answer.strip()

    def _number(self, digits):
        number = int(digits) % 2**self.bits
        return number - 2**self.bits if self.signed and number >> self.bits - 1 else number

    def print(self, number):
        return bytes.fromhex(self._call("p", number)).decode()

    def stream(self, number):
        return bytes.fromhex(self._call("o", number)).decode()

    def is_valid(self, number):
        return self._call("v", number) == "1"

    def values(self):
        return [self._number(digits) for digits in self._call("l").split()]

    def parse(self, text):
        data = text.encode() if isinstance(text, str) else text
        parsed, digits = self._call("s", UNTOUCHED, data).split()
        assert parsed == "1" or int(digits) == UNTOUCHED, "a failed parse changed `out`"
        return self._number(digits) if parsed == "1" else None


def write_schema(project, folder, enums, options, top, pair):
    """Generates `folder`/enums.h, and gives the source files that go with it."""
    is_c = top["language"] == "c"
    items = ["to_string", "from_string", "values", "ostream"]
    emit = ["enum"] if any("external" not in keys for keys in enums.values()) else []
    for name in enums:
        own = {**{item: {} for item in items}, **options.get(name, {})}
        if is_c:
            own.pop("ostream", None)
        emit += [{item: {"for": name, **own[item]}} for item in own]
    source = "enums.c" if is_c else "enums.cpp"
    output = {source: {"header": "enums.h", "emit": emit}} if pair else {"enums.h": {"emit": emit}}
    schema = {"version": 1, **top, "enums": enums, "outputs": output}
    text = json.dumps(schema, ensure_ascii=False).translate(_ESCAPED)
    project.generate(text.encode(), f"{folder}/enums.yaml")
    return [f"{folder}/{source}"] if pair else []


class Compiled:
    """`options` maps an enum's name to {item: options}. `toolchain` is a compiler and a runner.

    The enums are dealt out among one schema for each of `goals`, all with the same file names.
    """

    def __init__(
        self,
        project,
        enums,
        options=None,
        language="c++17",
        pair=False,
        family="gcc",
        flags=(),
        toolchain=None,
        goals=("speed",),
    ):
        is_c = language == "c"
        sources, includes = [], ""
        for turn, goal in enumerate(goals):
            own = dict(list(enums.items())[turn :: len(goals)])
            top = {"language": language, "optimize": goal}
            sources += write_schema(project, f"part{turn}", own, options or {}, top, pair)
            includes += f'#include "part{turn}/enums.h"\n'
        cases = "".join(
            f"case {which}: SERVE({name}, {name.lower()}, "
            f"{'FLAGS' if keys.get('flags') else 'PLAIN'})\n"
            for which, (name, keys) in enumerate(enums.items())
        )
        driver = DRIVER.replace("INCLUDES", includes).replace("CASES", cases)
        sources.append(project.write("main.c" if is_c else "main.cpp", driver))
        standard = "c99" if is_c else language
        if toolchain:
            command, runner = toolchain
        else:
            command = [compiler(family, standard), *need_sanitizers(compiler(family, "c99"))]
            runner = []
        run(
            [*command, f"-std={standard}", *WARNINGS, *flags, "-I.", *sources, "-o", "driver"],
            cwd=project.root,
        )
        pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
        self.process = subprocess.Popen([*runner, project.root / "driver"], text=True, **pipes)
        self.enums = {name: Enum(self.process, i, enums[name]) for i, name in enumerate(enums)}

    def __enter__(self):
        return self.enums

    def __exit__(self, *failure):
        errors = self.process.communicate()[1]
        assert any(failure) or (self.process.returncode, errors) == (0, "")


# JSON leaves these as they are, and YAML takes them only as escapes.
_ESCAPED = {code: f"\\u{code:04x}" for code in (*range(0x7F, 0xA0), 0xFEFF, 0xFFFE, 0xFFFF)}
