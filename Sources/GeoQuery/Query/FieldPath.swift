/// A dotted path to a field, such as `owner.name` or `tags.0`. Paths are compared by their bytes.
public struct FieldPath: Hashable, Sendable, CustomStringConvertible {
  /// The path as written, with its dots.
  public let text: String

  /// Creates any path that MongoDB's filters take. Parts may be empty, and may start with `$`.
  ///
  /// - Throws: `invalid-query` for a NUL, and `limit` for more than 100 parts.
  public init(_ text: String) throws(QueryError) {
    var (dots, hasNUL) = (0, false)
    text.withBytes { bytes in
      for byte in bytes {
        dots &+= byte == UInt8(ascii: ".") ? 1 : 0
        hasNUL = hasNUL || byte == 0
      }
    }
    guard !hasNUL else { throw QueryError(.invalidQuery, "the field name \(text.quoted) holds a NUL") }
    guard dots < Limits.maxDepth else { throw Limits.tooDeep("the path \(text.quoted)") }
    self.text = text
  }

  /// A path for a sort or a projection, where no part may be empty or start with `$`.
  package init(strict text: String) throws(QueryError) {
    try self.init(text)
    // Most names have one part, and need not be split.
    if let first = text.utf8.first, first != UInt8(ascii: "$"), !text.utf8.contains(UInt8(ascii: ".")) {
      return
    }
    for (index, part) in parts.enumerated() {
      let isReference = index > 0 && ["$id", "$ref", "$db"].contains(part)
      guard let first = part.utf8.first, first != UInt8(ascii: "$") || isReference else {
        throw QueryError(
          .invalidQuery, "the field name \(text.quoted) has a part that is empty or starts with $")
      }
    }
  }

  /// A path that the source code spells.
  package init(literal: StaticString) { text = literal.description }

  package static var id: FieldPath { FieldPath(literal: "_id") }
  package static var kinveyLocation: FieldPath { FieldPath(literal: "_geoloc") }

  /// The keys between the dots.
  public var parts: [String] {
    text.utf8.split(separator: UInt8(ascii: "."), omittingEmptySubsequences: false).map {
      String(Substring($0))
    }
  }

  /// The top-level key.
  package var root: String { String(Substring(text.utf8.prefix { $0 != UInt8(ascii: ".") })) }

  /// Whether this is `other`, or lies under it.
  package func isWithin(_ other: FieldPath) -> Bool {
    text.utf8.starts(with: other.text.utf8)
      && (text.utf8.dropFirst(other.text.utf8.count).first ?? UInt8(ascii: ".")) == UInt8(ascii: ".")
  }

  /// The same as ``text``.
  public var description: String { text }

  /// Whether the two have the same bytes.
  public static func == (a: FieldPath, b: FieldPath) -> Bool { a.text.isBytewiseEqual(to: b.text) }

  /// Hashes the bytes.
  public func hash(into hasher: inout Hasher) {
    text.withBytes { hasher.combine(bytes: UnsafeRawBufferPointer($0)) }
  }
}

/// A field, and the name to read it under.
package struct FieldAlias: Equatable, Sendable {
  let old: String
  let new: String

  package init(old: String, new: String) { (self.old, self.new) = (old, new) }

  static func list(_ newNames: [String: String]) -> [FieldAlias] {
    newNames.sorted { $0.key < $1.key }.map { FieldAlias(old: $0.key, new: $0.value) }
  }
}
