import GeoQuery
import LibC

/// Turns lines and rings on the Earth into paths of pixels, true to their edges and cut to the view.
struct PathTracer {
  let view: MapView
  var edges = MapShape.Edges.greatCircles

  /// Paths are cut a little outside the picture, where their joins cannot be seen.
  private static var margin: Pixel { [6, 6] }
  private static var tolerance: Double { 0.3 }

  func trace(line: [PlanarPoint]) -> [[Pixel]] {
    let places = densified(line)
    return shifts(for: places).map { finished(pixels(of: places, shiftedBy: $0), isClosed: false) }.filter {
      $0.count > 1
    }
  }

  /// Closed paths that, filled by the even-odd rule, cover the ring's smaller side or its left side.
  func trace(ring: [PlanarPoint], fillingLeftSide: Bool) -> [[Pixel]] {
    guard ring.count > 2 else { return [] }
    let places = densified(ring + [ring[0]])
    let turn = (places.last?.x ?? 0) - places[0].x
    guard view.middleOfWholeEarth == nil || abs(turn) < 180 else {
      return [finished(band(places, turn: turn, fillingLeftSide: fillingLeftSide), isClosed: true)]
    }
    // The picture's y axis points down, and both projections keep areas.
    let area = -pixels(of: places, shiftedBy: 0).signedArea
    let isOutside = fillingLeftSide ? area < 0 : abs(area) > 2 * .pi * view.scale * view.scale
    let (low, high) = (-Self.margin, view.size + Self.margin)
    let frame: [[Pixel]] = isOutside ? [[low, [high.x, low.y], high, [low.x, high.y]]] : []
    let paths = shifts(for: places).map { finished(pixels(of: places, shiftedBy: $0), isClosed: true) }
    return frame + paths.filter { !$0.isEmpty }
  }

  /// On the whole Earth, a ring around the axis runs from side to side and is closed beyond a pole.
  private func band(_ places: [PlanarPoint], turn: Double, fillingLeftSide: Bool) -> [Pixel] {
    let height =
      zip(places, places.dropFirst()).reduce(0) { $0 + sin($1.0.y * .pi / 180) * ($1.1.x - $1.0.x) } / turn
    let isNorth = fillingLeftSide ? turn > 0 : height > 0
    let path = (-2...2).flatMap { pixels(of: places, shiftedBy: Double($0) * turn) }
    let beyond = isNorth ? -Self.margin.y : view.size.y + Self.margin.y
    return path + [[path[path.count - 1].x, beyond], [path[0].x, beyond]]
  }

  /// On the whole Earth, a path that crosses the seam is drawn again on the other side.
  private func shifts(for places: [PlanarPoint]) -> [Double] {
    guard let middle = view.middleOfWholeEarth else { return [0] }
    guard let west = places.lazy.map(\.x).min(), let east = places.lazy.map(\.x).max() else { return [] }
    return [-720, -360, 0, 360, 720].filter { east + $0 > middle - 180 && west + $0 < middle + 180 }
  }

  private func pixels(of places: [PlanarPoint], shiftedBy shift: Double) -> [Pixel] {
    places.map { view.pixel(ofUnwrapped: PlanarPoint(x: $0.x + shift, y: $0.y)) }
  }

  private func finished(_ path: [Pixel], isClosed: Bool) -> [Pixel] {
    let clipped = path.clipped(to: -Self.margin, view.size + Self.margin, isClosed: isClosed)
    return isClosed && abs(clipped.signedArea) < 1e-6 && !clipped.contains(where: { view.shows($0) })
      ? [] : clipped.simplified(tolerance: Self.tolerance)
  }

  /// The path with points added wherever its edges bend in the picture. Its longitudes make no jumps of 360°.
  private func densified(_ path: [PlanarPoint]) -> [PlanarPoint] {
    var places: [PlanarPoint] = []
    var last: (place: PlanarPoint, pixel: Pixel)?
    for point in path {
      let place = last.map { unwrapped(point, after: $0.place) } ?? point
      let next = (place, view.pixel(ofUnwrapped: place))
      if let last { subdivide(from: last, to: next, levels: 14, into: &places) }
      places.append(place)
      last = next
    }
    return places
  }

  private func subdivide(
    from a: (place: PlanarPoint, pixel: Pixel), to b: (place: PlanarPoint, pixel: Pixel), levels: Int,
    into places: inout [PlanarPoint]
  ) {
    let span = max(abs(a.place.x - b.place.x), abs(a.place.y - b.place.y))
    guard levels > 0, span > 3 || (a.pixel - b.pixel).length > 4 else { return }
    let place = unwrapped(edges.midpoint(a.place, b.place), after: a.place)
    let middle = (place: place, pixel: view.pixel(ofUnwrapped: place))
    let bend = middle.pixel.distance(toSegmentFrom: a.pixel, to: b.pixel)
    let clearance = (view.size / 2).distance(toSegmentFrom: a.pixel, to: b.pixel) - view.size.length / 2
    guard span > 3 || bend > Self.tolerance && (bend * 4 > clearance || view.middleOfWholeEarth != nil) else {
      return
    }
    subdivide(from: a, to: middle, levels: levels - 1, into: &places)
    places.append(place)
    subdivide(from: middle, to: b, levels: levels - 1, into: &places)
  }

  private func unwrapped(_ place: PlanarPoint, after previous: PlanarPoint) -> PlanarPoint {
    guard edges == .greatCircles else { return place }
    return PlanarPoint(x: previous.x + (place.x - previous.x).remainder(dividingBy: 360), y: place.y)
  }
}
