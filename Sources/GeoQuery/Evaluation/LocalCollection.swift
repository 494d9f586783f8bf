/// Documents in memory, which answer queries as MongoDB would.
///
///     let found = try LocalCollection(documents).find(query)
///
/// A spatial index is made the first time a query can use one, and kept up through changes. Results with no
/// sort or near come in the collection's order, and so do ties. It is a value: any number of tasks can query
/// one at once, and a change to a copy leaves the others as they were.
public struct LocalCollection: Sendable {
  private(set) var rows: Rows
  /// `nil` makes every query a plain scan, which the index is tested against.
  private(set) var indexes: IndexCache?
  /// The row of each `_id`, made on the first change.
  private var rowsByID: [OwnedValue: Int]?
  private var hasRepeatedIDs = false
  private(set) var surveys = SurveyMemory()
  var origins: CollectionOrigins?

  /// Creates a collection. The documents need no `_id`, and are not checked for repeated ones.
  public init(_ documents: some Sequence<Document> = []) { self.init(documents, usesIndexes: true) }

  package init(_ documents: some Sequence<Document>, usesIndexes: Bool) {
    rows = Rows(Array(documents))
    indexes = usesIndexes ? IndexCache() : nil
    origins = CollectionOrigins(of: rows.documents)
  }

  /// All the documents, in order.
  public var documents: [Document] {
    rows.removedCount == 0 ? rows.documents : rows.presentRows.map { rows.documents[$0] }
  }

  /// Adds a document at the end.
  ///
  /// - Throws: `invalid-data` if another document has its `_id`.
  public mutating func insert(_ document: Document) throws(QueryError) {
    let id = document["_id"]
    if let id, row(withID: id) != nil {
      throw QueryError(
        .invalidData, "a document with the _id \(id.json.abbreviated) exists",
        hint: "use update to replace it")
    }
    if let id { rowsByID?[OwnedValue(id)] = rows.documents.count }
    change(row: rows.documents.count, to: document)
  }

  /// Replaces the document that has the same `_id`, in its place, or adds this one if there is none.
  ///
  /// - Returns: The document that was replaced.
  /// - Throws: `invalid-data` if `document` has no `_id`.
  @discardableResult
  public mutating func update(_ document: Document) throws(QueryError) -> Document? {
    guard let id = document["_id"] else {
      throw QueryError(.invalidData, "a document needs an _id to be updated")
    }
    guard let row = row(withID: id) else {
      try insert(document)
      return nil
    }
    return change(row: row, to: document)
  }

  /// Removes the document with this `_id`, and returns it.
  @discardableResult
  public mutating func remove(id: Value) -> Document? {
    guard let row = row(withID: id) else { return nil }
    if hasRepeatedIDs { rowsByID = nil } else { rowsByID?[OwnedValue(id)] = nil }
    return change(row: row, to: nil)
  }

  private mutating func row(withID id: Value) -> Int? {
    if rowsByID == nil {
      var (found, hasRepeats) = ([OwnedValue: Int](), false)
      for row in rows.presentRows.reversed() {
        if let id = rows.documents[row]["_id"], found.updateValue(row, forKey: OwnedValue(id)) != nil {
          hasRepeats = true
        }
      }
      (rowsByID, hasRepeatedIDs) = (found, hasRepeats)
    }
    return rowsByID?[OwnedValue(id)]
  }

  @discardableResult
  private mutating func change(row: Int, to document: Document?) -> Document? {
    let previous = row < rows.documents.count ? rows.documents[row] : nil
    if indexes != nil, !isKnownUniquelyReferenced(&indexes) { indexes = IndexCache(copying: indexes) }
    rows.set(document, at: row)
    surveys = SurveyMemory()
    origins = CollectionOrigins(of: [document].compactMap { $0 }, beside: origins)
    if rows.isWorthCompacting { self = LocalCollection(documents, usesIndexes: indexes != nil) }
    return previous
  }
}
