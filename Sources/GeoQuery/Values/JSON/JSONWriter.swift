import CByteMasks

/// Which numbers Extended JSON wraps.
package enum JSONStyle: Sendable {
  /// MongoDB's relaxed form: every integer and finite double is a JSON number.
  case relaxed
  /// The same, but a small 64-bit integer is `$numberLong`, so reading the text back gives the same types.
  case lossless
}

extension ByteBuffer {
  /// Appends `value` as Extended JSON on one line. A whole double keeps its `.0`.
  package mutating func appendJSON(_ value: PackedValue, style: JSONStyle = .relaxed) {
    if value.kind == .int32 { return append(decimal: Int64(value.payload(Int32.self))) }
    appendJSON(value, style: style, levels: 32)
  }

  /// Past `levels` of nesting it stops recursing, since a value that was built by hand may have any depth.
  @inline(never)
  private mutating func appendJSON(_ value: PackedValue, style: JSONStyle, levels: Int) {
    guard _fastPath(levels > 0) else { return appendDeepJSON(value, style: style) }
    switch value.kind {
    case .string: appendJSON(packedText: value.contents)
    case .int32: append(decimal: Int64(value.payload(Int32.self)))
    case .double: appendJSON(double: value.payload(Double.self))
    case .null: append(literal: "null")
    case .bool: append(literal: value.payload(Bool.self) ? "true" : "false")
    case .document:
      append(UInt8(ascii: "{"))
      for (key, field) in value.fields {
        appendJSON(packedText: key)
        append(UInt8(ascii: ":"))
        appendJSON(field, style: style, levels: levels &- 1)
        append(UInt8(ascii: ","))
      }
      closeList(with: "}")
    case .array:
      append(UInt8(ascii: "["))
      for element in value.elements {
        appendJSON(element, style: style, levels: levels &- 1)
        append(UInt8(ascii: ","))
      }
      closeList(with: "]")
    case .int64 where style == .relaxed || Int32(exactly: value.payload(Int64.self)) == nil:
      append(decimal: value.payload(Int64.self))
    case .int64, .date, .objectID, .decimal, .binary, .pattern, .timestamp, .minKey, .maxKey:
      appendWrapper(of: value)
    }
  }

  @inline(never)
  private mutating func appendDeepJSON(_ root: PackedValue, style: JSONStyle) {
    var open: [(rest: PackedValue.Elements, bracket: Unicode.Scalar)] = []
    var value = root
    while true {
      if value.isContainer {
        append(UInt8(ascii: value.kind == .array ? "[" : "{"))
        open.append((value.elements, value.kind == .array ? "]" : "}"))
      } else {
        appendJSON(value, style: style, levels: 1)
        if !open.isEmpty { append(UInt8(ascii: ",")) }
      }
      while let (rest, bracket) = open.last, rest.cursor == rest.end {
        closeList(with: bracket)
        open.removeLast()
        if !open.isEmpty { append(UInt8(ascii: ",")) }
      }
      guard let rest = open.last?.rest, let next = open[open.count - 1].rest.next() else { return }
      if rest.hasKeys {
        appendJSON(string: PackedValue.field(at: rest.cursor).key)
        append(UInt8(ascii: ":"))
      }
      value = next
    }
  }

  /// Ends a list whose items were each followed by a comma.
  @inline(__always)
  package mutating func closeList(with bracket: Unicode.Scalar) {
    if base[count &- 1] == UInt8(ascii: ",") {
      base[count &- 1] = UInt8(ascii: bracket)
    } else {
      append(UInt8(ascii: bracket))
    }
  }

  @inline(never)
  private mutating func appendWrapper(of packed: PackedValue) {
    switch Value(copying: packed) {
    case .int64(let number): append(#"{"$numberLong":"\#(number)"}"#)
    case .objectID(let id): append(#"{"$oid":"\#(id)"}"#)
    case .decimal(let number): append(#"{"$numberDecimal":"\#(number)"}"#)
    case .timestamp(let seconds, let increment):
      append(#"{"$timestamp":{"t":\#(seconds),"i":\#(increment)}}"#)
    case .minKey: append(literal: #"{"$minKey":1}"#)
    case .maxKey: append(literal: #"{"$maxKey":1}"#)
    case .date(let milliseconds):
      let text = milliseconds >= 0 ? ISODate.text(from: milliseconds) : nil
      append(text.map { #"{"$date":"\#($0)"}"# } ?? #"{"$date":{"$numberLong":"\#(milliseconds)"}}"#)
    case .binary(let bytes, let subtype):
      let code = String(subtype, radix: 16).zeroPadded(to: 2)
      append(#"{"$binary":{"base64":"\#(Base64.encode(bytes))","subType":"\#(code)"}}"#)
    case .regularExpression:
      append(literal: #"{"$regularExpression":{"pattern":"#)
      appendJSON(string: packed.patternParts.source)
      append(literal: #","options":"#)
      appendJSON(string: packed.patternParts.options)
      append(literal: "}}")
    case .null, .bool, .int32, .double, .string, .document, .array: appendJSON(packed)
    }
  }

  /// The same as ``appendJSON(string:)``, for text in a packed value, which is followed by padding.
  @inline(__always)
  private mutating func appendJSON(packedText text: Bytes) {
    guard text.count <= 16, let start = text.baseAddress,
      (mask_of_string_stops(start) | mask_of_byte(start, 0x7F)).trailingZeroBitCount >= text.count
    else { return appendJSON(string: text) }
    let quoted = extend(by: text.count &+ 2)
    UnsafeMutableRawPointer(quoted + 1).copyMemory(from: start, byteCount: 16)
    (quoted[0], quoted[text.count &+ 1]) = (UInt8(ascii: "\""), UInt8(ascii: "\""))
  }

  /// Appends `text` in quotes. Control characters are escaped, C1 and DEL included, for terminals' sake.
  @inline(never)
  package mutating func appendJSON(string text: Bytes) {
    append(UInt8(ascii: "\""))
    var plainStart = 0
    for index in 0..<text.count {
      let byte = text[index]
      guard _slowPath(byte &- 0x20 >= 0x5F || byte == 0x22 || byte == 0x5C) else { continue }
      let isC1 = byte >= 0x80 && byte < 0xA0 && index > 0 && text[index - 1] == 0xC2
      guard byte < 0x80 || isC1 else { continue }
      append(text.part(plainStart..<(isC1 ? index - 1 : index)))
      appendEscape(of: byte)
      plainStart = index + 1
    }
    append(text.part(plainStart..<text.count))
    append(UInt8(ascii: "\""))
  }

  @inline(never)
  private mutating func appendEscape(of byte: UInt8) {
    switch byte {
    case "\"": append(literal: #"\""#)
    case "\\": append(literal: #"\\"#)
    case "\n": append(literal: #"\n"#)
    case "\r": append(literal: #"\r"#)
    case "\t": append(literal: #"\t"#)
    default: append("\\u" + String(byte, radix: 16).zeroPadded(to: 4))
    }
  }

  /// Appends the integer's decimal digits.
  package mutating func append(decimal number: Int64) {
    if number < 0 { append(UInt8(ascii: "-")) }
    append(digitsOf: number.magnitude, atLeast: 1)
  }

  @inline(__always)
  private mutating func append(digitsOf number: UInt64, atLeast width: Int) {
    if _fastPath(number < 100_000_000 && width <= 8) {
      // Splits into fours, pairs and then digits, all at once. The first digit ends in the lowest byte.
      let fours = (number / 10_000) | (number % 10_000) << 32
      let hundreds = ((fours &* 10_486) >> 20) & 0x7F_0000_007F
      let pairs = hundreds | (fours &- hundreds &* 100) << 16
      let tens = ((pairs &* 103) >> 10) & 0x000F_000F_000F_000F
      let digits = tens | (pairs &- tens &* 10) << 8
      let length = Swift.max(8 &- digits.trailingZeroBitCount >> 3, width)
      let text = (digits | 0x3030_3030_3030_3030) &>> UInt64(truncatingIfNeeded: 64 &- 8 &* length)
      // The slack takes the bytes past the end.
      return UnsafeMutableRawPointer(extend(by: length)).storeBytes(of: text.littleEndian, as: UInt64.self)
    }
    var (length, bound) = (1, 10 as UInt64)
    while number >= bound, length < 19 { (length, bound) = (length &+ 1, bound &* 10) }
    length = Swift.max(length, width)
    let digits = extend(by: length)
    var rest = number
    while length > 0 {
      length &-= 1
      digits[length] = 48 &+ UInt8(truncatingIfNeeded: rest % 10)
      rest /= 10
    }
  }

  /// Appends the shortest text that reads back as `number`.
  package mutating func appendJSON(double number: Double) {
    // With at most 15 digits, the text that reads back is also the shortest.
    let magnitude = abs(number)
    if magnitude < 1e8, magnitude >= 1e-4 {
      let scaled = UInt64(Int64(magnitude * 1e7 + 0.5))
      if Double(Int64(scaled)) / 1e7 == magnitude {
        var (fraction, decimals) = (scaled % 10_000_000, 7)
        while decimals > 1, fraction % 10 == 0 { (fraction, decimals) = (fraction / 10, decimals &- 1) }
        if number < 0 { append(UInt8(ascii: "-")) }
        append(digitsOf: scaled / 10_000_000, atLeast: 1)
        append(UInt8(ascii: "."))
        return append(digitsOf: fraction, atLeast: decimals)
      }
    }
    if number.isFinite { return append(number.description) }
    append(#"{"$numberDouble":"\#(number.isNaN ? "NaN" : number < 0 ? "-Infinity" : "Infinity")"}"#)
  }
}

extension ByteBuffer {
  package mutating func appendJSON(_ value: Value) { value.withPacked { appendJSON($0) } }

  package mutating func appendJSON(_ document: Document) { document.withPacked { appendJSON($0) } }
}
