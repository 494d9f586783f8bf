import GeoQuery
import Testing

@Suite struct DeepValueTests {
  enum Door: CaseIterable {
    case mongo, parse, kinvey, document, field, node, policy, geometry, model, stored, inserted, tested
  }

  /// Held for ever, since Swift itself frees nested arrays by recursion.
  private static let arrays = (0..<50_000).reduce(Value.null) { inner, _ in .array([inner]) }
  private static let documents = (0..<5000).reduce(Value.null) { inner, _ in ["a": inner] }

  private static func pass(_ value: Value, through door: Door) throws -> Int {
    let sorted = try Query().sorted(by: "a")
    let query: Query
    switch door {
    case .mongo: query = try Query(MongoQuery(filter: ["a": value]))
    case .parse: query = try Query(ParseQuery(where: ["a": ["$eq": value]]))
    case .kinvey: query = try Query(KinveyQuery(format: "a == %@", value))
    case .document: query = try Query(document: ["kinvey": ["format": "a == %@", "args": [value]]])
    case .field: query = Query(Field("a") == value)
    case .node: query = Query(Filter(.field(try FieldPath("a"), .oneOf([value]))))
    case .policy: query = try Query().restricted(by: Policy(require: ["a": value]))
    case .geometry: return try Geometry(geoJSON: ["type": "Polygon", "coordinates": value]).geoJSON.count
    case .model: return try ModelCollection([["a": value]]).count(Query())
    case .stored: return try LocalCollection([["a": value], ["a": value]]).find(sorted).count
    case .tested: return try PreparedQuery(sorted).matches(["a": value]) ? 1 : 0
    case .inserted:
      var collection = LocalCollection()
      try collection.insert(["a": value])
      return try collection.count(Query())
    }
    return try LocalCollection([["a": 1]]).count(query)
  }

  @Test(arguments: Door.allCases, [true, false])
  func `a value of any depth is an error`(door: Door, isArrays: Bool) async {
    await #expect(throws: QueryError.self) {
      try await onSmallStack { try Self.pass(isArrays ? Self.arrays : Self.documents, through: door) }
    }
  }

  @Test func `a value of any depth can be compared and printed`() async throws {
    let length = try await onSmallStack {
      Set([Self.arrays, Self.documents, Self.arrays]).reduce(0) { $0 + $1.json.utf8.count }
    }
    #expect(length == 50_000 * 2 + 5000 * 6 + 8)
  }
}
