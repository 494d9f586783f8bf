import GeoQuery

/// Tells UTF-8 from Windows-1252 in text that has no byte-order mark.
struct EncodingSurvey {
  /// Runs of bytes past ASCII that are UTF-8, and that are not.
  private var validRuns = 0
  private(set) var invalidRuns = 0
  /// Invalid runs that Western words seldom have. In Cyrillic, Greek and CJK code pages they are long; the
  /// accents of Mac Roman and DOS would be signs or capitals inside a word.
  private var oddRuns = 0

  /// The bytes from 0x80 to 0x9F that may follow a small letter in Windows-1252: `€…‘’“”•–—™šœž`.
  private static let usualSigns: Set<UInt8> = [
    0x80, 0x85, 0x91, 0x92, 0x93, 0x94, 0x95, 0x96, 0x97, 0x99, 0x9A, 0x9C, 0x9E,
  ]

  init(of source: ByteSource) throws(QueryError) {
    try source.forEachRun { bytes, isLast in add(bytes, isLast: isLast) }
  }

  init(head: Bytes, isWhole: Bool) { _ = add(head, isLast: isWhole) }

  /// Mostly valid text is UTF-8 whose bad records are refused one by one.
  func encoding() throws(QueryError) -> TextEncoding {
    guard invalidRuns > validRuns * 2 else { return .utf8 }
    guard oddRuns * 3 <= invalidRuns else {
      throw QueryError(
        .invalidData, "the text is not UTF-8, and does not look like Windows-1252",
        hint: "name its encoding, such as windows-1251, macintosh or shift_jis"
      ).remedied(by: .encoding(nil))
    }
    return .windows1252
  }

  private mutating func add(_ bytes: Bytes, isLast: Bool) -> Int {
    var offset = 0
    while let run = bytes.nonASCIIRun(from: offset) {
      let start = run.lowerBound
      offset = run.upperBound
      if offset == bytes.count, !isLast, offset - start <= Limits.maxBytes { return start }
      if bytes.part(start..<offset).isUTF8 {
        validRuns += 1
      } else {
        invalidRuns += 1
        let isInWord = start > 0 && (97...122).contains(bytes[start - 1])
        let isOddSign = isInWord && bytes[start] < 0xA0 && !Self.usualSigns.contains(bytes[start])
        oddRuns += offset - start >= 3 || isOddSign ? 1 : 0
      }
    }
    return bytes.count
  }
}
