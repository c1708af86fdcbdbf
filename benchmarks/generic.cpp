// Checks and times enum_name and enum_cast of each candidate. Reads "number key" lines.
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <map>
#include <random>
#include <string>
#include <string_view>
#include <vector>

#include "timing.hpp"

// CANDIDATES(X) comes from the command line.
#define DECLARE(who) std::string_view name_##who(int); int cast_##who(std::string_view);
CANDIDATES(DECLARE)

constexpr int NOT_FOUND = -999;

struct Query {
  std::string_view text;
  int value;
};

int main() {
  std::map<std::string, int> numbers;
  std::string key;
  for (int number; std::cin >> number >> key;) numbers[key] = number;
  const std::vector<std::pair<std::string, int>> keys(numbers.begin(), numbers.end());

  std::mt19937 random(1);
  std::vector<std::string> typos;
  while (typos.size() < 1024) {
    std::string typo = keys[random() % keys.size()].first;
    char& letter = typo[random() % typo.size()];
    letter = static_cast<char>((letter >= 'a' ? 'a' : 'A') + random() % 26);
    if (!numbers.count(typo)) typos.push_back(typo);
  }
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
