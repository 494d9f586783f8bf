import GeoQuery

extension LocalCollection {
  /// Each result's `_id`, else its row's number from 1.
  func ids(_ query: Query) throws -> [Value] {
    try matches(query).map { $0.document.id(atPosition: $0.position) }
  }
}
