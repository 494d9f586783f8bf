#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

// The median time of three rounds of `work`.
template <class Work>
static double medianSeconds(Work work) {
  std::vector<double> times;
  for (int round = 0; round < 3; round++) {
    auto start = std::chrono::steady_clock::now();
    work();
    times.push_back(std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  return times[1];
}
