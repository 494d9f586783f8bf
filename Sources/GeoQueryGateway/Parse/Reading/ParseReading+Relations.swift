import GeoQuery

extension ParseReading {
  /// The constraints with `$relatedTo`, and each one on a relation of `owner`, replaced by a test of `objectId`.
  ///
  /// - Parameter maxMembers: The most that a `$relatedTo` may list before the request is declined.
  func resolvingRelations(in constraints: Document, of owner: ParseClass, maxMembers: Int) throws -> Document
  {
    func isRelation(_ key: String) -> Bool { owner.schema.type(of: key)?.isRelation == true }
    guard
      constraints.containsConstraint(where: { key, _ in
        key == "$relatedTo" || isRelation(key)
      })
    else { return constraints }
    // The reader holds every constraint of an object, even under a key that is repeated.
    return try constraints.replacingConstraints { key, constraint in
      if key == "$relatedTo" {
        let ids = try members(of: constraint)
        guard ids.count <= maxMembers else {
          throw Declined("Parse Server has an answer of its own to a page of $relatedTo by createdAt")
        }
        return ("objectId", Self.list("$in", ids))
      }
      guard isRelation(key) else { return nil }
      try checkPolicy(of: owner, allows: key)
      return (
        "$and", .array(try tests(for: constraint, onJoin: owner.joinTable(of: key)).map { ["objectId": $0] })
      )
    }
  }

  private static func list(_ name: String, _ ids: [String]) -> Value { [name: .array(ids.map(Value.string))] }

  /// A relation is no stored field, so the engine cannot check it against the policy's `fields`.
  private func checkPolicy(of owner: ParseClass, allows key: String) throws {
    guard let policy = appPolicy(of: owner), try !policy.allows(FieldPath(key)) else { return }
    throw ParseFailure(.operationForbidden, "a query may not filter on \(key.quoted) (policy rule 'fields')")
  }

  /// The ids in the relation that `$relatedTo` names. An owner that the caller cannot read has none.
  private func members(of relatedTo: Value) throws -> [String] {
    try countSubquery()
    guard let owner = relatedTo.documentValue?["object"].flatMap(ParsePointer.init(rest:)),
      let key = relatedTo.documentValue?["key"]?.stringValue
    else {
      throw Declined("$relatedTo needs an 'object', which is a Pointer, and a 'key'")
    }
    try requireNoTriggers(on: owner.className)
    guard let ownerClass = try parseClass(named: owner.className),
      ownerClass.schema.type(of: key)?.isRelation == true
    else { return [] }
    try checkPolicy(of: ownerClass, allows: key)
    guard let object = try readableObject(withID: owner.objectId, in: ownerClass) else { return [] }
    let view = view(of: ownerClass)
    guard view.withWriter(for: object, { $0.shows(key) }) else { throw view.refusal(toUse: key) }
    return try store.documents(
      in: ownerClass.joinTable(of: key), whose: "owningId", isAmong: [owner.objectId], using: "relatedId"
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
    let unusual = Declined(
      "on a Relation, this server reads only a Pointer, and $in, $nin and $ne of Pointers")
    func owners(of operands: [Value]?) throws -> [String] {
      try countSubquery()
      guard let pointers = operands.flatMap({ Value.array($0).list(of: ParsePointer.init(rest:)) }) else {
        throw unusual
      }
      return try store.owners(inJoin: table, of: pointers.map(\.objectId))
    }
    guard let object = constraint.documentValue, !object.isEmpty else { throw unusual }
    // A relation has no value of its own.
    if object.keys == ["$exists"] { return [Self.list("$in", [])] }
    guard object.keys.contains(where: { $0.hasPrefix("$") }) else {
      return [Self.list("$in", try owners(of: [constraint]))]
    }
    return try object.map { name, operand in
      switch name {
      case "$ne": Self.list("$nin", try owners(of: [operand]))
      case "$in", "$nin": Self.list(name, try owners(of: operand.arrayValue))
      default: throw unusual
      }
    }
  }
}
