// Each method of the builder has a twin here that returns a new query. Swift chooses the twin where the result is used,
// so `query.whereKey(…)` works as a statement and in a chain.
extension ParseQuery {
  private func changed(by change: (inout ParseQuery) -> Void) -> ParseQuery {
    var copy = self
    change(&copy)
    return copy
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, equalTo value: some ParseValue) -> ParseQuery {
    changed { $0.whereKey(key, equalTo: value) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, notEqualTo value: some ParseValue) -> ParseQuery {
    changed { $0.whereKey(key, notEqualTo: value) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, lessThan value: some ParseValue) -> ParseQuery {
    changed { $0.whereKey(key, lessThan: value) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, lessThanOrEqualTo value: some ParseValue) -> ParseQuery {
    changed { $0.whereKey(key, lessThanOrEqualTo: value) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, greaterThan value: some ParseValue) -> ParseQuery {
    changed { $0.whereKey(key, greaterThan: value) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, greaterThanOrEqualTo value: some ParseValue) -> ParseQuery {
    changed { $0.whereKey(key, greaterThanOrEqualTo: value) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, containedIn values: [any ParseValue]) -> ParseQuery {
    changed { $0.whereKey(key, containedIn: values) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, notContainedIn values: [any ParseValue]) -> ParseQuery {
    changed { $0.whereKey(key, notContainedIn: values) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, containsAllObjectsIn values: [any ParseValue]) -> ParseQuery {
    changed { $0.whereKey(key, containsAllObjectsIn: values) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, containedBy values: [any ParseValue]) -> ParseQuery {
    changed { $0.whereKey(key, containedBy: values) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, containedIn values: Set<some ParseValue>) -> ParseQuery {
    changed { $0.whereKey(key, containedIn: values) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, notContainedIn values: Set<some ParseValue>) -> ParseQuery {
    changed { $0.whereKey(key, notContainedIn: values) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, containsAllObjectsIn values: Set<some ParseValue>) -> ParseQuery {
    changed { $0.whereKey(key, containsAllObjectsIn: values) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, containedBy values: Set<some ParseValue>) -> ParseQuery {
    changed { $0.whereKey(key, containedBy: values) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKeyExists(_ key: String) -> ParseQuery {
    changed { $0.whereKeyExists(key) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKeyDoesNotExist(_ key: String) -> ParseQuery {
    changed { $0.whereKeyDoesNotExist(key) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, matchesRegex pattern: String, modifiers: String = "") -> ParseQuery {
    changed { $0.whereKey(key, matchesRegex: pattern, modifiers: modifiers) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, contains text: String) -> ParseQuery {
    changed { $0.whereKey(key, contains: text) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, hasPrefix prefix: String) -> ParseQuery {
    changed { $0.whereKey(key, hasPrefix: prefix) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, hasSuffix suffix: String) -> ParseQuery {
    changed { $0.whereKey(key, hasSuffix: suffix) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, containsAllStartingWith prefixes: [String]) -> ParseQuery {
    changed { $0.whereKey(key, containsAllStartingWith: prefixes) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, matchesQuery query: ParseQuery) -> ParseQuery {
    changed { $0.whereKey(key, matchesQuery: query) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, doesNotMatchQuery query: ParseQuery) -> ParseQuery {
    changed { $0.whereKey(key, doesNotMatchQuery: query) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, matchesKey otherKey: String, in query: ParseQuery) -> ParseQuery {
    changed { $0.whereKey(key, matchesKey: otherKey, in: query) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, doesNotMatchKey otherKey: String, in query: ParseQuery) -> ParseQuery {
    changed { $0.whereKey(key, doesNotMatchKey: otherKey, in: query) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, nearGeoPoint point: some GeoPointRepresentable) -> ParseQuery {
    changed { $0.whereKey(key, nearGeoPoint: point) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(
    _ key: String, nearGeoPoint point: some GeoPointRepresentable, withinMiles miles: Double,
    sorted: Bool = true
  ) -> ParseQuery {
    changed { $0.whereKey(key, nearGeoPoint: point, withinMiles: miles, sorted: sorted) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(
    _ key: String, nearGeoPoint point: some GeoPointRepresentable, withinKilometers kilometers: Double,
    sorted: Bool = true
  ) -> ParseQuery {
    changed { $0.whereKey(key, nearGeoPoint: point, withinKilometers: kilometers, sorted: sorted) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(
    _ key: String, nearGeoPoint point: some GeoPointRepresentable, withinRadians radians: Double,
    sorted: Bool = true
  ) -> ParseQuery {
    changed { $0.whereKey(key, nearGeoPoint: point, withinRadians: radians, sorted: sorted) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(
    _ key: String, withinGeoBoxFromSouthwest southwest: some GeoPointRepresentable,
    toNortheast northeast: some GeoPointRepresentable
  ) -> ParseQuery {
    changed { $0.whereKey(key, withinGeoBoxFromSouthwest: southwest, toNortheast: northeast) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, withinPolygon points: [some GeoPointRepresentable]) -> ParseQuery {
    changed { $0.whereKey(key, withinPolygon: points) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, withinPolygon area: some GeoAreaRepresentable) -> ParseQuery {
    changed { $0.whereKey(key, withinPolygon: area) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func whereKey(_ key: String, polygonContains point: some GeoPointRepresentable) -> ParseQuery {
    changed { $0.whereKey(key, polygonContains: point) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func order(byAscending key: String) -> ParseQuery {
    changed { $0.order(byAscending: key) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func order(byDescending key: String) -> ParseQuery {
    changed { $0.order(byDescending: key) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func addAscendingOrder(_ key: String) -> ParseQuery {
    changed { $0.addAscendingOrder(key) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func addDescendingOrder(_ key: String) -> ParseQuery {
    changed { $0.addDescendingOrder(key) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func skip(_ count: Int) -> ParseQuery {
    changed { $0.skip(count) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func limit(_ count: Int) -> ParseQuery {
    changed { $0.limit(count) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func selectKeys(_ keys: [String]) -> ParseQuery {
    changed { $0.selectKeys(keys) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func excludeKeys(_ keys: [String]) -> ParseQuery {
    changed { $0.excludeKeys(keys) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func withCount() -> ParseQuery {
    changed { $0.withCount() }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func includeKey(_ key: String) -> ParseQuery {
    changed { $0.includeKey(key) }
  }

  /// Returns a copy with this change.
  @_disfavoredOverload
  public func includeKeys(_ keys: [String]) -> ParseQuery {
    changed { $0.includeKeys(keys) }
  }
}
