import GeoQuery

extension Double {
  /// The number to a tenth, as briefly as SVG allows.
  var svg: String {
    let tenths = Int((self * 10).rounded())
    return tenths % 10 == 0
      ? "\(tenths / 10)" : "\(tenths < 0 ? "-" : "")\(abs(tenths) / 10).\(abs(tenths) % 10)"
  }
}

extension [[Pixel]] {
  /// Path data, in steps from one point to the next.
  func svgPath(isClosed: Bool) -> String {
    var data = ""
    for path in self {
      let points = path.map { ($0 * 10).rounded(.toNearestOrEven) / 10 }
      guard let first = points.first else { continue }
      data += "M\(first.x.svg) \(first.y.svg)" + (points.count > 1 ? "l" : "")
      data += zip(points, points.dropFirst()).map { "\(($1 - $0).x.svg) \(($1 - $0).y.svg)" }.joined(
        separator: " ")
      if isClosed { data += "z" }
    }
    return data
  }
}

extension String {
  /// The text as XML shows it, with nothing in it that XML forbids or that could drive a terminal.
  var svgEscaped: String {
    var text = ""
    for scalar in escapingControlCharacters.unicodeScalars {
      switch scalar {
      case "&": text += "&amp;"
      case "<": text += "&lt;"
      case ">": text += "&gt;"
      case "\"": text += "&quot;"
      case "\u{FFFE}", "\u{FFFF}": text += "\u{FFFD}"
      default: text.unicodeScalars.append(scalar)
      }
    }
    return text
  }
}

extension Int {
  /// `1,234,567`.
  var grouped: String {
    self < 1000 ? "\(self)" : "\((self / 1000).grouped),\(String(self % 1000).zeroPadded(to: 3))"
  }
}

/// The colours of a map.
enum Palette {
  static let water = "#d5e5f1"
  static let paper = "#f7f8f9"
  static let land = "#fbfaf4"
  static let border = "#aeb8c0"
  static let graticule = "#5b7a94"
  static let other = "#8c959d"
  static let shape = "#5b3fc4"
  static let match = "#d9381e"
  static let text = "#22282e"
  static let faintText = "#5d6b78"
}
