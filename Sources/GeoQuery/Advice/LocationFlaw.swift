/// Why a stored value is not a location, most specific reason first.
enum LocationFlaw: Comparable, Sendable {
  case textCoordinates, notDegrees, otherCRS, parseForm, feature, namedAfterOtherKeys, invalidGeoJSON, text,
    other,
    empty

  /// Returns `nil` if `value` is a location, or a list that holds one.
  init?(_ value: PackedValue, isOnSphere: Bool) {
    if let location = StoredLocation(value) {
      if case .flawedShape = location {
        self = .invalidGeoJSON
        return
      }
      // A pair that is in range once exchanged has a warning of its own.
      guard isOnSphere, case .point(let point) = location, !point.isOnEarth,
        !PlanarPoint(x: point.y, y: point.x).isOnEarth
      else { return nil }
      self = .notDegrees
      return
    }
    let first = value.firstElement
    if value.kind == .array, value.elements.contains(where: \.isContainer) {
      let flaws = value.elements.map { LocationFlaw($0, isOnSphere: isOnSphere) }
      guard !flaws.contains(nil), let flaw = flaws.compactMap(\.self).min() else { return nil }
      self = flaw
    } else if value.kind == .string {
      self = .text
    } else if value.kind == .null || value.kind == .array && first == nil {
      self = .empty
    } else if value["__type"] != nil {
      self = .parseForm
    } else if value["geometry"] != nil {
      self = .feature
    } else if (value["coordinates"] ?? value).startsWithNumberAsText {
      self = .textCoordinates
    } else if value["coordinates"] != nil {
      self = value["crs"] == nil ? .invalidGeoJSON : .otherCRS
    } else {
      let hasLatitude = value.kind == .document && value.fields.contains { $0.key.namesLatitude }
      self = hasLatitude ? .namedAfterOtherKeys : .other
    }
  }

  func warning(at path: FieldPath) -> QueryWarning {
    QueryWarning(
      .unusableLocations, "no document has a location in \(path.text.quoted): \(cause(at: path))",
      fieldNames: [path.text])
  }

  /// The reason, and its remedy.
  func cause(at path: FieldPath) -> String {
    let pair = "store [longitude, latitude], or a GeoJSON Point"
    return switch self {
    case .textCoordinates: "its coordinates are text; store them as numbers, without quotes"
    case .notDegrees: "its numbers are no degrees, and may be projected; convert them to WGS 84"
    case .otherCRS: "its GeoJSON has a crs that MongoDB may not take; convert it to WGS 84, and drop the crs"
    case .parseForm: "its values are in Parse's REST form; \(pair), as Parse Server does"
    case .feature: "its values are Features; query \((path.text + ".geometry").quoted)"
    case .namedAfterOtherKeys: "its objects do not start with the two numbers; \(pair)"
    case .invalidGeoJSON:
      "its GeoJSON is not valid; check the type's spelling, the ranges, and that rings close"
    case .text: "its values are text; \(pair)"
    case .other: "its values are neither pairs of numbers nor GeoJSON; \(pair)"
    case .empty: "its values are null or empty; \(pair)"
    }
  }
}

extension PackedValue {
  /// Whether this is an array such as `["10.5", "50.1"]`.
  package var isPairAsText: Bool {
    firstElement?.kind == .string && childCount == 2
      && elements.allSatisfy { $0.kind == .string && abs(Double($0.contents.string) ?? .infinity) <= 180 }
  }

  var startsWithNumberAsText: Bool {
    guard isContainer, let first = elements.first(where: { _ in true }) else { return false }
    return first.kind == .string ? Double(first.contents.string) != nil : first.startsWithNumberAsText
  }
}
