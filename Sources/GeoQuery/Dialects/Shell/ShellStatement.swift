/// A query as it is typed in MongoDB's shell, or for its Node or Python driver: a filter, a pipeline, or a whole
/// statement. Nothing in it is run.
///
///     let statement = try ShellStatement("db.cafes.find({stars: {$gte: 4}}).sort({name: 1}).limit(5)")
///     let query = try Query(document: statement.document)
public struct ShellStatement: Hashable, Sendable {
  /// The collection that a whole statement names.
  public private(set) var collection: String?
  /// Whether the statement asks for the number of matches, as `countDocuments` does, and not for the documents.
  public private(set) var isCount = false
  /// The object under `mongo` in the query document.
  private var parts = Document()

  /// The query document. That of `aggregate` or `distinct` is read by ``Pipeline/init(document:)``.
  public var document: Document { [Dialect.mongo.name: .document(parts)] }

  /// Reads a filter; a pipeline, which is an array or a lone `$geoNear`; or `db.NAME.find(…)`, `findOne`,
  /// `countDocuments`, `distinct` or `aggregate`.
  ///
  /// - Throws: `syntax`, `limit`, `invalid-query` for a wrong argument, or `unsupported` for any other method.
  public init(_ text: String) throws(QueryError) {
    self = try ShellParser.parse(text) { parser throws(QueryError) in
      let statement = try ShellStatement(from: &parser)
      _ = parser.take(";")
      return statement
    }
  }

  private init(from parser: inout ShellParser) throws(QueryError) {
    var ahead = parser
    let first = ahead.name()
    let receiver = first == "await" ? ahead.name() : first
    // A driver's code has its collection in a variable.
    var call = ahead
    let isVariable =
      receiver != nil && receiver != "db" && call.take(".") && call.name() != nil && call.take("(")
    guard receiver == "db" || isVariable else {
      let value = try parser.value()
      if value.documentValue?.keys == ["$geoNear"] {
        parts = ["pipeline": [value]]
      } else if value.documentValue != nil || value.arrayValue != nil {
        parts = [value.arrayValue == nil ? "filter" : "pipeline": value]
      } else {
        throw QueryError(
          .syntax, "expected a filter, a pipeline or a statement, found \(value.typeDescription)",
          hint: "write {name: value}, [{$match: …}] or db.NAME.find(…)")
      }
      return
    }
    parser = ahead
    let (name, calls, isNodeDriver) = try parser.collectionAndCalls(on: isVariable ? receiver : nil)
    collection = isVariable ? nil : name
    // Node's driver has its options where the shell and Python's have the projection.
    let keys = calls[0][1]?.documentValue?.keys ?? []
    let takesOptions =
      isNodeDriver
      || (isVariable || first == "await") && !keys.isEmpty && keys.allSatisfy(Self.findOptions.contains)
    for (index, call) in calls.enumerated() {
      do {
        if index == 0 {
          try begin(with: call, takingOptions: takesOptions)
        } else {
          try chain(call, after: calls[0])
        }
      } catch {
        throw error.pointing(at: call.span)
      }
    }
  }

  /// Reads a method of the collection.
  private mutating func begin(with call: ShellCall, takingOptions: Bool) throws(QueryError) {
    switch call.name {
    case "find", "findOne":
      try call.requireArguments(0...(takingOptions ? 2 : 3))
      parts["filter"] = call[0]
      if !takingOptions { parts["projection"] = call[1] }
      try apply(options: call[takingOptions ? 1 : 2], taking: Self.findOptions)
      if call.name == "findOne" { parts["limit"] = 1 }
    case "countDocuments", "count", "estimatedDocumentCount":
      try call.requireArguments(0...2)
      parts["filter"] = call[0]
      try apply(options: call[1], taking: ["skip", "limit"])
      countAfterPaging()
    case "distinct":
      try call.requireArguments(1...3)
      parts["distinct"] = call.arguments[0]
      parts["filter"] = call[1]
      try apply(options: call[2], taking: [])
    case "aggregate":
      guard call[0]?.arrayValue != nil else {
        parts["pipeline"] = .array(call.arguments)
        return
      }
      try call.requireArguments(1...2)
      parts["pipeline"] = call[0]
      try apply(options: call[1], taking: [])
    default:
      let methods = ["find", "findOne", "countDocuments", "distinct", "aggregate"]
      throw QueryError(
        .unsupported, "the method \(call.name.quoted) is no query",
        hint: call.name.didYouMean(among: methods) ?? "the methods are \(methods.joined(separator: ", "))")
    }
  }

  /// Reads a method of the cursor.
  private mutating func chain(_ call: ShellCall, after first: ShellCall) throws(QueryError) {
    let isFindCursor = first.name == "find" && !isCount
    switch call.name {
    case "sort" where isFindCursor:
      try call.requireArguments(1...2)
      set("sort", to: call.arguments.count == 1 ? call.arguments[0] : [.array(call.arguments)])
    case "skip" where isFindCursor, "limit" where isFindCursor, "projection" where isFindCursor,
      "project" where isFindCursor:
      try call.requireArguments(1...1)
      set(call.name == "project" ? "projection" : call.name, to: call.arguments[0])
    case "hint": try call[0].map(Self.keys)?.requireHintWithoutEffect()
    case "count" where isFindCursor && call[0] != true: isCount = true
    case "count" where isFindCursor, "size" where isFindCursor, "itcount" where !isCount: countAfterPaging()
    case "pretty", "toArray": break
    case "toList" where call[0] == nil: break
    default:
      guard !Self.settingsWithoutEffect.contains(call.name) else { return }
      throw QueryError(
        .unsupported, "\(call.name.abbreviated)() is not supported after \(first.name)()",
        hint: "remove it; find() may be followed by sort, skip, limit, projection and count")
    }
  }

  private static let findOptions = ["sort", "skip", "limit", "projection"]

  /// Server options that do not affect results.
  private static let settingsWithoutEffect: Set = [
    "hint", "batchSize", "maxTimeMS", "maxTimeMs", "comment", "allowDiskUse", "readPref", "readPreference",
    "readConcern",
    "noCursorTimeout",
  ]

  private mutating func apply(options: Value?, taking names: [String]) throws(QueryError) {
    guard let options else { return }
    guard let settings = options.documentValue else {
      throw QueryError(.invalidQuery, "the options must be an object, not \(options.typeDescription)")
    }
    try settings["hint"].map(Self.keys)?.requireHintWithoutEffect()
    for (name, value) in settings where !Self.settingsWithoutEffect.contains(name) {
      guard names.contains(name) else {
        throw QueryError(
          .unsupported, "the option \(name.quoted) is not supported here",
          hint: names.contains("projection") ? "remove it, or put a field under 'projection'" : "remove it")
      }
      set(name, to: value)
    }
  }

  /// The shell takes a negative limit as its absolute value.
  private mutating func set(_ key: String, to value: Value) {
    let negativeLimit = key == "limit" ? value.doubleValue.flatMap { $0 < 0 ? $0 : nil } : nil
    parts[key] = negativeLimit.map { .double(-$0) } ?? (key == "sort" ? Self.keys(value) : value)
  }

  /// The drivers also write keys with their directions as one name, or as a list of pairs.
  private static func keys(_ value: Value) -> Value {
    if let name = value.stringValue { return [name: 1] }
    guard var items = value.arrayValue else { return value }
    if items.first?.stringValue != nil { items = [value] }
    let pairs = items.compactMap { item -> (String, Value)? in
      guard let pair = item.arrayValue, pair.count == 2, let name = pair[0].stringValue else { return nil }
      return (name, pair[1] == "asc" ? 1 : pair[1] == "desc" ? -1 : pair[1])
    }
    return pairs.count == items.count ? .document(Document(pairs)) : value
  }

  /// A query's count ignores skip and limit, so a count that heeds them is that of a pipeline.
  private mutating func countAfterPaging() {
    isCount = true
    let paging: [Value] = ["skip", "limit"].compactMap { key in
      parts[key].flatMap { $0.doubleValue == 0 ? nil : ["$" + key: $0] }
    }
    guard !paging.isEmpty else { return }
    let match: Value = ["$match": parts["filter"] ?? [:]]
    parts = ["pipeline": .array([match] + paging)]
  }
}

/// One `.name(…)` of a statement.
private struct ShellCall {
  let name: String
  let arguments: [Value]
  let span: Range<Int>

  /// An argument, unless it is left out or null.
  subscript(index: Int) -> Value? {
    index < arguments.count && arguments[index] != .null ? arguments[index] : nil
  }

  func requireArguments(_ counts: ClosedRange<Int>) throws(QueryError) {
    guard !counts.contains(arguments.count) else { return }
    let wanted = counts.count == 1 ? "" : "\(counts.lowerBound) to "
    throw QueryError(
      .invalidQuery,
      "\(name)() takes \(wanted)\(counts.upperBound.counted("argument")), not \(arguments.count)")
  }
}

extension ShellParser {
  /// Takes what follows `db`: `.NAME`, `['NAME']`, `.getCollection('NAME')` or Node's `.collection('NAME')`, then at
  /// least one call. After a variable that holds the collection, there are only the calls.
  fileprivate mutating func collectionAndCalls(on variable: String?) throws(QueryError) -> (
    String, [ShellCall], isNodeDriver: Bool
  ) {
    let form = "write db.NAME.find(…)"
    var (names, calls, isNodeDriver) = (variable.map { [$0] } ?? [], [ShellCall](), false)
    while true {
      if calls.isEmpty, take("[") {
        guard let name = try string(), take("]") else { throw expected("['NAME']", hint: form) }
        names.append(name)
        continue
      }
      guard take(".") else { break }
      guard let name = name() else { throw expected("a name", hint: form) }
      let span = offset - name.utf8.count..<offset
      if calls.isEmpty, peek() != UInt8(ascii: "(") {
        names.append(name)
        continue
      }
      guard !["forEach", "map"].contains(name) else {
        throw QueryError(.unsupported, "\(name)() runs JavaScript", hint: "remove it", span: span)
      }
      // Python's driver writes `find_one` for `findOne`.
      let words = name.split(separator: "_")
      let method =
        (words.prefix(1).map(String.init)
        + words.dropFirst().map { $0.prefix(1).uppercased() + $0.dropFirst() }).joined()
      let call = ShellCall(name: method, arguments: try arguments(), span: span)
      guard names.isEmpty else {
        calls.append(call)
        continue
      }
      isNodeDriver = method == "collection"
      guard method == "getCollection" || isNodeDriver, call.arguments.count == 1,
        let collection = call[0]?.stringValue
      else {
        throw QueryError(
          .unsupported, "db.\(name.abbreviated)() is no query of a collection", hint: form, span: span)
      }
      names.append(collection)
    }
    guard !calls.isEmpty else { throw expected("a call", hint: form) }
    return (names.joined(separator: "."), calls, isNodeDriver)
  }
}
