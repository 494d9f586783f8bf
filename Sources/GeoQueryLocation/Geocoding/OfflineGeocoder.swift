import GeoQuery
import Synchronization

#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// Geocoding without a network, over documents of named places, such as a GeoNames dump or country outlines.
///
///     let geocoder = try OfflineGeocoder(cities)
///     geocoder.places(named: "sao paulo").first?.coordinate
///
/// Its two indexes, of positions and of names, are each made on first use.
public final class OfflineGeocoder: GeocodingProvider, PlaceSearchProvider {
  private let documents: [Document]
  private let fields: PlaceFields
  /// For each place, in the order of ``names``, its location as `at`.
  private let locations: LocalCollection
  private let names: [(name: String, position: Int)]
  private let maximumDistance: Distance?
  private let positionsByName = Mutex<[String: [Int]]?>(nil)

  /// How many documents are no places, because they have no name or no valid location.
  public var omittedCount: Int { documents.count - names.count }

  /// Creates a geocoder. A location is a point or a GeoJSON shape, in any form that a `ModelCollection` finds.
  ///
  /// - Parameters:
  ///   - documents: The places. Fields such as `country` and `population` are used if they are there.
  ///   - nameField: The path of the name. By default it is `name` or `title`, or the like, in any case.
  ///   - locationField: The path of the location. By default it is found as in a data file.
  /// - Throws: `invalid-data` if there are documents, but none has both.
  public convenience init(
    _ documents: [Document], nameField: String? = nil, locationField: String? = nil
  ) throws(QueryError) {
    try self.init(documents, nameField: nameField, locationFields: locationField.map { [$0] } ?? [])
  }

  /// Creates a geocoder that knows no place for a position further than `maximum` from all of its own.
  ///
  /// - Throws: `invalid-geometry` for a negative distance, and as ``init(_:nameField:locationField:)`` does.
  public convenience init(
    _ documents: [Document], within maximum: Distance, nameField: String? = nil, locationField: String? = nil
  ) throws(QueryError) {
    try self.init(
      documents, nameField: nameField, locationFields: locationField.map { [$0] } ?? [], within: maximum)
  }

  /// The same for documents from several files, each with its location in one of `locationFields`.
  package init(
    _ documents: [Document], nameField: String?, locationFields: [String], within maximum: Distance? = nil
  ) throws(QueryError) {
    try maximum?.requireNonNegative("a distance")
    maximumDistance = maximum
    let fields = try PlaceFields(name: nameField, locations: locationFields, in: documents)
    var (rows, names) = ([Document](), [(name: String, position: Int)]())
    for (position, document) in documents.enumerated() {
      guard let name = fields.name(in: document), let location = fields.location(in: document) else {
        continue
      }
      rows.append(["at": location.value])
      names.append((name, position))
    }
    guard documents.isEmpty || !rows.isEmpty else { throw fields.failure(in: documents) }
    (self.documents, self.fields, self.names) = (documents, fields, names)
    locations = LocalCollection(rows)
  }

  /// Returns the places nearest to `coordinate`, nearest first. The distance to an area is 0 from inside it.
  ///
  /// Without `maximum`, the geocoder's own greatest distance applies, if it has one.
  ///
  /// - Throws: `invalid-geometry` for a point out of range or a negative distance, and `invalid-query` for a negative
  ///   limit.
  public func nearest(
    to coordinate: some GeoPointRepresentable, within maximum: Distance? = nil, limit: Int = 1
  ) throws(QueryError) -> [(place: Place, distance: Distance)] {
    let query = try Query().near(coordinate, on: "at", within: maximum ?? maximumDistance).limit(limit)
    return try locations.matches(query).compactMap { match in
      guard let place = fields.place(in: documents[names[match.position].position]) else { return nil }
      return match.distance.map { (place, $0) }
    }
  }

  /// Returns the nearest place within the greatest distance. Names are those of the documents, in any locale.
  public func place(at coordinate: some GeoPointRepresentable, locale: Locale?) throws(QueryError) -> Place? {
    try nearest(to: coordinate).first?.place
  }

  /// Returns the places of this whole name, the larger population first.
  ///
  /// Case, accents, apostrophes and full stops are ignored, and a hyphen is a space.
  public func places(named name: String) -> [Place] {
    (nameIndex[name.foldedPlaceName] ?? []).compactMap { fields.place(in: documents[$0]) }
      .sorted { $0.population ?? -1 > $1.population ?? -1 }
  }

  /// The name that `name` most likely misspells.
  package func closestName(to name: String) -> String? {
    let index = nameIndex
    let position = name.foldedPlaceName.closestMatch(in: index.keys.sorted()).flatMap { index[$0]?.first }
    return position.flatMap { fields.name(in: documents[$0]) }
  }

  private var nameIndex: [String: [Int]] {
    positionsByName.withLock { known in
      let index =
        known ?? names.reduce(into: [:]) { $0[$1.name.foldedPlaceName, default: []].append($1.position) }
      known = index
      return index
    }
  }
}
