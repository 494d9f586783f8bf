import GeoQuery

/// Reads the cells that are neither numbers nor plain text.
package enum CellValue {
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

  /// The text after the apostrophe that keeps a spreadsheet from running it, if it has one.
  static func disarmedText(_ text: Bytes) -> Bytes? {
    guard text.first == UInt8(ascii: "'"), case let rest = text.part(1..<text.count), needsApostrophe(rest)
    else {
      return nil
    }
    return rest
  }

  /// Whether a spreadsheet would run the text, or a reader would take its own apostrophe for a guard.
  package static func needsApostrophe(_ text: Bytes) -> Bool {
    let rest = text.drop { $0 == UInt8(ascii: "'") }
    if rest.first == UInt8(ascii: "\t") || rest.first == UInt8(ascii: "\r") { return true }
    let visible = rest.drop { $0 <= 0x20 }
    guard let lead = visible.first else { return false }
    return lead < 0x80
      ? "=+-@".utf8.contains(lead) : ["＝", "＋", "－", "＠"].contains { visible.starts(with: $0.utf8) }
  }

  /// Semicolons and tabs need them too, since a spreadsheet may be set to start a new cell at them.
  package static func needsQuotes(_ text: Bytes) -> Bool {
    text.first == UInt8(ascii: " ") || text.last == UInt8(ascii: " ")
      || text.contains {
        $0 == UInt8(ascii: ",") || $0 == UInt8(ascii: "\"") || $0 == UInt8(ascii: ";") || $0 < 0x20
      }
  }

  /// Whether the text could be read as something else, such as a number. Needless quotes round it say that it is text.
  package static func isMistakable(_ text: Bytes) -> Bool {
    if TotalsLabel(text) != nil { return true }
    guard let first = text.first, !first.isASCIILetter || text.count <= 12 || text.count >= 33 else {
      return false
    }
    var scratch = PackedWriter()
    return ![.word, .annotated, .code, .placeholder].contains(CellKind(text, scratch: &scratch))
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

/// A sum of money: `$1,250.00`, `-€5`, `12,50 €` or `($80.00)`.
struct Amount {
  let currency: CellKind
  /// The number, which may have a sign of its own.
  let digits: Bytes
  let isNegated: Bool

  init?(_ text: Bytes) {
    let isBracketed = text.count > 2 && text.first == UInt8(ascii: "(") && text.last == UInt8(ascii: ")")
    isNegated = isBracketed || text.first == UInt8(ascii: "-")
    let rest = text.part((isNegated ? 1 : 0)..<text.count - (isBracketed ? 1 : 0))
    for (kind, sign) in CellKind.currencies {
      let isLeading = rest.starts(with: sign)
      guard isLeading || rest.reversed().starts(with: sign.reversed()) else { continue }
      currency = kind
      let number = rest.part(isLeading ? sign.count..<rest.count : 0..<rest.count - sign.count).withoutPadding
      // In accounts, a dash is nothing.
      digits = number.equals(literal: "-") ? ("0" as StaticString).bytes : number
      return
    }
    return nil
  }
}
