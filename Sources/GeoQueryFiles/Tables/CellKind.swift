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
  /// `12E3`, which is a code unless its column has fractions.
  case bareExponent
  case boolean, json, parseValue, objectID, scriptDate
  /// `n/a` and the like.
  case placeholder
  /// Other text. If it starts with no letter and has a digit, as `12 km` does, it is ``annotated``.
  case word, annotated
  /// These are counted beside the kind of an amount.
  case dollars, euros, pounds, yen, rupees

  static let currencies: [(kind: CellKind, sign: [UInt8])] = zip(
    [dollars, euros, pounds, yen, rupees], "$€£¥₹"
  )
  .map { ($0, Array($1.utf8)) }

  /// How many bytes from the start of a cell ``init(plain:length:isDegrees:)`` reads.
  static var plainReach: Int { 33 }

  /// The kind of a plain number or an ordinary word, which most cells are, or else `nil`. The cell is not empty.
  @_transparent
  init?(plain cell: UnsafePointer<UInt8>, length: Int, isDegrees: Bool) {
    guard length < Self.plainReach else { return nil }
    let letter = cell[0] | 0x20
    if letter &- UInt8(ascii: "a") < 26 {
      // These are the first letters and the lengths of Booleans and placeholders. ObjectIds and dates are long.
      let mayBeKeyword =
        switch letter {
        case "f", "t": length <= 5
        case "n": length <= 4 || cell[3] == 0x20
        case "m", "u": length == 7 || length == 9
        default: false
        }
      guard !isDegrees, !mayBeKeyword else { return nil }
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
    guard whole < 19, isDegrees || decimals != 3 && (digits[0] != UInt8(ascii: "0") || whole == 1) else {
      return nil
    }
    self = decimals < 0 ? .integer : .decimalPoint
  }

  /// `text` is not empty.
  init(_ text: Bytes, scratch: inout PackedWriter) {
    if let kind = Self.numberKind(of: text) {
      self = kind
    } else if let amount = Amount(text), let kind = Self.numberKind(of: amount.digits), kind != .code {
      // Where dollars and pounds are written, a comma is no decimal mark.
      let isGrouped =
        [.dollars, .pounds].contains(amount.currency) && [.eitherWithComma, .roundWithComma].contains(kind)
      self = isGrouped ? .groupedByCommas : kind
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
      self = CellValue.scriptDate(text) != nil ? .scriptDate : Self(text: text)
    }
  }

  /// The kind of a cell in a column of latitudes or longitudes.
  init(_ text: Bytes, axis: Axis) {
    if let degrees = WrittenDegrees(text, axis: axis) {
      self = degrees.decimalMark.map { $0 == "," ? .decimalComma : .decimalPoint } ?? .integer
    } else {
      self = Self(text: text)
    }
  }

  private init(text: Bytes) {
    let isAnnotated = !text[0].isASCIILetter && text.contains(where: \.isDigit)
    self = text.isPlaceholder ? .placeholder : isAnnotated ? .annotated : .word
  }

  private static func numberKind(of text: Bytes) -> CellKind? {
    let point = WrittenNumber(text, mark: UInt8(ascii: "."))
    if let point, point.isCode { return .code }
    if let point, point.integer != nil, point.groupMark == nil { return .integer }
    if point != nil, text.allSatisfy({ $0.isDigit || $0 | 0x20 == UInt8(ascii: "e") }) {
      return .bareExponent
    }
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
