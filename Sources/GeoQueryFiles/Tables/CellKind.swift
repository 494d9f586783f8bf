import CByteMasks
import GeoQuery

/// What one cell's text could be, before its column has a type.
enum CellKind: Int, CaseIterable {
  case integer
  /// `1.5` and `1,234.5`, or `1,5` and `1.234,5`.
  case decimalPoint, decimalComma
  /// `1.234` or `1,234`: a fraction, or thousands.
  case eitherWithPoint, eitherWithComma
  /// The same with a last zero, `1.200`, which a fraction has only where the decimals are fixed.
  case roundWithPoint, roundWithComma
  /// `1.234.567`, `1,234,567` or `1 234`.
  case groupedByPoints, groupedByCommas, groupedBySpaces
  /// `02135`, which makes its whole column text.
  case code
  /// A number beyond the range of the coordinate in its column.
  case offEarth
  /// An empty cell beside the other coordinate.
  case halfPoint
  case boolean, json, parseValue, objectID, scriptDate
  /// `n/a` and the like.
  case placeholder
  case word

  /// How many bytes from the start of a cell ``init(plain:length:axis:)`` reads.
  static var plainReach: Int { 33 }

  /// The kind of a plain number or an ordinary word, which most cells are, or else `nil`. The cell is not empty.
  @_transparent
  init?(plain cell: UnsafePointer<UInt8>, length: Int, axis: Axis?) {
    guard length < Self.plainReach else { return nil }
    let letter = cell[0] | 0x20
    if letter &- UInt8(ascii: "a") < 26 {
      // Booleans and placeholders are short and start with f, n or t. ObjectIds and dates are long.
      let mayBeKeyword =
        letter == UInt8(ascii: "f") || letter == UInt8(ascii: "n") || letter == UInt8(ascii: "t")
      guard axis == nil, !mayBeKeyword || length > 5 else { return nil }
      self = .word
      return
    }
    let sign = cell[0] == UInt8(ascii: "-") ? 1 : 0
    let (digits, count) = (cell + sign, length &- sign)
    var others = UInt64(mask_of_digits(digits))
    if count > 16 { others |= UInt64(mask_of_digits(digits + 16)) &<< 16 }
    others = ~others | 1 &<< UInt64(truncatingIfNeeded: count)
    let whole = others.trailingZeroBitCount
    guard whole > 0 else { return nil }
    let decimals = count &- whole &- 1
    if decimals >= 0 {
      guard digits[whole] == UInt8(ascii: "."), decimals > 0,
        (others & (others &- 1)).trailingZeroBitCount == count
      else { return nil }
    }
    if let axis {
      // The digits, read as one number with the first on top, order as their value does.
      let leading = UnsafeRawPointer(digits).loadUnaligned(as: UInt32.self).bigEndian
      let bound: UInt32 = axis == .latitude ? 0x3930 : 0x31_3830
      guard whole <= 3, leading &>> UInt32(truncatingIfNeeded: 32 &- 8 &* whole) < bound else { return nil }
    } else {
      guard whole < 19, decimals != 3, digits[0] != UInt8(ascii: "0") || whole == 1 else { return nil }
    }
    self = decimals < 0 ? .integer : .decimalPoint
  }

  /// `text` is not empty.
  init(_ text: Bytes, scratch: inout PackedWriter) {
    if let kind = Self.numberKind(of: text) {
      self = kind
    } else if text.count > 1 && text[0] == UInt8(ascii: "0") && text[1].isDigit
      || CellValue.guardedText(text) != nil
    {
      self = .code
    } else if CellValue.boolean(text) != nil {
      self = .boolean
    } else if CellValue.writeJSON(text, into: &scratch) {
      self = scratch.value(at: 0).isParseValue ? .parseValue : .json
      scratch.rewind(to: 0)
    } else if CellValue.objectID(text) != nil {
      self = .objectID
    } else {
      self = CellValue.scriptDate(text) != nil ? .scriptDate : text.isPlaceholder ? .placeholder : .word
    }
  }

  /// The kind of a cell in a column of latitudes or longitudes.
  init(_ text: Bytes, axis: Axis) {
    if let degrees = WrittenDegrees(text, axis: axis) {
      self =
        abs(degrees.value) <= axis.bound
        ? degrees.decimalMark.map { $0 == "," ? .decimalComma : .decimalPoint } ?? .integer : .offEarth
    } else {
      self = text.isPlaceholder ? .placeholder : .word
    }
  }

  private static func numberKind(of text: Bytes) -> CellKind? {
    let point = WrittenNumber(text, mark: UInt8(ascii: "."))
    if let point, point.isCode { return .code }
    if let point, point.integer != nil, point.groupMark == nil { return .integer }
    switch (point, WrittenNumber(text, mark: UInt8(ascii: ","))) {
    case (nil, nil): return nil
    case (let point?, nil): return point.integer == nil ? .decimalPoint : .groupedByCommas
    case (nil, let comma?):
      return comma.isCode ? .code : comma.integer == nil ? .decimalComma : .groupedByPoints
    case (let point?, let comma?):
      guard point.double != comma.double else { return point.groupMark == nil ? .integer : .groupedBySpaces }
      let isRound = text.last == UInt8(ascii: "0")
      if point.groupMark == nil { return isRound ? .roundWithPoint : .eitherWithPoint }
      return isRound ? .roundWithComma : .eitherWithComma
    }
  }
}

/// Reads the cells that are neither numbers nor plain text.
enum CellValue {
  static func boolean(_ text: Bytes) -> Bool? {
    guard text.count == 4 || text.count == 5 else { return nil }
    let lowered = text.lazy.map { $0 | 0x20 }
    return lowered.elementsEqual("true".utf8) ? true : lowered.elementsEqual("false".utf8) ? false : nil
  }

  /// What `="02135"` holds: exports write a code so, for Excel to keep its zero.
  static func guardedText(_ text: Bytes) -> Bytes? {
    guard text.count > 3, text[0] == UInt8(ascii: "="), text[1] == UInt8(ascii: "\""),
      text.offset(of: UInt8(ascii: "\""), from: 2) == text.count - 1
    else { return nil }
    return text.part(2..<text.count - 1)
  }

  /// Appends the object or array that `text` spells, and returns whether it spells one.
  static func writeJSON(_ text: Bytes, maxDepth: Int = Limits.maxDepth - 1, into writer: inout PackedWriter)
    -> Bool
  {
    guard text.first == UInt8(ascii: "{") || text.first == UInt8(ascii: "[") else { return false }
    var parser = JSONParser(text, maxDepth: maxDepth)
    let mark = writer.offset
    do {
      try parser.parseValue(into: &writer)
      try parser.expectEnd()
      return true
    } catch {
      writer.rewind(to: mark)
      return false
    }
  }

  /// `ObjectId(603cb4a00000000000000002)`, as mongoexport writes one.
  static func objectID(_ text: Bytes) -> ObjectID? {
    guard text.count == 34, text.starts(with: "ObjectId(".utf8), text.last == UInt8(ascii: ")") else {
      return nil
    }
    return ObjectID(text.part(9..<33).string)
  }

  private static let months = [
    "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec",
  ]

  /// The milliseconds of `Mon Mar 01 2021 09:30:00 GMT+0000 (…)`, as JavaScript writes a date.
  static func scriptDate(_ text: Bytes) -> Int64? {
    guard text.count >= 33, text.part(24..<28).equals(literal: " GMT"),
      text.count == 33 || text.last == UInt8(ascii: ")"),
      let month = months.firstIndex(of: text.part(4..<7).string)
    else { return nil }
    let (year, day, time, zone) = (11..<15, 8..<10, 16..<24, 28..<33)
    let date = "\(text.part(year).string)-\(String(month + 1).zeroPadded(to: 2))-\(text.part(day).string)"
    return ISODate.milliseconds(from: "\(date)T\(text.part(time).string)\(text.part(zone).string)")
  }
}
