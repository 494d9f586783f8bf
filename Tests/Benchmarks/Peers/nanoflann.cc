// Finds the ten nearest points with nanoflann, stored in the tree's own order. Usage: nanoflann POINTS CENTRES ANSWERS
// Inputs are unit vectors as raw doubles. Prints "index SECONDS" and "nearest SECONDS-PER-QUERY".
#include <nanoflann.hpp>

#include <iostream>
#include <memory>
#include <numeric>

#include "files.h"
#include "timing.h"

struct Cloud {
  std::vector<Vector> points;

  size_t kdtree_get_point_count() const { return points.size(); }
  double kdtree_get_pt(size_t index, size_t axis) const { return points[index][axis]; }
  template <class Box>
  bool kdtree_get_bbox(Box&) const { return false; }
};

using Tree = nanoflann::KDTreeSingleIndexAdaptor<nanoflann::L2_Simple_Adaptor<double, Cloud>, Cloud, 3, uint32_t>;

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  Cloud cloud{readAll<Vector>(argv[1])};
  auto centres = readAll<Vector>(argv[2]);
  std::vector<std::unique_ptr<Tree>> built;  // Kept, so that freeing one is not timed.
  std::cout << "index " << medianSeconds([&] { built.push_back(std::make_unique<Tree>(3, cloud)); }) << "\n";

  Tree& tree = *built[0];
  std::vector<uint32_t> rows = tree.vAcc;
  std::vector<Vector> ordered;
  for (uint32_t row : rows) ordered.push_back(cloud.points[row]);
  cloud.points = ordered;
  std::iota(tree.vAcc.begin(), tree.vAcc.end(), 0);

  std::vector<std::array<uint32_t, 10>> answers(centres.size());
  double distances[10];
  double seconds = medianSeconds([&] {
    for (size_t i = 0; i < answers.size(); i++) {
      tree.knnSearch(centres[i].data(), 10, answers[i].data(), distances);
      for (uint32_t& place : answers[i]) place = rows[place];
    }
  });
  std::cout << "nearest " << seconds / answers.size() << "\n";
  writeAll(answers, argv[3]);
}
