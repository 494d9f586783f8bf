import GeoQuery

/// The fixed half of each run: documents for a fuzzed query, and queries for a fuzzed document.
enum Samples {
  private static let documents = values(
    """
    [{"_id": 1, "a": 1, "name": "Café", "stars": 4.5, "tags": ["art", "tea"], "secret": 1,
      "loc": [3.7, 51], "location": [3.7, 51], "_geoloc": [-71.12, 42.31]},
     {"_id": 2, "a": [{"b": 1}, {"b": [2, null]}, [3]], "name": "mill\\n", "stars": {"$numberDecimal": "2.50"},
      "loc": {"type": "Point", "coordinates": [180, 90]}, "location": {"lat": 1, "lng": 2}, "secret": 2},
     {"_id": 3, "a": {"b": {"$date": "2021-03-01T09:00:00Z"}}, "tags": [], "stars": -9223372036854775808,
      "loc": {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9], [0, 0]]]},
      "_geoloc": [[0, 0], [200, 0]]},
     {"_id": 4, "a": null, "stars": {"$numberDouble": "NaN"},
      "loc": {"type": "LineString", "coordinates": [[179, -1], [-179, 1]]}}]
    """
  ).compactMap(\.documentValue)

  static let scan = LocalCollection(documents).withoutIndexes
  static let index = LocalCollection(documents)

  static let arguments = values(
    """
    [4, "a.b", [1, 5], 2.5, null, {"$ne": 1}, {"$date": "2021-03-01T09:00:00Z"},
     {"point": {"latitude": 51, "longitude": 3.7}},
     {"circle": {"latitude": 42.3, "longitude": -71.1, "radius": 7000}},
     {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9], [0, 0]]]}]
    """)

  static let queries = values(
    """
    [{"filter": {"location": {"$nearSphere": [3.7, 51]}}, "limit": 3},
     {"filter": {"loc": {"$geoWithin": {"$centerSphere": [[0, 0], 1]}}}, "projection": {"a.b": 1}},
     {"filter": {"loc": {"$geoIntersects": {"$geometry":
       {"type": "Polygon", "coordinates": [[[0, 0], [9, 0], [9, 9], [0, 0]]]}}}}},
     {"filter": {"$or": [{"a.0.b": null}, {"a": {"$elemMatch": {"$gte": 0.1}}}, {"a": {"$mod": [3, 1]}},
       {"a": {"$regex": "a.b"}}]}},
     {"sort": {"a.b": -1, "a.c": 1}, "projection": {"a.b": 0}}]
    """
  ).map { value in required { try Query(document: ["mongo": value]) } }

  static let policy = required {
    try Policy(
      fields: ["a.b", "name", "stars", "tags", "loc", "location", "_geoloc"], allowsPatterns: false,
      maxLimit: 5,
      maxDistance: .kilometers(50), maxVertices: 20, maxConditions: 20, require: ["_id": ["$ne": 4]])
  }

  private static func values(_ json: String) -> [Value] {
    required { try Value(json: json) }.arrayValue ?? []
  }

  static func required<Sample>(_ make: () throws -> Sample) -> Sample {
    do { return try make() } catch { fatalError("a sample is wrong: \(error)") }
  }
}
