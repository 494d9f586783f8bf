import Synchronization

/// Your own models, encoded and indexed once, for many queries.
///
/// Queries name fields as the models' `CodingKeys` do; see ``Document/init(encoding:)``. The results are whole
/// models: a query's projection does not apply to them. A collection of `Identifiable` models can be edited, and
/// keeps its indexes up as it goes. It is a value, as a ``LocalCollection`` is.
///
/// A property with a latitude and a longitude of its own is searched by those names, and so is a point or a
/// polygon in Parse's REST form.
public struct ModelCollection<Model: Encodable> {
  /// What queries run on. A model's row is that of its document.
  private(set) var documents: LocalCollection
  /// The document as it was encoded or read, for the rows where queries see another form of its locations.
  private var originals: [Int: Document] = [:]
  /// The model of each row, removed ones too. Empty if `decode` makes them.
  private var given: [Model] = []
  let decode: (@Sendable (Document) throws -> Model)?
  private var removedRows: Set<Int> = []
  /// How a file's documents got a location from their other fields.
  private(set) var madeLocation: MadeLocation?
  /// The file that it was loaded from, if that holds more than these documents.
  package var partialSource: String?
  private let usage = Usage()
  var identities = IdentityCache()

  /// Encodes `models`.
  ///
  /// - Throws: `invalid-data`, naming the model's position, if one cannot be encoded as an object.
  public init(_ models: some Sequence<Model>) throws(QueryError) {
    try self.init(Array(models), usesIndexes: true)
  }

  fileprivate init(_ models: [Model], usesIndexes: Bool) throws(QueryError) {
    let documents = try models.indices.map { index throws(QueryError) in
      do throws(QueryError) {
        return try Document(encoding: models[index])
      } catch {
        throw error.at("model \(index)")
      }
    }
    self.init(documents, checking: documents.indices, usesIndexes: usesIndexes, decode: nil)
    given = models
  }

  /// Only the documents at `rows` can have locations that a query would misread.
  private init(
    _ documents: consuming [Document], checking rows: some Sequence<Int>, usesIndexes: Bool,
    decode: (@Sendable (Document) throws -> Model)?
  ) {
    for row in rows {
      guard let queryable = documents[row].withQueryableLocations else { continue }
      originals[row] = documents[row]
      documents[row] = queryable
    }
    // Fields mean themselves here. A location made for one query would give results that are no longer rows.
    let collection = LocalCollection(documents, schema: CollectionSchema())
    self.documents = usesIndexes ? collection : collection.withoutIndexes
    self.decode = decode
  }

  /// The models, in order.
  ///
  /// A collection that was made from documents or a file decodes them all for this.
  ///
  /// - Throws: `invalid-data`, naming the first document that does not decode.
  public var models: [Model] {
    get throws(QueryError) { decode == nil && removedRows.isEmpty ? given : try rows.map(model(atRow:)) }
  }

  /// Returns the matching models in order, after skip and limit.
  public func find(_ query: Query) throws(QueryError) -> [Model] { try matches(query).map(\.model) }

  /// Returns the matching models in order, each with its distance if the query has a near condition.
  public func matches(_ query: Query) throws(QueryError) -> [ModelMatch<Model>] {
    try wholeMatches(query).map(modelMatch(for:))
  }

  /// Returns how many models match, ignoring skip and limit.
  public func count(_ query: Query) throws(QueryError) -> Int { try documents.count(queryable(query)) }

  /// Returns the warnings that depend on these models, such as a field that none of them encodes.
  public func warnings(for query: Query) -> [QueryWarning] {
    documents.warnings(for: (try? queryable(query)) ?? query)
  }

  // MARK: Rows

  private func queryable(_ query: Query) throws(QueryError) -> Query {
    try query.inStoredForms(of: firstDocuments)
  }

  /// The documents that show the forms of their fields.
  var firstDocuments: some Sequence<Document> {
    documents.rows.presentRows.prefix(1000).lazy.map { [rows = documents.rows] in rows.documents[$0] }
  }

  /// The rows that hold a model, in order.
  var rows: [Int] { (0..<documents.rowCount).filter { !removedRows.contains($0) } }

  /// The documents as they were encoded or read, in order.
  package var storedDocuments: [Document] { rows.map(storedDocument(atRow:)) }

  func storedDocument(atRow row: Int) -> Document {
    originals[row] ?? documents.document(atRow: row) ?? Document()
  }

  func model(atRow row: Int) throws(QueryError) -> Model {
    guard let decode else { return given[row] }
    do throws(QueryError) {
      return try QueryError.wrapping { try decode(storedDocument(atRow: row)) }
    } catch {
      throw error.at("document \(row + 1)")
    }
  }

  func wholeMatches(_ query: Query) throws(QueryError) -> [Match] {
    var query = try queryable(query)
    query.projection = nil
    // The first results are what an app's launch waits for, and one scan is quicker than making an index.
    let isFirst = !usage.hasSearched.exchange(true, ordering: .relaxed)
    return try (isFirst ? documents.withoutIndexes : documents).matches(query)
  }

  func modelMatch(for match: Match) throws(QueryError) -> ModelMatch<Model> {
    ModelMatch(model: try model(atRow: match.position), distance: match.distance)
  }

  /// Puts `model`, which encodes as `document`, at `row`, which may be one past the end.
  mutating func store(_ model: Model, as document: Document, atRow row: Int) {
    let queryable = document.withQueryableLocations
    originals[row] = queryable == nil ? nil : document
    if decode == nil { given.replaceSubrange(row..<min(row + 1, given.count), with: [model]) }
    change(row: row, to: queryable ?? document)
  }

  mutating func removeRow(_ row: Int) {
    originals[row] = nil
    removedRows.insert(row)
    change(row: row, to: nil)
  }

  private mutating func change(row: Int, to document: Document?) {
    let rowCount = max(documents.rowCount, row + 1)
    guard documents.set(document, atRow: row), !removedRows.isEmpty else { return }
    // The documents were compacted, so the rows after a removed one have moved up.
    let kept = (0..<rowCount).filter { !removedRows.contains($0) }
    if decode == nil { given = kept.map { given[$0] } }
    originals = Dictionary(
      uniqueKeysWithValues: kept.enumerated().compactMap { new, old in originals[old].map { (new, $0) } })
    (removedRows, identities) = ([], IdentityCache())
  }
}

extension ModelCollection where Model: Decodable & SendableMetatype {
  /// Creates a collection that decodes a document, as ``Document/decode(as:)`` does, only when it is a result.
  public init(documents: [Document]) { self.init(documents: documents, misreadRows: documents.indices) }

  /// For a reader that knows which documents hold locations that a query would misread.
  package init(documents: [Document], misreadRows: some Sequence<Int>) {
    self.init(documents, checking: misreadRows, usesIndexes: true) { document in
      try document.decode(as: Model.self)
    }
  }

  /// Has stored models get a location in `field`, by the first of `ways` that makes the documents' own. If the model
  /// has another use for that name, such as an address, those locations are dropped instead.
  package mutating func settleLocation(in field: String, by ways: [@Sendable (Document) -> Document]) {
    let stored = (0..<documents.rowCount).lazy.map(storedDocument(atRow:))
    let ways = ways + [{ $0.addingLocation(as: field) }]
    guard let sample = stored.first(where: { $0[field] != nil }),
      let made = ways.map({ MadeLocation(field: field, add: $0) }).first(where: { $0.isSource(in: sample) })
    else { return }
    if (try? sample.decode(as: Model.self)) == nil,
      (try? made.removed(from: sample).decode(as: Model.self)) != nil
    {
      self = ModelCollection(documents: stored.map { made.isSource(in: $0) ? made.removed(from: $0) : $0 })
    } else {
      madeLocation = made
    }
  }
}

/// What a collection and its copies have been asked so far.
private final class Usage: Sendable {
  let hasSearched = Atomic(false)
}

extension ModelCollection: Sendable where Model: Sendable {}

/// A model that a query found.
public struct ModelMatch<Model> {
  /// The model.
  public let model: Model
  /// How far its nearest location is from the query's near point, if the query has one.
  public let distance: Distance?
}

extension ModelMatch: Sendable where Model: Sendable {}
extension ModelMatch: Equatable where Model: Equatable {}

extension Sequence where Element: Encodable {
  /// Returns the elements that match `query`, in its order, after skip and limit.
  ///
  /// It encodes every element on each call. For several queries, keep a ``ModelCollection``.
  public func filter(_ query: Query) throws(QueryError) -> [Element] { try matches(query).map(\.model) }

  /// Returns the same elements as `filter(_:)`, each with its distance if the query has a near condition.
  public func matches(_ query: Query) throws(QueryError) -> [ModelMatch<Element>] {
    try ModelCollection(Array(self), usesIndexes: false).matches(query)
  }
}
