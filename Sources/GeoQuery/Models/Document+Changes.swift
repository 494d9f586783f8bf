extension Document {
  /// This stored document, with the change that a model has gone through.
  ///
  /// - Parameters:
  ///   - old: How the model that was decoded from this document encodes. What it lacks, the model does not know.
  ///   - new: How the changed model encodes.
  /// - Throws: `invalid-data` if it is unclear which element of a list should keep fields that the model lacks.
  func changed(from old: Document, to new: Document) throws(QueryError) -> Document {
    var result = Document()
    for (key, stored) in self {
      switch (old[key], new[key]) {
      case (let before?, let after?):
        do { result.append(key, try stored.changed(from: before, to: after)) } catch { throw error.at(key) }
      case (nil, let after): result.append(key, after ?? stored)
      case (_?, nil): break
      }
    }
    for (key, value) in new where self[key] as Value? == nil { result.append(key, value) }
    return result
  }
}

extension Value {
  fileprivate func changed(from old: Value, to new: Value) throws(QueryError) -> Value {
    guard old != new else { return self }
    if old.pair != nil, let moved = new.pair.flatMap(moved(to:)) { return moved }
    switch (self, old, new) {
    case (.document(let stored), .document(let old), .document(let new)):
      return .document(try stored.changed(from: old, to: new))
    case (.array(let stored), .array(let old), .array(let new)) where stored.count == old.count:
      return .array(
        try zip(new, Self.origins(of: new, in: old, stored: stored)).map {
          element, origin throws(QueryError) in
          guard let origin else { return element }
          return try stored[origin].changed(from: old[origin], to: element)
        })
    default: return new
    }
  }

  /// Where each element stood before: as the one with its id, else as an equal one, else in its own place if no other
  /// has moved.
  private static func origins(of new: [Value], in old: [Value], stored: [Value]) throws(QueryError) -> [Int?]
  {
    var free = Dictionary(grouping: old.indices.reversed()) { old[$0].elementID ?? old[$0] }
    let found = new.map { free[$0.elementID ?? $0]?.popLast() }
    let changed = new.indices.filter { found[$0] == nil && new[$0].elementID == nil }
    let gone = free.values.joined().filter { old[$0].elementID == nil }.sorted()
    if changed == gone { return new.indices.map { found[$0] ?? (new[$0].elementID == nil ? $0 : nil) } }
    guard changed.isEmpty || !gone.contains(where: { stored[$0].hasKeys(beyond: old[$0]) }) else {
      throw QueryError(
        .invalidData, "it is unclear which elements should keep the fields that the model lacks",
        hint: "give the elements an id; or change them in one update, and add, remove or move them in another"
      )
    }
    return found
  }

  private var elementID: Value? { documentValue.flatMap { $0["_id"] ?? $0["id"] ?? $0["objectId"] } }

  private func hasKeys(beyond known: Value) -> Bool {
    switch (self, known) {
    case (.document(let stored), .document(let known)):
      stored.contains { key, value in known[key].map(value.hasKeys(beyond:)) ?? (value != .null) }
    case (.array(let stored), .array(let known)): zip(stored, known).contains { $0.hasKeys(beyond: $1) }
    default: false
    }
  }
}
