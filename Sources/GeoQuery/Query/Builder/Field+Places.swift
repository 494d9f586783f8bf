extension Field {
  /// Passes if the field holds a location inside `circle`.
  public func within(_ circle: Circle) -> Filter { passes(.within(.circle(circle))) }

  /// Passes if the field holds a location wholly inside any circle or polygon. A flat polygon sees only points.
  public func within(_ area: some GeoAreaRepresentable) -> Filter { passes(.within(try GeoShape(area))) }

  /// Passes if the field holds a point in the flat box, edges included.
  ///
  /// If `southwest` is east of `northeast`, the box crosses the 180th meridian, as a map's viewport may. It
  /// then becomes two boxes, because MongoDB's own never wraps.
  public func within(southwest: Coordinate, northeast: Coordinate) -> Filter {
    let boxes = GeoShape.boxes(southwest: southwest, northeast: northeast).map { passes(.within($0)) }
    return boxes.count == 1 ? boxes[0] : .any(boxes)
  }

  /// Passes if the field holds a point in the flat box between any two points.
  public func within(southwest: some GeoPointRepresentable, northeast: some GeoPointRepresentable) -> Filter {
    do {
      return try within(southwest: Coordinate(southwest), northeast: Coordinate(northeast))
    } catch {
      return Filter(builderError: error)
    }
  }

  /// Passes if the field holds a location that shares a point with `geometry`.
  public func intersects(_ geometry: Geometry) -> Filter { passes(.intersects(geometry)) }

  /// Passes if the field holds a location that `point` lies in or on, such as a stored polygon around it.
  public func intersects(_ point: some GeoPointRepresentable) -> Filter {
    passes(.intersects(Geometry(point: try Coordinate(point))))
  }
}

extension GeoShape {
  /// One box, or two that meet at the 180th meridian if `southwest` is east of `northeast`.
  package static func boxes(southwest: Coordinate, northeast: Coordinate) -> [GeoShape] {
    let (west, east) = (southwest.longitude, northeast.longitude)
    return (west <= east ? [(west, east)] : [(west, 180), (-180, east)]).map {
      .box(PlanarPoint(x: $0, y: southwest.latitude), PlanarPoint(x: $1, y: northeast.latitude))
    }
  }
}
