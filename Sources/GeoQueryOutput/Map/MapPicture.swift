import GeoQuery
import LibC

/// The layers of a map, and the SVG that shows them above a key and a scale bar.
struct MapPicture {
  struct Marker {
    var place: PlanarPoint
    var title: String
    /// Whether the title is worth printing on the map, as an id is not.
    var isNamed: Bool
  }

  /// A result whose name is printed inside its outline.
  struct Area {
    var name: String
    var rings: [[PlanarPoint]]
  }

  private static var footerHeight: Double { 40 }

  private let view: MapView
  private let resultCount: Int
  private let unlocatedCount: Int
  var basemap: MapLayer
  var others: MapLayer
  var shapes: MapLayer
  var matches: MapLayer
  var markers: [Marker] = []
  var areas: [Area] = []
  var centers: [PlanarPoint] = []
  var hasSea = false

  init(view: MapView, resultCount: Int, unlocatedCount: Int) {
    (self.view, self.resultCount, self.unlocatedCount) = (view, resultCount, unlocatedCount)
    (basemap, shapes) = (MapLayer(view: view, budget: .max), MapLayer(view: view, budget: .max))
    (others, matches) = (MapLayer(view: view), MapLayer(view: view))
  }

  var svg: String {
    let (width, height) = (view.size.x.svg, (view.size.y + Self.footerHeight).svg)
    let graticule = Graticule(view: view)
    let layers = [
      basemap.outlinesSVG(stroke: Palette.border, width: 0.7, fill: Palette.land, opacity: 1),
      graticule.svg,
      others.outlinesSVG(stroke: Palette.other, width: 0.7, fill: Palette.other, opacity: 0.16),
      shapes.outlinesSVG(stroke: Palette.shape, width: 1.6, fill: Palette.shape, opacity: 0.07),
      others.dotsSVG(color: Palette.other, diameter: markers.isEmpty ? 3.6 : 4.6),
      matches.outlinesSVG(stroke: Palette.match, width: 1.2, fill: Palette.match, opacity: 0.18),
      matches.dotsSVG(color: Palette.match, diameter: 4.6),
    ]
    return """
      <svg xmlns="http://www.w3.org/2000/svg" width="\(width)" height="\(height)" viewBox="0 0 \(width) \(height)" \
      font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round" role="img">
      <title>Map of \(matchCaption)</title>
      <clipPath id="rim"><path d="\(rim)"/></clipPath>
      <rect width="\(width)" height="\(height)" fill="#fff"/>
      <path fill="\(hasSea ? Palette.water : Palette.paper)" d="\(rim)"/>
      <g clip-path="url(#rim)">
      \(layers.joined())</g>
      <path fill="none" stroke="\(Palette.border)" d="\(rim)"/>
      \(graticule.labels.svg(size: 11, color: Palette.faintText))\(markersSVG(avoiding: graticule.labels))\
      <g font-size="12" fill="\(Palette.text)">
      \(key)\(scaleBar)</g>
      </svg>

      """
  }

  private var rim: String {
    guard let middle = view.middleOfWholeEarth else {
      let (low, high) = (Pixel(0.5, 0.5), view.size - 0.5)
      return [[low, [high.x, low.y], high, [low.x, high.y]]].svgPath(isClosed: true)
    }
    let east = stride(from: -90.0, through: 90, by: 2).map {
      view.pixel(ofUnwrapped: .init(x: middle + 180, y: $0))
    }
    return [east + east.reversed().map { Pixel(view.size.x - $0.x, $0.y) }].svgPath(isClosed: true)
  }

  private func markersSVG(avoiding labels: [MapLabel]) -> String {
    let dots = markers.map { view.pixel(of: $0.place) }
    let crosses = centers.map(view.pixel(of:))
    let radius = markers.count > 60 ? 3.4 : 4.5
    let circles = zip(markers, dots).reversed().map { marker, dot in
      "<circle cx=\"\(dot.x.svg)\" cy=\"\(dot.y.svg)\" r=\"\(radius)\"><title>\(marker.title.svgEscaped)</title></circle>\n"
    }
    let obstacles =
      (dots + crosses).map { MapLabel.Box(low: $0 - radius, high: $0 + radius) } + labels.map(\.box)
    let names = zip(markers, dots).filter(\.0.isNamed).map { ($0.title, $1) }
    let beside = MapLabel.placing(names, in: view, avoiding: obstacles)
    let inside = MapLabel.placing(areas, in: view, avoiding: obstacles + beside.map(\.box))
    return Self.crossesSVG(at: crosses)
      + (circles.isEmpty ? "" : "<g fill=\"\(Palette.match)\" stroke=\"#fff\">\n\(circles.joined())</g>\n")
      + (beside + inside).svg(size: 12, color: Palette.text)
  }

  private static func crossesSVG(at places: [Pixel]) -> String {
    guard !places.isEmpty else { return "" }
    let arms = places.flatMap { place in
      [Pixel(7, 0), Pixel(0, 7)].map { (arm: Pixel) -> [Pixel] in [place - arm, place + arm] }
    }
    return "<path stroke=\"\(Palette.shape)\" stroke-width=\"1.6\" d=\"\(arms.svgPath(isClosed: false))\"/>\n"
  }

  private var matchCaption: String {
    "\(resultCount.grouped) \(resultCount == 1 ? "match" : "matches")"
      + (unlocatedCount > 0 ? " (\(unlocatedCount.grouped) not drawn)" : "")
  }

  private var key: String {
    let y = view.size.y + Self.footerHeight / 2
    var (text, x) = ("", 18.0)
    func disc(_ radius: Double, _ style: String) -> String {
      "<circle cx=\"\(x.svg)\" cy=\"\(y.svg)\" r=\"\(radius)\" \(style)/>"
    }
    func add(_ caption: String, _ symbol: String) {
      text += symbol + MapLabel(caption, at: [x + 12, y + 4], anchor: .start, size: 12).svg
      x += Double(caption.count) * 6.4 + 40
    }
    add(matchCaption, disc(4, "fill=\"\(Palette.match)\""))
    if !others.isEmpty { add("other documents", disc(2.5, "fill=\"\(Palette.other)\"")) }
    if !shapes.isEmpty {
      let color = "\"\(Palette.shape)\""
      add("query", disc(6, "fill=\(color) fill-opacity=\".07\" stroke=\(color) stroke-width=\"1.6\""))
    } else if !centers.isEmpty {
      add("query", Self.crossesSVG(at: [[x, y]]))
    }
    return text
  }

  /// The longest round distance that fits 160 pixels.
  private var scaleBar: String {
    let longest = view.metersPerPixel * 160
    let power = pow(10, log10(longest).rounded(.down))
    let meters = [5 * power, 2 * power].first { $0 <= longest } ?? power
    let length = meters / view.metersPerPixel
    let caption =
      (meters >= 1000 ? "\(Int(meters / 1000).grouped) km" : "\(meters.shortText) m")
      + (view.middleOfWholeEarth != nil ? " at the equator" : longest > 600_000 ? " at the centre" : "")
    let start = Pixel(view.size.x - 16 - length, view.size.y + Self.footerHeight / 2 - 3)
    return """
      <path fill="none" stroke="\(Palette.text)" stroke-width="1.2" d="M\(start.x.svg) \(start.y.svg)v6h\(length.svg)v-6"/>
      \(MapLabel(caption, at: start + [-8, 7], anchor: .end, size: 12).svg)
      """
  }
}
