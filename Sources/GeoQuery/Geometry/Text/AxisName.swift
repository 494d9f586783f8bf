/// The name of a column or a key, if one of its words names an axis.
package struct AxisName {
  package let isLatitude: Bool
  /// Whether the word is `x` or `y`.
  package let isPlanar: Bool
  /// The other words.
  package let rest: [String]
  /// Its last word, unless that is the axis.
  let suffix: String?

  private static let latitudes: Set = [
    "lat", "latitude", "latitud", "latitudine", "lattitude", "breitengrad", "широта", "緯度", "纬度", "y",
  ]
  private static let longitudes: Set = [
    "lng", "lon", "long", "longitude", "longitud", "longitudine", "longtitude", "längengrad", "долгота", "経度",
    "經度", "经度", "x",
  ]
  /// Words that appear beside `x` or `y`, or run together with an axis, as in `XCOORD` and `INTPTLAT`.
  private static let affixes: Set = [
    "point", "coord", "coordinate", "wgs", "84", "dd", "deg", "dec", "gps", "geo", "intpt",
  ]

  package init?(_ name: String) {
    guard name.utf8.count <= 100 else { return nil }
    var words = Self.words(of: name)
    guard let index = words.firstIndex(where: { Self.latitudes.contains($0) || Self.longitudes.contains($0) })
    else { return nil }
    let axis = words.remove(at: index)
    (isLatitude, isPlanar, rest) = (Self.latitudes.contains(axis), axis.count == 1, words)
    suffix = index < words.count ? words.last : nil
    guard !isPlanar || words.allSatisfy(Self.affixes.contains) else { return nil }
  }

  /// Whether the name says that the numbers grow to the south or the west, as `Longitude (W)` does.
  package var isReversed: Bool {
    rest.contains { (isLatitude ? Axis.latitude : .longitude).sign(ofHemisphere: $0) == -1 }
  }

  /// Whether it has the `O` that is east in German, and west in French, Spanish and Portuguese.
  var isDoubtful: Bool { !isLatitude && rest.contains("o") }

  private static func words(of name: String) -> [String] {
    var (words, previous) = ([""], Character(" "))
    for character in name {
      let isBreak = character.isLetter != previous.isLetter || character.isUppercase && previous.isLowercase
      if isBreak { words.append("") }
      if character.isLetter || character.isNumber { words[words.count - 1] += character.lowercased() }
      previous = character
    }
    return words.flatMap(parts)
  }

  private static func parts(of word: String) -> [String] {
    for axis in ["latitude", "longitude", "lat", "long", "lon", "lng", "x", "y"] {
      let isLast = word.utf8.reversed().starts(with: axis.utf8.reversed())
      guard isLast || word.utf8.starts(with: axis.utf8) else { continue }
      let other = String(isLast ? word.dropLast(axis.count) : word.dropFirst(axis.count))
      if affixes.contains(other) || isLast && axis.count > 4 && !other.isEmpty { return [other, axis] }
    }
    return word.isEmpty ? [] : [word]
  }
}
