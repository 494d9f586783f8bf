import CByteMasks

extension JSONParser {
  /// The first quote, backslash, control or non-ASCII byte, or the end.
  @_transparent
  func plainTextEnd(from start: Cursor) -> Cursor {
    let stop = start.first(before: readableEnd) { mask_of_string_stops($0) }
    return stop < end ? stop : end
  }

  /// The number at `start`, if it is well formed, short, and has no exponent.
  @_transparent
  func plainNumber(at start: Cursor) -> PlainNumber? {
    guard start.pointee.isDigit || start.pointee == UInt8(ascii: "-"),
      let number = PlainNumber(at: start, end: end, readableEnd: readableEnd), !number.hasLeadingZero
    else { return nil }
    let next = byte(at: start + number.length)
    return next | 0x20 == UInt8(ascii: "e") || next == UInt8(ascii: ".") ? nil : number
  }

  /// The end of the value at `start`, if it is a plain number or a string of plain ASCII.
  @_transparent
  func plainScalarEnd(from start: Cursor) -> Cursor? {
    guard start < end else { return nil }
    guard start.pointee == UInt8(ascii: "\"") else { return plainNumber(at: start).map { start + $0.length } }
    let close = plainTextEnd(from: start + 1)
    return byte(at: close) == UInt8(ascii: "\"") ? close + 1 : nil
  }

  /// The same, and it appends the value.
  @inline(__always)
  func plainScalar(at start: Cursor, into writer: inout PackedWriter) -> Cursor? {
    guard start < end else { return nil }
    if start.pointee == UInt8(ascii: "\"") {
      let close = plainTextEnd(from: start + 1)
      guard byte(at: close) == UInt8(ascii: "\"") else { return nil }
      writer.append(string: Bytes(start: start + 1, count: close - start &- 1))
      return close + 1
    }
    guard let number = plainNumber(at: start) else { return nil }
    if let integer = number.integer {
      writer.append(integer: integer)
    } else if number.decimals > 0 {
      writer.append(double: number.double)
    } else {
      return nil
    }
    return start + number.length
  }

  @inline(never)
  func string(at quote: Cursor, into writer: inout PackedWriter) throws(Failure) -> Cursor {
    let mark = writer.begin(.string)
    let next = try decodeText(at: quote, into: &writer.buffer)
    writer.end(mark)
    return next
  }

  @inline(never)
  func escapedKey(at quote: Cursor, into writer: inout PackedWriter) throws(Failure) -> Cursor {
    var key = ByteBuffer()
    let next = try decodeText(at: quote, into: &key)
    writer.key(bytes: key.bytes)
    return next
  }

  @inline(never)
  private func decodeText(at quote: Cursor, into text: inout ByteBuffer) throws(Failure) -> Cursor {
    var cursor = quote + 1
    while true {
      let stop = plainTextEnd(from: cursor)
      text.append(Bytes(start: cursor, count: stop - cursor))
      guard stop < end else { throw Failure(problem: .openString, place: stop) }
      if stop.pointee == UInt8(ascii: "\"") { return stop + 1 }
      if stop.pointee == UInt8(ascii: "\\") {
        cursor = try decodeEscape(at: stop, into: &text)
      } else {
        guard stop.pointee >= 0x80 else { throw Failure(problem: .controlCharacter, place: stop) }
        cursor = try scalarEnd(from: stop)
        text.append(Bytes(start: stop, count: cursor - stop))
      }
    }
  }

  /// The end of one multi-byte character, by table 3-7 of the Unicode standard.
  private func scalarEnd(from lead: Cursor) throws(Failure) -> Cursor {
    let first = lead.pointee
    guard (0xC2...0xF4).contains(first) else { throw Failure(problem: .encoding, place: lead) }
    let length = first < 0xE0 ? 2 : first < 0xF0 ? 3 : 4
    guard end - lead >= length else { throw Failure(problem: .openString, place: end) }
    let lowest: UInt8 = first == 0xE0 ? 0xA0 : first == 0xF0 ? 0x90 : 0x80
    let highest: UInt8 = first == 0xED ? 0x9F : first == 0xF4 ? 0x8F : 0xBF
    guard (lowest...highest).contains(lead[1]), (2..<length).allSatisfy({ lead[$0] & 0xC0 == 0x80 }) else {
      throw Failure(problem: .encoding, place: lead)
    }
    return lead + length
  }

  private func decodeEscape(at backslash: Cursor, into text: inout ByteBuffer) throws(Failure) -> Cursor {
    switch byte(at: backslash + 1) {
    case "\"", "\\", "/": text.append(backslash[1])
    case "b": text.append(0x08)
    case "f": text.append(0x0C)
    case "n": text.append(0x0A)
    case "r": text.append(0x0D)
    case "t": text.append(0x09)
    case "u":
      var (code, next) = (try codeUnit(at: backslash), backslash + 6)
      if (0xD800..<0xDC00).contains(code), next == end || next.pointee == UInt8(ascii: "\\") {
        let low = try codeUnit(at: next)
        if (0xDC00..<0xE000).contains(low) {
          (code, next) = (0x10000 + (code - 0xD800) << 10 + low - 0xDC00, next + 6)
        }
      }
      guard let scalar = Unicode.Scalar(code) else { throw Failure(problem: .surrogate, place: backslash) }
      for byte in scalar.utf8 { text.append(byte) }
      return next
    default: throw Failure(problem: .escape, place: backslash + 1 < end ? backslash : end)
    }
    return backslash + 2
  }

  private func codeUnit(at backslash: Cursor) throws(Failure) -> UInt32 {
    var code: UInt32 = 0
    for index in 1..<6 {
      guard backslash + index < end else { throw Failure(problem: .openString, place: end) }
      guard let digit = index > 1 ? backslash[index].hexValue : backslash[1] == UInt8(ascii: "u") ? 0 : nil
      else {
        throw Failure(problem: index > 1 ? .escape : .surrogate, place: backslash)
      }
      code = code << 4 | UInt32(digit)
    }
    return code
  }

  @inline(never)
  func number(at start: Cursor, into writer: inout PackedWriter) throws(Failure) -> Cursor {
    func digits(from first: Cursor) throws(Failure) -> Cursor {
      var cursor = first
      while byte(at: cursor).isDigit { cursor += 1 }
      guard cursor > first else { throw malformedNumber(at: start) }
      return cursor
    }
    let first = start.pointee == UInt8(ascii: "-") ? start + 1 : start
    var cursor = try digits(from: first)
    guard cursor == first + 1 || first.pointee != UInt8(ascii: "0") else { throw malformedNumber(at: start) }
    if byte(at: cursor) == UInt8(ascii: ".") { cursor = try digits(from: cursor + 1) }
    if byte(at: cursor) | 0x20 == UInt8(ascii: "e") {
      let sign = byte(at: cursor + 1)
      cursor = try digits(from: cursor + (sign == UInt8(ascii: "+") || sign == UInt8(ascii: "-") ? 2 : 1))
    }
    let text = Bytes(start: start, count: cursor - start).string
    if let integer = Int64(text) {
      writer.append(integer: integer)
    } else {
      guard let double = Double(text), double.isFinite else {
        throw Failure(problem: .hugeNumber, place: start)
      }
      writer.append(double: double)
    }
    return cursor
  }

  @inline(never)
  private func malformedNumber(at start: Cursor) -> Failure {
    let rest = Bytes(start: start, count: end - start)
    let isCutShort =
      rest.last?.isDigit == false && rest.allSatisfy { $0.isDigit || "+-.eE".utf8.contains($0) }
    return Failure(
      problem: rest.starts(with: "-Infinity".utf8) ? .nonFinite : .number, place: isCutShort ? end : start)
  }
}
