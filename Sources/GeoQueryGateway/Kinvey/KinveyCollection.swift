import GeoQuery

/// One collection of a Kinvey app, as one caller reads it.
struct KinveyCollection {
  /// The most entities in one reply.
  static var cap: Int { 10_000 }

  let name: String
  let store: Store
  /// What the caller's `_acl` entries and roles let through. Master has neither policy.
  let acl: Policy?
  let appPolicy: Policy?

  private var policy: Policy? { Policy.both(appPolicy, acl) }

  func list(_ parameters: [(name: String, value: String)]) throws -> [Document] {
    var query = try self.query(parameters)
    let asked = try query.limit ?? appPolicy?.limit(asked: nil)
    query.limit = asked.map { min($0, Self.cap) } ?? Self.cap + 1
    let entities = try store.documents(in: name, query, under: policy)
    guard entities.count <= Self.cap else {
      throw KinveyFailure(
        .resultSetSizeExceeded,
        "the query matches more than \(Self.cap) entities; page it with limit and skip")
    }
    return try entities.map(Self.withoutFiles)
  }

  /// The SDK also sends its sort and paging, which are ignored.
  func count(_ parameters: [(name: String, value: String)]) throws -> Int {
    let selecting = parameters.filter { !["sort", "skip", "limit", "fields"].contains($0.name) }
    return try store.count(in: name, query(selecting), under: policy)
  }

  func entity(withID id: String, _ parameters: [(name: String, value: String)]) throws -> Document {
    var query = Query(whose: "_id", isAmong: KinveyParameters.storedForms(ofID: id))
    query.projection = try self.query(parameters).projection
    if let entity = try store.documents(in: name, query, under: policy).first {
      return try Self.withoutFiles(entity)
    }
    guard acl != nil, try store.count(in: name, query, under: appPolicy) > 0 else {
      throw KinveyFailure(.entityNotFound, "the collection has no entity with this id")
    }
    throw KinveyFailure(.insufficientCredentials, "this user may not read the entity")
  }

  private func query(_ parameters: [(name: String, value: String)]) throws -> Query {
    for (name, text) in parameters where (name == "skip" || name == "limit") && Int(text) ?? 0 < 0 {
      throw KinveyFailure(.parameterValueOutOfRange, "'\(name)' must be a whole number, zero or more")
    }
    let document: Document
    do { document = try KinveyParameters.document(parameters) } catch {
      guard error.code == .syntax else { throw error }
      throw KinveyFailure(.invalidQuerySyntax, error.clientMessage)
    }
    var kinvey = try KinveyQuery(document: document)
    kinvey.query = kinvey.query?.replacingConstraints { key, constraint in
      key == "_id" ? Self.findingObjectIDs(constraint) : nil
    }
    let query = try store.read(.kinvey(kinvey), under: appPolicy)
    guard query.root.expressions.isEmpty else {
      throw Declined("only the old server knows whether it takes $expr")
    }
    return query
  }

  /// Declines an entity that refers to a file, for which Kinvey adds an address to download it from.
  private static func withoutFiles(_ entity: Document) throws(Declined) -> Document {
    guard !entity.containsObject(whose: "_type", is: "KinveyFile") else {
      throw Declined("only the old server knows a file's address")
    }
    return entity
  }

  /// Clients know ids as text, so a constraint on `_id` must also find those that are stored as ObjectIds.
  private static func findingObjectIDs(_ constraint: Value) -> (String, Value)? {
    func forms(_ id: Value) -> [Value] { id.stringValue.map(KinveyParameters.storedForms) ?? [id] }
    if forms(constraint).count > 1 { return ("_id", ["$in": .array(forms(constraint))]) }
    guard let operators = constraint.documentValue, operators.keys.first?.hasPrefix("$") == true else {
      return nil
    }
    var (tests, others) = ([Value](), Document())
    for (name, operand) in operators {
      switch (name, operand) {
      case ("$eq", .string): tests.append(["_id": ["$in": .array(forms(operand))]])
      case ("$ne", .string): tests.append(["_id": ["$nin": .array(forms(operand))]])
      case ("$in", .array(let ids)), ("$nin", .array(let ids)):
        tests.append(["_id": [name: .array(ids.flatMap(forms))]])
      case ("$gt", .string), ("$gte", .string), ("$lt", .string), ("$lte", .string):
        tests.append(["$or": .array(forms(operand).map { ["_id": [name: $0]] })])
      default: others.append(name, operand)
      }
    }
    return ("$and", .array(tests + (others.isEmpty ? [] : [["_id": .document(others)]])))
  }
}
