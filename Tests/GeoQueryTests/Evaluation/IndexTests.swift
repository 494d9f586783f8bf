import GeoQuery
import Testing

/// The index answers to the plain scan, on collections large enough to fill several levels of it.
struct IndexTests {
  /// Both poles, the antimeridian, and two places where nothing is special.
  private static let centers: [(Double, Double)] = [
    (0, 90), (0, -90), (180, 0), (-180, 66), (0, 0), (-71, 42),
  ]

  @Test(arguments: centers)
  func `every shape finds what a scan finds`(longitude: Double, latitude: Double) throws {
    var area = Area(longitude: longitude, latitude: latitude)
    let documents = (0..<1500).map { area.document(id: $0) }
    let (indexed, scanned) = (LocalCollection(documents), LocalCollection(documents).withoutIndexes)
    var selectiveCount = 0
    for kind in (0..<100).map({ $0 % Area.queryKinds }) {
      let query = try area.query(kind: kind)
      let expected = try scanned.ids(query)
      #expect(try indexed.ids(query) == expected, "\(query)")
      if query.limit == nil { #expect(try indexed.count(query) == expected.count, "\(query)") }
      if (1..<documents.count).contains(expected.count) { selectiveCount += 1 }
    }
    #expect(selectiveCount > 70)
  }

  /// On a grid, many points are equally far or nearly so. The last centre is the grid's antipode.
  @Test(
    arguments: [[0.1, 0.1], [0.105, 0.1], [0.1234, 0.0567], [-179.9, -0.1]] as [Value], [0, 1e-9, 1e-3])
  func `the nearest few are those of a scan, with ties and near ties`(center: Value, jitter: Double) throws {
    var random = SeededGenerator(seed: 5)
    let documents: [Document] = (0..<500).map { row in
      let (x, y) = (Double(row % 20) / 100, Double(row / 20 % 20) / 100)
      return ["at": [.double(x + .random(in: 0...jitter, using: &random)), .double(y)]]
    }
    let collection = LocalCollection(documents)
    let all = try collection.withoutIndexes.matches(
      Query(MongoQuery(filter: ["at": ["$nearSphere": center]])))
    for limit in 1...42 {
      let query = try Query(MongoQuery(filter: ["at": ["$nearSphere": center]], limit: limit))
      #expect(try collection.matches(query) == Array(all.prefix(limit)), "limit \(limit)")
    }
  }

  @Test(arguments: [7, 7.0, .int64(7), "7", "x", 70, 99_999, .null] as [Value], [nil, 0, 1, 2])
  func `a look-up finds what a scan finds, through changes`(key: Value, limit: Int?) throws {
    let odd: [Value] = [7.0, [7, 7], [[7]], "7", ["x", 70], .int64(70), .null, ["k": 7]]
    var collection = LocalCollection(
      (0..<300).map { ["_id": Value($0), "k": $0 < odd.count ? odd[$0] : Value($0)] })
    var query = try Query(MongoQuery(filter: ["k": key]))
    query.limit = limit
    for change in [["_id": 1, "k": 8], ["_id": 0], ["_id": 500, "k": key]] as [Document] {
      // The first queries pay for the index.
      for _ in 0..<3 { #expect(try collection.matches(query) == collection.withoutIndexes.matches(query)) }
      #expect(try collection.ids(query) == collection.withoutIndexes.ids(query))
      try collection.update(change)
    }
    #expect(try collection.matches(query) == collection.withoutIndexes.matches(query))
  }

  @Test func `every index on a plain field finds what a scan finds`() throws {
    var area = Area(longitude: 0, latitude: 0)
    let documents = (0..<400).map { area.document(id: $0) }
    let (indexed, scanned) = (LocalCollection(documents), LocalCollection(documents).withoutIndexes)
    var selectiveCount = 0
    for _ in 0..<600 {
      let query = try Query(MongoQuery(filter: area.fieldFilter()))
      let expected = try scanned.ids(query)
      #expect(try indexed.ids(query) == expected, "\(query)")
      if !expected.isEmpty { selectiveCount += 1 }
    }
    #expect(selectiveCount > 300)
    #expect(indexed.indexedPaths.count { $0 == "k" } >= 2, "one by hash, and one in order")
  }

  @Test(arguments: [1, 3, 10])
  func `a limit on a wide shape finds the earliest rows of data that is sorted by place`(limit: Int) throws {
    let documents: [Document] = (0..<6000).map {
      ["at": [Value($0 / 60), Value($0 % 60)], "n": Value($0 % 97)]
    }
    let collection = LocalCollection(documents)
    for shape in [["$centerSphere": [[70, 30], 0.7]], ["$box": [[15, 5], [95, 55]]]] as [Value] {
      for rest in [[:], ["n": ["$mod": [50, 0]]]] as [Document] {
        var filter = rest
        filter["at"] = ["$geoWithin": shape]
        let query = try Query(MongoQuery(filter: filter, limit: limit))
        let expected = try collection.withoutIndexes.ids(query)
        #expect(try collection.ids(query) == expected && expected.count == limit)
      }
    }
  }

  @Test func `shapes that share a tree under OR find what they find one by one`() throws {
    var area = Area(longitude: 180, latitude: 0)
    let documents = (0..<300).map { area.document(id: $0) }
    let scanned = LocalCollection(documents).withoutIndexes
    for kind in [5, 6, 8, 9] {
      let branches: [Document] = (0..<10).map { ["at": area.shape(kind: kind), "n": Value($0 % 7)] }
      let expected = try Set(branches.flatMap { try scanned.ids(Query(MongoQuery(filter: $0))) })
      let query = try Query(MongoQuery(filter: ["$or": .array(branches.map(Value.document))]))
      #expect(try Set(scanned.ids(query)) == expected && !expected.isEmpty)
      #expect(try LocalCollection(documents).ids(query) == scanned.ids(query))
    }
  }

  @Test func `fields that no document has make no index, and push none out`() throws {
    let collection = LocalCollection((0..<100).map { ["_id": Value($0), "name": "a", "at": [1, 2]] })
    let box: Value = ["$geoWithin": ["$box": [[0, 0], [5, 5]]]]
    #expect(try collection.count(Query(MongoQuery(filter: ["at": box]))) == 100)
    for field in (0..<200).map({ "absent\($0)" }) {
      #expect(try collection.count(Query(MongoQuery(filter: [field: box]))) == 0)
      #expect(try collection.count(Query(MongoQuery(filter: [field: 1]))) == 0)
    }
    #expect(try collection.count(Query(MongoQuery(filter: ["name": box]))) == 0)
    #expect(collection.indexedPaths == ["at"])
  }

  @Test func `a flat shape beyond a pole finds what is there, with no index of the rest`() throws {
    var collection = LocalCollection([["_id": 1, "at": [1, 2]], ["_id": 2, "at": [[3, 4], [35, 139]]]])
    let query = try Query(MongoQuery(filter: ["at": ["$geoWithin": ["$box": [[30, 130], [40, 140]]]]]))
    #expect(try collection.ids(query) == [2])
    try collection.update(["_id": 1, "at": [36, 138]])
    try collection.update(["_id": 2, "at": [3, 4]])
    #expect(try collection.ids(query) == [1])
    #expect(collection.indexedPaths == ["_id"])
  }

  @Test func `a field that was absent is found once a document has it`() throws {
    var collection = LocalCollection((0..<100).map { ["_id": Value($0)] })
    let queries = try [["a.b": 1], ["a.at": ["$near": [0, 0]]]].map { try Query(MongoQuery(filter: $0)) }
    #expect(try collection.ids(queries[0]).isEmpty)
    try collection.update(["_id": 50, "a": [["b": 1, "at": [1, 2]]]])
    #expect(try queries.map(collection.ids) == [[50], [50]])
  }

  @Test(arguments: centers[1...2])
  func `it still does after any sequence of changes`(longitude: Double, latitude: Double) throws {
    var area = Area(longitude: longitude, latitude: latitude)
    var collection = LocalCollection((0..<150).map { area.document(id: $0) })
    for round in 0..<200 {
      let (before, query) = (collection, try area.query(kind: round % Area.queryKinds))
      let answerBefore = try before.ids(query)
      for _ in 0..<area.pick([1, 1, 2, 5, 40]) {
        let id = area.pick(Array(0..<250))
        if area.pick([true, false, false]) {
          collection.remove(id: Value(id))
        } else {
          try collection.update(area.document(id: id))
        }
      }
      let scanned = LocalCollection(collection.documents).withoutIndexes
      #expect(try collection.ids(query) == scanned.ids(query), "round \(round)")
      #expect(try before.ids(query) == answerBefore, "a copy is unchanged")
    }
  }

  @Test func `columns that a changed copy makes still serve the original`() throws {
    func document(_ id: Int, stars: Int) -> Document {
      ["_id": Value(id), "at": [Value(id % 9), Value(id / 9)], "stars": Value(stars)]
    }
    let original = LocalCollection((0..<200).map { document($0, stars: $0 % 2) })
    let box: Value = ["$geoWithin": ["$box": [[0, 0], [50, 50]]]]
    #expect(try original.count(Query(MongoQuery(filter: ["at": box]))) == 200)
    var copy = original
    try copy.update(document(1, stars: 0))
    copy.remove(id: 3)
    let odd = try Query(MongoQuery(filter: ["at": box, "stars": ["$gte": 1]]))
    #expect(try copy.ids(odd) == stride(from: 5, to: 200, by: 2).map { Value($0) })
    #expect(try original.ids(odd) == stride(from: 1, to: 200, by: 2).map { Value($0) })
  }

  @Test func `a repeated or missing _id is refused`() throws {
    var collection = LocalCollection([["_id": 1]])
    #expect(#expect(throws: QueryError.self) { try collection.insert(["_id": 1.0]) }?.code == .invalidData)
    #expect(#expect(throws: QueryError.self) { try collection.update(["a": 1]) }?.code == .invalidData)
    #expect(collection.documents == [["_id": 1]])
  }
}
