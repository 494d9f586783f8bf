import GeoQuery

// MongoDB's flat shapes see only points. Their arithmetic is the server's, step for step, so they round alike.
extension StatementWriter {
  func within(_ shape: GeoShape, _ location: Location) throws -> SQL {
    switch shape {
    case .box(let a, let b): location.isInBox(around: [a, b])
    case .polygon(let points):
      .all([location.isInBox(around: points, padding: 1e-9), within(ring: points, location)])
    case .disc(let center, let radius):
      .all([
        location.mayBeWithin(radius, ofFlat: center),
        """
        CASE WHEN \(location.x) = \(center.x) THEN \(Self.gap(location.y, center.y, isAtMost: radius)) \
        WHEN \(location.y) = \(center.y) THEN \(Self.gap(location.x, center.x, isAtMost: radius)) \
        ELSE \(location.flatDistance(to: center)) <= \(radius) END
        """,
      ])
    case .circle(let circle): within(circle, location)
    case .geometry(let geometry): try within(geometry, location)
    @unknown default: throw QueryError.notInPostgres("this kind of shape")
    }
  }

  private static func gap(_ stored: SQL, _ own: Double, isAtMost radius: Double) -> SQL {
    "greatest(\(stored), \(own)) <= least(\(stored), \(own)) + \(radius)"
  }

  /// A point is inside if it is on a corner or on a level or upright edge, or if a ray to the east crosses an odd
  /// number of edges.
  private func within(ring: [PlanarPoint], _ location: Location) -> SQL {
    let (point, edge, next) = (newAlias(), newAlias(), ring.dropFirst() + ring.prefix(1))
    let ends = [ring.map(\.x), ring.map(\.y), next.map(\.x), next.map(\.y)].map {
      "\($0.map(\.inputText), asArrayOf: "float8")" as SQL
    }
    return """
      (SELECT bool_or(x BETWEEN SYMMETRIC x1 AND x2 AND (x1 = x2 OR y1 = y2 OR (x, y) IN ((x1, y1), (x2, y2)))) OR \
      count(*) FILTER (WHERE CASE WHEN (y1 < y) <> (y2 < y) AND x <= greatest(x1, x2) \
      THEN x1 = x2 OR x <= (y - y1) * (x2 - x1) / (y2 - y1) + x1 END) % 2 = 1 \
      FROM (SELECT \(location.x), \(location.y) OFFSET 0) \(point)(x, y), unnest(\(.joining(ends))) \(edge)(x1, y1, x2, y2) \
      WHERE y BETWEEN SYMMETRIC y1 AND y2)
      """
  }
}

extension Location {
  func flatDistance(to center: PlanarPoint) -> SQL {
    "sqrt((\(x) - \(center.x)) * (\(x) - \(center.x)) + (\(y) - \(center.y)) * (\(y) - \(center.y)))"
  }

  /// A looser test, for a column's index.
  func mayBeWithin(_ radius: Double, ofFlat center: PlanarPoint) -> SQL {
    mayBeInBox(
      PlanarPoint(x: center.x - radius, y: center.y - radius),
      PlanarPoint(x: center.x + radius, y: center.y + radius))
  }

  fileprivate func isInBox(around points: [PlanarPoint], padding: Double = 0) -> SQL {
    let (xs, ys) = (points.map(\.x), points.map(\.y))
    let low = PlanarPoint(x: (xs.min() ?? 0) - padding, y: ys.min() ?? 0)
    let high = PlanarPoint(x: (xs.max() ?? 0) + padding, y: ys.max() ?? 0)
    return .all([
      mayBeInBox(low, high), "\(x) BETWEEN \(low.x) AND \(high.x)", "\(y) BETWEEN \(low.y) AND \(high.y)",
    ])
  }

  /// Whether it is in the circle through the box's furthest corner. Up to 180° wide, no point of a box is further.
  private func mayBeInBox(_ low: PlanarPoint, _ high: PlanarPoint) -> SQL {
    let (west, east, south, north) = (max(low.x, -180), min(high.x, 180), max(low.y, -90), min(high.y, 90))
    guard isColumn, east - west <= 180,
      let center = try? Coordinate(latitude: (south + north) / 2, longitude: (west + east) / 2),
      let corners = try? [south, north].map({ try Coordinate(latitude: $0, longitude: west) })
    else { return "TRUE" }
    let radius = corners.map { center.distance(to: $0).radians }.max() ?? .pi
    return isWithin(radius * Self.earthRadius + 1, of: PlanarPoint(center).geography)
  }
}
