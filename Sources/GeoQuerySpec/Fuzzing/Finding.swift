import GeoQuery

/// A shrunk disagreement.
struct Finding {
  let name: String
  let trial: Trial
  let disagreement: Trial.Disagreement

  /// The case as an item of `cases`.
  var yaml: String {
    let note =
      "\(disagreement.actualBy) gave \(Self.describe(disagreement.actual)); "
      + "\(disagreement.expectedBy) gave \(Self.describe(disagreement.expected))"
    var lines = [
      "  - name: \(name)", "    note: \(note.yaml)", "    data:\(trial.data.documents.isEmpty ? " []" : "")",
    ]
    lines += trial.data.documents.map { "      - \(Value.document($0).yaml)" }
    for name in Set((try? Pipeline(document: trial.query))?.joinedNames ?? []) {
      lines += ["    collections:", "      \(name.yaml):"]
      lines += trial.data.documents(in: name).map { "        - \(Value.document($0).yaml)" }
    }
    if !trial.data.indexes.isEmpty {
      lines.append("    indexes: \(Value.array(trial.data.indexes.map(Value.document)).yaml)")
    }
    lines += ["    query:"] + trial.query.map { "      \($0.key): \($0.value.yaml)" }
    return (lines + ["    expect:", "      \(expectation)"]).joined(separator: "\n") + "\n"
  }

  private var expectation: String {
    switch disagreement.expected {
    case .failure(let error): return "error: \(error.code.rawValue.yaml)"
    case .success(let answer):
      guard trial.operation == .find else { return "count: \(answer.yaml)" }
      // Ids are easier to read, and enough unless the fault is in the documents themselves.
      let kind = disagreement.isOrdered ? ResultKind.order : .ids
      guard let ids = Self.ids(of: answer),
        (try? disagreement.actual.get()).flatMap(Self.ids).map({ Agreement.matches(for: kind, ids, $0) })
          != true
      else { return "documents: \(answer.yaml)" }
      return "\(kind.rawValue): \(ids.yaml)"
    }
  }

  private static func ids(of documents: Value) -> Value? {
    let ids = documents.arrayValue?.compactMap { $0.documentValue?["_id"] }
    return ids?.count == documents.arrayValue?.count ? ids.map(Value.array) : nil
  }

  private static func describe(_ result: Result<Value, QueryError>) -> String {
    switch result {
    case .success(let answer): (ids(of: answer) ?? answer).yaml
    case .failure(let error): "\(error.code) (\(error.message))"
    }
  }
}
