/// One key of a sort.
public struct SortKey: Hashable, Sendable {
  /// The field to sort by.
  public var path: FieldPath
  /// Whether the smallest value comes first.
  public var isAscending: Bool

  /// Creates a key.
  public init(_ path: FieldPath, isAscending: Bool) {
    self.path = path
    self.isAscending = isAscending
  }

  /// Reads `-stars, name`: paths between commas, with a minus sign for descending.
  package static func list(_ text: String) throws(QueryError) -> [SortKey] {
    var keys: [SortKey] = []
    for item in text.commaSeparatedItems {
      let isDescending = item.utf8.first == UInt8(ascii: "-")
      let name = isDescending ? String(Substring(item.utf8.dropFirst())) : item
      keys.append(SortKey(try FieldPath(strict: name), isAscending: !isDescending))
    }
    try check(keys)
    return keys
  }

  /// Fails where MongoDB would: past 32 keys, or on a repeated one.
  package static func check(_ keys: [SortKey]) throws(QueryError) {
    guard keys.count <= 32 else {
      throw QueryError(.invalidQuery, "a sort has at most 32 keys, not \(keys.count)")
    }
    for (index, key) in keys.enumerated() where keys[..<index].contains(where: { $0.path == key.path }) {
      throw QueryError(.invalidQuery, "the sort names \(key.path.text.quoted) twice")
    }
  }
}

extension String {
  /// The items of `a, b`, without the spaces around them. Empty text has none.
  package var commaSeparatedItems: [String] {
    guard !isEmpty else { return [] }
    return utf8.split(separator: UInt8(ascii: ","), omittingEmptySubsequences: false).map { item in
      var item = item.drop { $0 == UInt8(ascii: " ") }
      while item.last == UInt8(ascii: " ") { item = item.dropLast() }
      return String(Substring(item))
    }
  }
}
