# Its output is committed. After an edit, run: enumsmith generate schema/status.yaml
version: 1
language: c
enums:
  status_t:
    prefix: STATUS_
    values: [OK, FAILED]
outputs:
  status.h:
    emit: enum
