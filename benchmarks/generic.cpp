// Checks and times enum_name and enum_cast of each candidate. Reads "number key" lines.
#include <cstdio>
#include <cstdlib>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "keys.hpp"
#include "timing.hpp"

// CANDIDATES(X) comes from the command line.
#define DECLARE(who) std::string_view name_##who(int); int cast_##who(std::string_view);
CANDIDATES(DECLARE)

struct Query {
  std::string_view text;
  int value;
};

int main() {
  const Keys keys = read_keys();
  std::mt19937 random(1);
  const std::vector<std::string> typos = make_typos(keys, random);
  std::vector<Query> hits, mixed;
  while (hits.size() < QUERIES) {
    const auto& [text, value] = keys[random() % keys.size()];
    hits.push_back({text, value});
    mixed.push_back(random() % 10 ? hits.back() : Query{typos[random() % typos.size()], NOT_FOUND});
  }

#define CHECK(who)                                                          \
  for (const Query& q : hits) if (name_##who(q.value) != q.text) return 1; \
  for (const Query& q : mixed) if (cast_##who(q.text) != q.value) return 1;
  CANDIDATES(CHECK)

#define TIME(who)                                                                             \
  measure("name " #who, hits, [](const Query& q) { return name_##who(q.value).size(); }); \
  measure("cast " #who, mixed, [](const Query& q) { return cast_##who(q.text); });
  for (int round = 0; round < ROUNDS; ++round) { CANDIDATES(TIME) }
  report();
}
