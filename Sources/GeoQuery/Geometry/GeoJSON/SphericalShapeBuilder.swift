/// Turns positions into a ``SphericalShape``, refusing the lines, rings and holes that MongoDB refuses.
///
/// Validity has no tolerance: vertices are the same only if their unit vectors are.
enum SphericalShapeBuilder {
  static func figure(from source: GeoJSONReader) throws(QueryError) -> SphericalShape {
    var parts = source.points.map { SphericalShape.Part.point(Vector($0)) }
    for line in source.lines { parts.append(.line(try Trace(line).line())) }
    for (index, rings) in source.polygons.enumerated() {
      do {
        parts.append(.polygon(try polygon(rings, takingLeftSide: source.hasStrictWinding)))
      } catch {
        throw source.polygons.count > 1 ? error.at("polygon \(index)") : error
      }
    }
    return SphericalShape(parts)
  }

  private static func polygon(_ positions: [[PlanarPoint]], takingLeftSide: Bool) throws(QueryError)
    -> SphericalPolygon
  {
    var rings: [NumberedRing] = []
    for (number, positions) in positions.enumerated() {
      let trace = Trace(positions)
      do {
        rings.append(
          NumberedRing(
            number: number, trace: trace, ring: Ring(try trace.outline(), takingLeftSide: takingLeftSide)))
      } catch {
        throw error.at("ring \(number)")
      }
    }
    if rings.count > 1 { try checkHoles(Array(rings.dropFirst()), in: rings[0]) }
    return SphericalPolygon(shell: rings[0].ring, holes: rings.dropFirst().map(\.ring))
  }

  private struct NumberedRing {
    let number: Int
    let trace: Trace
    let ring: Ring

    var area: SphericalPolygon { SphericalPolygon(shell: ring) }

    /// The number of vertices shared with `other`. Fails if the two cross or share an edge.
    func contacts(with other: NumberedRing) throws(QueryError) -> Int {
      var (shared, fault) = (0, String?.none)
      _ = ring.outline.hasEdgePair(with: other.ring.outline) { mine, theirs in
        let (a, b) = (ring.outline.edge(mine), other.ring.outline.edge(theirs))
        if a.start == b.start { shared += 1 }
        let isSame = (a.start, a.end) == (b.start, b.end) || (a.start, a.end) == (b.end, b.start)
        guard isSame || a.crosses(b) else { return false }
        fault =
          "ring \(number): \(trace.name(ofEdge: mine)) \(isSame ? "is also" : "crosses") "
          + "\(other.trace.name(ofEdge: theirs)) of ring \(other.number)"
        return true
      }
      if let fault { throw QueryError(.invalidGeometry, fault) }
      return shared
    }
  }

  private static func checkHoles(_ holes: [NumberedRing], in shell: NumberedRing) throws(QueryError) {
    for hole in holes {
      guard try hole.contacts(with: shell) <= 1 else {
        throw QueryError(
          .invalidGeometry, "ring \(hole.number) is a hole, and shares more than one vertex with ring 0")
      }
      // They do not cross, so if the hole's outline is inside, the shell's can only be in the hole or clear of it.
      guard shell.area.contains(hole.ring.outline),
        hole.ring.placement(of: shell.ring.outline.edge(0).midpoint) != .inside
      else {
        throw QueryError(
          .invalidGeometry, "ring \(hole.number) is a hole, but does not lie inside ring 0",
          hint: "put the outer ring first; for separate areas use a MultiPolygon")
      }
    }
    let boxed = BoxedItems(holes, bounds: \.ring.bounds)
    var fault: QueryError?
    _ = boxed.tree.hasOverlappingPair { first, second in
      let (a, b) = (boxed.items[first], boxed.items[second])
      do throws(QueryError) {
        _ = try a.contacts(with: b)
        if a.area.overlaps(b.area) {
          throw QueryError(
            .invalidGeometry, "rings \(a.number) and \(b.number) are holes, and overlap or nest")
        }
      } catch {
        fault = error
      }
      return fault != nil
    }
    if let fault { throw fault }
  }
}

/// Positions as unit vectors, without repeated neighbours, and the way back to what was written.
private struct Trace {
  private let positions: [PlanarPoint]
  private var vertices: [Vector] = []

  init(_ positions: [PlanarPoint]) {
    self.positions = positions
    vertices.reserveCapacity(positions.count)
    for position in positions {
      let vertex = Vector(position)
      if vertex != vertices.last { vertices.append(vertex) }
    }
  }

  func line() throws(QueryError) -> Polyline {
    guard vertices.count >= 2 else {
      throw QueryError(.invalidGeometry, "a line needs two different positions")
    }
    return Polyline(vertices)
  }

  func outline() throws(QueryError) -> Polyline {
    guard vertices.first == vertices.last else {
      throw QueryError(
        .invalidGeometry, "not closed: it starts at \(text(0)) and ends at \(text(positions.count - 1))",
        hint: "repeat the first position at the end")
    }
    guard vertices.count > 3 else {
      let distinct = vertices.indices.dropLast(vertices.count > 1 ? 1 : 0).map(written)
      throw QueryError(
        .invalidGeometry,
        "it needs three different vertices, and has only "
          + distinct.map { "vertex \($0) at \(text($0))" }.joined(separator: " and "))
    }
    let outline = Polyline(vertices)
    let last = vertices.count - 2
    var fault: (first: Int, second: Int)?
    _ = outline.hasEdgePair { first, second in
      guard second &- first > 1, second &- first < last else { return false }
      guard vertices[first] == vertices[second] || outline.edge(first).crosses(outline.edge(second)) else {
        return false
      }
      fault = (first, second)
      return true
    }
    guard let (first, second) = fault else { return outline }
    let (a, b) = (written(first), written(second))
    throw QueryError(
      .invalidGeometry,
      vertices[first] == vertices[second]
        ? "vertex \(b) repeats vertex \(a), at \(text(a))"
        : "\(name(ofEdge: first)) crosses \(name(ofEdge: second))",
      hint: "a ring may not touch or cross itself")
  }

  func name(ofEdge index: Int) -> String {
    let end = written(index + 1)
    return "edge \(end - 1) from \(text(end - 1)) to \(text(end))"
  }

  /// The index among the positions as written, where neighbours may repeat.
  private func written(_ vertex: Int) -> Int {
    positions.indices.filter { $0 == 0 || Vector(positions[$0]) != Vector(positions[$0 - 1]) }[vertex]
  }

  private func text(_ index: Int) -> String {
    "[\(positions[index].x.shortText), \(positions[index].y.shortText)]"
  }
}
