import GeoQuery

extension ParseReading {
  /// The constraints with `$relatedTo`, and each one on a relation of `owner`, replaced by a test of `objectId`.
  func resolvingRelations(in constraints: Document, of owner: ParseClass) throws -> Document {
    func isRelation(_ key: String) -> Bool { owner.schema.type(of: key)?.isRelation == true }
    guard
      constraints.containsConstraint(where: { key, _ in
        key.equals(literal: "$relatedTo") || isRelation(key.string)
      })
    else { return constraints }
    // The reader holds every constraint of an object, even under a key that is repeated.
    return try constraints.replacingConstraints { key, constraint in
      if key == "$relatedTo" { return ("objectId", Self.list("$in", try members(of: constraint))) }
      guard isRelation(key) else { return nil }
      try checkPolicy(allows: key)
      return (
        "$and", .array(try tests(for: constraint, onJoin: owner.joinTable(of: key)).map { ["objectId": $0] })
      )
    }
  }

  private static func list(_ name: String, _ ids: [String]) -> Value { [name: .array(ids.map(Value.string))] }

  /// A relation is no stored field, so the engine cannot hold it to the policy's `fields`.
  private func checkPolicy(allows key: String) throws {
    guard let appPolicy, try !appPolicy.allows(FieldPath(key)) else { return }
    throw ParseFailure(.operationForbidden, "a query may not filter on \(key.quoted) (policy rule 'fields')")
  }

  /// The ids in the relation that `$relatedTo` names. An owner that the caller cannot read has none.
  private func members(of relatedTo: Value) throws -> [String] {
    try countSubquery()
    guard let owner = relatedTo.documentValue?["object"].flatMap(ParsePointer.init(rest:)),
      let key = relatedTo.documentValue?["key"]?.stringValue
    else {
      throw ParseFailure(.invalidQuery, "$relatedTo needs an 'object', which is a Pointer, and a 'key'")
    }
    guard let ownerClass = try parseClass(named: owner.className),
      ownerClass.schema.type(of: key)?.isRelation == true
    else { return [] }
    try checkPolicy(allows: key)
    guard let object = try readableObject(withID: owner.objectId, in: ownerClass) else { return [] }
    let view = view(of: ownerClass)
    guard view.withWriter(for: object, { key.withBytes($0.shows) }) else { throw view.refusal(toUse: key) }
    return try store.documents(
      in: ownerClass.joinTable(of: key), whose: "owningId", isAmong: [owner.objectId]
    )
    .compactMap { $0["relatedId"]?.stringValue }
  }

  /// The object, if the caller could get it or find it.
  private func readableObject(withID id: String, in parseClass: ParseClass) throws -> Document? {
    for operation in [ClassPermissions.Operation.get, .find] {
      guard (try? parseClass.admit(caller, isByID: operation == .get)) != nil,
        case .objects(let policy) = try? parseClass.reach(of: caller, in: operation),
        let object = try objects(
          in: parseClass, matching: Query(whose: "_id", isAmong: [.string(id)]), atMost: 1, under: policy
        ).first
      else { continue }
      return object
    }
    return nil
  }

  /// The tests of `objectId` that a constraint on a relation comes to. There is at least one.
  private func tests(for constraint: Value, onJoin table: String) throws -> [Value] {
    func owners(of operands: [Value]) throws -> [String] {
      try countSubquery()
      let pointers = operands.flatMap { $0.arrayValue ?? [$0] }.compactMap(ParsePointer.init(rest:))
      return try store.owners(inJoin: table, of: pointers.map(\.objectId))
    }
    func items(_ list: Value, under name: String) throws -> [Value] {
      guard let items = list.arrayValue else { throw ParseFailure(.invalidJSON, "\(name) needs a list") }
      return items
    }
    var tests: [Value] = []
    if ParsePointer(rest: constraint) != nil { tests.append(Self.list("$in", try owners(of: [constraint]))) }
    for (name, operand) in constraint.documentValue ?? Document() where name.hasPrefix("$") {
      switch name {
      case "$eq": tests.append(Self.list("$in", try owners(of: [operand])))
      case "$ne": tests.append(Self.list("$nin", try owners(of: [operand])))
      case "$in", "$nin": tests.append(Self.list(name, try owners(of: items(operand, under: name))))
      case "$all" where operand != []:
        tests += try items(operand, under: name).map { Self.list("$in", try owners(of: [$0])) }
      // A relation has no value of its own, so `$exists` and the like match nothing.
      default: tests.append(Self.list("$in", []))
      }
    }
    return tests.isEmpty ? [Self.list("$in", [])] : tests
  }
}
