# The keys that the other schemas here leave out.
version: 1
language: c++14
output_dir: ../generated
format: false
enums:
  Pump::State:
    namespace: plant
    kind: enum
    external: ../pump.hpp
    exhaustive: true
    prefix: k
    labels: kebab-case
    allow_macros: [ERROR]
    values:
      - Idle: {value: -1}
      - WarmingUp: {value: 0x10, accept: [warm, hot]}
      - Error: {identifier: ERROR, value: 1 << 5}
outputs:
  options.cpp:
    header: options.hpp
    include_guard: OPTIONS_HPP
    preamble: "// SPDX-License-Identifier: MIT"
    includes: <cstdio>
    emit:
      - to_string:
          name: ${name}_text
          doc: The name of a $type.
          if: "!defined(QUIET)"
          otherwise: quiet
          strategy: table
          unknown: {text: "?"}
      - to_string:
          signature: const char* describe(const $type* state)
          input: "*state"
          prologue: if (!state) return "nothing";
          default_case: true
          unknown: throw
      - from_string:
          signature: int read_state(const char* text, unsigned length, $type* out)
          size: length
          match: [identifier, label]
          strategy: strcmp
          found: "*out = $value; return 0;"
          unknown: {code: return -1;}
