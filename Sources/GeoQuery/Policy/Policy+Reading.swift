extension Policy {
  /// Runs `read`, in which a geometry past `maxVertices` is refused before the costly check of its rings.
  package func limitingShapes<Output>(_ read: () throws(QueryError) -> Output) throws(QueryError) -> Output {
    guard let maxVertices else { return try read() }
    let limit = Geometry.VertexLimit(count: maxVertices) { .tooManyVertices($0, atMost: maxVertices) }
    return try Geometry.$vertexLimit.withValue(limit) { Result(catching: read) }.get()
  }
}

extension QueryError {
  static func tooManyVertices(_ count: Int, atMost bound: Int) -> QueryError {
    .breach(
      of: "maxVertices", "the query's shapes have \(count) vertices, and at most \(bound) are allowed",
      hint: "simplify the outline")
  }
}
