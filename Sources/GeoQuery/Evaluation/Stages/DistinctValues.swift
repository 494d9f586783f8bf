/// Gathers the different values of a field, by the rules of MongoDB's `distinct`.
///
/// An array at the end of the path gives its elements. Values that compare as equal, such as 1 and 1.0, count once.
package struct DistinctValues {
  private let parts: [String]
  private var found: [OwnedValue: Value] = [:]

  package init(of path: FieldPath) { parts = path.parts }

  /// The values so far, in MongoDB's order.
  package var values: [Value] { found.sorted { $0.key.packed.order(to: $1.key.packed) < 0 }.map(\.value) }

  package mutating func add(_ document: Document) {
    Value.document(document).forEachValue(at: parts[...]) { item in
      let key = OwnedValue(item)
      // A copy, so that a value does not keep its whole document alive.
      if found[key] == nil { found[key] = item.withPacked(Value.init(copying:)) }
    }
  }
}

extension Value {
  /// Visits the values at a path as `distinct` and `$lookup` find them. An array at its end gives its elements.
  func forEachValue(at path: ArraySlice<String>, _ visit: (Value) -> Void) {
    guard let key = path.first else { return arrayValue?.forEach(visit) ?? visit(self) }
    if let field = documentValue?[key] { return field.forEachValue(at: path.dropFirst(), visit) }
    guard let elements = arrayValue else { return }
    // Unlike in a filter, digits after an array are only a position, and never a key of its elements.
    guard key.utf8.allSatisfy(\.isDigit) else {
      for element in elements where element.documentValue != nil { element.forEachValue(at: path, visit) }
      return
    }
    if let position = Int(key), String(position) == key, position < elements.count {
      elements[position].forEachValue(at: path.dropFirst(), visit)
    }
  }
}
