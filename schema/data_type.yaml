# Columns: a size, two predicates, a description, and a map to another enum.
version: 1
namespace: tensor
output_dir: ../generated
enums:
  Register:
    values: [Integer, Vector]
  DataType:
    labels: lowercase
    columns:
      size_bits: {type: uint8_t, doc: The width of one element.}
      is_real: {type: bool, true_for: [F16, F32, F64]}
      is_signed: {type: bool, true_for: [I8, I32, F16, F32, F64], false_for: [U8, U32]}
      description: text
      held_in: {type: Register, default: Integer}
    row: [size_bits, description]
    values:
      - I8: [8, signed byte]
      - U8: [8, unsigned byte]
      - I32: [32, signed word]
      - U32: [32, unsigned word]
      - F16: {cells: [16, half precision], held_in: Vector}
      - F32: {cells: [32, single precision], held_in: Vector}
      - F64: {cells: [64, double precision], held_in: Vector}
outputs:
  data_type.hpp:
    emit: [enum, to_string: {for: DataType}, getter]
