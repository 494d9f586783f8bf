extension ParseReader {
  /// Reads `-stars, name`. As on Parse Server, a repeated key keeps its first place and its last direction.
  func sort(_ order: String) throws(QueryError) -> [SortKey] {
    var keys: [SortKey] = []
    for item in order.commaSeparatedItems where keys.count <= 32 {
      let isDescending = item.utf8.first == UInt8(ascii: "-")
      let name = isDescending ? String(Substring(item.utf8.dropFirst())) : item
      // Parse Server lets a sort, and only a sort, name the timestamps as they are stored.
      let isStoredTimestamp = name == "_created_at" || name == "_updated_at"
      let key = SortKey(try isStoredTimestamp ? FieldPath(name) : path(of: name), isAscending: !isDescending)
      if let place = keys.firstIndex(where: { $0.path == key.path }) {
        keys[place] = key
      } else {
        keys.append(key)
      }
    }
    try SortKey.check(keys)
    return keys
  }

  mutating func projection(keys: [String]?, excluding excludeKeys: [String]) throws(QueryError) -> Projection?
  {
    var excluded: [FieldPath] = []
    for name in excludeKeys where !name.isEmpty {
      let paths = try paths(returnedBy: name)
      if paths.contains(where: ParseSchema.alwaysReturned.contains) {
        warn(.ignoredKey, "Parse always returns \(name.quoted); take it out of excludeKeys")
      } else {
        excluded += paths
      }
    }
    guard let keys else {
      return try Projection(Self.outermost(excluded).map { Projection.Entry($0, .exclude) })
    }
    var named: [FieldPath] = []
    for name in keys where !name.isEmpty { named += try paths(returnedBy: name) }
    if !excluded.isEmpty { named = try Self.subtracting(excluded, from: named) }
    let asked = Set(named)
    let entries = try Self.outermost(named + ParseSchema.alwaysReturned)
    return try Projection(entries.map { Projection.Entry($0, .include, isImplied: !asked.contains($0)) })
  }

  private func path(of name: String) throws(QueryError) -> FieldPath {
    guard name != "$score" else { throw Self.needsTextIndex("$score") }
    return try FieldPath(strict: schema.field(named: name).path.text)
  }

  private func paths(returnedBy name: String) throws(QueryError) -> [FieldPath] {
    if name == "ACL" { return [FieldPath(literal: "_rperm"), FieldPath(literal: "_wperm")] }
    let path = try path(of: name)
    let root = String(name.prefix { $0 != "." })
    guard root == name || schema.type(of: root)?.isPointer != true else {
      throw .needsAnotherClass("the key \(name.quoted), which goes through a pointer,")
    }
    return [path]
  }

  private static func outermost(_ paths: [FieldPath]) throws(QueryError) -> [FieldPath] {
    try Projection(including: paths)?.entries.map(\.path) ?? []
  }

  private static func subtracting(_ excluded: [FieldPath], from named: [FieldPath]) throws(QueryError)
    -> [FieldPath]
  {
    func lineage(_ path: FieldPath) -> [Substring] {
      path.text.indices.filter { path.text[$0] == "." }.map { path.text[..<$0] } + [path.text[...]]
    }
    let gone = Set(excluded.map { $0.text[...] })
    let kept = named.filter { !lineage($0).contains(where: gone.contains) }
    let whole = Set(kept.map { $0.text[...] })
    if let part = excluded.first(where: { lineage($0).contains(where: whole.contains) }) {
      throw QueryError(
        .unsupported, "a projection cannot leave \(part.text.quoted) out of a field that 'keys' selects",
        hint: "list the parts to keep under 'keys'")
    }
    return kept
  }
}
