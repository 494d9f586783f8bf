extension JSONParser {
  /// Appends the value at the start of `text`, and returns its length. After an error, rewind the writer.
  ///
  /// Unless `isWhole`, the fields of an object that `keys` does not want are checked but not kept.
  /// `block` is the memory that holds `text`. Bytes past the end of the text are read from it, and ignored.
  package static func parseRecord(
    _ text: Bytes, in block: Bytes, keys: borrowing RecordKeys, isWhole: Bool, into writer: inout PackedWriter
  ) throws(QueryError) -> Int {
    let parser = JSONParser(text, in: block)
    do throws(Failure) {
      let first = parser.skipSpace(parser.start)
      guard parser.byte(at: first) == UInt8(ascii: "{") else {
        return try parser.value(at: first, depth: 1, into: &writer) - parser.start
      }
      return try parser.record(at: first, keys: keys, isWhole: isWhole, into: &writer) - parser.start
    } catch {
      throw parser.describe(error)
    }
  }

  @inline(__always)
  private func record(
    at open: Cursor, keys: borrowing RecordKeys, isWhole: Bool, into writer: inout PackedWriter
  ) throws(Failure) -> Cursor {
    let mark = writer.begin(.document)
    var (cursor, field) = (open + 1, 0)
    while byte(at: cursor) != UInt8(ascii: "}") {
      let isKept: Bool
      let hasRoom = readableEnd - cursor >= 32
      if _fastPath(hasRoom), let lead = keys.lead(ofField: field, at: cursor, before: end) {
        isKept = isWhole || lead.pointee.isWanted
        if isKept {
          let key = lead.pointee.key
          writer.key(bytes: Bytes(start: cursor + key.lowerBound, count: key.upperBound &- key.lowerBound))
        }
        cursor = skipSpace(cursor + lead.pointee.length)
      } else {
        guard let member = try member(after: cursor, isFirst: field == 0, escapedKeyInto: &writer) else {
          break
        }
        isKept = isWhole || member.plainKey.map { keys.wants($0) } != false
        if let key = member.plainKey {
          if isKept { writer.key(bytes: key) }
          if hasRoom { keys.remember(cursor..<member.value, key: key, ofField: field) }
        }
        cursor = member.value
      }
      if isKept {
        cursor =
          if let end = plainScalar(at: cursor, into: &writer) { end } else {
            try otherValue(at: cursor, depth: 2, into: &writer)
          }
      } else {
        cursor =
          if let end = plainScalarEnd(from: cursor) { end } else {
            try skip(at: cursor, depth: 2, using: &writer)
          }
      }
      field &+= 1
    }
    writer.end(mark)
    if _slowPath(ExtendedJSON.mayBeWrapper(writer.value(at: mark))) {
      try unwrap(at: mark, openedAt: open, depth: 1, in: &writer)
    }
    return skipSpace(cursor) + 1
  }

  /// The length of the record at the start of `text`, if it is well formed, has the keys that `keys` expects, and
  /// holds under `key` a pair whose second number is plainly outside `bounds`. `scratch` may be left longer.
  package static func length(
    ofRecord text: Bytes, in block: Bytes, keys: borrowing RecordKeys, withPairUnder key: Bytes,
    outside bounds: (low: Double, high: Double), scratch: inout PackedWriter
  ) -> Int? {
    let parser = JSONParser(text, in: block)
    guard parser.byte(at: parser.start) == UInt8(ascii: "{") else { return nil }
    var (cursor, field, isOutside) = (parser.start + 1, 0, false)
    while parser.byte(at: cursor) != UInt8(ascii: "}") {
      guard parser.readableEnd - cursor >= 32,
        let lead = keys.lead(ofField: field, at: cursor, before: parser.end)
      else { return nil }
      let name = lead.pointee.key
      let isPair =
        lead.pointee.isWanted && !isOutside && name.upperBound &- name.lowerBound == key.count
        && Bytes(start: cursor + name.lowerBound, count: key.count).equals(key)
      cursor = parser.skipSpace(cursor + lead.pointee.length)
      if isPair {
        guard let end = parser.pairEnd(from: cursor, outside: bounds) else { return nil }
        (cursor, isOutside) = (end, true)
      } else if let end = parser.plainScalarEnd(from: cursor) {
        cursor = end
      } else {
        guard let end = try? parser.skip(at: cursor, depth: 2, using: &scratch) else { return nil }
        cursor = end
      }
      field &+= 1
    }
    return isOutside ? cursor + 1 - parser.start : nil
  }

  @inline(__always)
  private func pairEnd(from open: Cursor, outside bounds: (low: Double, high: Double)) -> Cursor? {
    guard byte(at: open) == UInt8(ascii: "["), case let first = skipSpace(open + 1), first < end,
      let x = plainNumber(at: first), byte(at: first + x.length) == UInt8(ascii: ","),
      case let second = skipSpace(first + x.length + 1), second < end, let y = plainNumber(at: second),
      y.isPlainlyOutside(bounds.low, bounds.high), case let close = skipSpace(second + y.length),
      byte(at: close) == UInt8(ascii: "]")
    else { return nil }
    return close + 1
  }

  /// Checks a value without keeping it. `writer` is only scratch space.
  private func skip(at cursor: Cursor, depth: Int, using writer: inout PackedWriter) throws(Failure) -> Cursor
  {
    guard byte(at: cursor) == UInt8(ascii: "[") else {
      let mark = writer.offset
      let next = try otherValue(at: cursor, depth: depth, into: &writer)
      writer.rewind(to: mark)
      return next
    }
    var (next, isDone) = try firstElement(after: cursor, depth: depth)
    while !isDone {
      next =
        if let end = plainScalarEnd(from: next) { end } else {
          try skip(at: next, depth: depth &+ 1, using: &writer)
        }
      (next, isDone) = try nextElement(after: next)
    }
    return next
  }
}
