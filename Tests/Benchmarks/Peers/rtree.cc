// Boost.Geometry's packed R-tree, on unit vectors as raw doubles. Prints lines of "NAME SECONDS".
// Usage: rtree circle POINTS CENTRES CHORD ANSWERS | rtree standing FENCES CHANGES ANSWERS
#include <boost/geometry.hpp>
#include <boost/geometry/index/rtree.hpp>
#include <boost/iterator/function_output_iterator.hpp>

#include <iostream>
#include <memory>
#include <string>

#include "files.h"
#include "timing.h"

namespace geometry = boost::geometry;
using Point = geometry::model::point<double, 3, geometry::cs::cartesian>;
using Box = geometry::model::box<Point>;
template <class Shape>
using Tree = geometry::index::rtree<std::pair<Shape, uint32_t>, geometry::index::quadratic<16>>;

static Point point(const Vector& v, double shift = 0) { return Point(v[0] + shift, v[1] + shift, v[2] + shift); }
static Box around(const Vector& centre, double chord) { return Box(point(centre, -chord), point(centre, chord)); }

static void circles(const std::vector<Vector>& points, const std::vector<Vector>& centres, double chord,
                    const char* path) {
  std::vector<std::pair<Point, uint32_t>> values;
  for (const Vector& v : points) values.emplace_back(point(v), values.size());
  std::vector<std::unique_ptr<Tree<Point>>> built;  // Kept, so that freeing one is not timed.
  std::cout << "index " << medianSeconds([&] { built.push_back(std::make_unique<Tree<Point>>(values)); }) << "\n";

  std::vector<uint32_t> rows;
  auto search = [&](const Vector& centre, bool sorts) {
    rows.clear();
    built[0]->query(geometry::index::intersects(around(centre, chord)),
                    boost::make_function_output_iterator([&](const auto& value) {
                      if (geometry::comparable_distance(value.first, point(centre)) <= chord * chord) {
                        rows.push_back(value.second);
                      }
                    }));
    if (sorts) std::sort(rows.begin(), rows.end());
  };
  for (bool sorts : {true, false}) {
    double seconds = medianSeconds([&] {
      for (const Vector& centre : centres) search(centre, sorts);
    });
    std::cout << (sorts ? "circle " : "circle.unsorted ") << seconds / centres.size() << "\n";
  }
  Answers answers;
  for (const Vector& centre : centres) {
    search(centre, true);
    answers.push_back(rows);
  }
  writeAll(answers, path);
}

struct Place {
  Vector at;
  double stars, category;
};

// A circle, a least number of stars, and a category.
struct Fence {
  Place least;
  double chord;
};

// Each answer has 3 × the fence's number, plus 1 for an update and 2 for a leave.
static void standing(const std::vector<Fence>& fences, const std::vector<std::array<Place, 2>>& changes,
                     const char* path) {
  std::vector<std::pair<Box, uint32_t>> values;
  for (const Fence& fence : fences) values.emplace_back(around(fence.least.at, fence.chord), values.size());
  Tree<Box> tree(values);

  std::vector<uint32_t> before, after, outcomes;
  auto match = [&](const Place& place, std::vector<uint32_t>& found) {
    found.clear();
    tree.query(geometry::index::intersects(point(place.at)),
               boost::make_function_output_iterator([&](const auto& value) {
                 const auto& [least, chord] = fences[value.second];
                 if (place.stars >= least.stars && place.category == least.category &&
                     geometry::comparable_distance(point(place.at), point(least.at)) <= chord * chord) {
                   found.push_back(value.second);
                 }
               }));
  };
  auto change = [&](const std::array<Place, 2>& places) {
    match(places[0], before);
    match(places[1], after);
    outcomes.clear();
    for (uint32_t key : after) outcomes.push_back(3 * key + std::count(before.begin(), before.end(), key));
    for (uint32_t key : before) {
      if (!std::count(after.begin(), after.end(), key)) outcomes.push_back(3 * key + 2);
    }
  };
  double seconds = medianSeconds([&] {
    for (const auto& places : changes) change(places);
  });
  std::cout << "change " << seconds / changes.size() << "\n";
  Answers answers;
  for (const auto& places : changes) {
    change(places);
    std::sort(outcomes.begin(), outcomes.end());
    answers.push_back(outcomes);
  }
  writeAll(answers, path);
}

int main(int argc, char** argv) {
  if (argc == 6 && std::string(argv[1]) == "circle") {
    circles(readAll<Vector>(argv[2]), readAll<Vector>(argv[3]), std::stod(argv[4]), argv[5]);
  } else if (argc == 5 && std::string(argv[1]) == "standing") {
    standing(readAll<Fence>(argv[2]), readAll<std::array<Place, 2>>(argv[3]), argv[4]);
  } else {
    return 2;
  }
}
