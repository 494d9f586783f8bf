import GeoQuery

/// The collections of an app, under the names that its clients use.
final class AppDatabase: Sendable {
  let engine: QueryEngine
  let options: Gateway.Options
  /// Whether nothing that was read can change, as a server's collections and a file can.
  let isUnchanging: Bool
  /// The collections that are in memory.
  let namesInMemory: [String]
  private let audits: [ExactString: Memo<RecordAudit>]

  init(_ database: QueryDatabase, options: Gateway.Options) {
    engine = QueryEngine(database)
    self.options = options
    let inMemory = database.heldCollections.filter { $0.value is LocalCollection }
    isUnchanging = !database.opensCollections && inMemory.count == database.heldCollections.count
    namesInMemory = Self.names(among: inMemory.keys.sorted(), prefix: options.collectionPrefix)
    audits = Dictionary(uniqueKeysWithValues: namesInMemory.map { (ExactString($0), Memo()) })
  }

  func collectionNames() throws(QueryError) -> [String] {
    Self.names(among: try engine.database.collectionNames(), prefix: options.collectionPrefix)
  }

  func hasCollection(named name: String) throws(QueryError) -> Bool {
    try isUnchanging ? isInMemory(name) : collectionNames().contains { $0.isBytewiseEqual(to: name) }
  }

  func isInMemory(_ name: String) -> Bool { audits[ExactString(name)] != nil }

  /// Audits a collection's records. A server's always pass, since the old server reads the same data.
  func audit(of name: String, within budget: Budget) throws(QueryError) -> RecordAudit {
    func audit(within budget: Budget) throws(QueryError) -> RecordAudit {
      var audit = RecordAudit(options, schema: try statedSchema(of: name))
      try Store(database: self, budget: budget).forEach(in: name, Query()) { audit.add($0) }
      return audit
    }
    if let memo = audits[ExactString(name)] {
      return try memo.value { () throws(QueryError) in try audit(within: Budget()) }
    }
    return try statedSchema(of: name).origin == .file ? audit(within: budget) : RecordAudit(options)
  }

  /// What a collection's file states, such as a table's columns. No document is read.
  func statedSchema(of name: String) throws(QueryError) -> CollectionSchema {
    try engine.database.collection(named: options.collectionPrefix + name)?.schema(for: SchemaRequest())
      ?? CollectionSchema()
  }

  /// Fails if a server or the prefix gives no collections, which suggests a typo. A server may get some later.
  func requireCollections() throws(QueryError) {
    let prefix = options.collectionPrefix
    guard !isUnchanging || !prefix.isEmpty, try collectionNames().isEmpty else { return }
    throw QueryError(
      isUnchanging ? .invalidData : .backend,
      "the database has no collection" + (prefix.isEmpty ? "" : " that starts with \(prefix.quoted)"),
      hint: "check its name, and the option 'collectionPrefix'")
  }

  /// Fails if the options name a class that is not among `known`. A typo would leave the real class unprotected.
  func requireNamedClasses(among known: () throws(QueryError) -> [String]) throws(QueryError) {
    let named = [
      ("protectedFields", options.protectedFields.keys.sorted()),
      ("triggerClasses", options.triggerClasses ?? []),
      ("policies", options.policies.keys.sorted()),
      ("collectionPermissions", options.collectionPermissions.keys.sorted()),
    ].flatMap { option, names in names.map { (option: option, name: $0) } }
    guard !named.isEmpty, case let known = try known(),
      let (option, name) = named.first(where: { !known.contains(where: $0.name.isBytewiseEqual) })
    else { return }
    throw QueryError(
      .invalidData, "the option \(option.quoted) names \(name.quoted), which the data does not have",
      hint: name.didYouMean(among: known) ?? "mend or remove the name")
  }

  private static func names(among stored: [String], prefix: String) -> [String] {
    stored.filter { $0.utf8.starts(with: prefix.utf8) }.map {
      String(Substring($0.utf8.dropFirst(prefix.utf8.count)))
    }
  }
}
