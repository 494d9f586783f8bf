import GeoQuery

/// The one object of a file that may only wrap its records, as the reply of a web API does.
struct Wrapper: Sendable {
  /// The paths of its arrays of objects.
  private(set) var lists: [String] = []
  private(set) var isTopoJSON = false
  private var hasID = false

  /// Returns `nil` unless `text` is one object, or the start of one, that has no `_id`.
  init?(_ text: Bytes) {
    if case .at(let end) = JSONScanner.valueEnd(in: text), text.skippingJSONSpace(from: end) < text.count {
      return nil
    }
    var parser = JSONParser(text)
    guard parser.peek() == UInt8(ascii: "{") else { return nil }
    // What stands before a fault, or before the text's end, still counts.
    _ = try? walk(&parser, in: text, under: "", levels: 6)
    if hasID { return nil }
  }

  var listNames: String { lists.prefix(5).map(\.quoted).joined(separator: " or ") }

  var remedy: Remedy { .records(lists.count == 1 ? lists[0] : nil) }

  /// The same warning, with the likely cause if it is of a field that no document has.
  func explaining(_ warning: QueryWarning) -> QueryWarning {
    guard warning.code == .unknownField, !lists.isEmpty else { return warning }
    let cause = "the file is one object, with records in \(listNames); unless that array is named"
    return QueryWarning(warning.code, "\(cause), \(warning.message)", remedies: [remedy])
  }

  /// Returns whether it reached the object's end.
  private mutating func walk(_ parser: inout JSONParser, in text: Bytes, under prefix: String, levels: Int)
    throws(QueryError) -> Bool
  {
    var isFirst = true
    while lists.count < 20, let key = try parser.nextKey(isFirst: isFirst) {
      isFirst = false
      hasID = hasID || prefix.isEmpty && key == "_id"
      let first = parser.peek()
      let value = text.part(parser.offset..<text.count)
      if first == UInt8(ascii: "{"), levels > 1 {
        guard try walk(&parser, in: text, under: prefix + key + ".", levels: levels - 1) else { return false }
        continue
      }
      if prefix.isEmpty, key == "type", value.starts(with: #""Topology""#.utf8) { isTopoJSON = true }
      if first == UInt8(ascii: "["), value[value.skippingJSONSpace(from: 1)...].first == UInt8(ascii: "{") {
        lists.append(prefix + key)
      }
      guard case .at(let length) = JSONScanner.valueEnd(in: value) else { return false }
      parser.advance(by: length)
    }
    return lists.count < 20
  }
}
