extension Document {
  /// The document with its locations in forms that a geo query reads as the model meant them, or `nil` if they
  /// all are already.
  ///
  /// A query takes an object's first number as the longitude, whatever its key, and knows nothing of Parse's REST
  /// form. So an object that names its point gets the two numbers in front, and a REST polygon becomes GeoJSON.
  package var withQueryableLocations: Document? {
    withPacked { packed in
      guard !packed.isDeeper(than: Limits.maxDepth), packed.holdsMisreadLocation else { return nil }
      return packed.withQueryableParts.documentValue
    }
  }

  /// The document with its own latitude and longitude as a point in `field`, if it has those and lacks that.
  package func addingLocation(as field: String) -> Document {
    guard self[field] == nil, let point = withPacked(\.namedPoint) else { return self }
    var located = self
    located[field] = point.value
    return located
  }
}

extension PackedValue {
  /// Whether ``Document/withQueryableLocations`` would change this document, which must not be too deep.
  package var holdsMisreadLocation: Bool {
    for part in elements where part.isContainer {
      if part.misreadPoint != nil || part.restPolygon != nil || part.holdsMisreadLocation { return true }
    }
    return false
  }

  fileprivate var withQueryableParts: Value {
    switch kind {
    case .array: .array(elements.map(\.queryable))
    case .document: .document(Document(queryableFields))
    default: Value(copying: self)
    }
  }

  private var queryableFields: [(String, Value)] { fields.map { ($0.key.string, $0.value.queryable) } }

  private var queryable: Value {
    guard let point = misreadPoint else { return restPolygon ?? withQueryableParts }
    // No query can name these two keys, and the object's own stay as they are.
    return .document(Document([("$x", .double(point.x)), ("$y", .double(point.y))] + queryableFields))
  }

  /// The point that this object names, unless its first two values are that point.
  private var misreadPoint: PlanarPoint? {
    guard let point = evidentNamedPoint, PlanarPoint(pair: self, allowingMore: true) != point else {
      return nil
    }
    return point
  }

  /// As GeoJSON, if this is a polygon in Parse's REST form.
  private var restPolygon: Value? {
    guard kind == .document, self["__type"]?.equals(literal: "Polygon") == true else { return nil }
    return try? ParseStorage.topLevel(self)
  }
}
