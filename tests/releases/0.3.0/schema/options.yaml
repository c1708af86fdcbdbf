# A scanned C++ enum, with a column and a template.
version: 1
scan: {paths: ../include, only: "plant::*"}
output_dir: ../generated
enums:
  Valve:
    labels: kebab-case
    columns: {turns: {type: int, default: 0}}
    members: {WideOpen: [3]}
outputs:
  options.cpp:
    header: options.hpp
    emit: [to_string, from_string, getter, values]
  help.hpp: {template: help.hpp.j2}
