#if canImport(FoundationEssentials)
  import FoundationEssentials
#else
  import Foundation
#endif

/// A value or a shape that can fill a `%@` of a predicate.
///
/// A type of your own conforms by handing on to one of these:
///
///     extension Venue: KinveyArgument {
///       var kinveyArgument: Value { coordinate.kinveyArgument }
///     }
public protocol KinveyArgument {
  /// The argument as a query document lists it under `args`: any value, or a shape such as
  /// `["circle": ["latitude": 42.3, "longitude": -71.1, "radius": 7000]]`. Reading the query checks it.
  var kinveyArgument: Value { get }
}

extension Value: KinveyArgument {
  /// The value itself.
  public var kinveyArgument: Value { self }
}

extension Document: KinveyArgument {
  /// The document, as data or as the shape that it spells.
  public var kinveyArgument: Value { .document(self) }
}

extension String: KinveyArgument {
  /// The text, which is never parsed.
  public var kinveyArgument: Value { .string(self) }
}

extension Bool: KinveyArgument {
  /// The flag.
  public var kinveyArgument: Value { .bool(self) }
}

extension Int: KinveyArgument {
  /// The integer.
  public var kinveyArgument: Value { Value(self) }
}

extension Int32: KinveyArgument {
  /// The integer.
  public var kinveyArgument: Value { .int32(self) }
}

extension Int64: KinveyArgument {
  /// The integer.
  public var kinveyArgument: Value { .int64(self) }
}

extension Double: KinveyArgument {
  /// The number.
  public var kinveyArgument: Value { .double(self) }
}

extension Float: KinveyArgument {
  /// The number as it prints, so that `Float(0.1)` equals a stored 0.1.
  public var kinveyArgument: Value { .double(Double(description) ?? Double(self)) }
}

extension UUID: KinveyArgument {
  /// The upper-case text, which is what `Codable` stores.
  public var kinveyArgument: Value { .string(uuidString) }
}

extension Date: KinveyArgument {
  /// The date, which Kinvey compares as UTC text.
  public var kinveyArgument: Value { Value(self) }
}

extension Array: KinveyArgument where Element: KinveyArgument {
  /// The list, for `IN` and `BETWEEN`.
  public var kinveyArgument: Value { .array(map(\.kinveyArgument)) }
}

extension Optional: KinveyArgument where Wrapped: KinveyArgument {
  /// The wrapped argument, or null.
  public var kinveyArgument: Value { self?.kinveyArgument ?? .null }
}

extension Coordinate: KinveyArgument {
  /// A point, which equals a stored `[longitude, latitude]`.
  public var kinveyArgument: Value { ["point": .document(labelled)] }

  fileprivate var labelled: Document { ["latitude": .double(latitude), "longitude": .double(longitude)] }
}

extension Circle: KinveyArgument {
  /// A circle, with its radius in metres.
  public var kinveyArgument: Value {
    var circle = center.labelled
    circle.append("radius", .double(radius.meters))
    return ["circle": .document(circle)]
  }
}

extension FlatPolygon: KinveyArgument {
  /// A polygon whose edges are straight in degrees.
  public var kinveyArgument: Value { ["polygon": .array(vertices.map { .document($0.labelled) })] }
}

extension Geometry: KinveyArgument {
  /// A GeoJSON area with great-circle edges. A query refuses a point or a line, which has no area.
  public var kinveyArgument: Value {
    let bare = Value.document(geoJSON)
    return geoJSON.withPacked(KinveyConstant.isGeoJSONShape) ? bare : ["type": "Feature", "geometry": bare]
  }
}
