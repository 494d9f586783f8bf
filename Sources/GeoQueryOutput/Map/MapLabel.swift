import GeoQuery

/// A line of text on a map, and the room that it takes.
struct MapLabel {
  enum Anchor: String {
    case start, middle, end
  }

  struct Box {
    var low: Pixel
    var high: Pixel

    func overlaps(_ other: Box) -> Bool { all(low .< other.high) && all(other.low .< high) }
  }

  private let text: String
  /// On the baseline.
  private let place: Pixel
  private let anchor: Anchor
  let box: Box

  init(_ text: String, at place: Pixel, anchor: Anchor, size: Double) {
    (self.text, self.place, self.anchor) = (text, place, anchor)
    let width = Double(text.displayWidth) * size * 0.6
    let left = place.x - (anchor == .start ? 0 : anchor == .middle ? width / 2 : width)
    box = Box(low: [left - 1, place.y - size * 0.85], high: [left + width + 1, place.y + size * 0.25])
  }

  func fits(in view: MapView, beside obstacles: [Box]) -> Bool {
    view.shows(box.low) && view.shows(box.high) && !obstacles.contains(where: box.overlaps)
  }

  var svg: String {
    let alignment = anchor == .start ? "" : " text-anchor=\"\(anchor.rawValue)\""
    return "<text x=\"\(place.x.svg)\" y=\"\(place.y.svg)\"\(alignment)>\(text.svgEscaped)</text>\n"
  }

  /// Names beside their dots, in order, leaving out those that find no free side.
  static func placing(_ names: [(text: String, dot: Pixel)], in view: MapView, avoiding obstacles: [Box])
    -> [MapLabel]
  {
    let sides: [(Pixel, Anchor)] = [
      ([8, 4], .start), ([-8, 4], .end), ([0, -10], .middle), ([0, 18], .middle), ([6, -8], .start),
      ([6, 16], .start), ([-6, -8], .end), ([-6, 16], .end),
    ]
    var (labels, obstacles) = ([MapLabel](), obstacles)
    for (text, dot) in names where labels.count < 40 {
      let choices = sides.lazy.map {
        MapLabel(text.truncated(toWidth: 28), at: dot + $0, anchor: $1, size: 12)
      }
      guard let label = choices.first(where: { $0.fits(in: view, beside: obstacles) }) else { continue }
      labels.append(label)
      // Two names side by side must not read as one.
      obstacles.append(Box(low: label.box.low - [5, 0], high: label.box.high + [5, 0]))
    }
    return labels
  }

  /// Names inside their outlines, leaving out those that are far too long for them.
  static func placing(_ areas: [MapPicture.Area], in view: MapView, avoiding obstacles: [Box]) -> [MapLabel] {
    var labels: [MapLabel] = []
    for area in areas where labels.count < 40 {
      let rings = area.rings.flatMap { PathTracer(view: view).trace(ring: $0, fillingLeftSide: false) }
      guard let span = rings.max(by: { abs($0.signedArea) < abs($1.signedArea) })?.innerSpan else { continue }
      let label = MapLabel(
        area.name.truncated(toWidth: 28), at: span.middle + [0, 4], anchor: .middle, size: 12)
      if label.box.high.x - label.box.low.x < span.width * 1.5,
        label.fits(in: view, beside: obstacles + labels.map(\.box))
      {
        labels.append(label)
      }
    }
    return labels
  }
}

extension [MapLabel] {
  /// The labels, each with a pale rim that keeps it readable over lines.
  func svg(size: Int, color: String) -> String {
    guard !isEmpty else { return "" }
    return """
      <g font-size="\(size)" fill="\(color)" stroke="#fff" stroke-opacity=".8" stroke-width="3" paint-order="stroke">
      \(map(\.svg).joined())</g>

      """
  }
}
