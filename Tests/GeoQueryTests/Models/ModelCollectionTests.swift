import GeoQuery
import Synchronization
import Testing

@Suite struct ModelCollectionTests {
  private struct Pin: Codable, Equatable, Identifiable {
    enum CodingKeys: String, CodingKey {
      case id = "key"
      case at, stars
    }

    var id: Int
    var at: Coordinate
    var stars = 0

    init(_ id: Int, longitude: Double, stars: Int = 0) throws {
      (self.id, at, self.stars) = (id, try Coordinate(latitude: 0, longitude: longitude), stars)
    }
  }

  private func nearest() throws -> Query {
    try Query().near(Coordinate(latitude: 0, longitude: 0), on: Pin.CodingKeys.at)
  }

  @Test(arguments: [false, true])
  func `edits agree with an array, and leave copies alone`(isDecoded: Bool) throws {
    var random = SeededGenerator(seed: 1)
    var expected = try (0..<20).map { try Pin($0, longitude: Double($0)) }
    var pins =
      isDecoded
      ? ModelCollection<Pin>(documents: try expected.map(Document.init(encoding:)))
      : try ModelCollection(expected)
    let (original, untouched) = (expected, pins)
    #expect(try untouched.find(id: 3) == original[3])
    // Enough changes for the rows to be compacted more than once.
    for step in 0..<4000 {
      let pin = try Pin(.random(in: 0..<40, using: &random), longitude: .random(in: 0...90, using: &random))
      let index = expected.firstIndex { $0.id == pin.id }
      #expect(try pins.find(id: pin.id) == index.map { expected[$0] })
      if Bool.random(using: &random) {
        #expect(try pins.remove(id: pin.id) == index.map { expected.remove(at: $0) })
      } else {
        #expect(try pins.update(pin) == index.map { expected[$0] })
        if let index { expected[index] = pin } else { expected.append(pin) }
      }
      guard step % 100 == 0 else { continue }
      #expect(try pins.models == expected)
      #expect(try pins.find(nearest()) == expected.sorted { $0.at.longitude < $1.at.longitude })
    }
    #expect(try (0..<40).compactMap(untouched.find(id:)) == original)
  }

  @Test func `an id is inserted only once`() throws {
    var pins = try ModelCollection([Pin(1, longitude: 1)])
    try pins.insert(Pin(2, longitude: 2))
    #expect(#expect(throws: QueryError.self) { try pins.insert(Pin(1, longitude: 3)) }?.code == .invalidData)
    #expect(try pins.models.map(\.at.longitude) == [1, 2])
  }

  @Test func `a document that does not decode stops only the calls whose id it may have`() throws {
    var pins = ModelCollection<Pin>(documents: [["key": 1], try Document(encoding: Pin(2, longitude: 2))])
    try pins.update(Pin(2, longitude: 3))
    #expect(try pins.find(id: 2)?.at.longitude == 3)
    #expect(
      #expect(throws: QueryError.self) { try pins.find(id: 1) }?.message.hasPrefix("document 1: ") == true)
    #expect(throws: QueryError.self) { try pins.insert(Pin(1, longitude: 1)) }
  }

  @Test func `only the results are decoded, and one that does not fit is named`() throws {
    struct Counted: Codable {
      static let decoded = Mutex(0)
      var name: String

      init(from decoder: any Decoder) throws {
        Self.decoded.withLock { $0 += 1 }
        name = try decoder.container(keyedBy: CodingKeys.self).decode(String.self, forKey: .name)
      }
    }
    let documents: [Document] = (0..<100).map { ["name": $0 == 50 ? 5 : "a", "at": [Value($0), 0]] }
    let collection = ModelCollection<Counted>(documents: documents)
    #expect(try collection.find(nearest().limit(3)).count == 3)
    #expect(try collection.lazyMatches(nearest()).prefix(2).map { try $0.get() }.count == 2)
    #expect(Counted.decoded.withLock { $0 } == 5)
    #expect(
      #expect(throws: QueryError.self) { try collection.find(Query()) }?.message.hasPrefix("document 51: ")
        == true)
  }

  @Test func `a model's own points, and Parse's REST forms, are found where they are`() throws {
    struct Point: Codable, Equatable {
      enum CodingKeys: String, CodingKey {
        case type = "__type"
        case latitude, longitude
      }
      var type: String?
      var latitude = 42.0
      var longitude = -71.0
    }
    struct Area: Codable, Equatable {
      enum CodingKeys: String, CodingKey {
        case type = "__type"
        case coordinates
      }
      var type = "Polygon"
      var coordinates = [[41.0, -72], [41, -70], [43, -71]]
    }
    struct Shop: Codable, Equatable {
      var plain = Point()
      var rest = [Point(type: "GeoPoint")]
      var area = Area()
    }
    let boston = try Coordinate(latitude: 42, longitude: -71)
    for shops in [
      try ModelCollection([Shop()]), ModelCollection(documents: [try Document(encoding: Shop())]),
    ] {
      for field in ["plain", "rest", "area"] {
        #expect(try shops.find(Query().near(boston, on: field, within: .meters(1))) == [Shop()], "\(field)")
      }
    }
  }

  @Test func `a model's own point equals itself, and one model matches as a collection of them does`() throws
  {
    struct Point: Codable { var latitude = 42.0, longitude = -71.0 }
    struct Shop: Codable { var at = Point(), stops = [Point()] }
    let area = try Circle(center: Coordinate(latitude: 42, longitude: -71), radius: .meters(1))
    let element = Filter(.itself(.compare(.equal, .document(try Document(encoding: Point())))))
    let tests = [
      Field("at") == Point(), Field("at").isIn([Point()]), Field("stops") == [Point()],
      Field("stops").containsAll([Point()]), Field("stops").contains(where: element),
      Field("at").within(area),
      Field("at.latitude") == 42, Field("at") != Point(latitude: 1),
    ]
    for test in tests {
      for (query, count) in [(Query(test), 1), (Query(!test), 0)] {
        #expect(try [Shop()].filter(query).count == count, "\(query)")
        #expect(try ModelCollection([Shop()]).count(query) == count, "\(query)")
        #expect(try PreparedQuery(query).matches(model: Shop()) == (count == 1), "\(query)")
      }
    }
  }

  @Test func `a model that is updated between pages does not come again`() throws {
    var pins = try ModelCollection((0..<6).map { try Pin($0, longitude: 1) })
    let first = try pins.page(nearest().limit(3))
    try pins.update(Pin(0, longitude: 1, stars: 5))
    #expect(try pins.page(nearest().limit(3), after: first.next).matches.map(\.model.id) == [3, 4, 5])
  }

  @Test func `coding keys name fields as their text does`() throws {
    typealias Key = Pin.CodingKeys
    let here = try Coordinate(latitude: 0, longitude: 0)
    let keyed = try Query(Field(Key.id) > 1 && Field(Key.at, Key.id).exists).sorted(
      by: Key.stars, descending: true
    )
    .thenSorted(by: Key.id).fields(Key.id, Key.stars).near(
      here, on: Key.at, from: .meters(1), within: .miles(1))
    let named = try Query(Field("key") > 1 && Field("at.key").exists).sorted(by: "-stars,key").fields([
      "key", "stars",
    ])
    .near(here, on: "at", from: .meters(1), within: .miles(1))
    #expect(keyed == named)
  }

  @Test func `a policy compares an object of named coordinates as a query does`() throws {
    struct Spot: Codable {
      var lat: Double
      var lng: Double
    }
    let models = try ModelCollection([["p": Spot(lat: 1, lng: 2)], ["p": Spot(lat: 3, lng: 4)]])
    let query = try Query().restricted(by: Policy(require: ["p": ["$ne": ["lat": 1, "lng": 2]]]))
    #expect(try models.find(query).map { $0["p"]?.lat } == [3])
  }
}
