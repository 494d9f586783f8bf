// A filter alone is a query with no order and no paging.

extension QueryBackend {
  /// Returns the documents that pass `filter`.
  public func find(_ filter: Filter) throws(QueryError) -> [Document] { try find(Query(filter)) }

  /// Returns the documents that pass `filter`, each decoded as by ``Document/decode(as:)``.
  public func find<Model: Decodable>(_ filter: Filter, as type: Model.Type) throws(QueryError) -> [Model] {
    try find(Query(filter), as: type)
  }

  /// Returns how many documents pass `filter`.
  public func count(_ filter: Filter) throws(QueryError) -> Int { try count(Query(filter)) }
}

extension AsyncQueries {
  /// Returns the documents that pass `filter`.
  public func find(_ filter: Filter) async throws -> [Document] { try await find(Query(filter)) }

  /// Returns how many documents pass `filter`.
  public func count(_ filter: Filter) async throws -> Int { try await count(Query(filter)) }
}

extension ModelCollection {
  /// Returns the models that pass `filter`.
  public func find(_ filter: Filter) throws(QueryError) -> [Model] { try find(Query(filter)) }

  /// Returns how many models pass `filter`.
  public func count(_ filter: Filter) throws(QueryError) -> Int { try count(Query(filter)) }
}

extension Sequence where Element: Encodable {
  /// Returns the elements that pass `test`.
  public func filter(_ test: Filter) throws(QueryError) -> [Element] { try filter(Query(test)) }
}
