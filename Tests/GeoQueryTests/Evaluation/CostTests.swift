import GeoQuery
import Testing

/// Lists, errors and time limits in evaluation.
struct CostTests {
  private static let runaway: Value = ["$regex": #"^(.*)*(.*)*\d$"#]
  private static let note: Value = "A long confidential note that no one else may read at all"

  private static func collections(_ documents: [Document]) -> [LocalCollection] {
    [LocalCollection(documents), LocalCollection(documents).withoutIndexes]
  }

  @Test func `a list of texts ignores case as each of its patterns does`() throws {
    let texts = ["straße", "ΟΔΟΣ", "kelvin", "ǆ", "İz", "plain", "two\nlines"]
    let names =
      texts + ["STRAẞE", "STRASSE", "οδος", "οδοσ", "\u{212A}ELVIN", "ǅ", "iz", "PLAIN", "plain\n", "x"]
    let collection = LocalCollection(names.map { ["name": .string($0)] })
    func ids(_ list: [String]) throws -> [Value] {
      let patterns = list.map { Value.regularExpression(pattern: "^\($0)$", options: "i") }
      return try collection.ids(Query(MongoQuery(filter: ["name": ["$in": .array(patterns)]])))
    }
    let expected = try Set(texts.flatMap { try ids([$0]) })
    #expect(try Set(ids(texts)) == expected)
    #expect(expected.count == 14)
  }

  @Test(
    arguments: [["tenant": "acme"], ["tenant": ["$regex": "^a.me"]], ["note": ["$not": runaway]]]
      as [Document])
  func `a pattern never runs on a document that require hides`(require: Document) throws {
    let documents: [Document] = [
      ["tenant": "other", "note": Self.note, "at": [0, 0]], ["tenant": "acme", "note": "ok", "at": [1, 1]],
    ]
    let policy = try Policy(document: ["require": .document(require)])
    for filter in [["note": Self.runaway], ["note": Self.runaway, "at": ["$near": [0, 0]]]] as [Document] {
      let query = try Query(MongoQuery(filter: filter)).restricted(by: policy)
      for collection in Self.collections(documents) { #expect(try collection.count(query) == 0) }
    }
  }

  @Test(arguments: [["$near": [0, 0]], ["$geoWithin": ["$box": [[0, 0], [9, 9]]]]] as [Value])
  func `a pattern fails only on a document that the results reach`(place: Value) throws {
    var documents: [Document] = [["note": "1", "at": [1, 1]], ["note": Self.note, "at": [2, 2]]]
    documents += [["note": "3", "at": [3, 3]]]
    if place.documentValue?["$near"] != nil { documents.reverse() }
    for collection in Self.collections(documents) {
      func find(limit: Int) throws -> [Document] {
        try collection.find(Query(MongoQuery(filter: ["note": Self.runaway, "at": place], limit: limit)))
      }
      #expect(try find(limit: 1).map { $0["note"] } == ["1"])
      #expect(#expect(throws: QueryError.self) { try find(limit: 2) }?.code == .limit)
    }
  }

  @Test(arguments: [false, true])
  func `a list of texts ignores accents as each of its patterns does`(ignoresCase: Bool) throws {
    let texts = ["café", "İzmir", "Ærø", "ǰ", "a", "ιδέα"]
    let names = texts + ["CAFE", "cafe\u{301}", "Izmir", "izmir", "Ǣrǿ", "j", "a\u{345}", "ΙΔΈΑ", "cafes"]
    let collection = LocalCollection(names.map { ["name": .string($0)] })
    func ids(_ list: [String]) throws -> [Value] {
      let patterns = try list.map {
        Member.pattern(try TextPattern(TextMatch(.whole, $0, ignoresCase: ignoresCase, ignoresAccents: true)))
      }
      return try collection.ids(Query(root: .field(FieldPath("name"), [.oneOf(patterns)])))
    }
    let expected = try Set(texts.flatMap { try ids([$0]) })
    #expect(try Set(ids(texts)) == expected)
    #expect(expected.count == (ignoresCase ? 14 : 11))
  }

  @Test func `a document that is nested too deeply is limit, until it is removed`() throws {
    let deep = (0..<150).reduce(["_id": 1] as Document) { ["_id": Value($1), "a": .document($0)] }
    var collection = LocalCollection([["_id": 1], deep])
    #expect(#expect(throws: QueryError.self) { try collection.count(Query()) }?.code == .limit)
    #expect(#expect(throws: QueryError.self) { try PreparedQuery(Query()).matches(deep) }?.code == .limit)
    collection.remove(id: 149)
    #expect(#expect(throws: QueryError.self) { try collection.insert(deep) }?.code == .limit)
    #expect(try collection.count(Query()) == 1)
  }

  @Test func `a loaded document that is then made too deep is limit`() {
    var writer = PackedWriter()
    writer.append(["_id": 1])
    var document = writer.finish(documentsAt: [0]).first ?? [:]
    document["a"] = (0..<150).reduce(1 as Value) { inner, _ in [inner] }
    #expect(
      #expect(throws: QueryError.self) { try LocalCollection([document]).count(Query()) }?.code == .limit)
  }

  @Test(arguments: 0..<Area.queryKinds)
  func `a spent budget ends every kind of query with limit`(kind: Int) throws {
    var area = Area(longitude: 0, latitude: 0)
    let documents = (0..<50).map { area.document(id: $0) }
    let query = try area.query(kind: kind)
    for collection in Self.collections(documents) {
      let error = #expect(throws: QueryError.self) {
        try collection.search(for: query, within: Budget(.zero)).reply()
      }
      #expect(error?.code == .limit)
      #expect(
        try collection.search(for: query, within: Budget(.seconds(600))).reply().matches
          == collection.matches(query))
    }
  }
}
