import GeoQuery

// Shapes on the sphere.
extension StatementWriter {
  func within(_ circle: Circle, _ location: Location) -> SQL {
    let (center, half) = (PlanarPoint(circle.center), .pi * Location.earthRadius)
    let radius = circle.radius.radians * Location.earthRadius + Location.tolerance
    let reaches = location.isWithin(radius, of: center.geography)
    guard location.mayBeShape, radius < half else { return reaches }
    guard radius < half / 2 else {
      let antipode = PlanarPoint(x: center.x + (center.x > 0 ? -180 : 180), y: -center.y)
      return .all([reaches, .not(location.isWithin(half - radius, of: antipode.geography))])
    }
    // Such a circle holds whatever lies between points that it holds.
    return .all([reaches, .not(anyVertex(of: location) { .not($0.isWithin(radius, of: center.geography)) })])
  }

  func within(_ geometry: Geometry, _ location: Location) throws -> SQL {
    let polygons = try ProjectedPolygon.all(of: geometry)
    guard location.mayBeShape else { return .any(polygons.map { holds($0, location) }) }
    let part = newAlias()
    let parts: SQL = "ST_Dump(\(location.geography)::geometry) \(part)"
    guard !polygons[0].isOutside else {
      // A point may lie on the ring, and a line may not touch it.
      let shape = Location(x: "NULL", y: "NULL", geography: "\(part).geom::geography", mayBeShape: true)
      let strays: SQL = """
        CASE ST_Dimension(\(part).geom) WHEN 0 THEN \(SQL.not(holds(polygons[0], Location(vertex: "\(part).geom")))) \
        ELSE \(meets([polygons[0].inverted], [], shape)) END
        """
      return .all([location.isAnywhere, .not(.exists(in: [parts], where: strays))])
    }
    let fits = SQL.any(polygons.map { covers($0, part: "\(part).geom") })
    return .all([
      .any(polygons.map { location.isWithin($0.radius, of: $0.center.geography) }),
      .not(.exists(in: [parts], where: .not(fits))),
    ])
  }

  func intersects(_ geometry: Geometry, _ location: Location) throws -> SQL {
    let strokes =
      geometry.points.map { "POINT" + [$0].wellKnownText }
      + geometry.lines.map { Self.line($0) }
    return meets(try ProjectedPolygon.all(of: geometry), strokes, location)
  }

  /// A stored shape meets a polygon if it reaches the outline, or else has a vertex inside.
  private func meets(_ polygons: [ProjectedPolygon], _ strokes: [String], _ location: Location) -> SQL {
    let outlines =
      location.mayBeShape ? polygons.flatMap(\.rings).map { Self.line($0) } : []
    let near = (strokes + outlines).map {
      location.isWithin(Location.tolerance, of: "\($0, as: "geography")")
    }
    let inside = polygons.map { polygon in
      guard location.mayBeShape else { return holds(polygon, location) }
      let reaches =
        polygon.isOutside ? "TRUE" : location.isWithin(polygon.radius, of: polygon.center.geography)
      return .all([reaches, anyVertex(of: location) { holds(polygon, $0) }])
    }
    return .any(near + inside)
  }

  /// It is moved by a tenth of a millimetre. PostGIS says that an edge touches another if it ends exactly on that one's
  /// great circle, even on the far side of the Earth.
  private static func line(_ points: [PlanarPoint]) -> String {
    "LINESTRING"
      + points.map {
        PlanarPoint(x: $0.x + ($0.x > 0 ? -7e-10 : 7e-10), y: $0.y + ($0.y > 0 ? -4e-10 : 4e-10))
      }.wellKnownText
  }

  private func anyVertex(of location: Location, where test: (Location) -> SQL) -> SQL {
    let alias = newAlias()
    return .exists(
      in: ["ST_DumpPoints(\(location.geography)::geometry) \(alias)"],
      where: test(Location(vertex: "\(alias).geom")))
  }

  private func holds(_ polygon: ProjectedPolygon, _ point: Location) -> SQL {
    let margin = polygon.isOutside ? -Location.tolerance : Location.tolerance
    let isInside: SQL = "ST_Intersects(\(polygon.area(padding: margin)), \(image(of: point, in: polygon)))"
    guard !polygon.isOutside else { return .all(["\(point.geography) IS NOT NULL", .not(isInside)]) }
    return .all([
      point.isColumn ? point.isWithin(polygon.radius, of: polygon.center.geography) : "TRUE", isInside,
    ])
  }

  /// Whether each ring or line of a stored part lies inside, and the part covers no hole.
  private func covers(_ polygon: ProjectedPolygon, part: SQL) -> SQL {
    let (vertex, image, line) = (newAlias(), newAlias(), newAlias())
    let outlinesFit: SQL = """
      (SELECT bool_and(fits) FROM (SELECT count(point) = count(*) AND ST_Covers(\(polygon.area(padding: Location.tolerance)), \
      CASE count(point) WHEN 1 THEN ST_Collect(point) ELSE ST_MakeLine(point ORDER BY path) END) \
      FROM ST_DumpPoints(\(part)) \(vertex), \
      LATERAL (SELECT \(self.image(of: Location(vertex: "\(vertex).geom"), in: polygon)) OFFSET 0) \(image)(point) \
      GROUP BY path[:cardinality(path) - 1]) \(line)(fits))
      """
    return .all(
      [outlinesFit]
        + polygon.pointsInHoles.map { "NOT ST_DWithin(\(part)::geography, \($0.geography), 0, FALSE)" })
  }

  /// The point on the polygon's plane, or NULL if it is beyond the horizon.
  private func image(of point: Location, in polygon: ProjectedPolygon) -> SQL {
    let (alias, pole, rim) = (newAlias(), polygon.axis.z, polygon.north.z)
    let height: SQL = "(\(pole) * up + \(rim) * across * cos(turn))"
    return """
      (SELECT CASE WHEN \(height) > 0.01 THEN ST_Point(across * sin(turn) / \(height), \
      (\(rim) * up - \(pole) * across * cos(turn)) / \(height)) END \
      FROM (SELECT radians(\(point.x) - \(polygon.center.x)), sin(radians(\(point.y))), cos(radians(\(point.y))) OFFSET 0) \
      \(alias)(turn, up, across))
      """
  }
}

extension Location {
  fileprivate init(vertex: SQL) {
    self.init(
      x: "ST_X(\(vertex))", y: "ST_Y(\(vertex))", geography: "\(vertex)::geography", mayBeShape: false)
  }
}
