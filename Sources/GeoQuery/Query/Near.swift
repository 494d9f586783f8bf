/// Keeps the documents that have a location within bounds, and orders them nearest first.
public struct Near: Hashable, Sendable {
  /// The centre and the bounds, in the space that distances are measured in.
  @nonexhaustive public enum Measure: Hashable, Sendable {
    /// `{$near: [x, y]}`: flat degrees, with no wrapping. It sees only stored points.
    case planar(PlanarPoint, min: Double?, max: Double?)
    /// Along great circles. Bounds are inclusive, finite and not negative, and their ``Distance/radians`` hold on any sphere.
    /// They apply to the nearest point of a document's nearest location.
    case spherical(Coordinate, min: Distance?, max: Distance?)
  }

  /// How MongoDB JSON spells a spherical near. All three mean the same.
  package enum Spelling: Hashable, Sendable {
    /// `{$nearSphere: [lng, lat], $maxDistance: radians}`.
    case pair
    /// `{$near: {$geometry: Point, $maxDistance: metres}}`.
    case nearGeometry
    /// `{$nearSphere: {$geometry: Point, $maxDistance: metres}}`.
    case nearSphereGeometry
  }

  /// The field that holds the locations.
  public package(set) var path: FieldPath
  /// Where distances are measured from, and how far they may go.
  public package(set) var measure: Measure
  package var spelling: Spelling
  /// Whether the maximum was added by a rule, such as Parse's 100 miles, and not by the query's author.
  package var isMaximumImplied: Bool

  package init(path: FieldPath, measure: Measure, spelling: Spelling = .pair, isMaximumImplied: Bool = false)
  {
    self.path = path
    self.measure = measure
    self.spelling = spelling
    self.isMaximumImplied = isMaximumImplied
  }

  /// The unit of its results' distances. With a GeoJSON point, they are the metres that MongoDB reports.
  var resultUnit: Distance.Unit { spelling == .pair ? .radians : .mongoMeters }

  /// The error for a near condition under OR, NOT or `$elemMatch`.
  package static func misplaced(under place: String) -> QueryError {
    QueryError(
      .invalidQuery, "near cannot stand inside \(place), because it orders the whole result",
      hint: "move it to the top of the query, or test a circle with $geoWithin and $centerSphere")
  }

  /// The error for a second near condition.
  package static var repeated: QueryError {
    QueryError(
      .invalidQuery, "a query may hold only one near condition",
      hint: "keep one, and write the others as circles with $geoWithin and $centerSphere")
  }
}
