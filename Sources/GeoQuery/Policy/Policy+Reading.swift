extension Policy {
  /// Runs `read`, in which a geometry past `maxVertices` is refused before the costly check of its rings.
  package func limitingShapes<Output>(_ read: () throws(QueryError) -> Output) throws(QueryError) -> Output {
    guard let maxVertices else { return try read() }
    let check: @Sendable (Int) throws(QueryError) -> Void = { count throws(QueryError) in
      guard count <= maxVertices else { throw .tooManyVertices(count, atMost: maxVertices) }
    }
    return try Geometry.$checkSize.withValue(check) { Result(catching: read) }.get()
  }
}

extension QueryError {
  static func tooManyVertices(_ count: Int, atMost bound: Int) -> QueryError {
    .breach(
      of: "maxVertices", "the query's shapes have \(count) vertices, and at most \(bound) are allowed",
      hint: "simplify the outline")
  }
}
