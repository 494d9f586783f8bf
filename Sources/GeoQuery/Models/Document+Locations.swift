extension Document {
  /// The document with its locations in forms that a geo query reads as the model meant them, or `nil` if they
  /// all are already.
  ///
  /// A query takes an object's first number as the longitude, whatever its key, and knows nothing of Parse's REST
  /// form. So an object with a latitude and a longitude gets its longitude first, and a REST polygon becomes GeoJSON.
  var withQueryableLocations: Document? {
    withPacked { packed in
      guard !packed.isDeeper(than: Limits.maxDepth), packed.holdsMisreadLocation else { return nil }
      return packed.withQueryableParts.documentValue
    }
  }

  /// The document with its own latitude and longitude as a point in `field`, if it has those and lacks that.
  func addingLocation(as field: String) -> Document {
    func degrees(isLatitude: Bool) -> Double? {
      first { AxisName($0.key)?.isLatitude == isLatitude && $0.value.doubleValue != nil }?.value.doubleValue
    }
    guard self[field] == nil, let x = degrees(isLatitude: false), let y = degrees(isLatitude: true) else {
      return self
    }
    var located = self
    located[field] = PlanarPoint(x: x, y: y).value
    return located
  }
}

extension PackedValue {
  fileprivate var holdsMisreadLocation: Bool {
    for part in elements where part.isContainer {
      if part.kind == .document && part.queryableLocation != nil || part.holdsMisreadLocation { return true }
    }
    return false
  }

  fileprivate var withQueryableParts: Value {
    func converted(_ part: PackedValue) -> Value { part.queryableLocation ?? part.withQueryableParts }
    switch kind {
    case .array: return .array(elements.map(converted))
    case .document: return .document(Document(fields.map { ($0.key.string, converted($0.value)) }))
    default: return Value(copying: self)
    }
  }

  /// `nil` unless this is a location that a query would misread.
  private var queryableLocation: Value? {
    guard kind == .document else { return nil }
    if let type = self["__type"], type.equals(literal: "Polygon") { return try? ParseStorage.topLevel(self) }
    var (longitude, latitude) = (Int?.none, Int?.none)
    for (position, field) in fields.enumerated() where field.value.isNumber {
      switch CoordinateAxis(key: field.key) {
      case .longitude: longitude = position
      case .latitude: latitude = position
      case nil: break
      }
    }
    guard let longitude, let latitude, (longitude, latitude) != (0, 1) else { return nil }
    let all = fields.map { ($0.key.string, Value(copying: $0.value)) }
    let others = all.indices.filter { $0 != longitude && $0 != latitude }
    return .document(Document(([longitude, latitude] + others).map { all[$0] }))
  }
}
