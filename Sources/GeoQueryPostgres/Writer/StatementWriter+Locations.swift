import GeoQuery

/// A stored location in SQL.
struct Location {
  /// NULL unless it is a point.
  let (x, y): (SQL, SQL)
  /// NULL if it is off the Earth.
  let geography: SQL
  let mayBeShape: Bool
  /// Set if it is a column, whose index a looser test can use first.
  var suggestIndex: (() -> Void)?

  var isColumn: Bool { suggestIndex != nil }

  var isAnywhere: SQL { "NOT ST_IsEmpty(\(geography)::geometry)" }

  /// The radius of PostGIS's sphere, in metres.
  static let earthRadius = 6_371_008.771_415_059
  /// How far outside a spherical shape a point still is on its outline, in metres.
  static let tolerance = 0.003

  func isWithin(_ metres: Double, of other: SQL) -> SQL {
    guard metres < .pi * Self.earthRadius else { return isAnywhere }
    suggestIndex?()
    return "ST_DWithin(\(geography), \(other), \(metres), FALSE)"
  }
}

extension PlanarPoint {
  init(_ point: Coordinate) { self.init(x: point.longitude, y: point.latitude) }

  var geography: SQL { "ST_Point(\(x), \(y))::geography" }
}

// Finding the locations at a path, and near.
extension StatementWriter {
  func anyLocation(at place: Place, where test: (Location) throws -> SQL) rethrows -> SQL {
    guard let (sources, location) = locations(at: place) else { return "FALSE" }
    return .exists(in: sources, where: try test(location))
  }

  /// To the nearest location: in metres, or in flat degrees. NULL if there is none.
  func distance(for near: Near) throws -> SQL {
    guard let (sources, location) = locations(at: try place(of: near.path)) else { return "NULL::float8" }
    let distance: SQL =
      switch near.measure {
      case .spherical(let center, _, _): "\(location.geography) <-> \(PlanarPoint(center).geography)"
      case .planar(let center, _, _): location.flatDistance(to: center)
      @unknown default: throw QueryError.notInPostgres("this kind of near")
      }
    if case .spherical = near.measure { location.suggestIndex?() }
    return sources.isEmpty ? distance : "(SELECT min(\(distance)) FROM \(.joining(sources)))"
  }

  func bounds(of near: Near) throws -> SQL {
    let (distance, place) = (try distance(for: near), try place(of: near.path))
    var column: Location?
    if case .column = place { column = locations(at: place)?.location }
    switch near.measure {
    case .spherical(let center, let least, let most):
      // A micrometre lets a bound hold a point that is exactly at it.
      let least = least.map { $0.radians * Location.earthRadius - 1e-6 }
      let most = most.map { $0.radians * Location.earthRadius + 1e-6 } ?? .infinity
      guard let column else { return "\(distance) BETWEEN \(least ?? 0) AND \(most)" }
      return .all([
        column.isWithin(most, of: PlanarPoint(center).geography),
        least.map { "\(distance) >= \($0)" } ?? "TRUE",
      ])
    case .planar(let center, let least, let most):
      return .all([
        most.flatMap { column?.mayBeWithin($0, ofFlat: center) } ?? "TRUE",
        "\(distance) BETWEEN \(least ?? 0) AND \(most ?? .infinity)",
      ])
    @unknown default: throw QueryError.notInPostgres("this kind of near")
    }
  }

  /// Each as a row of the sources. `nil` if there can be none.
  private func locations(at place: Place) -> (sources: [SQL], location: Location)? {
    switch place {
    case .column(let column):
      guard column.type.isGeography else { return nil }
      let (value, mayBeShape) = (value(of: column), column.type == .geography)
      func ordinate(_ function: SQL) -> SQL {
        let sql: SQL = "\(function)(\(value)::geometry)"
        return mayBeShape ? "CASE GeometryType(\(value)) WHEN 'POINT' THEN \(sql) END" : sql
      }
      return (
        [],
        Location(
          x: ordinate("ST_X"), y: ordinate("ST_Y"), geography: value, mayBeShape: mayBeShape,
          suggestIndex: { self.suggest("gist", on: column) })
      )
    case .json(let place):
      let (sources, value) = ends(of: place, openingArrays: true)
      let alias = newAlias()
      return (
        sources + ["LATERAL (\(location(in: value))) \(alias)(x, y, g)"],
        Location(x: "\(alias).x", y: "\(alias).y", geography: "\(alias).g", mayBeShape: true)
      )
    }
  }

  /// Reads a jsonb value as MongoDB does: what starts with a number is a pair, and any other object is GeoJSON.
  ///
  /// `OFFSET 0` keeps the planner from copying a step's work into each of its uses.
  private func location(in value: SQL) -> SQL {
    func items(of container: SQL) -> SQL {
      """
      CASE jsonb_typeof(\(container)) WHEN 'array' THEN \(container) \
      WHEN 'object' THEN jsonb_path_query_array(\(container), 'strict $.*') END
      """
    }
    let (own, read, made) = (newAlias(), newAlias(), newAlias())
    let isOnEarth: SQL = "\(read).pair @@ 'strict $[0].abs() <= 180 && $[1].abs() <= 90'"
    func ordinate(_ index: Int) -> SQL {
      """
      CASE WHEN \(isOnEarth) OR \(own).type IS NULL AND \(read).pair @@ 'strict $[0].abs() >= 0 && $[1].abs() >= 0' \
      THEN (\(read).pair -> \(index))::float8 END
      """
    }
    return """
      SELECT \(made).x, \(made).y, CASE WHEN \(isOnEarth) THEN ST_Point(\(made).x, \(made).y)::geography \
      WHEN \(read).shape @ 'LINESTRING(-180 -90, 180 90)'::geometry THEN \(read).shape::geography END FROM \
      (SELECT \(items(of: value)), CASE WHEN jsonb_typeof(\(value)) = 'object' AND \
      jsonb_typeof(jsonb_path_query_first(\(value), 'strict $.*')) <> 'number' THEN CASE WHEN \(value) @@ \
      '!exists($.crs) || $.crs.type == "name" && ($.crs.properties.name == "EPSG:4326" || \
      $.crs.properties.name == "urn:ogc:def:crs:OGC:1.3:CRS84")' THEN \(value) ->> 'type' END END OFFSET 0) \(own)(items, type), \
      LATERAL (SELECT CASE \(own).type WHEN 'Point' THEN \(items(of: "\(value) -> 'coordinates'")) ELSE \(own).items END, \
      CASE WHEN \(own).type IN ('MultiPoint', 'LineString', 'MultiLineString', 'Polygon', 'MultiPolygon', \
      'GeometryCollection') THEN ST_SetSRID(ST_Force2D(ST_GeomFromGeoJSON(\(value) - 'crs')), 0) END OFFSET 0) \(read)(pair, shape), \
      LATERAL (SELECT \(ordinate(0)), \(ordinate(1)) OFFSET 0) \(made)(x, y) OFFSET 0
      """
  }
}
