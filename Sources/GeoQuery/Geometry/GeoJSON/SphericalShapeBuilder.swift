/// Turns positions into a ``SphericalShape``, refusing the lines, rings and holes that MongoDB refuses.
///
/// Validity has no tolerance: vertices are the same only if their unit vectors are.
enum SphericalShapeBuilder {
  static func figure(from source: GeoJSONReader) throws(QueryError) -> SphericalShape {
    let shape = Result { () throws(QueryError) in SphericalShape(try parts(of: source)) }
    // If the budget ran out during validation, discard the result.
    try Budget.current?.check()
    return try shape.get()
  }

  /// The figure with its rings closed, and with no check that they cross. A ring with no area is a line or a point.
  static func uncheckedFigure(from source: GeoJSONReader) -> SphericalShape? {
    func ring(_ positions: [PlanarPoint]) -> Ring? {
      Trace(positions + positions.prefix(1)).uncheckedOutline.map { Ring($0, takingLeftSide: false) }
    }
    func stroke(_ positions: [PlanarPoint]) -> SphericalShape.Part? {
      (try? .line(Trace(positions).line())) ?? positions.first.map { .point(Vector($0)) }
    }
    let areas = source.polygons.compactMap { rings in
      ring(rings[0]).map { .polygon(SphericalPolygon(shell: $0, holes: rings.dropFirst().compactMap(ring))) }
        ?? stroke(rings[0])
    }
    let parts = (source.points.map { [$0] } + source.lines).compactMap(stroke) + areas
    return parts.isEmpty ? nil : SphericalShape(parts)
  }

  private static func parts(of source: GeoJSONReader) throws(QueryError) -> [SphericalShape.Part] {
    var parts = source.points.map { SphericalShape.Part.point(Vector($0)) }
    for line in source.lines { parts.append(.line(try Trace(line).line())) }
    for (index, rings) in source.polygons.enumerated() {
      do {
        parts.append(.polygon(try polygon(rings, takingLeftSide: source.hasStrictWinding)))
      } catch {
        throw source.polygons.count > 1 ? error.at("polygon \(index)") : error
      }
    }
    return parts
  }

  private static func polygon(_ positions: [[PlanarPoint]], takingLeftSide: Bool) throws(QueryError)
    -> SphericalPolygon
  {
    var rings: [NumberedRing] = []
    for (number, positions) in positions.enumerated() {
      let trace = Trace(positions)
      do {
        rings.append(
          NumberedRing(
            number: number, trace: trace, ring: Ring(try trace.outline(), takingLeftSide: takingLeftSide)))
      } catch {
        throw error.at("ring \(number)")
      }
    }
    if rings.count > 1 { try NumberedRing.checkHoles(among: rings) }
    return SphericalPolygon(shell: rings[0].ring, holes: rings.dropFirst().map(\.ring))
  }

}
