import GeoQuery

extension Expectation {
  /// Reads the `expect` of a case that has a query.
  init(of specCase: YAMLNode, allowsBlanks: Bool) throws(YAMLError) {
    self.init()
    if allowsBlanks, specCase["expect"]?.isNull ?? true { return }
    let node = try specCase.required("expect", in: "a case")
    let keys = Dialect.allCases.map(\.name) + ResultKind.allCases.map(\.rawValue) + ["warnings", "error"]
    try node.requireKeys(among: keys, in: "expect")
    guard allowsBlanks || node.entries?.isEmpty == false else {
      throw YAMLError("expect is empty", hint: "give one of \(keys.joined(separator: ", "))", line: node.line)
    }
    for dialect in Dialect.allCases {
      guard let translation = node[dialect.name] else { continue }
      try translation.checkKeys(of: dialect)
      translations.append((dialect, .document(try translation.document(dialect.name))))
    }
    for kind in ResultKind.allCases {
      guard let result = node[kind.rawValue] else { continue }
      results.append((kind, allowsBlanks && result.isNull ? .null : try Self.value(of: result, as: kind)))
    }
    warnings = try node["warnings"]?.list("warnings").map { code throws(YAMLError) in
      try code.choice("warning", among: QueryWarning.Code.all, spelt: \.rawValue)
    }
    guard let code = node["error"] else { return }
    guard node.entries?.count == 1 else {
      throw YAMLError(
        "error must stand alone in expect", hint: "move the other keys to a case of their own",
        line: code.line)
    }
    error = try code.choice("error", among: QueryError.Code.all, spelt: \.rawValue)
  }

  private static func value(of node: YAMLNode, as kind: ResultKind) throws(YAMLError) -> Value {
    switch kind {
    case .ids, .order:
      guard case .array(let ids) = node.value else { throw node.mismatch(kind.rawValue, "a list") }
      return .array(ids)
    case .documents: return .array(try node.documents("documents").map(Value.document))
    case .distances:
      let items = try node.list("distances")
      if let stray = items.first(where: { !($0.scalar?.doubleValue ?? -1 >= 0) }) {
        throw stray.mismatch("each of distances", "a number of metres")
      }
      return node.value
    case .count:
      guard let count = node.scalar?.intValue, count >= 0 else {
        throw node.mismatch("count", "a whole number, zero or more")
      }
      return Value(count)
    }
  }
}

extension YAMLNode {
  func checkAsQuery() throws(YAMLError) {
    try requireKeys(among: Dialect.allCases.map(\.name) + ["url"], in: "query")
    guard let entries, entries.count == 1 else {
      throw YAMLError("query needs exactly one of mongo, parse, kinvey and url", line: line)
    }
    if let dialect = Dialect(entries[0].key) { try entries[0].value.checkKeys(of: dialect) }
  }

  func checkAsPolicy() throws(YAMLError) {
    guard let entries else { throw mismatch("policy", "keys and values") }
    for entry in entries {
      do {
        _ = try Policy(document: [entry.key: entry.value.value])
      } catch {
        throw YAMLError(error, line: entry.keyNode.line)
      }
    }
  }

  /// Each key is read by itself, to learn its line. What the values mean is for the case to show.
  fileprivate func checkKeys(of dialect: Dialect) throws(YAMLError) {
    guard let entries else { throw mismatch(dialect.name, "keys and values") }
    for entry in entries where !(dialect == .mongo && entry.key == "pipeline") {
      let alone: Document = [entry.key: entry.value.value]
      do throws(QueryError) {
        if dialect == .mongo { _ = try MongoQuery(document: alone) }
        if dialect == .parse { _ = try ParseQuery(document: alone) }
        if dialect == .kinvey { _ = try KinveyQuery(document: alone) }
      } catch {
        if error.code == .invalidQuery { throw YAMLError(error, line: entry.keyNode.line) }
      }
    }
  }
}
