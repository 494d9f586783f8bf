import GeoQuery

/// What `keys`, `excludeKeys` and `include` ask of a reply.
struct KeySelection {
  private let keys: [[String]]?
  private let excluded: [[String]]
  /// The pointers and arrays that `includeAll` adds to `keys`.
  private var addedKeys: [String] = []
  /// Each includes its prefixes too.
  private(set) var includePaths: [[String]]

  init(_ parameters: ParseParameters, schema: ParseSchema) {
    keys = parameters.keys?.map(\.dottedParts)
    excluded = parameters.excludeKeys.map(\.dottedParts)
    let hasStar = parameters.include.contains("*")
    let implied = ((keys ?? []) + excluded).filter { $0.count > 1 }.map { Array($0.dropLast()) }
    includePaths = hasStar ? [] : parameters.include.map(\.dottedParts) + implied
    guard hasStar || parameters.includeAll else { return }
    addedKeys = schema.names.sorted().filter { name in
      let type = schema.type(of: name)
      return type?.isPointer == true || type == .array || (type == .unknown && !schema.isComplete)
    }
    includePaths += addedKeys.map { [$0] }
  }

  /// The only fields that the objects at `path` keep, if there is such a list. The results are at the empty path.
  func selected(at path: [String]) -> [String]? {
    guard let below = keys?.filter({ $0.count > path.count && $0.starts(with: path) }),
      path.isEmpty || !below.isEmpty
    else { return nil }
    return below.map { $0[path.count] } + (path.isEmpty ? addedKeys : [])
  }

  private func excluded(at path: [String]) -> [String] {
    excluded.filter { $0.dropLast() == path[...] }.compactMap(\.last)
  }

  /// Sets the fields that the objects at `path` keep.
  func apply(to writer: inout ParseObjectWriter, at path: [String] = []) {
    writer.selected = selected(at: path).map(NameSet.init)
    if !excluded.isEmpty { writer.excluded = NameSet(excluded(at: path)) }
  }

  /// The stored fields that writing the results takes, or `nil` for all.
  func storedFields(of parseClass: ParseClass) -> Projection? {
    func paths(_ names: [String]) -> [FieldPath] {
      Set(names).sorted().filter { ParseSchema.isValidKey($0) }
        .flatMap { [ParseStorage.storageName($0), "_p_" + $0] }.compactMap { try? FieldPath($0) }
    }
    let needed = ParseSchema.alwaysReturned + paths(parseClass.userFields)
    guard let selected = selected(at: []) else {
      return try? Projection(
        paths(excluded(at: [])).filter { !needed.contains($0) }.map { Projection.Entry($0, .exclude) })
    }
    // Each login is stored under its provider's name.
    return selected.contains("authData") ? nil : try? Projection(including: needed + paths(selected))
  }
}
