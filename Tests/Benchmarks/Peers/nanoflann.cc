// Finds the ten nearest points with nanoflann. Usage: nanoflann POINTS CENTRES ANSWERS
// Inputs are unit vectors as raw doubles. Prints "index SECONDS" and "nearest SECONDS-PER-QUERY".
#include <nanoflann.hpp>

#include <array>
#include <fstream>
#include <iostream>
#include <memory>

#include "timing.h"

using Vector = std::array<double, 3>;

struct Cloud {
  std::vector<Vector> points;

  explicit Cloud(const char* path) {
    std::ifstream file(path, std::ios::binary);
    for (Vector point; file.read(reinterpret_cast<char*>(&point), sizeof point);) points.push_back(point);
  }

  size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(size_t index, size_t axis) const { return points[index][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box&) const { return false; }
};

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 3, uint32_t>;

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  Cloud cloud(argv[1]), centres(argv[2]);
  std::vector<std::unique_ptr<Tree>> built;  // Kept, so that freeing one is not timed.
  std::cout << "index " << medianSeconds([&] { built.push_back(std::make_unique<Tree>(3, cloud)); }) << "\n";

  std::vector<std::array<uint32_t, 10>> answers(centres.points.size());
  double distances[10];
  double seconds = medianSeconds([&] {
    for (size_t i = 0; i < answers.size(); i++) {
      built[0]->knnSearch(centres.points[i].data(), 10, answers[i].data(), distances);
    }
  });
  std::cout << "nearest " << seconds / answers.size() << "\n";
  std::ofstream file(argv[3]);
  for (const auto& rows : answers) {
    for (uint32_t row : rows) file << row << " ";
    file << "\n";
  }
}
