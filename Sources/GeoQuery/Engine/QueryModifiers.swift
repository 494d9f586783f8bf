/// Changes to a query that come beside it, as on a command line. They count as the client's own.
package struct QueryModifiers: Sendable {
  package var sort: [SortKey]?
  package var skip: Int?
  package var limit: Int?
  package var fields: [String]?
  /// With no field, it is the query's own geo field, else the data's, else ``defaultLocation``.
  package var near: (center: Coordinate, radius: Distance?, field: String?)?
  package var defaultLocation = FieldPath.kinveyLocation

  package init() {}

  /// A query has its own parts replaced. Any other pipeline gets near in its source, and the rest as its last stages.
  ///
  /// - Parameter hasData: Whether there is data in which to look for the location.
  func applied(to written: Pipeline, hasData: Bool) throws(QueryError) -> Pipeline {
    var pipeline = written
    var query = written.isQuery ? written.source : Query()
    if let sort { query = try query.sorted(by: sort) }
    if let skip { query = try query.skip(skip) }
    if let limit { query = try query.limit(limit) }
    if let fields { query = try query.fields(fields) }
    if written.isQuery {
      pipeline.source = query
    } else {
      if !query.sort.isEmpty { pipeline.append(.sort(try Self.resultKeys(query.sort, of: written))) }
      if query.skip > 0 { pipeline.append(.skip(query.skip)) }
      if let limit = query.limit { pipeline.append(.limit(limit)) }
      if let projection = query.projection { pipeline.append(.project(projection)) }
    }
    guard let near else { return pipeline }
    let field = near.field ?? pipeline.source.mongoIndexes.first?.path.text
    pipeline.source = try pipeline.source.near(
      near.center, on: field ?? defaultLocation.text, within: near.radius)
    pipeline.needsLocationField = field == nil && hasData
    return pipeline
  }

  /// The values of `distinct` stand under `_id`, whatever their field was called.
  private static func resultKeys(_ keys: [SortKey], of pipeline: Pipeline) throws(QueryError) -> [SortKey] {
    guard case .distinct(let path) = pipeline.stages.first else { return keys }
    guard keys.count == 1, keys[0].path == path || keys[0].path == .id else {
      throw QueryError(.invalidQuery, "the values of distinct can be sorted only by \(path.text.quoted)")
    }
    return [SortKey(.id, isAscending: keys[0].isAscending)]
  }
}
