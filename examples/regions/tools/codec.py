"""The codecs, for scripts that read the files."""

import enum


class Codec(enum.IntEnum):
    # enumsmith: generate Codec {row: '{{ word | upper }} = {{ value }}'}
    RAW = 0
    DEFLATE = 1
    ZSTD = 2
    # enumsmith: end


SUFFIXES = {
    # enumsmith: check Codec
    Codec.RAW: "",
    Codec.DEFLATE: ".gz",
    Codec.ZSTD: ".zst",
    # enumsmith: end
}
