import GeoQuery
import Testing

@Suite struct TreeTests {
  /// A dialect of its own, on the public tree alone.
  private func text(_ filter: Filter) -> String {
    func test(_ condition: Filter.Condition) -> String {
      switch condition {
      case .compare(let comparison, let value): "\(comparison) \(value.json)"
      case .oneOf(let values): "in \(Value.array(values).json)"
      case .text(let match):
        "\(match.position) \(match.text)" + (match.ignoresCase ? " c" : "")
          + (match.ignoresAccents ? " d" : "")
          + (match.allowsFinalNewline ? " $" : "")
      case .pattern(let source, let options): "/\(source)/\(options)"
      case .exists: "exists"
      case .element(let element): "has(\(text(element)))"
      case .within(.circle(let circle)): "within \(circle.radius)"
      default: "other"
      }
    }
    return switch filter.node {
    case .all(let operands): "all(\(operands.map(text).joined(separator: ", ")))"
    case .any(let operands): "any(\(operands.map(text).joined(separator: ", ")))"
    case .not(let operand): "not(\(text(operand)))"
    case .field(let path, let condition): "\(path) \(test(condition))"
    case .itself(let condition): "it \(test(condition))"
    case .expression(let expression): "\(expression)"
    case .invalid(let error): "invalid(\(error.code))"
    }
  }

  private static let meanings = [
    (#"{"kinvey":{"format":"a BEGINSWITH[cd] 'Caf.'"}}"#, "a prefix Caf. c d"),
    (#"{"kinvey":{"format":"a ==[c] 'x'"}}"#, "a whole x c"),
    (#"{"kinvey":{"format":"a LIKE '*x'"}}"#, "a suffix x"),
    (#"{"kinvey":{"format":"a LIKE 'x*y?'"}}"#, "a wildcards x*y?"),
    (#"{"kinvey":{"format":"a BETWEEN {1, 2}"}}"#, "all(a greaterOrEqual 1, a lessOrEqual 2)"),
    (#"{"parse":{"where":{"a":{"$regex":"\\Qx+\\E$"}}}}"#, "a suffix x+ $"),
    (#"{"mongo":{"filter":{"a":{"$regex":"^x+","$options":"i"}}}}"#, "a /^x+/i"),
    (#"{"mongo":{"filter":{"$and":[{"a":1},{"b":{"$exists":false}}]}}}"#, "all(a equal 1, not(b exists))"),
    (#"{"mongo":{"filter":{"a":{"$nearSphere":[1,2]},"b":2}}}"#, "b equal 2"),
    (#"{"mongo":{"filter":{"a":{"$all":[1,2]}}}}"#, "all(a equal 1, a equal 2)"),
    (
      #"{"mongo":{"filter":{"a":{"$nin":[1,{"$regularExpression":{"pattern":"x","options":""}}]}}}}"#,
      "not(any(a in [1], a part x))"
    ),
    (
      #"{"mongo":{"filter":{"a":{"$elemMatch":{"$gt":1,"$nin":[2]}}}}}"#,
      "a has(all(it greater 1, not(it in [2])))"
    ),
    (#"{"mongo":{"filter":{"a":{"$elemMatch":{"b":1}}}}}"#, "a has(b equal 1)"),
  ]

  @Test(arguments: meanings)
  func `a node shows what the client meant`(document: String, meaning: String) throws {
    #expect(text(try Query(document: Document(json: document)).filter) == meaning)
  }

  @Test(arguments: meanings)
  func `a filter that is built again from its nodes finds the same`(document: String, meaning: String) throws
  {
    func rebuilt(_ filter: Filter) -> Filter {
      filter.rewriting { node in
        if case .field(_, .element) = node { return nil }
        return Filter(node).children.isEmpty ? Filter(node) : nil
      }
    }
    let values: [Value] = [1, 2, 3, "cäf.", "X", "x", "ax", "xyz", "x+\n", [1, 2], [2], [3], [["b": 1]]]
    let collection = LocalCollection(values.flatMap { [["a": $0], ["a": $0, "b": 2]] })
    let filter = try Query(document: Document(json: document)).filter
    let found = try collection.find(Query(filter))
    #expect(!found.isEmpty)
    #expect(try collection.find(Query(rebuilt(filter))) == found)
  }

  @Test func `rewriting changes one node, and keeps the spelling of the others`() throws {
    let query = try Query(
      mongoText: #"{"filter":{"$and":[{"a":{"$gt":1,"$lt":5}},{"b":1}],"c":2},"limit":3}"#)
    let rewritten = query.rewriting { node in
      if case .field(let path, _) = node, path.text == "c" { Field("d").exists } else { nil }
    }
    #expect(
      try rewritten.mongoText
        == #"{"filter":{"$and":[{"a":{"$gt":1,"$lt":5}},{"b":1}],"d":{"$exists":true}},"limit":3}"#)
  }

  @Test func `a mistake reads as a case of its own, also under NOT`() throws {
    guard case .invalid(let error) = (!(Field("$where") == 1) && Field("a").exists).node else {
      throw QueryError(.invalidQuery, "the filter reads as a valid one")
    }
    #expect(error.code == .invalidQuery)
  }

  @Test func `a walk reaches every node, parents first`() throws {
    var paths: [String] = []
    (Field("a").contains(where: Field("b") == 1) || !Field("c").exists).walk { node in
      if case .field(let path, _) = node { paths.append(path.text) }
    }
    #expect(paths == ["a", "b", "c"])
  }

  @Test func `near does not follow a filter under OR`() throws {
    var query = try Query(mongoText: #"{"filter":{"a":1,"g":{"$near":[1.5,2.5]}}}"#)
    query.filter = query.filter || Field("b") == 2
    #expect(try query.mongoText == #"{"filter":{"g":{"$near":[1.5,2.5]},"$or":[{"a":1},{"b":2}]}}"#)
  }

  @Test func `two queries join, unless they differ on a part`() throws {
    let (left, right) = (try Query(Field("a") == 1).limit(2), try Query(Field("b") == 2).sorted(by: "-b"))
    #expect(try (left && right).mongoText == #"{"filter":{"a":1,"b":2},"sort":{"b":-1},"limit":2}"#)
    #expect(
      #expect(throws: QueryError.self) { try (left && right.limit(3)).validate() }?.code == .invalidQuery)
  }

  @Test func `a node that no reader would give is refused`() throws {
    let (path, point) = (try FieldPath("a"), PlanarPoint(x: 0, y: .nan))
    let mistakes: [Filter.Node] = [
      .field(path, .modulo(divisor: 0, remainder: 0)), .field(path, .bits(.allSet, positions: [-1])),
      .field(path, .within(.polygon([]))), .field(path, .within(.box(point, point))),
      .field(path, .pattern("(", options: "")), .itself(.exists),
      .field(path, .element(Filter(.itself(.exists)) && Field("b").exists)),
    ]
    for node in mistakes { #expect(throws: QueryError.self) { try MongoQuery(Query(Filter(node))) } }
  }
}
