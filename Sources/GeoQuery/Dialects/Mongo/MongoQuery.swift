/// The arguments of MongoDB's `find`.
///
///     let query = try Query(MongoQuery(filter: ["stars": ["$gte": 4]], limit: 10))
///     let filter = try MongoQuery(query).filter
///
/// Nothing is checked until it becomes a ``Query``.
public struct MongoQuery: Hashable, Sendable {
  /// The object under `mongo` in a query document. Keys at their defaults are left out.
  public let document: Document

  /// Creates a query from its parts. A limit of 0 is no limit.
  public init(
    filter: Document = [:], sort: Document = [:], skip: Int = 0, limit: Int = 0, projection: Document = [:]
  ) {
    let parts: [(String, Value)] = [
      ("filter", .document(filter)), ("sort", .document(sort)), ("skip", Value(skip)),
      ("limit", Value(limit)),
      ("projection", .document(projection)),
    ]
    document = Document(parts.filter { $0.1 != 0 && $0.1 != [:] })
  }

  /// Creates a query from the object under `mongo` in a query document.
  ///
  /// - Throws: `invalid-query` for an unknown key, or a part of the wrong type.
  public init(document: Document) throws(QueryError) {
    try document.withPacked(MongoReader.checkParts)
    self.document = document
  }

  /// Writes `query` as MongoDB takes it.
  ///
  /// - Throws: `limit` if the result would be too large or too deep to read back.
  public init(_ query: Query) throws(QueryError) {
    try query.validate()
    document = try MongoWriter.document(for: query)
  }

  /// Which documents match.
  public var filter: Document { document["filter"]?.documentValue ?? [:] }

  /// The sort keys, each 1 or -1.
  public var sort: Document { document["sort"]?.documentValue ?? [:] }

  /// How many results to skip.
  public var skip: Int { document.withPacked { $0["skip"]?.truncatedInteger }.map(Int.init(clamping:)) ?? 0 }

  /// The most results to return, or 0 for all.
  public var limit: Int {
    document.withPacked { $0["limit"]?.truncatedInteger }.map(Int.init(clamping:)) ?? 0
  }

  /// Which fields to return.
  public var projection: Document { document["projection"]?.documentValue ?? [:] }

  /// What to count, if the query asks for a count: the filter with near as a circle, fit for `countDocuments`.
  public var countFilter: Document? { document["countFilter"]?.documentValue }

  /// ``document`` as Extended JSON.
  public var json: String { document.json }
}

extension Query {
  /// Reads a MongoDB query.
  ///
  /// - Throws: `invalid-query` or `invalid-geometry` for what the server refuses, and `unsupported` for
  ///   `$where`, `$text`, `$jsonSchema` and computed projections.
  public init(_ mongo: MongoQuery) throws(QueryError) { self = try MongoReader.query(from: mongo.document) }
}
