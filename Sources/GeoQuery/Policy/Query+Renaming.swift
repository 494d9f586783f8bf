extension Query {
  /// Returns the query with its fields renamed, in the filter, near, the sort and the projection.
  ///
  /// A name covers what lies under it, so `["owner": "user"]` turns `owner.name` into `user.name`. The longest name
  /// that fits wins, and all apply at once, so two fields can trade names. Values are left as they are. A policy that
  /// has been applied uses stored names, so it stays as it is, and checks the new ones.
  ///
  /// - Throws: `invalid-query` for a bad name, or if two sort or projection keys become one;
  ///   `unsupported` if a field would move out of the array that `$elemMatch` tests; `forbidden` under a policy.
  public func renaming(_ newNames: [String: String]) throws(QueryError) -> Query {
    try renaming(FieldAlias.list(newNames))
  }

  /// The same for a list, in which a repeated name is `invalid-query`.
  package func renaming(_ names: [FieldAlias]) throws(QueryError) -> Query {
    try validate()
    guard !names.isEmpty else { return self }
    let renaming = try Renaming(names)
    var query = written
    try renaming.requireOnlyDirectReads(in: [.match(query.root)])
    query.root = try renaming.applied(to: query.root)
    if let near { query.near?.path = try renaming.applied(to: near.path) }
    for index in sort.indices { query.sort[index].path = try renaming.applied(to: sort[index].path) }
    try SortKey.check(query.sort)
    if let projection = query.projection { query.projection = try renaming.applied(to: projection) }
    return try policy.map(query.restricted(by:)) ?? query
  }
}

extension Policy {
  /// The same rules with their fields renamed.
  func renaming(_ names: [FieldAlias]) throws(QueryError) -> Policy {
    names.isEmpty ? self : try Renaming(names).applied(to: self)
  }
}

/// Gives fields new names. The longest old name that fits a path wins.
struct Renaming {
  private var newNames: [[UInt8]: String] = [:]
  private var longest = 0

  init(_ names: [FieldAlias]) throws(QueryError) {
    for (old, new) in names.map({ ($0.old, $0.new) }) {
      do {
        _ = (try FieldPath(strict: old), try FieldPath(strict: new))
      } catch {
        throw error.at("renaming")
      }
      guard newNames.updateValue(new, forKey: Array(old.utf8)) == nil else {
        throw QueryError(.invalidQuery, "\(old.quoted) is renamed twice", hint: "keep one new name")
      }
      longest = max(longest, old.utf8.count)
    }
  }

  /// The longest old name that `place` starts with: its length, and its new name.
  private func match(for place: FieldPlace) -> (length: Int, new: String)? {
    let head = place.leadingBytes(longest + 1)
    for length in (0...min(longest, head.count)).reversed()
    where length == head.count || head[length] == UInt8(ascii: ".") {
      if let new = newNames[Array(head[..<length])] { return (length, new) }
    }
    return nil
  }

  func applied(to path: FieldPath) throws(QueryError) -> FieldPath { try applied(to: FieldPlace(path)) }

  /// The new form of the place's last segment.
  private func applied(to place: FieldPlace) throws(QueryError) -> FieldPath {
    let start = place.outer.reduce(0) { $0 + $1.text.utf8.count + 1 }
    guard let (length, new) = match(for: place), length > start else { return place.path }
    let renamed = new + String(Substring(place.path.text.utf8.dropFirst(length - start)))
    guard !place.outer.isEmpty else { return try FieldPath(renamed) }
    let array = try applied(to: FieldPath(place.outer.map(\.text).joined(separator: "."))).text + "."
    guard renamed.utf8.starts(with: array.utf8) else {
      throw QueryError(
        .unsupported,
        "\(place.text.quoted) cannot become \(renamed.quoted), outside the array that is tested",
        hint: "give it a name under \(array.quoted)")
    }
    return try FieldPath(String(Substring(renamed.utf8.dropFirst(array.utf8.count))))
  }

  func applied(to filter: FilterNode) throws(QueryError) -> FilterNode {
    try FilterRewriter(path: applied(to:), expression: applied(to:)).rewrite(filter)
  }

  func applied(to expression: QueryExpression) throws(QueryError) -> QueryExpression {
    if let path = expression.fieldPath { return .field(try applied(to: path)) }
    return try QueryError.wrapping { try expression.mappingChildren { child, _ in try applied(to: child) } }
  }

  /// Fails if a renamed field may be read through a copy of what holds it, such as `$$ROOT`, under its old name.
  func requireOnlyDirectReads(in stages: [Pipeline.Stage]) throws(QueryError) {
    let oldPaths = newNames.keys.compactMap { try? FieldPath(String(decoding: $0, as: UTF8.self)) }
    var (copied, isStored) = (Set<String>(), true)
    func check(_ keys: some Sequence<String>) throws(QueryError) {
      guard let key = keys.first(where: copied.contains) else { return }
      throw QueryError(
        .unsupported, "\(key.quoted) is renamed, and may be read through a copy of the object that holds it",
        hint: "read the field by its own path, or use its stored name")
    }
    try stages.forEachAtAnyDepth { stage throws(QueryError) in
      try stage.forEachField { place, _ throws(QueryError) in
        try check(place.segments.flatMap(\.parts).dropFirst(isStored ? 1 : 0))
      }
      for expression in stage.expressions {
        if expression.readsWholeDocument { copied.formUnion(oldPaths.map(\.root)) }
        expression.forEachPath { path, _ in
          copied.formUnion(
            oldPaths.filter { $0 != path && $0.isWithin(path) }.map { $0.parts[path.parts.count] })
        }
      }
      for expression in stage.expressions + (stage.join?.pipeline.source.root.expressions ?? []) {
        try expression.walk { part throws(QueryError) in
          if case .variable(_, let path?) = part { try check(path.parts) }
        }
      }
      isStored = isStored && !stage.replacesDocuments
    }
  }

  func applied(to projection: Projection, isSet: Bool = false) throws(QueryError) -> Projection? {
    var entries = projection.entries
    for (index, entry) in projection.entries.enumerated() {
      entries[index].path = try applied(to: entry.path)
      if let expression = entry.expression { entries[index].action = .computed(try applied(to: expression)) }
      if let filter = entry.elementFilter, case .field(_, let conditions) = try applied(to: filter),
        case .element(let test) = conditions[0]
      {
        entries[index].action = .firstMatch(test)
      }
    }
    return try isSet
      ? Projection(entries, isInclusion: false) : Projection(entries, isStage: projection.isInclusion)
  }

  func applied(to policy: Policy) throws(QueryError) -> Policy {
    var policy = policy
    if let paths = policy.fields?.paths { policy.fields = AllowedFields(try paths.map(applied(to:))) }
    policy.requirements = try policy.requirements.map(applied(to:))
    return policy
  }
}
