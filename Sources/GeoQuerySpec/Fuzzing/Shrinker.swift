import GeoQuery

/// Removes parts of a trial while it still shows the same disagreement.
struct Shrinker {
  private let judge: TrialRunner
  private(set) var trial: Trial
  private(set) var disagreement: Trial.Disagreement

  init(_ trial: Trial, _ disagreement: Trial.Disagreement, judge: TrialRunner) throws(QueryError) {
    self.judge = judge
    self.trial = trial
    self.disagreement = disagreement
    // A predicate string has no parts to take away, but its translation has.
    if let translation = try? Query(document: trial.query).document(in: .mongo) {
      _ = try adopt(query: translation)
    }
    while true {
      if try dropDocuments() { continue }
      if try simplifyQuery() { continue }
      guard try simplifyDocuments() else { break }
    }
    for index in self.trial.data.indexes.indices.reversed() {
      var indexes = self.trial.data.indexes
      indexes.remove(at: index)
      _ = try adopt(indexes: indexes)
    }
  }

  private mutating func dropDocuments() throws(QueryError) -> Bool {
    let before = trial.data.documents.count
    for size in [16, 4, 1] {
      for start in stride(from: 0, to: trial.data.documents.count, by: size).reversed() {
        var documents = trial.data.documents
        documents.removeSubrange(start..<min(start + size, documents.count))
        _ = try adopt(documents: documents)
      }
    }
    return trial.data.documents.count < before
  }

  private mutating func simplifyQuery() throws(QueryError) -> Bool {
    for case .document(let query) in Value.document(trial.query).simplifications where query.count == 1 {
      // Without its key, `$geoNear` goes by a server's indexes, which is another question.
      guard (try? Pipeline(document: query))?.needsLocationField != true else { continue }
      if query.keys == trial.query.keys, try adopt(query: query) { return true }
    }
    return false
  }

  private mutating func simplifyDocuments() throws(QueryError) -> Bool {
    for (index, document) in trial.data.documents.enumerated() {
      for case .document(let simpler) in Value.document(document).simplifications
      where simpler["_id"] == document["_id"] {
        var documents = trial.data.documents
        documents[index] = simpler
        if try adopt(documents: documents) { return true }
      }
    }
    return false
  }

  /// Goes on from the changed trial if it shows the same fault.
  private mutating func adopt(
    query: Document? = nil, documents: [Document]? = nil, indexes: [Document]? = nil
  ) throws(QueryError) -> Bool {
    try Interruption.check()
    var candidate = trial
    candidate.query = query ?? trial.query
    if query == nil {
      candidate.data = DataSet(
        unnamed: .init(documents: documents ?? trial.data.documents), collections: trial.data.collections,
        indexes: indexes ?? trial.data.indexes, keys: [:])
    }
    // It throws where the server will not index the changed data, or misses an index.
    guard let found = try? judge.disagreement(in: candidate), found.isLike(disagreement) else { return false }
    (trial, disagreement) = (candidate, found)
    return true
  }
}

extension Value {
  /// This value with one part gone, or with a part in place of what held it; the larger cuts first.
  fileprivate var simplifications: [Value] {
    if let elements = arrayValue {
      return Self.cuts(of: elements).map { .array($0.compactMap(\.self)) } + elements
    }
    guard let fields = documentValue.map(Array.init) else { return [] }
    let cuts = Self.cuts(of: fields.map(\.value)).map { values in
      Value.document(
        Document(zip(fields, values).compactMap { field, value in value.map { (field.key, $0) } }))
    }
    let operands = fields.filter { $0.key.hasPrefix("$") }.flatMap { $0.value.arrayValue ?? [$0.value] }
    return operands.filter { $0.documentValue != nil } + cuts
  }

  private static func cuts(of parts: [Value]) -> [[Value?]] {
    func replacing(_ index: Int, with part: Value?) -> [Value?] {
      parts.indices.map { $0 == index ? part : parts[$0] }
    }
    return parts.indices.map { replacing($0, with: nil) }
      + parts.indices.flatMap { index in parts[index].simplifications.map { replacing(index, with: $0) } }
  }
}
