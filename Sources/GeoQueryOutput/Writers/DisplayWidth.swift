import GeoQuery

extension UnsafeBufferPointer<UInt8> {
  var isPrintableASCII: Bool { allSatisfy { $0 &- 0x20 < 0x5F } }

  var displayWidth: Int { isPrintableASCII ? count : string.displayWidth }
}

extension String {
  /// How many cells of a terminal the text takes.
  var displayWidth: Int { reduce(0) { $0 + $1.displayWidth } }

  /// The text, or as much of it as fits with an ellipsis.
  func truncated(toWidth width: Int) -> String {
    guard displayWidth > width else { return self }
    var room = width - 1
    let start = prefix { character in
      room -= character.displayWidth
      return room >= 0
    }
    return start + "…"
  }
}

extension Character {
  /// The blocks whose characters are wide or full-width by Unicode's East Asian Width.
  private static let wideBlocks: [ClosedRange<UInt32>] = [
    0x1100...0x115F, 0x2E80...0x303E, 0x3041...0x33FF, 0x3400...0x4DBF, 0x4E00...0xA4CF, 0xA960...0xA97F,
    0xAC00...0xD7A3, 0xF900...0xFAFF, 0xFE10...0xFE19, 0xFE30...0xFE6F, 0xFF01...0xFF60, 0xFFE0...0xFFE6,
    0x1F200...0x1F2FF, 0x20000...0x3FFFD,
  ]

  fileprivate var displayWidth: Int {
    guard let first = unicodeScalars.first, !isASCII else { return 1 }
    let isEmoji =
      first.properties.isEmojiPresentation || first.properties.isEmoji && unicodeScalars.contains("\u{FE0F}")
    if isEmoji || first.value >= 0x1100 && Self.wideBlocks.contains(where: { $0.contains(first.value) }) {
      return 2
    }
    return unicodeScalars.count {
      ![.nonspacingMark, .enclosingMark, .format].contains($0.properties.generalCategory)
    }
  }
}
