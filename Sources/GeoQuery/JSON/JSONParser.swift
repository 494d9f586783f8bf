/// Reads Extended JSON (RFC 8259 with MongoDB's `$date`, `$oid` and so on) straight into packed form.
///
/// Errors are `syntax` or `limit`, with a span that counts from the start of the text, and no source.
package struct JSONParser {
  typealias Cursor = UnsafePointer<UInt8>

  /// The first thing wrong with the text. It is small, so that the parser's hot paths stay lean.
  struct Failure: Error, @unchecked Sendable {
    let problem: JSONProblem
    let place: Cursor
  }

  private let start: Cursor
  let end: Cursor
  private let maxDepth: Int
  private var cursor: Cursor

  /// `text` must outlive the parser.
  package init(_ text: Bytes, maxDepth: Int = Limits.maxDepth) {
    start = text.baseAddress ?? ("" as StaticString).utf8Start
    end = start + text.count
    cursor = start
    self.maxDepth = maxDepth
  }

  /// How many bytes have been read.
  package var offset: Int { cursor - start }

  /// Skips white space and returns the next byte, without taking it.
  package mutating func peek() -> UInt8? {
    cursor = skipSpace(cursor)
    return cursor < end ? cursor.pointee : nil
  }

  /// Takes the byte that ``peek()`` returned.
  package mutating func advance() { if cursor < end { cursor += 1 } }

  /// Fails unless only white space is left.
  package mutating func expectEnd() throws(QueryError) {
    if peek() != nil { throw describe(Failure(problem: .trailingText, place: cursor)) }
  }

  /// Appends the next value to `writer`. After an error the writer holds a part of it, so rewind it.
  ///
  /// If the value is an object and `wanted` is given, its other fields are checked but not kept.
  package mutating func parseValue(into writer: inout PackedWriter, keeping wanted: KeySet? = nil)
    throws(QueryError)
  {
    do throws(Failure) {
      cursor = skipSpace(cursor)
      if let wanted, byte(at: cursor) == UInt8(ascii: "{") {
        cursor = try object(at: cursor, depth: 1, into: &writer) { wanted.contains($0) }
      } else {
        cursor = try value(at: cursor, depth: 1, into: &writer)
      }
    } catch {
      throw describe(error)
    }
  }

  private func describe(_ failure: Failure) -> QueryError {
    failure.problem.error(at: failure.place - start, isAtEnd: failure.place >= end)
  }

  /// The byte at `cursor`, or NUL (which no rule accepts) at the end.
  @inline(__always)
  func byte(at cursor: Cursor) -> UInt8 { cursor < end ? cursor.pointee : 0 }

  @inline(__always)
  private func skipSpace(_ from: Cursor) -> Cursor {
    var cursor = from
    while cursor < end, _slowPath(cursor.pointee <= 0x20),
      (1 as UInt64) &<< cursor.pointee & 0x1_0000_2600 != 0
    {
      cursor += 1
    }
    return cursor
  }

  @inline(__always)
  private func value(at cursor: Cursor, depth: Int, into writer: inout PackedWriter) throws(Failure) -> Cursor
  {
    let first = byte(at: cursor)
    if first == UInt8(ascii: "\"") { return try string(at: cursor, into: &writer) }
    if first.isDigit || first == UInt8(ascii: "-") { return try number(at: cursor, into: &writer) }
    return try compound(at: cursor, depth: depth, into: &writer)
  }

  private func compound(at cursor: Cursor, depth: Int, into writer: inout PackedWriter) throws(Failure)
    -> Cursor
  {
    switch byte(at: cursor) {
    case "{": return try object(at: cursor, depth: depth, into: &writer) { _ in true }
    case "[":
      let mark = writer.begin(.array)
      let next = try elements(at: cursor, depth: depth) { cursor throws(Failure) in
        try value(at: cursor, depth: depth &+ 1, into: &writer)
      }
      writer.end(mark)
      return next
    default: return try keyword(at: cursor, into: &writer)
    }
  }

  /// Checks a value without keeping it. `writer` is only scratch space.
  @inline(__always)
  private func skip(at cursor: Cursor, depth: Int, using writer: inout PackedWriter) throws(Failure) -> Cursor
  {
    let first = byte(at: cursor)
    if first == UInt8(ascii: "\"") {
      let close = plainTextEnd(from: cursor + 1)
      if byte(at: close) == UInt8(ascii: "\"") { return close + 1 }
    } else if first.isDigit || first == UInt8(ascii: "-"), let next = plainNumberEnd(from: cursor) {
      return next
    }
    return try skipSlowly(at: cursor, depth: depth, using: &writer)
  }

  private func skipSlowly(at cursor: Cursor, depth: Int, using writer: inout PackedWriter) throws(Failure)
    -> Cursor
  {
    if byte(at: cursor) == UInt8(ascii: "[") {
      return try elements(at: cursor, depth: depth) { cursor throws(Failure) in
        try skip(at: cursor, depth: depth &+ 1, using: &writer)
      }
    }
    let mark = writer.offset
    let next = try value(at: cursor, depth: depth, into: &writer)
    writer.rewind(to: mark)
    return next
  }

  @inline(__always)
  private func elements(
    at open: Cursor, depth: Int, _ element: (Cursor) throws(Failure) -> Cursor
  ) throws(Failure) -> Cursor {
    guard depth <= maxDepth else { throw Failure(problem: .tooDeep, place: open) }
    var cursor = skipSpace(open + 1)
    if byte(at: cursor) == UInt8(ascii: "]") { return cursor + 1 }
    while true {
      cursor = skipSpace(try element(cursor))
      guard byte(at: cursor) == UInt8(ascii: ",") else { break }
      cursor = skipSpace(cursor + 1)
    }
    guard byte(at: cursor) == UInt8(ascii: "]") else {
      throw Failure(problem: .arraySeparator, place: cursor)
    }
    return cursor + 1
  }

  @inline(__always)
  private func object(
    at open: Cursor, depth: Int, into writer: inout PackedWriter, keeps: (Bytes) -> Bool
  ) throws(Failure) -> Cursor {
    // A wrapper such as {"$date": {"$numberLong": …}} is a scalar, so its two levels do not count.
    guard depth <= maxDepth &+ 2 else { throw Failure(problem: .tooDeep, place: open) }
    let mark = writer.begin(.document)
    var cursor = skipSpace(open + 1)
    while cursor == end || cursor.pointee != UInt8(ascii: "}") {
      guard byte(at: cursor) == UInt8(ascii: "\"") else { throw Failure(problem: .key, place: cursor) }
      let isKept: Bool
      let close = plainTextEnd(from: cursor + 1)
      if _fastPath(byte(at: close) == UInt8(ascii: "\"")) {
        let key = Bytes(start: cursor + 1, count: close - cursor &- 1)
        isKept = keeps(key)
        if isKept { writer.key(bytes: key) }
        cursor = close + 1
      } else {
        (cursor, isKept) = (try escapedKey(at: cursor, into: &writer), true)
      }
      cursor = skipSpace(cursor)
      guard byte(at: cursor) == UInt8(ascii: ":") else { throw Failure(problem: .colon, place: cursor) }
      cursor = skipSpace(cursor + 1)
      cursor =
        isKept
        ? try value(at: cursor, depth: depth &+ 1, into: &writer)
        : try skip(at: cursor, depth: depth &+ 1, using: &writer)
      cursor = skipSpace(cursor)
      if byte(at: cursor) == UInt8(ascii: "}") { break }
      guard byte(at: cursor) == UInt8(ascii: ",") else {
        throw Failure(problem: .objectSeparator, place: cursor)
      }
      cursor = skipSpace(cursor + 1)
      if byte(at: cursor) == UInt8(ascii: "}") { throw Failure(problem: .key, place: cursor) }
    }
    writer.end(mark)
    if _slowPath(depth > maxDepth || ExtendedJSON.mayBeWrapper(writer.value(at: mark))) {
      try unwrap(at: mark, openedAt: open, depth: depth, in: &writer)
    }
    return cursor + 1
  }

  @inline(never)
  private func unwrap(at mark: Int, openedAt open: Cursor, depth: Int, in writer: inout PackedWriter)
    throws(Failure)
  {
    let scalar: Value?
    do {
      scalar = try ExtendedJSON.scalar(wrappedIn: writer.value(at: mark))
    } catch {
      throw Failure(problem: .wrapper(error), place: open)
    }
    if let scalar {
      writer.rewind(to: mark)
      writer.append(scalar)
    } else if depth > maxDepth, !ExtendedJSON.isWrapperBody(writer.value(at: mark)) {
      throw Failure(problem: .tooDeep, place: open)
    }
  }

  private func keyword(at cursor: Cursor, into writer: inout PackedWriter) throws(Failure) -> Cursor {
    func follows(_ word: StaticString) -> Bool {
      Bytes(start: cursor, count: min(end - cursor, word.utf8CodeUnitCount)).equals(literal: word)
    }
    if follows("null") {
      writer.append(.null)
    } else if follows("true") {
      writer.append(.bool, true)
    } else if follows("false") {
      writer.append(.bool, false)
      return cursor + 5
    } else {
      throw Failure(problem: follows("NaN") || follows("Infinity") ? .nonFinite : .value, place: cursor)
    }
    return cursor + 4
  }
}
