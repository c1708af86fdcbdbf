// Checks `ours` against `by_hand` on the numbers that it reads, then times both.
#include <iostream>
#include <random>
#include <vector>

#include "timing.hpp"

extern "C" long long ours(int);
extern "C" long long by_hand(int);

int main() {
  std::vector<int> inputs, queries;
  for (int input; std::cin >> input;) inputs.push_back(input);
  for (int input : inputs)
    if (ours(input) != by_hand(input) || ours(~input) != by_hand(~input)) return 1;
  std::mt19937 random(1);
  while (queries.size() < QUERIES) queries.push_back(inputs[random() % inputs.size()]);
  for (int round = 0; round < ROUNDS; ++round) {
    measure("ours", queries, [](int query) { return ours(query); });
    measure("by_hand", queries, [](int query) { return by_hand(query); });
  }
  report();
}
