extension ByteBuffer {
  /// Appends `value` as plain JSON, the way a Node server writes what its MongoDB driver read: a date is ISO text,
  /// an ObjectId is hexadecimal text, bytes are base 64, and a whole number has no fraction.
  package mutating func appendJavaScript(_ value: PackedValue) {
    switch value.kind {
    case .string, .int32, .int64, .bool, .null: appendJSON(value)
    case .double, .decimal: appendJavaScript(number: value.number ?? .nan)
    case .document, .array: appendContainer(value) { $0.appendJavaScript($1) }
    case .date:
      append(UInt8(ascii: "\""))
      if append(isoDate: value.payload(Int64.self)) { return append(UInt8(ascii: "\"")) }
      truncate(to: count - 1)
      append(literal: "null")
    case .binary: append("\"\(Base64.encode(value.contents.dropFirst()))\"")
    case .objectID, .pattern, .timestamp, .minKey, .maxKey:
      if case .objectID(let id) = Value(copying: value) { append("\"\(id)\"") } else { appendJSON(value) }
    }
  }

  /// JSON has no infinity and no NaN, so they are null.
  mutating func appendJavaScript(number: Double) {
    if abs(number) < 0x1p53, let whole = Int64(exactly: number) { return append(decimal: whole) }
    if number.isFinite { appendJSON(double: number) } else { append(literal: "null") }
  }

  /// Appends an object or an array whose values `appendValue` writes.
  @inline(__always)
  mutating func appendContainer(
    _ container: PackedValue, _ appendValue: (inout ByteBuffer, PackedValue) -> Void
  ) {
    guard container.kind == .array else {
      append(UInt8(ascii: "{"))
      for (key, value) in container.fields { appendField(key) { appendValue(&$0, value) } }
      return closeList(with: "}")
    }
    append(UInt8(ascii: "["))
    for element in container.elements {
      appendValue(&self, element)
      append(UInt8(ascii: ","))
    }
    closeList(with: "]")
  }
}

extension ByteBuffer {
  package mutating func appendJavaScript(_ value: Value) { value.withPacked { appendJavaScript($0) } }
}
