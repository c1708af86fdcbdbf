version: 1
language: c++11
output_dir: ../src
optimize: review
scan:
  paths: ../include/valve.hpp
  only: plant::Valve
enums:
  Valve:
    labels: required
    columns:
      litres: {type: int, partial: true}
    members:
      Shut: closed
      # As the plate on the panel has it.
      Ajar: {label: 1/4 turn, litres: 2}
      WideOpen: {unlabelled: true, litres: 40}
      Stuck: {unlabelled: true}
outputs:
  panel_tables.inc:
    emit:
      - to_string:
          signature: inline const char* caption(Valve valve)
          input: valve
          wrap: IN_FLASH($text)
          default_case: true
          unknown: {text: '?'}
      - getter:
          column: litres
          signature: inline int litres(Valve valve)
          input: valve
          default_case: true
          unknown: {cell: 0}
      - from_string:
          signature: inline Valve valve_of(const char* text)
          unknown: {member: WideOpen}
