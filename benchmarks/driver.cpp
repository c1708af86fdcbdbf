// Checks each candidate, then times it. Reads "number key" lines; prints "name work nanoseconds".
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <vector>

#include "keys.hpp"
#include "timing.hpp"

#define PARSERS(X) X(parse_ours) X(parse_ours_c) X(parse_gperf) X(parse_re2c) X(parse_map) X(parse_strcmp) \
  X(parse_hash) X(parse_review)
#define PRINTERS(X) X(print_ours) X(print_ours_c) X(print_review) X(print_switch)
#define DECLARE_PARSER(name) extern "C" int name(const char*, size_t);
#define DECLARE_PRINTER(name) extern "C" const char* name(int);
PARSERS(DECLARE_PARSER)
PRINTERS(DECLARE_PRINTER)

struct Query {
  const char* text;
  unsigned size;
  int value;
};
using Queries = std::vector<Query>;

void require(bool holds, const char* name, const Query& query) {
  if (!holds) {
    std::fprintf(stderr, "%s is wrong for %s\n", name, query.text);
    std::exit(1);
  }
}

int main() {
  const Keys keys = read_keys();
  std::mt19937 random(1);
  const std::vector<std::string> typos = make_typos(keys, random);
  Queries hits, misses;
  while (hits.size() < QUERIES) {
    const auto& [text, value] = keys[random() % keys.size()];
    hits.push_back({text.c_str(), unsigned(text.size()), value});
    const std::string& typo = typos[random() % typos.size()];
    misses.push_back({typo.c_str(), unsigned(typo.size()), NOT_FOUND});
  }

#define CHECK_PARSER(name) require(name(q.text, q.size) == q.value, #name, q);
#define CHECK_PRINTER(name) require(std::string(name(q.value)) == q.text, #name, q);
  for (const Query& q : hits) { PARSERS(CHECK_PARSER) PRINTERS(CHECK_PRINTER) }
  for (const Query& q : misses) { PARSERS(CHECK_PARSER) }

  // The candidates take turns, so that a busy moment on the machine favours none of them.
#define TIME_PARSER(name)                                                                    \
  if (round < 3 || std::string(#name) != "parse_strcmp") {                                   \
    measure(#name " hit", hits, [](const Query& q) { return name(q.text, q.size); });        \
    measure(#name " miss", misses, [](const Query& q) { return name(q.text, q.size); });     \
  }
#define TIME_PRINTER(name) measure(#name " hit", hits, [](const Query& q) { return *name(q.value); });
  for (int round = 0; round < ROUNDS; ++round) { PARSERS(TIME_PARSER) PRINTERS(TIME_PRINTER) }
  report();
}
