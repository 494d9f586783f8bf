import GeoQuery

/// The parameters of a request, from its body and its URL.
struct ParseArguments {
  private typealias Fields = [(name: String, value: Value)]

  private static let getNames = ["keys", "excludeKeys", "include"] + ParseParameters.readPreferenceNames
  private static let findNames =
    getNames + [
      "where", "order", "skip", "limit", "count", "includeAll", "redirectClassNameForKey", "hint", "comment",
      "explain",
    ]

  private static let aggregateNames = ["where", "hint", "comment", "readPreference"]

  private var fields: Fields = []

  /// Where both give a parameter, the URL wins. The body's `dropped` keys are not parameters.
  init(address: QueryString, body: Document, dropping dropped: Set<String>) {
    if !body.isEmpty {
      let passedOver = dropped.union(address.parameters.map(\.name))
      for (name, value) in body where !passedOver.contains(name) { fields.append((name, value)) }
    }
    for (name, text) in address.parameters { fields.append((name, ParseParameters.value(inAddress: text))) }
  }

  func forFind(by caller: ParseCaller) throws -> ParseParameters {
    try requireNames(among: Self.findNames, of: "a find")
    guard !fields.contains(where: { $0.name == "explain" && ParseParameters.isOn($0.value) }) else {
      if caller.isMaster { throw Declined("this server does not explain a query") }
      throw ParseFailure(.operationForbidden, "'explain' is for master, since a plan tells of hidden objects")
    }
    return try Self.read(fields.filter { $0.name != "explain" })
  }

  func forGet(id: String) throws -> ParseParameters {
    try requireNames(among: Self.getNames, of: "a get by id")
    var parameters = try Self.read(fields)
    parameters.where = ["objectId": .string(id)]
    return parameters
  }

  /// `nil` if the request is for a pipeline.
  func forDistinct() throws -> (key: String, parameters: ParseParameters)? {
    guard let distinct = fields.last(where: { $0.name == "distinct" }) else { return nil }
    guard let key = distinct.value.stringValue,
      fields.allSatisfy({ $0.name == "distinct" || Self.aggregateNames.contains($0.name) })
    else { throw Declined("beside 'distinct', this server reads only 'where'") }
    return (key, try Self.read(fields.filter { $0.name != "distinct" }))
  }

  /// The stages: a list or an object under `pipeline`, or else the parameters themselves. `where` plays no part.
  func forPipeline() throws -> [Document] {
    let listed = fields.last { $0.name == "pipeline" }?.value
    let others = fields.filter { $0.name != "pipeline" && (listed != nil || !$0.name.hasPrefix("$")) }
    guard
      others.allSatisfy({ Self.aggregateNames.contains($0.name) && (listed != nil || $0.name != "where") }),
      try !Self.read(others).where.json.contains("$")
    else {
      throw Declined("beside a pipeline, this server reads only a hint, a comment and a read preference")
    }
    let written = try Document([
      ("", listed ?? .document(Document(fields.filter { $0.name.hasPrefix("$") }.map { ($0, $1) })))
    ])
    .asParseServerReadsIt()[""]
    let items = written?.documentValue?.map { [$0.key: $0.value] as Value } ?? written?.arrayValue
    guard let items, case let stages = items.compactMap(\.documentValue), stages.count == items.count,
      !stages.contains(where: { $0["where"] != nil || $0["distinct"] != nil })
    else { throw Declined("'pipeline' is no list of stages") }
    for stage in stages {
      guard stage.count == 1, stage.keys[0].hasPrefix("$") else {
        throw ParseFailure(
          .invalidQuery, "a stage has one key, which starts with $, not \(stage.json.abbreviated)")
      }
      if let group = stage["$group"]?.documentValue, group["_id"] == nil || group["objectId"] != nil {
        throw ParseFailure(.invalidQuery, "$group needs '_id', and cannot have 'objectId'")
      }
    }
    return stages
  }

  private func requireNames(among known: [String], of action: String) throws {
    guard let stray = fields.first(where: { !known.contains($0.name) })?.name else { return }
    // Express reads `where[stars]` as an object, and some servers take these two keys out of a body.
    guard !stray.contains("["), stray != "_MaintenanceKey", stray != "_ContentType" else {
      throw Declined("this server does not read the parameter \(stray.quoted)")
    }
    let hint = stray.didYouMean(among: known).map { "; " + $0 } ?? ""
    throw ParseFailure(.invalidQuery, "\(action) takes no parameter \(stray.quoted)\(hint)")
  }

  private static func read(_ fields: Fields) throws -> ParseParameters {
    var parameters = ParseParameters()
    for (name, value) in fields {
      if name == "hint", value.documentValue?["$natural"] != nil {
        throw Declined("this server keeps no natural order")
      }
      if name == "where", value == "" { throw Declined("'where' is empty, and so is no JSON") }
      do { try parameters.set(name, to: value) } catch {
        guard ParseParameters.readPreferenceNames.contains(name) else { throw error }
        throw ParseFailure(.invalidQuery, error.clientMessage)
      }
    }
    for key in (parameters.keys ?? []) + parameters.excludeKeys
    where key.hasPrefix("_p_") || key.hasPrefix("$") {
      throw Declined("this server selects fields by their own names, and not by \(key.quoted)")
    }
    parameters.where = try parameters.where.asParseServerReadsIt()
    return parameters
  }
}

extension Document {
  /// The object with only the last value of a repeated key, as in JavaScript, and with each sub-query's `where` read
  /// if it is text.
  ///
  /// - Throws: `limit` if it is then nested too deeply, or `syntax` for such text.
  func asParseServerReadsIt() throws(QueryError) -> Document {
    guard holdsRepeatedKeyOrTextQuery else { return self }
    return try Self.read(.document(self), depth: 1).documentValue ?? self
  }

  private static func read(_ value: Value, depth: Int) throws(QueryError) -> Value {
    guard depth <= Limits.maxDepth + 1 else { throw Limits.tooDeep("the query") }
    if var items = value.arrayValue {
      for index in items.indices { items[index] = try read(items[index], depth: depth + 1) }
      return .array(items)
    }
    guard let object = value.documentValue else { return value }
    var last = Dictionary(object.map { (ExactString($0.key), $0.value) }) { $1 }
    if last["className"] != nil, let text = last["where"], text.stringValue != nil {
      last["where"] = .document(try ParseParameters.constraints(text))
    }
    var fields = Document()
    for key in object.keys {
      if let value = last.removeValue(forKey: ExactString(key)) {
        fields.append(key, try read(value, depth: depth + 1))
      }
    }
    return .document(fields)
  }
}
