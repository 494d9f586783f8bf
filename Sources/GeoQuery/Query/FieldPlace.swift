/// The field that a condition tests, with the arrays of its enclosing `$elemMatch`es.
package struct FieldPlace {
  /// The paths of those arrays, outermost first. Each goes on from the one before.
  var outer: [FieldPath]
  package var path: FieldPath

  init(_ path: FieldPath, inside outer: [FieldPath] = []) {
    self.outer = outer
    self.path = path
  }

  /// The innermost of `arrays`, whose elements are being tested.
  init?(elementsOf arrays: [FieldPath]) {
    guard let path = arrays.last else { return nil }
    self.init(path, inside: arrays.dropLast())
  }

  var segments: [FieldPath] { outer + [path] }

  /// The whole dotted path.
  var text: String { outer.isEmpty ? path.text : segments.map(\.text).joined(separator: ".") }

  /// The start of ``text``, at a cost that does not grow with the rest of it.
  func leadingBytes(_ count: Int) -> [UInt8] {
    var bytes: [UInt8] = []
    for segment in outer where bytes.count < count {
      bytes += segment.text.utf8.prefix(count)
      bytes.append(UInt8(ascii: "."))
    }
    bytes += path.text.utf8.prefix(count)
    bytes.removeLast(max(0, bytes.count - count))
    return bytes
  }
}
