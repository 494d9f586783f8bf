// Runs the point queries on S2. Usage: s2 POSITIONS WORK QUERIES ANSWERS [WORK QUERIES ANSWERS]...
// Inputs are raw doubles, longitude first. Prints "index SECONDS", then "WORK SECONDS-PER-QUERY" for each.
#include <s2/s2closest_point_query.h>
#include <s2/s2latlng.h>
#include <s2/s2loop.h>
#include <s2/s2point_index.h>
#include <s2/s2region_coverer.h>

#include <fstream>
#include <iostream>
#include <memory>

#include "timing.h"

using Index = S2PointIndex<int>;
using Ids = std::vector<int>;

static std::vector<S2LatLng> readPositions(const char* path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<S2LatLng> positions;
  for (double pair[2]; file.read(reinterpret_cast<char*>(pair), sizeof pair);) {
    positions.push_back(S2LatLng::FromDegrees(pair[1], pair[0]));
  }
  return positions;
}

static Ids inside(const Index& index, const S2LatLng* ring, size_t count) {
  std::vector<S2Point> vertices;
  for (size_t i = 0; i < count; i++) vertices.push_back(ring[i].ToPoint());
  S2Loop loop(vertices, S2Debug::DISABLE);
  Ids ids;
  Index::Iterator entry(&index);
  for (S2CellId cell : S2RegionCoverer().GetCovering(loop)) {
    for (entry.Seek(cell.range_min()); !entry.done() && entry.id() <= cell.range_max(); entry.Next()) {
      if (loop.Contains(entry.point())) ids.push_back(entry.data());
    }
  }
  return ids;
}

int main(int argc, char** argv) {
  auto positions = readPositions(argv[1]);
  std::vector<std::unique_ptr<Index>> built;  // Kept, so that freeing one is not timed.
  std::cout << "index " << medianSeconds([&] {
    built.push_back(std::make_unique<Index>());
    for (size_t row = 0; row < positions.size(); row++) built.back()->Add(positions[row].ToPoint(), row);
  }) << "\n";
  const Index& index = *built[0];

  for (int argument = 2; argument + 2 < argc; argument += 3) {
    std::string work = argv[argument];
    auto input = readPositions(argv[argument + 1]);
    size_t stride = work == "large" ? input.size() : work == "polygon" ? 64 : 1;
    S2ClosestPointQuery<int> query(&index);
    if (work == "nearest") query.mutable_options()->set_max_results(10);
    if (work == "circle") query.mutable_options()->set_inclusive_max_distance(S1Angle::Radians(7000.0 / 6371000));
    std::vector<Ids> answers(input.size() / stride);
    std::vector<S2ClosestPointQuery<int>::Result> results;
    double seconds = medianSeconds([&] {
      for (size_t i = 0; i < answers.size(); i++) {
        if (stride > 1) {
          answers[i] = inside(index, &input[i * stride], stride);
          continue;
        }
        S2ClosestPointQuery<int>::PointTarget target(input[i].ToPoint());
        query.FindClosestPoints(&target, &results);
        answers[i].clear();
        for (const auto& result : results) answers[i].push_back(result.data());
      }
    });
    std::cout << work << " " << seconds / answers.size() << "\n";
    std::ofstream file(argv[argument + 2]);
    for (const Ids& ids : answers) {
      for (int id : ids) file << id << " ";
      file << "\n";
    }
  }
}
