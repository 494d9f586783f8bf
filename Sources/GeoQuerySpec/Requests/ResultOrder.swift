import GeoQuery

/// What puts the objects of a reply in order: a sort, the distance from a point, or nothing.
struct ResultOrder {
  /// An object's place in the order.
  struct Rank {
    fileprivate var keys: [Value] = []
    fileprivate var distance = 0.0

    /// Within a micrometre, rounding decides which is nearer.
    func ties(with other: Rank) -> Bool { keys == other.keys && abs(distance - other.distance) < 1e-6 }
  }

  let keys: [(path: String, isAscending: Bool)]
  private let near: RequestOutline.Condition?

  init(_ request: RequestOutline) {
    let sort = request.parameters[request.route?.dialect == .kinvey ? "sort" : "order"]
    if let fields = sort?.documentValue {
      keys = fields.map { ($0.key, $0.value.intValue != -1) }
    } else {
      let items = (sort?.arrayValue ?? [sort ?? .null]).flatMap { $0.stringValue?.commaSeparatedItems ?? [] }
      keys = items.map { (String($0.trimmingPrefix("-")), !$0.hasPrefix("-")) }
    }
    near = keys.isEmpty ? request.near : nil
  }

  var isByDistance: Bool { near != nil }

  /// `nil` if the objects do not show what they are ordered by.
  func ranks(of objects: [Value]) -> [Rank]? {
    guard let near else {
      guard keys.allSatisfy({ key in objects.contains { $0.value(at: key.path) != nil } }) else { return nil }
      return objects.map { object in
        Rank(
          keys: keys.map { Self.sortValue(object.value(at: $0.path) ?? .null, isAscending: $0.isAscending) })
      }
    }
    let points = objects.compactMap { $0.value(at: near.field).flatMap(RequestOutline.point) }
    guard let center = RequestOutline.point(near.operand), points.count == objects.count else { return nil }
    let isFlat = near.name == "$near" && near.operand.arrayValue != nil
    return points.map { point in
      let (x, y) = (point.longitude - center.longitude, point.latitude - center.latitude)
      return Rank(
        distance: isFlat ? (x * x + y * y).squareRoot() * 111_195 : center.distance(to: point).meters)
    }
  }

  /// A list sorts by its least element, or its greatest.
  private static func sortValue(_ value: Value, isAscending: Bool) -> Value {
    let elements = value.arrayValue?.sorted { $0.order(to: $1) < 0 }
    return ((isAscending ? elements?.first : elements?.last) ?? value).canonical
  }
}
