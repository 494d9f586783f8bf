// Prints the _id of each line that has four stars or more and lies in a circle, with simdjson's On-Demand.
// Usage: simdjson FILE LONGITUDE LATITUDE RADIANS
#include <simdjson.h>

#include <cmath>
#include <iostream>
#include <string>

int main(int argc, char** argv) {
  if (argc != 5) return 2;
  const double degree = M_PI / 180;
  const double east = std::stod(argv[2]) * degree, north = std::stod(argv[3]) * degree, radius = std::stod(argv[4]);
  simdjson::padded_string text = simdjson::padded_string::load(argv[1]);
  simdjson::ondemand::parser parser;
  simdjson::ondemand::document_stream lines = parser.iterate_many(text);
  for (auto line : lines) {
    int64_t id = line["_id"];
    if (int64_t(line["stars"]) < 4) continue;
    double pair[2] = {};
    int count = 0;
    for (double number : line["_geoloc"]) pair[count++ & 1] = number * degree;
    if (std::abs(pair[1] - north) > radius) continue;
    double across = std::sin((pair[0] - east) / 2), up = std::sin((pair[1] - north) / 2);
    if (up * up + std::cos(north) * std::cos(pair[1]) * across * across <= std::pow(std::sin(radius / 2), 2)) {
      std::cout << id << "\n";
    }
  }
}
