/// What the tests of one document share: the request's budget, and the stored shapes that have been read.
struct MatchContext {
  /// Not retained, to avoid reference-count contention. The caller keeps it alive.
  unowned(unsafe) let budget: Budget?
  /// By their place in the document. `nil` is a shape that is not valid.
  private var shapes: [UnsafePointer<UInt8>: StoredLocation?]?
  /// Whether a shape failed a test only because it is flawed.
  var hasPassedOverShape = false

  @inline(__always)
  init(budget: Budget?) { self.budget = budget }

  /// The location in `value`. A shape is checked and indexed once, however many tests ask for it.
  @inline(__always)
  mutating func location(_ value: PackedValue) throws(QueryError) -> StoredLocation? {
    if let point = PlanarPoint(pair: value, allowingMore: true) { return .point(point) }
    return value.kind == .document ? try geoJSONLocation(value) : nil
  }

  private mutating func geoJSONLocation(_ value: PackedValue) throws(QueryError) -> StoredLocation? {
    guard value["type"]?.equals(literal: "Point") == false else { return StoredLocation(value) }
    if let known = shapes?[value.start] { return known }
    let location = try Budget.limiting(to: budget) { StoredLocation(value) }
    if shapes == nil { shapes = [:] }
    shapes?.updateValue(location, forKey: value.start)
    return location
  }
}
