#include <cstdio>
#include <cstring>

#include "../include/codec.hpp"

struct Option {
  const char* name;
  Codec codec;
};

const Option options[] = {
    // enumsmith: generate Codec {row: '{ {{ label | c_string }}, Codec::{{ word }} },'}
    {"raw",     Codec::Raw},
    {"deflate", Codec::Deflate},
    {"zstd",    Codec::Zstd},  // Needs version 2 of the file format.
    // enumsmith: end
};

// Each new codec needs a decision here, so this list is only checked.
int default_level(Codec codec, bool is_archive) {
  // enumsmith: check Codec {except: Raw}
  if (codec == Codec::Deflate) return 6;
  if (codec == Codec::Zstd) return is_archive ? 19 : 3;
  // enumsmith: end
  return 0;
}

int main(int argc, char** argv) {
  for (const Option& option : options) {
    if (argc == 2 && std::strcmp(argv[1], option.name) == 0) {
      std::printf("%d %d\n", static_cast<int>(option.codec), default_level(option.codec, false));
      return 0;
    }
  }
  return 1;
}
