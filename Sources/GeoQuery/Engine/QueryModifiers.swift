/// Changes to a query that come beside it, as on a command line. They count as the client's own.
package struct QueryModifiers: Sendable {
  package var sort: [SortKey]?
  package var skip: Int?
  package var limit: Int?
  package var fields: [String]?
  package var near: (center: Coordinate, radius: Distance?)?
  /// The location must lie in one shape of each.
  package var areas: [[GeoShape]] = []
  /// For near and the areas. With none, it is the query's own geo field, else the data's, else ``defaultLocation``.
  package var locationField: String?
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
    guard near != nil || !areas.isEmpty else { return pipeline }
    let field =
      locationField ?? (written.needsLocationField ? nil : pipeline.source.mongoIndexes.first?.path.text)
    let path = try field.map(FieldPath.init(strict:)) ?? defaultLocation
    if let near {
      pipeline.source = try pipeline.source.near(near.center, on: path.text, within: near.radius)
    }
    guard field == nil else {
      pipeline.require(areas, at: path)
      return pipeline
    }
    (pipeline.needsLocationField, pipeline.unplacedAreas) = (true, areas)
    return hasData ? pipeline : pipeline.withLocationField(path)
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
