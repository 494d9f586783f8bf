#pragma once

#include <array>
#include <cstdint>
#include <fstream>
#include <vector>

using Vector = std::array<double, 3>;
using Answers = std::vector<std::vector<uint32_t>>;

// The raw values of a file.
template <class Value>
static std::vector<Value> readAll(const char* path) {
  std::vector<Value> values;
  std::ifstream file(path, std::ios::binary);
  for (Value value; file.read(reinterpret_cast<char*>(&value), sizeof value);) values.push_back(value);
  return values;
}

// Writes a line of numbers for each answer.
template <class Lists>
static void writeAll(const Lists& answers, const char* path) {
  std::ofstream file(path);
  for (const auto& numbers : answers) {
    for (uint32_t number : numbers) file << number << " ";
    file << "\n";
  }
}
