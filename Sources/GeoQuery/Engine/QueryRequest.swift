/// One question for a ``QueryEngine``.
///
///     var request = QueryRequest(query, collection: "cafes")
///     request.policy = try Policy(require: ["tenant": "acme"])
public struct QueryRequest: Sendable {
  /// What a reply is to hold. Later versions may add kinds.
  public struct Result: Hashable, Sendable {
    private let name: UInt8

    /// The results, and their total too if the query asks for it.
    public static var documents: Result { Result(name: 0) }
    /// Only the total, which ignores skip and limit.
    public static var count: Result { Result(name: 1) }
    /// Each result's `_id`, else its `id`, else its row's number from 1.
    package static var ids: Result { Result(name: 2) }
  }

  package enum Source: Sendable {
    indirect case query(Query)
    indirect case pipeline(Pipeline)
    /// A query document, which the engine reads with what it knows of the collection.
    case document(Document)
  }

  package var source: Source
  /// The collection to search. A database that has only one needs no name.
  public var collection: String?
  /// Holds for this request, together with the engine's own policy and any that the query has.
  public var policy: Policy?
  /// What the reply is to hold.
  public var result = Result.documents
  /// Whether each result gets its distance along the Earth, from near's point or else from the centre of the
  /// query's first circle. Without this, only a near query's results have a distance.
  public var measuresDistance = false
  /// Whether to look for warnings, which can take a pass over the data.
  public var raisesWarnings = true
  /// The longest that the request may take. Past it, the request ends with `limit`.
  public var timeLimit: Duration?

  /// A list, so that a repeated name can be refused.
  package var renamings: [(old: String, new: String)] = []
  @Indirect package var modifiers: QueryModifiers?
  /// What is known of a Parse class. Without it, pointer fields are learnt from the data.
  @Indirect package var parseSchema: ParseSchema?
  /// Shared with other requests, in place of ``timeLimit``.
  package var budget: Budget?
  /// Whether a geo field that the data lacks stands for the data's own location.
  package var bindsLocation = true
  /// Whether each result comes with its location, even where the projection leaves that out.
  package var locatesResults = false

  /// Creates a request for the results of `query`.
  public init(_ query: Query, collection: String? = nil) {
    self.init(source: .query(query), collection: collection)
  }

  /// Creates a request from a query document, such as `{"parse": {"where": …}}`.
  public init(document: Document, collection: String? = nil) {
    self.init(source: .document(document), collection: collection)
  }

  package init(source: Source, collection: String? = nil) {
    self.source = source
    self.collection = collection
  }

  /// Returns the request with fields renamed before any policy is checked, as ``Query/renaming(_:)`` does.
  public func renaming(_ newNames: [String: String]) -> QueryRequest {
    var request = self
    request.renamings += newNames.sorted { $0.key < $1.key }.map { (old: $0.key, new: $0.value) }
    return request
  }
}

/// Changes to a query that come beside it, as on a command line. They count as the client's own.
package struct QueryModifiers: Sendable {
  package var sort: [SortKey]?
  package var skip: Int?
  package var limit: Int?
  package var fields: [String]?
  /// With no field, it is the query's own geo field, else the data's, else the dialect's usual one.
  package var near: (center: Coordinate, radius: Distance?, field: String?)?

  package init() {}

  /// - Parameters:
  ///   - isParse: Whether names are Parse's, in which `createdAt` means `_created_at`.
  ///   - locationField: Finds the data's location.
  func applied(to query: Query, isParse: Bool, locationField: () throws(QueryError) -> FieldPath?)
    throws(QueryError) -> Query
  {
    func stored(_ name: String) -> String { isParse ? ParseStorage.storageName(name) : name }
    var query = query
    if let sort {
      query = try query.sorted(
        by: sort.map { key throws(QueryError) in
          SortKey(try FieldPath(stored(key.path.text)), isAscending: key.isAscending)
        })
    }
    if let skip { query = try query.skip(skip) }
    if let limit { query = try query.limit(limit) }
    if let fields { query = try query.fields(fields.map(stored)) }
    guard let near else { return query }
    var field = near.field ?? query.mongoIndexes.first?.path.text
    if field == nil { field = try locationField()?.text }
    return try query.near(near.center, on: field ?? (isParse ? "location" : "_geoloc"), within: near.radius)
  }
}
