import GeoQuery
import LibC

/// The meridians and parallels of a view, at round intervals, with their labels.
struct Graticule {
  private let view: MapView
  private var paths: [[Pixel]] = []
  private(set) var labels: [MapLabel] = []

  private static let intervals: [Double] =
    [
      1e-5, 2e-5, 5e-5, 1e-4, 2e-4, 5e-4, 0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 2, 5, 10,
      15, 20, 30,
    ]

  init(view: MapView) {
    self.view = view
    switch view.projection {
    case .azimuthal(let frame): drawRegion(about: frame)
    case .wholeEarth(let middle): drawWholeEarth(about: middle)
    }
  }

  var svg: String {
    """
    <path fill="none" stroke="\(Palette.graticule)" stroke-opacity=".28" stroke-width=".7" \
    d="\(paths.svgPath(isClosed: false))"/>

    """
  }

  private mutating func drawWholeEarth(about middle: Double) {
    for longitude in stride(from: middle - 150, through: middle + 150, by: 30) {
      let ends = [PlanarPoint(x: longitude, y: -90), PlanarPoint(x: longitude, y: 90)]
      paths += trace(ends)
      guard longitude.remainder(dividingBy: 60) == 0 else { continue }
      let place = view.pixel(ofUnwrapped: ends[0]) + [0, 15]
      labels.append(MapLabel(Self.name(longitude: longitude), at: place, anchor: .middle, size: 11))
    }
    for latitude in stride(from: -60.0, through: 60, by: 30) {
      let ends = [PlanarPoint(x: middle - 180, y: latitude), PlanarPoint(x: middle + 180, y: latitude)]
      paths += trace(ends)
      let place = view.pixel(ofUnwrapped: ends[0]) + [-5 - abs(latitude) / 12, 4]
      labels.append(MapLabel(Self.name(latitude: latitude), at: place, anchor: .end, size: 11))
    }
  }

  private mutating func drawRegion(about frame: LocalFrame) {
    let center = frame.up.lngLat
    let samples = (0..<169).map { index in
      let share = Pixel(Double(index % 13 - 6), Double(index / 13 - 6)) / 12
      return frame.place(at: share * view.size / view.scale)
    }
    let pole = [90.0, -90].first { view.shows(view.pixel(of: PlanarPoint(x: 0, y: $0)), inset: -20) }
    let latitudes = samples.map(\.y) + (pole.map { [$0] } ?? [])
    let longitudes =
      pole != nil ? [-180, 180] : samples.map { center.x + ($0.x - center.x).remainder(dividingBy: 360) }
    let pixelsPerDegree = view.scale * .pi / 180
    func interval(_ pixels: Double) -> Double { Self.intervals.first { $0 * pixels >= 95 } ?? 30 }
    func marks(_ values: [Double], _ step: Double) -> [Double] {
      let (low, high) = (
        ((values.min() ?? 0) / step).rounded(.down), ((values.max() ?? 0) / step).rounded(.up)
      )
      return stride(from: low, through: high, by: 1).map { $0 * step }
    }
    let parallels = marks(latitudes, interval(pixelsPerDegree)).map { min(90, max(-90, $0)) }
    let meridians = marks(
      longitudes, pole != nil ? 30 : interval(pixelsPerDegree * cos(center.y * .pi / 180) * 0.9))
    guard let south = parallels.first, let north = parallels.last, let west = meridians.first,
      let east = meridians.last
    else { return }
    for longitude in meridians where longitude < west + 360 {
      let path = trace([PlanarPoint(x: longitude, y: south), PlanarPoint(x: longitude, y: north)]).flatMap {
        $0
      }
      paths.append(path)
      let isFromNorth = pole.map { $0 < 0 } ?? false
      label(
        Self.name(longitude: longitude), entering: isFromNorth ? path.reversed() : path,
        onAnySide: pole != nil, side: 1)
    }
    for latitude in parallels where abs(latitude) < 90 {
      let path = trace([
        PlanarPoint(x: west, y: latitude), PlanarPoint(x: min(east, west + 360), y: latitude),
      ]).flatMap { $0 }
      paths.append(path)
      guard pole != nil else {
        label(Self.name(latitude: latitude), entering: path, onAnySide: false, side: 0)
        continue
      }
      let meridian = abs(center.y) > 89.999999 ? 105 : (center.x / 30).rounded() * 30 + 15
      let place = view.pixel(of: PlanarPoint(x: meridian, y: latitude)) + [0, 4]
      add(MapLabel(Self.name(latitude: latitude), at: place, anchor: .middle, size: 11))
    }
  }

  /// Labels a line where it comes into the picture: at the left for `side` 0, at the bottom for 1.
  private mutating func label(_ text: String, entering path: [Pixel], onAnySide: Bool, side: Int) {
    let (low, high) = (Pixel(5, 10), view.size - [5, 10])
    guard let entry = path.clipped(to: low, high, isClosed: false).first else { return }
    let (isLeft, isRight, isBottom) = (
      entry.x < low.x + 0.01, entry.x > high.x - 0.01, entry.y > high.y - 0.01
    )
    guard onAnySide || (side == 0 ? isLeft : isBottom) else { return }
    add(MapLabel(text, at: entry + [0, 4], anchor: isLeft ? .start : isRight ? .end : .middle, size: 11))
  }

  private mutating func add(_ label: MapLabel) {
    if label.fits(in: view, beside: labels.map(\.box)) { labels.append(label) }
  }

  private func trace(_ line: [PlanarPoint]) -> [[Pixel]] {
    PathTracer(view: view, edges: .straight).trace(line: line)
  }

  private static func name(latitude: Double) -> String { name(latitude, ["S", "N"]) }

  private static func name(longitude: Double) -> String {
    name(longitude.remainder(dividingBy: 360), ["W", "E"])
  }

  private static func name(_ degrees: Double, _ sides: [String]) -> String {
    let units = Int((abs(degrees) * 1e5).rounded())
    var fraction = String(units % 100_000).zeroPadded(to: 5)
    while fraction.last == "0" { fraction.removeLast() }
    let side = units % 18_000_000 == 0 ? "" : sides[degrees < 0 ? 0 : 1]
    return "\(units / 100_000)\(fraction.isEmpty ? "" : ".")\(fraction)°\(side)"
  }
}
