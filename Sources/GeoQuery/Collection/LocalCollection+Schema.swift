extension LocalCollection {
  /// What has been found out about one state of a collection.
  final class Findings: Sendable {
    struct Survey: Hashable {
      let question: SurveyQuestion
      let policy: Policy?
    }

    let schemas = Cache<SchemaRequest, CollectionSchema>(capacity: 1000)
    /// The documents with the locations that the last query needed derived.
    let withDerivedLocations = Cache<[DerivedLocation], LocalCollection>(capacity: 1)
    let audits = Cache<LocationAudit, QueryError?>(capacity: 1000)
    let surveys = Cache<Survey, QueryWarning?>(capacity: 4096)
    /// The warnings of all of a query's questions, where it has no policy.
    let warnings = Cache<[SurveyQuestion], [QueryWarning]>(capacity: 64)
    /// Separate, so that per-user entries do not evict the shared ones.
    let surveysUnderRequire = Cache<Survey, QueryWarning?>(capacity: 4096)
  }

  /// The data file's schema. Otherwise, documents with an `_id` are treated exactly as MongoDB's are.
  var statedSchema: CollectionSchema {
    if let source { return source.schema }
    let first = rows.presentRows.first { _ in true }
    let hasID = first.map { rows.documents[$0].packed["_id"] != nil } ?? true
    return CollectionSchema(origin: hasID ? .database : .values, derivesLocations: !hasID)
  }

  func preview(within budget: Budget?) -> DataPreview {
    var data = DataPreview(stating: statedSchema) { query, visit throws(QueryError) in
      for hit in try search(query, budget: budget).results() where !visit(rows.documents[hit.row]) { return }
    }
    data.mayHoldLocation = mayHave
    data.recordPaths = source?.records.keys.sorted() ?? []
    data.records = { source?.records[$0]?.preview(within: budget) }
    return data
  }

  func firstFault(by audit: LocationAudit) -> QueryError? {
    var auditor = LocationAuditor(audit)
    for row in rows.presentRows where !auditor.accepts(rows.documents[row].packed) {
      guard case .missed(let error) = auditor.fault(in: rows.documents[row].packed) else { continue }
      // A number would tell how many documents are hidden.
      return audit.policy?.hidesData == true ? error : error.at("record \(row + 1)")
    }
    return nil
  }

  /// The documents as a request with `schema` sees them. Derived locations are kept until the collection changes.
  package func read(as schema: CollectionSchema) -> LocalCollection {
    if let path = schema.recordsPath, let records = source?.records[path] { return records.read(as: schema) }
    guard !schema.derived.isEmpty else { return self }
    return findings.withDerivedLocations.value(for: schema.derived) {
      let located = LocalCollection(Locator.locating(documents[...], by: schema.derived))
      return indexes == nil ? located.withoutIndexes : located
    }
  }
}
