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

  /// Sets the fields that the objects at `path` keep. The results themselves are at the empty path.
  func apply(to writer: inout ParseObjectWriter, at path: [String] = []) {
    let below = keys?.filter { $0.count > path.count && $0.starts(with: path) }
    if let below, path.isEmpty || !below.isEmpty {
      writer.selected = NameSet(below.map { $0[path.count] } + (path.isEmpty ? addedKeys : []))
    }
    guard !excluded.isEmpty else { return }
    writer.excluded = NameSet(excluded.filter { $0.dropLast() == path[...] }.compactMap(\.last))
  }
}
