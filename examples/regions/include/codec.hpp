#pragma once

enum class Codec {
  Raw,
  Deflate,
  Zstd,
};
