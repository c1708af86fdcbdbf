// Keeps the least time that each named call has taken.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <map>
#include <string>

// Too many queries for a branch predictor to learn their order.
constexpr size_t QUERIES = 1 << 16;
constexpr int ROUNDS = 25;

std::map<std::string, double> best;
volatile size_t sink;

// Not inlined, so that every candidate's loop is laid out alike.
template <typename Queries, typename Call>
[[gnu::noinline, gnu::aligned(64)]] void measure(const std::string& name, const Queries& queries, Call call) {
  size_t sum = 0;
  const auto start = std::chrono::steady_clock::now();
  for (const auto& query : queries) sum += call(query);
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
  sink = sum;
  double& least = best.try_emplace(name, 1e9).first->second;
  least = std::min(least, taken.count() / queries.size());
}

void report() {
  for (const auto& [name, nanoseconds] : best) std::printf("%s %f\n", name.c_str(), nanoseconds);
}
