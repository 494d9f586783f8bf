extension PackedValue {
  /// A copy in which each value that `substitute` answers for is replaced, from the outside in.
  func substituting(_ substitute: (PackedValue) throws(QueryError) -> Value?) throws(QueryError) -> Value {
    var writer = PackedWriter(capacity: size)
    try copy(into: &writer, depth: 0, substitute)
    let copy = Value(copying: writer.value(at: 0))
    _ = consume writer
    return copy
  }

  private func copy(
    into writer: inout PackedWriter, depth: Int, _ substitute: (PackedValue) throws(QueryError) -> Value?
  ) throws(QueryError) {
    if let replacement = try substitute(self) { return writer.append(replacement) }
    guard isContainer else { return writer.append(packed: self) }
    guard depth < Limits.maxDepth else { throw Limits.tooDeep("a value") }
    let mark = writer.begin(kind)
    if kind == .array {
      for element in elements { try element.copy(into: &writer, depth: depth + 1, substitute) }
    } else {
      for field in fields {
        writer.key(bytes: field.key)
        try field.value.copy(into: &writer, depth: depth + 1, substitute)
      }
    }
    writer.end(mark)
  }

  /// This value or the first one inside it, at any depth, that passes `test`.
  package func firstNested(where test: (PackedValue) -> Bool) -> PackedValue? {
    if test(self) { return self }
    var open = isContainer ? [elements] : []
    while !open.isEmpty {
      guard let value = open[open.count - 1].next() else {
        open.removeLast()
        continue
      }
      if test(value) { return value }
      if value.isContainer { open.append(value.elements) }
    }
    return nil
  }
}
