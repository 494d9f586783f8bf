import GeoQuery

/// One line of the batch protocol, with its keys sorted out.
struct BatchRequest {
  enum Operation {
    case translate(Dialect)
    case find, ids, count
  }

  private static let operations = ["translate", "load", "find", "ids", "count"]
  private static let keys = ["op", "query", "to", "data", "indexes", "policy", "rename", "id"]

  /// `nil` for `load`.
  private(set) var operation: Operation?
  private var query: Value?
  private var data: Value?
  private var policy: Value?
  private var rename: Value?

  /// The object on a line. Only a `load` may be past the limits, which then hold for each of its documents.
  static func message(in line: Bytes) throws(QueryError) -> Document {
    let value: Value
    do {
      value = try Value(jsonBytes: line)
    } catch {
      guard error.code == .limit, LineOutline.isLoad(line) else { throw error }
      value = try Value(jsonBytes: line, maxBytes: LineOutline.maxBytes, maxDepth: Limits.maxDepth + 2)
    }
    guard case .document(let message) = value else {
      throw QueryError(.syntax, "a request must be a JSON object, not \(value.typeDescription)")
    }
    return message
  }

  init(_ message: Document) throws(QueryError) {
    defer { withExtendedLifetime(message) {} }
    var (name, target): (PackedValue?, Value?)
    for (key, value) in message.packed.fields {
      switch key {
      case "op" where name == nil: name = value
      case "query" where query == nil: query = message.value(of: value)
      case "to" where target == nil: target = message.value(of: value)
      case "data" where data == nil: data = message.value(of: value)
      case "policy" where policy == nil: policy = message.value(of: value)
      case "rename" where rename == nil: rename = message.value(of: value)
      case "id", "indexes": break
      default: throw Self.stray(key.string)
      }
    }
    guard let name, name.kind == .string else {
      throw QueryError(
        .invalidQuery, "a request needs an \"op\"", hint: "".suggestion(among: Self.operations))
    }
    switch name.contents {
    case "ids": operation = .ids
    case "find": operation = .find
    case "count": operation = .count
    case "translate": operation = .translate(try Self.dialect(target))
    case "load": operation = nil
    default:
      let word = name.contents.string
      throw QueryError(
        .invalidQuery, "unknown op \(word.quoted)", hint: word.suggestion(among: Self.operations))
    }
  }

  /// What to ask the engine.
  func request(for result: QueryRequest.Result = .documents) throws(QueryError) -> QueryRequest {
    guard data == nil else {
      throw QueryError(.invalidQuery, "only load takes \"data\"", hint: "send a load first")
    }
    var request = QueryRequest(document: try Self.object(query, "query"))
    request.result = result
    if let names = try Self.optionalObject(rename, "rename") {
      request.renamings = try names.map(Self.renaming)
    }
    request.policy = try Self.optionalObject(policy, "policy").map(Policy.init(document:))
    return request
  }

  /// What a `load` brings.
  func documents() throws(QueryError) -> [Document] {
    guard let items = data?.arrayValue else {
      throw QueryError(.invalidData, "load needs \"data\", a list of documents")
    }
    return try items.enumerated().map { offset, item throws(QueryError) in
      guard let document = item.documentValue else {
        throw QueryError(
          .invalidData, "item \(offset + 1) of \"data\" is \(item.typeDescription), not a document")
      }
      return document
    }
  }

  private static func renaming(_ old: String, _ new: Value) throws(QueryError) -> (old: String, new: String) {
    guard let name = new.stringValue else {
      throw QueryError(
        .invalidQuery, "the new name of \(old.quoted) must be a string, not \(new.typeDescription)")
    }
    return (old, name)
  }

  private static func dialect(_ name: Value?) throws(QueryError) -> Dialect {
    guard let name, name != .null else { return .mongo }
    let word = name.stringValue ?? name.json
    guard let dialect = Dialect(word) else {
      throw QueryError(
        .invalidQuery, "unknown dialect \(word.quoted)",
        hint: word.suggestion(among: Dialect.allCases.map(\.name)))
    }
    return dialect
  }

  private static func object(_ value: Value?, _ key: StaticString) throws(QueryError) -> Document {
    guard case .document(let document) = value else {
      let found = value.map { ", not \($0.typeDescription)" } ?? ""
      throw QueryError(.invalidQuery, "the request needs an object under \"\(key)\"\(found)")
    }
    return document
  }

  private static func optionalObject(_ value: Value?, _ key: StaticString) throws(QueryError) -> Document? {
    switch value {
    case nil, .null: nil
    default: try object(value, key)
    }
  }

  /// A misspelt or repeated "policy" must not go unnoticed.
  private static func stray(_ key: String) -> QueryError {
    keys.contains(key)
      ? QueryError(.invalidQuery, "the request gives \(key.quoted) twice")
      : QueryError(
        .invalidQuery, "unknown key \(key.quoted) in the request", hint: key.suggestion(among: keys))
  }
}
