/// Positions as unit vectors, without repeated neighbours, mapped to their original indices.
struct Trace {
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

  /// The positions must be closed.
  var uncheckedOutline: Polyline? { vertices.count > 3 ? Polyline(vertices) : nil }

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
