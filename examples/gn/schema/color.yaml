version: 1
language: c
enums:
  color_t:
    prefix: COLOR_
    values:
      - RED: red
      - GREEN: green
outputs:
  color.c:
    header: color.h
    emit: [enum, to_string, from_string]
