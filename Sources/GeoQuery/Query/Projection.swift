/// Which fields a query returns. One that exists is one that MongoDB accepts.
public struct Projection: Hashable, Sendable {
  package enum Action: Hashable, Sendable {
    case include, exclude
    /// Outputs this value, whatever the document holds.
    case constant(Value)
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
  }

  /// In the order written. There is at least one.
  package let entries: [Entry]
  /// Whether only the named fields (and `_id`, unless excluded) are returned. Otherwise all the others are.
  public let isInclusion: Bool

  /// Returns `nil` for no entries, which means whole documents.
  package init?(_ entries: [Entry]) throws(QueryError) {
    guard let first = entries.first else { return nil }
    let deciding = entries.filter { entry in
      if case .constant = entry.action { return true }
      return entry.path != .id
    }
    let isInclusion = (deciding.first ?? first).action != .exclude
    if let odd = deciding.first(where: { ($0.action != .exclude) != isInclusion }) {
      throw QueryError(
        .invalidQuery,
        "a projection cannot both include and exclude fields, as it does at \(odd.path.text.quoted)",
        hint: "only _id may go against the rest")
    }
    let paths = entries.map(\.path).sortedWithChildrenAfterParents()
    for (parent, child) in zip(paths, paths.dropFirst()) where child.isWithin(parent) {
      throw QueryError(
        .invalidQuery, "the projection names both \(parent.text.quoted) and \(child.text.quoted)",
        hint: "keep only one of them")
    }
    self.entries = entries
    self.isInclusion = isInclusion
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
