// The keys that a benchmark asks for, and near misses of them.
#pragma once

#include <iostream>
#include <map>
#include <random>
#include <string>
#include <vector>

constexpr int NOT_FOUND = -999;

using Keys = std::vector<std::pair<std::string, int>>;

// From "number key" lines.
Keys read_keys() {
  std::map<std::string, int> numbers;
  std::string key;
  for (int number; std::cin >> number && std::getline(std::cin.ignore(), key);) numbers[key] = number;
  return {numbers.begin(), numbers.end()};
}

// Keys with one letter changed.
std::vector<std::string> make_typos(const Keys& keys, std::mt19937& random) {
  const std::map<std::string, int> numbers(keys.begin(), keys.end());
  std::vector<std::string> typos;
  while (typos.size() < 1024) {
    std::string typo = keys[random() % keys.size()].first;
    char& letter = typo[random() % typo.size()];
    letter = static_cast<char>((letter >= 'a' ? 'a' : 'A') + random() % 26);
    if (!numbers.count(typo)) typos.push_back(typo);
  }
  return typos;
}
