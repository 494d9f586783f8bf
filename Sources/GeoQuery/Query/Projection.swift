/// Which fields a query returns. It is always valid for MongoDB.
public struct Projection: Hashable, Sendable {
  package enum Action: Hashable, Sendable {
    case include, exclude
    /// Outputs this value, whatever the document holds.
    case constant(Value)
    /// `{$slice: …}`: keeps at most `count` elements of an array. A negative `start` counts from its end.
    case slice(start: Int, count: Int)
    /// `{$elemMatch: …}`: keeps the first element of a top-level array that passes, or else drops the field.
    case firstMatch(FilterNode)
    /// `{$meta: "geoNearDistance"}`: outputs near's distance, in the unit that near was written in.
    case distance
    /// Outputs what the expression gives, if anything. Only a stage has one.
    case computed(QueryExpression)
  }

  package struct Entry: Hashable, Sendable {
    package var path: FieldPath
    package var action: Action
    /// Whether a rule added it, as Parse's `keys` adds `_created_at`, and not the query's author.
    package var isImplied: Bool

    package init(_ path: FieldPath, _ action: Action, isImplied: Bool = false) {
      self.path = path
      self.action = action
      self.isImplied = isImplied
    }

    /// The test of `$elemMatch`, as a filter that the documents with such an element pass.
    package var elementFilter: FilterNode? {
      if case .firstMatch(let test) = action { .field(path, [.element(test)]) } else { nil }
    }

    var expression: QueryExpression? {
      if case .computed(let expression) = action { expression } else { nil }
    }

    /// Whether the output comes from the query, and not from the document's field at ``path``.
    package var isComputed: Bool {
      switch action {
      case .constant, .distance, .computed: true
      case .include, .exclude, .slice, .firstMatch: false
      }
    }
  }

  /// In the order written. There is at least one.
  package private(set) var entries: [Entry]
  /// Whether only the named fields (and `_id`, unless excluded) are returned. Otherwise all the others are.
  public let isInclusion: Bool

  /// Returns `nil` for no entries, which means whole documents.
  ///
  /// - Parameter isStage: Whether it is a `$project`, where a distance alone drops the other fields.
  package init?(_ entries: [Entry], isStage: Bool = false) throws(QueryError) {
    guard !entries.isEmpty else { return nil }
    let deciding = entries.filter { entry in
      switch entry.action {
      case .include, .exclude: entry.path != .id
      case .constant, .computed: true
      case .slice, .firstMatch, .distance: false
      }
    }
    let isInclusion =
      deciding.first.map { $0.action != .exclude } ?? Self.includesByDefault(entries, isStage: isStage)
    if let odd = deciding.first(where: { ($0.action != .exclude) != isInclusion }) {
      throw QueryError(
        .invalidQuery,
        "a projection cannot both include and exclude fields, as it does at \(odd.path.text.quoted)",
        hint: "only _id may go against the rest")
    }
    if let nested = entries.first(where: { $0.elementFilter != nil && $0.path.parts.count > 1 }) {
      throw QueryError(
        .invalidQuery, "a projection's $elemMatch takes a top-level field, not \(nested.path.text.quoted)")
    }
    try self.init(entries, isInclusion: isInclusion)
  }

  /// With computed entries and no inclusion, it is `$set`.
  init(_ entries: [Entry], isInclusion: Bool) throws(QueryError) {
    let paths = entries.map(\.path).sortedWithChildrenAfterParents()
    for (parent, child) in zip(paths, paths.dropFirst()) where child.isWithin(parent) {
      throw QueryError(
        .invalidQuery, "the projection names both \(parent.text.quoted) and \(child.text.quoted)",
        hint: "keep only one of them")
    }
    self.entries = entries
    self.isInclusion = isInclusion
  }

  /// MongoDB's choice where nothing but `_id` is plainly included or excluded.
  private static func includesByDefault(_ entries: [Entry], isStage: Bool) -> Bool {
    if entries.contains(where: { $0.action == .include }) { return true }
    if entries.contains(where: { if case .slice = $0.action { true } else { false } }) { return false }
    return entries.contains { $0.elementFilter != nil || isStage && $0.action == .distance }
  }

  var hasConstant: Bool { entries.contains { if case .constant = $0.action { true } else { false } } }

  var expressions: [QueryExpression] { entries.compactMap(\.expression) }

  func mappingExpressions(_ transform: (QueryExpression) throws -> QueryExpression) rethrows -> Projection {
    var projection = self
    for index in entries.indices {
      if let expression = entries[index].expression {
        projection.entries[index].action = .computed(try transform(expression))
      }
    }
    return projection
  }

  package var returnsDistance: Bool { entries.contains { $0.action == .distance } }

  /// The projection that leaves out each field that a distance would have filled.
  func withoutDistance() throws(QueryError) -> Projection? {
    try Projection(
      entries.compactMap { $0.action != .distance ? $0 : isInclusion ? nil : Entry($0.path, .exclude) })
  }

  /// A projection of whole top-level fields, which keeps all that this one reads and the fields `keys` too. `nil`
  /// keeps every field.
  func widened(toKeep keys: [String]) -> Projection? {
    guard isInclusion else {
      return try? Projection(
        entries.filter { $0.action == .exclude && $0.path.parts.count == 1 && !keys.contains($0.path.text) })
    }
    return try? Projection(including: (entries.map(\.path.root) + keys).map(FieldPath.init(strict:)))
  }

  /// Includes `paths`, and so `_id`. A path that another one covers is left out.
  package init?(including paths: [FieldPath]) throws(QueryError) {
    var outermost = Set<FieldPath>()
    var last: FieldPath?
    for path in paths.sortedWithChildrenAfterParents() where last.map(path.isWithin) != true {
      outermost.insert(path)
      last = path
    }
    try self.init(paths.filter { outermost.remove($0) != nil }.map { Entry($0, .include) })
  }
}

extension [FieldPath] {
  fileprivate func sortedWithChildrenAfterParents() -> [FieldPath] {
    map { (path: $0, key: $0.text.utf8.map { $0 == UInt8(ascii: ".") ? 0 : $0 }) }
      .sorted { $0.key.lexicographicallyPrecedes($1.key) }
      .map(\.path)
  }
}
