# Flags, in a C++17 header.
version: 1
namespace: files
output_dir: ../generated
enums:
  Permission:
    doc: What may be done with a file.
    flags: true
    underlying: uint8_t
    labels: lowercase
    values:
      - None: {value: 0}
      - Read
      - Write
      - Execute: {accept: exec, doc: "For a folder: may be entered."}
      - ReadWrite: {value: [Read, Write], label: rw}
outputs:
  permissions.hpp:
    emit: [enum, to_string, from_string, ostream]
