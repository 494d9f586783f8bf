/// Gathers the different values of a field, by the rules of MongoDB's `distinct`.
///
/// An array at the end of the path gives its elements. Values that compare as equal, such as 1 and 1.0, count once.
package final class DistinctValues {
  private let path: FieldPath
  private let found = ValueIndex()

  package init(of path: FieldPath) { self.path = path }

  /// The values so far, in MongoDB's order.
  package var values: [Value] { found.sortedValues }

  package func add(_ document: Document) {
    document.forEachValue(at: path) { _ = found.number(adding: $0) }
  }
}

extension Document {
  /// Visits the values at a path as `distinct` and `$lookup` find them. An array at its end gives its elements.
  func forEachValue(at path: FieldPath, _ visit: (PackedValue) -> Void) {
    withPacked { document in path.text.withBytes { document.forEachValue(at: $0, visit) } }
  }
}

extension PackedValue {
  fileprivate func forEachValue(at path: Bytes, _ visit: (PackedValue) -> Void) {
    let key = path.part(0..<(path.firstIndex(of: UInt8(ascii: ".")) ?? path.count))
    var inner = self[bytes: key]
    if kind == .array {
      // Unlike in a filter, digits after an array are only a position, and never a key of its elements.
      guard key.allSatisfy(\.isDigit) else {
        for element in elements where element.kind == .document { element.forEachValue(at: path, visit) }
        return
      }
      guard let position = Int(key.string), String(position) == key.string else { return }
      inner = elements.dropFirst(position).first { _ in true }
    }
    guard let inner else { return }
    guard key.count == path.count else {
      return inner.forEachValue(at: path.part(key.count + 1..<path.count), visit)
    }
    if inner.kind == .array { inner.elements.forEach(visit) } else { visit(inner) }
  }
}
