import GeoQuery
import GeoQueryPostgres

/// One line of the batch protocol, with its keys sorted out.
struct BatchRequest {
  enum Operation {
    case translate(Dialect)
    case translateToPostgres(PostgresTable)
    case load, find, ids, count, request, watch, unwatch, change
  }

  private static let operations = [
    "translate", "load", "find", "ids", "count", "request", "watch", "unwatch", "change",
  ]
  private static let keys = [
    "op", "query", "to", "table", "data", "indexes", "policy", "rename", "collection", "request", "id",
    "name", "old", "new",
  ]
  /// A document takes 16 bytes of memory beside its fields, however little text it has.
  private static var maxLoadedDocuments: Int { 8_000_000 }

  private(set) var operation = Operation.load
  private(set) var collection: String?
  private let message: Document
  private var query: Value?
  private var policy: Value?
  private var rename: Value?
  private var restRequest: Value?
  private var hasData = false
  private var watchName: Value?
  private var old: Value?
  private var new: Value?

  /// The object on a line. Only a `load` may be past the limits, which then apply to each of its documents.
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
    self.message = message
    var (name, target, table, collection): (PackedValue?, Value?, Value?, Value?)
    for (key, value) in message.packed.fields {
      switch key {
      case "op" where name == nil: name = value
      case "query" where query == nil: query = message.value(of: value)
      case "to" where target == nil: target = message.value(of: value)
      case "table" where table == nil: table = message.value(of: value)
      case "data" where !hasData: hasData = true
      case "collection" where collection == nil: collection = message.value(of: value)
      case "request" where restRequest == nil: restRequest = message.value(of: value)
      case "policy" where policy == nil: policy = message.value(of: value)
      case "rename" where rename == nil: rename = message.value(of: value)
      case "name" where watchName == nil: watchName = message.value(of: value)
      case "old" where old == nil: old = message.value(of: value)
      case "new" where new == nil: new = message.value(of: value)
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
    case "translate" where target == "postgres":
      operation = .translateToPostgres(try PostgresTable(description: Self.object(table.take(), "table")))
    case "translate": operation = .translate(try Self.dialect(target))
    case "load": operation = .load
    case "request": operation = .request
    case "watch": operation = .watch
    case "unwatch": operation = .unwatch
    case "change": operation = .change
    default:
      let word = name.contents.string
      throw QueryError(
        .invalidQuery, "unknown op \(word.quoted)", hint: word.suggestion(among: Self.operations))
    }
    guard table == nil else {
      throw QueryError(.invalidQuery, "only a translation to postgres takes \"table\"")
    }
    if watchName != nil, name.contents.string != "watch", name.contents.string != "unwatch" {
      throw QueryError(.invalidQuery, "only watch and unwatch take \"name\"")
    }
    if old != nil || new != nil, name.contents.string != "change" {
      throw QueryError(.invalidQuery, "only the op change takes \"old\" and \"new\"")
    }
    guard let collection, collection != .null else { return }
    guard let name = collection.stringValue else {
      throw QueryError(.invalidQuery, "\"collection\" must be a name, not \(collection.typeDescription)")
    }
    self.collection = name
  }

  /// What to ask the engine. A query `{"url": …}` is on the collection of its path, unless the request names one.
  func request(for result: QueryRequest.Result, in database: QueryDatabase) throws(QueryError) -> QueryRequest
  {
    guard !hasData else {
      throw QueryError(.invalidQuery, "only load takes \"data\"", hint: "send a load first")
    }
    guard restRequest == nil else { throw QueryError(.invalidQuery, "only the op request takes \"request\"") }
    let document = try Self.object(query, "query")
    var request = QueryRequest(document: document, collection: collection)
    if document["url"] != nil {
      guard let url = document["url"]?.stringValue, document.count == 1 else {
        throw QueryError(.invalidQuery, "a query with \"url\" has text under it, and no other key")
      }
      request.source = .document(try Query.document(url: url))
      // Data that has no name answers for whichever class the URL names.
      if collection == nil, let name = try Query.collection(inURL: url) {
        let (named, unnamed) = (try database.collection(named: name), try database.collection(named: nil))
        if named != nil || unnamed == nil { request.collection = name }
      }
    }
    request.result = result
    if let names = try Self.optionalObject(rename, "rename") {
      request.renamings = try names.map(Self.renaming)
    }
    if let rules = try Self.optionalObject(policy, "policy") { request.policy = try Policy(document: rules) }
    return request
  }

  /// What to ask the gateway.
  func gatewayRequest() throws(QueryError) -> Gateway.Request {
    try requireOnly(["request"])
    return try Gateway.Request(document: Self.object(restRequest, "request"))
  }

  /// The key of a standing query. Two are the same only if their bytes are.
  func name() throws(QueryError) -> Value {
    if case .unwatch = operation { try requireOnly(["name"]) }
    guard let watchName, case .string = watchName else {
      let found = watchName.map { ", not \($0.typeDescription)" } ?? ""
      throw QueryError(.invalidQuery, "the request needs text under \"name\"\(found)")
    }
    return watchName
  }

  /// The documents of a `change`.
  func change() throws(QueryError) -> (old: Document?, new: Document?) {
    try requireOnly(["old", "new"])
    return (try Self.optionalObject(old, "old"), try Self.optionalObject(new, "new"))
  }

  private func requireOnly(_ keys: [String]) throws(QueryError) {
    guard
      let stray = message.first(where: {
        !keys.contains($0.key) && $0.key != "op" && $0.key != "id" && $0.value != .null
      })
    else { return }
    throw QueryError(
      .invalidQuery,
      "the op \(operation) takes only \(keys.map { "\"\($0)\"" }.joined(separator: ", ")) and \"id\", not \(stray.key.quoted)"
    )
  }

  /// What a `load` brings. The documents share the line's storage.
  func documents() throws(QueryError) -> [Document] {
    defer { withExtendedLifetime(message) {} }
    guard let items = message.packed["data"], items.kind == .array else {
      throw QueryError(.invalidData, "load needs \"data\", a list of documents")
    }
    let count = items.childCount
    guard count <= Self.maxLoadedDocuments else {
      throw QueryError(
        .limit, "a load has at most \(Self.maxLoadedDocuments) documents, not \(count)",
        hint: "name the data as a file when starting batch")
    }
    var documents: [Document] = []
    documents.reserveCapacity(count)
    for item in items.elements {
      guard item.kind == .document, let document = message.value(of: item).documentValue else {
        throw QueryError(
          .invalidData, "item \(documents.count + 1) of \"data\" is \(item.typeDescription), not a document")
      }
      documents.append(document)
    }
    return documents
  }

  private static func renaming(_ old: String, _ new: Value) throws(QueryError) -> FieldAlias {
    guard let name = new.stringValue else {
      throw QueryError(
        .invalidQuery, "the new name of \(old.quoted) must be a string, not \(new.typeDescription)")
    }
    return FieldAlias(old: old, new: name)
  }

  private static func dialect(_ name: Value?) throws(QueryError) -> Dialect {
    guard let name, name != .null else { return .mongo }
    let word = name.stringValue ?? name.json
    guard let dialect = Dialect(word) else {
      throw QueryError(
        .invalidQuery, "unknown dialect \(word.quoted)",
        hint: word.suggestion(among: Dialect.allCases.map(\.name) + ["postgres"]))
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
