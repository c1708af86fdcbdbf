# A C header and source pair.
version: 1
language: c
output_dir: ../generated
enums:
  log_level_t:
    doc: How much a message matters.
    prefix: LOG_LEVEL_
    labels: lowercase
    values:
      - TRACE: {if: "!defined(NDEBUG)"}
      - DEBUG
      - INFO
      - WARNING: {accept: warn}
      - ERROR
      - FATAL
      - COUNT: {sentinel: true}
outputs:
  log_level.c:
    header: log_level.h
    emit:
      - enum
      - to_string
      - from_string: {ignore_case: true}
      - values
      - x_macro
