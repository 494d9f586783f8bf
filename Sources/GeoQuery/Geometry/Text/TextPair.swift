/// A position in one text: `42.3, -71.1`, `(42.3, -71.1)`, `42,3; -71,1` or `42°18'N 71°06'W`.
struct TextPair {
  let latitude: Double
  let longitude: Double

  var isOnEarth: Bool { abs(latitude) <= 90 && abs(longitude) <= 180 }

  /// An address may precede a pair in brackets, as it does in the exports of open data portals.
  init?(_ text: Bytes, isLongitudeFirst: Bool) {
    var text = text.withoutPadding
    if text.last == UInt8(ascii: ")"), let open = text.lastIndex(of: UInt8(ascii: "(")) {
      // A malformed `POINT(1, 2)` is longitude first, and must not be read as a pair.
      guard !WellKnownText.startsWithKeyword(text) else { return nil }
      text = text.part(open + 1..<text.count - 1).withoutPadding
    }
    guard text.count <= 80, let (first, second) = Self.halves(of: text),
      let latitude = WrittenDegrees(isLongitudeFirst ? second : first, axis: .latitude),
      let longitude = WrittenDegrees(isLongitudeFirst ? first : second, axis: .longitude)
    else { return nil }
    (self.latitude, self.longitude) = (latitude.value, longitude.value)
  }

  /// Splits at the first separator that occurs exactly once: semicolon, comma and space, comma, or space.
  private static func halves(of text: Bytes) -> (Bytes, Bytes)? {
    func split(where isDivider: (Int) -> Bool) -> (Bytes, Bytes)? {
      guard let place = text.indices.first(where: isDivider),
        !text.indices[(place + 1)...].contains(where: isDivider)
      else { return nil }
      return (text.part(0..<place).withoutPadding, text.part(place + 1..<text.count).withoutPadding)
    }
    func holds(_ mark: Unicode.Scalar, at place: Int) -> Bool {
      place < text.count && text[place] == UInt8(ascii: mark)
    }
    if let halves = split(where: { holds(";", at: $0) }) { return halves }
    if let halves = split(where: { holds(",", at: $0) && holds(" ", at: $0 + 1) }) { return halves }
    // Without a point, `42,3` is one number.
    guard text.contains(where: { $0 == UInt8(ascii: ".") || $0 >= 0x80 }) else { return nil }
    return split { holds(",", at: $0) } ?? split { holds(" ", at: $0) }
  }
}

extension Bytes {
  /// Whether the text starts as WKT does, or is a pair of degrees with fractions.
  package var spellsLocation: Bool {
    WellKnownText.startsWithKeyword(self)
      || TextPair(self, isLongitudeFirst: false).map { $0.latitude != $0.latitude.rounded() } == true
  }
}
