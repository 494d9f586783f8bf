/// One half of a position.
package enum Axis: Sendable {
  case latitude, longitude

  package var bound: Double { self == .latitude ? 90 : 180 }

  /// The letters of the two hemispheres.
  var sides: (positive: Character, negative: Character) { self == .latitude ? ("N", "S") : ("E", "W") }

  /// 1 for `N` or `east`, -1 for `S` or `west`, and `nil` for what names no hemisphere of this axis.
  func sign(ofHemisphere text: Bytes) -> Double? {
    text.count <= 12 ? sign(ofHemisphere: text.withoutPadding.string.lowercased()) : nil
  }

  /// The same for a word in lower case.
  func sign(ofHemisphere word: String) -> Double? {
    let (up, down) =
      self == .latitude
      ? (
        ["+", "n", "north", "northern", "nord", "norte"],
        ["-", "s", "south", "southern", "sud", "süd", "sur", "sul"]
      )
      : (
        ["+", "e", "east", "eastern", "est", "este", "leste", "ost"],
        ["-", "w", "west", "western", "ouest", "oeste", "ovest"]
      )
    return up.contains(word) ? 1 : down.contains(word) ? -1 : nil
  }
}

/// A coordinate as people type it: `-71.13`, `71,13° W` or `71°07'48"W`.
package struct WrittenDegrees {
  package let value: Double
  /// The decimal mark of a plain number that has a fraction.
  package private(set) var decimalMark: Character?

  package init?(_ text: Bytes, axis: Axis) {
    if let number = WrittenNumber(ungrouped: text) {
      value = number.double
      if number.integer == nil { decimalMark = text.contains(UInt8(ascii: ",")) ? "," : "." }
    } else if text.count <= 40, text.contains(where: { $0.isDigit }),
      let angle = Self.angle(text.string, axis)
    {
      value = angle
    } else {
      return nil
    }
  }

  private static func angle(_ text: String, _ axis: Axis) -> Double? {
    var rest = text.uppercased().trimmingSpaces[...]
    let sides = [axis.sides.positive, axis.sides.negative]
    let side =
      sides.first { $0 == rest.first }.map { _ in rest.removeFirst() }
      ?? sides.first { $0 == rest.last }.map { _ in rest.removeLast() }
    // A sign beside a hemisphere may repeat it or reverse it, so only one of the two is read.
    let sign = side == nil ? "+-−–".first { $0 == rest.first }.map { _ in rest.removeFirst() } : nil
    let marks = ["°º˚", "'′’", "\"″”"]
    let parts = rest.split { character in character.isWhitespace || marks.contains { $0.contains(character) }
    }
    guard (1...3).contains(parts.count),
      parts.count == 1 || side != nil || rest.contains(where: marks[0].contains),
      !rest.contains(where: marks[parts.count...].joined().contains)
    else { return nil }
    var angle = 0.0
    for (index, part) in parts.enumerated() {
      let digits = String(part.map { $0 == "," ? "." : $0 })
      guard digits.utf8.allSatisfy({ $0.isDigit || $0 == UInt8(ascii: ".") && index == parts.count - 1 }),
        let number = Double(digits), index == 0 || number < 60
      else { return nil }
      angle += number / [1, 60, 3600][index]
    }
    return side == axis.sides.negative || sign ?? "+" != "+" ? -angle : angle
  }
}
