extension Policy {
  /// Runs `read` without the costly checks of what this policy refuses anyway: a geometry past `maxVertices` fails
  /// before its rings are checked, and a forbidden pattern is not compiled. The query must then be restricted.
  func limitingReading<Output>(_ read: () throws(QueryError) -> Output) throws(QueryError) -> Output {
    guard maxVertices != nil || !allowsPatterns else { return try read() }
    let limit = maxVertices.map { bound in
      Geometry.VertexLimit(count: bound) { .tooManyVertices($0, atMost: bound) }
    }
    return try Geometry.$vertexLimit.withValue(limit) {
      TextPattern.$expressionsAreRefused.withValue(!allowsPatterns) { Result(catching: read) }
    }.get()
  }
}

extension QueryError {
  static func tooManyVertices(_ count: Int, atMost bound: Int) -> QueryError {
    .breach(
      of: "maxVertices", "the query's shapes have \(count) vertices, and at most \(bound) are allowed",
      hint: "simplify the outline")
  }
}
