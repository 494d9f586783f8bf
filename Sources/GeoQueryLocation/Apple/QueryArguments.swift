#if canImport(CoreLocation)
  import CoreLocation
  import GeoQuery

  extension CLLocationCoordinate2D: GeoPointRepresentable {}

  extension CLLocation: GeoPointRepresentable {
    /// Degrees north.
    public var latitude: Double { coordinate.latitude }

    /// Degrees east.
    public var longitude: Double { coordinate.longitude }
  }

  #if canImport(MapKit) && !os(watchOS)
    import MapKit

    extension MKCircle: GeoAreaRepresentable {
      /// A circle, with its radius in metres.
      public var geoArea: GeoArea { .circle(center: coordinate, radius: .meters(radius)) }
    }

    extension MKPolygon: GeoAreaRepresentable {
      /// A flat polygon. That form has no holes, so one with interior polygons becomes a GeoJSON polygon, whose
      /// edges are great circles.
      public var geoArea: GeoArea {
        guard let holes = interiorPolygons, !holes.isEmpty else { return .polygon(corners) }
        let rings = ([self] + holes).map(\.corners).map { $0 + $0.prefix(1) }
        return .geoJSON(["type": "Polygon", "coordinates": rings.queryValue])
      }

      private var corners: [CLLocationCoordinate2D] {
        var corners = [CLLocationCoordinate2D](repeating: kCLLocationCoordinate2DInvalid, count: pointCount)
        getCoordinates(&corners, range: NSRange(location: 0, length: pointCount))
        return corners
      }
    }
  #endif
#endif
