extension PackedValue {
  /// A copy in which each value is replaced if `substitute` returns one, from the outside in.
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

extension Document {
  /// Whether it, or an object at any depth in it, has this text under `key`.
  package func containsObject(whose key: StaticString, is text: StaticString) -> Bool {
    withPacked { $0.firstNested { $0[key]?.equals(literal: text) == true } != nil }
  }

  /// Whether an object at any depth repeats a key, or has text under `where` beside a `className`.
  package var holdsRepeatedKeyOrTextQuery: Bool {
    func isSuch(_ value: PackedValue) -> Bool {
      guard value.kind == .document else { return false }
      // Keys of different lengths differ, which rules out most objects at once.
      var lengths: UInt64 = 0
      let mayRepeat = value.fields.contains {
        exchange(&lengths, with: lengths | 1 &<< $0.key.count) &>> $0.key.count & 1 == 1
      }
      return mayRepeat && Set(value.fields.map { Array($0.key) }).count < value.childCount
        || value["where"]?.kind == .string && value["className"] != nil
    }
    return withPacked { $0.firstNested(where: isSuch) != nil }
  }
}
