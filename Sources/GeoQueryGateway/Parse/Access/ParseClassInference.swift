import GeoQuery

/// Infers the fields of an undefined class from the objects that the caller may read.
final class ParseClassInference: Sendable {
  /// How many objects on a server are read.
  private static var sampleSize: Int { 1000 }

  /// The schemas that master and the public see, for each collection of an immutable database.
  private let cached: [ExactString: (master: Memo<ParseSchema>, anyone: Memo<ParseSchema>)]

  init(_ database: AppDatabase) {
    let names = database.isUnchanging ? database.namesInMemory : []
    cached = Dictionary(uniqueKeysWithValues: names.map { (ExactString($0), (Memo(), Memo())) })
  }

  func schema(of name: String, for caller: ParseCaller, in store: Store) throws -> ParseSchema {
    // No ACL tells which of these a user may see.
    if name == "_Session" || name == "_Installation", !caller.isMaster { return ParseSchema() }
    guard let memos = cached[ExactString(name)] else {
      return try infer(name, from: Query().limit(Self.sampleSize), for: caller, in: store)
    }
    if caller.isMaster {
      return try memos.master.value { try infer(name, from: Query(), for: caller, in: store) }
    }
    var schema = try memos.anyone.value {
      try infer(name, from: Query(), for: ParseCaller.anonymous.get(), in: store)
    }
    guard caller.userID != nil else { return schema }
    let own = Query(whose: "_rperm", isAmong: caller.names.filter { $0 != "*" }.map { .string($0.text) })
    try store.forEach(in: name, own, under: policy(of: name, for: caller, in: store)) {
      schema.stored.infer(from: $0)
    }
    return schema
  }

  private func policy(of name: String, for caller: ParseCaller, in store: Store) -> Policy? {
    caller.isMaster ? nil : Policy.both(store.database.options.policy(in: name)?.withoutPaging, caller.acl)
  }

  private func infer(_ name: String, from sample: Query, for caller: ParseCaller, in store: Store) throws
    -> ParseSchema
  {
    var schema = ParseSchema()
    schema.stored = try store.database.statedSchema(of: name).types
    schema.declare(stated: schema.stored.stated)
    try store.forEach(in: name, sample, under: policy(of: name, for: caller, in: store)) {
      schema.stored.infer(from: $0)
    }
    let names = try store.database.collectionNames()
    for table in names {
      let parts = table.split(separator: ":").map(String.init)
      guard parts.count == 3, parts[0] == "_Join", parts[2] == name, name != "_Role" else { continue }
      schema.declare(
        parts[1], as: .relation(targetClass: try targetClass(ofJoin: table, among: names, in: store)))
    }
    return schema
  }

  /// A join table does not name the class that it points to, so this is the one that holds its first ids.
  private func targetClass(ofJoin table: String, among names: [String], in store: Store) throws -> String? {
    let ids = try store.documents(in: table, Query().limit(Self.sampleSize)).compactMap {
      $0["relatedId"]?.stringValue
    }
    let holders = try names.filter {
      try ParseCatalog.mayBeClass($0) && !store.documents(in: $0, whose: "_id", isAmong: ids).isEmpty
    }
    return holders.count == 1 ? holders[0] : nil
  }
}
