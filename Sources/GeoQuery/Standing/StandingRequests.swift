/// Standing queries as clients wrote them.
///
/// A Parse query's meaning depends on which fields are pointers or arrays. Where no schema says, a find takes that from
/// the documents. So such a query is read again when a changed document shows its field to be of another type.
package struct StandingRequests {
  private var queries = StandingQueries<Value>()
  /// The requests that have fields of no stated type.
  private var untyped: [Value: (request: QueryRequest, fields: [String])] = [:]
  /// The names of those requests, by field.
  private var readers: [String: Set<Value>] = [:]
  /// The pointers and arrays among those fields, as they were last seen.
  private var types = FieldTypes()
  /// The requests that cannot be read with those types.
  private var refusals: [Value: QueryError] = [:]

  package init(timeLimit: Duration?) { queries.timeLimit = timeLimit ?? queries.timeLimit }

  package var count: Int { queries.count + refusals.count }

  /// Returns the query's warnings. If it throws, nothing changes.
  package mutating func watch(_ request: QueryRequest, as name: Value, by engine: QueryEngine)
    throws(QueryError) -> [QueryWarning]
  {
    var fields: [String] = []
    let (query, policy) = try engine.standingQuery(of: request) { [types] in
      fields = $0
      return types
    }
    try queries.watch(query, as: name, policy: policy)
    forget(name)
    if !fields.isEmpty { untyped[name] = (request, fields) }
    for field in fields { readers[field, default: []].insert(name) }
    return query.warnings
  }

  package mutating func unwatch(_ name: Value) {
    queries.unwatch(name)
    forget(name)
  }

  package mutating func change(from old: Document?, to new: Document?, by engine: QueryEngine)
    throws(QueryError)
    -> StandingQueries<Value>.Change
  {
    if !readers.isEmpty { adoptTypes(of: [new, old].compactMap(\.self), by: engine) }
    var change = try queries.change(from: old, to: new)
    change.failures.merge(refusals) { $1 }
    return change
  }

  private mutating func forget(_ name: Value) {
    guard let entry = untyped.isEmpty ? nil : untyped.removeValue(forKey: name) else { return }
    refusals[name] = nil
    for field in entry.fields {
      readers[field]?.remove(name)
      if readers[field]?.isEmpty == true { readers[field] = nil }
    }
  }

  /// Of two documents that disagree, the first decides.
  private mutating func adoptTypes(of documents: [Document], by engine: QueryEngine) {
    var shown: [String: FieldType] = [:]
    for document in documents {
      var found = FieldTypes()
      found.infer(from: document)
      shown.merge(found.byName) { first, _ in first }
    }
    var stale = Set<Value>()
    for (field, type) in shown {
      let deciding = type.isPointer || type == .array ? type : nil
      guard let names = readers[field], deciding != types.byName[field] else { continue }
      types.byName[field] = deciding
      stale.formUnion(names)
    }
    for name in stale {
      guard let request = untyped[name]?.request else { continue }
      do {
        _ = try watch(request, as: name, by: engine)
      } catch {
        queries.unwatch(name)
        refusals[name] = error
      }
    }
  }
}
