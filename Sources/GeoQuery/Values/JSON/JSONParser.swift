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

  let start: Cursor
  let end: Cursor
  /// How far memory may be read, at or past ``end``. With room there, a test of many bytes at once needs no copy.
  let readableEnd: Cursor
  private let maxDepth: Int
  private var cursor: Cursor

  /// `text` must outlive the parser.
  package init(_ text: Bytes, maxDepth: Int = Limits.maxDepth) {
    self.init(text, in: text, maxDepth: maxDepth)
  }

  @inline(__always)
  init(_ text: Bytes, in block: Bytes, maxDepth: Int = Limits.maxDepth) {
    start = text.baseAddress ?? ("" as StaticString).utf8Start
    end = start + text.count
    readableEnd = text.isEmpty ? end : block.baseAddress.map { $0 + block.count } ?? end
    cursor = start
    self.maxDepth = maxDepth
  }

  /// All of the text, from its start.
  package var text: Bytes { Bytes(start: start, count: end - start) }

  /// How many bytes have been read.
  package var offset: Int { cursor - start }

  /// Skips white space and returns the next byte, without taking it.
  package mutating func peek() -> UInt8? {
    cursor = skipSpace(cursor)
    return cursor < end ? cursor.pointee : nil
  }

  /// Takes the byte that ``peek()`` returned, or more, without reading them.
  package mutating func advance(by length: Int = 1) { cursor += min(length, end - cursor) }

  /// Fails unless only white space is left.
  package mutating func expectEnd() throws(QueryError) {
    if peek() != nil { throw describe(Failure(problem: .trailingText, place: cursor)) }
  }

  /// Appends the next value to `writer`. After an error the writer holds a part of it, so rewind it.
  package mutating func parseValue(into writer: inout PackedWriter) throws(QueryError) {
    do throws(Failure) {
      cursor = try value(at: skipSpace(cursor), depth: 1, into: &writer)
    } catch {
      throw describe(error)
    }
  }

  func describe(_ failure: Failure) -> QueryError {
    failure.problem.error(at: failure.place - start, isAtEnd: failure.place >= end)
  }

  /// The byte at `cursor`, or NUL (which no rule accepts) at the end.
  @inline(__always)
  func byte(at cursor: Cursor) -> UInt8 { cursor < end ? cursor.pointee : 0 }

  @inline(__always)
  func skipSpace(_ from: Cursor) -> Cursor {
    var cursor = from
    while cursor < end, _slowPath(cursor.pointee <= 0x20),
      (1 as UInt64) &<< cursor.pointee & 0x1_0000_2600 != 0
    {
      cursor += 1
    }
    return cursor
  }

  func value(at cursor: Cursor, depth: Int, into writer: inout PackedWriter) throws(Failure) -> Cursor {
    if let end = plainScalar(at: cursor, into: &writer) {
      end
    } else {
      try otherValue(at: cursor, depth: depth, into: &writer)
    }
  }

  /// Reads any value. The usual strings and numbers are quicker by ``plainScalar(at:into:)``.
  func otherValue(at cursor: Cursor, depth: Int, into writer: inout PackedWriter) throws(Failure) -> Cursor {
    switch byte(at: cursor) {
    case "[": try array(at: cursor, depth: depth, into: &writer)
    case "{": try object(at: cursor, depth: depth, into: &writer)
    case "\"": try string(at: cursor, into: &writer)
    case let first where first.isDigit || first == UInt8(ascii: "-"): try number(at: cursor, into: &writer)
    default: try keyword(at: cursor, into: &writer)
    }
  }

  private func array(at open: Cursor, depth: Int, into writer: inout PackedWriter) throws(Failure) -> Cursor {
    let mark = writer.begin(.array)
    var (next, isDone) = try firstElement(after: open, depth: depth)
    while !isDone {
      next =
        if let end = plainScalar(at: next, into: &writer) { end } else {
          try otherValue(at: next, depth: depth &+ 1, into: &writer)
        }
      (next, isDone) = try nextElement(after: next)
    }
    writer.end(mark)
    return next
  }

  /// The start of an array's first element, or else the array's end.
  @inline(__always)
  func firstElement(after open: Cursor, depth: Int) throws(Failure) -> (Cursor, isDone: Bool) {
    guard depth <= maxDepth else { throw Failure(problem: .tooDeep, place: open) }
    let cursor = skipSpace(open + 1)
    return byte(at: cursor) == UInt8(ascii: "]") ? (cursor + 1, true) : (cursor, false)
  }

  /// The start of an array's next element, or else the array's end.
  @inline(__always)
  func nextElement(after previous: Cursor) throws(Failure) -> (Cursor, isDone: Bool) {
    let cursor = skipSpace(previous)
    if byte(at: cursor) == UInt8(ascii: ",") { return (skipSpace(cursor + 1), false) }
    guard byte(at: cursor) == UInt8(ascii: "]") else {
      throw Failure(problem: .arraySeparator, place: cursor)
    }
    return (cursor + 1, true)
  }

  @inline(never)
  private func object(at open: Cursor, depth: Int, into writer: inout PackedWriter) throws(Failure) -> Cursor
  {
    // A wrapper such as {"$date": {"$numberLong": …}} is a scalar, so its two levels do not count.
    guard depth <= maxDepth &+ 2 else { throw Failure(problem: .tooDeep, place: open) }
    let mark = writer.begin(.document)
    var cursor = open + 1
    while let member = try member(after: cursor, isFirst: cursor == open + 1, escapedKeyInto: &writer) {
      if let key = member.plainKey { writer.key(bytes: key) }
      cursor =
        if let end = plainScalar(at: member.value, into: &writer) { end } else {
          try otherValue(at: member.value, depth: depth &+ 1, into: &writer)
        }
    }
    writer.end(mark)
    if _slowPath(depth > maxDepth || ExtendedJSON.mayBeWrapper(writer.value(at: mark))) {
      try unwrap(at: mark, openedAt: open, depth: depth, in: &writer)
    }
    return skipSpace(cursor) + 1
  }

  /// Reads from an object's `{`, or from one of its values, to the next value. At the `}` it returns `nil`.
  ///
  /// A key of plain ASCII is returned, and any other is written.
  @inline(__always)
  func member(after previous: Cursor, isFirst: Bool, escapedKeyInto writer: inout PackedWriter)
    throws(Failure)
    -> (plainKey: Bytes?, value: Cursor)?
  {
    var cursor = skipSpace(previous)
    if byte(at: cursor) == UInt8(ascii: "}") { return nil }
    if !isFirst {
      guard byte(at: cursor) == UInt8(ascii: ",") else {
        throw Failure(problem: .objectSeparator, place: cursor)
      }
      cursor = skipSpace(cursor + 1)
    }
    guard byte(at: cursor) == UInt8(ascii: "\"") else { throw Failure(problem: .key, place: cursor) }
    var key: Bytes?
    let close = plainTextEnd(from: cursor + 1)
    if _fastPath(byte(at: close) == UInt8(ascii: "\"")) {
      (key, cursor) = (Bytes(start: cursor + 1, count: close - cursor &- 1), close + 1)
    } else {
      cursor = try escapedKey(at: cursor, into: &writer)
    }
    cursor = skipSpace(cursor)
    guard byte(at: cursor) == UInt8(ascii: ":") else { throw Failure(problem: .colon, place: cursor) }
    return (key, skipSpace(cursor + 1))
  }

  @inline(never)
  func unwrap(at mark: Int, openedAt open: Cursor, depth: Int, in writer: inout PackedWriter)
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

  @inline(never)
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
