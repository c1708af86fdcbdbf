# A scanned C enum, whose keys stand in its header.
version: 1
language: c
scan: ../include/level.h
output_dir: ../generated
outputs:
  log_level.c:
    header: log_level.h
    emit: [to_string, from_string]
