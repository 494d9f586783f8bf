/// A circle or a polygon. It goes wherever an area is wanted.
///
/// ``Circle``, ``FlatPolygon``, ``ParsePolygon`` and ``Geometry`` conform, and with `GeoQueryLocation` so do `MKCircle`
/// and `MKPolygon`.
public protocol GeoAreaRepresentable: KinveyArgument {
  /// The area, which a query checks.
  var geoArea: GeoArea { get }
}

/// An area as its owner describes it, not yet checked.
@nonexhaustive public enum GeoArea {
  /// Every place within a distance of a centre.
  case circle(center: any GeoPointRepresentable, radius: Distance)
  /// A polygon whose edges are straight in degrees. It may be open or closed.
  case polygon([any GeoPointRepresentable])
  /// GeoJSON with at least one polygon. Its edges are great circles, and it may have holes.
  case geoJSON(Document)
}

extension GeoAreaRepresentable {
  /// The shape, with any radius in metres.
  public var kinveyArgument: Value { geoArea.kinveyArgument }
}

extension GeoArea {
  var kinveyArgument: Value {
    switch self {
    case .circle(let center, let radius):
      var circle = center.labelled
      circle.append("radius", .double(radius.value(in: .meters)))
      return ["circle": .document(circle)]
    case .polygon(let vertices): return ["polygon": .array(vertices.map { .document($0.labelled) })]
    case .geoJSON(let geoJSON):
      // Any other GeoJSON would be taken for data.
      let isPolygon = geoJSON["type"] == "Polygon" || geoJSON["type"] == "MultiPolygon"
      return isPolygon ? .document(geoJSON) : ["type": "Feature", "geometry": .document(geoJSON)]
    }
  }
}

extension GeoShape {
  init(_ area: some GeoAreaRepresentable) throws(QueryError) {
    switch area.geoArea {
    case .circle(let center, let radius):
      self = .circle(try Circle(center: Coordinate(center), radius: radius))
    case .polygon(let vertices):
      self = .polygon(try vertices.map { vertex throws(QueryError) in try Coordinate(vertex).planar })
    case .geoJSON(let geoJSON):
      if let checked = area as? Geometry {
        self = .geometry(checked)
      } else {
        self = .geometry(try Geometry(geoJSON: geoJSON))
      }
    }
  }
}

extension Circle: GeoAreaRepresentable {
  /// The circle.
  public var geoArea: GeoArea { .circle(center: center, radius: radius) }
}

extension FlatPolygon: GeoAreaRepresentable {
  /// The polygon.
  public var geoArea: GeoArea { .polygon(vertices) }
}

extension Geometry: GeoAreaRepresentable, QueryOperand {
  /// The GeoJSON. A query refuses a point or a line, which has no area.
  public var geoArea: GeoArea { .geoJSON(geoJSON) }

  /// The GeoJSON.
  public var queryValue: Value { .document(geoJSON) }

  /// The area.
  public var kinveyArgument: Value { geoArea.kinveyArgument }
}
