extension ParseQuery {
  /// Writes `query`, whose names and values are those of Parse's storage form, as REST parameters.
  ///
  /// The result has the rules ``Rules/server`` where the guide's caveats would change or refuse it, and a ``schema``
  /// for each pointer field that no operand identifies.
  ///
  /// - Throws: `unsupported`, naming the construct, if Parse cannot say it exactly; `limit` if the result would
  ///   be too large or deep to read back.
  public init(_ query: Query) throws(QueryError) {
    try query.validate()
    var writer = ParseWriter(near: query.near, isCounted: query.wantsCount)
    self.init(where: try writer.constraints(for: query.root))
    order = try query.sort.map { key throws(QueryError) in
      try (key.isAscending ? "" : "-") + writer.names.key(for: key.path).name
    }.joined(separator: ",")
    if let projection = query.projection { try select(projection, names: &writer.names) }
    (skip, limit, count, schema) = (query.skip, query.limit, query.wantsCount, writer.names.schema)
    let needsNoBound = if case .spherical(_, _, nil) = query.near?.measure { true } else { false }
    if needsNoBound || (try? Query(self)) == nil {
      rules = .server
      do { _ = try Query(self) } catch { throw error.recoded(as: .unsupported).at("Parse would refuse this") }
    }
    try document.requireReadableAsQuery()
  }

  private mutating func select(_ projection: Projection, names: inout ParseNames) throws(QueryError) {
    var listed: [String] = []
    var missing = ParseSchema.alwaysReturned
    for entry in projection.entries {
      let name = entry.path.text.quoted
      let isAlwaysReturned = ParseSchema.alwaysReturned.contains(where: entry.path.isWithin)
      switch entry.action {
      case .exclude where isAlwaysReturned:
        throw .inexpressible("a projection without \(name), which it always returns", in: "Parse")
      case .include where isAlwaysReturned: missing.removeAll { $0 == entry.path }
      case .include, .exclude: listed.append(try names.projectedName(for: entry.path))
      default: throw .inexpressible("a projection that computes or cuts \(name)", in: "Parse")
      }
    }
    guard projection.isInclusion else {
      excludeKeys = listed
      return
    }
    missing.removeAll { $0 == .id }
    guard missing.isEmpty else {
      throw .inexpressible(
        "a projection of just these fields, since 'keys' also returns the timestamps and permissions",
        in: "Parse",
        hint: "add \(missing.map(\.text).joined(separator: ",")) to the fields")
    }
    keys = listed.isEmpty ? ["objectId"] : listed
  }
}

/// Writes a filter as a `where` object.
struct ParseWriter {
  /// One key of an object, with its value.
  typealias Clause = (key: String, value: Value)

  var names = ParseNames()
  /// The near condition, until it has been written.
  private var near: Near?
  private let isCounted: Bool

  init(near: Near?, isCounted: Bool) {
    self.near = near
    self.isCounted = isCounted
  }

  mutating func constraints(for filter: FilterNode) throws(QueryError) -> Document {
    Self.object(try clauses(for: filter) + nearClauses())
  }

  private mutating func clauses(for node: FilterNode) throws(QueryError) -> [Clause] {
    switch node {
    case .field(let path, let conditions): return try clauses(for: conditions, on: names.key(for: path))
    case .and(let nodes, .keys): return Array(try parts(nodes).joined())
    case .and(let nodes, .list): return nodes.isEmpty ? [] : Self.group("$and", try parts(nodes))
    case .or(let nodes): return Self.any(try parts(nodes))
    case .nor(let nodes):
      if nodes.count == 1, case .field(let path, let conditions) = nodes[0] {
        return try negation(of: conditions, on: names.key(for: path))
      }
      return nodes.isEmpty ? [] : Self.group("$nor", try parts(nodes))
    case .itself: throw .inexpressible("a test of an element itself", in: "Parse")
    case .expression: throw .inexpressible("$expr", in: "Parse")
    case .nearPlace: return try nearClauses()
    }
  }

  private mutating func parts(_ nodes: [FilterNode]) throws(QueryError) -> [[Clause]] {
    var parts: [[Clause]] = []
    for node in nodes { parts.append(try clauses(for: node)) }
    return parts
  }

  private mutating func nearClauses() throws(QueryError) -> [Clause] {
    guard let near = near.take() else { return [] }
    guard case .spherical(let center, let min, let max) = near.measure else {
      throw .inexpressible("$near on a flat plane", in: "Parse", hint: "use $nearSphere")
    }
    guard (min?.value ?? 0) == 0 else { throw .inexpressible("$minDistance", in: "Parse") }
    var operators: Document = ["$nearSphere": center.parseValue]
    if let max {
      // Parse Server can count near only when its bound is spelt $maxDistance.
      switch isCounted ? .radians : max.unit {
      case .kilometers, .meters: operators.append("$maxDistanceInKilometers", .double(max.kilometers))
      case .parseServerMiles: operators.append("$maxDistanceInMiles", .double(max.value))
      case .radians, .miles, .mongoMeters, .parseClientMiles:
        operators.append("$maxDistance", .double(max.radians))
      }
    }
    return [(try names.key(for: near.path).name, .document(operators))]
  }

  /// The clauses as the keys of one object or, if a key is needed twice, under `$and`.
  static func object(_ clauses: [Clause]) -> Document {
    guard clauses.count > 1, Set(clauses.map(\.key)).count < clauses.count else {
      return Document(clauses.map { ($0.key, $0.value) })
    }
    return ["$and": .array(clauses.map { [$0.key: $0.value] })]
  }

  static func group(_ name: String, _ parts: [[Clause]]) -> [Clause] {
    [(name, .array(parts.map { .document(object($0)) }))]
  }

  static func any(_ parts: [[Clause]]) -> [Clause] {
    parts.isEmpty ? [("objectId", ["$in": []])] : parts.count == 1 ? parts[0] : group("$or", parts)
  }
}
