/// Documents in memory, which answer queries as MongoDB would.
///
///     let found = try LocalCollection(documents).find(query)
///
/// Indexes on locations and on plain fields are made as queries need them, and kept up through changes. Results
/// with no sort or near come in the collection's order, and so do ties. It is a value: any number of tasks can query
/// one at once, and a change to a copy leaves the others as they were.
public struct LocalCollection: Sendable {
  private(set) var rows: Rows
  /// `nil` makes every query a plain scan, which the index is tested against.
  private(set) var indexes: IndexCache?
  private(set) var findings = Findings()
  private(set) var source: Source?

  /// What the reader of a data file knows, which the documents do not say.
  final class Source: Sendable {
    let schema: CollectionSchema
    /// If the file is one object, the records of each array in it that has locations.
    let records: [String: LocalCollection]

    init(schema: CollectionSchema, records: [String: LocalCollection]) {
      (self.schema, self.records) = (schema, records)
    }
  }

  /// Creates a collection. The documents need no `_id`, and are not checked for repeated ones.
  ///
  /// If one is nested more than 100 levels deep, every query throws `limit`.
  public init(_ documents: some Sequence<Document> = []) {
    (rows, indexes) = (Rows(Array(documents)), IndexCache())
  }

  package init(_ documents: [Document], schema: CollectionSchema, records: [String: LocalCollection] = [:]) {
    self.init(documents)
    source = Source(schema: schema, records: records)
  }

  /// The same rows, on which every query is a scan. For a single query that is quicker than making an index.
  package var withoutIndexes: LocalCollection {
    var plain = self
    plain.indexes = nil
    return plain
  }

  /// All the documents, in order.
  public var documents: [Document] {
    rows.removedCount == 0 ? rows.documents : rows.presentRows.map { rows.documents[$0] }
  }

  /// Adds a document at the end.
  ///
  /// - Throws: `invalid-data` if another document has its `_id`, and `limit` if it is nested too deeply.
  public mutating func insert(_ document: Document) throws(QueryError) {
    try document.requireShallow()
    if let id = document["_id"], row(withID: id) != nil {
      throw QueryError(
        .invalidData, "a document with the _id \(id.json.abbreviated) exists",
        hint: "use update to replace it")
    }
    change(row: rows.documents.count, to: document)
  }

  /// Replaces the document that has the same `_id`, in its place, or adds this one if there is none.
  ///
  /// - Returns: The document that was replaced.
  /// - Throws: `invalid-data` if `document` has no `_id`, and `limit` if it is nested too deeply.
  @discardableResult
  public mutating func update(_ document: Document) throws(QueryError) -> Document? {
    try document.requireShallow()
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
    return change(row: row, to: nil)
  }

  /// The number of rows, those of removed documents included.
  package var rowCount: Int { rows.documents.count }

  /// `nil` if it was removed.
  package func document(atRow row: Int) -> Document? { rows.isPresent(row) ? rows.documents[row] : nil }

  /// The first row whose `_id` is equal to `id`.
  package func row(withID id: Value) -> Int? {
    id.withPacked { id in
      guard !id.isDeeper(than: Limits.maxDepth) else { return nil }
      func hasID(_ row: Int) -> Bool { rows.documents[row].packed["_id"]?.order(to: id) == 0 }
      // The index knows an array by its elements.
      guard id.kind != .array, rows.tooDeepCount == 0,
        let index = indexes?.hashIndex(at: Self.idPath, of: rows, scanCost: rowCount, if: { true })
      else { return rows.documents.indices.first(where: hasID) }
      let digest = id.digest
      return index.parts.compactMap { $0.segment.entries(withDigest: digest).first { hasID($0.row) }?.row }
        .min()
    }
  }

  private static let idPath = CompiledPath(.id)

  /// Puts `document` at `row`, which may be ``rowCount``, with no look at its `_id`. `nil` removes what is there.
  ///
  /// - Returns: Whether the rows were numbered afresh, in the same order, without the removed ones.
  package mutating func set(_ document: Document?, atRow row: Int) -> Bool {
    if indexes != nil, !isKnownUniquelyReferenced(&indexes) { indexes = IndexCache(copying: indexes) }
    rows.set(document, at: row)
    findings = Findings()
    if let source, !source.records.isEmpty { self.source = Source(schema: source.schema, records: [:]) }
    guard rows.isWorthCompacting else { return false }
    (rows, indexes) = (Rows(documents), indexes.map { _ in IndexCache() })
    return true
  }

  @discardableResult
  private mutating func change(row: Int, to document: Document?) -> Document? {
    let previous = row < rowCount ? rows.documents[row] : nil
    _ = set(document, atRow: row)
    return previous
  }
}
